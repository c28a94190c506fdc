"""Puts read photos into the archive so that each sheet counts once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from sheetreader.archive import duplicates, histories, invariants, merge_and_undo, retakes, spellings
from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import checked, day_of, empty_reading, load
from sheetreader.archive.duplicates import Match, Sought
from sheetreader.archive.entries import Act, record
from sheetreader.archive.records import History, Key
from sheetreader.errors import UnreadableError
from sheetreader.matching import fingerprints
from sheetreader.model import names
from sheetreader.model.reading import Quad, Reading
from sheetreader.photo.pages import Page
from sheetreader.photo.sources import Source, Zipped
from sheetreader.rules import corrections
from sheetreader.storage import copies, waiting
from sheetreader.storage.originals import NAME, content_name
from sheetreader.storage.records import StoredPhoto
from sheetreader.storage.store import Store
from sheetreader.system import batch

ImportResult = Literal["added", "duplicate", "updated", "possible_duplicate", "unreadable"]
SURELY_ANOTHER = -10.0  # log-odds, below which a photo is not even asked about as the retake that it was meant to be


@dataclass(frozen=True)
class Outcome:
    result: ImportResult
    id: int | None = None
    error: UnreadableError | None = None
    replaced: int | None = None  # the reading that the sheet was shown by until now
    removed: bool = False  # the photo is of a removed sheet, which stays so
    mended: bool = False  # the archive's copy of the photo was damaged or gone


@dataclass(frozen=True)
class ReadPhoto:
    """One page of one file, read."""

    file: str | None  # its name in the archive
    page: int
    source: str
    reading: Reading
    corners: Quad | None = None


def _file(store: Store, sheet: int, photo: ReadPhoto) -> int:
    """Returns the number of the photo's reading."""
    number = store.add_photo(sheet, photo.file, photo.page, names.printable(photo.source))
    return store.add_reading(number, photo.reading, photo.corners)


def _fill_in(store: Store, sheet: int, said: Mapping[str, str]) -> None:
    """What comes with another photo never replaces what was said before, even "no season"."""
    known = {entry.key for entry in histories.get(store, sheet).entries}
    record(store, sheet, {address: text for address, text in said.items() if address not in known}, "import")


def _again(store: Store, photo: StoredPhoto, said: Mapping[str, str], named: bool) -> Outcome:
    """For a page whose bytes are stored. A removed sheet comes back only for a photo that was given by its name."""
    history = histories.get(store, histories.owner(store, photo), removed_too=True)
    if not history.removal:
        _fill_in(store, history.id, said)
        return Outcome("duplicate", history.id)
    if not named:
        return Outcome("duplicate", history.id, removed=True)
    sheet = merge_and_undo.bring_back(Act(store, "import", "import"), history)
    _fill_in(store, sheet, said)
    invariants.settle(store)
    return Outcome("possible_duplicate" if load(store, sheet).duplicate_of else "added", sheet)


def _retake(store: Store, sheet: int, photo: ReadPhoto, said: Mapping[str, str]) -> Outcome:
    before, act = load(store, sheet), Act(store, "import", "import")
    reading = _file(store, sheet, photo)
    choice = retakes.better(store, histories.get(store, sheet), before.shown, reading)
    act.add(sheet, Key.SHOWN, reading=choice.reading)
    _fill_in(store, sheet, said)
    invariants.settle(store)
    if choice.reading != reading:
        return Outcome("duplicate", sheet)
    return Outcome("updated" if choice.news else "duplicate", sheet, replaced=before.shown)


def new_sheet(store: Store, photo: ReadPhoto, said: Mapping[str, str], maybe: int | None = None) -> int:
    """For a photo that has been compared with the stored sheets."""
    sheet, act = store.add_sheet(), Act(store, "import", "import")
    act.add(sheet, Key.SHOWN, reading=_file(store, sheet, photo))
    if maybe:
        act.add(sheet, Key.MAYBE, maybe, origin="program")
    record(store, sheet, said, "import")
    invariants.settle(store, compared=[sheet])
    return sheet


def _as_meant(store: Store, sought: Sought, meant: History) -> Match | None:
    """A person has said which sheet the photo is of; only its numbers can say otherwise."""
    stored = load(store, meant.id)
    alike = fingerprints.compare(sought.fingerprint, stored.fingerprint)
    blurred = "blurred" in sought.reading.troubles + stored.reading.troubles
    sure = alike.evidence > 0 or not alike.compared or blurred
    return Match(meant.id, sure, alike.evidence) if sure or alike.evidence > SURELY_ANOTHER else None


def add_photo(
    store: Store, photo: ReadPhoto, said: Mapping[str, str], named: bool = True, onto: int | None = None
) -> Outcome:
    """Record a photo whose photo is in the archive already. `onto` is the sheet that it was taken as a retake of."""
    if known := photo.file and store.photo_at(photo.file, photo.page):
        return _again(store, known, said, named)
    sheet = checked(photo.reading, corrections.settings_of(said))
    fingerprint = fingerprints.of(sheet, photo.reading)
    sought = Sought(fingerprint, photo.reading, sheet.players, day_of(said, photo.reading))
    match = duplicates.Search(store).like(sought)
    meant = histories.find(store, onto) if onto else None
    if meant and not meant.removal and not (match and match.sure):
        match = _as_meant(store, sought, meant) or match
    if match and match.sure:
        return _retake(store, match.id, photo, said)
    if match:
        return Outcome("possible_duplicate", new_sheet(store, photo, said, maybe=match.id))
    return Outcome("added", new_sheet(store, photo, said))


def type_in(archive: Archive, said: Mapping[str, str], beside: Page | None = None, source: str = "") -> int:
    """Start an empty sheet, perhaps `beside` a photo that could not be read. A stored photo gives its own sheet."""
    if beside is None:
        outcome = archive.change(add_photo, ReadPhoto(None, 1, source, empty_reading()), said)
    else:
        file = content_name(beside.path)
        with archive.keeping(beside.path, file) as store:
            outcome = add_photo(store, ReadPhoto(file, beside.number, source, empty_reading(to_copy=True)), said)
    assert outcome.id
    return outcome.id


def read_photo(place: tuple[Page, Quad | None], known: Sequence[str]) -> Reading:
    from sheetreader.reader import read_page

    return read_page(place[0], known, place[1])


def read_one(archive: Archive, page: Page, corners: Quad | None) -> Reading:
    """In this process. Whatever goes wrong is raised as UnreadableError."""
    reading = batch.attempt(partial(read_photo, known=archive.read(spellings.known)), (page, corners))
    if isinstance(reading, UnreadableError):
        raise reading
    return reading


def _add_new(archive: Archive, page: Page, file: str, reading: Reading, said: Mapping[str, str]) -> Outcome:
    try:
        with archive.keeping(page.path, file) as store:
            return add_photo(store, ReadPhoto(file, page.number, page.path.name, reading), said, page.named)
    except UnreadableError as error:
        return Outcome("unreadable", error=error)


def _add_known(archive: Archive, page: Page, file: str, said: Mapping[str, str]) -> Outcome:
    """A page whose bytes are stored need not be read, but it may mend the archive's copy."""
    try:
        mended = archive.originals.keep(page.path, file)
    except UnreadableError as error:
        return Outcome("unreadable", error=error)
    with archive.transaction(write=True) as store:
        photo = store.photo_at(file, page.number)
        assert photo
        return replace(_again(store, photo, said, page.named), mended=mended)


def _archive_around(page: Page) -> Path | None:
    """The backup or the archive's folder in which a page was found."""
    if isinstance(page.path, Zipped):
        return page.path.file if isinstance(page.path.file, Path) else None
    if isinstance(page.path, Path) and not page.named and NAME.fullmatch(page.path.name):
        return page.path.absolute().parent.parent.parent
    if isinstance(page.path, Path) and not page.named and page.path.parent.name == waiting.FOLDER:
        return page.path.absolute().parent.parent
    return None


def with_archives_as_one(pages: Iterable[Page]) -> list[Page]:
    """An archive's photos are not to be imported without their corrections, so it stands as one page in their place."""
    found, is_archive, met = [], cache(copies.is_archive), set()
    for page in pages:
        around = _archive_around(page)
        if not (around and is_archive(around)):
            found.append(page)
        elif around not in met:
            met.add(around)
            found.append(Page(around))
    return found


def name_for(source: Source) -> str:
    """Under which a file is kept. Raises UnreadableError for an archive, or for what is no photo."""
    if isinstance(source, Path) and copies.is_archive(source):
        raise UnreadableError("is_backup")
    return content_name(source)


def import_pages(
    archive: Archive,
    pages: Sequence[tuple[Page, Mapping[str, str]]],
    known: Sequence[str] = (),
    jobs: int | None = None,
) -> Iterator[Outcome]:
    """Read and store pages, each with what the user says of it. Every outcome is committed before it is given."""
    files: dict[Source, str | UnreadableError] = {
        path: batch.attempt(name_for, path) for path in dict.fromkeys(page.path for page, _ in pages)
    }
    with archive.transaction() as store:
        fresh = [
            isinstance(file := files[page.path], str) and not store.photo_at(file, page.number) for page, _ in pages
        ]
    places = [(page, None) for (page, _), new in zip(pages, fresh, strict=True) if new]
    readings = batch.run(partial(read_photo, known=[*archive.read(spellings.known), *known]), places, jobs)
    for (page, said), new in zip(pages, fresh, strict=True):
        file = files[page.path]
        reading = next(readings) if new else None
        if isinstance(file, UnreadableError):
            yield Outcome("unreadable", error=file)
        elif isinstance(reading, UnreadableError):
            yield Outcome("unreadable", error=reading)
        elif reading:
            yield _add_new(archive, page, file, reading, said)
        else:
            yield _add_known(archive, page, file, said)
