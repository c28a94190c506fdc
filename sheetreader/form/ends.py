"""Finds the header and the Razem row at the ends of a deal table."""

import difflib
from collections.abc import Iterable
from string import digits

import cv2
import numpy as np

from sheetreader.form.layout import Layout
from sheetreader.form.table import DealTable, Span, box
from sheetreader.model.reading import COLUMNS
from sheetreader.recognition.cutting import BLANK, Patch, cut, strength
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import NUMBER_ALPHABET
from sheetreader.vision import lines
from sheetreader.vision.warp import Image

MOST_ROWS_ABOVE = 8  # of a cheat sheet and the names, whose lines may pass for the table's
WORD = 0.4  # letters in a cell
_RAZEM = ("razem", "suma", "total")


def _table(layout: Layout, header: Span | None, rows: tuple[Span, ...], razem: Span | None) -> DealTable:
    columns = dict(zip(COLUMNS, layout.columns, strict=True))
    notes = (layout.notes,) if layout.notes else ()
    return DealTable(
        layout.warp, columns, notes, layout.left, header, rows, (razem,) if razem else (), layout.closed_right
    )


def _is_dark(gray: Image, layout: Layout, row: Span) -> bool:
    across = layout.columns[0][0], layout.columns[-1][1]
    here, lower = (
        np.median(layout.warp.flatten(gray, box(across, (row[0] + d, row[1] + d)), 0.5), 0)
        for d in (0, 2 * layout.pitch)
    )
    return bool(np.median(here / (lower + 1)) < 0.6)


def _signs(
    recognisers: Recognisers, gray: Image, layout: Layout, columns: Iterable[Span], row: Span
) -> list[dict[str, float]]:
    """For each inked one of these cells, about how many of each sign it holds; "?" is a letter."""
    strips = [cut(gray, Patch.of(layout.warp, box(column, row))) for column in columns]
    outputs = recognisers.numbers[0].run([strip for strip in strips if strength(strip) > BLANK])
    return [dict(zip(NUMBER_ALPHABET, output.frames.sum((0, 1)).tolist(), strict=True)) for output in outputs]


def _printed(recognisers: Recognisers, gray: Image, layout: Layout, columns: Iterable[Span], row: Span) -> int:
    """How many of these cells hold a word."""
    return sum(cell["?"] > WORD for cell in _signs(recognisers, gray, layout, columns, row))


def _holds_headings(recognisers: Recognisers, gray: Image, layout: Layout, row: Span) -> bool:
    """In a blurred photo only the longest of the six still look like words, but none looks like a number."""
    cells = _signs(recognisers, gray, layout, layout.columns, row)
    blots = len(cells) == 6 and sum(cell[digit] for cell in cells for digit in digits) < 1.5
    return sum(cell["?"] > WORD for cell in cells) >= (2 if blots else 3)


def _without_walls(gray: Image, layout: Layout) -> list[int]:
    """Those of the first rows that most of the inner column rules do not run through."""
    rows, left = layout.rows[:MOST_ROWS_ABOVE], layout.columns[0][0]
    view = layout.warp.flatten(gray, (left, rows[0][0], layout.columns[-1][1], rows[-1][1]))
    response = cv2.dilate(lines.response(cv2.transpose(view)), np.ones((7, 1), np.uint8))
    walls = response[[round(layout.columns[i][1] - left) for i in (0, 1, 3, 4)]]
    seen = [np.quantile(walls[:, round(a - rows[0][0]) : round(b - rows[0][0])], 0.3, axis=1) for a, b in rows]
    return np.flatnonzero((seen > 0.35 * np.median(seen[-3:], 0)).sum(1) < 3).tolist()


def _header(recognisers: Recognisers, gray: Image, layout: Layout) -> tuple[Span | None, tuple[Span, ...]]:
    """The header, and the rows below it."""

    def is_header(row: Span) -> bool:
        return _is_dark(gray, layout, row) or _holds_headings(recognisers, gray, layout, row)

    rows, above = layout.rows, layout.above
    usual = above is not None and above[1] - above[0] < 0.8 * layout.pitch and layout.is_ruled(above[0])
    gaps = _without_walls(gray, layout)

    def lies_in_the_table(index: int) -> bool:
        """Whether this row leads up to another header: a pencil on a row, or a remark in it, may look like one."""
        if index == 0:
            return usual and above is not None and _printed(recognisers, gray, layout, layout.columns, above) > 4
        gap = max((each for each in gaps if each < index), default=-1)
        higher = [rows[gap] if gap >= 0 else above, *rows[gap + 1 : index][:1]]
        return index - gap > 1 and any(row and is_header(row) for row in higher)

    after_gaps = [index + step for index in gaps[::-1] for step in (1, 0)]
    for index in dict.fromkeys([*after_gaps, *range(1 if usual else 5)]):
        if index < len(rows) - 3 and is_header(rows[index]) and not lies_in_the_table(index):
            return rows[index], rows[index + 1 :]
    return above if above and (layout.is_ruled(above[0]) or is_header(above)) else None, rows


def _spells_razem(recognisers: Recognisers, gray: Image, layout: Layout, row: Span) -> bool:
    strip = cut(gray, Patch.of(layout.warp, box((layout.left, layout.columns[1][1]), row)))
    return bool(difflib.get_close_matches(recognisers.printed.text(strip[6:-6])[:5], _RAZEM, 1, 0.6))


def with_ends(recognisers: Recognisers, gray: Image, layout: Layout) -> DealTable:
    def holds_a_word(row: Span) -> bool:
        oczka, meld, _ = layout.columns[:3]
        places = [(layout.left, layout.left + 3.5 * layout.pitch), oczka, meld, (meld[0] - 1.5 * layout.pitch, meld[1])]
        return _printed(recognisers, gray, layout, places, row) > 0

    (header, rows), below = _header(recognisers, gray, layout), layout.below
    ends = [(rows, below)] if below else []
    ends += [(rows[:index], rows[index]) for index in (-1, -2)]
    tall = [(rows, below)] if below and layout.is_ruled(below[1]) and below[1] - below[0] > layout.pitch else []
    if rows[-1][1] - rows[-1][0] > 1.08 * (rows[-2][1] - rows[-2][0]) and layout.is_ruled(rows[-1][1]):
        tall.append((rows[:-1], rows[-1]))
    for deals, last in ends:
        if (holds_a_word(last) and (deals, last) in tall) or _spells_razem(recognisers, gray, layout, last):
            return _table(layout, header, deals, last)
    return _table(layout, header, *next((end for end in ends if end in tall or holds_a_word(end[1])), (rows, None)))
