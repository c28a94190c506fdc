"""Why a photo is not read: the cause whose advice will help."""

from collections.abc import Sequence

import cv2
import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.reading import Row
from sheetreader.vision.ink.words import words_in
from sheetreader.vision.quality import contrast, edge_softness
from sheetreader.vision.tables.perspective import crossing_seeds
from sheetreader.vision.tables.ruling import Ruling, rulings_at, upright_lines
from sheetreader.vision.view import HEAVY_RULE, MappedView
from sheetreader.vision.warp import Floats, Image, shrunk

DARKEST_PHOTO = 35  # of 255, in its brightest twentieth
BORDER = 0.012  # of the photo's longer side
MANY_ROWS, FEW_COLUMNS = 8, 3
WALL = 0.3  # of the strength of the level rules
BLANK_PHOTO = 0.05  # a photo with no darker marks shows nothing, sharp or not
# Marks paler than these shares of the paper's brightness are on its other side: if they are mirrored, and in any case.
PALE, SHOWING_THROUGH = 0.2, 0.1
# Softness is that of vision/quality.py, at 32 pixels a row. Unsure are the written cells read with under 90%.
SOFT, VERY_SOFT = 0.8, 0.865
UNSURE_INK = 0.9
FEW_UNSURE, MANY_UNSURE, MOST_UNSURE = 0.15, 0.4, 0.85
ROW_PIXELS, SHEET_PIXELS = 32, 900  # the height of a row, and of a photo whose sheet has such rows


def _side_beyond(points: Floats, shape: tuple[int, ...], margin: float) -> str | None:
    """The side of the photo that most of these points lie beyond, or within `margin` pixels of."""
    x, y = points.T
    beyond = {"left": x < margin, "right": x > shape[1] - margin, "top": y < margin, "bottom": y > shape[0] - margin}
    return next((side for side, flags in beyond.items() if flags.mean() > 0.5), None)


def _side_cut_off(ruling: Ruling, shape: tuple[int, ...]) -> str | None:
    ends = ruling.flat.warp.to_photo([[(x, line.at) for line in ruling.run.lines] for x in ruling.across])
    return next(filter(None, (_side_beyond(points, shape, BORDER * max(shape)) for points in ends)), None)


def _is_blurred(gray: Image) -> bool:
    small = shrunk(gray, min(SHEET_PIXELS / max(gray.shape), 1))
    return edge_softness(small) > SOFT and contrast(small) > BLANK_PHOTO


def _contrast(gray: Image, ruling: Ruling) -> float:
    return contrast(ruling.flat.warp.flatten(gray, ruling.box, ROW_PIXELS / ruling.run.pitch))


def only_shows_through(gray: Image, ruling: Ruling) -> bool:
    """Whether the rules and all the writing are too faint to be on this side of the paper."""
    return _contrast(gray, ruling) < SHOWING_THROUGH


def _is_a_grid(ruling: Ruling) -> bool:
    """With many rows and some columns, which the grain of a table lacks."""
    left, right = ruling.across
    lines = [line for line in upright_lines(ruling, [ruling.run.span]) if left < line.at < right]
    walls = sum(line.strength > WALL * ruling.run.strength for line in lines)
    return len(ruling.run.lines) > MANY_ROWS and walls > FEW_COLUMNS


def _a_grid_shows_through(view: MappedView) -> bool:
    """The map takes the other side for bare paper, so its lines are sought in the photo itself."""
    lines = cv2.convertScaleAbs(view.darkness, alpha=HEAVY_RULE / SHOWING_THROUGH)
    seeds = crossing_seeds(lines, SHEET_PIXELS)[:1]
    rulings = (ruling for seed in seeds for found in rulings_at(lines, seed) for ruling in found)
    return any(_is_a_grid(ruling) and only_shows_through(view.gray, ruling) for ruling in rulings)


def _is_written_on(view: MappedView, ruling: Ruling) -> bool:
    """As a checked cloth is not."""
    return len(words_in(view, ruling.flat.warp, ruling.box, ruling.run.pitch)) > MANY_ROWS


def refuse_if_cut_off(table: DealTable, shape: tuple[int, ...]) -> None:
    """A table whose headings were made out, but which has a whole column off the photo."""
    for left, right in table.columns.values():
        middles = table.warp.to_photo([((left + right) / 2, top) for top, _ in table.rows])
        if side := _side_beyond(middles, shape, margin=0):
            raise UnreadableError(f"cut_{side}")


def why_no_table(view: MappedView, rulings: Sequence[Ruling], partly_headed: Sequence[Ruling]) -> UnreadableError:
    gray = view.gray
    if np.quantile(gray[::8, ::8], 0.95) < DARKEST_PHOTO:
        return UnreadableError("too_dark")
    for ruling in partly_headed:
        if side := _side_cut_off(ruling, gray.shape):
            return UnreadableError(f"cut_{side}")
    if _is_blurred(gray):
        return UnreadableError("blurred")
    grids = [ruling for ruling in rulings if _is_a_grid(ruling) and not only_shows_through(gray, ruling)]
    if any(_is_written_on(view, grid) for grid in grids):
        return UnreadableError("other_table")
    return UnreadableError("back_of_page" if _a_grid_shows_through(view) else "no_table")


def mirror_image(gray: Image, ruling: Ruling) -> UnreadableError:
    return UnreadableError("back_of_page" if _contrast(gray, ruling) < PALE else "mirrored")


def blur_troubles(rows: Sequence[Row], blur: float, insisted: bool) -> tuple[str, ...]:
    """Blur that keeps the numbers from being read is a trouble. Past hope it is a refusal, unless someone insists."""
    inks = [ink.guesses[0] for row in rows for ink in row.cells]
    unsure = float(np.mean([p < UNSURE_INK for text, p in inks if text or p < UNSURE_INK] or [False]))
    if blur < SOFT or unsure < FEW_UNSURE:
        return ()
    if not insisted and unsure > (MANY_UNSURE if blur > VERY_SOFT else MOST_UNSURE):
        raise UnreadableError("blurred")
    return ("blurred",)
