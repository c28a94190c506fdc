"""Reads the rows of the deal table."""

from collections.abc import Sequence
from dataclasses import replace

from sheetreader.form.rows.cells import read_inks
from sheetreader.form.rows.marks import read_marks
from sheetreader.form.rows.notes import read_notes
from sheetreader.form.rows.visibility import Visibility
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.reading import Ink, Note, Quad, Row
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import MappedView

UNSEEN_CLOSING = 0.1  # the least probability of a "Z" where the notes are cut off or were not found
FOLD = 0.3  # of a row's height: what is shown on either side of the place where one is missing


def _around_its_top(quad: Quad) -> Quad:
    if not quad:
        return ()
    top_left, top_right, bottom_right, bottom_left = quad
    ends = (
        (top_left, bottom_left, -FOLD),
        (top_right, bottom_right, -FOLD),
        (top_right, bottom_right, FOLD),
        (top_left, bottom_left, FOLD),
    )
    return tuple((round(x + by * (x2 - x), 1), round(y + by * (y2 - y), 1)) for (x, y), (x2, y2), by in ends)


def with_missing(rows: Sequence[Row], skipped: Sequence[int]) -> tuple[Row, ...]:
    """The rows by their printed numbers, with one that nobody can see for each number that these jump over."""
    whole = list(rows)
    for number in sorted(skipped):
        below = whole[min(number, len(whole)) - 1]
        cells = tuple(Ink((("", 1.0),), _around_its_top(ink.quad), hidden=True) for ink in below.cells)
        whole.insert(number - 1, Row(number, cells, Note(quad=_around_its_top(below.note.quad)), missing=True))
    return tuple(replace(row, number=number) for number, row in enumerate(whole, 1))


def read_rows(
    recognisers: Recognisers, view: MappedView, table: DealTable, seen: Visibility, known: Sequence[str]
) -> tuple[tuple[Row, ...], tuple[Ink, ...]]:
    """The deal rows, and the cells of Razem."""
    cells, razem = read_inks(recognisers, view, table, seen)
    notes = read_notes(recognisers, view, table, seen)
    if "notes_unseen" in seen.troubles() or not table.notes:
        notes = [replace(note, closed=max(note.closed, UNSEEN_CLOSING)) for note in notes]
    marks = read_marks(recognisers, view, table, cells, known)
    rows = [Row(number, *row) for number, row in enumerate(zip(cells, notes, marks, strict=True), 1)]
    return with_missing(rows, table.skipped), razem
