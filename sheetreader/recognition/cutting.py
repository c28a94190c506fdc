"""Cuts a cell out of the photo by its four corners."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.recognition.strip import (
    FAINTEST_INK,
    HEIGHT,
    MARGIN_X,
    MARGIN_Y,
    NEAR,
    STROKE,
    Framing,
    darkness,
    inside,
    width_for,
)
from sheetreader.vision.warp import Box, Floats, Image, Warp, corners

BLANK = 0.05  # ink strength below which a cell is not worth a look
RULE_RESIDUE = 0.03  # darkness that an uneven rule may leave when it is taken out
SPILT_INK = 0.45  # of the darkness of the cell's own strokes
FAINTEST_SQUARES = 0.03  # the darkness of the lines of squared paper
DARKEST_SQUARES = 0.5  # of the darkness of the cell's own strokes
_RULE_ROWS = [1, MARGIN_Y + 3, -MARGIN_Y - 4, -2]  # on either side of each level rule
_BESIDE_RULES = np.r_[MARGIN_X + 1 : MARGIN_X + 6, -MARGIN_X - 6 : -MARGIN_X - 1]  # columns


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


def _without_rules(dark: Floats) -> Floats:
    """The darkness less the printed rules: what runs along a whole row, or through both level rules."""
    ink = dark - np.partition(dark, dark.shape[1] // 3, axis=1)[:, [dark.shape[1] // 3]]
    ends = cv2.dilate(ink[_RULE_ROWS], np.ones((1, 3), np.uint8))  # a rule may lean by a pixel
    upright = np.maximum(np.minimum(ends[0], ends[3]), np.minimum(ends[1], ends[2]))
    return np.asarray(ink - np.maximum(upright, 0))


def _softened(strip: Image) -> Floats:
    return np.asarray(cv2.blur(darkness(strip), (2, 2)), np.float32)


def _darkest(dark: Floats) -> float:
    return float(np.partition(dark, -STROKE, axis=None)[-STROKE])


def strength(strip: Image) -> float:
    """The darkness of the cell's strokes above the paper's grain, also of a 1 that hugs an upright rule. The grain is
    taken from the lightest pixels, since in a small or crowded cell most are ink."""
    dark = _softened(strip)
    clear = np.sort(inside(dark))
    lightest, light = clear[len(clear) // 10], clear[3 * len(clear) // 10]
    grain = 2.4 * (light - lightest)
    found = float(clear[-STROKE] - light - grain)
    if found > BLANK:
        return found
    beside_rules = _without_rules(dark)[MARGIN_Y + 4 : -MARGIN_Y - 4, _BESIDE_RULES]
    return max(found, _darkest(beside_rules) - float(grain) - RULE_RESIDUE)


def spills(strip: Image) -> bool:
    """Whether writing stands on both sides of one of the cell's rules, so that the strip may not show all of it."""
    dark = _softened(strip)
    inked = _without_rules(dark) > SPILT_INK * max(_darkest(inside(dark)), FAINTEST_INK)
    for side in (inked, inked[::-1]):
        outside = np.convolve(side[: MARGIN_Y - 2].any(0), np.ones(7), "same") > 0
        if (outside & side[MARGIN_Y + 2 : MARGIN_Y + 5].any(0))[MARGIN_X:-MARGIN_X].any():
            return True
    rows = inked[MARGIN_Y + 3 : -MARGIN_Y - 3]
    return any(
        side[:, : MARGIN_X - 1].sum() >= STROKE / 2 and side[:, MARGIN_X + 1 : 2 * MARGIN_X].sum() >= STROKE / 2
        for side in (rows, rows[:, ::-1])
    )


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
