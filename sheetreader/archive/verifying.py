"""Checks the whole archive, and mends what can be mended. What a repair replaces is set aside."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sheetreader.archive import histories, importing, joining
from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import derive, empty_reading
from sheetreader.errors import ArchiveError, UnreadableError
from sheetreader.photo.pages import pages_of
from sheetreader.storage import database
from sheetreader.storage.examination import examine
from sheetreader.storage.folder import DATABASE, JOURNAL, aside, plain_errors, require_archive
from sheetreader.storage.records import StoredPhoto
from sheetreader.storage.store import Store
from sheetreader.system.whole_files import move


@dataclass(frozen=True)
class Fault:
    kind: str
    mended: bool = False
    sheet: int | None = None
    source: str = ""  # the file that it is about, by the name that a person knows
    file: str | None = None  # a photo's name among the originals
    tried: bool = False  # to mend it, in vain


def _record_faults(folder: Path, repair: bool) -> list[Fault]:
    """Of the database and the journal."""
    found = examine(folder / DATABASE, folder / JOURNAL)
    faults = {
        found.fault or "database_differs": bool(found.fault) or found.database_differs,
        "journal_damaged": not found.fault and not found.journal.whole,
        "said_lost": repair and found.loses,
    }
    if repair and any(faults.values()):
        database.rewrite(folder)
    return [Fault(kind, mended=repair) for kind, is_so in faults.items() if is_so]


def _figure_faults(archive: Archive, repair: bool) -> Iterator[Fault]:
    if damaged := archive.read(Store.damaged_derived):
        if repair:
            archive.change(Store.forget, damaged)
            archive.refresh()
        yield Fault("database_differs", mended=repair)


def _other_histories(archive: Archive, repair: bool) -> Iterator[Fault]:
    for path in archive.unjoined():
        try:
            joined = joining.join(archive, path) if repair else None
        except (ArchiveError, UnreadableError) as error:
            if error.code not in ("no_backup", "cannot_open"):
                raise
            yield Fault("conflicted_copy", source=str(path), tried=True)
            continue
        if joined:
            with plain_errors(archive.folder):
                move(path, aside(archive.folder, path.name))
        yield Fault("conflicted_copy", mended=repair, source=str(path))
        if joined and not joined.whole:
            yield Fault("copy_damaged", mended=True, source=str(path))
        if joined and joined.asking:
            yield Fault("questions", mended=True, source=", ".join(map(str, sorted(joined.asking))))


def _read_again(archive: Archive, photo: StoredPhoto, reading: int) -> bool:
    """In the damaged reading's place, so that what was said of its rows holds again."""
    corners = archive.read(Store.corners, reading)
    try:
        found = importing.read_one(archive, archive.page(photo), corners) if photo.file else empty_reading()
    except UnreadableError:
        return False
    with archive.transaction(write=True) as store:
        store.replace_reading(reading, found)
        derive(store, [histories.owner(store, photo)])
    return True


def _photo_faults(archive: Archive, repair: bool) -> Iterator[Fault]:
    with archive.transaction() as store:
        photos = [(photo, histories.owner(store, photo)) for photo in store.photos()]
    checked = set()
    for photo, sheet in photos:
        if photo.file and photo.file not in checked:
            checked.add(photo.file)
            if not archive.originals.is_sound(photo.file):
                kind = "photo_damaged" if archive.originals.path(photo.file).exists() else "photo_missing"
                yield Fault(kind, False, sheet, photo.source, photo.file)
        for reading in photo.readings:
            if archive.read(Store.reading, reading) is None:
                mended = repair and _read_again(archive, photo, reading)
                yield Fault("reading_damaged", mended, sheet, photo.source, photo.file, tried=repair and not mended)


def _photos_without_a_sheet(archive: Archive, repair: bool) -> Iterator[Fault]:
    """Each shows that a record was lost. A repair reads it anew."""
    suspects = archive.originals.unaccounted({photo.file or "" for photo in archive.read(Store.photos)})
    named_by_now = {photo.file for photo in archive.read(Store.photos)} if suspects else set()
    for file in (file for file in suspects if file not in named_by_now):
        path = archive.originals.path(file)
        pages = [(page, dict[str, str]()) for page in pages_of([path])] if repair else []
        sheets = [outcome.id for outcome in importing.import_pages(archive, pages, jobs=1) if outcome.id]
        mended = bool(sheets) and archive.originals.is_sound(file)
        yield Fault("photo_unfiled", mended, next(iter(sheets), None), str(path), file, tried=repair and not mended)


def verify(folder: Path, repair: bool = False) -> Iterator[Fault]:
    """Each fault, as it is found."""
    require_archive(folder)
    faults = _record_faults(folder, repair)
    yield from faults
    if any(fault.kind.startswith("database") and not fault.mended for fault in faults):
        return  # the rest would rest on it
    archive = Archive(folder)
    for check in (_figure_faults, _other_histories, _photo_faults, _photos_without_a_sheet):
        yield from check(archive, repair)
