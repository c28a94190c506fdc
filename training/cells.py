"""Generated table cells with their labels."""

import copy
import re
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from sheetreader.recognition.strip import CELL_HEIGHT, HEIGHT, MARGIN_X, MARGIN_Y
from training import camera, texts
from training.camera import ZOOM, Plane, Rng
from training.glyphs import Bank, Glyph, Points
from training.hand import Hand, Line, stroke

TALL, TOP, LEFT = ZOOM * CELL_HEIGHT, ZOOM * MARGIN_Y, ZOOM * MARGIN_X
_LABELS = ["Gracz 1:", "Gracz 2:", "Imię:", "Gracz:", "Gracz A", "Gracz B", "Player 1:", "Name:", "Kto gra:", "Inne:"]
_HEADINGS = ["oczka", "meld.", "pkt", "Razem", "uwagi", "Nr", "Lp.", "SUM", "Bonus", "TOTAL", "Par", "atu"]

Mark = tuple[str, float, float]  # a character and its centre on the canvas


@dataclass(frozen=True)
class Sample:
    strip: NDArray[np.uint8]
    lines: list[list[Mark]]  # one or two, top first
    upright: bool = True
    placed: bool = True  # whether the marks' centres are known
    digits: list[Glyph] = field(default_factory=list)  # the glyph of each handwritten digit in `lines`

    @property
    def texts(self) -> list[str]:
        return ["".join(mark[0] for mark in line) for line in self.lines]


@dataclass
class Writing:
    """Writing placed in a cell whose top left corner is at 0."""

    points: Points
    lines: list[list[Mark]]
    size: float  # of a character, in canvas pixels; less if it is squeezed
    digits: list[Glyph] = field(default_factory=list)


def _broken(text: str, rng: Rng) -> list[str]:
    """A list on two lines; the sign at the break stays on either."""
    breaks = [m for m in re.finditer(r" ?[+=/] ?|, ?| ", text) if m.start() > 0.3 * len(text)]
    if not breaks:
        return [text]
    cut = breaks[min(int(abs(rng.normal(0.8, 1.2))), len(breaks) - 1)]
    at = cut.start() if "," not in cut[0] and rng.random() < 0.8 else cut.end()
    return [text[:at].strip(), text[at:].strip()]


def place(hand: Hand, text: str, width: float, rng: Rng, may_break: bool = True) -> Writing:
    """Fit `text` into a cell `width` wide, as people do: smaller, narrower, then on two lines."""
    rows = _broken(text, rng) if may_break and len(text) * rng.uniform(0.2, 0.42) * TALL > width else [text]
    lines: list[Line] = [hand.write(row) for row in rows]
    two = len(lines) == 2
    size = TALL * (rng.uniform(0.32, 0.44) if two else rng.triangular(0.28, 0.58, 1.0))
    size = TALL * rng.uniform(0.75, 1.2) if hand.sprawling and not two else size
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
        writing.lines.append([(char, LEFT + x0 + at, TOP + y0 + size / 2 + slope * at) for char, at in centres])
    return writing


def _neighbours(hand: Hand, width: float, size: float, rng: Rng) -> list[Points]:
    """Numbers of the four cells around, reaching a little into this one."""
    found = []
    for side in np.flatnonzero(rng.random(4) < (0.8 if hand.sprawling else 0.3)):
        line = hand.write(str(rng.integers(10 ** rng.integers(1, 2 + int(width / TALL)) if side < 2 else 30)))
        tall = size * rng.uniform(0.9, 1.3)
        reach = min(rng.normal(0.05 if hand.sprawling else -0.05, 0.1) * TALL, 0.26 * tall)
        if side < 2:
            corner = (rng.uniform(-0.1, 0.7) * width, (reach - tall, TALL - reach)[side])
        else:
            reach = min(reach, 0.3 * line.width * tall)
            corner = ((reach - line.width * tall, width - reach)[side - 2], (TALL - tall) * rng.random())
        found.append(line.points * tall + np.array(corner))
    return found


def _strays(width: float, rng: Rng) -> list[Points]:
    """A line drawn between games, and specks."""
    found = []
    if rng.random() < 0.06:
        y = rng.choice([0, 1]) + rng.normal(0, 0.05)
        found.append(stroke((-0.3, y + rng.normal(0, 0.04)), (width / TALL + 0.3, y + rng.normal(0, 0.04))) * TALL)
    if rng.random() < 0.08:
        found.append((rng.random((rng.integers(1, 4), 2)) * (width, TALL * 0.6)).astype(np.float32))
    return found


def _scene(hand: Hand, writing: Writing, printed: Plane, rng: Rng, absent: float) -> tuple[Plane, float]:
    """Paper, print and pencil together, and the pencil's contrast."""
    shape = (printed.shape[0], printed.shape[1])
    width, origin = shape[1] - 2 * LEFT, np.array([LEFT, TOP])
    pencil = rng.random() < 0.65
    contrast = rng.uniform(0.25 if writing.size > TALL / 2 else 0.4, 0.8) if pencil else rng.uniform(0.5, 0.95)
    radius = float(np.clip(writing.size * np.exp(rng.normal(-3.35, 0.35)), 0.95, max(writing.size * 0.085, 1)))
    if len(writing.lines) == 1 and writing.size > 0.35 * TALL and rng.random() < 0.18:  # a marker, or a blunt pencil
        radius = min(writing.size, 0.7 * TALL) * rng.uniform(0.055, 0.1)
    radius = 0.9 if hand.scanned else radius
    strokes = [writing.points, *_neighbours(hand, width, writing.size, rng), *_strays(width, rng)]
    if rng.random() < 0.025:  # traced over twice
        strokes.append(writing.points + rng.normal(0, 0.03 * writing.size, 2).astype(np.float32))
    cover = camera.ink(np.concatenate(strokes) + origin, shape, radius, rng, pencil) * contrast
    if rng.random() < 0.1:  # an erased number, or one that shows through from the back
        ghost = place(hand, str(rng.integers(100)), width, rng).points
        if len(writing.points) and rng.random() < 0.6:
            ghost = ghost - ghost.min(0) + writing.points.min(0) + rng.normal(0, 5, 2)
        smear = cv2.GaussianBlur(
            camera.ink(ghost + origin, shape, radius * 1.3, rng, True), (0, 0), rng.uniform(0.6, 2.5)
        )
        strength = contrast * rng.uniform(0.08, 0.32) if len(writing.points) else rng.uniform(0.03, 0.1)
        cover = np.maximum(cover, smear * strength)
    paper = camera.ruled_paper(shape, rng, absent) * (1 - printed * rng.uniform(0.55, 0.95))
    return np.asarray(paper * (1 - np.minimum(cover, 0.97)), np.float32), contrast


def _printed_cell(canvas: Plane, width: float, rng: Rng) -> list[Mark]:
    text = texts.pick(rng, _HEADINGS) if rng.random() < 0.35 else str(rng.integers(1, rng.choice([10, 25, 25, 500])))
    patch = camera.typeset(text, TALL * rng.uniform(0.22, 0.65), width * 0.85, rng)
    x, y = int(LEFT + (width - patch.shape[1]) * rng.beta(4, 4)), TOP + (TALL - patch.shape[0]) // 2
    camera.paste(canvas, patch, x, y)
    label = text if text.isdigit() else "?"
    return [(char, x + patch.shape[1] * (i + 0.5) / len(label), TOP + TALL / 2) for i, char in enumerate(label)]


def number_sample(bank: Bank, strip_width: int, rng: Rng, turned: float = 0.0, hand: Hand | None = None) -> Sample:
    """A cell of numbers. With probability `turned` it lies on its side or head."""
    turns = int(rng.choice([1, 2, 2, 3])) if rng.random() < turned else 0
    hand, width = copy.copy(hand) if hand else Hand(bank, rng), ZOOM * strip_width - 2 * LEFT
    printed = np.zeros((ZOOM * HEIGHT, ZOOM * strip_width), np.float32)
    kind = rng.random()
    if kind < (0.3 if turns else 0.03):
        writing = place(hand, "", width, rng)
        writing.lines = [_printed_cell(printed, width, rng)]
    elif kind < 0.05 and width > 1.5 * TALL:
        writing = place(hand, texts.word(rng), width, rng, may_break=False)
        writing.lines = [[("?", *writing.lines[0][len(writing.lines[0]) // 2][1:])]]
    else:
        text = texts.number_cell(rng, width / TALL)
        if text.isdigit() and rng.random() < 0.15:  # a lone number has room to spread
            hand.gap = rng.uniform(0.2, 0.5)
        writing = place(hand, text, width, rng, may_break=len(text) > 4)
    scene, contrast = _scene(hand, writing, printed, rng, absent=0.05)
    strip = camera.photograph(scene, rng, writing.size, contrast)
    if turns:
        return Sample(np.asarray(cv2.resize(np.rot90(strip, turns), strip.shape[::-1]), np.uint8), [], upright=False)
    return Sample(strip, writing.lines, digits=writing.digits)


def word_sample(bank: Bank, strip_width: int, rng: Rng) -> Sample:
    """A cell of the notes column or, if wide, a name after its printed label. Print is not transcribed."""
    hand, width = Hand(bank, rng), ZOOM * strip_width - 2 * LEFT
    hand.scanned = False
    printed = np.zeros((ZOOM * HEIGHT, ZOOM * strip_width), np.float32)
    is_name, indent = width > 4.6 * TALL or rng.random() < 0.2, 0
    if is_name and width > 3 * TALL and rng.random() < 0.8:
        label = camera.typeset(texts.pick(rng, _LABELS), TALL * rng.uniform(0.2, 0.4), width * 0.33, rng)
        x, y = LEFT + int(rng.integers(0, 30)), TOP + int((TALL - label.shape[0]) * rng.uniform(0.3, 0.9))
        camera.paste(printed, label, x, y)
        indent = x - LEFT + label.shape[1] + 5
        if rng.random() < 0.5:
            printed[y + label.shape[0] + rng.integers(5) :][:2, LEFT + indent : -int(rng.integers(10, 60))] = 0.8
    text = (texts.word(rng) if rng.random() < 0.95 else "") if is_name else texts.note_cell(rng)
    writing = place(hand, text, width - indent, rng, may_break=len(text) > 5 and rng.random() < 0.6)
    writing.points[:, 0] += indent
    scene, contrast = _scene(hand, writing, printed, rng, absent=0.4 if is_name else 0.05)
    lines = [[("?" if c.isdigit() else c.lower(), x + indent, y) for c, x, y in line] for line in writing.lines]
    return Sample(camera.photograph(scene, rng, writing.size * 0.8, contrast), lines)
