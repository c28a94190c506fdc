"""Everything that can be asked of the database inside one transaction."""

import datetime
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from sheetreader.model.reading import Quad, Reading
from sheetreader.storage import codec, database
from sheetreader.storage.examination import read_rows
from sheetreader.storage.journal import Transaction
from sheetreader.storage.records import Entry, Listed, Statement, StoredPhoto
from sheetreader.storage.rows import StoredRows, Values
from sheetreader.storage.schema import KEPT

LARGEST_ID = 2**62


def now(after: str = "") -> str:
    """In UTC, and later than `after`. It goes to the microsecond, so that it names an entry in any archive."""
    moment = datetime.datetime.now(datetime.UTC)
    if after:
        moment = max(moment, datetime.datetime.fromisoformat(after) + datetime.timedelta(microseconds=1))
    return moment.isoformat(timespec="microseconds")


def _checksum(*figures: object) -> int:
    return zlib.crc32(repr(figures).encode())


class Store:
    def __init__(self, db: Connection, written: Transaction) -> None:
        self.db, self._written = db, written  # `db` is for this package alone
        self.listed_before: dict[int, Listed | None] = {}  # each sheet that was derived anew, as it was until then
        self._entries_changed: list[Entry] = []
        self._kinds_changed: set[str] = set()
        self._last_made = ""

    def now(self, after: str = "") -> str:
        """Never the same twice, however coarse the clock."""
        self._last_made = now(max(after, self._last_made))
        return self._last_made

    def take_changes(self) -> tuple[list[Entry], set[str]]:
        """The entries that were written or undone since the last call, and the kinds of such statements."""
        changes = self._entries_changed, self._kinds_changed
        self._entries_changed, self._kinds_changed = [], set()
        return changes

    def rows(self) -> StoredRows:
        return read_rows(self.db, {})

    def put(self, table: str, **row: Any) -> int:
        """Add a row, or replace the one with its `id`. Returns the id."""
        number: int = row.pop("id", None) or self.next_id(table)
        values: Values = number, *(row[column] for column in KEPT[table][1:])
        database.put(self.db, {(table, number): values})
        self._written.rows[table, number] = values
        if table == "entries":
            self._entries_changed.append(Entry(*values[:-1]))
        elif table == "statements":
            self._kinds_changed.add(row["kind"])
        return number

    def next_id(self, table: str) -> int:
        number: int = self.db.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()[0]
        return number

    def _update(self, table: str, column: str, value: int, **changed: Any) -> None:
        for row in self.db.execute(f"SELECT * FROM {table} WHERE {column} = ?", [value]).fetchall():
            self.put(table, **dict(row) | changed)

    # Statements about the whole archive

    def statements(self, *kinds: str) -> list[Statement]:
        """Those in force, oldest first: of these kinds, or all."""
        query = "SELECT act, kind, key, value, made FROM statements WHERE NOT undone ORDER BY id"
        return [Statement(*row) for row in self.db.execute(query) if not kinds or row["kind"] in kinds]

    def next_statement_act(self) -> int:
        act: int = self.db.execute("SELECT coalesce(max(act), 0) + 1 FROM statements").fetchone()[0]
        return act

    def state(self, *said: tuple[str, str, str], made: str | None = None) -> int:
        """Record (kind, key, value)s as one act, and return its number."""
        act = self.next_statement_act()
        for kind, key, value in said:
            self.put("statements", act=act, kind=kind, key=key, value=value, made=made or self.now(), undone=0)
        return act

    def retract(self, act: int) -> None:
        """Undo an act of `state`. Doing so twice changes nothing."""
        self._update("statements", "act", act, undone=1)

    # Sheets, their photos and the photos' readings

    def add_sheet(self) -> int:
        return self.put("sheets")

    def has_sheet(self, sheet: int) -> bool:
        query = "SELECT 1 FROM sheets WHERE id = ?"
        return 0 < sheet < LARGEST_ID and self.db.execute(query, [sheet]).fetchone() is not None

    def add_photo(self, sheet: int, file: str | None, page: int, source: str) -> int:
        return self.put("shots", sheet=sheet, photo=file, page=page, source=source, added=self.now())

    def _photos(self, condition: str, *values: object) -> list[StoredPhoto]:
        rows = self.db.execute(f"SELECT * FROM shots WHERE {condition} ORDER BY id", values).fetchall()
        query = "SELECT id FROM readings WHERE shot = ? ORDER BY id"
        return [
            StoredPhoto(number, sheet, file, page, source, added, tuple(n for (n,) in self.db.execute(query, [number])))
            for number, sheet, file, page, source, added in rows
        ]

    def photos(self) -> list[StoredPhoto]:
        return self._photos("TRUE")

    def photos_under(self, sheet: int) -> list[StoredPhoto]:
        return self._photos("sheet = ?", sheet)

    def photo(self, photo: int) -> StoredPhoto | None:
        return next(iter(self._photos("id = ?", photo)), None)

    def photo_of(self, reading: int) -> StoredPhoto | None:
        return next(iter(self._photos("id = (SELECT shot FROM readings WHERE id = ?)", reading)), None)

    def photo_at(self, file: str, page: int) -> StoredPhoto | None:
        return next(iter(self._photos("photo = ? AND page = ?", file, page)), None)

    def add_reading(self, photo: int, reading: Reading, corners: Quad | None = None) -> int:
        return self.put("readings", shot=photo, corners=corners and json.dumps(corners), reading=codec.dumps(reading))

    def replace_reading(self, number: int, reading: Reading) -> None:
        self._update("readings", "id", number, reading=codec.dumps(reading))

    def reading(self, number: int) -> Reading | None:
        """None if it is damaged."""
        row = self.db.execute("SELECT CAST(reading AS BLOB) AS reading FROM readings WHERE id = ?", [number]).fetchone()
        try:
            return codec.loads(row["reading"]) if row else None
        except codec.DamagedError:
            return None

    def corners(self, reading: int) -> Quad | None:
        """The table's corners, if a person pointed them out for this reading."""
        row = self.db.execute("SELECT corners FROM readings WHERE id = ?", [reading]).fetchone()
        try:
            return tuple((x, y) for x, y in json.loads(row["corners"])) if row and row["corners"] else None
        except (ValueError, TypeError):
            return None

    # Entries about sheets

    def add_entry(self, entry: Entry) -> None:
        self.put("entries", **vars(entry), undone=0)

    def undo_entries(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._update("entries", "id", entry.id, undone=1)

    def _entries(self, condition: str, *values: object) -> list[Entry]:
        query = f"SELECT {', '.join(KEPT['entries'][:-1])} FROM entries WHERE {condition} AND NOT undone ORDER BY id"
        return [Entry(*row) for row in self.db.execute(query, values)]

    def entries_of_sheet(self, sheet: int) -> list[Entry]:
        """Those in force that name no reading."""
        return self._entries("sheet = ? AND +reading IS NULL", sheet)

    def entries_of_reading(self, reading: int) -> list[Entry]:
        return self._entries("reading = ?", reading)

    def entries_saying(self, key: str, value: object) -> list[Entry]:
        return self._entries("key = ? AND value = ?", key, str(value))

    def entries_with(self, key: str) -> list[Entry]:
        return self._entries("key = ?", key)

    def last_made(self, key: str) -> str:
        """When the newest entry with this key was made."""
        made: str = self.db.execute("SELECT coalesce(max(made), '') FROM entries WHERE key = ?", [key]).fetchone()[0]
        return made

    def entries_of_act(self, act: int) -> list[Entry]:
        return self._entries("id >= ? AND act = ?", act, act)

    # What is derived from all of the above

    def stale(self, checker: str) -> list[int]:
        """The sheets whose derived figures are missing, or were made by other code."""
        query = "SELECT id FROM sheets WHERE id NOT IN (SELECT sheet FROM derived WHERE checker = ?) ORDER BY id"
        return [row["id"] for row in self.db.execute(query, [checker])]

    def forget_stale(self, checker: str) -> None:
        self.db.execute("DELETE FROM derived WHERE checker != ?", [checker])

    def underived(self) -> list[int]:
        if self.db.execute("SELECT (SELECT count(*) FROM sheets) = (SELECT count(*) FROM derived)").fetchone()[0]:
            return []
        return [row["id"] for row in self.db.execute("SELECT id FROM sheets EXCEPT SELECT sheet FROM derived")]

    def _note_derived(self, sheet: int) -> None:
        self.listed_before.setdefault(sheet, next(iter(self.listed([sheet])), None))
        self._written.sheets.add(sheet)

    def set_derived(self, checker: str, listed: Listed, fingerprint: bytes, deal_rows: str) -> None:
        self._note_derived(listed.id)
        figures = int(listed.removed), listed.duplicate_of, listed.continues, listed.summary, fingerprint
        values = listed.id, checker, *figures, _checksum(*figures, deal_rows)
        self.db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)
        self.db.execute("INSERT OR REPLACE INTO ledgers VALUES (?, ?)", [listed.id, deal_rows])

    def damaged_derived(self) -> list[int]:
        """The sheets whose derived figures have changed since they were made."""
        query = """SELECT sheet, checksum, removed, duplicate_of, continues, summary, fingerprint, ledger
                   FROM derived LEFT JOIN ledgers USING (sheet)"""
        rows = self.db.execute(query)
        return [sheet for sheet, checksum, *figures in rows if checksum != _checksum(*figures)]

    def forget(self, sheets: Iterable[int]) -> None:
        self.db.executemany("DELETE FROM derived WHERE sheet = ?", [(sheet,) for sheet in sheets])

    def set_unlisted(self, checker: str, sheet: int) -> None:
        """For a number that has become part of another sheet, or that a restore left without one."""
        self._note_derived(sheet)
        values = sheet, checker, _checksum(*[None] * 6)
        self.db.execute("INSERT OR REPLACE INTO derived (sheet, checker, checksum) VALUES (?, ?, ?)", values)
        self.db.execute("DELETE FROM ledgers WHERE sheet = ?", [sheet])

    def listed(self, only: Iterable[int] | None = None) -> list[Listed]:
        """Every sheet by its number, removed ones too; or `only` these."""
        query = "SELECT sheet, removed, duplicate_of, continues, summary FROM derived WHERE summary IS NOT NULL"
        if only is None:
            rows = self.db.execute(f"{query} ORDER BY sheet").fetchall()
        else:
            numbers = [sheet for sheet in only if 0 < sheet < LARGEST_ID]
            rows = [row for sheet in numbers for row in self.db.execute(f"{query} AND sheet = ?", [sheet])]
        return [Listed(row[0], bool(row[1]), *row[2:]) for row in rows]

    def continuing(self, sheet: int) -> list[int]:
        return [row["sheet"] for row in self.db.execute("SELECT sheet FROM derived WHERE continues = ?", [sheet])]

    def claiming(self) -> list[int]:
        """The sheets that are said to continue another."""
        return [row["sheet"] for row in self.db.execute("SELECT sheet FROM derived WHERE continues IS NOT NULL")]

    def fingerprints(self, only: Iterable[int] | None = None) -> dict[int, bytes]:
        """Of the sheets that are not removed; or `only` of these."""
        query = "SELECT sheet, fingerprint FROM derived WHERE summary IS NOT NULL AND NOT removed"
        if only is None:
            return dict(self.db.execute(query).fetchall())
        return dict(row for sheet in only for row in self.db.execute(f"{query} AND sheet = ?", [sheet]))

    def deal_rows(self) -> dict[int, str]:
        """Each sheet's deals as exports need them, by the sheet's number."""
        return {row["sheet"]: row["ledger"] for row in self.db.execute("SELECT sheet, ledger FROM ledgers")}


@contextmanager
def opened(folder: Path, write: bool = False) -> Iterator[Store]:
    with database.transaction(folder, write) as (db, written):
        yield Store(db, written)
