"""Pencil strokes that heed no cell, on any ruled table: long ones through a row, lines along a rule, drawings.

Everything here works on one picture in which each row is ROW pixels high.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.vision.page_map import CLAIMED, SHOWN, paper
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Floats, Image, Warp

ROW = 36  # pixels; the lengths below are in rows
MARGIN = 0.2  # kept beside the table
BY_A_RULE = 0.12  # strokes this near to a rule are not told from it
LONG = 3.0  # a stroke that is no digit, nor a few that touch
THIN = 0.17  # the ink in one pixel column of a lone stroke
MOSTLY = 0.7  # a stroke that runs alone on this share of its length shows its height there
TALL, WIDE = 1.5, 1.3  # a drawing is both
WORD_GAP = 0.3  # between the letters of a word
REACH = 0.36  # of a rule, within which a line counts as drawn along it
PIECE = 1.2  # of such a line, at least, between the places where it is lost in the rule
WANDERS = 0.25  # pixels by which the breadth of a rule changes where a hand has drawn along it
HEAVIER = 1.3  # ... and times by which it has more ink than the others
LEAST_DARKNESS = 9  # of 255: less is the paper's grain
SUSPECTED = 16  # of 255: the probability of pencil from which a level line may be drawn
SHORTEST_LINE, LONGEST_BREAK = 0.6, 0.25  # of such a line

Extent = tuple[int, int]  # pixel columns, from and up to


@dataclass(frozen=True)
class Stroke:
    """A long stroke in a row, with the writing that it touches."""

    extent: Extent
    height: float  # where it runs, from 0 at the row's top to 1
    bare: float  # the share of its length on which it runs alone
    hugging: float  # ... on which it keeps to one of the row's rules


def _odd(rows: float) -> int:
    return round(rows * ROW) | 1


def _block(height: int, width: int) -> Image:
    return np.ones((height, width), np.uint8)


def _level_lines(pencil: Image) -> Image:
    """1 on those that may have been drawn. A steady hand's line looks much like a rule to the map."""
    crests = (pencil > SUSPECTED) & (pencil >= cv2.dilate(pencil, _block(3, 1)) // 2)
    lines = cv2.dilate(crests.astype(np.uint8), _block(3, 1))
    lines = cv2.morphologyEx(lines, cv2.MORPH_OPEN, _block(1, _odd(SHORTEST_LINE)))
    return cv2.erode(cv2.morphologyEx(lines, cv2.MORPH_CLOSE, _block(1, _odd(LONGEST_BREAK))), _block(2, 1))


def _followed(inked: Image, row: int) -> float:
    """The share of the rule above a row that long strokes touch or run beside."""
    reach, near = round(REACH * ROW), round(BY_A_RULE * ROW)
    _, _, stats, _ = cv2.connectedComponentsWithStats(inked[ROW * row - reach : ROW * row + reach + 1])
    drawn = np.zeros(inked.shape[1], bool)
    for left, top, width, height, _ in stats[1:].tolist():
        if width > PIECE * ROW and top - near <= reach <= top + height + near:
            drawn[left : left + width] = True
    return float(drawn.mean())


def _wander_and_weight(dark: Image, row: int) -> tuple[float, float]:
    """Of the level ink about the rule above a row: by how many pixels its spread varies, and its usual sum."""
    reach = round(REACH * ROW)
    band = np.maximum(dark[ROW * row - reach : ROW * row + reach + 1].astype(np.float32) - LEAST_DARKNESS, 0)
    offsets, mass = np.arange(-reach, reach + 1), band.sum(axis=0) + 1e-3
    spread = np.sqrt(np.maximum(offsets**2 @ band / mass - (offsets @ band / mass) ** 2, 0))
    return float(np.ptp(np.quantile(spread, (0.15, 0.75)))), float(np.median(mass))


class Strokes:
    """`edges` are the rows' boundaries and `left` and `right` the table's, in the flat frame of `warp`."""

    def __init__(self, view: MappedView, warp: Warp, left: float, right: float, edges: Sequence[float]) -> None:
        self.count, pitch = len(edges) - 1, float(np.median(np.diff(edges)))
        self.scale, self.left = ROW / pitch, left - MARGIN * pitch
        box = self.left, edges[0], right + MARGIN * pitch, edges[-1]
        ys = (np.interp(np.arange(self.count * ROW) / ROW, np.arange(len(edges)), edges) - edges[0]) * self.scale
        page = view.map.flattened(warp, box, self.scale)
        self._gray, pencil, rule = (
            picture.take(np.rint(ys).astype(int), axis=0, mode="clip")
            for picture in (warp.flatten(view.front, box, self.scale), page.pencil.pixels, page.rule.pixels)
        )
        self._lines = _level_lines(pencil)
        self.inked = (pencil > SHOWN).astype(np.uint8)  # (rows * ROW, columns)
        self._uprights = np.median(rule, axis=0) > CLAIMED  # for each column
        self._edge = round(BY_A_RULE * ROW)
        self._inside(self.inked)[:] |= self._inside(self._lines)

    def x(self, flat: float) -> int:
        return max(round((flat - self.left) * self.scale), 0)

    def _inside(self, picture: Image) -> Image:
        """(rows, pixels down, pixels across), without what lies by the rules."""
        return picture.reshape(self.count, ROW, -1)[:, self._edge : ROW - self._edge]

    def amounts(self) -> Floats:
        """The inked pixels in each pixel column of each row."""
        return np.asarray(self._inside(self.inked).sum(axis=1, dtype=np.int32))

    def long_strokes(self) -> list[list[Stroke]]:
        """Those of each row."""
        found: list[list[Stroke]] = []
        bands = self._inside(cv2.dilate(self.inked, _block(2, 3))).copy()
        bands[:, :, self._uprights] = 1  # what touches an upright rule from both sides is one stroke
        for side in (0, -1):  # and so is a zigzag whose tips reach the level ones
            bands[:, side] = cv2.morphologyEx(bands[:, side].copy(), cv2.MORPH_CLOSE, _block(1, _odd(0.25)))
        for band in bands:
            _, labels, stats, _ = cv2.connectedComponentsWithStats(band)
            found.append([])
            for label in np.flatnonzero(stats[1:, cv2.CC_STAT_WIDTH] > LONG * ROW) + 1:
                start, width = stats[label, cv2.CC_STAT_LEFT], stats[label, cv2.CC_STAT_WIDTH]
                own = labels[:, start : start + width] == label
                thickness = own.sum(axis=0)
                heights = (np.arange(len(own)) @ own / thickness + self._edge) / ROW
                alone = thickness <= THIN * ROW + 1
                height = heights[alone].mean() if alone.mean() > MOSTLY else heights.mean()
                hugging = abs(own[:2].any(axis=0).mean() - own[-2:].any(axis=0).mean())
                extent = int(start), int(start + width)
                found[-1].append(Stroke(extent, float(height), float(alone.mean()), float(hugging)))
        return found

    def writing_height(self, row: int, extent: Extent) -> float | None:
        """Where the middle of a row's writing lies, from 0 at its top to 1; None if all of it is level strokes."""
        band = self._inside(self.inked)[row][:, extent[0] : extent[1]]
        upright = cv2.erode(np.ascontiguousarray(band), _block(_odd(0.14), 1), borderValue=0).sum(axis=1)
        if upright.sum() < 0.3 * ROW:
            return None
        return float((np.arange(len(band)) @ upright / upright.sum() + self._edge) / ROW)

    def drawn_over(self) -> Floats:
        """For each pixel column of each row, whether it lies within a drawing."""
        _, _, stats, _ = cv2.connectedComponentsWithStats(self.inked)
        covered = np.zeros((self.count, self.inked.shape[1]), bool)
        large = (stats[:, cv2.CC_STAT_HEIGHT] > TALL * ROW) & (stats[:, cv2.CC_STAT_WIDTH] > WIDE * ROW)
        for left, top, width, height, _ in stats[1:][large[1:]].tolist():
            rows = np.s_[(top + self._edge) // ROW : (top + height - self._edge) // ROW + 1]
            covered[rows, left : left + width] = True
        return covered

    def words(self) -> list[list[Extent]]:
        """The stretches of each row over which writing runs with no real gap."""
        written = cv2.morphologyEx((self.amounts() > 1).astype(np.uint8), cv2.MORPH_CLOSE, _block(1, _odd(WORD_GAP)))
        ends = [np.flatnonzero(np.diff(row, prepend=0, append=0)).tolist() for row in written.astype(int)]
        return [list(zip(each[::2], each[1::2], strict=True)) for each in ends]

    def along_the_rules(self, extent: Extent, left_out: Sequence[int]) -> list[float]:
        """For each rule between the rows, the share of `extent` on which a long stroke runs along it. Ink in the
        rows `left_out` is none of theirs. The map only suspects a line that lies right on a rule, and in about half
        of its length. It suspects a heavy rule as much, but that does not wander; and a rule that strays among
        the squares of its paper, but that adds no ink."""
        dark = 255 - cv2.divide(self._gray, paper(self._gray), scale=255)
        level = cv2.erode(cv2.dilate(dark, _block(2, 1)), _block(1, _odd(WORD_GAP)))
        inked, lines, level = (each[:, extent[0] : extent[1]].copy() for each in (self.inked, self._lines, level))
        for picture in (inked, lines, level):
            self._inside(picture)[list(left_out)] = 0
        wanders, weights = np.transpose([_wander_and_weight(level, row) for row in range(1, self.count)])
        by_hand = (wanders > max(WANDERS, 2 * np.median(wanders))) & (weights > HEAVIER * np.median(weights))
        return [
            max(_followed(inked, row), min(2 * _followed(lines, row), 1) if suspect else 0)
            for row, suspect in enumerate(by_hand, 1)
        ]
