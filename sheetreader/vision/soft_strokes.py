"""Finds a second, softer group of strokes on a page: the back showing through, or a faint hand beside a firm one.

A stroke's crispness is how far it stands out from the pixels right beside it. What shows through is both paler and more
blurred than this side's writing, so the two form groups with few strokes between them.
"""

import cv2
import numpy as np

from sheetreader.vision.page_map import SHOWN, logarithm
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Floats, Image

FINE, WIDER = 0.8, 1.6  # pixels of the map: the two blurs whose difference is crispness
AROUND = np.ones((5, 5), np.uint8)  # a pixel counts as crisp as the crispest one in this square
CORE = 0.6  # of that, for a pixel in the middle of a stroke
POSSIBLY, SURELY = 40, 200  # of 255: the map's probabilities of pencil
FEWEST_PIXELS = 200  # of sure strokes, in the sample
FIRM = 0.9  # the quantile of their crispness that is surely of this side, however full the back is
PARTINGS = np.geomspace(0.15, 0.65, 14)  # of the firm strokes' crispness: where the groups may part
GAP = 1.2  # the factor on either side of a parting, within which a stroke is between the groups
LEAST_SOFT = 0.1  # of all strokes
MOST_BETWEEN = 0.3  # of the soft strokes


def _parting(crispness: Floats, pencil: Image) -> float | None:
    """The crispness under which these pixels of strokes are a group of their own, if any are."""
    sure = crispness[pencil > SURELY]
    if len(sure) < FEWEST_PIXELS:
        return None
    between = {}
    for parting in (PARTINGS * np.quantile(sure, FIRM)).tolist():
        if (soft := np.mean(crispness < parting)) > LEAST_SOFT:
            between[parting] = np.mean((parting / GAP < crispness) & (crispness < parting * GAP)) / soft
    best = min(between, key=between.__getitem__, default=None)
    return best if best and between[best] < MOST_BETWEEN else None


def soft_strokes(view: MappedView) -> Image | None:
    """For each pixel of the map, whether a stroke there is of the softer group. None if there is only one group."""
    pencil = view.map.pencil.pixels
    level = logarithm(cv2.resize(view.gray, pencil.shape[::-1]))
    ridges: Floats = cv2.GaussianBlur(level, (9, 9), WIDER)
    ridges -= cv2.GaussianBlur(level, (5, 5), FINE, dst=level)  # in place, to spare memory
    crispness, sample = cv2.dilate(ridges, AROUND, dst=level), np.s_[::2, ::2]
    clear_of_rules = cv2.dilate(view.map.rule.pixels, AROUND)[sample] < SHOWN
    cores = (pencil[sample] > POSSIBLY) & (ridges[sample] > CORE * crispness[sample]) & clear_of_rules
    parting = _parting(crispness[sample][cores], pencil[sample][cores])
    return None if parting is None else np.asarray(crispness < parting)
