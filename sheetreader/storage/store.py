"""Everything that can be asked of the database inside one transaction."""

import datetime
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from sheetreader.model.reading import Quad, Reading
from sheetreader.storage import codec, database
from sheetreader.storage.journal import Change
from sheetreader.storage.records import Entry, Listed, Statement, StoredPhoto
from sheetreader.storage.schema import KEPT

LARGEST_ID = 2**62


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")


class Store:
    def __init__(self, db: Connection, change: Change) -> None:
        self.db, self.change = db, change  # for this package alone

    def put(self, table: str, **row: Any) -> int:
        """Add a row, or replace the one with its `id`. Returns the id."""
        number: int = row.pop("id", None) or self._next_id(table)
        values = number, *(row[column] for column in KEPT[table][1:])
        database.put(self.db, (table, values))
        self.change.rows.append((table, values))
        return number

    def _next_id(self, table: str) -> int:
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

    def state(self, *said: tuple[str, str, str]) -> int:
        """Record (kind, key, value)s as one act, and return its number."""
        act: int = self.db.execute("SELECT coalesce(max(act), 0) + 1 FROM statements").fetchone()[0]
        for kind, key, value in said:
            self.put("statements", act=act, kind=kind, key=key, value=value, made=now(), undone=0)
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
        return self.put("shots", sheet=sheet, photo=file, page=page, source=source, added=now())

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

    def photo_at(self, file: str, page: int) -> StoredPhoto | None:
        return next(iter(self._photos("photo = ? AND page = ?", file, page)), None)

    def add_reading(self, photo: int, reading: Reading, corners: Quad | None = None) -> int:
        return self.put("readings", shot=photo, corners=corners and json.dumps(corners), reading=codec.dumps(reading))

    def replace_reading(self, number: int, reading: Reading) -> None:
        self._update("readings", "id", number, reading=codec.dumps(reading))

    def reading(self, number: int) -> Reading | None:
        """None if it is damaged."""
        row = self.db.execute("SELECT reading FROM readings WHERE id = ?", [number]).fetchone()
        try:
            return codec.loads(row["reading"]) if row else None
        except codec.DamagedError:
            return None

    def corners(self, reading: int) -> Quad | None:
        """The table's corners, if a person pointed them out for this reading."""
        row = self.db.execute("SELECT corners FROM readings WHERE id = ?", [reading]).fetchone()
        try:
            return codec.quad(json.loads(row["corners"])) if row and row["corners"] else None
        except (ValueError, TypeError):
            return None

    # Entries about sheets

    def next_entry(self) -> int:
        return self._next_id("entries")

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

    def set_derived(self, checker: str, listed: Listed, fingerprint: bytes, deal_rows: str) -> None:
        values = listed.id, checker, *listed[1:], fingerprint
        self.db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?, ?, ?, ?)", values)
        self.db.execute("INSERT OR REPLACE INTO ledgers VALUES (?, ?)", [listed.id, deal_rows])
        self.change.sheets.add(listed.id)

    def set_unlisted(self, checker: str, sheet: int) -> None:
        """For a number that has become part of another sheet."""
        self.db.execute("INSERT OR REPLACE INTO derived (sheet, checker) VALUES (?, ?)", [sheet, checker])
        self.db.execute("DELETE FROM ledgers WHERE sheet = ?", [sheet])
        self.change.sheets.add(sheet)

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

    def fingerprints(self) -> dict[int, bytes]:
        """Of the sheets that are not removed."""
        query = "SELECT sheet, fingerprint FROM derived WHERE summary IS NOT NULL AND NOT removed ORDER BY sheet"
        return {row["sheet"]: row["fingerprint"] for row in self.db.execute(query)}

    def deal_rows(self) -> dict[int, str]:
        """Each sheet's deals as exports need them, by the sheet's number."""
        return {row["sheet"]: row["ledger"] for row in self.db.execute("SELECT sheet, ledger FROM ledgers")}


@contextmanager
def opened(folder: Path, write: bool = False) -> Iterator[Store]:
    with database.transaction(folder, write) as (db, change):
        yield Store(db, change)
