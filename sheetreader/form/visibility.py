"""What keeps a part of the deal table from being seen."""

from collections.abc import Sequence

import cv2
import numpy as np

from sheetreader.form.table import DealTable, box
from sheetreader.vision.warp import Box, Floats, Image, corners, grown

PITCH = 32  # pixels a row in the pictures made here
OBJECT = 0.6  # of the brightness around it; a shaded column or the core of a shadow is lighter
WIDEST_RULE = 0.2  # of a row; a thin rule smeared wider than this means that digits are lost too


def print_picture(gray: Image, table: DealTable, box: Box, pitch: float) -> Image:
    """`box` flattened at `pitch` pixels a row, as dark marks on even white."""
    view = table.warp.flatten(gray, box, pitch / table.pitch)
    paper = cv2.morphologyEx(cv2.blur(view, (3, 3)), cv2.MORPH_CLOSE, np.ones((int(pitch / 4) | 1,) * 2, np.uint8))
    return cv2.divide(view, cv2.blur(paper, (9, 9)), scale=255)


class Visibility:
    def __init__(self, gray: Image, table: DealTable) -> None:
        self.table, self.shape, self.scale = table, gray.shape, PITCH / table.pitch
        self.box = grown((table.left, table.rows[0][0], table.right, table.bottom), table.pitch)
        flat = table.warp.flatten(gray, self.box, self.scale)
        self.along = cv2.blur(flat.astype(np.float32), (PITCH * 3 // 4, 1))
        paper = cv2.morphologyEx(self.along, cv2.MORPH_CLOSE, np.ones((11, 1), np.uint8))
        self.rules = cv2.dilate((paper - self.along) / (paper + 15), np.ones((5, 1), np.uint8))
        self.columns = np.s_[self._x(table.numbers[0]) : self._x(table.numbers[1])]
        ys = [self._y(top) for top, _ in table.rows[1:]]
        self.faint = 0.3 * float(np.median(self.rules[ys, self.columns]))
        near = cv2.morphologyEx(flat, cv2.MORPH_CLOSE, np.ones((PITCH * 2 // 5,) * 2, np.uint8))
        around = cv2.morphologyEx(near, cv2.MORPH_CLOSE, np.ones((PITCH * 3 // 2 + 1,) * 2, np.uint8))
        self.objects = near < np.float32(OBJECT) * around
        border = np.linspace(corners(self.box), np.roll(corners(self.box), 1, 0), 20)
        self.whole = not self._off_the_photo(border)

    def _x(self, x: float) -> int:
        return max(round((x - self.box[0]) * self.scale), 0)

    def _y(self, y: float) -> int:
        return max(round((y - self.box[1]) * self.scale), 0)

    def _off_the_photo(self, flat: Floats) -> bool:
        points = self.table.warp.to_photo(flat)
        return bool((points < 0).any() or (points > self.shape[::-1]).any())

    def outside(self, box: Box) -> bool:
        return self._off_the_photo(corners(grown(box, -0.08 * self.table.pitch)))

    def hidden(self, box: Box) -> bool:
        """Whether a cell is off the photo, has something lying on it, or lacks a stretch of both its rules."""
        xs, top, bottom = np.s_[self._x(box[0]) + 3 : self._x(box[2]) - 3], self._y(box[1]), self._y(box[3])
        gone = np.maximum(self.rules[top, xs], self.rules[bottom, xs]) < self.faint
        return (not self.whole and self.outside(box)) or bool(
            gone.sum() > 0.2 * PITCH or self.objects[top + 3 : bottom - 3, xs].sum() > 0.15 * PITCH**2
        )

    def rule_width(self, rows: Sequence[tuple[float, float]]) -> float:
        """The width of the level rules at half their depth, in rows."""
        reach = PITCH // 3
        bands = [self.along[self._y(top) - reach : self._y(top) + reach + 1, self.columns] for top, _ in rows[1:]]
        profile = np.median(np.concatenate([band / (band.max(0) + 1) for band in bands], 1), 1)
        depth = profile.max() - profile
        return float(depth.sum() / (depth.max() + 1e-6) / PITCH)

    def troubles(self) -> list[str]:
        table = self.table
        beside = box((table.right, table.right + 0.3 * table.pitch), (table.rows[0][0], table.rows[-1][1]))
        found = {
            "top_unseen": table.header is None,
            "bottom_unseen": not table.razem,
            "notes_unseen": self.outside(beside) and not table.closed_right,
            "blurred": self.rule_width(table.rows) > WIDEST_RULE,
        }
        return [trouble for trouble, holds in found.items() if holds]
