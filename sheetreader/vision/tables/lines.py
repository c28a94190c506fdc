"""Level rules in a nearly flat picture of rules. Upright rules are the level ones of the transposed picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.vision.warp import Bend, Box, Floats, Image, knot_weights

FAINTEST_RULE = 0.04  # of a sure rule
DASH_GAP = 9  # pixels between the dots or dashes of a rule, at most
SHORTEST_PIECE = 35
STRIP = 8  # pixels between the points of a followed rule
SHORTEST_CHAIN = 9  # strips through which a rule must be followed
TRUSTED_CHAIN = 13  # points, from which a followed rule has its full say
STEP = 1.4  # pixels by which it may rise or fall from one strip to the next
BRIDGED, GAP_COST = 3, 0.12  # strips in which it may be missing, as between boxes, and the pixels that each costs
KNOTS = (9, 15)  # across and along the rules


@dataclass(frozen=True)
class Rule:
    at: float
    start: float
    end: float
    strength: float

    @property
    def length(self) -> float:
        return self.end - self.start


def _kernel(across: int, along: int) -> Image:
    return np.ones((across, along), np.uint8)


def response(rules: Image) -> Floats:
    """From 0 to 1, how much each pixel is the middle of a level rule. Its dashes are joined, and upright rules go."""
    joined = cv2.morphologyEx(cv2.blur(rules, (3, 3)), cv2.MORPH_CLOSE, _kernel(1, DASH_GAP))
    level = cv2.morphologyEx(joined, cv2.MORPH_OPEN, _kernel(1, DASH_GAP + 4))
    return cv2.sepFilter2D(level, cv2.CV_32F, np.ones(1), np.array([1, 2, 3, 2, 1]) / (9 * 255))


def _crests(strength: Floats) -> Image:
    """1 within a pixel of the middle of a rule."""
    crest = (strength >= cv2.dilate(strength, _kernel(5, 1))) & (strength > FAINTEST_RULE)
    return cv2.dilate(crest.astype(np.uint8), _kernel(3, 1))


def _followed(strength: Floats) -> tuple[Floats, Floats, Floats]:
    """Points on rules, as x, y and the number of their rule."""
    count = strength.shape[1] // STRIP
    strips = cv2.resize(strength[:, : count * STRIP], (count, len(strength)), interpolation=cv2.INTER_AREA)
    peaks = (strips >= cv2.dilate(strips, _kernel(5, 1))) & (strips > FAINTEST_RULE)
    column, row = np.nonzero(peaks[1:-1].T)
    above, here, below = (strips[row + k, column] for k in range(3))
    y = row + 1 + 0.5 * (above - below) / np.minimum(above - 2 * here + below, -1e-6)
    chain, starts = np.arange(len(y)), np.searchsorted(column, np.arange(count + 1))
    for strip in range(1, count):
        recent, current = (
            np.s_[starts[max(strip - 1 - BRIDGED, 0)] : starts[strip]],
            np.s_[starts[strip] : starts[strip + 1]],
        )
        if recent.start < current.start < current.stop:
            distance = np.abs(y[current, None] - y[recent]) + GAP_COST * (strip - 1 - column[recent])
            near = distance.min(1) < STEP
            chain[current][near] = chain[recent][distance.argmin(1)[near]]
    kept = (np.bincount(chain)[chain] >= SHORTEST_CHAIN) & (column % 3 == 0)
    return (column[kept] + 0.5) * STRIP - 0.5, y[kept], np.unique(chain[kept], return_inverse=True)[1]


def fit_bend(strength: Floats, box: Box) -> Bend:
    """One smooth bend that explains all the rules in `box`, so that clear rules guide pale and broken ones."""
    x, y, chain = _followed(strength)
    if len(x) < 20:
        return Bend(np.zeros(KNOTS), box)
    order = np.argsort(chain, kind="stable")
    x, y, chain = x[order] + box[0], y[order] + box[1], chain[order]
    firsts, sizes = np.flatnonzero(np.diff(chain, prepend=-1)), np.bincount(chain)
    across, along = np.eye(KNOTS[0]), np.eye(KNOTS[1])
    stiffness = np.concatenate([
        0.5 * np.kron(across, np.diff(along, 2, axis=0)),
        1.2 * np.kron(np.diff(across, 2, axis=0), np.diff(along, axis=0)),
        0.15 * np.kron(np.diff(across, axis=0), np.diff(along, axis=0)),
        0.01 * np.kron(across, along),
    ])  # fmt: skip
    columns, base = knot_weights(x, box[0], box[2], KNOTS[1]), np.minimum(sizes[chain] / TRUSTED_CHAIN, 1)
    level, knots = np.bincount(chain, y) / sizes, np.zeros(KNOTS[0] * KNOTS[1])
    weights = (
        base * np.minimum(TRUSTED_CHAIN / sizes[chain], 1) ** 2
    )  # or one long drawn line would outvote short rules
    for tolerance in (2.0, 0.9, 0.7):
        rows = knot_weights(level[chain], box[1], box[3], KNOTS[0])
        terms = np.column_stack([(rows[:, :, None] * columns[:, None]).reshape(len(x), -1), y])
        means = np.add.reduceat(terms * weights[:, None], firsts) / np.add.reduceat(weights, firsts)[:, None]
        terms -= means[chain]
        normal = (terms * weights[:, None]).T @ terms
        knots = np.linalg.solve(normal[:-1, :-1] + stiffness.T @ stiffness, normal[:-1, -1])
        level = means[:, -1] - means[:, :-1] @ knots
        weights = base / (1 + ((terms[:, -1] - terms[:, :-1] @ knots) / tolerance) ** 2) ** 2
    return Bend(knots.reshape(KNOTS), box)


def _pieces(strength: Floats) -> list[Rule]:
    solid = cv2.morphologyEx(_crests(strength), cv2.MORPH_CLOSE, _kernel(1, DASH_GAP))
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, _kernel(1, SHORTEST_PIECE))
    pieces = []
    for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        profile = strength[y : y + height, x : x + width].mean(1)
        weights = (profile / profile.max()) ** 4
        at = y + float(weights @ np.arange(height) / weights.sum())
        pieces.append(Rule(at, x, x + width - 1, float(profile.max())))
    return pieces


def find_rules(strength: Floats) -> list[Rule]:
    """Level rules, with the pieces of each joined across gaps that are short beside them."""
    rules: list[Rule] = []
    waiting = sorted(_pieces(strength), key=lambda piece: -piece.length)
    while waiting:
        rule = waiting.pop(0)
        in_line = [piece for piece in waiting if abs(piece.at - rule.at) <= 3.5]
        for piece in sorted(in_line, key=lambda piece: max(piece.start - rule.end, rule.start - piece.end)):
            gap = max(piece.start - rule.end, rule.start - piece.end)
            if gap < min(0.5 * rule.length, 1.5 * piece.length - 20):
                rule = Rule(rule.at, min(rule.start, piece.start), max(rule.end, piece.end), rule.strength)
                waiting.remove(piece)
        rules.append(rule)
    return sorted(rules, key=lambda rule: rule.at)
