"""Writing placed in a cell, whose top left corner is at 0. Lengths are canvas pixels."""

import re
from dataclasses import dataclass, field

import numpy as np

from sheetreader.recognition.strip import CELL_HEIGHT
from training.camera import ZOOM, Plane, Rng
from training.glyphs import Glyph, Points
from training.hand import Hand, Line

TALL = ZOOM * CELL_HEIGHT  # of a cell

Mark = tuple[str, float, float]  # a character and its centre


@dataclass(frozen=True)
class Correction:
    old: Points
    new: Points  # what was written over it


@dataclass
class Writing:
    points: Points
    lines: list[list[Mark]]
    size: float  # of a character, in canvas pixels; less if it is squeezed
    digits: list[Glyph] = field(default_factory=list)
    corrected: Correction | None = None
    is_tangled: bool = False  # hard enough to read in good light
    scan: Plane | None = None  # real ink, on the whole canvas
    printed: Plane | None = None  # likewise

    def shift(self, right: float, down: float = 0.0) -> None:
        self.points = self.points + np.array([right, down], np.float32)
        self.lines = [[(char, x + right, y + down) for char, x, y in line] for line in self.lines]


def _broken(text: str, rng: Rng) -> list[str]:
    """A list on two lines; the sign at the break stays on either."""
    breaks = [m for m in re.finditer(r" ?[+=/] ?|, ?| ", text) if m.start() > 0.3 * len(text)]
    if not breaks:
        return [text]
    cut = breaks[min(int(abs(rng.normal(0.8, 1.2))), len(breaks) - 1)]
    at = cut.start() if "," not in cut[0] and rng.random() < 0.8 else cut.end()
    return [text[:at].strip(), text[at:].strip()]


def place(hand: Hand, text: str, width: float, rng: Rng, may_break: bool = True, tallest: float = 1.0) -> Writing:
    """Fit `text` into a cell `width` wide, as people do: smaller, narrower, then on two lines."""
    rows = _broken(text, rng) if may_break and len(text) * rng.uniform(0.2, 0.42) * TALL > width else [text]
    lines: list[Line] = [hand.write(row) for row in rows]
    two = len(lines) == 2
    size = TALL * (rng.uniform(0.32, 0.44) if two else rng.triangular(0.28, 0.58, tallest))
    size = TALL * rng.triangular(0.7, 0.95, 1.5) if hand.sprawling and not two else size
    longest = max(max(line.width for line in lines), 0.1)
    room = width * (
        rng.uniform(0.85, 0.98)
        if rng.random() < (0.6 if hand.sprawling else 0.9)
        else 1 + rng.uniform(0, 0.25) * TALL / width
    )
    squeeze = min(1.0, max(room / (longest * size), rng.uniform(0.6, 0.95)))
    size = min(size, room / (longest * squeeze))
    slack = width - longest * size * squeeze
    left = slack / 2 if slack < 0 else slack * (rng.beta(1.5, 2) if rng.random() < 0.7 else 0.2 * rng.random())
    pitch = min(size * rng.uniform(1.18, 1.5), TALL * 0.5)
    block = size + two * pitch
    stray = 0.035 if two or rng.random() < 0.8 else 0.15
    top = (TALL - block) * rng.beta(3, 2.6) + float(np.clip(rng.normal(0, stray), -0.25, 0.25)) * TALL
    slope = rng.normal(0, 0.07) * size / max(longest * size * squeeze / 2, size * 1.5)
    writing = Writing(
        np.zeros((0, 2), np.float32),
        [],
        size * min(1.1 * squeeze, 1),
        [glyph for line in lines for glyph in line.digits],
    )
    for index, line in enumerate(lines):
        span = line.width * size * squeeze
        x0 = left + (index and (longest * size * squeeze - span) * rng.random() ** 4)
        y0 = top + index * pitch - slope * span / 2
        x = line.points[:, 0] * size * squeeze
        points = np.stack([x0 + x, y0 + line.points[:, 1] * size + slope * x], 1)
        writing.points = np.concatenate([writing.points, points])
        centres = [(char, at * size * squeeze) for char, at in line.marks]
        writing.lines.append([(char, x0 + at, y0 + size / 2 + slope * at) for char, at in centres])
    return writing
