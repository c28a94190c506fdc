"""From a photo's pixels to a `Reading`: the stages, in order."""

from collections.abc import Sequence
from dataclasses import replace

from sheetreader.form.box import read_box
from sheetreader.form.cells import read_inks
from sheetreader.form.notes import read_notes
from sheetreader.form.players import read_names
from sheetreader.form.search import find_deal_table
from sheetreader.form.visibility import Visibility, troubles_of
from sheetreader.model.reading import Quad, Reading, Row
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import View


def read(view: View, recognisers: Recognisers, known: Sequence[str] = (), corners: Quad | None = None) -> Reading:
    """Everything that is written on the sheet. `corners` point out a table that was not found."""
    view, table = find_deal_table(recognisers, view, corners)
    seen = Visibility(view.gray, table)
    troubles = troubles_of(table, seen)
    cells, razem = read_inks(recognisers, view, table, seen)
    notes = read_notes(recognisers, view, table, seen)
    names = read_names(recognisers, view, table, known)
    rules = read_box(recognisers, view.gray, table)
    if "notes_unseen" in troubles:
        notes = [replace(note, closed=max(note.closed, 0.1)) for note in notes]
    return Reading(
        rows=tuple(Row(number, *row) for number, row in enumerate(zip(cells, notes, strict=True), 1)),
        razem=razem,
        names=names,
        box=rules.marked,
        box_unread=rules.unread,
        troubles=(*troubles, *["no_tesseract"] * rules.skipped),
        size=view.size,
        model=recognisers.version,
    )
