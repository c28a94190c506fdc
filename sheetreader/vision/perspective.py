"""Finds the places where ruled lines cross, and the perspective of each."""

from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.vision.warp import Box, Floats, Image, Warp, bounds, project, shrunk

FLAT_SIDE = 1000.0  # a table's mean side in the flat frame, which sets the scale of all later thresholds
FOCAL_LENGTH = 0.8  # of a phone's main camera, in longer sides; it only sets the flat frame's aspect
MOST_ENLARGEMENT = 2.5
FAINTEST_RULE = 0.025  # darker than the paper by this share
SHORTEST_SEGMENT = 45
MOST_SEGMENTS = 900


@dataclass(frozen=True)
class Seed:
    """A likely table: a warp that makes its rules level and upright, and its extent in that flat frame."""

    warp: Warp
    box: Box
    crossings: int
    points: Floats  # in the photo, on its rules


def _segments(gray: Image) -> Floats:
    """Straight pieces of thin dark lines, (N, 2 ends, 2), longest first."""
    smooth = cv2.GaussianBlur(gray.astype(np.float32), (0, 0), 0.8)
    found = []
    for across in ((3, 1), (1, 3)):
        along = cv2.blur(smooth, across)
        paper = cv2.morphologyEx(along, cv2.MORPH_CLOSE, np.ones([4 * side - 3 for side in across], np.uint8))
        dark = (paper - along) / (paper + 25)
        crest = (dark >= 0.8 * cv2.dilate(dark, np.ones(across, np.uint8))) & (dark > FAINTEST_RULE)
        _, parts, stats, _ = cv2.connectedComponentsWithStats(crest.astype(np.uint8))
        long_enough = stats[:, cv2.CC_STAT_WIDTH if across[0] == 3 else cv2.CC_STAT_HEIGHT] >= 20
        long_enough[0] = False
        mask = long_enough.astype(np.uint8)[np.asarray(parts, np.int32)]
        pieces = cv2.HoughLinesP(mask, 1, np.pi / 240, 40, None, SHORTEST_SEGMENT, maxLineGap=4)
        if pieces is not None:
            found.append(pieces.reshape(-1, 2, 2))
    segments = np.concatenate(found).astype(float) if found else np.zeros((0, 2, 2))
    return segments[np.argsort(-np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1), kind="stable")[:MOST_SEGMENTS]]


def _crossings(segments: Floats) -> Floats:
    """(N, N): which segments cross or meet at a wide angle. Wood grain has many segments but no crossings."""
    start, step = segments[:, 0], segments[:, 1] - segments[:, 0]
    length = np.linalg.norm(step, axis=1)
    x, y = (step / length[:, None]).T
    sine = np.outer(x, y) - np.outer(y, x)
    wide = np.abs(sine) > 0.8
    offset = start[None] - start[:, None]
    along = (offset[..., 0] * y - offset[..., 1] * x) / np.where(wide, sine, 1)
    reaches = (along > -8) & (along < length[:, None] + 8)
    return np.asarray(wide & reaches & reaches.T)


def connected(links: Floats) -> list[Floats]:
    """The groups of indices that a symmetric boolean matrix joins, leaving out those with no link."""
    left, groups = links.any(1), []
    while left.any():
        group = np.arange(len(links)) == left.argmax()
        while ((wider := group | links[group].any(0)) != group).any():
            group = wider
        groups.append(np.flatnonzero(group))
        left &= ~group
    return groups


def _direction(rays: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The direction in space that most segments share, and which do. `rays` holds the segments' ends, (N, 2, 3)."""
    planes = np.cross(rays[:, 0], rays[:, 1])
    planes /= np.linalg.norm(planes, axis=1, keepdims=True)
    pairs = np.random.default_rng(0).choice(len(planes), (150, 2), p=weights / weights.sum())
    guesses = np.concatenate([np.cross(planes[pairs[:, 0]], planes[pairs[:, 1]]), rays[:20, 1] - rays[:20, 0]])
    guesses = guesses[np.linalg.norm(guesses, axis=1) > 1e-3]
    guesses /= np.linalg.norm(guesses, axis=1, keepdims=True)
    guesses = guesses[np.abs(guesses[:, 2]) < 0.85]  # no sheet is photographed that flat
    best = guesses[(np.exp(-((guesses @ planes.T / 0.02) ** 2)) @ weights).argmax()]
    for _ in range(4):
        trust = weights / (1 + (planes @ best / 0.02) ** 2) ** 2
        scatter = (planes * trust[:, None]).T @ planes + np.diag([0, 0, 1e-5 * trust.sum()])
        best = np.linalg.eigh(scatter)[1][:, 0]
    return best, np.abs(planes @ best) < 0.06


def _seed(segments: Floats, crossings: Floats, shape: tuple[int, ...]) -> Seed | None:
    focal = FOCAL_LENGTH * max(shape)
    camera = np.array([[focal, 0, shape[1] / 2], [0, focal, shape[0] / 2], [0, 0, 1]])
    rays = np.concatenate([project(np.linalg.inv(camera), segments), np.ones((len(segments), 2, 1))], 2)
    weights = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1) * np.minimum(crossings.sum(1), 4)
    first, in_first = _direction(rays, weights)
    others = crossings[in_first].any(0) & ~in_first
    if others.sum() < 2:
        return None
    second, in_second = _direction(rays[others], weights[others])
    right, down = sorted((first, second), key=lambda d: abs(d[1]) - abs(d[0]))
    right, down = right * np.sign(right[0]), down * np.sign(down[1])
    ends = np.concatenate([rays[in_first], rays[others][in_second]]).reshape(-1, 3)
    perspective = camera @ np.stack([right, down, ends.mean(0)], 1)
    if np.linalg.det(perspective) < 0.1 * focal**2:
        return None
    flat = project(np.linalg.inv(perspective), ends[:, :2] * focal + camera[:2, 2])
    size = np.ptp(flat, axis=0)
    if not 0 < size.max() < min(10, 20 * size.min()):
        return None
    scale = min(FLAT_SIDE / np.sqrt(size.prod()), 2 * FLAT_SIDE / size.max(), MOST_ENLARGEMENT * focal)
    warp = Warp(perspective @ np.diag([1 / scale, 1 / scale, 1]))
    return Seed(warp, bounds(flat * scale), int(crossings.sum()) // 2, segments.mean(1))


def find_seeds(gray: Image, side: int) -> list[Seed]:
    """Likely tables, those with the most crossings first. The search sees `side` pixels along the longer side."""
    scale = min(side / max(gray.shape), 2)
    if min(gray.shape) * scale < SHORTEST_SEGMENT:
        return []
    small = (
        shrunk(gray, scale) if scale < 1 else cv2.resize(gray, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    )
    segments = _segments(small)
    crossings = _crossings(segments)
    groups = [group for group in connected(crossings) if len(group) >= 6]
    seeds = [_seed((segments[g] + 0.5) / scale - 0.5, crossings[np.ix_(g, g)], gray.shape) for g in groups]
    return sorted(filter(None, seeds), key=lambda seed: -seed.crossings)


def seed_from_corners(quad: Floats) -> Seed:
    """The seed of a table whose four corners someone pointed out, clockwise."""
    sides = np.linalg.norm(quad - np.roll(quad, -1, 0), axis=1)
    stretch = float(np.sqrt((sides[0] + sides[2]) / (sides[1] + sides[3])))
    width, height = FLAT_SIDE * stretch, FLAT_SIDE / stretch
    flat = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    return Seed(Warp(cv2.getPerspectiveTransform(flat, quad.astype(np.float32))), (0, 0, width, height), 4, quad)
