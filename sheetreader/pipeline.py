"""From a photo's pixels to a `Reading`: the stages, in order."""

import datetime
from collections.abc import Callable, Sequence
from functools import partial

from sheetreader.form.margins.reading import Margins, read_margins
from sheetreader.form.rows.reading import read_rows
from sheetreader.form.rows.visibility import Visibility
from sheetreader.form.table.refusal import blur_troubles
from sheetreader.form.table.search import find_deal_table
from sheetreader.form.table.trace import Trace
from sheetreader.model.reading import Quad, Reading
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.system.host import Beside
from sheetreader.vision.view import View


def read(
    view: View,
    recognisers: Recognisers,
    known: Sequence[str] = (),
    corners: Quad | None = None,
    trace: Trace | None = None,
    beside: Beside | None = None,
    taken: datetime.date | None = None,
) -> Reading:
    """Everything that is written on the sheet. `corners` point out a table that was not found. The day on which
    the photo was `taken` gives its year to a day that is written without one.

    Raises `UnreadableError`. It opens no file, runs no program but `recognisers.second_reader`, and uses no thread
    but that of `beside`, which reads the margins while the rows are read.
    """
    view, table = find_deal_table(recognisers, view, corners, trace)
    around: Callable[[], Margins] = partial(read_margins, recognisers, view, table, known, taken)
    if beside:
        around = beside(around)
    seen = Visibility(view, table)
    rows, razem = read_rows(recognisers, view, table, seen, known)
    troubles = (*seen.troubles(), *blur_troubles(rows, seen.blur(), insisted=corners is not None))
    margins = around()
    return Reading(
        rows=rows,
        razem=razem,
        names=margins.names,
        box=margins.rules,
        box_unread=margins.unread_rules,
        box_quad=margins.box_quad,
        rule_quads=margins.rule_quads,
        day=margins.day,
        troubles=troubles,
        numbered=table.numbered,
        size=view.size,
        model=recognisers.version,
    )
