"""Cuts a cell out of the photo by its four corners."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sheetreader.recognition.strip import (
    HEIGHT,
    MARGIN_X,
    MARGIN_Y,
    NEAR,
    STROKE,
    Framing,
    darkness,
    width_for,
)
from sheetreader.vision.page_map import Plane
from sheetreader.vision.warp import Box, Floats, Image, Span, Warp, corners

MARKED = 0.5  # the probability from which the map of the page counts as showing a mark
FAINTLY_MARKED, POSSIBLY_MARKED = 0.3, 0.1
BARE_ROOM = 20  # pixels of a strip that are read on either side of the writing
CLEAR_ROWS = 4  # pixels of a strip beside each level rule, which the neighbours' writing often reaches
LOWEST_DIGIT = 10  # pixels of a strip
LOWEST_WRITING, TINY = 8, 16  # heights in pixels of a strip: a dash is lower, and a usual digit higher
ROOM, LEAST_ROOM = 14, 3  # pixels of a strip
FAINTEST_SQUARES = 0.03  # the darkness of the lines of squared paper
DARKEST_SQUARES = 0.5  # of the darkness of the cell's own strokes


@dataclass(frozen=True)
class Patch:
    """A cell: its corners in the picture, and its width over its height on the paper."""

    quad: Floats
    aspect: float

    @classmethod
    def of(cls, warp: Warp, box: Box) -> "Patch":
        return cls.all_of(warp, [box])[0]

    @classmethod
    def all_of(cls, warp: Warp, boxes: Sequence[Box]) -> list["Patch"]:
        quads = warp.to_photo(np.reshape([corners(box) for box in boxes], (-1, 4, 2)))
        return [cls(quad, (box[2] - box[0]) / (box[3] - box[1])) for quad, box in zip(quads, boxes, strict=True)]


def cut(gray: Image, patch: Patch, stretch: float = 1.0, zoom: float = 1.0, framing: Framing = NEAR) -> Image:
    """The cell as a strip with its margins; optionally wider or taller."""
    width = width_for(patch.aspect * stretch, framing)
    reduction = np.linalg.norm(patch.quad[3] - patch.quad[0]) / framing.cell_height
    fine = int(np.clip(np.ceil(reduction * NEAR.cell_height / HEIGHT), 1, 4))
    margin = HEIGHT / 2 - framing.cell_height / 2 * zoom
    target = corners((framing.margin_x, margin, width - framing.margin_x, HEIGHT - margin)) * fine - 0.5
    matrix = cv2.getPerspectiveTransform(patch.quad.astype(np.float32), target.astype(np.float32))
    smoothing = cv2.INTER_LINEAR if fine > 1 else cv2.INTER_CUBIC
    size = width * fine, HEIGHT * fine
    strip = cv2.warpPerspective(gray, matrix, size, flags=smoothing, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(strip, (width, HEIGHT), interpolation=cv2.INTER_AREA)


def cut_plane(plane: Plane, patch: Patch) -> Image:
    """The cell's strip of the map: its `marks`, for the functions below."""
    return cut(plane.pixels, Patch((patch.quad + 0.5) * plane.scale - 0.5, patch.aspect))


def marked(plane: Plane, patch: Patch) -> float:
    """The probability that a cell holds a stroke of this kind, which is more than a speck or a neighbour's tip."""
    inner = cut_plane(plane, patch)[MARGIN_Y + CLEAR_ROWS : -MARGIN_Y - CLEAR_ROWS, MARGIN_X + 1 : -MARGIN_X - 1]
    return float(np.partition(inner, -STROKE, axis=None)[-STROKE] / 255)


def holding(plane: Plane, patches: Sequence[Patch]) -> list[Patch]:
    """The cells that hold a stroke of this kind."""
    return [patch for patch in patches if marked(plane, patch) > MARKED]


def _is_tiny(rows: NDArray[np.intp], width: int) -> bool:
    """Whether writing is a low line of several signs, clear of the rules: no dash, and no tip of a neighbour's."""
    if not len(rows) or rows[0] <= MARGIN_Y or rows[-1] >= HEIGHT - MARGIN_Y:
        return False
    return bool(LOWEST_WRITING <= np.ptp(rows) < min(TINY, width / 2))


def framed(plane: Plane, patch: Patch) -> Patch:
    """A marked cell less its bare ends, which would cost as much to read as its writing. Where that is tiny, less some
    of its height too, so that it is seen larger."""
    marks = cut_plane(plane, patch)
    inner = marks[MARGIN_Y + CLEAR_ROWS : -MARGIN_Y - CLEAR_ROWS]
    first, last = np.flatnonzero(inner.max(0) > 255 * POSSIBLY_MARKED)[[0, -1]]
    rows = np.flatnonzero(marks[:, first : last + 1].max(1) > 255 * FAINTLY_MARKED)
    walls, top, bottom = (MARGIN_X, marks.shape[1] - MARGIN_X), MARGIN_Y, HEIGHT - MARGIN_Y
    left, right = max(first - BARE_ROOM, walls[0]), min(last + BARE_ROOM, walls[1])
    if _is_tiny(rows, last - first):
        top, bottom = max(rows[0] - np.ptp(rows) / 2, top), min(rows[-1] + 1 + np.ptp(rows) / 2, bottom)
    elif (left - walls[0]) + (walls[1] - right) < BARE_ROOM:
        return patch
    return _part(patch, marks.shape[1], (left, top, right, bottom))


def _part(patch: Patch, width: int, box: Box) -> Patch:
    """A box in the patch's strip of this width."""
    cell = corners((MARGIN_X, MARGIN_Y, width - MARGIN_X, HEIGHT - MARGIN_Y))
    to_photo = cv2.getPerspectiveTransform(cell.astype(np.float32), patch.quad.astype(np.float32))
    return Patch(cv2.perspectiveTransform(corners(box)[None], to_photo)[0], (box[2] - box[0]) / (box[3] - box[1]))


def pieces(marks: Image) -> list[Span]:
    """From where to where in its strip each piece of a cell's own writing stands. A piece is the cell's if it is as
    tall as a small digit and has its middle there. One that leaves the strip is a neighbour's, or a mark of the row."""
    inked = (marks > 255 * MARKED).astype(np.uint8)
    found = []
    for left, top, width, height, _ in cv2.connectedComponentsWithStats(inked)[2][1:].tolist():
        right, bottom = left + width, top + height
        is_whole = left > 0 and top > 0 and right < inked.shape[1] and bottom < HEIGHT
        is_inside = MARGIN_X < (left + right) / 2 < inked.shape[1] - MARGIN_X
        if is_whole and is_inside and height >= LOWEST_DIGIT:
            found.append((left, right))
    return found


def close_round(gray: Image, marks: Image, patch: Patch) -> Image:
    """The part of a cell that its writing takes, with a little room around it, as high as a strip."""
    inked = marks > 255 * FAINTLY_MARKED
    cell = MARGIN_X, MARGIN_Y, inked.shape[1] - MARGIN_X, HEIGHT - MARGIN_Y
    columns = MARGIN_X + np.flatnonzero(
        inked[MARGIN_Y + CLEAR_ROWS : -MARGIN_Y - CLEAR_ROWS, MARGIN_X:-MARGIN_X].any(0)
    )
    left, right = _with_room(columns, ROOM, (cell[0] + 2, cell[2] - 2))
    rows = MARGIN_Y + np.flatnonzero(inked[MARGIN_Y:-MARGIN_Y, int(left) : int(right)].any(1))
    top, bottom = _with_room(rows, len(rows) / 4, (cell[1] + 1, cell[3] - 1))
    return cut(gray, _part(patch, inked.shape[1], (left, top, right, bottom)), framing=Framing(0, 0))


def _with_room(places: NDArray[np.intp], room: float, rules: Span) -> Span:
    """From the first place to the last with `room` on either side, but within the rules if the writing is."""
    if not len(places):
        return rules
    first, last = float(places[0]), float(places[-1] + 1)
    return min(max(first - room, rules[0]), first - LEAST_ROOM), max(min(last + room, rules[1]), last + LEAST_ROOM)


def spills(marks: Image) -> bool:
    """Whether writing stands on both sides of one of the cell's rules, so that its strip may not show all of it."""
    inked = marks > 255 * MARKED
    for side in (inked, inked[::-1]):
        outside = np.convolve(side[: MARGIN_Y - 2].any(0), np.ones(7), "same") > 0
        if (outside & side[MARGIN_Y + 2 : MARGIN_Y + 5].any(0))[MARGIN_X:-MARGIN_X].any():
            return True
    rows = inked[MARGIN_Y + 3 : -MARGIN_Y - 3]
    return any(
        side[:, : MARGIN_X - 1].sum() >= STROKE / 2 and side[:, MARGIN_X + 1 : 2 * MARGIN_X].sum() >= STROKE / 2
        for side in (rows, rows[:, ::-1])
    )


def _darkest(dark: Floats) -> float:
    return float(np.partition(dark, -STROKE, axis=None)[-STROKE])


def _level_lines(dark: Floats) -> Floats:
    """For each row of pixels, the darkness that runs along most of it."""
    return np.asarray(np.quantile(dark, 0.3, axis=1) - np.quantile(dark, 0.3))


def is_squared(strip: Image) -> bool:
    """Whether pale lines cross the cell both ways, as on squared paper."""
    dark = darkness(strip)[MARGIN_Y + 4 : -MARGIN_Y - 4, MARGIN_X + 4 : -MARGIN_X - 4]
    darkest = DARKEST_SQUARES * _darkest(dark)
    level, upright = _level_lines(dark), _level_lines(dark.T)
    has_upright_line = ((upright > FAINTEST_SQUARES) & (upright < darkest)).any()
    return bool(FAINTEST_SQUARES < level.max() < darkest and has_upright_line)


def without_squares(strip: Image, framing: Framing = NEAR) -> Image:
    """The strip with the level lines inside the cell lightened to the tone of the paper."""
    rows = np.s_[framing.margin_y + 3 : -framing.margin_y - 3]
    lines = np.clip(_level_lines(darkness(strip)[rows]), 0, 0.5)
    lifted = strip.copy()
    lifted[rows] = np.minimum(strip[rows] / (1 - lines[:, None]), 255)
    return lifted
