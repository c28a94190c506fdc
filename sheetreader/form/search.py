"""Looks for the deal table in a photo."""

from dataclasses import replace

import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.form.choice import deal_table
from sheetreader.form.table import DealTable
from sheetreader.model.reading import Column, Quad
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.grid import SEARCH_SIDES, find_tables, tables_of, tables_within_seeds
from sheetreader.vision.perspective import seed_from_corners
from sheetreader.vision.view import View

LEAST_CROSSINGS = 25
AMPLE_ROW = 36  # pixels; with less, more of the photo's pixels are decoded
LEAST_ROW = 14
DARKEST_PHOTO = 35


def _row_pixels(table: DealTable) -> float:
    quad = table.patch(table.columns[Column(0, "pkt")], table.rows[len(table.rows) // 2]).quad
    return float(np.linalg.norm(quad[3] - quad[0]))


def _search(recognisers: Recognisers, view: View, corners: Quad | None) -> DealTable:
    gray, errors = view.gray, []
    if corners:
        return deal_table(recognisers, gray, tables_of(gray, seed_from_corners(np.array(corners) * view.scale)))
    searches = [find_tables(gray, LEAST_CROSSINGS, side) for side in SEARCH_SIDES]
    for tables in (*searches, tables_within_seeds(gray, LEAST_CROSSINGS)):
        try:
            return deal_table(recognisers, gray, tables)
        except UnreadableError as error:
            if error.code == "two_sheets":
                raise
            errors.append(error.code)
    dark = np.quantile(gray[::8, ::8], 0.95) < DARKEST_PHOTO
    raise UnreadableError("too_dark" if dark else min(errors, key=lambda code: code == "no_table"))


def find_deal_table(recognisers: Recognisers, view: View, corners: Quad | None) -> tuple[View, DealTable]:
    """The table, and a view that is close enough to read it."""
    table = _search(recognisers, view, corners)
    if _row_pixels(table) < AMPLE_ROW and view.closer:
        larger = View(view.closer(), view.size)
        zoom, warp = larger.scale / view.scale, table.warp
        enlarge = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2], [0, 0, 1]])
        view, table = larger, replace(table, warp=replace(warp, perspective=enlarge @ warp.perspective))
    if _row_pixels(table) < LEAST_ROW:
        raise UnreadableError("too_small")
    return view, table
