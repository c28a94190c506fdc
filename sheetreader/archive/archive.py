"""The archive, as the command line and the web page both use it."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sheetreader.archive import editing, histories, invariants, retakes, summary
from sheetreader.archive.derive import checker, derive, load, view, with_people
from sheetreader.archive.records import Key, Notice, StoredSheet, Summary
from sheetreader.archive.register import Kind, Register
from sheetreader.archive.retakes import CellChange
from sheetreader.errors import ArchiveError, UnreadableError
from sheetreader.model import names
from sheetreader.photo.pages import Page
from sheetreader.photo.sources import Source
from sheetreader.storage import database
from sheetreader.storage.folder import DATABASE, conflicted_copies, plain_errors, signature
from sheetreader.storage.originals import Originals
from sheetreader.storage.records import StoredPhoto
from sheetreader.storage.store import Store, opened

P = ParamSpec("P")
T = TypeVar("T")
DERIVED_AT_ONCE = 100  # sheets in one transaction, so that others get a turn


class Archive:
    def __init__(self, folder: Path, notify: Callable[[Notice], object] = lambda _: None) -> None:
        """`notify` is told what a person should know of a change, after it is stored."""
        self.folder, self.originals, self.notify = folder, Originals(folder), notify
        self._working_folder = folder  # of the database and the journal
        try:
            self.refresh()
        except ArchiveError as error:
            if error.code != "archive_unusable" or not os.path.isfile(folder / DATABASE):
                raise
            self._work_on_a_copy()

    def _work_on_a_copy(self) -> None:
        """So that an archive on a read-only disk can be read, though it needs migrating or deriving first."""
        self._working_folder = Path(tempfile.mkdtemp(prefix="sheetreader-"))
        weakref.finalize(self, shutil.rmtree, self._working_folder, ignore_errors=True)
        database.copy(self.folder, self._working_folder)
        self.refresh()

    def refresh(self) -> None:
        """Catch up with the journal, and derive again what other code has derived, or what was lost."""
        database.prepare(self._working_folder)
        with opened(self._working_folder) as store:
            stale = store.stale(checker())
        if len(stale) > DERIVED_AT_ONCE:
            self.notify(Notice("checking_anew", (str(len(stale)),)))
        for start in range(0, len(stale), DERIVED_AT_ONCE):
            with opened(self._working_folder, write=True) as store:
                store.forget_stale(checker())  # a sheet reads the summaries of those that it is linked with
                derive(store, stale[start : start + DERIVED_AT_ONCE])

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[Store]:
        """Every change is made in one of these, and passes through `invariants` before it is stored."""
        if not write:
            with opened(self._working_folder) as store:
                yield store
            return
        if self._working_folder != self.folder:
            raise ArchiveError("archive_unusable", {"path": self.folder})
        with opened(self.folder, write=True) as store:
            derive(store, store.underived())  # after the database caught up with the journal
            store.listed_before.clear()
            closed = Register.of(store).closed
            yield store
            invariants.settle(store)
            changed = invariants.changed_seasons(store, store.listed_before, closed)
        for season in changed:
            self.notify(Notice("closed_season", (season,)))

    @contextmanager
    def keeping(self, source: Source, name: str) -> Iterator[Store]:
        """A transaction that may name a file, which is safe on disk by then."""
        with self.originals.arriving([name]):
            self.originals.keep(source, name)
            with self.transaction(write=True) as store:
                yield store

    def unjoined(self) -> list[Path]:
        """The conflicted copies in the folder, which may hold changes from another computer."""
        with plain_errors(self.folder):
            folders = sorted({self.folder, self._working_folder})
            found = {path: signature(path) for folder in folders for path in conflicted_copies(folder)}
        joined = {each.key for each in self.read(Store.statements, Kind.JOINED)} if found else set()
        return [path for path in found if found[path] not in joined]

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
