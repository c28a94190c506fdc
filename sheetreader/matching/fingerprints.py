"""Tells whether two photos show one sheet, by the numbers on it: no two evenings deal the same cards."""

from dataclasses import dataclass

from sheetreader.matching.alignment import Glance, RowGlance, TableGlance, align, likeness_of
from sheetreader.model.reading import COLUMNS, Reading
from sheetreader.model.sheet import Sheet

ROWS = 40  # of a fingerprint
UNSEEN = 127  # in place of a cell's value
SURE = 128  # added to the value of a cell that is not doubtful
WORST_ROW = -5.0  # log-odds, as all the scores here
SKIPPED_ROW = -4.0
SHIFTED = -2.0  # when the two do not begin with the same row, and the top of one is cut off
SHIFTED_FOR_NO_REASON = -7.0


@dataclass(frozen=True)
class Likeness:
    evidence: float  # log-odds for one sheet against two, from the numbers alone
    compared: int  # rows that are written on both
    conflicts: int  # of those, the ones that surely differ
    diverged: bool  # each has deals where the other is empty


def table_of(sheet: Sheet, reading: Reading) -> TableGlance:
    """Nothing on a blurred photo is sure, and what looks empty there may not be."""
    blurred, lines = "blurred" in reading.troubles, []
    for deal, row in zip(sheet.rows, reading.rows, strict=True):
        cells = []
        for cell, ink in zip(deal.cells, row.cells, strict=True):
            unseen = not cell.confirmed and (ink.hidden or (blurred and not cell.value))
            sure = cell.confirmed or not (cell.doubtful or blurred)
            cells.append(Glance(None) if unseen else Glance(min(cell.value or 0, UNSEEN - 1), sure))
        lines.append(RowGlance(tuple(cells)))
    return TableGlance(lines, "top_unseen" in reading.troubles)


def of(sheet: Sheet, reading: Reading) -> bytes:
    """A byte for each cell, then the number of rows and whether the top is unseen."""
    table = table_of(sheet, reading)
    lines = table.lines[:ROWS]
    cells = [UNSEEN if value is None else value + (SURE if sure else 0) for line in lines for value, sure in line.cells]
    return bytes(cells).ljust(len(COLUMNS) * ROWS, b"\0") + bytes([len(lines), table.top_unseen])


def _table(print_: bytes) -> TableGlance:
    width, (rows, top_unseen) = len(COLUMNS), print_[-2:]
    cells = [Glance(None) if byte == UNSEEN else Glance(byte % SURE, byte >= SURE) for byte in print_[: width * rows]]
    return TableGlance(
        [RowGlance(tuple(cells[at : at + width])) for at in range(0, len(cells), width)], bool(top_unseen)
    )


def _last_written(table: TableGlance) -> int:
    return max((index for index, line in enumerate(table.lines) if line.written), default=-1)


def compare(one: bytes, other: bytes) -> Likeness:
    mine, theirs = _table(one), _table(other)
    pairs, ends = align(mine, theirs), (_last_written(mine), _last_written(theirs))
    shared = [(i, j) for i, j in pairs if i is not None and j is not None]
    scores, only_mine, only_theirs = [], 0, 0
    for i, j in shared:
        my_line, their_line = mine.lines[i], theirs.lines[j]
        if my_line.written and their_line.written:
            scores.append(max(likeness_of(my_line, their_line, (i == ends[0], j == ends[1])), WORST_ROW))
        only_mine += my_line.written and not their_line.written
        only_theirs += their_line.written and not my_line.written
    evidence = sum(scores)
    if scores:
        inside = pairs[pairs.index(shared[0]) : pairs.index(shared[-1])]
        evidence += SKIPPED_ROW * sum(None in pair for pair in inside)
        if shared[0] != (0, 0):
            evidence += SHIFTED if mine.top_unseen or theirs.top_unseen else SHIFTED_FOR_NO_REASON
    return Likeness(evidence, len(scores), sum(score < 0 for score in scores), min(only_mine, only_theirs) > 1)
