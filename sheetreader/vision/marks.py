"""Finds which of the printed choices on a line was ticked or circled."""

from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.vision.warp import Floats, Image

INKED = 0.3  # of the print's darkness


@dataclass(frozen=True)
class Mark:
    place: int  # among the choices, from 0
    left: int  # where its words are, in pixels of the line
    right: int
    boxed: bool = False  # ticked in a box, not circled


def _squares(dark: Floats, height: float) -> list[tuple[int, int, int]]:
    """Tick boxes from left to right, as x, y and side."""
    level, upright = cv2.dilate(dark, np.ones((3, 1), np.uint8)), cv2.dilate(dark, np.ones((1, 3), np.uint8))
    found = []
    for side in range(int(0.85 * height), int(1.9 * height)):
        if side >= min(dark.shape):
            break
        h = cv2.erode(level, np.ones((1, side - 1), np.uint8), anchor=(0, 0))
        v = cv2.erode(upright, np.ones((side - 1, 1), np.uint8), anchor=(0, 0))
        score = np.minimum(
            np.minimum(h[:-side, 1:][:, : h.shape[1] - side], h[side:, 1:][:, : h.shape[1] - side]),
            np.minimum(v[1:, :-side][: len(v) - side], v[1:, side:][: len(v) - side]),
        )
        best, rows = score.max(0), score.argmax(0)
        found += [(float(best[x]), int(x), int(rows[x]), side) for x in np.flatnonzero(best > INKED)]
    squares: list[tuple[int, int, int]] = []
    for _, x, y, side in sorted(found, reverse=True):
        if all(abs(x - other[0]) > 1.3 * other[2] for other in squares):
            squares.append((x, y, side))
    return sorted(squares)


def _ticked(dark: Floats, squares: list[tuple[int, int, int]]) -> list[Mark]:
    ends = [x for x, _, _ in squares[1:]] + [dark.shape[1]]
    inks = [dark[y + s // 4 : y + s - s // 4 + 1, x + s // 4 : x + s - s // 4 + 1].mean() for x, y, s in squares]
    return [
        Mark(place, x + side + 2, end - 2, True)
        for place, ((x, _, side), end, ink) in enumerate(zip(squares, ends, inks, strict=True))
        if ink > min(inks) + max(0.05, 0.4 * (max(inks) - min(inks))) or min(inks) > 0.2
    ]


def runs(flags: Image) -> list[tuple[int, int]]:
    """The start and end of each stretch of set flags."""
    padded = np.concatenate([[False], flags, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _circled(dark: Floats, height: float) -> list[Mark]:
    """A ring shows as ink both above and below the print."""
    middle, ink = len(dark) / 2, (dark > INKED * 0.7).astype(np.uint8)
    gap = np.ones((1, int(0.45 * height) | 1), np.uint8)
    words = runs(
        cv2.morphologyEx(
            ink[int(middle - height / 2) : int(middle + height / 2)].max(0, keepdims=True), cv2.MORPH_CLOSE, gap
        )[0]
    )
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(ink, np.ones((2, 2), np.uint8)))
    marks: list[Mark] = []
    for x, y, width, tall, _ in sorted(stats[1:].tolist()):
        if tall > 1.55 * height and width > 1.1 * height and y < middle - height / 2 and y + tall > middle + height / 2:
            before = [word for word in words if word[1] < x and word[1] - word[0] > 0.3 * height]
            if not marks or x > marks[-1].right:
                marks.append(Mark(min(len(before), 1), x, x + width))
    return marks


def find_marks(dark: Floats, height: float) -> list[Mark]:
    """The marked choices. `dark` is the line after its label, centred on print `height` pixels high, with ink as 1."""
    squares = _squares(dark, height)
    return _ticked(dark, squares) if len(squares) > 1 else _circled(dark, height)
