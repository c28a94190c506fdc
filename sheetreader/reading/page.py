"""Reads one photo of a sheet."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.photo.files import Page
from sheetreader.photo.loading import USUAL_SIDE, Photo, load
from sheetreader.reading import networks, stock
from sheetreader.reading.box import read_box
from sheetreader.reading.cutting import Patch
from sheetreader.reading.ends import DealTable
from sheetreader.reading.guesses import guesses, in_one_style
from sheetreader.reading.looks import read_numbers, read_words
from sheetreader.reading.names import read_names
from sheetreader.reading.notes import note_of
from sheetreader.reading.table import deal_table
from sheetreader.readings import Ink, Note, Quad, Reading, Row
from sheetreader.vision.grid import SEARCH_SIDES, find_tables, tables_of, tables_within_seeds
from sheetreader.vision.layout import box
from sheetreader.vision.perspective import seed_from_corners
from sheetreader.vision.visibility import WIDEST_RULE, Visibility

LEAST_CROSSINGS = 25
AMPLE_ROW = 36  # pixels; with less, more of the photo's pixels are decoded
LEAST_ROW = 14
DARKEST_PHOTO = 35


def quad_of(patch: Patch, photo: Photo) -> Quad:
    return tuple((round(x, 1), round(y, 1)) for x, y in ((patch.quad + 0.5) / photo.scale).tolist())


def _row_pixels(table: DealTable) -> float:
    quad = table.patch(table.layout.columns[2], table.rows[len(table.rows) // 2]).quad
    return float(np.linalg.norm(quad[3] - quad[0]))


def _search(photo: Photo, corners: Quad | None) -> DealTable:
    gray, errors = photo.pixels, []
    if corners:
        return deal_table(gray, tables_of(gray, seed_from_corners(np.array(corners) * photo.scale)))
    searches = [find_tables(gray, LEAST_CROSSINGS, side) for side in SEARCH_SIDES]
    for tables in (*searches, tables_within_seeds(gray, LEAST_CROSSINGS)):
        try:
            return deal_table(gray, tables)
        except UnreadableError as error:
            if error.code == "two_sheets":
                raise
            errors.append(error.code)
    dark = np.quantile(gray[::8, ::8], 0.95) < DARKEST_PHOTO
    raise UnreadableError("too_dark" if dark else min(errors, key=lambda code: code == "no_table"))


def _locate(page: Page, corners: Quad | None) -> tuple[Photo, DealTable]:
    photo = load(page)
    table = _search(photo, corners)
    if _row_pixels(table) < AMPLE_ROW and photo.scale < 0.9:
        larger = load(page, 2 * USUAL_SIDE)
        zoom, warp = larger.scale / photo.scale, table.layout.warp
        enlarge = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2], [0, 0, 1]])
        layout = replace(table.layout, warp=replace(warp, perspective=enlarge @ warp.perspective))
        photo, table = larger, replace(table, layout=layout)
    if _row_pixels(table) < LEAST_ROW:
        raise UnreadableError("too_small")
    return photo, table


def _inks(photo: Photo, table: DealTable, seen: Visibility) -> list[Ink]:
    """The cells of the deals row by row, then those of Razem."""
    columns = table.layout.columns
    places = [(column, row) for row in table.rows for column in columns]
    places += [(column, table.razem) for column in columns[2::3]] if table.razem else []
    patches = Patch.all_of(table.layout.warp, [box(*place) for place in places])
    spelt, deals = read_numbers(photo.pixels, patches), 6 * len(table.rows)
    for alike in (np.s_[0:deals:3], np.s_[1:deals:3], np.s_[2:deals:3], np.s_[deals:]):
        spelt[alike] = in_one_style(spelt[alike])
    return [
        Ink(guesses(texts), quad_of(patch, photo), seen.hidden(box(*place)))
        for texts, patch, place in zip(spelt, patches, places, strict=True)
    ]


def _notes(photo: Photo, table: DealTable, seen: Visibility) -> list[Note]:
    if (column := table.layout.notes) is None:
        return [Note()] * len(table.rows)
    patches = Patch.all_of(table.layout.warp, [box(column, row) for row in table.rows])
    return [
        note_of(texts, quad_of(patch, photo), seen.hidden(box(column, row)))
        for texts, patch, row in zip(read_words(photo.pixels, patches), patches, table.rows, strict=True)
    ]


def _troubles(table: DealTable, seen: Visibility) -> list[str]:
    layout = table.layout
    beside = box((layout.right, layout.right + 0.3 * layout.pitch), (table.rows[0][0], table.rows[-1][1]))
    found = {
        "top_unseen": table.header is None,
        "bottom_unseen": table.razem is None,
        "notes_unseen": seen.outside(beside) and not layout.closed_right,
        "blurred": seen.rule_width(table.rows) > WIDEST_RULE,
    }
    return [trouble for trouble, holds in found.items() if holds]


def load_networks() -> None:
    """Ahead of their first use."""
    for model in (*networks.NUMBERS, "words"):
        networks.session(networks.MODELS / f"{model}.onnx")
    stock.recogniser()


def read_page(page: Page, known: Sequence[str] = (), corners: Quad | None = None) -> Reading:
    """Everything that is written on the sheet. `corners` point out a table that was not found."""
    with ThreadPoolExecutor(1) as beside:  # a lone photo has a second core, and these jobs mostly free the GIL
        beside.submit(load_networks)
        photo, table = _locate(page, corners)
        reading_box = beside.submit(read_box, photo.pixels, table)
        reading_names = beside.submit(read_names, photo.pixels, table, known)
        seen = Visibility(photo.pixels, table.layout)
        inks, notes, troubles = _inks(photo, table, seen), _notes(photo, table, seen), _troubles(table, seen)
        names = [replace(name, quad=quad_of(patch, photo)) for name, patch in reading_names.result()]
        rules = reading_box.result()
    if "notes_unseen" in troubles:
        notes = [replace(note, closed=max(note.closed, 0.1)) for note in notes]
    return Reading(
        rows=tuple(Row(i + 1, tuple(inks[6 * i : 6 * i + 6]), note) for i, note in enumerate(notes)),
        razem=tuple(inks[6 * len(notes) :]),
        names=tuple(names),
        box=rules.marked,
        box_unread=rules.unread,
        troubles=(*troubles, *["no_tesseract"] * rules.skipped),
        size=photo.size,
        taken=photo.taken.isoformat() if photo.taken else None,
        model=networks.version(),
    )
