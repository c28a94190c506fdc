"""The map of the page: what each pixel of a photo shows. Folds, shadows, erasures and show-through are bare paper."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from sheetreader.vision.warp import Box, Floats, Image, Warp

LIGHT_REACH = 49  # pixels over which the network's input is evened out
SHOWN = 127  # of 255: from this probability on, a plane counts as showing its kind of thing
CLAIMED = 64  # of 255: from this probability of being a mark, a pixel keeps all its darkness
WIDEST_STROKE = 11  # pixels of the map; a wider dark patch is shading, or a shadow
TOUCHING = np.ones((5, 5), np.uint8)  # pixels of the map, around one
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 12)


def logarithm(gray: Image) -> Floats:
    """In it, a mark is as deep in the shade as in the light."""
    return cv2.LUT(gray, _LOGARITHM)


def network_input(gray: Image, gain: float = 1.0) -> Floats:
    """Each pixel's brightness against that around it, so that the light's strength drops out."""
    level = 5 * gain * logarithm(gray)
    return np.asarray(np.clip(level - cv2.blur(level, (LIGHT_REACH, LIGHT_REACH)), -4, 4))


@dataclass(frozen=True)
class Plane:
    """The probability of one kind of thing, for a picture that may be larger than the plane."""

    pixels: Image  # uint8 (rows, columns), of 255
    scale: float  # its pixels to one of the picture

    def __or__(self, other: "Plane") -> "Plane":
        return Plane(cv2.max(self.pixels, other.pixels), self.scale)

    def within(self, mask: Image) -> "Plane":
        return Plane(self.pixels * mask, self.scale)

    def clear_of(self, other: "Plane") -> "Plane":
        """Less what touches the things that the other shows."""
        return self.within(cv2.dilate(other.pixels, TOUCHING) <= SHOWN)

    def sure_from(self, level: int) -> "Plane":
        """Certain where this is more probable than the level, and empty elsewhere."""
        return Plane(cv2.threshold(self.pixels, level, 255, cv2.THRESH_BINARY)[1], self.scale)

    def flatten(self, warp: Warp, box: Box, scale: float = 1.0) -> Image:
        """As `Warp.flatten` of the picture."""
        return warp.in_enlarged_photo(self.scale).flatten(self.pixels, box, scale)


@dataclass(frozen=True)
class PageMap:
    """A pixel may be several of these at once, as where a digit crosses a rule."""

    pencil: Plane  # or pen
    rule: Plane  # or the edge of a shaded band
    text: Plane  # printed, with tick boxes and suits
    cover: Plane  # whatever lies on the paper or beside it, and glare

    @cached_property
    def signs(self) -> Plane:
        """Written or printed. A neat digit can look like print, so this tells more surely that a cell is empty."""
        return self.pencil | self.text

    @property
    def planes(self) -> tuple[Plane, ...]:
        return self.pencil, self.rule, self.text, self.cover

    def flattened(self, warp: Warp, box: Box, scale: float = 1.0) -> "PageMap":
        """The map of the picture that `Warp.flatten` gives."""
        together = Plane(cv2.merge([plane.pixels for plane in self.planes]), self.rule.scale)  # as quick as one
        return PageMap(*(Plane(pixels, 1) for pixels in cv2.split(together.flatten(warp, box, scale))))

    def of_enlarged_picture(self, zoom: float) -> "PageMap":
        return PageMap(*(replace(plane, scale=plane.scale / zoom) for plane in self.planes))


def paper(gray: Image, widest_stroke: int = WIDEST_STROKE) -> Image:
    """The brightness that each pixel would have with no stroke on it."""
    return cv2.morphologyEx(cv2.blur(gray, (3, 3)), cv2.MORPH_CLOSE, np.ones((widest_stroke,) * 2, np.uint8))


def times(one: Image, other: Image) -> Image:
    """The product of two shares of 255."""
    return cv2.multiply(one, other, scale=1 / 255)


def claimed(marks: Image) -> Image:
    """Of 255, how much of each pixel's darkness is owed to these marks. Their soft edges are."""
    return cv2.blur(cv2.convertScaleAbs(cv2.dilate(marks, np.ones((3, 3), np.uint8)), alpha=255 / CLAIMED), (3, 3))
