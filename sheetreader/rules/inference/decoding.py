"""Weighs the rows' hypotheses against each other, over the whole sheet.

A path picks a hypothesis for every row and says where games end. Totals and Razem tie the rows together: a path on
which they add up is likelier than one that needs a slip. Paths that reach a row in the same state are merged, so the
sums over all of them are one pass down the sheet and one back up, in time that grows in line with the rows.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from sheetreader.rules.inference.hypotheses import Hypothesis
from sheetreader.rules.inference.steps import State, Step, Steps


class Beam(NamedTuple):
    """Which states are followed from each row."""

    most: int
    lightest: float  # beside the heaviest one's weight
    forgetful: int = 0  # more, which go on without their ended games: that merges the rest, whose doubts still count


USUAL_BEAM = Beam(30, 1e-4, forgetful=20)
RUNNING_BEAM = Beam(6, 1e-3)  # each row is weighed anew for each running total, and soon tells which is right
SUPPOSING_BEAM = Beam(150, 0.02)  # many states are equally likely from the outset


@dataclass(frozen=True)
class Decoding:
    log_evidence: float  # of the sum of all paths' weights
    path: list[Step]  # the likeliest; its last step is Razem's
    beliefs: dict[Hypothesis, float]  # this and what follows are probabilities over all paths
    breaks: dict[tuple[int, bool], float]  # by a row's number and whether a game is cut short above it

    @property
    def fit(self) -> float:
        """How well the likeliest path's games fit the paper: 1 if its totals are right and they end where it shows."""
        totals = [step.hypothesis for step in self.path if step.hypothesis.kind == "total"]
        fit = math.prod(sum(each.weight for each in total.assignments) for total in totals)
        return fit * math.prod(step.weight / step.hypothesis.weight for step in self.path)


@dataclass
class _Layer:
    """The top of one row."""

    reached: dict[State, float] = field(default_factory=lambda: defaultdict(float))  # the weight of all ways here
    scale: float = 1.0  # what the weights were divided by here, so that they do not vanish on a long sheet
    followed: dict[State, State] = field(default_factory=dict)  # each state that goes on, and as which
    steps: list[Step] = field(default_factory=list)
    onward: dict[State, float] = field(default_factory=lambda: defaultdict(float))  # ... of all ways to the end
    best: dict[State, tuple[float, Step | None]] = field(default_factory=dict)  # ... of the likeliest, and its step

    def thin(self, beam: Beam) -> None:
        heaviest = sorted(self.reached.items(), key=lambda each: -each[1])
        self.reached = defaultdict(float)
        for place, (state, weight) in enumerate(heaviest):
            if weight < beam.lightest * heaviest[0][1]:
                break
            followed = state if place < beam.most else state._replace(ended=None, slips=())
            if followed in self.reached or len(self.reached) < beam.most + beam.forgetful:
                self.followed[state] = followed
                self.reached[followed] += weight


def _down(steps: Steps, beam: Beam) -> list[_Layer]:
    """A layer for each row, one for Razem and one below it."""
    layers = [_Layer() for _ in range(len(steps.rows.rows) + 2)]
    layers[0].reached.update(steps.first())
    furthest = 0
    for index, layer in enumerate(layers[:-1]):
        layer.scale = sum(layer.reached.values()) or 1.0
        for pending in layers[index : furthest + 1]:
            for state in pending.reached:
                pending.reached[state] /= layer.scale
        layer.thin(beam)
        least = beam.lightest * max(layer.reached.values(), default=0)
        for state, weight in layer.reached.items():
            for step in steps.of(state, index, least / weight):
                below = step.hypothesis.rows[-1]
                layer.steps.append(step)
                layers[below].reached[step.after] += weight * step.weight
                furthest = max(furthest, below)
    return layers


def _likeliest_path(layers: list[_Layer]) -> list[Step]:
    layer, path = layers[0], []
    state = max(layer.best, key=lambda first: layer.best[first][0] * layer.reached[first])
    while step := layer.best[layer.followed[state]][1]:
        path.append(step)
        layer, state = layers[step.hypothesis.rows[-1]], step.after
    return path


def decode(steps: Steps) -> Decoding | None:
    """None if a row is supposed to be missing, and there is no place for it."""
    beam = SUPPOSING_BEAM if steps.supposing else RUNNING_BEAM if steps.rows.rules.running_pkt else USUAL_BEAM
    layers = _down(steps, beam)
    end = layers[-1]
    for state in (state for state in end.reached if not state.lacks_a_row):
        end.followed[state], end.onward[state], end.best[state] = state, 1.0, (1.0, None)
    whole = sum(end.reached[state] for state in end.best)
    if not whole:
        return None
    beliefs: dict[Hypothesis, float] = defaultdict(float)
    breaks: dict[tuple[int, bool], float] = defaultdict(float)
    for index, layer in reversed(list(enumerate(layers))):
        for step in layer.steps:
            passed = layers[index + 1 : step.hypothesis.rows[-1] + 1]
            below = passed[-1]
            if (after := below.followed.get(step.after)) is None or after not in below.best:
                continue
            weight = step.weight / math.prod([each.scale for each in passed])
            layer.onward[step.before] += weight * below.onward[after]
            if step.before not in layer.best or weight * below.best[after][0] > layer.best[step.before][0]:
                layer.best[step.before] = weight * below.best[after][0], step
            share = layer.reached[step.before] * weight * below.onward[after] / whole
            beliefs[step.hypothesis] += share
            if step.breaks is not None:
                breaks[index + 1, step.breaks] += share
    log_evidence = math.log(whole) + sum(math.log(layer.scale) for layer in layers)
    return Decoding(log_evidence, _likeliest_path(layers), beliefs, breaks)
