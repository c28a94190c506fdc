"""Puts writing on ruled paper, among its neighbours, and photographs it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sheetreader.recognition.strip import FAR, HEIGHT, NEAR, Framing
from training import camera, pencil_marks, texts
from training.camera import Plane, Rng
from training.glyphs import Points
from training.hand import Hand, stroke
from training.pencil_marks import bounds_of
from training.writing import TALL, Correction, Mark, Writing, place

_SMALL_PRINT = ["pkt", "pkt.", "razem", "suma", "Razem:", "gra", "meld.", "x", "="]


@dataclass(frozen=True)
class Canvas:
    """What one strip shows, at the scale on which a cell is TALL."""

    strip_width: int
    framing: Framing = NEAR

    @property
    def zoom(self) -> float:
        return TALL / self.framing.cell_height

    @property
    def shape(self) -> tuple[int, int]:
        height = round(HEIGHT * self.zoom)
        return height, round(self.strip_width * height / HEIGHT)

    @property
    def corner(self) -> tuple[int, int]:
        """The cell's top left."""
        return round(self.framing.margin_x * self.zoom), round(self.framing.margin_y * self.zoom)

    @property
    def cell_width(self) -> int:
        return self.shape[1] - 2 * self.corner[0]

    def on_strip(self, mark: Mark) -> Mark:
        char, x, y = mark
        return char, (self.corner[0] + x) / self.zoom, (self.corner[1] + y) / self.zoom

    def ink(self, points: Points, radius: float, rng: Rng, pencil: bool = True) -> Plane:
        return camera.ink(points + np.array(self.corner), self.shape, radius, rng, pencil)


def _neighbours(hand: Hand, canvas: Canvas, size: float, rng: Rng) -> list[Points]:
    """Numbers of the four cells around, reaching a little into this one; some with a ring round them."""
    found, width, is_far = [], canvas.cell_width, canvas.framing is FAR
    chances = (0.8, 0.8, 0.5, 0.5) if hand.sprawling else 0.55 if is_far else 0.25
    for side in np.flatnonzero(rng.random(4) < chances):
        line = hand.write(str(rng.integers(10 ** rng.integers(1, 2 + int(width / TALL)) if side < 2 else 100)))
        tall = size * rng.uniform(0.9, 1.3)
        points = line.points * tall
        is_stressed = not hand.sprawling and rng.random() < 0.25
        if is_stressed:
            points = np.concatenate([points, pencil_marks.emphasis(bounds_of(points), rng)])
        points -= points.min(0)
        wide, tall = points.max(0)
        usual_reach = 0.1 if hand.sprawling or is_stressed else -0.05
        reach = min(rng.normal(usual_reach, 0.12) * TALL, (0.36 if is_far else 0.28) * tall)
        if side < 2:
            corner = (rng.uniform(-0.1, 0.7) * width, (reach - tall, TALL - reach)[side])
        else:
            reach = min(reach, 0.2 * wide, 0.16 * TALL) - is_far * abs(rng.normal(0, 0.12)) * TALL
            corner = ((reach - wide, width - reach)[side - 2], (TALL - tall) * rng.random())
        found.append(points + np.array(corner))
    return found


def _strays(width: float, rng: Rng) -> list[Points]:
    """A line drawn between games, and specks."""
    found = []
    if rng.random() < 0.08:
        y = rng.choice([0, 1]) + rng.normal(0, 0.06)
        found.append(stroke((-0.3, y + rng.normal(0, 0.04)), (width / TALL + 0.3, y + rng.normal(0, 0.04))) * TALL)
    if rng.random() < 0.08:
        found.append((rng.random((rng.integers(1, 4), 2)) * (width, TALL * 0.6)).astype(np.float32))
    return found


def _not_the_players(hand: Hand, canvas: Canvas, contrast: float, rng: Rng) -> Plane:
    """The darkness of what means nothing: the back of the page, a fold, a small printed word in a corner."""
    dark, (height, width) = np.zeros(canvas.shape, np.float32), canvas.shape
    if rng.random() < 0.12:
        back = place(hand, texts.number_cell(rng, canvas.cell_width / TALL), canvas.cell_width, rng).points
        back[:] = back * (-1, 1) + (canvas.cell_width, 0) + rng.normal(0, 0.3 * TALL, 2)
        rule = stroke((-0.3, (y := rng.random())), (width / TALL, y + rng.normal(0, 0.05))) * TALL
        ghost = cv2.GaussianBlur(canvas.ink(np.concatenate([back, rule]), 1.8, rng), (0, 0), rng.uniform(1, 3))
        dark[:] = ghost * contrast * rng.uniform(0.1, 0.35)
    if rng.random() < 0.04:
        angle = rng.choice([0, np.pi / 2]) + rng.normal(0, 0.15)
        ys, xs = np.ogrid[:height, :width]
        across = (ys - height * rng.random()) * np.cos(angle) + (xs - width * rng.random()) * np.sin(angle)
        crease = np.exp(-((across / rng.uniform(1, 3)) ** 2)) * contrast * rng.uniform(0.1, 0.45)
        dark = dark + (crease + (across > 0) * rng.uniform(0, 0.2)).astype(np.float32)
    if rng.random() < 0.03:
        word = camera.typeset(texts.pick(rng, _SMALL_PRINT), TALL * rng.uniform(0.12, 0.2), canvas.cell_width / 2, rng)
        x = canvas.corner[0] + rng.choice([4, canvas.cell_width - 4 - word.shape[1]])
        camera.paste(dark, word * rng.uniform(0.3, 0.8), x, canvas.corner[1] + rng.choice([4, TALL - 4 - len(word)]))
    return np.asarray(dark, np.float32)


def photographed(hand: Hand, writing: Writing, canvas: Canvas, rng: Rng, absent: float = 0.05) -> NDArray[np.uint8]:
    """The strip of paper, print and pencil together. Each rule is left out with probability `absent`."""
    width = canvas.cell_width
    gentle = writing.is_tangled or hand.sprawling or canvas.framing is FAR
    pencil = rng.random() < 0.65
    faintest = 0.25 if writing.size > TALL / 2 and not gentle else 0.4
    contrast = rng.uniform(faintest, 0.8) if pencil else rng.uniform(0.5, 0.95)
    radius = float(np.clip(writing.size * np.exp(rng.normal(-3.35, 0.35)), 0.95, max(writing.size * 0.085, 1)))
    is_marker = rng.random() < (0.07 if writing.is_tangled else 0.18)  # or a blunt pencil
    if is_marker and len(writing.lines) == 1 and writing.size > 0.35 * TALL:
        radius = min(writing.size, 0.7 * TALL) * rng.uniform(0.055, 0.1)
    radius = max(radius, 0.45 * canvas.zoom)
    radius = 0.9 if hand.scanned else radius
    strokes = [writing.points, *_neighbours(hand, canvas, writing.size, rng), *_strays(width, rng)]
    if hand.joined and not pencil and rng.random() < 0.4:  # a nib, broad one way and fine the other
        nib = radius * rng.uniform(0.5, 1) * np.array([1, rng.normal(-0.3, 0.4)])
        strokes, radius = [*strokes, writing.points + nib, writing.points - nib / 2], max(0.6 * radius, 0.9)
    if rng.random() < 0.025:  # traced over twice
        strokes.append(writing.points + rng.normal(0, 0.03 * writing.size, 2).astype(np.float32))
    cover = canvas.ink(np.concatenate(strokes), radius, rng, pencil) * contrast
    if writing.scan is not None:
        cover = np.maximum(cover, writing.scan * contrast)
    if not gentle and len(writing.lines) == 1 and rng.random() < 0.08:  # soft graphite, smeared by a sleeve
        cover = 1.4 * np.asarray(cv2.GaussianBlur(cover, (0, 0), writing.size * rng.uniform(0.03, 0.07)))
    if writing.corrected is not None:
        cover = _written_over(cover, canvas, writing.corrected, radius, contrast, rng)
    elif rng.random() < 0.1:  # an erased number, or one that shows through from the back
        ghost = place(hand, str(rng.integers(100)), width, rng).points
        if len(writing.points) and rng.random() < 0.6:
            ghost = ghost - ghost.min(0) + writing.points.min(0) + rng.normal(0, 5, 2)
        smear = cv2.GaussianBlur(canvas.ink(ghost, radius * 1.3, rng), (0, 0), rng.uniform(0.6, 2.5))
        strength = contrast * rng.uniform(0.08, 0.32) if len(writing.points) else rng.uniform(0.03, 0.1)
        cover = np.maximum(cover, smear * strength)
    scene = camera.ruled_paper(canvas.shape, canvas.corner, rng, absent, gentle) * (1 - np.minimum(cover, 0.97))
    scene *= 1 - _not_the_players(hand, canvas, contrast * (1 if len(writing.points) else 0.4), rng)
    if writing.printed is not None:
        scene *= 1 - writing.printed * rng.uniform(0.55, 0.95)
    return camera.photograph(scene, rng, writing.size, contrast, gentle)


def _written_over(
    cover: Plane, canvas: Canvas, correction: Correction, radius: float, contrast: float, rng: Rng
) -> Plane:
    """The old digit, whole or half rubbed out, under the new one, which is gone over again or pressed harder."""
    old = canvas.ink(correction.old, radius, rng)
    is_rubbed = rng.random() < 0.5
    if is_rubbed:
        smudge = cv2.GaussianBlur(old, (0, 0), rng.uniform(3, 7)) * rng.uniform(0, 1)
        old = np.maximum(cv2.GaussianBlur(old, (0, 0), rng.uniform(0.3, 1.5)) * rng.uniform(0.25, 0.7), smudge)
    else:
        old *= rng.uniform(0.55, 1)
    cover = 1 - (1 - cover) * (1 - old * contrast)
    for _ in range(rng.integers(0, 2) if is_rubbed else rng.integers(1, 4)):
        again = canvas.ink(correction.new + rng.normal(0, 1, 2).astype(np.float32), radius * rng.uniform(1, 1.3), rng)
        cover = 1 - (1 - cover) * (1 - again * contrast)
    return np.asarray(cover, np.float32)
