"""Checks the whole archive, and mends what can be mended."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sheetreader.archive import histories, importing, spellings
from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import derive, empty_reading
from sheetreader.errors import UnreadableError
from sheetreader.photo.pages import pages_of
from sheetreader.storage import database, soundness
from sheetreader.system import batch
from sheetreader.texts import Language, say


@dataclass(frozen=True)
class Fault:
    kind: str
    mended: bool = False
    sheet: int | None = None
    source: str = ""  # the name of the file that a photo came from
    file: str | None = None

    def message(self, lang: Language) -> str:
        found = say(f"verify.{self.kind}", lang, id=self.sheet, source=self.source)
        if self.kind == "said_lost":
            return found
        advice = "original" if self.kind.startswith("photo") else "repair"
        return f"{found} {say('verify.mended' if self.mended else f'verify.{advice}', lang)}"


def _mend_database(folder: Path) -> Iterator[Fault]:
    if not soundness.is_journal_whole(folder):
        soundness.salvage(folder)
    knows_all = soundness.is_journal_whole(folder)
    database.rebuild(folder)
    if knows_all:
        return
    archive = Archive(folder)
    with archive.transaction() as store:
        known = {photo.file for photo in store.photos() if photo.readings}
    strays = [name for name in archive.originals.names() if name not in known]
    list(importing.import_pages(archive, [(page, {}) for page in pages_of(map(archive.originals.path, strays))]))
    yield Fault("said_lost", mended=True)


def _read_again(archive: Archive, number: int, reading: int) -> bool:
    """In the damaged reading's place, so that what was said of its rows holds again."""
    with archive.transaction() as store:
        photo, corners = store.photo(number), store.corners(reading)
    assert photo
    found = empty_reading()
    if photo.file:
        known = archive.read(spellings.known)
        read = batch.attempt(lambda page: importing.read_photo((page, corners), known), archive.page(photo))
        if isinstance(read, UnreadableError):
            return False
        found = read
    with archive.transaction(write=True) as store:
        store.replace_reading(reading, found)
        derive(store, histories.owner(store, photo))
    return True


def verify(folder: Path, repair: bool = False) -> Iterator[Fault]:
    """Each fault, as it is found."""
    if kind := soundness.database_fault(folder):
        lost = list(_mend_database(folder)) if repair else []
        yield from (Fault(kind, mended=repair), *lost)
        if not repair:
            return
    comparison = soundness.compare(folder)
    if repair and (comparison.mended or comparison.journal_damaged):
        database.rewrite(folder, comparison.mended)
    if comparison.mended:
        yield Fault("database_differs", mended=repair)
    if comparison.journal_damaged:
        yield Fault("journal_damaged", mended=repair)
    archive = Archive(folder)
    with archive.transaction() as store:
        photos = [(photo, histories.owner(store, photo)) for photo in store.photos()]
    sound: dict[str, bool] = {}
    for photo, sheet in photos:
        if photo.file and photo.file not in sound:
            sound[photo.file] = archive.originals.is_sound(photo.file)
            if not sound[photo.file]:
                kind = "photo_damaged" if archive.originals.path(photo.file).exists() else "photo_missing"
                yield Fault(kind, False, sheet, photo.source, photo.file)
        with archive.transaction() as store:
            damaged = [number for number in photo.readings if store.reading(number) is None]
        for reading in damaged:
            mended = repair and _read_again(archive, photo.id, reading)
            yield Fault("reading_damaged", mended, sheet, photo.source, photo.file)
