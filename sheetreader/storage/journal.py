"""The journal: a text file with every row that the archive keeps. The database is an index to it.

A line is one transaction: a checksum, a space, and JSON. A later row replaces the earlier one of its table and id.
Each line has a random id and names the line before it. So the last id stands for the whole history, and two copies of
an archive that are changed apart never share it. Lines of format 2 have no ids.
"""

import json
import os
import secrets
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sheetreader.errors import ArchiveError
from sheetreader.storage.rows import StoredRows
from sheetreader.storage.schema import FORMAT, KEPT

ID_BYTES = 12
_TAIL = 64  # bytes that hold the last line's id


def new_id() -> str:
    return secrets.token_hex(ID_BYTES)


@dataclass
class Transaction:
    """One line of the journal."""

    rows: StoredRows = field(default_factory=dict)
    sheets: set[int] = field(default_factory=set)  # whose derived figures it changed
    after: str = ""
    id: str = field(default_factory=new_id)

    def line(self) -> bytes:
        rows = [(table, dict(zip(KEPT[table], values, strict=True))) for (table, _), values in self.rows.items()]
        data = {"format": FORMAT, "rows": rows, "sheets": sorted(self.sheets), "after": self.after, "id": self.id}
        text = json.dumps(data, separators=(",", ":")).encode()
        return b"%08x %s\n" % (zlib.crc32(text), text)


@dataclass(frozen=True)
class Journal:
    transactions: list[Transaction]  # those that can be read
    whole: bool  # no line is damaged or missing between them
    torn: bool  # the last line lacks its end, as when the power went while it was written

    def rows(self, count: int | None = None) -> StoredRows:
        """After all the transactions, or the first `count`."""
        return {key: values for each in self.transactions[:count] for key, values in each.rows.items()}

    def count_to(self, head: str) -> int | None:
        """How many transactions lead up to the one with this id, if it is here."""
        return next((at for at, each in enumerate(self.transactions, 1) if head and each.id == head), None)

    @property
    def head(self) -> str:
        return self.transactions[-1].id if self.transactions else ""


def _transaction(data: dict[str, Any]) -> Transaction:
    """Formats 2 and 3 keep the same columns. A format that changes them must convert the older rows here."""
    if data.get("format", FORMAT) > FORMAT:
        raise ArchiveError("archive_newer")
    rows = {(table, row["id"]): tuple(row[column] for column in KEPT[table]) for table, row in data.get("rows", ())}
    return Transaction(rows, set(map(int, data.get("sheets", ()))), data.get("after", ""), data.get("id", ""))


def _parsed(line: bytes) -> Transaction | None:
    checksum, _, text = line.rstrip(b"\r\n").partition(b" ")
    if checksum != b"%08x" % zlib.crc32(text):
        return None
    try:
        return _transaction(json.loads(text))
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def parse(lines: Iterable[bytes]) -> Journal:
    transactions, whole, torn, head = [], True, False, ""
    for line in lines:
        torn = not line.endswith(b"\n")
        if transaction := _parsed(line):
            whole &= transaction.after == head
            head = transaction.id
            transactions.append(transaction)
        elif not torn:
            whole = False
    return Journal(transactions, whole, torn)


def read(path: Path | None) -> Journal:
    if path is None or not path.exists():
        return parse([])
    with path.open("rb") as file:
        return parse(file)


def lines_of(rows: StoredRows, head: str | None = None) -> Iterator[bytes]:
    """A new journal, whose last id may be given. Each row has a line to itself, so that damage costs little."""
    after = ""
    for key, values in rows.items():
        transaction = Transaction({key: values}, after=after)
        after = transaction.id
        yield transaction.line()
    yield Transaction(after=after, id=head or new_id()).line()


def length(path: Path) -> int:
    """In bytes."""
    return path.stat().st_size if path.exists() else 0


def ends_at(path: Path, head: str, size: int) -> bool:
    """Whether the file is this long and its last line has this id, without reading more than its end."""
    if length(path) != size or not size:
        return length(path) == size
    with path.open("rb") as file:
        file.seek(max(size - _TAIL, 0))
        return f'"id":"{head}"'.encode() in file.read()


def append(path: Path, transaction: Transaction) -> None:
    with path.open("ab") as file:
        file.write(transaction.line())
        file.flush()
        os.fsync(file.fileno())
