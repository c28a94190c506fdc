"""One sheet inside a transaction: composed, checked, and summed up for the lists."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from sheetreader.archive import deal_rows, histories, register, summary
from sheetreader.archive.histories import Act, Paper
from sheetreader.archive.merge_photos import NOTHING, TYPED, Composed, Place, about_no_row, compose, empty_row
from sheetreader.archive.register import Register
from sheetreader.league import days, links
from sheetreader.matching import fingerprints
from sheetreader.model.address import SheetAddress
from sheetreader.model.reading import Reading
from sheetreader.model.sheet import Sheet
from sheetreader.rules import corrections
from sheetreader.rules.check import check
from sheetreader.storage.store import Entry, Listed, Origin, Store

TYPED_ROWS = 20
DAMAGED = "damaged_reading"  # the trouble of a sheet whose stored reading cannot be used
CONTINUES = str(SheetAddress("continues"))
_SOURCES = (".py", ".toml")


@dataclass(frozen=True)
class StoredSheet:
    id: int
    sheet: Sheet
    reading: Reading  # the machine's, uncorrected, with the rows that were added or borrowed
    said: dict[str, str]  # the corrections in force, by address
    photo: str | None  # None for a sheet that was typed in
    page: int
    source: str
    removed: bool
    duplicate_of: int | None
    season: str | None
    paper: Paper
    shown: int  # the reading
    entries: dict[str, Entry]  # behind `said`
    places: tuple[Place, ...]  # of each row

    @property
    def date(self) -> str | None:
        return days.day_of(self.said, self.reading)

    @property
    def damaged(self) -> bool:
        return DAMAGED in self.reading.troubles

    @property
    def fingerprint(self) -> bytes:
        return fingerprints.fingerprint(fingerprints.table_of(self.sheet, self.reading))


def empty_reading() -> Reading:
    """What a sheet is typed into."""
    return Reading(tuple(map(empty_row, range(1, TYPED_ROWS + 1))), (NOTHING, NOTHING), model=TYPED)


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


def readings_of(store: Store, paper: Paper) -> dict[int, Reading]:
    """Those that are in use and not damaged."""
    used = {paper.shown, *map(paper.reading_of, paper.shots)}
    used |= {entry.reading for entry in paper.entries if entry.reading and entry.key != histories.Key.SHOWN}
    return {number: reading for number in used if (reading := store.reading(number))}


def _composed(store: Store, paper: Paper, shown: int, borrows: bool) -> Composed:
    readings = readings_of(store, paper)
    if shown not in readings and (reading := store.reading(shown)):
        readings[shown] = reading
    needed = {shown} | {entry.reading for entry in paper.entries if entry.reading and entry.line is not None}
    if needed <= readings.keys():
        return compose(paper, readings, shown, borrows)
    entries = {entry.key: entry for _, entry in about_no_row(paper) if entry.reading is None}
    return Composed(replace(empty_reading(), razem=(), troubles=(DAMAGED,)), entries, ())


def view(store: Store, paper: Paper, shown: int, borrows: bool = True) -> StoredSheet:
    """The sheet as it would be if it were shown by this reading."""
    composed = _composed(store, paper, shown, borrows)
    said = {address: entry.value for address, entry in composed.entries.items()}
    if said.get(CONTINUES):
        earlier = histories.root(store, int(said[CONTINUES]))
        said[CONTINUES] = "" if earlier == paper.id else str(earlier)
    seen, settings = corrections.corrected(composed.reading, said), corrections.settings_of(said)
    if said.get(CONTINUES):
        left, right = (given or name.text for given, name in zip(settings.players, seen.names, strict=True))
        settings = links.carried(store, settings, (left, right), int(said[CONTINUES]))
    shot = paper.shot_of(shown)
    return StoredSheet(
        id=paper.id,
        sheet=check(seen, settings),
        reading=composed.reading,
        said=said,
        photo=shot.photo,
        page=shot.page,
        source=shot.source,
        removed=paper.removal is not None,
        duplicate_of=histories.in_question(store, paper),
        season=Register.of(store).season(said.get("season")),
        paper=paper,
        shown=shown,
        entries=composed.entries,
        places=composed.places,
    )


def load(store: Store, sheet: int, removed_too: bool = False) -> StoredSheet:
    """The number of a sheet that became part of another gives that one."""
    paper = histories.get(store, sheet, removed_too)
    return view(store, paper, paper.shown, paper.borrows)


def with_people(store: Store, stored: StoredSheet) -> StoredSheet:
    """With each name as the archive knows that person."""
    return replace(stored, sheet=Register.of(store).applied(stored.sheet))


def record(store: Store, sheet: int, said: Mapping[str, str], origin: Origin = "person") -> None:
    """Say things about a sheet as one act, unchecked. The caller derives it afterwards."""
    about_rows = any(corrections.row_of(address) for address in said)
    stored = load(store, sheet, removed_too=True) if about_rows else None
    paper, act = (
        stored.paper if stored else histories.get(store, sheet, removed_too=True),
        Act(store, "correct", origin),
    )
    for address, text in said.items():
        say_of(act, paper, stored.places if stored else (), address, text)


def say_of(act: Act, paper: Paper, places: tuple[Place, ...], address: str, text: str) -> None:
    """Tie a correction to what the person sees: a row, the shown photo, or the sheet as a whole."""
    place = corrections.typed_address(address)
    if row := corrections.row_of(place):
        act.add(paper.id, address, text, *places[row - 1])
    else:
        act.add(paper.id, address, text, paper.shown if corrections.is_about_the_photo(place) else None)


def derive(store: Store, sheet: int) -> StoredSheet | None:
    """Check a sheet again, and the sheets that continue it. Gives None for a number that stands for none of its own."""
    waiting, done = [sheet], dict[int, StoredSheet | None]()
    while waiting:
        number = waiting.pop()
        paper = histories.find(store, number)
        if paper is None or paper.id != number:
            store.set_unlisted(checker(), number)
            done[number] = None
        else:
            stored = done[number] = view(store, paper, paper.shown, paper.borrows)
            register.meet(store, stored)
            continues = int(stored.said.get(CONTINUES) or 0) or None
            listed = Listed(number, stored.removed, stored.duplicate_of, continues, summary.dumps(stored))
            store.set_derived(checker(), listed, stored.fingerprint, deal_rows.dumps(stored))
        waiting += [later for later in store.continuing(number) if later not in done]
    return done[sheet]
