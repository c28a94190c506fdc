"""The stock recogniser's second opinion on the digits of an unsure cell. It only chooses among our own readings."""

import re

import numpy as np

from sheetreader.reading import ctc, stock
from sheetreader.reading.strip import MARGIN_X, MARGIN_Y
from sheetreader.vision.warp import Floats, Image

WEIGHT = 0.3
FLOOR = 0.003  # the least that it can make of a reading, beside its favourite
WIDEST = 130  # pixels of writing; on longer lists it costs much and helps little
_DIGITS = "_0123456789"
_LOOKALIKES = tuple(zip("OoDlI|ZzSsbGBgq", "000111225566899", strict=True))


def _writing(strip: Image, frames: Floats) -> Image | None:
    """The part of the cell that holds its one short line."""
    first, second = (np.flatnonzero(line[:, 0] < 0.9) * (strip.shape[1] // len(line)) for line in frames)
    if len(second) or not len(first) or first[-1] - first[0] > WIDEST:
        return None
    left, right = max(first[0] - 40, MARGIN_X + 2), min(first[-1] + 44, strip.shape[1] - MARGIN_X - 2)
    return strip[MARGIN_Y + 1 : -MARGIN_Y - 1, left:right]


def reweighed(texts: dict[str, float], strip: Image, frames: Floats) -> dict[str, float]:
    digits = {text: re.sub(r"\D", "", text) for text in texts}
    options, picture = sorted(set(digits.values())), _writing(strip, frames)
    scribbled = sum(p for text, p in texts.items() if "#" in text or "?" in text) > 0.5
    if len(options) < 2 or picture is None or scribbled:
        return texts
    theirs = stock.frames(picture, _DIGITS, _LOOKALIKES)
    theirs[:, 0] = np.maximum(1 - theirs[:, 1:].sum(1), 0)
    fits = ctc.likelihoods(theirs, [[int(digit) + 1 for digit in option] for option in options])
    fits = (fits + FLOOR) ** WEIGHT
    fit = dict(zip(options, fits.tolist(), strict=True))
    unlisted = max(1 - sum(texts.values()), 0) * FLOOR**WEIGHT
    weights = {text: p * fit[digits[text]] for text, p in texts.items()}
    total = sum(weights.values()) + unlisted
    return {text: weight / total for text, weight in weights.items()}
