"""The pixels that the stages look at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from sheetreader.model.reading import Quad
from sheetreader.vision.page_map import WIDEST_STROKE, PageMap, Plane, claimed, paper, times
from sheetreader.vision.warp import Floats, Image

HEAVY_RULE = 0.5  # the darkness, as a share of the paper's brightness, from which a rule has its full strength
GRAIN = 0.6  # the quantile of darkness that bare paper reaches
PALE_GAIN = 4  # makes a hairline as strong as a pale rule
PALEST_WEIGHT = 0.25  # of that strength, for the palest rule and for the edge of a band


@dataclass(frozen=True)
class View:
    """An upright photo, perhaps reduced."""

    gray: Image  # uint8 (rows, columns)
    size: tuple[int, int]  # width and height of the whole photo
    closer: Callable[[], Image] | None = None  # gives more of the photo's pixels, if there are more

    @classmethod
    def of(cls, gray: Image) -> "View":
        return cls(gray, (gray.shape[1], gray.shape[0]))

    @property
    def scale(self) -> float:
        return float(self.gray.shape[1] / self.size[0])

    def quad(self, points: Floats) -> Quad:
        """Corners in `gray` as corners in the whole photo."""
        return tuple((round(x, 1), round(y, 1)) for x, y in ((points + 0.5) / self.scale).tolist())


@dataclass(frozen=True, kw_only=True)
class MappedView(View):
    """A photo with the map of its page."""

    map: PageMap
    pale_print: bool = False  # whether the rules may be too pale for the map

    @cached_property
    def _paper(self) -> Image:
        return paper(self.gray, round(WIDEST_STROKE / self.map.rule.scale) | 1)

    @property
    def darkness(self) -> Image:
        """Of every stroke and line, on either side of the paper. A heavy rule has 255."""
        return cv2.divide(cv2.subtract(self._paper, self.gray), self._paper, scale=255 / HEAVY_RULE)

    @property
    def _steps(self) -> Image:
        """The changes in the tone of the paper itself, on the scale of `darkness`."""
        change = cv2.morphologyEx(self._paper, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
        return cv2.divide(change, self._paper, scale=255 / HEAVY_RULE)

    @cached_property
    def rules(self) -> Image:
        """The rules alone, light on black. Pale ones are fainter, as the squares of a paper are than lines drawn
        over them. The map must be sure of a pale one, which may be on the back of the page, and not of a dark one."""
        plane, size, darkness = self.map.rule.pixels, self.gray.shape[::-1], self.darkness
        weight = np.maximum(cv2.dilate(darkness, np.ones((5, 5), np.uint8)), round(255 * PALEST_WEIGHT))
        sure = times(cv2.resize(times(plane, plane), size), weight)
        possible = cv2.resize(claimed(plane * (plane > self.map.signs.pixels // 2)), size)
        band_edges = times(cv2.resize(plane, size), np.minimum(self._steps, round(255 * PALEST_WEIGHT)))
        rules = cv2.max(cv2.max(sure, band_edges), times(possible, times(darkness, darkness)))
        return cv2.max(rules, self._unclaimed_lines) if self.pale_print else rules

    @property
    def _unclaimed_lines(self) -> Image:
        """What is darker than the paper's grain, and neither written nor printed text."""
        darkness = cv2.blur(self.darkness, (3, 3))
        grain = int(np.quantile(darkness[::8, ::8], GRAIN))
        unclaimed = 255 - cv2.resize(claimed((self.map.signs | self.map.cover).pixels), self.gray.shape[::-1])
        return times(cv2.convertScaleAbs(np.maximum(darkness, grain) - grain, alpha=PALE_GAIN), unclaimed)

    @cached_property
    def front(self) -> Image:
        """The photo with only what is printed or written on this side of the paper."""
        return self.with_only(self.map.signs | self.map.rule)

    def with_only(self, marks: Plane) -> Image:
        """The photo with every other stroke and line lifted to the brightness of the paper around it."""
        unclaimed = 255 - cv2.resize(claimed(marks.pixels), self.gray.shape[::-1])
        return cv2.add(self.gray, times(cv2.subtract(self._paper, self.gray), unclaimed))
