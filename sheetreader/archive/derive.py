"""One sheet inside a transaction: composed, checked, and summed up for the lists."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from sheetreader.archive import deal_rows, histories, links, register, summary
from sheetreader.archive.histories import Act
from sheetreader.archive.merge_photos import NOTHING, Composed, about_no_row, compose, empty_row
from sheetreader.archive.records import DAMAGED, TYPED, History, Key, Place, StoredSheet
from sheetreader.archive.register import Register
from sheetreader.matching import fingerprints
from sheetreader.model.address import SheetAddress
from sheetreader.model.reading import Reading
from sheetreader.rules import corrections
from sheetreader.rules.check import check
from sheetreader.storage.records import Listed, Origin
from sheetreader.storage.store import Store

TYPED_ROWS = 20
CONTINUES = str(SheetAddress("continues"))
_SOURCES = (".py", ".toml")


def empty_reading(to_copy: bool = False) -> Reading:
    """What a sheet is typed into. Of a paper that is `to_copy`, the rest is unseen until a person says that it ends."""
    rows, troubles = tuple(map(empty_row, range(1, TYPED_ROWS + 1))), ("bottom_unseen",) if to_copy else ()
    return Reading(rows, (NOTHING, NOTHING), troubles=troubles, model=TYPED)


def sources_checksum(folder: Traversable, checksum: int = 0) -> int:
    """Of the code and the texts in a package, at any depth, on disk or in a ZIP."""
    for each in sorted(folder.iterdir(), key=lambda each: each.name):
        if each.name.endswith(_SOURCES):
            checksum = zlib.crc32(each.read_bytes(), checksum)
        elif each.name != "__pycache__" and each.is_dir():
            checksum = sources_checksum(each, checksum)
    return checksum


@cache
def checker() -> str:
    """Names the program that derives the figures. It covers the whole package, so that it needs no list of files."""
    return f"{sources_checksum(files('sheetreader')):08x}"


def readings_of(store: Store, history: History) -> dict[int, Reading]:
    """Those that are in use and not damaged."""
    used = {history.shown, *map(history.reading_of, history.photos)}
    used |= {entry.reading for entry in history.entries if entry.reading and entry.key != Key.SHOWN}
    return {number: reading for number in used if (reading := store.reading(number))}


def _composed(store: Store, history: History, shown: int, borrows: bool) -> Composed:
    readings = readings_of(store, history)
    if shown not in readings and (reading := store.reading(shown)):
        readings[shown] = reading
    needed = {shown} | {entry.reading for entry in history.entries if entry.reading and entry.line is not None}
    if needed <= readings.keys():
        return compose(history, readings, shown, borrows)
    entries = {entry.key: entry for _, entry in about_no_row(history) if entry.reading is None}
    return Composed(replace(empty_reading(), razem=(), troubles=(DAMAGED,)), entries, ())


def view(store: Store, history: History, shown: int, borrows: bool = True) -> StoredSheet:
    """The sheet as it would be if it were shown by this reading."""
    composed = _composed(store, history, shown, borrows)
    said = {address: entry.value for address, entry in composed.entries.items()}
    if said.get(CONTINUES):
        earlier = histories.root(store, int(said[CONTINUES]))
        said[CONTINUES] = "" if earlier == history.id else str(earlier)
    seen, settings = corrections.corrected(composed.reading, said), corrections.settings_of(said)
    if said.get(CONTINUES):
        left, right = (given or name.text for given, name in zip(settings.players, seen.names, strict=True))
        settings = links.carried(store, settings, (left, right), int(said[CONTINUES]))
    photo, sheet = history.photo_of(shown), check(seen, settings)
    return StoredSheet(
        id=history.id,
        sheet=sheet,
        reading=composed.reading,
        said=said,
        photo=photo.file,
        page=photo.page,
        source=photo.source,
        removed=history.removal is not None,
        duplicate_of=histories.in_question(store, history),
        season=Register.of(store).season(said.get("season")),
        history=history,
        shown=shown,
        entries=composed.entries,
        places=composed.places,
        date=day_of(said, composed.reading),
        fingerprint=fingerprints.of(sheet, composed.reading),
    )


def load(store: Store, sheet: int, removed_too: bool = False) -> StoredSheet:
    """The number of a sheet that became part of another gives that one."""
    history = histories.get(store, sheet, removed_too)
    return view(store, history, history.shown, history.borrows)


def with_people(store: Store, stored: StoredSheet) -> StoredSheet:
    """With each name as the archive knows that person."""
    return replace(stored, sheet=Register.of(store).applied(stored.sheet))


def record(store: Store, sheet: int, said: Mapping[str, str], origin: Origin = "person") -> None:
    """Say things about a sheet as one act, unchecked. The caller derives it afterwards."""
    about_rows = any(corrections.row_of(address) for address in said)
    stored = load(store, sheet, removed_too=True) if about_rows else None
    history, act = (
        stored.history if stored else histories.get(store, sheet, removed_too=True),
        Act(store, "correct", origin),
    )
    for address, text in said.items():
        say_of(act, history, stored.places if stored else (), address, text)


def say_of(act: Act, history: History, places: tuple[Place, ...], address: str, text: str) -> None:
    """Tie a correction to what the person sees: a row, the shown photo, or the sheet as a whole."""
    place = corrections.typed_address(address)
    if row := corrections.row_of(place):
        act.add(history.id, address, text, *places[row - 1])
    else:
        act.add(history.id, address, text, history.shown if corrections.is_about_the_photo(place) else None)


def derive(store: Store, sheet: int) -> StoredSheet | None:
    """Check a sheet again, and the sheets that continue it. Gives None for a number that stands for none of its own."""
    waiting, done = [sheet], dict[int, StoredSheet | None]()
    while waiting:
        number = waiting.pop()
        history = histories.find(store, number)
        if history is None or history.id != number:
            store.set_unlisted(checker(), number)
            done[number] = None
        else:
            stored = done[number] = view(store, history, history.shown, history.borrows)
            register.meet(store, stored)
            continues = int(stored.said.get(CONTINUES) or 0) or None
            listed = Listed(number, stored.removed, stored.duplicate_of, continues, summary.dumps(stored))
            store.set_derived(checker(), listed, stored.fingerprint, deal_rows.dumps(stored))
        waiting += [later for later in store.continuing(number) if later not in done]
    return done[sheet]


def day_of(said: Mapping[str, str], reading: Reading) -> str | None:
    """What a person or a folder's name says, even "no day"; else the date on the sheet, if it was read for sure."""
    return said.get("date", reading.day.text) or None
