"""A piece of a generated form, flat and in layers: what was printed on it, and what was written.

It need not be a sheet of 66, nor make sense: the map of the page learns what kinds of mark look like.
"""

import itertools
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from training import camera, marks, pencil_marks, texts
from training.camera import Plane, Rng
from training.glyphs import Bank, Points, trace
from training.hand import Hand
from training.pencil_marks import bounds_of
from training.writing import TALL, place

SIDE = 640  # pixels
FAINTEST_SHADE = 0.97  # the brightness of one whose edges count as rules
Box = tuple[int, int, int, int]  # left, top, right, bottom
_WORDS = (
    "oczka meld. pkt Razem RAZEM uwagi atu Nr Lp. Gracz 1: 2: Data: Nasze zasady domowe tak nie / +10 7 11 66 120 = "
    "Ostatnia lewa Wymiana dziewiatki Meldunek liczy sie po lewie Gramy do kara Inne: A K D W 20 40 33 (Z) SUM Bonus"
).split()


@dataclass
class Layers:
    """Each is (SIDE, SIDE), from 0 to 1. The first two are brightness and darkness; the others say what is where."""

    printed: Plane  # the brightness of the blank form
    written: Plane  # the darkness that the players added
    pencil: Plane
    rule: Plane
    text: Plane


def _blank() -> Plane:
    return np.zeros((SIDE, SIDE), np.float32)


def _rounded(box: Box, radius: float) -> NDArray[np.int32]:
    """The outline of a box with round corners, in eighths of a pixel."""
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False) + np.pi / 24
    way, (low, high) = np.stack([np.cos(angles), np.sin(angles)], 1), np.reshape(box, (2, 2))
    radius = min(radius, *(high - low) / 2)
    outline = (low + high) / 2 + way * radius + np.sign(way) * ((high - low) / 2 - radius)
    return np.asarray(np.rint(outline * 8), np.int32)


class _Form:
    """Prints a form, and notes where players would write or mark."""

    def __init__(self, rng: Rng) -> None:
        self.rng, self.pitch = rng, int(np.exp(rng.uniform(np.log(26), np.log(130))))
        self.ground, self.text, self.edges = 1 - _blank(), _blank(), _blank()
        self.rules = np.zeros((SIDE, SIDE), np.uint8)  # their darkness, of 255
        self.tone = float(np.exp(rng.uniform(np.log(20), np.log(240))))
        self.weight = int(rng.choice([1, 1, 1, 2, 2, 3]))
        self.face, self.size = int(rng.integers(1000)), max(self.pitch * rng.uniform(0.18, 0.45), 10)
        dots = np.sin(np.arange(SIDE, dtype=np.float32) * rng.uniform(1, 2.5))  # of a printer that has no grey
        self.screen = 1 + np.outer(dots, dots) * np.float32(rng.uniform(0, 0.25) * (rng.random() < 0.25))
        self.paper, self.is_drawn = 1 - _blank(), rng.random() < 0.05
        self.breadth = rng.choice([1, 1, 0.85, 0.75])  # of the letters
        self.banners: list[Box] = []
        self.cells: list[Box] = []
        self.choices: list[Box] = []  # words and suits to ring or strike
        self.tick_boxes: list[Box] = []
        self.remarks: list[Box] = []  # room for words by hand, among the print
        self.rows: list[int] = []

    def words(self, text: str, x: float, middle: float, size: float, widest: float = SIDE) -> Box:
        patch = camera.typeset(text, size, widest, self.rng, self.face + int(self.rng.integers(2)))
        if self.breadth < 1:
            patch = np.asarray(cv2.resize(patch, (int(self.breadth * patch.shape[1]) + 1, len(patch))), np.float32)
        left, top = max(int(x), 0), max(int(middle - len(patch) / 2), 0)
        camera.paste(self.text, patch, left, top)
        return left, top, left + patch.shape[1], top + len(patch)

    def rule(self, start: tuple[float, float], end: tuple[float, float], dots: float = 0, wobble: float = 0) -> None:
        rng, is_heavy = self.rng, not dots and self.rng.random() < 0.15
        tone, weight = (
            (rng.uniform(self.tone, 250), self.weight + rng.integers(3)) if is_heavy else (self.tone, self.weight)
        )
        path = trace(np.array([start, end], np.float32), dots / 2 or 40)
        path += wobble * np.cumsum(rng.normal(0, 0.5, path.shape), 0).astype(np.float32)
        points = np.rint(path * 8).astype(np.int32)
        pieces = list(points[: len(points) // 2 * 2].reshape(-1, 2, 2)) if dots else [points]
        cv2.polylines(self.rules, pieces, False, max(tone, 60) if dots else tone, int(weight), cv2.LINE_AA, 3)

    def frame(self, box: Box, radius: float) -> None:
        cv2.polylines(self.rules, [_rounded(box, radius)], True, self.tone, self.weight, cv2.LINE_AA, 3)

    def shade(self, box: Box, brightness: float) -> None:
        left, top, right, bottom = (max(edge, 0) for edge in box)
        area = np.s_[top:bottom, left:right]
        self.ground[area] = np.minimum(self.ground[area], np.minimum(brightness * self.screen[area], 1))
        if brightness < FAINTEST_SHADE:
            cv2.rectangle(self.edges, (left, top), (right, bottom), 1, 2)

    def banner(self, box: Box, brightness: float, radius: float) -> None:
        """A word on a dark ground, which may be barely higher than it."""
        rng, (left, top, right, bottom) = self.rng, box
        outline = _rounded(box, radius)
        cv2.fillConvexPoly(self.ground, outline, (brightness,), cv2.LINE_8, 3)
        cv2.polylines(self.edges, [outline], True, (1,), 2, cv2.LINE_8, 3)
        text = " ".join(rng.choice(_WORDS, 1 + (rng.random() < 0.3)))
        size = min(self.size * rng.uniform(0.9, 1.3), 0.7 * (bottom - top))
        self.words(text, left + (right - left) * rng.uniform(0.1, 0.3), (top + bottom) / 2, size, 0.6 * (right - left))
        self.banners.append(box)

    def _banners(self, xs: list[int], top: int) -> None:
        """Headings in a row, as one band or as a pill each."""
        rng = self.rng
        height = int(min(self.size * rng.uniform(1.4, 3), self.pitch))
        brightness, apart = rng.uniform(0.08, 0.48), int(rng.choice([0, 0, 1, 4]))
        for left, right in itertools.pairwise(xs):
            self.banner((left + apart, top, right - apart, top + height), brightness, 4 * apart)

    def squares(self) -> None:
        """Squared paper, on which a table is drawn. Its own lines are no rules."""
        pitch, tone = self.pitch / self.rng.choice([1.5, 2, 2, 3]), self.rng.uniform(0.8, 0.96)
        for lines in (self.paper, self.paper.T):
            lines[np.arange(self.rng.uniform(0, pitch), SIDE, pitch).astype(int)] = tone
        self.tone, self.weight, self.is_drawn = self.rng.uniform(100, 220), int(self.rng.integers(1, 3)), True

    def _grid(self, xs: list[int], ys: list[int]) -> None:
        rng, design = self.rng, 1 if self.is_drawn else self.rng.random()
        if design < 0.14:  # a box for each cell, framed or filled
            gap, radius = int(rng.integers(1, 2 + self.pitch // 14)), self.pitch * rng.uniform(0, 0.28)
            fill = rng.uniform(0.75, 0.95) if design < 0.04 else None
            for (left, right), (top, bottom) in itertools.product(itertools.pairwise(xs), itertools.pairwise(ys)):
                box = left + gap, top + gap, right - gap, bottom - gap
                if fill is None:
                    self.frame(box, radius)
                else:
                    self.shade(box, fill)
            return
        dots, wobble = rng.uniform(4, 16) * (design < 0.28), rng.uniform(0, 1.2) * (design > 0.94)
        is_striped = not self.is_drawn and rng.random() < 0.3
        if is_striped:
            for top, bottom in zip(ys[::2], ys[1::2], strict=False):
                self.shade((xs[0], top, xs[-1], bottom), 1 - self.tone / 1500 - 0.03)
        if not self.is_drawn and rng.random() < 0.25:
            self.frame((xs[0], ys[0], xs[-1], ys[-1]), rng.uniform(4, 20))
            for y in ys[1:-1]:
                self.rule((xs[0], y), (xs[-1], y), dots)
            for x in xs[1:-1]:
                self.rule((x, ys[0]), (x, ys[-1]))
            return
        for y in ys if not is_striped or rng.random() < 0.45 else []:
            self.rule((xs[0], y), (xs[-1], y), dots, wobble)
        for x in xs if rng.random() < 0.85 else xs[::3]:
            self.rule((x, ys[0]), (x, ys[-1]), dots * rng.integers(2), wobble)

    def _column(self, left: int, right: int, ys: list[int]) -> None:
        rng, kind, width = self.rng, self.rng.random(), right - left
        if rng.random() < 0.2:
            self.shade((left, ys[0], right, ys[-1]), rng.uniform(0.72, 0.96))
        size, first = self.size * rng.uniform(0.7, 1.1), rng.integers(1, 20)
        for row, (top, bottom) in enumerate(itertools.pairwise(ys)):
            middle = (top + bottom) / 2
            if any(each[0] < (left + right) / 2 < each[2] and each[1] == top for each in self.banners):
                continue
            if kind < 0.2 and width < 1.6 * self.pitch:
                self.words(str(first + row), left + width * 0.25, middle, size, width * 0.7)
            elif kind < 0.15 and width > 2 * self.pitch:
                step = min(width / 4.5, 2.2 * size)
                suits = [
                    self.words(suit, left + (i + 0.4) * step, middle, size, 0.7 * step) for i, suit in enumerate("♠♥♦♣")
                ]
                self.choices.append(suits[rng.integers(4)])
            elif kind > 0.94 or rng.random() < 0.02:
                self.words(texts.pick(rng, _WORDS), left + width * rng.uniform(0.05, 0.3), middle, size, width * 0.65)
            else:
                self.cells.append((left, top, right, bottom))

    def _heading(self, box: Box) -> None:
        """A word, or a white field for a name."""
        rng, (left, top, right, bottom) = self.rng, box
        if right - left > 3 * self.pitch and min(left, top) > 0 and rng.random() < 0.4:
            self.ground[top + 5 : bottom - 5, left + 5 : right - 5] = 1
            cv2.rectangle(self.edges, (left + 4, top + 4), (right - 5, bottom - 5), 1, 1)
            self.cells.append(box)
        else:
            self.words(texts.pick(rng, _WORDS), left + 6, (top + bottom) / 2, self.size * 1.2, right - left - 9)

    def table(self, top: int, bottom: int) -> None:
        rng = self.rng
        widths = self.pitch * rng.choice([0.9, 1.2, 1.5, 2, 2.8, 4, 5.5], 24)
        end = SIDE + 150 if rng.random() < 0.75 else rng.uniform(0.5, 0.9) * SIDE
        xs = [x for x in (rng.uniform(-60, 80) + np.cumsum([0, *widths])).astype(int).tolist() if x < end]
        self.rows = ys = list(range(top, bottom + 1, self.pitch))
        if min(len(xs), len(ys)) < 3:
            return
        self._grid(xs, ys)
        headed = int(rng.choice([0, 0, 0, 1, 1, 2]))  # rows
        if headed:
            self.shade((xs[0], ys[0], xs[-1], ys[headed]), rng.choice([rng.uniform(0.1, 0.45), rng.uniform(0.7, 1)]))
        if rng.random() < 0.5:
            first = int(rng.integers(len(xs) - 1) * (rng.random() < 0.4))
            self._banners(xs[first : first + rng.choice([2, 20, 20])], ys[rng.integers(len(ys) - 1)])
        if rng.random() < 0.06:  # a hatched row
            for x in range(xs[0], xs[-1], rng.integers(6, 14)):
                cv2.line(self.rules, (x, ys[-1]), (x + self.pitch, ys[-2]), min(self.tone, 70), 1, cv2.LINE_AA)
        for left, right in itertools.pairwise(xs):
            for y in ys[:headed]:
                self._heading((left, y, right, y + self.pitch))
            self._column(left, right, ys[headed:])

    def lines_of_print(self, top: int, bottom: int) -> None:
        """Labels, tick boxes, and lines to write on."""
        rng = self.rng
        if rng.random() < 0.3:
            self.shade((int(rng.integers(60)), top, SIDE - int(rng.integers(60)), bottom), rng.uniform(0.8, 0.97))
        if rng.random() < 0.5:
            self.frame((int(rng.integers(90)), top, SIDE - int(rng.integers(90)), bottom), rng.uniform(0, 25))
        if rng.random() < 0.2:
            self._banners([int(rng.integers(90)), SIDE - int(rng.integers(90))], top)
            top = min(top + int(3 * self.size), bottom)
        bottom, end = min(int(rng.uniform(top, 2 * bottom - top)), bottom), SIDE * rng.uniform(0.4, 1.4)
        for y in np.arange(top + 1.5 * self.size, bottom - self.size, self.size * rng.uniform(1.6, 3)):
            x, size = rng.uniform(10, 80), self.size * (rng.uniform(1.3, 2.6) if rng.random() < 0.1 else 1)
            while x < min(end, SIDE):
                kind = rng.random()
                if kind < 0.2:
                    half = self.size * rng.uniform(0.5, 0.65)
                    box = int(x), int(y - half), int(x + 2 * half), int(y + half)
                    if self.face % 4:
                        cv2.rectangle(self.text, box[:2], box[2:], 1, min(self.weight, 2))
                    else:
                        cv2.circle(self.text, (int(x + half), int(y)), int(half), 1, min(self.weight, 2))
                    self.tick_boxes.append(box)
                elif kind < 0.3:
                    box = int(x), int(y - 2 * self.size), int(x + self.size * rng.uniform(3, 12)), int(y + self.size)
                    self.rule((x, y + self.size / 2), (box[2], y + self.size / 2), rng.choice([0, 5, 8]))
                    (self.cells if rng.random() < 0.6 else self.remarks).append(box)
                elif kind < 0.38:
                    box = int(x), int(y - self.size), int(x + self.size * rng.uniform(6, 16)), int(y + self.size)
                    self.remarks.append(box)
                else:
                    box = self.words(texts.pick(rng, _WORDS), x, y, size * rng.uniform(0.9, 1.2))
                    if rng.random() < 0.25:
                        self.choices.append(box)
                x = box[2] + self.size * rng.choice([0.45, 0.45, 0.6, 3])

    def brightness(self) -> Plane:
        rng = self.rng
        toner = np.clip(1 + camera.noise(rng, (SIDE, SIDE), 7) * rng.choice([0.02, 0.05, 0.3]), 0.2, 1.05)
        letters = np.where(
            self.ground < 0.5, (1 - self.ground) * rng.uniform(0.5, 1), -self.ground * rng.uniform(0.3, 0.92) * toner
        )
        return np.asarray(self.paper * (self.ground + letters * self.text) * (1 - self.rules * toner / 280), np.float32)


def _path(points: ArrayLike) -> Points:
    return trace(np.asarray(points, np.float32), 0.7)


def _in_cell(hand: Hand, box: Box, rng: Rng) -> Points:
    scale = (box[3] - box[1]) / TALL
    width, kind = (box[2] - box[0]) / scale, rng.random()
    if kind < 0.75 or width < 2 * TALL:
        text = texts.number_cell(rng, width / TALL) if rng.random() < 0.85 else texts.pick(rng, "-11Z♥♦♣♠")
    else:
        text = texts.note_cell(rng) if kind < 0.9 else texts.word(rng)
    points = place(hand, text, width, rng, may_break=len(text) > 4).points
    if len(points) and rng.random() < 0.06:
        points = np.concatenate([points, pencil_marks.emphasis(bounds_of(points), rng)])
    return np.asarray(points * scale + box[:2], np.float32)


def _remark(hand: Hand, box: Box, rng: Rng) -> Points:
    """Words in capitals are the handwriting that looks most like print."""
    text, tall = " ".join(texts.word(rng) for _ in range(rng.integers(1, 3))), box[3] - box[1]
    line = hand.write(text.upper() if rng.random() < 0.7 else text)
    size = min(tall * rng.uniform(0.5, 0.9), 40)
    points = line.points * size + (box[0], box[3] - size - 2)
    return np.asarray(points[points[:, 0] < box[2]], np.float32)


def _tick(box: Box, rng: Rng) -> Points:
    strokes = [[(0, 0), (1, 1)], [(1, 0), (0, 1)]] if rng.random() < 0.6 else [[(0.1, 0.4), (0.4, 0.9), (1.2, -0.3)]]
    size = (box[2] - box[0]) * rng.uniform(0.8, 1.6)
    middle = np.add(box[:2], box[2:]) / 2
    return np.concatenate([_path((rng.normal(each, 0.08) - 0.5) * size + middle) for each in strokes])


def _around_or_through(box: Box, rng: Rng) -> Points:
    left, top, right, bottom = box
    if rng.random() < 0.45 and right - left > 1.5 * (bottom - top):
        y = rng.choice([(top + bottom) / 2, bottom + 3], p=[0.65, 0.35])
        return _path(rng.normal([(left - 4, y), (right + 4, y)], 1.5))
    angles = np.linspace(0, rng.uniform(5.8, 7.2), 30) + rng.uniform(0, 7)
    radii = np.array([right - left, bottom - top]) / 2 + (bottom - top) * rng.uniform(0.2, 0.6, 2)
    ring = np.stack([np.cos(angles), np.sin(angles)], 1) * radii * np.linspace(1, rng.uniform(0.9, 1.15), 30)[:, None]
    return _path(ring + rng.normal(((left + right) / 2, (top + bottom) / 2), 1.5))


def _across_the_table(form: _Form, rng: Rng) -> list[Points]:
    """Lines between games, rows struck out, and doodles."""
    found = []
    for y in form.rows:
        if rng.random() < 0.16:
            is_line, width = rng.random() < 0.6, rng.uniform(0.7, 1.3) * SIDE / form.pitch
            make, ways = (marks.line, marks.LINES) if is_line else (marks.strike, marks.STRIKES)
            way = "line" if rng.random() < 0.45 else texts.pick(rng, list(ways))  # the one that looks like a rule
            corner = rng.uniform(-100, 100), y + (0 if is_line else form.pitch / 2)
            found += [_path(each * form.pitch + corner) for each in make(rng, way, width)]
    if rng.random() < 0.15:
        found += [_path(each * form.pitch + rng.uniform(0, SIDE)) for each in marks.doodle(rng)]
    if rng.random() < 0.08:
        found.append(_path(rng.uniform(-100, SIDE + 100, (2, 2))))
    return found


def _handwriting(bank: Bank, form: _Form, rng: Rng) -> tuple[Plane, Plane]:
    """The darkness of two hands' writing and of what they rubbed out, and where the former is."""
    hands, filled = (Hand(bank, rng, neat=rng.random() < 0.5), Hand(bank, rng)), rng.uniform(0.05, 1.1)
    hands[1].sprawling |= rng.random() < 0.2  # rules go on under such writing
    strokes: list[list[Points]] = [[np.zeros((0, 2), np.float32)] for _ in range(3)]  # the last is rubbed out
    for box in form.cells:
        if box[0] < SIDE and box[1] < SIDE and rng.random() < filled:
            who = int(box[0] > SIDE / 2)
            strokes[2 if rng.random() < 0.04 else who].append(_in_cell(hands[who], box, rng))
    strokes[0] += [_remark(hands[0], box, rng) for box in form.remarks]
    strokes[0] += [_tick(box, rng) for box in form.tick_boxes if rng.random() < 0.5]
    strokes[1] += [_around_or_through(box, rng) for box in form.choices if rng.random() < 0.7]
    strokes[rng.integers(2)] += _across_the_table(form, rng)
    dark, pencil, contrasts = _blank(), _blank(), []
    for points in strokes[:2]:
        is_pencil = rng.random() < 0.7
        radius = max(form.pitch * np.exp(rng.normal(-3.9, 0.4)), 0.7)
        contrasts.append(rng.uniform(0.22, 0.8) if is_pencil else rng.uniform(0.45, 0.95))
        cover = camera.ink(np.concatenate(points), (SIDE, SIDE), radius, rng, is_pencil)
        dark, pencil = np.maximum(dark, cover * np.float32(contrasts[-1])), np.maximum(pencil, cover)
    if len(strokes[2]) > 1:
        rubbed = camera.ink(np.concatenate(strokes[2]), (SIDE, SIDE), form.pitch / 35, rng, True)
        rubbed = cv2.GaussianBlur(rubbed, (0, 0), rng.uniform(1, 2.5)) * min(contrasts) * rng.uniform(0.1, 0.35)
        dark = np.maximum(dark, rubbed)
    return np.minimum(dark, 0.97), np.minimum(1.6 * pencil, 1)


def layers(bank: Bank, rng: Rng) -> Layers:
    form = _Form(rng)
    if rng.random() < 0.08:
        form.squares()
    split = int(rng.uniform(120, 520)) if rng.random() < 0.55 else 0
    if split and rng.random() < 0.5:
        form.table(int(rng.uniform(-40, 20)), split)
        form.lines_of_print(split + 10, SIDE - 5)
    else:
        if split:
            form.lines_of_print(5, split - 10)
        form.table(split or int(rng.uniform(-40, 40)), SIDE + 60)
    written, pencil = _handwriting(bank, form, rng)
    rule = np.maximum(np.minimum(form.rules / np.float32(0.6 * form.tone), 1), form.edges)
    return Layers(form.brightness(), written, pencil, rule.astype(np.float32), np.minimum(1.5 * form.text, 1))
