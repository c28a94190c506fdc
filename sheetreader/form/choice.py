"""Picks the deal table among the ruled ones, and settles which way it stands."""

import difflib
from collections.abc import Iterable

import cv2
import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.form.ends import with_ends
from sheetreader.form.layout import Layout, layouts
from sheetreader.form.table import DealTable, box
from sheetreader.recognition import tesseract
from sheetreader.recognition.cutting import BLANK, Patch, cut, strength
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.grid import Table, side_cut_off
from sheetreader.vision.warp import Image, corners

_HEADINGS = (("oczka", "points", "tricks"), ("meld", "meldunki", "melds"), ("pkt", "punkty", "pts", "game"))
UPRIGHT_SAMPLE = 14


def _uprightness(recognisers: Recognisers, gray: Image, layout: Layout) -> float:
    """The mean log-odds that the most inked pieces of the rows stand upright. The pieces are nearly square, so that
    they look alike whichever way the columns are grouped."""
    rows = [
        *filter(None, [layout.above, layout.below]),
        *layout.rows[:: max(len(layout.rows) // 5, 1)],
        layout.rows[-1],
    ]
    columns = [(layout.left, layout.columns[0][0]), *layout.columns]
    narrow = [
        (left, min(right, left + 2.6 * layout.pitch)) for left, right in columns if right - left > layout.pitch / 2
    ]
    patches = Patch.all_of(layout.warp, [box(column, row) for column in narrow for row in rows])
    strips = [cut(gray, patch) for patch in patches]
    ranked = sorted(((strength(strip), index) for index, strip in enumerate(strips)), reverse=True)
    inked = [strips[index] for ink, index in ranked[:UPRIGHT_SAMPLE] if ink > 2 * BLANK]
    return float(np.mean([np.clip(output.upright, -6, 6) for output in recognisers.numbers[0].run(inked)] or [0]))


def _headings_agree(recognisers: Recognisers, gray: Image, table: DealTable) -> bool | None:
    """Whether the printed headings name the columns as supposed; None without Tesseract."""
    if table.header is None:
        return False
    scale = 80 / table.pitch
    pictures = [
        table.warp.flatten(gray, box((a + 4, b - 4), (table.header[0] + 3, table.header[1] - 3)), scale)
        for a, b in table.columns.values()
    ]
    pictures = [cv2.normalize(picture, picture, 0, 255, cv2.NORM_MINMAX) for picture in pictures]
    band = np.hstack([picture if np.median(picture) > 127 else 255 - picture for picture in pictures])
    padded = np.pad(band, ((15, 15), (0, 0)), constant_values=255)
    words = recognisers.second_reader(padded) if recognisers.second_reader else None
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


def deal_table(recognisers: Recognisers, gray: Image, tables: Iterable[Table]) -> DealTable:
    """The one deal table among `tables`."""
    found: list[Layout] = []
    unclear: list[Layout] = []
    cut_side = None
    for table in tables:
        cut_side = cut_side or side_cut_off(table, gray.shape)
        ranked = [
            (_uprightness(recognisers, gray, layout) + layout.worth + layout.settled, i, layout)
            for i, layout in enumerate(layouts(table))
        ]
        if ranked and (best := max(ranked))[0] > -4:
            (found if best[2].settled else unclear).append(best[2])
    found.sort(key=lambda layout: -len(layout.rows))
    if any(_apart(found[0], other) for other in found[1:]):
        raise UnreadableError("two_sheets")
    if found:
        return with_ends(recognisers, gray, found[0])
    if unclear:
        candidate = with_ends(recognisers, gray, unclear[0])
        agree = _headings_agree(recognisers, gray, candidate)
        if agree:
            return candidate
        if not cut_side:
            raise UnreadableError("roles_unclear" if agree is None else "other_table")
    raise UnreadableError(f"cut_{cut_side}" if cut_side else "no_table")
