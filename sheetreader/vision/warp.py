"""The map from the flattened sheet to the photo. Points are (x, y); images are (row, column)."""

from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Image = NDArray[Any]
Floats = NDArray[Any]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Span = tuple[float, float]  # along one axis

_MESH = 8  # pixels between the points at which a picture's map is computed exactly


def project(matrix: Floats, points: Floats) -> Floats:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / np.maximum(mapped[..., 2:], 1e-6))


def corners(box: Box) -> Floats:
    left, top, right, bottom = box
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def bounds(points: Floats) -> Box:
    (left, top), (right, bottom) = points.reshape(-1, 2).min(0), points.reshape(-1, 2).max(0)
    return float(left), float(top), float(right), float(bottom)


def grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def shrunk(image: Image, scale: float) -> Image:
    """The image at `scale` below 1, with no thin line lost. OpenCV's area mean is slow except at whole factors."""
    while scale < 0.55:
        image, scale = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * scale
    if scale < 0.8:
        image = cv2.GaussianBlur(image, (3, 3), 0.3 / scale)
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR)


def knot_weights(at: Floats, low: float, high: float, count: int) -> Floats:
    """Linear interpolation between `count` even knots, as a weight for each; constant beyond the ends."""
    place = np.clip((at - low) / (high - low), 0, 1) * (count - 1)
    return np.asarray(np.maximum(1 - np.abs(place[..., None] - np.arange(count)), 0))


def _between_knots(at: Floats, low: float, high: float, count: int) -> tuple[Floats, Floats]:
    """The knot before each place, and how far the place is towards the next."""
    place = np.minimum(np.maximum((at - low) * ((count - 1) / (high - low)), 0), count - 1 - 1e-9)
    before = place.astype(int)
    return before, place - before


@dataclass(frozen=True)
class Bend:
    """How far the rules of one direction stray from straight: knots (across, along) over a box (along, across)."""

    knots: Floats
    box: Box

    def __call__(self, along: Floats, across: Floats) -> Floats:
        rows, columns = self.knots.shape
        row, down = _between_knots(across, self.box[1], self.box[3], rows)
        column, right = _between_knots(along, self.box[0], self.box[2], columns)
        at, knots = row * columns + column, self.knots.ravel()
        upper, lower = (knots[i] + right * (knots[i + 1] - knots[i]) for i in (at, at + columns))
        return np.asarray(upper + down * (lower - upper))


@dataclass(frozen=True)
class Warp:
    """Flat points are turned, then bent as the paper is, then put in perspective."""

    perspective: Floats
    bends: tuple[Bend, Bend] | None = None  # of the level rules and of the upright ones
    turn: Floats = field(default_factory=lambda: np.eye(2))

    def to_photo(self, points: ArrayLike) -> Floats:
        flat = np.asarray(points, float) @ self.turn.T
        if self.bends:
            u, v = flat[..., 0], flat[..., 1]
            x = u + self.bends[1](v + self.bends[0](u, v), u)
            flat = np.stack([x, v + self.bends[0](x, v)], -1)
        return project(self.perspective, flat)

    def quarter_turned(self) -> "Warp":
        """The warp in which the flat point (x, y) is called (y, -x)."""
        return replace(self, turn=self.turn @ np.array([[0.0, -1], [1, 0]]))

    def rescaled(self, scale: ArrayLike) -> "Warp":
        """The warp with no bend, in which flat lengths are `scale` times as long; it may differ for x and y."""
        linear = np.eye(3)
        linear[:2, :2] = self.turn / np.asarray(scale)
        return Warp(self.perspective @ linear)

    def in_enlarged_photo(self, zoom: float) -> "Warp":
        enlarge = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2], [0, 0, 1]])
        return replace(self, perspective=enlarge @ self.perspective)

    def flatten(self, photo: Image, box: Box, scale: float = 1.0) -> Image:
        """The picture of `box`; its pixel (0, 0) is centred on the box's top left corner."""
        width, height = max(round((box[2] - box[0]) * scale), 1), max(round((box[3] - box[1]) * scale), 1)
        xs, ys = ((np.arange(-1, size // _MESH + 2) * _MESH + (_MESH - 1) / 2) / scale for size in (width, height))
        mesh = self.to_photo(np.stack(np.meshgrid(box[0] + xs, box[1] + ys), -1))
        step = float(np.linalg.norm(np.diff(mesh[len(ys) // 2], axis=0), axis=1).mean()) / _MESH
        if step > 1.3:  # thin rules would fall between the samples
            shrink = max(1.1 / step, 0.05)
            size, room = np.array(photo.shape[1::-1]), int(3 / shrink)
            low = np.clip(mesh.min((0, 1)) - room, 0, np.maximum(size - room, 0)).astype(int)
            high = np.maximum(np.minimum(mesh.max((0, 1)), size).astype(int), low) + room
            photo, mesh = shrunk(photo[low[1] : high[1], low[0] : high[0]], shrink), (mesh - low + 0.5) * shrink - 0.5
        dense = cv2.resize(np.clip(mesh, -1e4, 3e4).astype(np.float32), None, fx=_MESH, fy=_MESH)
        dense = dense[_MESH : _MESH + height, _MESH : _MESH + width]
        return cv2.remap(photo, dense, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
