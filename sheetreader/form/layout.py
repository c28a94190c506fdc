"""Makes a deal table of even rows and the headings above them."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from sheetreader.form import ends
from sheetreader.form.columns import Columns, Evidence
from sheetreader.form.numbering import numbering
from sheetreader.form.table import DealTable
from sheetreader.model.reading import Column
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.ruling import Ruling, upright_lines
from sheetreader.vision.spacing import FEWEST_ROWS
from sheetreader.vision.text import strokes, words_in
from sheetreader.vision.warp import Box, Image, Span

# Lengths are in pitches of the rows.
NARROWEST_COLUMN = 0.55
UNRULED_NUMBERS = 1.2  # the room to the left of the columns in which deal numbers may stand
OVERRUN = 0.15  # by which writing may pass the edge of its cell and still be read
NUMBERS_APART = 0.45  # in one cell
WIDEST_NUMBERS = 3.0
MOST_NOTES = 3  # columns
WIDEST_NOTES = 10.0
WRITING_SHADE = 0.07  # the strength of the line that writing seems to make where it fills every row
WALL = 0.45  # of the strength of the rules between the columns of numbers: a weaker line is the paper's own


def evidence_in(ruling: Ruling, rows: Sequence[Span]) -> Evidence:
    flat, pitch = ruling.flat, ruling.run.pitch
    rows = rows[: max(len(rows) - 1, 1)]  # the last may be Razem
    writing = cv2.dilate(strokes(flat.picture[flat.rows((rows[0][0], rows[-1][1]))], pitch), np.ones((1, 5), np.uint8))
    found = Evidence(upright_lines(ruling, rows), ruling.across, pitch, writing.mean(0), flat.left)
    left, right = ruling.across[0] - 0.3 * pitch, ruling.across[1] + 0.3 * pitch
    inside = [line for line in found.lines if left < line.at < right]
    printed = [line for line in inside if line.strength > WRITING_SHADE * found.ink_at(line.at)]
    return replace(found, lines=printed)


def _notes(
    columns: Columns, evidence: Evidence, headings: Sequence[Box], limit: float
) -> tuple[tuple[Span, ...], bool]:
    """The columns to the right of the numbers, and whether a rule ends them."""
    pitch, start = evidence.pitch, max(right for _, right in columns.values())
    inner = [line.strength for span in columns.values() if (line := evidence.nearest(span[0]))]
    walls = [line.at for line in evidence.lines if line.strength > WALL * np.quantile(inner or [0], 0.25)]
    end = min(evidence.across[1], limit, start + WIDEST_NOTES * pitch)
    edges = [start, *(at for at in walls if start + 3 < at < end + 0.3 * pitch)]
    closed = edges[-1] > end - NARROWEST_COLUMN * pitch
    spans = [(a, b) for a, b in zip(edges, [*edges[1:], end], strict=True) if b - a > NARROWEST_COLUMN * pitch]
    headed = [(a, b) for a, b in spans if any(a < (word[0] + word[2]) / 2 < b for word in headings)]
    return tuple(headed[:MOST_NOTES] or sorted(spans, key=lambda span: span[0] - span[1])[:1]), closed and bool(spans)


def _left_edge(columns: Columns, evidence: Evidence) -> float:
    first, pitch = min(left for left, _ in columns.values()), evidence.pitch
    if NARROWEST_COLUMN * pitch < first - evidence.across[0] < WIDEST_NUMBERS * pitch:
        return evidence.across[0]
    return first - UNRULED_NUMBERS * pitch


def _razem_columns(ruling: Ruling, table: DealTable) -> tuple[Span, ...]:
    """The pkt columns, widened where the totals run over an edge that has no rule in the Razem row."""
    pitch, band = table.pitch, (table.razem[0][0] + 3, table.razem[-1][1] - 3)
    walls = [line.at for line in upright_lines(ruling, [band]) if line.strength > WALL * ruling.run.strength]
    words = [(word[0], word[2]) for word in words_in(ruling.flat, table.numbers, band, pitch)]
    spans = []
    for player in (0, 1):
        (left, right), side = table.columns[Column(player, "pkt")], table.side(player)
        inside = [word for word in words if left < word[1] and word[0] < right]
        start, end = min((a for a, _ in inside), default=left), max((b for _, b in inside), default=right)
        for word in sorted(words, reverse=True):  # "7, 3, 7" is several words
            if inside and start - NUMBERS_APART * pitch < word[1] < start + 1 and word[0] > side[0] + 2 * pitch:
                start = word[0]
        if start < left - OVERRUN * pitch and all(abs(at - left) > OVERRUN * pitch for at in walls):
            left = start - OVERRUN * pitch
        if end > right + OVERRUN * pitch and all(abs(at - right) > OVERRUN * pitch for at in walls):
            right = end + OVERRUN * pitch
        spans.append((left, right))
    return tuple(spans)


def deal_table(
    recognisers: Recognisers,
    gray: Image,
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
    lower_end = ends.around_the_end(gray, ruling)
    razem, end = ends.razem_rows(recognisers, gray, lower_end, left, pkt)
    rows = rows if end is None else ends.down_to(rows, end, pitch)
    if len(rows) < FEWEST_ROWS - 1:
        return None
    notes, closed = _notes(columns, evidence, headings, limit)
    table = DealTable(ruling.flat.warp, columns, notes, left, header, tuple(rows), tuple(razem), closed)
    numbered, skipped = numbering(recognisers, gray, table)
    ruled_left = max(left, min(evidence.across[0], table.numbers[0]))
    table = replace(table, left=left if numbered else ruled_left, numbered=numbered, skipped=skipped)
    return replace(table, razem_columns=_razem_columns(lower_end, table)) if razem else table
