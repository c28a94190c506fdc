"""Reads the rows of the deal table."""

from collections.abc import Sequence
from dataclasses import replace

from sheetreader.form.cells import read_inks
from sheetreader.form.notes import read_notes
from sheetreader.form.table import DealTable
from sheetreader.form.visibility import Visibility
from sheetreader.model.reading import Ink, Row
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import View

UNSEEN_CLOSING = 0.1  # the least probability of a "Z" where the notes are cut off


def read_rows(
    recognisers: Recognisers, view: View, table: DealTable, seen: Visibility, known: Sequence[str]
) -> tuple[tuple[Row, ...], tuple[Ink, ...]]:
    """The deal rows, and the cells of Razem."""
    cells, razem = read_inks(recognisers, view, table, seen)
    notes = read_notes(recognisers, view, table, seen)
    if "notes_unseen" in seen.troubles():
        notes = [replace(note, closed=max(note.closed, UNSEEN_CLOSING)) for note in notes]
    return tuple(Row(number, *row) for number, row in enumerate(zip(cells, notes, strict=True), 1)), razem
