"""Checks the whole archive, and mends what can be mended."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sheetreader.archive import histories, importing
from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import derive, empty_reading
from sheetreader.errors import UnreadableError
from sheetreader.league import roster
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
    photo: str | None = None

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
        known = {shot.photo for shot in store.shots() if shot.readings}
    strays = [name for name in archive.originals.names() if name not in known]
    list(importing.import_pages(archive, [(page, {}) for page in pages_of(map(archive.originals.path, strays))]))
    yield Fault("said_lost", mended=True)


def _read_again(archive: Archive, shot_number: int, reading: int) -> bool:
    """In the damaged reading's place, so that what was said of its rows holds again."""
    with archive.transaction() as store:
        shot, corners = store.shot(shot_number), store.corners(reading)
    assert shot
    found = empty_reading()
    if shot.photo:
        known = roster.known(archive)
        read = batch.attempt(lambda page: importing.read_shot((page, corners), known), archive.page(shot))
        if isinstance(read, UnreadableError):
            return False
        found = read
    with archive.transaction(write=True) as store:
        store.replace_reading(reading, found)
        derive(store, histories.owner(store, shot))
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
        shots = [(shot, histories.owner(store, shot)) for shot in store.shots()]
    sound: dict[str, bool] = {}
    for shot, sheet in shots:
        if shot.photo and shot.photo not in sound:
            sound[shot.photo] = archive.originals.is_sound(shot.photo)
            if not sound[shot.photo]:
                kind = "photo_damaged" if archive.originals.path(shot.photo).exists() else "photo_missing"
                yield Fault(kind, False, sheet, shot.source, shot.photo)
        with archive.transaction() as store:
            damaged = [number for number in shot.readings if store.reading(number) is None]
        for reading in damaged:
            mended = repair and _read_again(archive, shot.id, reading)
            yield Fault("reading_damaged", mended, sheet, shot.source, shot.photo)
