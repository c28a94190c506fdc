"""What keeps a part of the deal table from being seen."""

import cv2
import numpy as np

from sheetreader.form.table.deal_table import DealTable, box
from sheetreader.vision.page_map import CLAIMED, SHOWN, paper
from sheetreader.vision.quality import softness
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Box, Floats, Image, corners, grown

PITCH = 32  # pixels a row in the pictures made here
COVERED = 0.15  # of a square as high as a row: what may lie on a cell
DARK_BAR = 0.5  # of the brightness above and below it; a shaded row or the core of a shadow is lighter
WIDEST_SHADE = 4  # rows
SAME_TONE = 0.05  # of the brightness on either side
FADED = 0.1  # of the usual strength of the rules at that place
WIDEST_GAP = 0.4  # of a row, in both rules of a cell


def _dark_bars(flat: Image) -> Floats:
    """The map cannot tell a pencil that lies along a row from a printed band, but no deal is written on either."""
    ground = paper(flat)
    around = cv2.morphologyEx(ground, cv2.MORPH_CLOSE, np.ones((3 * PITCH // 2 + 1, 1), np.uint8))
    return np.asarray(ground < DARK_BAR * around)


def _column_shading(flat: Image) -> Floats:
    """With no rule across it, a shaded column looks like a ruler on the map. But it has one tone all the way down."""
    ground = paper(flat)
    beside = cv2.morphologyEx(ground, cv2.MORPH_CLOSE, np.ones((1, WIDEST_SHADE * PITCH + 1), np.uint8))
    tone = ground / (beside + np.float32(1))
    usual = np.median(tone[:: PITCH // 2], axis=0)
    return np.asarray((usual > DARK_BAR) & (usual < 1 - SAME_TONE) & (np.abs(tone - usual) < SAME_TONE))


class Visibility:
    def __init__(self, view: MappedView, table: DealTable) -> None:
        self.table, self.shape, self.scale = table, view.gray.shape, PITCH / table.pitch
        self.box = grown((table.left, table.rows[0][0], table.right, table.bottom), table.pitch)
        self.flat = table.warp.flatten(view.gray, self.box, self.scale)
        page = view.map.flattened(table.warp, self.box, self.scale)
        self.covered = ((page.cover.pixels > SHOWN) & ~_column_shading(self.flat)) | _dark_bars(self.flat)
        self.rules = cv2.dilate((page.rule | page.signs).pixels, np.ones((PITCH // 4, PITCH // 4), np.uint8))
        usual = np.median(self.rules[[self._y(top) for top, _ in table.rows]], axis=0)
        self.faded = np.where(usual > SHOWN, FADED * usual, 0)  # for each x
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
        """Whether a cell is off the photo or has something lying on it. A white card shows only by what is gone
        under it: a stretch of both the cell's rules, and a wall."""
        xs, top, bottom = np.s_[self._x(box[0]) + 3 : self._x(box[2]) - 3], self._y(box[1]), self._y(box[3])
        if not self.whole and self.outside(box):
            return True
        if self.covered[top + 3 : bottom - 3, xs].sum() > COVERED * PITCH**2:
            return True
        gone = np.maximum(self.rules[top, xs], self.rules[bottom, xs]) < self.faded[xs]
        walls = self.rules[(top + bottom) // 2, [self._x(box[0]), self._x(box[2])]]
        return bool(gone.sum() > WIDEST_GAP * PITCH and walls.min() < CLAIMED)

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
