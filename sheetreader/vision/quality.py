"""How sharp and how dark the marks in a picture are."""

import cv2
import numpy as np

from sheetreader.vision.warp import Floats, Image

WIDEST_STROKE = 11  # pixels
STEEPEST = 0.998  # the quantile of slope from which a pixel belongs to an edge
MARKED = 0.98  # the quantile of darkness from which a pixel belongs to a mark


def _darkness(picture: Image) -> Floats:
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 0.5) + 15
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((WIDEST_STROKE,) * 2, np.uint8))
    return np.asarray((paper - smooth) / paper)


def contrast(picture: Image) -> float:
    """How much darker than their paper the darkest marks are, as a share of it."""
    return float(np.quantile(_darkness(picture)[::2, ::2], 0.995))


def softness(picture: Image) -> float:
    """The share of their darkness that marks keep under a slight blur: about 0.6 if they are sharp, and near 1 if they
    were blurred already."""
    dark = _darkness(picture)
    marks = dark >= np.quantile(dark[::2, ::2], MARKED)
    return float(cv2.GaussianBlur(dark, (0, 0), 1.2)[marks].sum() / (dark[marks].sum() + 1e-9))


def edge_softness(picture: Image) -> float:
    """The same for the steepest edges of a whole photo, such as those of the paper."""
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 0.5)
    before, after = (
        cv2.magnitude(cv2.Sobel(each, -1, 1, 0), cv2.Sobel(each, -1, 0, 1))
        for each in (smooth, cv2.GaussianBlur(smooth, (0, 0), 1.2))
    )
    edges = before >= np.quantile(before[::2, ::2], STEEPEST)
    return float(after[edges].sum() / (before[edges].sum() + 1e-9))
