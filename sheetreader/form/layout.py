"""Tells the deal table by its structure: twice the same three columns, over many even rows."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sheetreader.form.table import Span
from sheetreader.vision.grid import Table
from sheetreader.vision.lines import Rule
from sheetreader.vision.warp import Warp

FEWEST_ROWS = 5
ROW_TOLERANCE = 0.17  # of the pitch
DOUBLE_RULE = 9  # flat pixels within which two rules are one
MOST_COLUMN_RULES = 15


@dataclass(frozen=True)
class Layout:
    """A deal table in the flat frame of `warp`. Its first and last row may yet turn out to be header and Razem."""

    warp: Warp
    columns: tuple[Span, ...]  # oczka, meld and pkt of the left player, then of the right
    rows: tuple[Span, ...]
    left: float  # of the whole table
    notes: Span | None
    above: Span | None  # a band of another height that adjoins the rows
    below: Span | None
    level: tuple[Rule, ...]
    closed_right: bool  # whether a printed rule ends the table on the right
    worth: float  # log-odds against the table's other turns
    settled: bool  # whether the widths alone give the columns their roles

    @property
    def pitch(self) -> float:
        return float(np.median([bottom - top for top, bottom in self.rows]))

    @property
    def right(self) -> float:
        return (self.notes or self.columns[-1])[1]

    def is_ruled(self, y: float) -> bool:
        return any(rule.strength > 0 and abs(rule.at - y) < DOUBLE_RULE for rule in self.level)


def _long(rules: Sequence[Rule], span: Span) -> list[Rule]:
    """The rules that run along much of `span`, with pieces and doubles as one."""
    groups: list[list[Rule]] = []
    for rule in rules:
        if min(rule.end, span[1]) - max(rule.start, span[0]) > 0.15 * (span[1] - span[0]):
            if groups and rule.at - groups[-1][0].at < DOUBLE_RULE:
                groups[-1].append(rule)
            else:
                groups.append([rule])
    joined = []
    for group in groups:
        weights = [rule.length * (rule.strength + 1e-3) for rule in group]
        at = float(np.average([rule.at for rule in group], weights=weights))
        start, end = min(rule.start for rule in group), max(rule.end for rule in group)
        if sum(rule.length for rule in group) > 0.45 * (span[1] - span[0]):
            joined.append(Rule(at, start, end, max(rule.strength for rule in group)))
    return joined


def _fit(left: Sequence[float], right: Sequence[float]) -> float:
    """How well two runs of four rules pass for oczka, meld and pkt twice; 0 is perfect."""
    a, b = np.diff(left), np.diff(right)
    oczka, meld, pkt = (a + b) / 2
    if pkt < 0.2 * meld or meld < 0.15 * oczka or right[0] - left[3] > 1.2 * pkt:
        return np.inf
    unlike = np.abs(a - b) / (a + b + 40)
    return float(25 * unlike.sum() + 8 * max(np.log(meld / oczka), 0) + 5 * max(np.log(pkt / meld), 0))


def _columns(rules: list[Rule]) -> tuple[list[float], list[float], float] | None:
    """Each player's four rules, and their misfit. A fold or a drawn line may add a rule; one may have faded."""
    xs, best, least = [rule.at for rule in rules], None, 4.5
    typical = float(np.median([rule.strength for rule in rules])) + 1e-3
    skip = [0.6 + min(rule.strength / typical, 1.5) for rule in rules]
    runs = [run for run in itertools.combinations(range(len(xs)), 4) if run[3] - run[0] <= 4]
    for first, second in itertools.product(runs, runs):
        if 0 <= second[0] - first[3] <= 2:
            left, right = [xs[i] for i in first], [xs[i] for i in second]
            cost = _fit(left, right) + 0.7 * (second[0] != first[3])
            cost += sum(skip[i] for i in range(first[0], second[3]) if i not in first + second)
            cost += 0.8 * max(first[0] - 1, 0) + 0.8 * max(len(xs) - second[3] - 2, 0) + (second[3] == len(xs) - 1)
            if cost < least:
                best, least = (left, right, cost), cost
    for run in runs if least > 2.5 else []:
        whole = np.array([xs[i] for i in run])
        for side in (-1, 1):
            other = whole + side * (whole[3] - whole[0])
            misses = np.abs(other[:, None] - xs).min(1) > 0.025 * (whole[3] - whole[0])
            left, right = (whole.tolist(), other.tolist())[::side]
            cost = 2.5 + _fit(left, right) + (run[3] - run[0] - 3)
            cost += 2 * max(sum(left[0] - 15 < x < right[3] + 15 for x in xs) - 6, 0)
            if misses.sum() == 1 and not misses[3 if side == 1 else 0] and cost < least:
                best, least = (left, right, cost), cost
    return best


def _even_run(ys: list[float], pitch: float) -> tuple[float, list[float]]:
    """The best run of rules about `pitch` apart, and its worth. Inside it, rules may be extra or missing."""
    runs: list[tuple[float, list[float]]] = []
    best: tuple[float, list[float]] = (0.0, [])
    for i, y in enumerate(ys):
        here = (0.0, [y])
        for j, (worth, run) in enumerate(runs):
            steps = round((y - ys[j]) / pitch)
            local = (run[-1] - run[-4]) / 3 if len(run) > 3 else pitch
            off = abs((y - ys[j]) / max(steps, 1) / (0.7 * local + 0.3 * pitch) - 1) * max(steps, 1) ** 0.5
            extra = i - j - 1
            if 1 <= steps <= (4 if len(run) > 1 else 1) and off < ROW_TOLERANCE:
                longer = (
                    worth + 1 - 3 * off - 0.3 * extra - 0.45 * (steps - 1),
                    run + np.linspace(ys[j], y, steps + 1)[1:].tolist(),
                )
                here = max(here, longer)
                if steps == 1:
                    best = max(best, longer)
        runs.append(here)
    return best


def _layout(table: Table) -> Layout | None:
    extent = float(np.median([r.start for r in table.upright if r.length > 0.4 * (table.box[3] - table.box[1])] or [0]))
    upright = _long(table.upright, (extent, table.box[3]))
    found = _columns(upright) if 6 <= len(upright) <= MOST_COLUMN_RULES else None
    if not found:
        return None
    left, right, misfit = found
    columns = (*itertools.pairwise(left), *itertools.pairwise(right))
    used = [rule for rule in upright if min(abs(rule.at - x) for x in left + right) < 15]
    top, bottom = np.median([(rule.start, rule.end) for rule in used], axis=0)
    level = _long(table.level, (left[0], right[3]))
    ys = [rule.at for rule in level if top - 15 < rule.at < bottom + 15]
    if len(ys) <= FEWEST_ROWS:
        return None
    run = max(_even_run(ys, pitch) for pitch in np.quantile(np.diff(ys), (0.4, 0.6, 0.8)))[1]
    if len(run) <= FEWEST_ROWS:
        return None
    pitch = float(np.median(np.diff(run)))

    def band(edge: float, sign: int, lowest: float, highest: float) -> Span | None:
        others = [r.at for r in level[::sign] if lowest * pitch < sign * (r.at - edge) < highest * pitch]
        walls = sum(rule.start < edge + sign * lowest * pitch < rule.end for rule in used[1:])
        return (min(edge, others[0]), max(edge, others[0])) if others and (walls >= 2 or sign < 0) else None

    wide = [rule for rule in level if run[0] <= rule.at <= run[-1]]
    start, end = np.median([(rule.start, rule.end) for rule in wide], axis=0)
    outer = [rule.at for rule in upright if start - 15 < rule.at < end + 15] + left + right
    border = max(outer) if max(outer) > right[3] + 0.5 * pitch else end
    above, below = band(run[0], -1, 0.3, 2.2), band(run[-1], 1, 0.55, 2.8)
    header, razem = (np.diff(span)[0] for span in (above or run[:2], below or run[-2:]))
    oczka, _, pkt = np.diff(left) + np.diff(right)
    return Layout(
        table.warp,
        columns,
        tuple(itertools.pairwise(run)),
        min(outer),
        (right[3], border) if border > right[3] + 0.5 * pitch else None,
        above,
        below,
        table.level,
        closed_right=any(rule.strength > 0 and rule.at > right[3] + 0.5 * pitch for rule in upright),
        worth=float(np.clip(4 * (razem - header) / pitch, -1.5, 1.5) - misfit),
        settled=bool(oczka > 1.15 * pkt and oczka > 2.4 * pitch and len(upright) <= 12),
    )


def layouts(table: Table) -> Iterator[Layout]:
    """The ways, of the table's four turns, in which it could be a deal table."""
    for _ in range(4):
        if layout := _layout(table):
            yield layout
        table = table.quarter_turned()
