"""Lays characters out as one hand would: size, slant, spacing, joins, cross-outs."""

import unicodedata
from dataclasses import dataclass, field

import numpy as np

from training.glyphs import HARD_GLYPHS, Bank, Glyph, Points, trace

_SMALL, _DESCENDING = "acemnorsuvwxz", "gpqy"
_ACUTE, _DOT, _OGONEK = "\u0301", "\u0307", "\u0328"
_STEP = 0.014  # between traced points, in character heights
_REVERSIBLE = "1347"  # a child writes these backwards; a reversed 2, 5, 6 or 9 would be another digit
# The directions in which the pen may leave each digit for the next, as (right, down).
_EXITS: dict[str, list[tuple[float, float]]] = {
    "0": [(1, -1.5)], "1": [(0.3, 1)], "2": [(1, 1)], "3": [(0, 1), (1, 1)], "4": [(1, 0), (0.3, 1)], "5": [(1, -1)],
    "6": [(1, 0.2)], "7": [(1, 0.3), (0, 1)], "8": [(1, -1)], "9": [(0.3, 1), (1, -0.3)],
}  # fmt: skip


@dataclass
class Line:
    """A line of writing. Characters are 1 high, from y = 0 down to y = 1."""

    points: Points
    width: float
    marks: list[tuple[str, float]] = field(default_factory=list)  # each character and the x of its centre
    digits: list[Glyph] = field(default_factory=list)  # those that its digits were drawn from

    @property
    def text(self) -> str:
        return "".join(char for char, _ in self.marks)


def stroke(*corners: tuple[float, float]) -> Points:
    return trace(np.array(corners, np.float32), _STEP)


def _reshaped(points: Points, glyph: Glyph, rng: np.random.Generator) -> Points:
    """The same strokes in other proportions: the waist higher or lower, the top wider or narrower."""
    size = np.maximum([glyph.width, glyph.height], 0.1)
    x, y = (points / size).T
    sideways, waist, taper, tilt = rng.normal(0, (0.06, 0.055, 0.2, 0.1))
    x, y = x + sideways * np.sin(np.pi * x), y + waist * np.sin(np.pi * y)
    x, y = x + taper * (x - 0.5) * (y - 0.5), y + tilt * size[0] * (x - 0.5) * (y - 0.5)
    return np.asarray(np.stack([x, y], 1) * size, np.float32)


def _hurried(path: Points, rng: np.random.Generator) -> Points:
    """The pen comes down late and is lifted early, or it runs on in a hook."""
    start, end = (rng.uniform(0, 0.08, 2) * len(path)).astype(int)
    if rng.random() < 0.5 or len(path) < 20:
        return path[start : len(path) - end]
    right, down = path[-1] - path[-5]
    headings = np.arctan2(down, right) + np.linspace(0, rng.normal(0, 1.5), rng.integers(5, 20))
    hook = path[-1] + _STEP * np.cumsum(np.stack([np.cos(headings), np.sin(headings)], 1), 0)
    return np.concatenate([path, hook], dtype=np.float32)


def _ligature(start: Points, end: Points, rng: np.random.Generator) -> Points:
    """The bow that a pen leaves when it is not lifted."""
    along = np.linspace(0, 1, 8)[:, None]
    bow = rng.normal(0, 0.15) * np.array([end[1] - start[1], start[0] - end[0]])
    return trace(start + along * (end - start) + 4 * along * (1 - along) * bow, _STEP)


def _farthest(points: Points, direction: tuple[float, float]) -> Points:
    return np.asarray(points[np.argmax(points @ direction)])


class Hand:
    """One writer on one day."""

    def __init__(self, bank: Bank, rng: np.random.Generator, neat: bool = False) -> None:
        self.bank, self.rng, self.neat = bank, rng, neat
        self.writer = bank.writer(rng)
        self.mess = 0.4 if neat else rng.triangular(0.3, 0.6, 1.4)
        self.slant = 0.08 if neat else float(np.clip(rng.normal(0.05, 0.14), -0.25, 0.42))
        self.stretch = 1.0 if neat else float(np.exp(rng.normal(-0.04, 0.15)))
        self.gap = 0.16 if neat else rng.triangular(-0.07, 0.12, 0.32)
        self.space = max(self.gap, 0.05) * 1.5 + rng.uniform(0.28, 0.7)
        self.sign = rng.uniform(0.45, 0.85)
        self.x_height = rng.uniform(0.52, 0.78)
        self.joined = not neat and rng.random() < 0.3
        self.small_zero = not neat and rng.random() < (0.5 if self.joined else 0.1)
        self.childlike = not neat and not self.joined and rng.random() < 0.2
        if self.childlike and rng.random() < 0.4:  # tall, thin and close
            self.stretch, self.gap = self.stretch * rng.uniform(0.55, 0.9), 0.6 * self.gap
        if self.joined and rng.random() < 0.5:  # a quick hand leans and crowds
            self.slant, self.gap = rng.uniform(0.15, 0.65), rng.uniform(-0.1, 0.15)
        self.scanned = not neat and rng.random() < 0.2  # keep the scan's own stroke width
        self.sprawling = not neat and rng.random() < 0.13  # fills its cells and spills over
        if self.sprawling:
            self.stretch, self.gap = self.stretch * rng.uniform(1, 1.4), self.gap * 0.7

    def _glyph(self, char: str) -> Glyph:
        own, hard = self.writer.get(char), self.bank.hard[char]
        if hard and self.rng.random() < 0.25 * len(hard) / HARD_GLYPHS:
            return hard[self.rng.integers(len(hard))]
        glyphs = own if own and (len(own) > 2 or self.rng.random() < 0.6) else self.bank.pool[char]
        return glyphs[self.rng.integers(len(glyphs))]

    def _box(self, char: str, glyph: Glyph) -> tuple[float, float]:
        """The scale of a character and the y of its top."""
        rng, tall = self.rng, max(glyph.height, 0.6)
        if char in "+=-":
            size = self.sign * (rng.uniform(0.8, 1.7) if char == "-" else 1)
            return size, 0.53 - size * glyph.height / 2
        if char == ",":
            return rng.uniform(0.22, 0.5), rng.uniform(0.72, 0.92)
        if char == ".":
            return rng.uniform(0.02, 0.12), rng.uniform(0.82, 1.0)
        if char == "/":
            return rng.uniform(1.0, 1.35) / tall, -0.1
        if char == "0" and self.small_zero:
            size = rng.uniform(0.42, 0.85)
            return size / tall, (1 - size) * rng.random()
        if char in _SMALL:
            return self.x_height / tall, 1 - self.x_height
        if char in _DESCENDING:
            return (self.x_height + 0.35) / tall, 1 - self.x_height - rng.uniform(0, 0.15)
        if char == "i":
            return 0.8 / tall, 0.2
        return 1 / tall, 0.25 if char == "j" else 0.0

    def _character(self, char: str) -> tuple[Points, Glyph]:
        """One character with its left edge at x = 0."""
        rng = self.rng
        base, *accent = list(unicodedata.normalize("NFD", {"ł": "l", "Ł": "L", ".": ","}.get(char, char)))
        glyph = self._glyph(base)
        points = glyph.body.astype(np.float32) if self.scanned and glyph.body is not None else glyph.spine
        if char.isdigit() and glyph.body is None and not self.neat and rng.random() < 0.25:
            points = _hurried(points, rng)
        scale, top = self._box(char if char == "." else base, glyph)
        noise = rng.normal(0, self.mess, 9).astype(np.float32)
        scale *= 1 + 0.06 * noise[0]
        points = points + 0.028 * noise[1:3] * np.sin(points[:, ::-1] * 5 + 4 * noise[3:5])
        if not self.neat and rng.random() < 0.6:
            points = _reshaped(points, glyph, rng)
        lean = 0.05 * noise[5]
        if self.childlike:
            points = points + 0.014 * np.sin(points[:, ::-1] * rng.uniform(9, 22, 2) + rng.uniform(0, 7, 2))
            scale, top, lean = scale * np.exp(rng.normal(0, 0.12)), top + rng.normal(0, 0.07), rng.normal(0, 0.12)
            if char in _REVERSIBLE and rng.random() < 0.03:
                points = points * (-1, 1) + (glyph.width, 0)
        points = points @ np.array([[scale * (1 + 0.07 * noise[6]), lean * scale], [-lean * scale, scale]], np.float32)
        points[:, 1] += top + 0.04 * noise[7]
        if char in "♥♦♣♠" and rng.random() < 0.3:
            centre = points.mean(0)
            points = np.concatenate([centre + (points - centre) * f for f in np.arange(1, 0, -rng.uniform(0.06, 0.2))])
        middle = glyph.width * scale / 2
        extra = None
        if char in "łŁ":
            x = middle if char == "ł" else 0.1
            extra = stroke((x - 0.2, 0.55), (x + 0.25, 0.3))
        elif accent == [_ACUTE]:
            extra = stroke((middle, top - 0.12), (middle + 0.15, top - 0.32))
        elif accent == [_DOT]:
            extra = stroke((middle, top - 0.2), (middle + 0.04, top - 0.22))
        elif accent == [_OGONEK]:
            extra = stroke((2 * middle, 0.95), (2 * middle - 0.15, 1.2), (2 * middle + 0.05, 1.28))
        elif char == "1" and not self.neat and rng.random() < 0.06:  # on a foot
            x, y = points[points[:, 1].argmax()]
            extra = stroke((x - rng.uniform(0.1, 0.3), y + rng.normal(0, 0.04)), (x + rng.uniform(0.1, 0.3), y))
        elif char == "0" and not self.neat and rng.random() < 0.02:  # slashed
            (left, high), (right, low) = points.min(0), points.max(0)
            extra = stroke((left - 0.05, low + 0.1), (right + 0.05, high - 0.1))
        elif char == "Z" and rng.random() < 0.2:
            extra = stroke((middle - 0.25, 0.52), (middle + 0.25, 0.48))
        if extra is not None:
            points = np.concatenate([points, extra])
        points[:, 0] = (points[:, 0] - points[:, 0].min()) * self.stretch
        return points, glyph

    def _crossed_out(self) -> Points:
        rng = self.rng
        number = self.write(str(rng.integers(0, rng.choice([4, 100]))))
        left, right = -rng.uniform(0.05, 0.25), number.width + rng.uniform(0.05, 0.25)
        kind = rng.random()
        if kind < 0.4:
            count = rng.integers(3, 8)
            ys = np.linspace(0.2, 0.8, count) if rng.random() < 0.5 else np.full(count, 0.5)
            over = [stroke(*[((left, right)[i % 2], y + rng.normal(0, 0.17)) for i, y in enumerate(ys)])]
        elif kind < 0.6:
            xs = np.linspace(left, right, rng.integers(5, 12))
            over = [stroke(*[(x + rng.normal(0, 0.08), i % 2 + rng.normal(0, 0.13)) for i, x in enumerate(xs)])]
        elif kind < 0.8:
            over = [stroke((left, y + rng.normal(0, 0.1)), (right, 1 - y + rng.normal(0, 0.1))) for y in (0.05, 0.95)]
        else:
            lines = rng.integers(1 if number.width > 0.9 else 2, 4)
            over = [stroke((left, rng.uniform(0.35, 0.85)), (right, rng.uniform(0.15, 0.65))) for _ in range(lines)]
        return np.asarray(np.concatenate([number.points, *over]) - np.array([left, 0]), np.float32)

    def write(self, text: str) -> Line:
        """Write `text`; "#" stands for a crossed-out number. A space is marked only between two words or numbers,
        and a dot is marked as a comma."""
        rng, x = self.rng, 0.0
        parts: list[Points] = []
        marks: list[tuple[str, float]] = []
        digits: list[Glyph] = []
        for i, char in enumerate(text):
            if char == " ":
                beside_sign = text[i - 1] in "+,=/#-" or text[i + 1 : i + 2] in "+,=/#-"
                width = self.space * (rng.uniform(0.3, 1) if beside_sign else rng.uniform(0.85, 1.25))
                if not beside_sign:
                    marks.append((" ", x + (width - self.gap) / 2))
                x += width
                continue
            points, glyph = (self._crossed_out(), None) if char == "#" else self._character(char)
            digits += [glyph] if glyph and char.isdigit() else []
            width = float(points[:, 0].max())
            points[:, 0] += x
            pair = text[max(i - 1, 0) : i + 1]
            if self.joined and i and ((pair.isalpha() and char.islower()) or (pair.isdigit() and rng.random() < 0.55)):
                exits = _EXITS.get(pair[0], [(1, 1)])
                start = _farthest(parts[-1], exits[rng.integers(len(exits))])
                parts.append(_ligature(start, _farthest(points, (-1, -rng.choice([0.2, 0.5, 1.5, 4]))), rng))
            parts.append(points)
            marks.append(("," if char == "." else char, x + width / 2))
            x += width + self.gap + 0.04 * self.mess * rng.normal() + (0.09 if width < 0.25 else 0)
        if not parts:
            return Line(np.zeros((0, 2), np.float32), 0.0)
        points = np.concatenate(parts)
        points[:, 0] += self.slant * (0.5 - points[:, 1])
        return Line(points, max(x - self.gap, 0.1), marks, digits)
