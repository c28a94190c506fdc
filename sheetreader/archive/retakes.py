"""Which of two photos a sheet is shown by, and what a new one changed."""

from collections.abc import Mapping
from dataclasses import dataclass

from sheetreader.archive.derive import readings_of, view
from sheetreader.archive.merge_photos import table_of
from sheetreader.archive.records import TYPED, History, StoredSheet
from sheetreader.matching import cell_changes, fingerprints
from sheetreader.matching.alignment import align
from sheetreader.model.address import CellAddress, parse_address
from sheetreader.model.moments import moment_in, seconds_between
from sheetreader.model.reading import Reading, Row
from sheetreader.model.sheet import Cell
from sheetreader.storage.store import Store

UNSEEN_PART = 10  # what a cut-off end or column weighs, in hidden cells
MISSED_ROW = 6
CELLS_OF_A_DEAL = 3  # a row with fewer numbers may be a header or a Razem that the reader took for one
GROWTH_BEYOND_DOUBT = 2  # rows; a sheet that has grown by these is the later one, whatever the cameras' clocks say
MURKIER_TIMES, MURKIER_BY = 2, 4  # unsure cells


@dataclass(frozen=True)
class Difference:
    """What sets the paper on one photo apart from the paper on another."""

    gained: int  # cells that are written on the second photo alone
    lost: int  # ... on the first alone
    rewritten: int  # other changes
    growth: int  # how many more written rows the second has
    missed: tuple[int, int]  # how many of the other's deals each photo does not show

    def __bool__(self) -> bool:
        return bool(self.gained or self.lost or self.rewritten)


@dataclass(frozen=True)
class ChosenReading:
    reading: int
    news: bool  # it shows a later state of the paper than the other, or parts that the other does not


@dataclass(frozen=True)
class CellChange:
    was: Cell | None  # None in a row that was empty or unseen
    now: Cell
    address: CellAddress


def _numbers_in(row: Row) -> int:
    """Smudges do not count."""
    likely = [ink for ink in row.cells if not ink.hidden and cell_changes.chance(ink, ink.text) >= cell_changes.LIKELY]
    return sum(bool(cell_changes.value_of(ink.text)) for ink in likely)


def _is_empty(row: Row) -> bool:
    return not any(ink.hidden or cell_changes.value_of(ink.text) for ink in row.cells)


def _is_murkier(one: Reading, other: Reading) -> bool:
    """Whether a photo reads so much worse that its unsure cells are no sign of new writing."""
    mine, theirs = (
        sum(not cell_changes.is_sure(ink) for row in each.rows for ink in row.cells) for each in (one, other)
    )
    return mine > MURKIER_TIMES * theirs + MURKIER_BY


def difference(one: Reading, other: Reading) -> Difference:
    pairs = align(table_of(one), table_of(other))
    shared = [(one.rows[i], other.rows[j]) for i, j in pairs if i is not None and j is not None]
    cells = [both for a, b in shared for both in zip(a.cells, b.cells, strict=True)]
    murky = _is_murkier(one, other), _is_murkier(other, one)
    changed = [
        (a, b)
        for a, b in (*cells, *zip(one.razem, other.razem, strict=False))
        if cell_changes.surely_differ(a, b)
        and (cell_changes.is_sure(a) or not murky[0])
        and (cell_changes.is_sure(b) or not murky[1])
    ]
    gained = sum(not cell_changes.value_of(a.text) for a, _ in changed)
    lost = sum(not cell_changes.value_of(b.text) for _, b in changed)
    marks = sum(cell_changes.marks_differ(a, b) for a, b in shared)
    rules = sum(one.box.get(rule, value) != value for rule, value in other.box.items())
    return Difference(
        gained=gained,
        lost=lost,
        rewritten=len(changed) - gained - lost + marks + rules,
        growth=sum((_is_empty(a) and _numbers_in(b) > 0) - (_is_empty(b) and _numbers_in(a) > 0) for a, b in shared),
        missed=(
            sum(_numbers_in(other.rows[j]) >= CELLS_OF_A_DEAL for i, j in pairs if i is None and j is not None),
            sum(_numbers_in(one.rows[i]) >= CELLS_OF_A_DEAL for i, j in pairs if j is None and i is not None),
        ),
    )


def _flaws(reading: Reading, missed_rows: int) -> int:
    hidden = sum(ink.hidden for row in reading.rows for ink in row.cells)
    return UNSEEN_PART * len(reading.troubles) + MISSED_ROW * missed_rows + hidden


def _doubts(stored: StoredSheet) -> int:
    return sum(finding.severity == "doubt" for finding in stored.sheet.findings)


def _last_seen(history: History, readings: Mapping[int, Reading], number: int) -> str | None:
    """When the paper was last photographed in the state of this reading. A messenger's copy has no EXIF time, but
    its original may. Its name tells only when it was sent, so names count where no such photo has a time."""
    alike = [each for each in readings if each == number or not difference(readings[number], readings[each])]
    times = [time for each in alike if (time := readings[each].taken_at)]
    times = times or [time for each in alike if (time := moment_in(history.photo_of(each).source))]
    return max(times, key=lambda time: seconds_between(times[0], time), default=None)


def _is_later(change: Difference, times: tuple[str | None, str | None], had_reason: bool) -> bool:
    """Whether the photo that arrived second shows the later state.

    Without times it does, unless it only lacks writing that nobody had reason to rub out.
    """
    if abs(change.growth) >= GROWTH_BEYOND_DOUBT:
        return change.growth > 0
    if times[0] and times[1] and (seconds := seconds_between(times[0], times[1])):
        return seconds > 0
    return change.growth >= 0 and bool(change.gained or change.rewritten or had_reason)


def _mends(wrong: StoredSheet, other: StoredSheet) -> bool:
    """Whether a row with a mistake reads otherwise on the other photo, for sure or not. A wrong Razem may be put
    right in any row."""
    faulty = {finding.row for finding in wrong.sheet.findings if finding.severity == "mistake"}
    changed = {change.address.row for change in changes(other, wrong) if change.was} if faulty else set()
    return bool(changed and (None in faulty or faulty & changed))


def better(store: Store, history: History, first: int, second: int) -> ChosenReading:
    """Of two readings in the order of their arrival: the later state of the paper, and of one state the clearer."""
    readings = readings_of(store, history)
    if first not in readings or second not in readings:
        return ChosenReading(second if second in readings else first, news=first not in readings)
    old, new = readings[first], readings[second]
    blurred = "blurred" in old.troubles, "blurred" in new.troubles
    if TYPED in (old.model, new.model):
        takes_new = blurred[0] if new.model == TYPED else not blurred[1]  # any sharp photo beats an empty table
        return ChosenReading(second if takes_new else first, news=True)
    change = difference(old, new)
    if blurred[0] != blurred[1]:
        blurred_has_grown = (change.growth if blurred[1] else -change.growth) >= GROWTH_BEYOND_DOUBT
        return ChosenReading(second if blurred[1] == blurred_has_grown else first, news=True)
    views = view(store, history, first, borrows=False), view(store, history, second, borrows=False)
    mends_old, mends_new = _mends(views[0], views[1]), _mends(views[1], views[0])
    if change or mends_old or mends_new:
        times = _last_seen(history, readings, first), _last_seen(history, readings, second)
        later = _is_later(change, times, had_reason=mends_old)
        if change or (mends_old if later else mends_new and all(times)):  # a rubbed-out cell seldom reads for sure
            return ChosenReading(second if later else first, news=True)
    flaws = _flaws(old, change.missed[0]), _flaws(new, change.missed[1])
    clearer = (flaws[1], _doubts(views[1])) < (flaws[0], _doubts(views[0]))
    return ChosenReading(second if clearer else first, news=flaws[0] != flaws[1])


def changes(before: StoredSheet, after: StoredSheet) -> list[CellChange]:
    """The cells that count otherwise than they did."""
    old, new = before.sheet, after.sheet
    pairs = align(fingerprints.table_of(old, before.reading), fingerprints.table_of(new, after.reading))
    cells: list[tuple[Cell | None, Cell]] = []
    for i, j in pairs:
        if j is not None and i is not None and any(cell.value for cell in old.rows[i].cells):
            cells += zip(old.rows[i].cells, new.rows[j].cells, strict=True)
        elif j is not None:
            cells += [(None, cell) for cell in new.rows[j].cells if cell.value]
    cells += zip(old.razem, new.razem, strict=False)
    found = []
    for was, now in cells:
        address = parse_address(now.address)
        if isinstance(address, CellAddress) and (was is None or _content(was) != _content(now)):
            found.append(CellChange(was, now, address))
    return found


def _content(cell: Cell) -> tuple[int, int | None]:
    return cell.value or 0, cell.stated
