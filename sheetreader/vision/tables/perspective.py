"""Finds the places where a table may lie, and the perspective of each."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from sheetreader.vision.tables import segments
from sheetreader.vision.warp import Box, Floats, Image, Warp, bounds, project, shrunk

FLAT_SIDE = 1000.0  # a table's mean side in the flat frame, which sets the scale of all later thresholds
FOCAL_LENGTH = 0.8  # of a phone's main camera, in longer sides; it only sets the flat frame's aspect
MOST_ENLARGEMENT = 2.5
FEWEST_SEGMENTS = 6
STEEPEST = 0.85  # the sine of a direction's angle out of the picture; no sheet is photographed flatter
AGREEING, IN_LINE = 0.02, 0.06  # radians by which a segment may miss a direction: to vote for it, and to belong
STACK_CORE = (0.12, 0.88)  # the quantiles of a stack's points that are surely on its table


@dataclass(frozen=True)
class Seed:
    """A likely table: a warp that makes its rules level and upright, and its extent in that flat frame."""

    warp: Warp
    box: Box
    weight: float  # against the other seeds of one search
    points: Floats  # in the photo, on its rules


def _camera(shape: tuple[int, ...]) -> Floats:
    focal = FOCAL_LENGTH * max(shape)
    return np.array([[focal, 0, shape[1] / 2], [0, focal, shape[0] / 2], [0, 0, 1]])


def _rays(points: Floats, shape: tuple[int, ...]) -> Floats:
    return np.concatenate([project(np.linalg.inv(_camera(shape)), points), np.ones((*points.shape[:-1], 1))], -1)


def _direction(rays: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The direction in space that most segments share, and which do. `rays` holds the segments' ends, (N, 2, 3)."""
    planes = np.cross(rays[:, 0], rays[:, 1])
    planes /= np.linalg.norm(planes, axis=1, keepdims=True)
    pairs = np.random.default_rng(0).choice(len(planes), (150, 2), p=weights / weights.sum())
    guesses = np.concatenate([np.cross(planes[pairs[:, 0]], planes[pairs[:, 1]]), rays[:20, 1] - rays[:20, 0]])
    guesses = guesses[np.linalg.norm(guesses, axis=1) > 1e-3]
    guesses /= np.linalg.norm(guesses, axis=1, keepdims=True)
    guesses = guesses[np.abs(guesses[:, 2]) < STEEPEST]
    best = guesses[(np.exp(-((guesses @ planes.T / AGREEING) ** 2)) @ weights).argmax()]
    for _ in range(4):
        trust = weights / (1 + (planes @ best / AGREEING) ** 2) ** 2
        scatter = (planes * trust[:, None]).T @ planes + np.diag([0, 0, 1e-5 * trust.sum()])
        best = np.linalg.eigh(scatter)[1][:, 0]
    return best, np.abs(planes @ best) < IN_LINE


def _seed(right: Floats, down: Floats, points: Floats, shape: tuple[int, ...], weight: float) -> Seed | None:
    """The plane of two directions in space, at the scale at which `points` of the photo fill the flat frame."""
    camera = _camera(shape)
    perspective = camera @ np.stack([right, down, _rays(points, shape).mean(0)], 1)
    if np.linalg.det(perspective) < 0.1 * camera[0, 0] ** 2:  # seen edge on
        return None
    flat = project(np.linalg.inv(perspective), points)
    size = np.ptp(flat, axis=0)
    if not 0 < size.max() < min(10, 20 * size.min()):  # endless, or a sliver
        return None
    scale = min(FLAT_SIDE / np.sqrt(size.prod()), 2 * FLAT_SIDE / size.max(), MOST_ENLARGEMENT * camera[0, 0])
    return Seed(Warp(perspective @ np.diag([1 / scale, 1 / scale, 1])), bounds(flat * scale), weight, points)


def _as_photographed(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The two directions as those nearest to the photo's right and down."""
    right, down = sorted((one, other), key=lambda direction: abs(direction[1]) - abs(direction[0]))
    return right * np.sign(right[0]), down * np.sign(down[1])


def _crossing_seed(pieces: Floats, crossings: Floats, shape: tuple[int, ...]) -> Seed | None:
    rays, weights = _rays(pieces, shape), segments.lengths(pieces) * np.minimum(crossings.sum(1), 4)
    first, in_first = _direction(rays, weights)
    others = crossings[in_first].any(0) & ~in_first
    if others.sum() < 2:
        return None
    second, in_second = _direction(rays[others], weights[others])
    ends = np.concatenate([pieces[in_first], pieces[others][in_second]]).reshape(-1, 2)
    seed = _seed(*_as_photographed(first, second), ends, shape, int(crossings.sum()) // 2)
    return seed and replace(seed, points=pieces.mean(1))


def _stack_seed(pieces: Floats, shape: tuple[int, ...]) -> Seed | None:
    """Parallel lines tell only their own direction; the other is taken to lie in the picture's plane."""
    lengths = segments.lengths(pieces)
    along, agreeing = _direction(_rays(pieces, shape), lengths)
    if agreeing.sum() < FEWEST_SEGMENTS:
        return None
    across = np.cross([0, 0, 1], along)
    points = np.linspace(pieces[agreeing, 0], pieces[agreeing, 1], 3).reshape(-1, 2)
    weight = float(lengths[agreeing].sum())
    seed = _seed(*_as_photographed(along, across / np.linalg.norm(across)), points, shape, weight)
    if seed is None:
        return None
    flat = project(np.linalg.inv(seed.warp.perspective), points)
    return replace(seed, box=bounds(np.quantile(flat, STACK_CORE, axis=0)))


def _segments(rules: Image, side: int) -> tuple[Floats, Floats]:
    """In a copy with `side` pixels along its longer side, and the same in the photo."""
    scale = min(side / max(rules.shape), 2)
    small = shrunk(rules, scale) if scale < 1 else cv2.resize(rules, None, fx=scale, fy=scale)
    pieces = segments.rule_segments(small)
    return pieces, (pieces + 0.5) / scale - 0.5


def _heaviest_first(seeds: list[Seed | None]) -> list[Seed]:
    return sorted(filter(None, seeds), key=lambda seed: -seed.weight)


def _is_sliver(rules: Image, side: int) -> bool:
    return bool(min(rules.shape) * min(side / max(rules.shape), 2) < segments.SHORTEST_SEGMENT)


def crossing_seeds(rules: Image, side: int) -> list[Seed]:
    """Where rules cross, weighed by their crossings. The search sees `side` pixels along the longer side."""
    if _is_sliver(rules, side):
        return []
    pieces, in_photo = _segments(rules, side)
    crossings = segments.crossings(pieces)
    groups = [group for group in segments.connected(crossings) if len(group) >= FEWEST_SEGMENTS]
    return _heaviest_first([_crossing_seed(in_photo[g], crossings[np.ix_(g, g)], rules.shape) for g in groups])


def stack_seeds(rules: Image, side: int) -> list[Seed]:
    """Where rules, bands or boxes lie one under another, weighed by their length."""
    if _is_sliver(rules, side):
        return []
    pieces, in_photo = _segments(rules, side)
    groups = [group for group in segments.connected(segments.stacked(pieces)) if len(group) >= 2 * FEWEST_SEGMENTS]
    return _heaviest_first([_stack_seed(in_photo[group], rules.shape) for group in groups])


def seed_from_corners(quad: Floats, shape: tuple[int, ...]) -> Seed | None:
    """The seed of a table from its four corners, clockwise from the one that is to be its top left."""
    rays = _rays(quad, shape)
    directions = []
    for one, other in (((0, 1), (3, 2)), ((0, 3), (1, 2))):
        direction = np.cross(np.cross(*rays[list(one)]), np.cross(*rays[list(other)]))
        start, end = rays[list(one)]
        onward = (direction[:2] - direction[2] * start[:2]) @ (end - start)[:2]
        directions.append(direction * np.sign(onward) / (np.linalg.norm(direction) + 1e-12))
    return _seed(directions[0], directions[1], quad, shape, 1)
