"""What keeps a part of the deal table from being seen."""

import cv2
import numpy as np

from sheetreader.form.table import DealTable, box
from sheetreader.vision.profiles import line_response
from sheetreader.vision.quality import softness
from sheetreader.vision.warp import Box, Floats, Image, corners, grown

PITCH = 32  # pixels a row in the pictures made here
OBJECT = 0.6  # of the brightness around it; a shaded column or the core of a shadow is lighter
CLEAR_RULE = 0.03  # darker than the paper by this share; where rules are paler, their absence tells nothing
FADED = 0.25  # of the usual strength of the rules at that place
WIDEST_GAP = 0.2  # of a row, in both rules of a cell
LARGEST_OBJECT = 0.15  # of a square as high as a row


class Visibility:
    def __init__(self, gray: Image, table: DealTable) -> None:
        self.table, self.shape, self.scale = table, gray.shape, PITCH / table.pitch
        self.box = grown((table.left, table.rows[0][0], table.right, table.bottom), table.pitch)
        self.flat = table.warp.flatten(gray, self.box, self.scale)
        along = cv2.blur(self.flat.astype(np.float32), (PITCH * 3 // 4, 1))
        self.rules = cv2.dilate(line_response(along), np.ones((5, 1), np.uint8))
        usual = np.quantile(self.rules[[self._y(top) for top, _ in table.rows]], 0.6, axis=0)
        self.faint = np.where(usual > CLEAR_RULE, FADED * usual, 0)  # for each x
        near = cv2.morphologyEx(self.flat, cv2.MORPH_CLOSE, np.ones((PITCH * 2 // 5,) * 2, np.uint8))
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
        gone = np.maximum(self.rules[top, xs], self.rules[bottom, xs]) < self.faint[xs]
        return (not self.whole and self.outside(box)) or bool(
            gone.sum() > WIDEST_GAP * PITCH or self.objects[top + 3 : bottom - 3, xs].sum() > LARGEST_OBJECT * PITCH**2
        )

    def blur(self) -> float:
        left, right = self.table.numbers
        return softness(self.flat[PITCH:-PITCH, self._x(left) : self._x(right)])

    def troubles(self) -> list[str]:
        table = self.table
        beside = box((table.right, table.right + 0.3 * table.pitch), (table.rows[0][0], table.rows[-1][1]))
        found = {
            "top_unseen": table.header is None,
            "bottom_unseen": not table.razem,
            "notes_unseen": self.outside(beside) and not table.closed_right,
        }
        return [trouble for trouble, holds in found.items() if holds]
