"""Cuts a cell out of the photo by its four corners."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.recognition.strip import HEIGHT, MARGIN_X, MARGIN_Y, STROKE, darkness, inside, width_for
from sheetreader.vision.warp import Box, Floats, Image, Warp, corners

BLANK = 0.05  # ink strength below which a cell is not worth a look


@dataclass(frozen=True)
class Patch:
    """A cell: its corners in the picture, and its width over its height on the paper."""

    quad: Floats
    aspect: float

    @classmethod
    def of(cls, warp: Warp, box: Box) -> "Patch":
        return cls.all_of(warp, [box])[0]

    @classmethod
    def all_of(cls, warp: Warp, boxes: Sequence[Box]) -> list["Patch"]:
        quads = warp.to_photo(np.reshape([corners(box) for box in boxes], (-1, 4, 2)))
        return [cls(quad, (box[2] - box[0]) / (box[3] - box[1])) for quad, box in zip(quads, boxes, strict=True)]


def cut(gray: Image, patch: Patch, stretch: float = 1.0, zoom: float = 1.0) -> Image:
    """The cell as a strip with its margins; optionally wider or taller."""
    width = width_for(patch.aspect * stretch)
    fine = int(np.clip(np.ceil(np.linalg.norm(patch.quad[3] - patch.quad[0]) / HEIGHT), 1, 4))
    margin = HEIGHT / 2 - (HEIGHT / 2 - MARGIN_Y) * zoom
    target = corners((MARGIN_X, margin, width - MARGIN_X, HEIGHT - margin)) * fine - 0.5
    matrix = cv2.getPerspectiveTransform(patch.quad.astype(np.float32), target.astype(np.float32))
    smoothing = cv2.INTER_LINEAR if fine > 1 else cv2.INTER_CUBIC
    size = width * fine, HEIGHT * fine
    strip = cv2.warpPerspective(gray, matrix, size, flags=smoothing, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(strip, (width, HEIGHT), interpolation=cv2.INTER_AREA)


def strength(strip: Image) -> float:
    """The darkness of the cell's strokes above the paper's grain. The grain is taken from the lightest pixels, since
    in a small or crowded cell most are ink."""
    dark = np.sort(inside(np.asarray(cv2.blur(darkness(strip), (2, 2)), np.float32)))
    lightest, light = dark[len(dark) // 10], dark[3 * len(dark) // 10]
    return float(dark[-STROKE] - light - 2.4 * (light - lightest))
