"""The archive, as the command line and the web page both use it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sheetreader.archive import database
from sheetreader.archive.originals import Originals
from sheetreader.archive.store import Store
from sheetreader.errors import InputError
from sheetreader.model import names
from sheetreader.model.address import SeenAddress
from sheetreader.photo.pages import Page
from sheetreader.rules import corrections
from sheetreader.season import links, roster, summary
from sheetreader.season import stored as records
from sheetreader.season.stored import Stored
from sheetreader.season.summary import Summary

_RELEASED_TROUBLES = ("top_unseen", "bottom_unseen", "notes_unseen", "blurred", "unknown_habit")


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder, self.originals = folder, Originals(folder)
        database.migrate(folder)
        with self.transaction() as db:
            query = "SELECT id FROM sheets WHERE id NOT IN (SELECT sheet FROM derived WHERE checker = ?)"
            stale = [row["id"] for row in db.execute(query, [records.CHECKER])]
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
            found = summary.read(db, removed=removed)
        return [sheet for sheet in found if season is None or names.key(season) == names.key(sheet.season or "")]

    def correct(self, sheets: Iterable[int], said: Mapping[str, str]) -> None:
        """Say the same things of each of these sheets, all or nothing."""
        with self.transaction(write=True) as db:
            for sheet in sheets:
                stored = records.load(db, sheet)
                for address, text in (corrections.normalised(*each) for each in said.items()):
                    _check_fits(db, stored, address, text)
                    records.say(db, sheet, address, text)
                    roster.named(db, stored, address, text)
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


def _check_fits(db: Store, stored: Stored, address: str, text: str) -> None:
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
        links.refuse_misfit(db, stored, int(text))
