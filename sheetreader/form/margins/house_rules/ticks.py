"""Tells how printed choices were marked: by a tick in a box, a ring, a line under one, or a stroke through one.

A word's rectangle reaches from its capitals' top to the line on which it stands.
"""

from typing import NamedTuple

import cv2
import numpy as np

from sheetreader.vision.ink.writing import Rect, Writing
from sheetreader.vision.runs import runs

SMALLEST_SIGN = 0.7  # of the capitals' height
LEAST_TICK = 3  # pixels of ink in the middle of a box


class Sign(NamedTuple):
    """A tick box, or a tick whose box is too pale to see."""

    filled: bool
    framed: bool  # it has the outline of a square or of a circle


def sign_in(writing: Writing, slot: Rect) -> Sign | None:
    """The widest thing that stands in `slot`, a stretch of a line of print, if it is as large as a tick box."""
    size = slot.height
    reach = max(size // 2, 10)  # a word without a tall letter seems smaller than its print is
    ink = writing.crop(writing.ink, Rect(slot.left, slot.top - reach, slot.right, slot.bottom + reach))
    left, right = max(runs(ink.max(0) > 0), key=lambda run: run[1] - run[0], default=(0, 0))
    top, bottom = max(runs(ink[:, left:right].max(1, initial=0) > 0), key=lambda run: run[1] - run[0], default=(0, 0))
    if min(right - left, bottom - top) < SMALLEST_SIGN * size:
        return None
    sign = ink[top:bottom, left:right]
    down, across = (round(0.3 * side) for side in sign.shape)
    sides = sign[:down].any(0), sign[-down:].any(0), sign[:, :across].any(1), sign[:, -across:].any(1)
    return Sign(
        int(sign[down:-down, across:-across].sum()) >= LEAST_TICK, bool(min(side.mean() for side in sides) > 0.7)
    )


def surrounded(writing: Writing, word: Rect) -> float:
    """The share of the word's width that has ink below it, and that above it, added: 2 in a ring, 1 on a line."""
    near, far = max(round(0.14 * word.height), 2), round(0.85 * word.height)
    above = Rect(word.left, word.top - far, word.right, word.top - near)
    below = Rect(word.left, word.bottom + near, word.right, word.bottom + far)
    return sum(
        float((writing.crop(writing.ink, band) | writing.crop(writing.rules, band)).any(0).mean())
        for band in (above, below)
    )


def struck(writing: Writing, word: Rect) -> float:
    """The darkness of the darkest unbroken stroke that runs through the word and beyond it, against the word's own."""
    reach, inset = round(0.45 * word.height), word.height // 5
    waist = Rect(word.left, word.top + 2 * inset, word.right, word.bottom - inset - 2)
    if writing.crop(writing.rules, waist).any(0).mean() > 0.7:  # so long and straight that it was taken for a rule
        return 1.0
    dark = writing.crop(writing.dark, Rect(word.left - reach, word.top + inset, word.right + reach, word.bottom - 1))
    sloping = cv2.dilate(dark, np.ones((word.height // 2 | 1, 1), np.uint8))
    length = word.width + round(0.3 * word.height)
    return float(cv2.erode(sloping, np.ones((1, length), np.uint8), borderValue=(0,)).max()) / max(int(dark.max()), 1)
