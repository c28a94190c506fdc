"""Where words stand in a flat picture, printed or written, dark on light or light on dark."""

import itertools
from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.vision.runs import runs
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Box, Floats, Image, Span, Warp

LETTERS_APART = 0.2  # pitches of the rows, at most, in one word
FAINTEST_STROKE = 0.04  # change in brightness across two pixels, as a share of the paper's
PERHAPS_A_SIGN = 50  # of 255, on the map of the page
LOWEST_TEXT = 5  # flat pixels
LINE_HEIGHT = 48  # pixels of a line that is cut out for reading
CAPITALS = 0.6  # the share of that height which the words fill
SPACE = 14  # pixels left between the words of such a line


def _upright_edges(view: MappedView, warp: Warp, box: Box) -> Image:
    """1 on those of letters and digits. The map is vague about light print on a dark band, and the photo is not."""
    smooth = cv2.GaussianBlur(warp.flatten(view.gray, box), (3, 3), 0.6)
    edges = cv2.convertScaleAbs(cv2.Sobel(smooth, cv2.CV_16S, 1, 0, ksize=1))
    least = cv2.max(
        cv2.convertScaleAbs(cv2.dilate(smooth, np.ones((5, 7), np.uint8)), alpha=FAINTEST_STROKE),
        cv2.dilate(edges, np.ones((9, 9), np.uint8)) // 3,
    )
    page = view.map.flattened(warp, box)
    signs, rule = (cv2.dilate(plane.pixels, np.ones((1, 3), np.uint8)) for plane in (page.signs, page.rule))
    return np.asarray((edges > least) & (signs > np.maximum(rule, PERHAPS_A_SIGN)), np.uint8)


def words_in(view: MappedView, warp: Warp, box: Box, pitch: float) -> list[Box]:
    """The boxes of words and numbers, in the flat frame."""
    if box[2] <= box[0] or box[3] <= box[1]:
        return []
    upright = cv2.morphologyEx(_upright_edges(view, warp, box), cv2.MORPH_OPEN, np.ones((2, 1), np.uint8))
    joined = cv2.morphologyEx(upright, cv2.MORPH_CLOSE, np.ones((1, int(LETTERS_APART * pitch) | 1), np.uint8))
    x0, y0 = box[:2]
    return [
        (x0 + x, y0 + y, x0 + x + width, y0 + y + height)
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
        if height >= LOWEST_TEXT and width >= max(0.5 * height, LOWEST_TEXT)
    ]


@dataclass(frozen=True)
class TextLine:
    """A line of words without the room between them, since reading costs by the pixel."""

    picture: Image  # dark on light, LINE_HEIGHT high
    places: Floats  # the flat x of each column

    @property
    def pieces(self) -> list[tuple[int, int]]:
        """The columns at which each stretch begins and ends that was not cut."""
        steps = np.diff(self.places)
        cuts = np.flatnonzero(steps > 3 * np.quantile(steps, 0.8)) + 1
        return list(itertools.pairwise([0, *cuts.tolist(), len(self.places)]))

    def mirrored(self) -> "TextLine":
        return TextLine(cv2.flip(self.picture, 1), -self.places[::-1])


def _dark_on_light(piece: Image) -> Image:
    middle = piece[LINE_HEIGHT // 5 : -LINE_HEIGHT // 5]
    darkest, usual, lightest = np.quantile(middle, (0.02, 0.5, 0.98))
    ground = np.median(piece[[LINE_HEIGHT // 8, LINE_HEIGHT // 6, -LINE_HEIGHT // 6, -LINE_HEIGHT // 8]])
    ground = (ground + usual) / 2
    ink = lightest if lightest - ground > ground - darkest else darkest
    depth = (piece - ground) / (ink - ground if abs(ink - ground) > 8 else -8)
    return np.asarray(230 - 200 * np.clip(depth, -0.1, 1.1), np.uint8)


def cut_line(gray: Image, warp: Warp, words: list[Box], down: Span) -> TextLine:
    """The words, which stand about between the heights `down`, side by side."""
    scale, middle = CAPITALS * LINE_HEIGHT / (down[1] - down[0]), (down[0] + down[1]) / 2
    left, right = min(word[0] for word in words) - 4, max(word[2] for word in words) + 4
    band = warp.flatten(gray, (left, middle - LINE_HEIGHT / 2 / scale, right, middle + LINE_HEIGHT / 2 / scale), scale)
    step = (right - left) / band.shape[1]
    xs = left + step * np.arange(band.shape[1])
    inked = np.any([(word[0] - 3 < xs) & (xs < word[2] + 3) for word in words], axis=0)
    pictures, places = [], []
    for start, end in runs(inked, SPACE):
        pictures.append(np.pad(_dark_on_light(band[:, start:end]), ((0, 0), (SPACE // 2,) * 2), constant_values=230))
        places.append(np.pad(xs[start:end], SPACE // 2, "edge"))
    return TextLine(np.hstack(pictures), np.concatenate(places))
