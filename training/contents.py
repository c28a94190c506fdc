"""The kinds of thing that are pencilled in a number cell, with their labels."""

from collections.abc import Callable

import numpy as np

from training import pencil_marks, texts
from training.camera import Rng
from training.glyphs import Points, trace
from training.hand import Hand
from training.pencil_marks import bounds_of
from training.writing import TALL, Correction, Writing, place


def _whole(points: Points, label: str, size: float) -> Writing:
    """Ink that is spelt with one sign, or with none."""
    x, y = points.mean(0)
    return Writing(points, [[(sign, x, y) for sign in label]], size)


def _short_number(width: float, rng: Rng) -> str:
    if rng.random() < 0.5:
        return texts.pick(rng, "0112233")
    return str(rng.integers(10 if width < TALL else (14, 100, 100, 131)[rng.integers(4)]))


def ordinary(hand: Hand, width: float, rng: Rng) -> Writing:
    text = _short_number(width, rng) if hand.sprawling and rng.random() < 0.5 else texts.number_cell(rng, width / TALL)
    if hand.sprawling and rng.random() < 0.15:
        text = ""
    is_at_rule = text[:1].isdigit() and rng.random() < 0.16
    side = int(rng.integers(2))
    if is_at_rule and text.isdigit() and len(text) > 1 and rng.random() < 0.5:  # a 1 there looks most like the rule
        text = ("1" + text[1:], text[:-1] + "1")[side]
    if text.isdigit() and rng.random() < 0.15:  # a lone number has room to spread
        hand.gap = rng.uniform(0.2, 0.5)
    writing = place(hand, text, width, rng, may_break=len(text) > 4)
    if is_at_rule:
        _push_to_rule(writing, width, side, rng)
    elif text.isdigit() and rng.random() < 0.08:  # a full stop, which is not spelt
        _, _, right, bottom = bounds_of(writing.points)
        stop = (right, bottom) + writing.size * (
            rng.uniform((0.05, -0.15), (0.35, 0.05)) + rng.normal(0, 0.015, (6, 2))
        )
        writing.points = np.concatenate([writing.points, stop.astype(np.float32)])
    return writing


def _push_to_rule(writing: Writing, width: float, side: int, rng: Rng) -> None:
    left, _, right, _ = bounds_of(writing.points)
    gap = rng.uniform(0, 6) if right - left < 12 else rng.uniform(-3, 6)
    writing.shift((gap + 2 - left, width - gap - 2 - right)[side])


def spilling(hand: Hand, width: float, rng: Rng, farthest: float) -> Writing:
    """A number whose middle is in the cell, and whose first or last digit stands on the rule or `farthest` beyond."""
    hand.gap = float(np.clip(hand.gap, 0.03, 0.2))
    text = str(rng.integers(10, 100 if rng.random() < 0.7 else 1000))
    writing = place(hand, text, max(width * rng.uniform(1, 1.3), 0.9 * TALL), rng, may_break=False)
    left, _, right, _ = bounds_of(writing.points)
    beyond = min(rng.uniform(0.05 * TALL, farthest), 0.42 * (right - left))
    beyond = max(beyond, (right - left - width) / 2)
    writing.is_tangled = True
    writing.shift(-beyond - left if rng.random() < 0.5 else width + beyond - right)
    return writing


def _stressed(hand: Hand, width: float, rng: Rng) -> Writing:
    """A number in a ring or a box, or underlined."""
    hand.sprawling = False
    text = _short_number(width, rng) if width < 1.6 * TALL or rng.random() < 0.85 else texts.number_cell(rng, 2)
    writing = place(
        hand, text if text.strip("-#") and rng.random() < 0.8 else "1", width, rng, may_break=False, tallest=0.85
    )
    writing.points = np.concatenate([writing.points, pencil_marks.emphasis(bounds_of(writing.points), rng)])
    writing.digits = []  # a miss here is no fault of the glyph
    return writing


def _on_a_line(hand: Hand, width: float, rng: Rng) -> Writing:
    """A number, often a small one, on a line that is far longer than itself."""
    hand.sprawling = False
    text = str(rng.integers(10 ** rng.integers(1, 3 + int(width / TALL))))
    writing = place(hand, text, width, rng, may_break=False, tallest=0.62)
    left, _, right, bottom = bounds_of(writing.points)
    y, reach = bottom + writing.size * rng.uniform(0, 0.4), rng.uniform(0, 0.5 * width, 2)
    line = trace(np.array([(left - reach[0], y), (right + reach[1], y + rng.normal(0, 1.5))]), pencil_marks.STEP)
    writing.points = np.concatenate([writing.points, line])
    return writing


def _tally(hand: Hand, width: float, rng: Rng) -> Writing:
    """Tally strokes are spelt as the ones that they look like."""
    tall = TALL * rng.uniform(0.35, 0.9)
    strokes = pencil_marks.tally(int(rng.choice([1, 2, 2, 3, 3, 3, 4])), tall, rng)
    left, _, right, _ = bounds_of(np.concatenate(strokes))
    squeeze = min(1, 0.8 * width / max(right - left, 1))
    corner = (4 + (width - 8 - (right - left) * squeeze) * rng.random(), (TALL - tall) * rng.beta(3, 3))
    strokes = [np.asarray((each - (left, 0)) * (squeeze, 1) + corner, np.float32) for each in strokes]
    marks = [("1", each[:, 0].mean(), each[:, 1].mean()) for each in strokes]
    if rng.random() < 0.08:
        strokes.append(pencil_marks.emphasis(bounds_of(np.concatenate(strokes)), rng))
    return Writing(np.concatenate(strokes), [marks], tall * 0.7)


def _overwritten(hand: Hand, width: float, rng: Rng) -> Writing:
    """A number with one digit, or all, written over others."""
    hand.sprawling = False
    writing = place(hand, _short_number(width, rng), width, rng, may_break=False)
    marks, new = writing.lines[0], writing.points
    old = hand.write("".join(texts.pick(rng, "0123456789") for _ in marks)).points
    if rng.random() < 0.7:
        nearest = np.abs(new[:, :1] - [x for _, x, _ in marks]).argmin(1)
        new = new[nearest == nearest[rng.integers(len(nearest))]]
        old = hand.write(texts.pick(rng, "0123456789" if len(marks) > 1 else "0112233456789")).points
    old = (old - old.mean(0)) * writing.size * rng.uniform(0.85, 1.1) + new.mean(0) + rng.normal(0, 2, 2)
    writing.corrected, writing.digits = Correction(old, new), []
    return writing


def _struck(hand: Hand, width: float, rng: Rng) -> Writing:
    """A cell of a row that is struck through. A straight line through an empty cell leaves it empty."""
    hand.sprawling = False
    kind = rng.random()
    if kind < 0.25:
        return _whole(pencil_marks.passing_lines(width, TALL, rng), "", TALL / 2)
    if kind < 0.35:
        return _whole(pencil_marks.zigzag((0, 0.2 * TALL, width, 0.8 * TALL), width, rng), "#", TALL / 2)
    text = texts.trick_list(rng, 4) if width > 3 * TALL and rng.random() < 0.5 else _short_number(width, rng)
    writing = place(hand, text, width, rng, may_break=False, tallest=0.8)
    strike = pencil_marks.zigzag if kind < 0.55 else pencil_marks.lines_through
    points = np.concatenate([writing.points, strike(bounds_of(writing.points), width, rng)])
    return _whole(points, "#", writing.size)


def drawing(kind: pencil_marks.Doodle, width: float, rng: Rng, whole: bool = True) -> Writing:
    """A doodle in the cell, or the part that this cell holds of a larger one."""
    tall = TALL * (rng.uniform(0.45, 1.1) if whole else rng.uniform(1.2, 2.6))
    centre = np.array([width * rng.beta(3, 3), TALL * rng.normal(0.5, 0.06 if whole else 0.35)])
    points = pencil_marks.doodle(kind, tall, rng) + centre
    within = (np.abs(points - (width / 2, TALL / 2)) < (width / 2, 0.4 * TALL)).all(1)
    if not whole and within.sum() * pencil_marks.STEP < 1.5 * TALL:  # one stroke of it may be anything
        return drawing(kind, width, rng, whole=rng.random() < 0.3)
    return _whole(points, "?", TALL * rng.uniform(0.4, 0.6))


def _no_number(hand: Hand, width: float, rng: Rng) -> Writing:
    kind = rng.random()
    if kind < 0.5:
        return drawing(pencil_marks.TAUGHT[rng.integers(len(pencil_marks.TAUGHT))], width, rng, whole=kind < 0.33)
    if kind < 0.8:
        writing = place(hand, texts.no_number(rng, width / TALL), width, rng, may_break=False)
        return _whole(writing.points, "?", writing.size)
    line = hand.write(texts.word(rng) + texts.word(rng).lower())  # a remark that runs across the cells
    size = TALL * rng.uniform(0.4, 0.9)
    shown = min(1.6 * size, width)
    left = rng.uniform(shown - line.width * size, width - shown)
    points = line.points * size + (left, (TALL - size) * rng.random())
    points[:, 1] += rng.normal(0, 0.06) * (points[:, 0] - width / 2)
    return _whole(points, "?", size)


def date(hand: Hand, width: float, rng: Rng) -> Writing:
    hand.sprawling, hand.gap = False, max(hand.gap, 0.1)
    return place(hand, texts.date(rng), width, rng, may_break=False)


Composer = Callable[[Hand, float, Rng], Writing]
# How often each kind of cell is made, where it fits.
_KINDS: dict[Composer, float] = {
    ordinary: 70, _stressed: 14, _on_a_line: 4, _tally: 3, _overwritten: 6, _struck: 7, _no_number: 13, date: 12,
}  # fmt: skip
NARROWEST_DATE = 2.6 * TALL


def any_kind(width: float, rng: Rng) -> Composer:
    """Wide cells are mostly kept for lists."""
    kinds = [kind for kind in _KINDS if kind is not date or width >= NARROWEST_DATE]
    shares = np.array([_KINDS[kind] * (3 if kind is ordinary and width > 2.9 * TALL else 1) for kind in kinds])
    return kinds[int(rng.choice(len(kinds), p=shares / shares.sum()))]
