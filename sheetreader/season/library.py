"""The archive, as the command line and the web page both use it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection

from sheetreader import __version__
from sheetreader.archive import database
from sheetreader.archive.originals import Originals
from sheetreader.archive.store import Store
from sheetreader.errors import ArchiveError, InputError
from sheetreader.model import names
from sheetreader.model.address import SeenAddress
from sheetreader.photo.pages import Page
from sheetreader.rules import corrections
from sheetreader.season import stored as records
from sheetreader.season.players import person
from sheetreader.season.stored import Stored
from sheetreader.season.summary import Summary

_RELEASED_TROUBLES = ("top_unseen", "bottom_unseen", "notes_unseen", "blurred", "unknown_habit")


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder, self.originals = folder, Originals(folder)
        database.migrate(folder)
        with self.transaction() as db:
            query = "SELECT id FROM sheets WHERE id NOT IN (SELECT sheet FROM derived WHERE checker = ?)"
            stale = [row["id"] for row in db.execute(query, [__version__])]
        for start in range(0, len(stale), 100):
            with self.transaction(write=True) as db:
                for sheet in stale[start : start + 100]:
                    records.derive(db, sheet)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[Store]:
        with database.transaction(self.folder, write) as db:
            yield Store(db)

    def get(self, sheet: int, removed_too: bool = False) -> Stored:
        with self.transaction() as db:
            return records.with_people(db, records.load(db, sheet, removed_too))

    def page(self, stored: Stored) -> Page:
        return Page(self.originals.path(stored.photo), stored.page)

    def photos(self, sheet: int) -> list[str]:
        with self.transaction() as db:
            return [row["photo"] for row in db.execute("SELECT photo FROM shots WHERE sheet = ? ORDER BY id", [sheet])]

    def sheets(self, season: str | None = None, removed: bool = False) -> list[Summary]:
        """In the order of play; those without a day come first."""
        with self.transaction() as db:
            people = {row["key"]: row["name"] for row in db.execute("SELECT key, name FROM players")}
            query = (
                "SELECT id, duplicate_of, continues, summary FROM sheets JOIN derived ON sheet = id WHERE removed = ?"
            )
            rows = db.execute(query, [removed]).fetchall()
        found = []
        for row in rows:
            figures = json.loads(row["summary"])
            del figures["unfinished"]
            figures["players"] = [name and people.get(names.key(name), name) for name in figures["players"]]
            if season is None or names.key(season) == names.key(figures["season"] or ""):
                found.append(
                    Summary(row["id"], **figures, continues=row["continues"], duplicate_of=row["duplicate_of"])
                )
        return sorted(found, key=lambda sheet: (sheet.date or "", sheet.id))

    def known_names(self) -> list[str]:
        """Every spelling of the people who play on some sheet."""
        playing = {name for sheet in self.sheets() for name in sheet.players}
        with self.transaction() as db:
            return [row["spelling"] for row in db.execute("SELECT * FROM players") if row["name"] in playing]

    def correct(self, sheets: Iterable[int], said: Mapping[str, str]) -> None:
        """Say the same things of each of these sheets, all or nothing."""
        with self.transaction(write=True) as db:
            for sheet in sheets:
                stored = records.load(db, sheet)
                for address, text in (corrections.normalised(*each) for each in said.items()):
                    _check_fits(db, stored, address, text)
                    records.say(db, sheet, address, text)
                records.derive(db, sheet)

    def last_correction(self, sheet: int, address: str | None = None) -> tuple[int, str] | None:
        """The number and address of the newest correction that a person made, or of any at `address`."""
        query = """SELECT id, address FROM corrections WHERE sheet = :sheet AND NOT undone
                   AND (address = :address OR :address IS NULL AND origin = 'person') ORDER BY id DESC"""
        with self.transaction() as db:
            row = db.execute(query, {"sheet": sheet, "address": address}).fetchone()
        return (row["id"], row["address"]) if row else None

    def undo(self, sheet: int, correction: int) -> None:
        with self.transaction(write=True) as db:
            records.load(db, sheet)
            db.execute("UPDATE corrections SET undone = 1 WHERE id = ? AND sheet = ?", [correction, sheet])
            records.derive(db, sheet)

    def set_removed(self, sheets: Iterable[int], removed: bool) -> None:
        with self.transaction(write=True) as db:
            for sheet in sheets:
                records.load(db, sheet, removed_too=True)
                db.execute("UPDATE sheets SET removed = ? WHERE id = ?", [removed, sheet])
                if removed:  # its double is now the only one
                    db.execute("UPDATE sheets SET duplicate_of = NULL WHERE duplicate_of = ? AND NOT removed", [sheet])
                records.derive(db, sheet)

    def rename(self, old: str, new: str) -> None:
        """Call a player by another name; if someone has that name, the two become one. A spelling that was merged
        into someone else is set apart again by renaming it to itself."""
        new = corrections.checked_name(new)
        with self.transaction(write=True) as db:
            if not db.execute("SELECT 1 FROM players WHERE key = ?", [names.key(old)]).fetchone():
                raise ArchiveError("no_player", {"name": old})
            current = person(db, old) or old
            if names.key(old) == names.key(new) != names.key(current):
                db.execute("UPDATE players SET name = ? WHERE key = ?", [new, names.key(old)])
            else:
                db.execute("INSERT OR IGNORE INTO players VALUES (?, ?, ?)", [names.key(new), new, new])
                db.execute("UPDATE players SET name = ? WHERE name IN (?, ?)", [new, current, person(db, new)])
            for row in db.execute("SELECT sheet FROM derived WHERE continues IS NOT NULL").fetchall():
                records.derive(db, row["sheet"])


def _check_fits(db: Connection, stored: Stored, address: str, text: str) -> None:
    beyond = (corrections.row_of(address) or 0) > len(stored.sheet.rows)
    place = corrections.typed_address(address)
    unknown = isinstance(place, SeenAddress) and all(finding.cell != address for finding in stored.sheet.findings)
    if (
        beyond
        or (unknown and place.trouble not in _RELEASED_TROUBLES)
        or (corrections.holds_numbers(address) and address not in stored.sheet.cells)
    ):
        raise InputError("bad_address", {"address": address})
    if address == "continues" and text:
        records.load(db, int(text))
        seen = {stored.id}
        while text:
            if int(text) in seen:
                raise InputError("circular")
            seen.add(int(text))
            text = records.said_of(db, int(text)).get("continues", "")
