"""Picks the evenly spaced ones among parallel lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetreader.vision.runs import runs
from sheetreader.vision.tables.profiles import FAINTEST, Line

FEWEST_ROWS = 5
PITCHES = (15, 240)  # flat pixels
TOLERANCE = 0.17  # of the pitch
MOST_MISSING = 3  # lines in a row
ODD_HEIGHTS = (0.3, 1.8)  # pitches, of a row that a fold or a careless ruler made unlike the others
# What a run gains for a line is at most 1. These are its costs.
OFF_COST, EXTRA_COST, MISSING_COST, ODD_COST = 3.0, 0.15, 0.45, 3.5
WIDEST_GAP = 0.4  # between separate boxes, of their height
STANDS_OUT = 1.7  # a drawn rule against the squares of its paper
MADE_UP = 0.7  # how odd a step to a missing line is, where a step of another height is 1
PRINTED = 0.03  # of the pitch, by which printed rows mostly differ
NO_ROW = 0.12  # ... and by which one step between two tables does, at least
BETWEEN_TABLES, ROUGH = 5, 0.42  # so many steps, of which this share are odd
MOST_SQUARES = 3.5  # in a drawn row; a print's heavier rules come less often


@dataclass(frozen=True)
class Run:
    lines: tuple[Line, ...]  # a missing one is made up, with no strength
    worth: float = 0.0

    @cached_property
    def pitch(self) -> float:
        return float(np.median(np.diff([line.at for line in self.lines])))

    @property
    def span(self) -> tuple[float, float]:
        return self.lines[0].at, self.lines[-1].at

    @cached_property
    def strength(self) -> float:
        return float(np.median([line.strength for line in self.lines if line.strength]))

    def mirrored(self) -> "Run":
        return Run(tuple(line.mirrored() for line in reversed(self.lines)), self.worth)


def _paired(lines: Sequence[Line]) -> list[Line]:
    """Where most lines come in twos, as between separate boxes, each two as one."""
    steps = np.diff([line.at for line in lines])
    alike = np.abs(np.diff(np.log([line.strength for line in lines]))) < math.log(STANDS_OUT)
    narrow = steps[:-1][(steps[:-1] < WIDEST_GAP * steps[1:]) & alike[:-1]]
    gap = float(np.median(narrow)) if len(narrow) else 0.0
    slack = 1.5 + 0.1 * gap
    if (np.abs(narrow - gap) < slack).sum() < max(FEWEST_ROWS, len(lines) / 5):
        return list(lines)
    paired: list[Line] = []
    for line in lines:
        if paired and not paired[-1].gap and abs(line.at - paired[-1].at - gap) < slack:
            first = paired.pop()
            line = Line((first.at + line.at) / 2, max(first.strength, line.strength), line.at - first.at)
        paired.append(line)
    return paired


def _likely_pitches(lines: Sequence[Line]) -> list[float]:
    at = np.array([line.at for line in lines])
    steps = np.concatenate([at[apart:] - at[:-apart] for apart in (1, 2, 3)])
    steps = np.log(steps[(steps > PITCHES[0]) & (steps < PITCHES[1])])
    pitches: list[float] = []
    while len(steps) >= FEWEST_ROWS and len(pitches) < 4:
        votes = np.exp(-(((steps - steps[:, None]) / 0.06) ** 2)).sum(1)
        best = steps[(votes * np.exp(-0.3 * steps)).argmax()]  # of a pitch and its multiples, the smallest first
        pitches.append(math.exp(best))
        steps = steps[np.abs(steps - best) > 0.15]
    return pitches


def _best_run(lines: Sequence[Line], pitch: float) -> Run:
    """Lines may be extra or missing, and the pitch may drift, as it does in a perspective that is not yet right."""
    worths, pitches = [0.0] * len(lines), [pitch] * len(lines)
    links: list[tuple[int, int] | None] = [None] * len(lines)  # the line before, and the rows between
    for i, line in enumerate(lines):
        gain = min(0.3 + 0.7 * math.log(line.strength / FAINTEST), 1)
        for j in range(i - 1, -1, -1):
            height = (line.at - lines[j].at) / pitches[j]
            rows = max(round(height), 1)
            if rows > MOST_MISSING + 1:
                break
            off = abs(height / rows - 1) * math.sqrt(rows)
            if off < TOLERANCE:
                cost, local = OFF_COST * off + MISSING_COST * (rows - 1), (line.at - lines[j].at) / rows
            elif ODD_HEIGHTS[0] < height < ODD_HEIGHTS[1]:
                cost, local, rows = ODD_COST, pitches[j], 1
            else:
                continue
            worth = worths[j] + gain - cost - EXTRA_COST * (i - j - 1)
            if worth > worths[i] and (rows == 1 or links[j]):
                worths[i], links[i], pitches[i] = worth, (j, rows), 0.5 * pitches[j] + 0.4 * local + 0.1 * pitch
    last = max(range(len(lines)), key=lambda i: worths[i] if (link := links[i]) and link[1] == 1 else 0)
    worth, found = worths[last], [lines[last]]
    while link := links[last]:
        before, rows = link
        found += [Line(float(at), 0) for at in np.linspace(lines[last].at, lines[before].at, rows + 1)[1:-1]]
        found.append(lines[before])
        last = before
    return Run(tuple(reversed(found)), worth)


def _longest(lines: Sequence[Line]) -> Run | None:
    found = [_best_run(lines, pitch) for pitch in _likely_pitches(lines)] if len(lines) > FEWEST_ROWS else []
    return max((run for run in found if len(run.lines) > FEWEST_ROWS), key=lambda run: run.worth, default=None)


def _drawn_or_printed(lines: Sequence[Line]) -> Run | None:
    """On squared or lined paper, the rows are those that were drawn over it."""
    if len(lines) <= FEWEST_ROWS or (run := _longest(_paired(lines))) is None:
        return None
    faint = float(np.quantile([line.strength for line in run.lines if line.strength], 0.3))
    drawn = _longest([line for line in lines if line.strength > STANDS_OUT * faint])
    if drawn and drawn.worth > FEWEST_ROWS and 1.3 < drawn.pitch / run.pitch < MOST_SQUARES:
        return Run(drawn.lines, drawn.worth + run.worth)
    return run


def _one_table(run: Run) -> Run:
    """A run may find its way through the lines between two tables. Then this is the longer one's part."""
    steps = np.diff([line.at for line in run.lines])
    if len(steps) < 2 * FEWEST_ROWS + BETWEEN_TABLES:
        return run
    usual = np.array([np.median(steps[max(i - 6, 0) : i + 7]) for i in range(len(steps))])
    made_up = np.array([not line.strength for line in run.lines[1:]])
    strays = np.abs(steps / usual - 1)
    tolerance = TOLERANCE / 2 if np.median(strays) < PRINTED else TOLERANCE
    oddness = np.maximum(np.minimum((strays / tolerance) ** 2, 1), MADE_UP * made_up)
    rough = np.convolve(oddness, np.ones(BETWEEN_TABLES), "same") > ROUGH * BETWEEN_TABLES
    rough &= oddness >= 0.25
    for start, end in runs(rough):
        # A fold hides or shifts a line or two, and the rows go on in step after it.
        is_a_fold = end - start < BETWEEN_TABLES - 1 and abs((steps / usual - 1)[start:end].sum()) < tolerance
        rough[start:end] = not is_a_fold and strays[start:end].max() > NO_ROW
    parts = [(start, end) for start, end in runs(~rough) if end - start >= FEWEST_ROWS]
    if len(parts) < 2:
        return run
    start, end = max(parts, key=lambda part: part[1] - part[0])
    return Run(run.lines[start : end + 1], run.worth)


def even_runs(lines: Sequence[Line]) -> list[Run]:
    """The rows among these lines, and those of a second table with as high rows above or below them."""
    if (whole := _drawn_or_printed(lines)) is None:
        return []
    run = _one_table(whole)
    above = [line for line in lines if line.at < run.span[0]]
    below = [line for line in lines if line.at > run.span[1]]
    others = filter(None, map(_drawn_or_printed, (above, below)))
    alike = [other for other in others if abs(other.pitch / run.pitch - 1) < TOLERANCE and other.worth > FEWEST_ROWS]
    return [run, *(other for other in alike if len(other.lines) > 0.7 * len(run.lines))]
