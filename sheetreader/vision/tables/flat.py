"""A part of the sheet, flattened so that its rules run straight."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from sheetreader.vision.tables import lines
from sheetreader.vision.warp import Box, Image, Span, Warp, grown

FIT_MARGIN = 12  # flat pixels around a table in which its outer rules are sought


@dataclass(frozen=True)
class Flat:
    """The picture's pixel (0, 0) is the point (`left`, `top`) of the warp's flat frame."""

    picture: Image
    warp: Warp
    left: float
    top: float

    @property
    def box(self) -> Box:
        return self.left, self.top, self.left + self.picture.shape[1], self.top + len(self.picture)

    def columns(self, span: Span) -> slice:
        return slice(max(round(span[0] - self.left), 0), max(round(span[1] - self.left), 0))

    def rows(self, span: Span) -> slice:
        return slice(max(round(span[0] - self.top), 0), max(round(span[1] - self.top), 0))

    def quarter_turned(self) -> "Flat":
        """As `Warp.quarter_turned`."""
        picture = cv2.rotate(self.picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
        return Flat(picture, self.warp.quarter_turned(), self.top, 1 - self.box[2])

    def upside_down(self) -> "Flat":
        warp = self.warp.quarter_turned().quarter_turned()
        return Flat(cv2.rotate(self.picture, cv2.ROTATE_180), warp, 1 - self.box[2], 1 - self.box[3])


def quarter_turned(box: Box) -> Box:
    return box[1], -box[2], box[3], -box[0]


def straightened(ruled: Image, warp: Warp, box: Box, margin: float) -> Flat:
    """`box` and a margin around it, with the paper's bend taken out as the lines in `box` show it."""
    box = grown(box, FIT_MARGIN)
    view = warp.flatten(ruled, box)
    level = lines.fit_bend(lines.response(view), box)
    upright = lines.fit_bend(lines.response(cv2.transpose(view)), (box[1], box[0], box[3], box[2]))
    warp, box = replace(warp, bends=(level, upright)), grown(box, margin)
    return Flat(warp.flatten(ruled, box), warp, box[0], box[1])


def in_photo(flat: Flat, shape: tuple[int, ...]) -> Image:
    """1 where the picture shows the photo, and 0 beyond its border."""
    return flat.warp.flatten(np.pad(np.ones((shape[0] - 4, shape[1] - 4), np.uint8), 2), flat.box)
