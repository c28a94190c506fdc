"""Level lines that run through most of a flat picture of rules, though they may be too broken to follow."""

from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.vision.tables import lines
from sheetreader.vision.warp import Floats, Image

STRETCH = 63  # pixels in which a line is taken to be straight
COVER = 0.58  # the share of the stretches in which a line must show
FAINTEST = 0.02  # of a sure rule
WAVER = 5  # pixels by which a line drawn by hand may stray
DRAWN, WAVERING_COVER = 0.15, 0.75  # the least strength and cover of such a line
APART = 3  # pixels between two lines, at least


@dataclass(frozen=True)
class Line:
    at: float
    strength: float  # near 1 for a sure rule
    gap: float = 0.0  # where it is two lines with `at` between them, as between separate boxes

    def mirrored(self) -> "Line":
        return Line(-self.at, self.strength, self.gap)


def _column(size: int) -> Image:
    return np.ones((size, 1), np.uint8)


def level_response(rules: Image) -> Floats:
    """(row, stretch): how much a line shows."""
    stretches = max(rules.shape[1] // STRETCH, 1)
    return cv2.resize(lines.response(rules), (stretches, len(rules)), interpolation=cv2.INTER_AREA)


def lines_in(response: Floats, origin: float, cover: float = COVER) -> list[Line]:
    """The lines in a response, (row, stretch), whose first row lies at `origin`."""
    strength: Floats = np.quantile(cv2.dilate(response, _column(3)), 1 - cover, axis=1)
    wavering = np.quantile(cv2.dilate(response, _column(2 * WAVER + 1)), 1 - max(cover, WAVERING_COVER), axis=1)
    drawn = wavering > np.maximum(DRAWN, 2 * cv2.dilate(strength[:, None], _column(4 * WAVER + 1))[:, 0])
    strength = np.where(drawn, wavering, strength)
    sharp: Floats = np.minimum(response, 3 * strength[:, None]).mean(1)  # the dilation has flattened its peaks
    smoothed: Floats = cv2.GaussianBlur(sharp[:, None], (1, 0), 0, sigmaY=WAVER)[:, 0]
    sharp = np.where(drawn, smoothed, sharp)
    peaks = (sharp >= cv2.dilate(sharp[:, None], _column(2 * APART + 1))[:, 0]) & (strength > FAINTEST)
    found: list[Line] = []
    for row in np.flatnonzero(peaks[1:-1]) + 1:
        above, here, below = sharp[row - 1 : row + 2]
        at = origin + row + 0.5 * (above - below) / min(above - 2 * here + below, -1e-9)
        if not found or at - found[-1].at > APART:
            found.append(Line(float(at), float(strength[row])))
    return found
