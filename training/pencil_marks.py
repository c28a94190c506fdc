"""What people draw besides digits: rings and boxes, strike-outs, tallies and doodles. Lengths are canvas pixels."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from training.camera import Rng
from training.glyphs import Points, trace
from training.shapes import rounded

Bounds = tuple[float, float, float, float]  # left, top, right, bottom
STEP = 0.8  # between traced points


def bounds_of(points: Points) -> Bounds:
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    return left, top, right, bottom


def _path(corners: object, rng: Rng, tremor: float = 0.7) -> Points:
    """A line through the corners, by a hand that wavers."""
    points = trace(np.array(corners, np.float32), STEP)
    along = np.arange(len(points), dtype=np.float32)[:, None] * STEP
    waver = np.sin(along / rng.uniform(8, 40, 2) + rng.uniform(0, 7, 2)) * rng.uniform(0, tremor, 2)
    return np.asarray(points + waver, np.float32)


def _turned(points: NDArray[np.floating], angle: float) -> Points:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]), np.float32)


def ring(around: Bounds, rng: Rng) -> Points:
    """One turn, a little more or less, or two."""
    left, top, right, bottom = around
    tall = bottom - top
    half_height = tall / 2 * rng.uniform(1.12, 1.8)
    half_width = max((right - left) / 2 * rng.uniform(1.1, 1.5) + 0.1 * tall, half_height * rng.uniform(0.6, 1.3))
    turns = rng.uniform(0.85, 1.25) if rng.random() < 0.88 else rng.uniform(1.6, 2.2)
    progress = np.linspace(0, 1, 48)
    angles = rng.uniform(0, 7) + 2 * np.pi * turns * progress
    radius = 1 + rng.normal(0, 0.12) * (progress - 0.5) + rng.normal(0, 0.04) * np.sin(3 * angles + rng.uniform(0, 7))
    oval = np.stack([half_width * radius * np.cos(angles), half_height * radius * np.sin(angles)], 1)
    centre = np.array([left + right, top + bottom]) / 2 + rng.normal(0, 0.07 * tall, 2)
    return _path(_turned(oval, rng.normal(0, 0.2)) + centre, rng)


def box(around: Bounds, rng: Rng) -> Points:
    tall = around[3] - around[1]
    left, top, right, bottom = np.add(
        around, rng.uniform((0.15, 0.08, 0.15, 0.08), (0.55, 0.35, 0.55, 0.35)) * (-tall, -tall, tall, tall)
    )
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    corners += rng.normal(0, 0.05 * tall, corners.shape)
    if rng.random() < 0.6:
        return _path(corners, rng)
    sides = [corners[i : i + 2] + rng.normal(0, 0.05 * tall, (2, 2)) for i in range(4)]
    return np.concatenate([_path(side, rng) for side in sides])


def underline(around: Bounds, rng: Rng) -> Points:
    left, top, right, bottom = around
    tall, lines = bottom - top, []
    y = bottom + rng.uniform(0.02, 0.3) * tall
    for _ in range(1 + (rng.random() < 0.35)):
        ends = left - rng.uniform(0, 0.6) * tall, right + rng.uniform(0, 0.6) * tall
        lines.append(_path([(x, y + rng.normal(0, 0.05 * tall)) for x in ends], rng, tremor=1.5))
        y += rng.uniform(0.1, 0.22) * tall
    return np.concatenate(lines)


def emphasis(around: Bounds, rng: Rng) -> Points:
    """A mark that stresses a number and leaves it that number."""
    return (ring, ring, ring, ring, box, box, underline)[rng.integers(7)](around, rng)


def tally(count: int, tall: float, rng: Rng) -> list[Points]:
    """Strokes side by side, with the first one's top at 0."""
    pitch, slant = tall * rng.uniform(0.2, 0.65), rng.normal(0.08, 0.14)
    strokes = []
    for i in range(count):
        x, lean = pitch * (i + rng.normal(0, 0.08)), (slant + rng.normal(0, 0.04)) * tall
        strokes.append(_path([(x, rng.normal(0, 0.07 * tall)), (x - lean, rng.normal(tall, 0.07 * tall))], rng))
    return strokes


def _span(around: Bounds, width: float, rng: Rng) -> tuple[float, float]:
    """Where a stroke along a row enters and leaves this cell; sometimes it begins or ends here."""
    start = around[0] - rng.uniform(3, 30) if rng.random() < 0.2 else -20
    end = around[2] + rng.uniform(3, 30) if rng.random() < 0.2 else width + 20
    return start, end


def lines_through(around: Bounds, width: float, rng: Rng) -> Points:
    """One to three lines along the row, or the arms of a long cross, of which at least one cuts the number."""
    left, top, right, bottom = around
    start, end = _span(around, width, rng)
    lines = []
    for i in range(rng.choice([1, 1, 1, 2, 2, 3])):
        y = top + (bottom - top) * (rng.uniform(0, 1) if i else rng.uniform(0.2, 0.8))
        slope = rng.normal(0, 0.04 if rng.random() < 0.75 else 0.3)
        lines.append(_path([(x, y + slope * (x - (left + right) / 2)) for x in (start, end)], rng, tremor=2))
    return np.concatenate(lines)


def zigzag(around: Bounds, width: float, rng: Rng) -> Points:
    """A zigzag, a wave or a run of loops along the row."""
    start, end = _span(around, width, rng)
    middle, swing, period = (around[1] + around[3]) / 2 + rng.normal(0, 4), rng.uniform(7, 32), rng.uniform(14, 70)
    kind = rng.random()
    if kind < 0.6:
        xs = np.arange(start - rng.uniform(0, period), end + period / 2, period / 2)
        ys = middle + swing * (-1) ** np.arange(len(xs))
        return _path(np.stack([xs, ys], 1) + rng.normal(0, 0.12 * swing, (len(xs), 2)), rng)
    xs = np.arange(start, end, period / 14)
    phase = 2 * np.pi * xs / period + rng.uniform(0, 7)
    looping = period * rng.uniform(0.3, 0.6) if kind > 0.82 else 0
    return _path(np.stack([xs + looping * np.cos(phase), middle + swing * np.sin(phase)], 1), rng, tremor=3)


def passing_lines(width: float, tall: float, rng: Rng) -> Points:
    """Straight lines from edge to edge, as when unused rows are crossed out."""
    lines = []
    for _ in range(1 + (rng.random() < 0.25)):
        centre = rng.random(2) * (width, tall)
        angle = rng.normal(0, 0.06) if rng.random() < 0.5 else rng.uniform(-0.9, 0.9)
        reach = (width + tall) * np.array([np.cos(angle), np.sin(angle)])
        lines.append(_path([centre - reach, centre + reach], rng, tremor=2))
    return np.concatenate(lines)


# Doodles are lists of polylines within about -1 to 1.
Doodle = Callable[[Rng], list[Points]]


def _arc(x: float, y: float, radius: float, start: float = 0, turns: float = 1) -> Points:
    angles = 2 * np.pi * (start + np.linspace(0, turns, 24))
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], 1).astype(np.float32)


def _lines(*polylines: list[tuple[float, float]]) -> list[Points]:
    return [np.array(polyline, np.float32) for polyline in polylines]


def _scrawl(rng: Rng) -> list[Points]:
    """Curves and corners at random: the bulk of what is no number."""
    strokes = []
    count = int(rng.integers(1, 5))
    for _ in range(count):
        corners = rng.uniform(-1, 1, (rng.integers(7 if count == 1 else 3, 12 - count), 2)).astype(np.float32)
        strokes.append(rounded(corners) if rng.random() < 0.65 else corners)
    return strokes


def _figures(rng: Rng) -> list[Points]:
    """A few rings, polygons and rays thrown together."""
    parts = []
    for _ in range(rng.integers(3, 7)):
        x, y = rng.uniform(-0.6, 0.6, 2)
        outline = _arc(x, y, rng.uniform(0.1, 0.7), rng.random(), rng.choice([1, 1, 0.5]))
        parts.append(outline[np.linspace(0, 23, rng.choice([2, 3, 4, 5, 24, 24])).astype(int)])
    return parts


def _face(rng: Rng) -> list[Points]:
    eye = rng.uniform(0.02, 0.13)
    mouth = _arc(0, 0.05, 0.55, 0.08, 0.34) if rng.random() < 0.7 else _arc(0, 0.85, 0.5, 0.6, 0.3)
    return [_arc(-0.35, -0.3, eye), _arc(0.35, -0.3, eye), mouth, _arc(0, 0, 1)][: 3 + (rng.random() < 0.85)]


def _house(rng: Rng) -> list[Points]:
    eaves, door = rng.uniform(-0.4, 0), rng.uniform(-0.5, 0.2)
    walls = [(-0.8, eaves), (-0.8, 1), (0.8, 1), (0.8, eaves), (0, -1), (-0.8, eaves), (0.8, eaves)]
    return _lines(walls, [(door, 1), (door, 0.4), (door + 0.35, 0.4), (door + 0.35, 1)])


def _spiral(rng: Rng) -> list[Points]:
    progress = np.linspace(0.03, 1, 90)
    angles = progress * rng.uniform(13, 30) * rng.choice([-1, 1]) + rng.uniform(0, 7)
    return [np.stack([progress * np.cos(angles), progress * np.sin(angles)], 1).astype(np.float32)]


def _sun(rng: Rng) -> list[Points]:
    """With rays, or with petals."""
    core, angles = rng.uniform(0.2, 0.5), np.linspace(0, 2 * np.pi, rng.integers(5, 11), endpoint=False)
    outwards = np.stack([np.cos(angles), np.sin(angles)], 1).astype(np.float32)
    if rng.random() < 0.5:
        return [_arc(0, 0, core), *(np.stack([way * (core + 0.1), way]) for way in outwards)]
    return [_arc(0, 0, core), *(_arc(0.7 * x, 0.7 * y, 0.3) for x, y in outwards)]


def _tick(rng: Rng) -> list[Points]:
    if rng.random() < 0.5:
        return _lines([(-0.8, rng.uniform(-0.2, 0.4)), (-0.3, 1), (rng.uniform(0.6, 1.2), -1)])
    return _lines([(-0.8, -1), (0.8, 1)], [(0.8, -1), (-0.8, 1)])


def _star(rng: Rng) -> list[Points]:
    angles = np.arange(6) * 4 * np.pi / 5 + rng.normal(0, 0.3)
    return [np.stack([np.sin(angles), -np.cos(angles)], 1).astype(np.float32)]


def _arrow(rng: Rng) -> list[Points]:
    angle = rng.choice([0, np.pi]) + rng.normal(0, 0.4)
    return [_turned(line, angle) for line in _lines([(-1.3, 0), (1.3, 0)], [(0.6, -0.55), (1.3, 0), (0.6, 0.55)])]


def _noughts_and_crosses(rng: Rng) -> list[Points]:
    bars = _lines([(-1, -0.35), (1, -0.35)], [(-1, 0.35), (1, 0.35)])
    return [*bars, *(bar[:, ::-1] for bar in bars), _arc(0, 0, rng.uniform(0.1, 0.25))]


def _fish(rng: Rng) -> list[Points]:
    back = rounded(np.array([(-1.4, 0), (-0.4, -0.6), (0.8, 0), (1.4, rng.uniform(0.4, 0.7))], np.float32))
    belly = back * np.array([1, -1], np.float32)
    return [back, belly, np.stack([back[-1], belly[-1]]), _arc(-0.85, -0.08, 0.05)]


def _stick_figure(rng: Rng) -> list[Points]:
    hands = rng.uniform(-0.5, 0.3)
    limbs = _lines([(0, -0.45), (0, 0.4), (-0.45, 1)], [(0, 0.4), (0.45, 1)], [(-0.6, hands), (0, -0.2), (0.6, hands)])
    return [_arc(0, -0.72, 0.28), *limbs]


TAUGHT: tuple[Doodle, ...] = (*[_scrawl] * 6, *[_figures] * 3, _face, _house, _spiral, _sun, _tick)
# Never trained on: they measure what the network does with ink that is new to it.
HELD_OUT: dict[str, Doodle] = {
    "star": _star, "arrow": _arrow, "noughts and crosses": _noughts_and_crosses, "fish": _fish,
    "stick figure": _stick_figure,
}  # fmt: skip


def doodle(kind: Doodle, tall: float, rng: Rng) -> Points:
    """The doodle about `tall` pixels high, around 0."""
    scale = tall / 2 * np.array([np.exp(rng.normal(0.05, 0.2)), 1])
    angle = rng.normal(0, 0.15)
    return np.concatenate([_path(_turned(line * scale, angle), rng, tremor=1.5) for line in kind(rng)])
