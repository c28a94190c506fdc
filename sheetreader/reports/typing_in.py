"""What can be typed into a sheet where its photo fails, or where it has none."""

import hashlib
from dataclasses import dataclass

from sheetreader.archive import editing
from sheetreader.archive.records import TYPED, StoredSheet


@dataclass(frozen=True)
class Openings:
    in_use: set[int]  # the rows that hold anything, or may
    last_written: int  # row; 0 on an empty sheet
    next_row: int | None  # of a sheet that is typed in, or whose bottom is cut off
    top: bool  # whether rows may be missing there
    bottom: bool
    unseen_rows: list[int]
    blurred_row: int | None  # the first one of a blurred photo that nobody has gone through


def openings(stored: StoredSheet) -> Openings:
    sheet, gaps = stored.sheet, {gap.kind for gap in stored.sheet.gaps}
    hidden = {row.number for row in stored.reading.rows if all(ink.hidden for ink in row.cells)}
    untouched = [deal.row for deal in sheet.rows if deal.kind == "deal" and not any(c.confirmed for c in deal.cells)]
    unseen = [row for row in untouched if row in hidden]
    written = [deal.row for deal in sheet.rows if deal.row not in unseen and any(cell.text for cell in deal.cells)]
    last = max(written, default=0)
    doubted = [finding.row for finding in sheet.findings if finding.row and finding.severity == "doubt"]
    unchecked = (deal.row for deal in sheet.deals if not all(cell.confirmed for cell in deal.cells))
    open_ended = stored.reading.model == TYPED or "bottom_unseen" in gaps
    return Openings(
        in_use={*written, *unseen, *(deal.row for deal in sheet.rows if deal.kind != "deal"), *doubted},
        last_written=last,
        next_row=last + 1 if open_ended and last < editing.last_row(stored) else None,
        blurred_row=next(unchecked, None) if "blurred" in gaps else None,
        top="top_unseen" in gaps,
        bottom="bottom_unseen" in gaps,
        unseen_rows=[row for row in unseen if row <= last or not open_ended],
    )


def layout(stored: StoredSheet) -> str:
    """A text that changes whenever a row's number may have come to mean another row."""
    return hashlib.sha256(repr(stored.places).encode()).hexdigest()[:12]
