"""Settles which way the deal table stands, and which of its rows are the header and Razem."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.reading import networks, tesseract
from sheetreader.reading.cutting import BLANK, Patch, cut, strength
from sheetreader.reading.numbers import looks
from sheetreader.vision.grid import Table, side_cut_off
from sheetreader.vision.layout import Layout, Span, box, layouts
from sheetreader.vision.warp import Image, corners

_HEADINGS = (("oczka", "points", "tricks"), ("meld", "meldunki", "melds"), ("pkt", "punkty", "pts", "game"))
UPRIGHT_SAMPLE = 14


@dataclass(frozen=True)
class DealTable:
    layout: Layout
    header: Span | None
    rows: tuple[Span, ...]
    razem: Span | None

    def patch(self, column: Span, row: Span) -> Patch:
        return Patch.of(self.layout.warp, box(column, row))


def uprightness(gray: Image, patches: Iterable[Patch]) -> float:
    """The mean log-odds that the most inked of these cells stand upright."""
    strips = sorted(
        ((strength(strip), i, strip) for i, strip in enumerate(cut(gray, p) for p in patches)), reverse=True
    )
    inked = [strip for ink, _, strip in strips[:UPRIGHT_SAMPLE] if ink > 2 * BLANK]
    return float(np.mean([np.clip(upright, -6, 6) for _, upright in networks.run("numbers", inked)])) if inked else 0.0


def _uprightness(gray: Image, layout: Layout) -> float:
    """From near-square pieces of the rows, which look alike whichever way the columns are grouped."""
    rows = [
        *filter(None, [layout.above, layout.below]),
        *layout.rows[:: max(len(layout.rows) // 7, 1)],
        layout.rows[-1],
    ]
    columns = [(layout.left, layout.columns[0][0]), *layout.columns]
    narrow = [
        (left, min(right, left + 2.6 * layout.pitch)) for left, right in columns if right - left > layout.pitch / 2
    ]
    return uprightness(gray, (Patch.of(layout.warp, box(column, row)) for column in narrow for row in rows))


def _is_dark(gray: Image, layout: Layout, row: Span) -> bool:
    across = layout.columns[0][0], layout.columns[-1][1]
    here, lower = (
        np.median(layout.warp.flatten(gray, box(across, (row[0] + d, row[1] + d)), 0.5), 0)
        for d in (0, 2 * layout.pitch)
    )
    return bool(np.median(here / (lower + 1)) < 0.6)


def _printed(gray: Image, layout: Layout, columns: Iterable[Span], row: Span) -> int:
    """How many of these cells hold a word."""
    found = looks(gray, [Patch.of(layout.warp, box(column, row)) for column in columns])
    return sum(sum(p for text, p in look.texts.items() if "?" in text) > 0.4 for look in found)


def _with_ends(gray: Image, layout: Layout) -> DealTable:
    def is_header(row: Span) -> bool:
        return _is_dark(gray, layout, row) or _printed(gray, layout, layout.columns, row) >= 3

    def says_razem(row: Span) -> bool:
        oczka, meld, _ = layout.columns[:3]
        places = [(layout.left, layout.left + 3.5 * layout.pitch), oczka, meld, (meld[0] - 1.5 * layout.pitch, meld[1])]
        return _printed(gray, layout, places, row) > 0

    rows, above, below = list(layout.rows), layout.above, layout.below
    header = above if above and (layout.is_ruled(above[0]) or is_header(above)) else None
    usual = above is not None and above[1] - above[0] < 0.8 * layout.pitch
    for index in range(min(1 if usual and header else 5, len(rows) - 3)):
        if is_header(rows[index]):
            header, rows = rows[index], rows[index + 1 :]
            break
    if below and says_razem(below):
        return DealTable(layout, header, tuple(rows), below)
    for index in (-1, -2):
        if says_razem(rows[index]):
            return DealTable(layout, header, tuple(rows[:index]), rows[index])
    if below and layout.is_ruled(below[1]) and below[1] - below[0] > layout.pitch:
        return DealTable(layout, header, tuple(rows), below)
    if rows[-1][1] - rows[-1][0] > 1.08 * (rows[-2][1] - rows[-2][0]) and layout.is_ruled(rows[-1][1]):
        return DealTable(layout, header, tuple(rows[:-1]), rows[-1])
    return DealTable(layout, header, tuple(rows), None)


def _headings_agree(gray: Image, table: DealTable) -> bool | None:
    """Whether the printed headings name the columns as supposed; None without Tesseract."""
    if table.header is None:
        return False
    layout, scale = table.layout, 80 / table.layout.pitch
    pictures = [
        layout.warp.flatten(gray, box((a + 4, b - 4), (table.header[0] + 3, table.header[1] - 3)), scale)
        for a, b in layout.columns
    ]
    pictures = [cv2.normalize(picture, picture, 0, 255, cv2.NORM_MINMAX) for picture in pictures]
    band = np.hstack([picture if np.median(picture) > 127 else 255 - picture for picture in pictures])
    words = tesseract.words(np.pad(band, ((15, 15), (0, 0)), constant_values=255))
    if words is None:
        return None
    ends = np.cumsum([picture.shape[1] for picture in pictures])
    roles = [
        (int(np.searchsorted(ends, (word.box[0] + word.box[2]) / 2)) % 3, tesseract.plain(word.text)) for word in words
    ]
    return len({role for role, text in roles if difflib.get_close_matches(text, _HEADINGS[role], 1, 0.75)}) >= 2


def _apart(one: Layout, other: Layout) -> bool:
    a, b = (
        each.warp.to_photo(corners((each.left, each.rows[0][0], each.right, each.rows[-1][1]))).astype(np.float32)
        for each in (one, other)
    )
    return bool(cv2.intersectConvexConvex(a, b)[0] < 0.3 * cv2.contourArea(b))


def deal_table(gray: Image, tables: Iterable[Table]) -> DealTable:
    """The one deal table among `tables`."""
    found: list[Layout] = []
    unclear: list[Layout] = []
    cut_side = None
    for table in tables:
        cut_side = cut_side or side_cut_off(table, gray.shape)
        ranked = [
            (_uprightness(gray, layout) + layout.worth + layout.settled, i, layout)
            for i, layout in enumerate(layouts(table))
        ]
        if ranked and (best := max(ranked))[0] > -4:
            (found if best[2].settled else unclear).append(best[2])
    found.sort(key=lambda layout: -len(layout.rows))
    if any(_apart(found[0], other) for other in found[1:]):
        raise UnreadableError("two_sheets")
    if found:
        return _with_ends(gray, found[0])
    if unclear:
        candidate = _with_ends(gray, unclear[0])
        agree = _headings_agree(gray, candidate)
        if agree:
            return candidate
        if not cut_side:
            raise UnreadableError("roles_unclear" if agree is None else "other_table")
    raise UnreadableError(f"cut_{cut_side}" if cut_side else "no_table")
