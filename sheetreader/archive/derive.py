"""One sheet inside a transaction: composed, checked, and summed up for the lists."""

import zlib
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from sheetreader.archive import deal_rows, decisions, histories, links, register, summary
from sheetreader.archive.merge_photos import NOTHING, Composed, compose, empty_row, without_photos
from sheetreader.archive.records import DAMAGED, TYPED, History, Key, LinkClaim, Misfit, StoredSheet
from sheetreader.archive.register import Register
from sheetreader.matching import fingerprints
from sheetreader.model.address import CellAddress, SeenAddress, SheetAddress, parse_address
from sheetreader.model.reading import Reading
from sheetreader.model.sheet import Finding, Settings, Sheet
from sheetreader.rules import corrections
from sheetreader.storage.records import Listed
from sheetreader.storage.store import Store

TYPED_ROWS = 20
CONTINUES = str(SheetAddress("continues"))
SEASON = str(SheetAddress("season"))
REMOVED_ELSEWHERE = str(SeenAddress("removed_elsewhere"))
_SOURCES = (".py", ".toml")
_LATELY_CHECKED = deque[tuple[Reading, Settings, Sheet]](maxlen=32)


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


def day_of(said: Mapping[str, str], reading: Reading) -> str | None:
    """What a person or a folder's name says, even "no day"; else the date on the sheet, if it was read for sure."""
    return said.get("date", reading.day.text) or None


def readings_of(store: Store, history: History) -> dict[int, Reading]:
    """Those that are in use and not damaged."""
    used = {history.shown, *map(history.reading_of, history.photos)}
    used |= {entry.reading for entry in history.entries if entry.reading and entry.key != Key.SHOWN}
    return {number: reading for number in used if (reading := store.reading(number))}


def composed(store: Store, history: History, shown: int, borrows: bool) -> Composed:
    readings = readings_of(store, history)
    if shown not in readings and (reading := store.reading(shown)):
        readings[shown] = reading
    needed = {shown} | {entry.reading for entry in history.entries if entry.reading and entry.line is not None}
    if needed <= readings.keys():
        return compose(history, readings, shown, borrows)
    return without_photos(history, replace(empty_reading(), razem=(), troubles=(DAMAGED,)))


def checked(seen: Reading, settings: Settings) -> Sheet:
    """A change, the page after it and each of its pictures need the same sheet, and a doubtful one takes a while."""
    from sheetreader.rules.check import check  # lists start quicker without the inference

    for known, its_settings, sheet in tuple(_LATELY_CHECKED):
        if its_settings == settings and known == seen:
            return sheet
    sheet = check(seen, settings)
    _LATELY_CHECKED.append((seen, settings, sheet))
    return sheet


def _continued(store: Store, claim: LinkClaim, seen: Reading, settings: Settings) -> Sheet | Misfit:
    """The sheet with the score that its claim brings, or the reason why the claim does not hold."""
    written = (given or name.text for given, name in zip(settings.players, seen.names, strict=True))
    people = Register.of(store).pair(written)
    earlier = next(iter(summary.read(store, [claim.earlier])), None)
    if misfit := links.misfit(store, claim, people, earlier):
        return misfit
    assert earlier
    sheet = checked(seen, links.carried(settings, people, earlier))
    if sheet.house_rules.game_to != earlier.game_to:
        return Misfit("link_length", {"id": earlier.id, "theirs": earlier.game_to, "mine": sheet.house_rules.game_to})
    return links.taken(store, claim) or sheet


def refused_claim(store: Store, stored: StoredSheet) -> Misfit | None:
    """Why a claim that is being made cannot hold without displacing another."""
    claim = LinkClaim(stored.id, int(stored.said[CONTINUES]), made="")
    seen, settings = corrections.corrected(stored.reading, stored.said), corrections.settings_of(stored.said)
    found = _continued(store, claim, seen, settings)
    return found if isinstance(found, Misfit) else None


def _question(kind: str, address: str, **details: object) -> Finding:
    return Finding(kind, "doubt", corrections.row_of(address), address, details, decides="score")


def _questions(stored: StoredSheet) -> list[Finding]:
    """What the archive has to ask of a sheet, beyond what the rules do."""
    found = []
    for address, rivals in stored.rivals.items():
        kind = "disputed_cell" if isinstance(parse_address(address), CellAddress) else "disputed"
        versions = (stored.said[address], *rivals)
        found.append(_question(kind, address, about=address, versions=" / ".join(text or "-" for text in versions)))
    if stored.lapse and not stored.duplicate_of:
        found.append(_question("link_lapsed", CONTINUES, id=stored.said[CONTINUES]))
    answer = stored.entries.get(REMOVED_ELSEWHERE)
    if (doubt := stored.history.disputed_removal) and not (answer and answer.id > doubt.id):
        found.append(_question("removed_elsewhere", REMOVED_ELSEWHERE))
    return found


def _sheet(store: Store, number: int, table: Composed, said: Mapping[str, str]) -> tuple[Sheet, str | None]:
    """With the reason why its link does not hold, if it has one that does not."""
    seen, settings = corrections.corrected(table.reading, said), corrections.settings_of(said)
    if not said.get(CONTINUES):
        return checked(seen, settings), None
    linked = _continued(store, LinkClaim(number, int(said[CONTINUES]), table.entries[CONTINUES].made), seen, settings)
    return (linked, None) if isinstance(linked, Sheet) else (checked(seen, settings), linked.code)


def view(store: Store, history: History, shown: int, borrows: bool = True) -> StoredSheet:
    """The sheet as it would be if it were shown by this reading."""
    table = composed(store, history, shown, borrows)
    said = {address: entry.value for address, entry in table.entries.items()}
    people = Register.of(store)
    if said.get(SEASON):
        said[SEASON] = people.renamed_since(said[SEASON], table.entries[SEASON].made)
    if said.get(CONTINUES):
        earlier = histories.root(store, int(said[CONTINUES]))
        said[CONTINUES] = "" if earlier == history.id else str(earlier)
    sheet, lapse = _sheet(store, history.id, table, said)
    if outdated := decisions.outdated(sheet, history, table.entries):
        said = {address: text for address, text in said.items() if address not in outdated}
        sheet, lapse = _sheet(store, history.id, table, said)
    photo = history.photo_of(shown)
    stored = StoredSheet(
        id=history.id,
        sheet=sheet,
        reading=table.reading,
        said=said,
        photo=photo.file,
        page=photo.page,
        source=photo.source,
        removed=history.removal is not None,
        duplicate_of=histories.in_question(store, history),
        season=people.season(said.get(SEASON)),
        date=day_of(said, table.reading),
        history=history,
        shown=shown,
        entries={address: table.entries[address] for address in said},
        rivals={address: texts for address, texts in table.rivals.items() if address in said},
        places=table.places,
        fingerprint=fingerprints.of(sheet, table.reading),
        lapse=lapse,
    )
    asked = _questions(stored)
    return replace(stored, sheet=replace(sheet, findings=(*asked, *sheet.findings))) if asked else stored


def load(store: Store, sheet: int, removed_too: bool = False) -> StoredSheet:
    """The number of a sheet that became part of another gives that one."""
    history = histories.get(store, sheet, removed_too)
    return view(store, history, history.shown, history.borrows)


def with_people(store: Store, stored: StoredSheet) -> StoredSheet:
    """With each name as the archive knows that person."""
    return replace(stored, sheet=Register.of(store).applied(stored.sheet))


def _derive_one(store: Store, number: int) -> Listed | None:
    """None for a number that stands for no sheet of its own."""
    history = histories.find(store, number)
    if history is None or history.id != number:
        store.set_unlisted(checker(), number)
        return None
    stored = view(store, history, history.shown, history.borrows)
    register.meet(store, stored)
    claimed = int(stored.said.get(CONTINUES) or 0) or None
    listed = Listed(number, stored.removed, stored.duplicate_of, claimed, summary.dumps(stored))
    store.set_derived(checker(), listed, stored.fingerprint, deal_rows.dumps(stored))
    return listed


def _linked_to(store: Store, sheet: int, listed: Listed | None) -> list[int]:
    """The sheets whose claims compete with this one's."""
    if listed is None or listed.continues is None:
        return []
    return [*store.continuing(listed.continues), *links.circle(store, sheet, listed.continues)]


def derive(store: Store, sheets: Iterable[int]) -> None:
    """Check these sheets again, and as far as that changes anything, those that are linked with them."""
    waiting = deque(sorted(sheets))
    queued = set(waiting)
    while waiting:
        queued.remove(number := waiting.popleft())
        was = next(iter(store.listed([number])), None)
        now = _derive_one(store, number)
        if now != was:
            others = {*store.continuing(number), *_linked_to(store, number, was), *_linked_to(store, number, now)}
            waiting.extend(sorted(others - queued - {number}))
            queued |= others - {number}
