"""Makes a deal table of even rows and the headings above them."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from sheetreader.form.table import ends
from sheetreader.form.table.columns import Columns, Evidence
from sheetreader.form.table.deal_table import DealTable
from sheetreader.form.table.numbering import numbering
from sheetreader.model.reading import Column
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.page_map import SHOWN
from sheetreader.vision.runs import runs
from sheetreader.vision.tables.ruling import Ruling, upright_lines
from sheetreader.vision.tables.spacing import FEWEST_ROWS
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Box, Span

# Lengths are in pitches of the rows.
NARROWEST_COLUMN = 0.55
UNRULED_NUMBERS = 1.2  # the room to the left of the columns in which deal numbers may stand
WIDEST_NUMBERS = 3.0
MOST_NOTES = 3  # columns
WIDEST_NOTES = 10.0
NOTES_APART = 0.8  # at most, between the words of one
WRITTEN_AT_ALL = 0.01  # of the height of the rows; a drawn line takes less
FAINT_WALL, WRITTEN_OVER = 0.05, 0.15  # a line so faint, with writing on this share of it, is only digits in line
WALL = 0.45  # of the strength of the rules between the columns of numbers: a weaker line is the paper's own


def evidence_in(view: MappedView, ruling: Ruling, rows: Sequence[Span]) -> Evidence:
    flat, pitch = ruling.flat, ruling.run.pitch
    rows = rows[: max(len(rows) - 1, 1)]  # the last may be Razem
    writing = view.map.signs.flatten(flat.warp, (flat.left, rows[0][0], flat.box[2], rows[-1][1])) > SHOWN
    shares = cv2.dilate(writing.astype(np.uint8), np.ones((1, 5), np.uint8)).mean(0)
    found = Evidence(upright_lines(ruling, rows), ruling.across, pitch, shares, flat.left)
    left, right = ruling.across[0] - 0.3 * pitch, ruling.across[1] + 0.3 * pitch
    lines = [line for line in found.lines if line.strength > FAINT_WALL or found.ink_at(line.at) < WRITTEN_OVER]
    return replace(found, lines=[line for line in lines if left < line.at < right])


def _end_of_writing(evidence: Evidence, x: float) -> float:
    """Level rules may fade before the notes end. These go on as far as the writing that stands at `x` does."""
    reach = NOTES_APART * evidence.pitch
    stretches = np.reshape(runs(evidence.ink > WRITTEN_AT_ALL, reach), (-1, 2)) + evidence.origin
    return max([x, *(float(end) for start, end in stretches if start < x + reach)])


def _notes(
    columns: Columns, evidence: Evidence, headings: Sequence[Box], limit: float
) -> tuple[tuple[Span, ...], bool]:
    """The columns to the right of the numbers, and whether a rule ends them."""
    pitch, start = evidence.pitch, max(right for _, right in columns.values())
    inner = [line.strength for span in columns.values() if (line := evidence.nearest(span[0]))]
    walls = [line.at for line in evidence.lines if line.strength > WALL * np.quantile(inner or [0], 0.25)]
    end = evidence.across[1]
    last_wall = max([start, *walls])
    is_walled = last_wall > max(start + 3, end - NARROWEST_COLUMN * pitch)
    if not is_walled or any(last_wall < word[0] < end for word in headings):
        end = _end_of_writing(evidence, end)
    end = min(end, limit, start + WIDEST_NOTES * pitch)
    edges = [start, *(at for at in walls if start + 3 < at < end + 0.3 * pitch)]
    closed = edges[-1] > end - NARROWEST_COLUMN * pitch
    spans = [(a, b) for a, b in zip(edges, [*edges[1:], end], strict=True) if b - a > NARROWEST_COLUMN * pitch]
    headed = [(a, b) for a, b in spans if any(a < (word[0] + word[2]) / 2 < b for word in headings)]
    return tuple((headed or spans)[:MOST_NOTES]), closed and bool(spans)


def _left_edge(columns: Columns, evidence: Evidence) -> float:
    first, pitch = min(left for left, _ in columns.values()), evidence.pitch
    if NARROWEST_COLUMN * pitch < first - evidence.across[0] < WIDEST_NUMBERS * pitch:
        return evidence.across[0]
    return first - UNRULED_NUMBERS * pitch


def deal_table(
    recognisers: Recognisers,
    view: MappedView,
    ruling: Ruling,
    evidence: Evidence,
    columns: Columns,
    header: Span | None,
    rows: list[Span],
    headings: Sequence[Box] = (),
    limit: float = np.inf,
) -> DealTable | None:
    """`headings` are the boxes of the header's words, and `limit` is where the next table begins."""
    pitch, left = ruling.run.pitch, _left_edge(columns, evidence)
    if any(right - start < NARROWEST_COLUMN * pitch for start, right in columns.values()):
        return None
    pkt = [columns[Column(player, "pkt")] for player in (0, 1)]
    razem = ends.razem_rows(recognisers, view, ruling, left, pkt)
    rows = rows if razem.top is None else ends.down_to(rows, razem.top, pitch)
    if len(rows) < FEWEST_ROWS - 1:
        return None
    notes, closed = _notes(columns, evidence, headings, limit)
    table = DealTable(
        ruling.flat.warp, columns, notes, left, header, tuple(rows), tuple(razem.rows), razem.label_end, closed
    )
    numbered, skipped = numbering(recognisers, view.front, table)
    ruled_left = max(left, min(evidence.across[0], table.numbers[0]))
    return replace(table, left=left if numbered else ruled_left, numbered=numbered, skipped=skipped)
