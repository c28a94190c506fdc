"""Lines up the rows of two tables by what is written in them. Scores are log-odds for one row against two."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sheetreader.model.reading import COLUMNS

AGREES = {"oczka": 3.5, "meld": 1.0, "pkt": 1.5}  # a number that stands in both cells; the rarer, the more it says
DIFFERS = -4.0  # two sure numbers
VANISHED = -2.0  # a sure number against a surely empty cell
UNSURE_DIFFERENCE = -0.5
# Lining up takes for granted that the paper is one. A row may have been rubbed out and written anew, so no row costs
# more than WORST_ROW, and that is less than skipping it would.
WORST_ROW = -1.5
SKIP = -3.0
CHEAP_SKIP = -0.5  # of a row that the other table has no reason to hold
TIE_BREAK = -0.01  # of a row above the edge of the other photo


class Glance(NamedTuple):
    """A cell as far as matching cares."""

    value: int | None  # 0 for an empty cell; None for one that nobody saw
    sure: bool = False


@dataclass(frozen=True)
class RowGlance:
    cells: tuple[Glance, ...]  # in the order of COLUMNS
    added: bool = False  # by hand, or by the reader where the printed numbers skip one

    @property
    def written(self) -> bool:
        return any(cell.value for cell in self.cells)


@dataclass(frozen=True)
class TableGlance:
    lines: Sequence[RowGlance]
    top_unseen: bool = False


Pair = tuple[int | None, int | None]  # an index into each table; None where that table lacks the row


def likeness_of(one: RowGlance, other: RowGlance, unfinished: tuple[bool, bool] = (False, False)) -> float:
    """An empty row says nothing, for it may have been filled in since; nor do the gaps in an `unfinished` one."""
    if not (one.written and other.written):
        return 0.0
    score = 0.0
    for column, mine, theirs in zip(COLUMNS, one.cells, other.cells, strict=True):
        if mine.value is None or theirs.value is None:
            continue
        if mine.value == theirs.value:
            score += AGREES[column.role] if mine.value else 0.0
        elif (unfinished[0] and not mine.value) or (unfinished[1] and not theirs.value):
            continue
        elif not (mine.sure and theirs.sure):
            score += UNSURE_DIFFERENCE
        else:
            score += DIFFERS if mine.value and theirs.value else VANISHED
    return score


def _pairing(one: RowGlance, other: RowGlance) -> float:
    score = likeness_of(one, other)
    if one.added and other.added and score <= 0 and (one.written or other.written):
        return 2 * SKIP  # two rows that were added apart are one only if their numbers say so
    return max(score, WORST_ROW)


def _lead(skipped: int, other: TableGlance) -> float:
    """The score of leaving out a table's first rows."""
    if other.top_unseen or not skipped:
        return TIE_BREAK * skipped
    return SKIP + WORST_ROW * (skipped - 1)


def align(source: TableGlance, target: TableGlance) -> list[Pair]:
    """Every row of both tables once, in order. Either may end sooner at no cost.

    A row that was added to `source` is rather taken for one of `target` than counted beside it.
    """
    rows, columns = len(source.lines), len(target.lines)
    best = {(i, 0): _lead(i, target) for i in range(rows + 1)}
    best |= {(0, j): _lead(j, source) for j in range(columns + 1)}
    came_from = {(i, 0): (i - 1, 0) for i in range(1, rows + 1)} | {(0, j): (0, j - 1) for j in range(1, columns + 1)}
    for i, mine in enumerate(source.lines, 1):
        for j, theirs in enumerate(target.lines, 1):
            steps = {
                (i - 1, j - 1): best[i - 1, j - 1] + _pairing(mine, theirs),
                (i - 1, j): best[i - 1, j] + SKIP,
                (i, j - 1): best[i, j - 1] + (CHEAP_SKIP if theirs.added else SKIP),
            }
            came_from[i, j] = max(steps, key=steps.__getitem__)
            best[i, j] = steps[came_from[i, j]]
    ends = [(rows, j) for j in range(columns, 0, -1)] + [(i, columns) for i in range(rows, 0, -1)]
    i, j = max(ends, key=best.__getitem__) if rows and columns else (0, 0)
    tail: list[Pair] = [*((None, index) for index in range(j, columns)), *((index, None) for index in range(i, rows))]
    pairs: list[Pair] = []
    while (i, j) != (0, 0):
        above, left = came_from[i, j]
        pairs.append((above if above < i else None, left if left < j else None))
        i, j = above, left
    return [*reversed(pairs), *tail]
