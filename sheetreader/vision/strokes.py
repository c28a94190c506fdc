"""Pencil strokes that heed no cell, on any ruled table: long ones through a row, lines along a rule, drawings.

Everything here works on one picture in which each row is ROW pixels high. What all rows have in common is print.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.vision.warp import Floats, Image, Warp

ROW = 36  # pixels; the lengths below are in rows
MARGIN = 0.2  # kept beside the table
FAINTEST = 18  # of 255: darkness that is no paper grain
PENCIL = 0.2  # of a full stroke's darkness: what still counts as one
BY_A_RULE = 0.12  # strokes this near to a rule are not told from it
LONG = 3.0  # a stroke that is no digit, nor a few that touch
THIN = 0.17  # the ink in one pixel column of a lone stroke
MOSTLY = 0.7  # a stroke that runs alone on this share of its length shows its height there
TALL, WIDE = 1.5, 1.3  # a drawing is both
WORD_GAP = 0.3  # between the letters of a word
SWINGS = 0.12  # pixels by which the middle of a wavy line's ink moves from one step to the next
STEP = 3  # pixels between the places at which a rule is measured
REACH = 0.36  # of a rule, within which a line counts as drawn along it

Extent = tuple[int, int]  # pixel columns, from and up to


@dataclass(frozen=True)
class Stroke:
    """A long stroke in a row, with the writing that it touches."""

    extent: Extent
    height: float  # where it runs, from 0 at the row's top to 1
    bare: float  # the share of its length on which it runs alone
    hugging: float  # ... on which it keeps to one of the row's rules


@dataclass(frozen=True)
class Rule:
    """How one rule differs from the table's usual one."""

    excess: float  # level ink along most of it, as the width in pixels of a full pencil stroke
    wander: float  # how much that ink's spread changes along it, in pixels
    drift: float  # how far its middle moves up and down, in pixels
    wavy: float  # as `excess`, of ink that swings up and down about it


def _odd(rows: float) -> int:
    return round(rows * ROW) | 1


def _block(height: int, width: int) -> Image:
    return np.ones((height, width), np.uint8)


class Strokes:
    """`edges` are the rows' boundaries and `left` and `right` the table's, in the flat frame of `warp`."""

    def __init__(self, gray: Image, warp: Warp, left: float, right: float, edges: Sequence[float]) -> None:
        self.count, pitch = len(edges) - 1, float(np.median(np.diff(edges)))
        self.scale, self.left = ROW / pitch, left - MARGIN * pitch
        flat = warp.flatten(gray, (self.left, edges[0], right + MARGIN * pitch, edges[-1]), self.scale)
        ys = np.interp(np.arange(self.count * ROW) / ROW, np.arange(len(edges)), edges)
        flat = flat[np.minimum(np.rint((ys - edges[0]) * self.scale).astype(int), len(flat) - 1)]
        paper = cv2.morphologyEx(cv2.blur(flat, (2, 2)), cv2.MORPH_CLOSE, _block(_odd(0.3), _odd(0.3)))
        self.dark = 255 - cv2.divide(flat, cv2.blur(paper, (5, 5)), scale=255)  # uint8 (rows * ROW, columns)
        stack = np.sort(self.dark.reshape(self.count, ROW, -1)[:: max(self.count // 9, 1)], axis=0)
        common = cv2.dilate(np.tile(stack[len(stack) // 3], (3, 1)), _block(3, 3))[ROW : 2 * ROW]
        upright, level = np.percentile(common, 25, axis=0), np.percentile(common, 60, axis=1)
        usual = np.maximum(upright, level[:, None]).astype(np.uint8)  # print is straight, unlike a column of digits
        pencil = cv2.subtract(self.dark, np.tile(cv2.add(usual, usual // 2), (self.count, 1)))
        marks = pencil[pencil > FAINTEST]
        self.strength = float(np.percentile(marks[::7], 80)) if marks.size > ROW else 4.0 * FAINTEST
        self.inked = (pencil > max(PENCIL * self.strength, FAINTEST)).astype(np.uint8)
        self._on_print = np.tile(usual > FAINTEST, (self.count, 1)) & (
            self.dark > max(PENCIL * self.strength, FAINTEST)
        )
        self._upright = upright > FAINTEST
        self._edge = round(BY_A_RULE * ROW)

    def x(self, flat: float) -> int:
        return max(round((flat - self.left) * self.scale), 0)

    def _inside(self, picture: Image) -> Image:
        """(rows, pixels down, pixels across), without what lies by the rules."""
        return picture.reshape(self.count, ROW, -1)[:, self._edge : ROW - self._edge]

    def amounts(self) -> Floats:
        """The inked pixels in each pixel column of each row."""
        return np.asarray(self._inside(self.inked).sum(axis=1, dtype=np.int32))

    def _whole(self) -> Image:
        """The pencil, with its strokes made whole where they cross print."""
        bridges = cv2.morphologyEx(self.inked, cv2.MORPH_CLOSE, _block(_odd(0.3), _odd(0.3)))
        return np.asarray(self.inked | (bridges & self._on_print), np.uint8)

    def long_strokes(self) -> list[list[Stroke]]:
        """Those of each row."""
        found: list[list[Stroke]] = []
        bands = self._inside(cv2.dilate(self.inked, _block(2, 3))).copy()
        bands[:, :, self._upright] = 1  # what touches an upright rule from both sides is one stroke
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
        _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(self._whole(), _block(2, 2)))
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

    def _along_the_rules(self, dark: Image, extent: Extent, left_out: Sequence[int]) -> tuple[Floats, Floats, Floats]:
        """For each rule and each step along it: the ink, where its middle lies, and its spread."""
        ink = np.maximum(dark[:, extent[0] : extent[1] : STEP].astype(np.float32) - FAINTEST / 2, 0) / self.strength
        for row in left_out:
            self._inside(ink)[row] = 0
        reach = round(REACH * ROW)
        bands = np.stack([ink[ROW * row - reach : ROW * row + reach + 1] for row in range(1, self.count)])
        offsets = np.arange(-reach, reach + 1, dtype=np.float32)
        mass = bands.sum(axis=1) + 1e-3
        middle = offsets @ bands / mass
        spread = np.sqrt(np.maximum(offsets**2 @ bands / mass - middle**2, 0))
        return mass, middle, spread

    def rules(self, extent: Extent, left_out: Sequence[int]) -> list[Rule]:
        """The rules between the rows, measured over `extent`. Ink in the rows `left_out` is none of theirs."""
        level = cv2.erode(cv2.dilate(self.dark, _block(2, 1)), _block(1, _odd(0.3)))
        mass, middle, spread = self._along_the_rules(level, extent, left_out)
        more = mass - np.median(mass, axis=0)
        excess, (low, high) = np.percentile(more, 30, axis=1), np.percentile(spread, (15, 75), axis=1)
        drift = np.diff(np.percentile(middle, (10, 90), axis=1), axis=0)[0]
        mass, middle, _ = self._along_the_rules(cv2.blur(self.dark, (STEP, 1)), extent, left_out)
        swings = np.percentile(np.abs(np.diff(middle)), 30, axis=1) > SWINGS
        wavy = np.percentile(mass - np.percentile(mass, 25, axis=0), 15, axis=1) * swings
        return [Rule(*map(float, each)) for each in zip(excess, high - low, drift, wavy, strict=True)]
