"""The journal: a text file with every row that the database keeps, from which a lost database is made again.

A line is one transaction: a checksum, a space, and JSON. A later row replaces the earlier one of its table and id. The
line is on disk before the database commits, so the database is never ahead. When the file is written anew, it gets a
higher edition in its first line.
"""

import datetime
import json
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from sheetreader.errors import ArchiveError
from sheetreader.storage.schema import FORMAT, KEPT
from sheetreader.system.whole_files import write_whole

JOURNAL_NAME = "journal.txt"
SET_ASIDE = "set-aside"
Row = tuple[str, tuple[Any, ...]]  # a table's name, and the values of its columns in KEPT


@dataclass
class Change:
    rows: list[Row] = field(default_factory=list)
    sheets: set[int] = field(default_factory=set)  # whose derived figures it changed


def _line(data: dict[str, Any]) -> bytes:
    text = json.dumps(data, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _data(line: bytes) -> dict[str, Any] | None:
    checksum, _, text = line.rstrip(b"\r\n").partition(b" ")
    if checksum != b"%08x" % zlib.crc32(text):
        return None
    try:
        data = json.loads(text)
    except ValueError:
        return None
    return data if isinstance(data, dict) else None


def _change(line: bytes) -> Change | None:
    if (data := _data(line)) is None:
        return None
    if data.get("format", FORMAT) != FORMAT:
        raise ArchiveError("archive_newer")
    try:
        rows = [(table, tuple(row[column] for column in KEPT[table])) for table, row in data.get("rows", ())]
        return Change(rows, set(map(int, data.get("sheets", ()))))
    except (KeyError, TypeError, ValueError):
        return None


def changes_in(file: IO[bytes]) -> Iterator[Change | None]:
    """None for a damaged line."""
    return map(_change, file)


def _change_line(change: Change) -> bytes:
    rows = [(table, dict(zip(KEPT[table], values, strict=True))) for table, values in change.rows]
    return _line({"rows": rows, "sheets": sorted(change.sheets)})


def edition_of(rows: Iterable[Row], edition: int) -> Iterator[bytes]:
    """The lines of a whole journal."""
    yield _line({"format": FORMAT, "edition": edition})
    yield from (_change_line(Change([row])) for row in rows)


def aside(folder: Path, ending: str) -> Path:
    """A new place for a file that is about to be replaced."""
    (folder / SET_ASIDE).mkdir(exist_ok=True)
    return folder / SET_ASIDE / f"{datetime.datetime.now():%Y-%m-%d-%H%M%S-%f}.{ending}"


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / JOURNAL_NAME

    def length(self) -> int:
        """In bytes."""
        return self.path.stat().st_size if self.path.exists() else 0

    def edition(self) -> int:
        """0 for a journal that has only ever grown, or whose first line is damaged."""
        if not self.length():
            return 0
        with self.path.open("rb") as file:
            return int((_data(file.readline()) or {}).get("edition", 0))

    def changes(self, start: int = 0) -> Iterator[Change | None]:
        if self.length():
            with self.path.open("rb") as file:
                file.seek(start)
                yield from changes_in(file)

    def append(self, change: Change) -> None:
        with self.path.open("ab") as file:
            file.write(_change_line(change))
            file.flush()
            os.fsync(file.fileno())

    def cut(self, length: int) -> None:
        if self.length() > length:
            os.truncate(self.path, length)

    def cut_torn_line(self, start: int) -> None:
        """A line without its end was being written when the power went; nobody was told that it was stored."""
        with self.path.open("rb") as file:
            file.seek(start)
            whole = sum(len(line) for line in file if line.endswith(b"\n"))
        self.cut(start + whole)

    def replace(self, rows: Iterable[Row], edition: int) -> None:
        if self.length():
            shutil.copyfile(self.path, aside(self.folder, JOURNAL_NAME))
        write_whole(self.path, edition_of(rows, edition))
