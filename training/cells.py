"""Generated table cells with their labels."""

import copy
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from sheetreader.recognition.strip import FAR, NEAR, Framing
from training import camera, contents, pencil_marks, strings, texts
from training.camera import Rng
from training.glyphs import Bank, Glyph
from training.hand import Hand
from training.pencil_marks import bounds_of
from training.scene import Canvas, photographed
from training.writing import TALL, Mark, Writing, place

_LABELS = ["Gracz 1:", "Gracz 2:", "Imię:", "Gracz:", "Gracz A", "Gracz B", "Player 1:", "Name:", "Kto gra:", "Inne:"]
_HEADINGS = ["oczka", "meld.", "pkt", "Razem", "uwagi", "Nr", "Lp.", "SUM", "Bonus", "TOTAL", "Par", "atu"]


@dataclass(frozen=True)
class Sample:
    strip: NDArray[np.uint8]
    lines: list[list[Mark]]  # one or two, top first; the centres are on the strip
    framing: Framing = NEAR
    upright: bool = True
    placed: bool = True  # whether the marks' centres are known
    digits: list[Glyph] = field(default_factory=list)  # the glyph of each handwritten digit in `lines`
    real: strings.Number | None = None  # the real number that it shows
    is_repeat: bool = False  # training has shown it before

    @property
    def texts(self) -> list[str]:
        return ["".join(mark[0] for mark in line) for line in self.lines]


def sample_of(hand: Hand, writing: Writing, canvas: Canvas, rng: Rng, absent: float = 0.05) -> Sample:
    lines = [[canvas.on_strip(mark) for mark in line] for line in writing.lines]
    return Sample(photographed(hand, writing, canvas, rng, absent), lines, canvas.framing, digits=writing.digits)


def _printed_cell(canvas: Canvas, rng: Rng) -> Writing:
    text = texts.pick(rng, _HEADINGS) if rng.random() < 0.35 else str(rng.integers(1, rng.choice([10, 25, 25, 500])))
    patch = camera.typeset(text, TALL * rng.uniform(0.22, 0.65), canvas.cell_width * 0.85, rng)
    x, y = int((canvas.cell_width - patch.shape[1]) * rng.beta(4, 4)), (TALL - patch.shape[0]) // 2
    printed = np.zeros(canvas.shape, np.float32)
    camera.paste(printed, patch, canvas.corner[0] + x, canvas.corner[1] + y)
    label = text if text.isdigit() else "?"
    marks = [(char, x + patch.shape[1] * (i + 0.5) / len(label), TALL / 2) for i, char in enumerate(label)]
    return Writing(np.zeros((0, 2), np.float32), [marks], TALL * rng.uniform(0.35, 0.7), printed=printed)


def number_sample(
    bank: Bank, strip_width: int, rng: Rng, turned: float = 0.0, hand: Hand | None = None, framing: Framing = NEAR
) -> Sample:
    """A cell of numbers. With probability `turned` it lies on its side or head."""
    turns = int(rng.choice([1, 2, 2, 3])) if framing is NEAR and rng.random() < turned else 0
    hand, canvas = copy.copy(hand) if hand else Hand(bank, rng), Canvas(strip_width, framing)
    width, is_far = canvas.cell_width, framing is FAR
    hand.sprawling |= is_far and rng.random() < 0.5
    hand.mess = min(hand.mess, 0.8) if is_far else hand.mess
    kind = contents.ordinary if turns or (is_far and rng.random() < 0.3) else contents.any_kind(width, rng)
    if rng.random() < (0.3 if turns else 0.025):
        writing = _printed_cell(canvas, rng)
    elif kind is contents.ordinary and width < 2.9 * TALL and rng.random() < (0.3 if is_far else 0.05):
        writing = contents.spilling(hand, width, rng, farthest=canvas.corner[0] * (0.9 if is_far else 1.4))
    else:
        writing = kind(hand, width, rng)
        writing.is_tangled = kind is not contents.ordinary and rng.random() < 0.75
    sample = sample_of(hand, writing, canvas, rng, absent=0.6 if kind is contents.date else 0.05)
    if turns:
        strip = cv2.resize(np.rot90(sample.strip, turns), sample.strip.shape[::-1])
        return Sample(np.asarray(strip, np.uint8), [], upright=False)
    return sample


def real_sample(bank: Bank, shelf: strings.Shelf, strip_width: int, rng: Rng, framing: Framing = NEAR) -> Sample:
    """A real number laid into a generated cell. Seen from afar it may be larger than the cell."""
    hand, number = Hand(bank, rng), shelf.draw(rng)
    hand.sprawling = hand.scanned = False
    canvas = Canvas(strip_width, framing)
    width, growth = canvas.cell_width, rng.uniform(1.1, 1.5) if canvas.framing is FAR else 1
    aspect = number.ink.shape[1] / number.ink.shape[0] * np.exp(rng.normal(0, 0.14))
    tall = TALL * growth * rng.triangular(0.45, 0.7, 1.05)
    wide = min(tall * aspect, 1.1 * growth * width)
    tall = min(tall, 1.4 * wide / aspect)
    stray = rng.normal(0, (growth - 1) * 0.25 * min(wide, TALL))
    centre = np.array([wide / 2 + (width - wide) * rng.random() + stray, TALL * rng.normal(0.5, 0.06 * growth)])
    marks = [(char, centre[0], centre[1]) for char in number.text.replace(",", "")]
    writing = Writing(np.zeros((0, 2), np.float32), [marks], 0.62 * tall, is_tangled=True)
    writing.scan = strings.laid(number, canvas.shape, tuple(centre + canvas.corner), (wide, tall), rng)
    if rng.random() < 0.06:
        half = np.array([wide - 0.25 * tall, 0.7 * tall]) * 0.65
        writing.points = pencil_marks.emphasis(bounds_of(np.stack([centre - half, centre + half])), rng)
    return replace(sample_of(hand, writing, canvas, rng), placed=False, real=number)


def word_sample(bank: Bank, strip_width: int, rng: Rng) -> Sample:
    """A cell of the notes column or, if wide, a name after its printed label. Print is not transcribed."""
    hand, canvas = Hand(bank, rng), Canvas(strip_width)
    hand.scanned = False
    width, (left, top), printed = canvas.cell_width, canvas.corner, np.zeros(canvas.shape, np.float32)
    is_name, indent = width > 4.6 * TALL or rng.random() < 0.2, 0
    if is_name and width > 3 * TALL and rng.random() < 0.8:
        label = camera.typeset(texts.pick(rng, _LABELS), TALL * rng.uniform(0.2, 0.4), width * 0.33, rng)
        x, y = left + int(rng.integers(0, 30)), top + int((TALL - label.shape[0]) * rng.uniform(0.3, 0.9))
        camera.paste(printed, label, x, y)
        indent = x - left + label.shape[1] + 5
        if rng.random() < 0.5:
            printed[y + label.shape[0] + rng.integers(5) :][:2, left + indent : -int(rng.integers(10, 60))] = 0.8
    text = (texts.word(rng) if rng.random() < 0.95 else "") if is_name else texts.note_cell(rng)
    writing = place(hand, text, width - indent, rng, may_break=len(text) > 5 and rng.random() < 0.6)
    writing.shift(indent)
    writing.lines = [[("?" if c.isdigit() else c.lower(), x, y) for c, x, y in line] for line in writing.lines]
    writing.printed, writing.digits = printed, []
    writing.size *= 0.8  # small letters must stay legible
    return sample_of(hand, writing, canvas, rng, absent=0.4 if is_name else 0.05)
