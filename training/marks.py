"""Marks that players draw across the table, in many ways: for the tests of the rows' kinds.

A mark is a list of strokes, each (points, 2). Across, 0 is the left edge of the first column of numbers and the unit is
a row's height; down, 0 is the middle of the row, or the rule that a line follows.
"""

import numpy as np

from sheetreader.vision.warp import Floats

STRIKES = ("line", "double", "cross", "zigzag", "wave", "loops", "sides")
LINES = ("line", "double", "slanted", "wave", "zigzag")


def _run(rng: np.random.Generator, start: float, end: float, first: float, last: float) -> Floats:
    """From one height to another, by an unsteady hand."""
    xs = np.arange(start, end, 0.02)
    drift = sum(rng.normal(0, 0.022) * np.sin(xs / reach + rng.uniform(0, 7)) for reach in (0.9, 1.7, 3.1))
    return np.stack([xs, np.linspace(first, last, len(xs)) + drift], axis=1)


def _swung(rng: np.random.Generator, run: Floats, way: str, height: float) -> Floats:
    phase = np.cumsum(rng.normal(1, 0.3, len(run))) * 0.02 * 2 * np.pi / rng.uniform(0.45, 1.0)
    swing = np.arcsin(np.sin(phase)) * 2 / np.pi if way == "zigzag" else np.sin(phase)
    back = np.cos(phase) * 0.25 if way == "loops" else np.zeros(len(run))
    return np.asarray(run + np.stack([back, swing * height], axis=1))


def strike(rng: np.random.Generator, way: str, width: float) -> list[Floats]:
    """Through a row whose numbers take `width`."""
    start, end = rng.uniform(-0.5, 0.3), width + rng.uniform(-0.3, 0.6)
    first, last = rng.uniform(-0.13, 0.13, 2)
    if way == "double":
        return [_run(rng, start, end, first / 2 + by, last / 2 + by) for by in (-0.09, 0.09)]
    if way == "cross":
        return [_run(rng, start, end, -by, by) for by in rng.uniform(0.25, 0.45) * np.array([-1, 1])]
    if way == "sides":
        return [_run(rng, start, width / 2 - 0.3, first, last), _run(rng, width / 2 + 0.1, end, first, last)]
    run = _run(rng, start, end, first, last)
    return [run if way == "line" else _swung(rng, run, way, rng.uniform(0.15, 0.35))]


def line(rng: np.random.Generator, way: str, width: float) -> list[Floats]:
    """Along a rule, to end a game."""
    start, end = rng.uniform(-1, 0.3), width + rng.uniform(-0.3, 2)
    first, last = rng.uniform(-0.1, 0.1, 2)
    if way == "double":
        return [_run(rng, start, end, first + by, last + by) for by in (-0.05, 0.05)]
    if way == "slanted":
        tilt = rng.uniform(0.15, 0.3) * rng.choice([-1, 1])
        return [_run(rng, start, end, -tilt, tilt)]
    run = _run(rng, start, end, first, last)
    return [run if way == "line" else _swung(rng, run, way, rng.uniform(0.07, 0.2))]


def doodle(rng: np.random.Generator) -> list[Floats]:
    """A star, a flower or a spiral, two or three rows high, around (0, 0)."""
    size, way = rng.uniform(0.9, 1.5), rng.integers(3)
    if way == 0:
        angles, radii = np.arange(6) * 4 * np.pi / 5 + rng.uniform(0, 1), np.ones(6)
    else:
        angles = np.linspace(0, 2 * np.pi if way == 1 else 6 * np.pi, 300)
        radii = 0.6 + 0.4 * np.cos(rng.integers(4, 8) * angles) if way == 1 else angles / angles[-1]
    return [size * np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1)]
