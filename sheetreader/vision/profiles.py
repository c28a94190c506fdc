"""Level lines that run through most of a picture: rules of any kind, and the edges of bands and boxes.

Medians along the line leave writing out, and bring out what is too pale or too broken to follow.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.vision.warp import Floats, Image

GRAIN = 9  # pixels over which dots and dashes are averaged
STRETCH = 7  # grains in a stretch, in which a line is taken to be straight
THICKEST_RULE = 7  # pixels; anything wider is a band
EDGE_WEIGHT = 0.5  # of a step in brightness, against a rule as deep
TALLEST_DOT = 4  # pixels, of a dotted rule
BUSY_WEIGHT = 3.0  # of the strokes in a stretch, against its darkness
COVER = 0.58  # the share of the stretches in which a line must show
FAINTEST = 0.005  # share of the paper's brightness
WAVER = 5  # pixels by which a line drawn by hand may stray
DRAWN, WAVERING_COVER = 0.06, 0.75  # the least strength and cover of such a line
APART = 3  # pixels between two lines, at least


@dataclass(frozen=True)
class Line:
    at: float
    strength: float  # how much darker than the paper, as a share of it
    gap: float = 0.0  # where it is two lines with `at` between them, as between separate boxes

    def mirrored(self) -> "Line":
        return Line(-self.at, self.strength, self.gap)


def _column(size: int) -> Image:
    return np.ones((size, 1), np.uint8)


def line_response(tones: Floats) -> Floats:
    """For each column of brightnesses, how much each place in it looks like a rule or the edge of a band."""
    smooth = cv2.GaussianBlur(tones.astype(np.float32), (1, 3), 0) + 15
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, _column(THICKEST_RULE + 2))
    bands = cv2.morphologyEx(paper, cv2.MORPH_OPEN, _column(5))
    step = np.abs(cv2.filter2D(bands, -1, np.array([[-0.4], [-0.6], [0], [0.6], [0.4]])))
    return np.asarray(np.maximum((paper - smooth) / paper, EDGE_WEIGHT * step / cv2.dilate(bands, _column(5))))


def _by_stretch(picture: Image) -> Floats:
    """(row, stretch): the median of each stretch of each row."""
    count = max(picture.shape[1] // (GRAIN * STRETCH), 1)
    centres = np.linspace(0, picture.shape[1] - 1, 2 * count * STRETCH + 1)[1::2].astype(int)
    grains = cv2.boxFilter(picture, cv2.CV_32F, (GRAIN, 1)).take(centres, axis=1)
    return np.asarray(np.sort(grains.reshape(len(picture), count, STRETCH), axis=2)[..., STRETCH // 2])


def level_response(picture: Image) -> Floats:
    """(row, stretch): how much a line shows. A line of small print is dark too, but full of upright strokes."""
    tones = _by_stretch(picture)
    edges = cv2.convertScaleAbs(cv2.Sobel(picture, cv2.CV_16S, 1, 0, ksize=1))
    busy = _by_stretch(cv2.erode(edges, _column(TALLEST_DOT + 1)))
    busy = cv2.dilate(np.maximum(busy - 2 * np.median(busy, 0), 0), _column(2 * THICKEST_RULE - 3))
    return np.asarray(np.maximum(line_response(tones) - BUSY_WEIGHT * busy / (tones + 15), 0))


def lines_in(response: Floats, origin: float, cover: float = COVER) -> list[Line]:
    """The lines in a response, (row, stretch), whose first row lies at `origin`."""
    strength: Floats = np.quantile(cv2.dilate(response, _column(3)), 1 - cover, axis=1)
    least = max(FAINTEST, 2.5 * float(np.quantile(strength, 0.4)))
    wavering = np.quantile(cv2.dilate(response, _column(2 * WAVER + 1)), 1 - max(cover, WAVERING_COVER), axis=1)
    drawn = wavering > np.maximum(DRAWN, 2 * cv2.dilate(strength[:, None], _column(4 * WAVER + 1))[:, 0])
    strength = np.where(drawn, wavering, strength)
    sharp: Floats = np.minimum(response, 3 * strength[:, None]).mean(
        1
    )  # the dilation has flattened the peaks of `strength`
    smoothed: Floats = cv2.GaussianBlur(sharp[:, None], (1, 0), 0, sigmaY=WAVER)[:, 0]
    sharp = np.where(drawn, smoothed, sharp)
    peaks = (sharp >= cv2.dilate(sharp[:, None], _column(2 * APART + 1))[:, 0]) & (strength > least)
    found: list[Line] = []
    for row in np.flatnonzero(peaks[1:-1]) + 1:
        above, here, below = sharp[row - 1 : row + 2]
        at = origin + row + 0.5 * (above - below) / min(above - 2 * here + below, -1e-9)
        if not found or at - found[-1].at > APART:
            found.append(Line(float(at), float(strength[row])))
    return found


def along_lines(picture: Image, rows: list[int], slack: int) -> Floats:
    """(line, x): how much a line shows within `slack` pixels of each of these rows of the picture."""
    reach = THICKEST_RULE + slack
    window = np.clip(np.add.outer(np.arange(-reach, reach + 1), rows), 0, len(picture) - 1)
    tones = cv2.blur(picture[window].reshape(len(window), -1).astype(np.float32), (GRAIN, 1))
    return np.asarray(line_response(tones)[reach - slack : reach + slack + 1].max(0).reshape(len(rows), -1))


def runs(flags: Image, bridge: float = 0) -> list[tuple[int, int]]:
    """The start and end of each stretch of set flags, across gaps of up to `bridge`."""
    padded = np.concatenate([[False], flags, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    starts, ends = edges[::2], edges[1::2]
    apart = starts[1:] - ends[:-1] > bridge
    return list(
        zip(
            [*starts[:1].tolist(), *starts[1:][apart].tolist()],
            [*ends[:-1][apart].tolist(), *ends[-1:].tolist()],
            strict=True,
        )
    )
