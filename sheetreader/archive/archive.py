"""The archive, as the command line and the web page both use it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sheetreader.archive import editing, histories, retakes, summary
from sheetreader.archive.derive import checker, derive, load, view, with_people
from sheetreader.archive.records import Key, StoredSheet, Summary
from sheetreader.archive.retakes import CellChange
from sheetreader.errors import UnreadableError
from sheetreader.model import names
from sheetreader.photo.pages import Page
from sheetreader.storage import database
from sheetreader.storage.originals import Originals
from sheetreader.storage.records import StoredPhoto
from sheetreader.storage.store import Store, opened

P = ParamSpec("P")
T = TypeVar("T")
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

    def read(self, ask: Callable[Concatenate[Store, P], T], *args: P.args, **options: P.kwargs) -> T:
        """Call a function that takes the store first, and only looks."""
        with self.transaction() as store:
            return ask(store, *args, **options)

    def change(self, act: Callable[Concatenate[Store, P], T], *args: P.args, **options: P.kwargs) -> T:
        """Call a function that takes the store first. All that it writes is stored, or nothing."""
        with self.transaction(write=True) as store:
            return act(store, *args, **options)

    def get(self, sheet: int, removed_too: bool = False) -> StoredSheet:
        with self.transaction() as store:
            return with_people(store, load(store, sheet, removed_too))

    def page(self, of: StoredSheet | StoredPhoto) -> Page:
        """Raises UnreadableError for a sheet that was typed in without a photo."""
        file = of.photo if isinstance(of, StoredSheet) else of.file
        if file is None:
            raise UnreadableError("no_photo")
        return Page(self.originals.path(file), of.page)

    def photos_taken(self, stored: StoredSheet) -> list[tuple[StoredPhoto, str | None]]:
        """A sheet's photos, each with the time when it was taken."""
        with self.transaction() as store:
            readings = [store.reading(stored.history.reading_of(photo)) for photo in stored.history.photos]
        return [
            (photo, each.taken_at if each else None)
            for photo, each in zip(stored.history.photos, readings, strict=True)
        ]

    def waiting_duplicate(self, stored: StoredSheet) -> int | None:
        """A sheet that is not counted because it may be a copy of this one."""
        with self.transaction() as store:
            suspects = store.listed(histories.related(store, stored.history, Key.MAYBE))
        return next((each.id for each in suspects if each.duplicate_of == stored.id and not each.removed), None)

    def sheets(self, season: str | None = None, removed: bool = False) -> list[Summary]:
        """In the order of play; those without a day come first. The `season` "" holds those without one."""
        with self.transaction() as store:
            found = summary.read(store, removed=removed)
        if season is None:
            return found
        return [sheet for sheet in found if names.key(season) == names.key(sheet.season or "")]

    def changes(self, stored: StoredSheet, replaced: int) -> list[CellChange]:
        """What counts otherwise than it would by the reading that was `replaced`."""
        if all(replaced not in photo.readings for photo in stored.history.photos):
            return []
        with self.transaction() as store:
            return retakes.changes(view(store, stored.history, replaced, borrows=False), stored)

    def correct(self, sheets: Iterable[int], said: Mapping[str, str]) -> None:
        """Say the same things of each of these sheets, all or nothing."""
        with self.transaction(write=True) as store:
            for sheet in sheets:
                editing.correct(store, sheet, said)
