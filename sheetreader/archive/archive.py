"""The archive, as the command line and the web page both use it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sheetreader.archive import counting_once, editing, histories, retakes, summary
from sheetreader.archive.derive import StoredSheet, checker, derive, load, view, with_people
from sheetreader.archive.retakes import Change
from sheetreader.archive.summary import Summary
from sheetreader.errors import UnreadableError
from sheetreader.model import names
from sheetreader.photo.pages import Page
from sheetreader.storage import database
from sheetreader.storage.originals import Originals
from sheetreader.storage.store import ShotRecord, Store, opened

if TYPE_CHECKING:
    from PIL.Image import Image

DERIVED_AT_ONCE = 100  # sheets in one transaction, so that others get a turn


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder, self.originals = folder, Originals(folder)
        database.prepare(folder)
        self.refresh()

    def refresh(self) -> None:
        """Derive again what other code has derived, or what was lost."""
        with opened(self.folder) as store:
            stale = store.stale(checker())
        for start in range(0, len(stale), DERIVED_AT_ONCE):
            with opened(self.folder, write=True) as store:
                store.forget_stale(checker())  # a sheet reads the summary of the one that it continues
                for sheet in stale[start : start + DERIVED_AT_ONCE]:
                    derive(store, sheet)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[Store]:
        with opened(self.folder, write) as store:
            for sheet in store.underived() if write else ():  # after the database caught up with the journal
                derive(store, sheet)
            yield store

    def get(self, sheet: int, removed_too: bool = False) -> StoredSheet:
        with self.transaction() as store:
            return with_people(store, load(store, sheet, removed_too))

    def page(self, shot: StoredSheet | ShotRecord) -> Page:
        """Raises UnreadableError for a sheet that was typed in without a photo."""
        if shot.photo is None:
            raise UnreadableError("no_photo")
        return Page(self.originals.path(shot.photo), shot.page)

    def photos(self, sheet: int) -> list[str]:
        with self.transaction() as store:
            return [shot.photo for shot in histories.get(store, sheet, removed_too=True).shots if shot.photo]

    def shots(self, stored: StoredSheet) -> list[tuple[ShotRecord, str | None]]:
        """A sheet's photos, each with the time when it was taken."""
        with self.transaction() as store:
            readings = [store.reading(stored.paper.reading_of(shot)) for shot in stored.paper.shots]
        return [
            (shot, each.taken_at if each else None) for shot, each in zip(stored.paper.shots, readings, strict=True)
        ]

    def waiting_twin(self, stored: StoredSheet) -> int | None:
        """A sheet that is not counted because it may be a copy of this one."""
        with self.transaction() as store:
            suspects = store.listed(histories.related(store, stored.paper, histories.Key.MAYBE))
        return next((each.id for each in suspects if each.duplicate_of == stored.id and not each.removed), None)

    def sheets(self, season: str | None = None, removed: bool = False) -> list[Summary]:
        """In the order of play; those without a day come first. The `season` "" holds those without one."""
        with self.transaction() as store:
            found = summary.read(store, removed=removed)
        if season is None:
            return found
        return [sheet for sheet in found if names.key(season) == names.key(sheet.season or "")]

    def close_up(self, stored: StoredSheet, address: str, in_row: bool = False) -> "Image | None":
        """The part of a photo that an address is about, if there is one."""
        from sheetreader.reports.close_ups import close_up

        return close_up(self, stored, address, in_row)

    def changes(self, stored: StoredSheet, replaced: int) -> list[Change]:
        """What counts otherwise than it would by the reading that was `replaced`."""
        if all(replaced not in shot.readings for shot in stored.paper.shots):
            return []
        with self.transaction() as store:
            return retakes.changes(view(store, stored.paper, replaced, borrows=False), stored)

    def correct(self, sheets: Iterable[int], said: Mapping[str, str]) -> None:
        """Say the same things of each of these sheets, all or nothing."""
        with self.transaction(write=True) as store:
            for sheet in sheets:
                editing.correct(store, sheet, said)

    def add_row(self, sheet: int, at: int | None = None) -> int:
        with self.transaction(write=True) as store:
            return editing.add_row(store, sheet, at)

    def swap_players(self, sheet: int) -> None:
        with self.transaction(write=True) as store:
            editing.swap_players(store, sheet)

    def choose(self, sheet: int, photo: int) -> None:
        with self.transaction(write=True) as store:
            counting_once.choose(store, sheet, photo)

    def separate(self, sheet: int, photo: int) -> int:
        with self.transaction(write=True) as store:
            return counting_once.separate(store, sheet, photo)

    def undo(self, sheet: int, act: int | None = None) -> int:
        """Returns the sheet that the act was about, which may have another number now."""
        with self.transaction(write=True) as store:
            return counting_once.undo(store, sheet, act)

    def undo_at(self, sheet: int, address: str, entry: int | None = None) -> int:
        with self.transaction(write=True) as store:
            return counting_once.undo_at(store, sheet, address, entry)

    def set_removed(self, sheets: Iterable[int], removed: bool) -> list[int]:
        """Returns each sheet's number: one that is restored may become part of another."""
        with self.transaction(write=True) as store:
            return [(counting_once.remove if removed else counting_once.restore)(store, sheet) for sheet in sheets]
