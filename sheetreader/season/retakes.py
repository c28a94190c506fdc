"""Which of two photos a sheet is shown by, and what a new one changed."""

from dataclasses import dataclass

from sheetreader.archive.store import Store
from sheetreader.model.address import CellAddress, parse_address
from sheetreader.model.reading import Reading, Row
from sheetreader.model.sheet import Cell
from sheetreader.season import inks, likeness
from sheetreader.season.alignment import align
from sheetreader.season.composition import TYPED, table_of
from sheetreader.season.papers import Paper
from sheetreader.season.stored import Stored, readings_of, view

UNSEEN_PART = 10  # what a cut-off end or column weighs, in hidden cells
MISSED_ROW = 6
CELLS_OF_A_DEAL = 3  # a row with fewer numbers may be a header or a Razem that the reader took for one
GROWTH_BEYOND_DOUBT = 2  # rows; a sheet that has grown by these is the later one, whatever the cameras' clocks say
_NOT_OF_THE_PHOTO = ("no_tesseract",)


@dataclass(frozen=True)
class Difference:
    """What sets the paper on one photo apart from the paper on another."""

    rows: frozenset[int | None]  # where it does, by the first photo's numbers; None for Razem and the house rules
    unsure_rows: frozenset[int | None]  # that only read otherwise
    gained: int  # cells that are written on the second photo alone
    lost: int  # ... on the first alone
    rewritten: int  # other changes
    growth: int  # how many more written rows the second has
    missed: tuple[int, int]  # how many of the other's deals each photo does not show


@dataclass(frozen=True)
class Choice:
    reading: int
    news: bool  # it shows a later state of the paper than the other, or parts that the other does not


@dataclass(frozen=True)
class Change:
    was: Cell | None  # None in a row that was empty or unseen
    now: Cell
    address: CellAddress


def _numbers_in(row: Row) -> int:
    return sum(bool(inks.value_of(ink.text)) for ink in row.cells if not ink.hidden)


def _is_empty(row: Row) -> bool:
    return not _numbers_in(row) and not any(ink.hidden for ink in row.cells)


def difference(one: Reading, other: Reading) -> Difference:
    pairs = align(table_of(one), table_of(other))
    shared = [(one.rows[i], other.rows[j]) for i, j in pairs if i is not None and j is not None]
    cells = [(a.number, *both) for a, b in shared for both in zip(a.cells, b.cells, strict=True)]
    places = [*cells, *((None, *both) for both in zip(one.razem, other.razem, strict=False))]
    changed = [(row, a, b) for row, a, b in places if inks.surely_differ(a, b)]
    gained = sum(not inks.value_of(a.text) for _, a, _ in changed)
    lost = sum(not inks.value_of(b.text) for _, _, b in changed)
    marked: set[int | None] = {a.number for a, b in shared if inks.marks_differ(a, b)}
    if any(one.box.get(rule, value) != value for rule, value in other.box.items()):
        marked.add(None)
    return Difference(
        rows=frozenset(marked | {row for row, _, _ in changed}),
        unsure_rows=frozenset(row for row, a, b in places if inks.reads_otherwise(a, b)),
        gained=gained,
        lost=lost,
        rewritten=len(changed) - gained - lost + len(marked),
        growth=sum((_is_empty(a) and _numbers_in(b) > 0) - (_is_empty(b) and _numbers_in(a) > 0) for a, b in shared),
        missed=(
            sum(_numbers_in(other.rows[j]) >= CELLS_OF_A_DEAL for i, j in pairs if i is None and j is not None),
            sum(_numbers_in(one.rows[i]) >= CELLS_OF_A_DEAL for i, j in pairs if j is None and i is not None),
        ),
    )


def _flaws(reading: Reading, missed_rows: int) -> int:
    hidden = sum(ink.hidden for row in reading.rows for ink in row.cells)
    troubles = [trouble for trouble in reading.troubles if trouble not in _NOT_OF_THE_PHOTO]
    return UNSEEN_PART * len(troubles) + MISSED_ROW * missed_rows + hidden


def _doubts(stored: Stored) -> int:
    return sum(finding.severity == "doubt" for finding in stored.sheet.findings)


def _last_seen(reading: Reading, others: list[Reading]) -> str | None:
    """When the paper was last photographed in this state. A messenger's copy has no time, but its original may."""
    alike = [other for other in others if other.taken_at and (other is reading or not difference(reading, other).rows)]
    return max((other.taken_at or "" for other in alike), default=None)


def _is_later(change: Difference, times: tuple[str | None, str | None], had_reason: bool) -> bool:
    """Whether the photo that arrived second shows the later state.

    Without times it does, unless it only lacks writing that nobody had reason to rub out.
    """
    if abs(change.growth) >= GROWTH_BEYOND_DOUBT:
        return change.growth > 0
    if times[0] and times[1] and times[0] != times[1]:
        return times[1] > times[0]
    return change.growth >= 0 and bool(change.gained or change.rewritten or had_reason)


def _rows_with_mistakes(stored: Stored) -> set[int | None]:
    """By the numbers of the reading that it is shown by."""
    rows = [finding.row for finding in stored.sheet.findings if finding.severity == "mistake"]
    return {row and stored.places[row - 1].line for row in rows}


def better(store: Store, paper: Paper, first: int, second: int) -> Choice:
    """Of two readings in the order of their arrival: the later state of the paper, and of one state the clearer."""
    readings = readings_of(store, paper)
    if first not in readings or second not in readings:
        return Choice(second if second in readings else first, news=first not in readings)
    old, new = readings[first], readings[second]
    blurred = "blurred" in old.troubles, "blurred" in new.troubles
    if TYPED in (old.model, new.model):
        takes_new = blurred[0] if new.model == TYPED else not blurred[1]  # any sharp photo beats an empty table
        return Choice(second if takes_new else first, news=True)
    change = difference(old, new)
    if blurred[0] != blurred[1]:
        blurred_has_grown = (change.growth if blurred[1] else -change.growth) >= GROWTH_BEYOND_DOUBT
        return Choice(second if blurred[1] == blurred_has_grown else first, news=True)
    views = view(store, paper, first, borrows=False), view(store, paper, second, borrows=False)
    mended = _rows_with_mistakes(views[0]) & change.unsure_rows
    mended_before = _rows_with_mistakes(views[1]) & difference(new, old).unsure_rows
    if change.rows or mended or mended_before:
        times = _last_seen(old, list(readings.values())), _last_seen(new, list(readings.values()))
        later = _is_later(change, times, had_reason=bool(mended))
        if change.rows or (mended if later else mended_before):  # a rubbed-out cell seldom reads for sure
            return Choice(second if later else first, news=True)
    flaws = _flaws(old, change.missed[0]), _flaws(new, change.missed[1])
    clearer = (flaws[1], _doubts(views[1])) < (flaws[0], _doubts(views[0]))
    return Choice(second if clearer else first, news=flaws[0] != flaws[1])


def changes(before: Stored, after: Stored) -> list[Change]:
    """The cells that count otherwise than they did."""
    old, new = before.sheet, after.sheet
    pairs = align(likeness.table_of(old, before.reading), likeness.table_of(new, after.reading))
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
            found.append(Change(was, now, address))
    return found


def _content(cell: Cell) -> tuple[int, int | None]:
    return cell.value or 0, cell.stated
