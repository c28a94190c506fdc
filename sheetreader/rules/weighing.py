"""Weighs the readings of a row, and of the pkt columns with Razem, together.

A set of readings weighs its ink times the prior of what `judge` finds in it. Players do make mistakes, so that
prior is never 0: the rules tip the balance between close readings, and cannot outweigh clear ink.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sheetreader.model.reading import ROLES, Ink, Row
from sheetreader.model.sheet import Finding, HouseRules, Score
from sheetreader.rules import games
from sheetreader.rules.deal import Written, judge
from sheetreader.rules.options import Option, options

# How much rarer than a plain row is one with this finding, with these very numbers.
PRIORS = {
    "pkt_wrong": 0.02, "razem_wrong": 0.02, "sum_wrong": 0.01, "meld_impossible": 0.008, "oczka_impossible": 0.01,
    "false_call": 0.06, "no_points": 0.03, "extra_point": 0.3, "unchecked": 0.1, "closing_banned": 0.05,
}  # fmt: skip
UNLISTED_FITS = 0.05  # the chance that a reading which the recogniser did not list would fit the row
MOST_WORLDS, LIGHTEST_WORLD = 200, 1e-6
NEGLIGIBLE = 1e-4  # beside the heaviest world so far; such a one is not worth judging


@dataclass(frozen=True)
class World:
    """One reading for each cell of a row, or of Razem, and what follows from them."""

    picks: tuple[Option, ...]
    weight: float
    wrong: bool = False
    deal: Written | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def points(self) -> Score:
        return self.deal.points if self.deal else (0, 0)

    @property
    def played(self) -> bool:
        return any(pick.entry.parts for pick in self.picks)


@dataclass(frozen=True)
class Weighed:
    worlds: list[World]
    unlisted: tuple[float, ...]  # for each cell, the weight of the readings not among its options

    @property
    def best(self) -> World:
        return max(self.worlds, key=lambda world: world.weight)

    def share(self, holds: Callable[[World], bool], unlisted: float = 0.0) -> float:
        total = sum(world.weight for world in self.worlds) + unlisted
        return sum(world.weight for world in self.worlds if holds(world)) / total


def _combinations(inks: Sequence[Ink], columns: Sequence[str], rules: HouseRules) -> Weighed:
    worlds: list[tuple[tuple[Option, ...], float]] = [((), 1.0)]
    unlisted = []
    for ink, column in zip(inks, columns, strict=True):
        found, odds = options(ink, column, rules)
        unlisted.append(odds * UNLISTED_FITS)
        least = LIGHTEST_WORLD * worlds[0][1] * found[0].weight
        longer = [((*picks, o), p) for picks, weight in worlds for o in found if (p := weight * o.weight) > least]
        worlds = sorted(longer, key=lambda world: -world[1])[:MOST_WORLDS]
    total = sum(weight for _, weight in worlds)
    return Weighed([World(picks, weight / total) for picks, weight in worlds], tuple(unlisted))


def weigh_row(row: Row, rules: HouseRules, before: Score, after_tie: bool) -> Weighed:
    plain, worlds = _combinations(row.cells, ROLES * 2, rules), []
    closings = sorted(((1 - row.note.closed, False), (row.note.closed, True)), reverse=True)
    heaviest = 0.0
    for world, (p, closed) in itertools.product(plain.worlds, closings):
        if world.weight * p > NEGLIGIBLE * heaviest:
            e = [pick.entry for pick in world.picks]
            points = games.gained((e[2].value or 0, e[5].value or 0), before, rules)
            deal = Written((e[0], e[3]), (e[1], e[4]), points, closed, after_tie)
            findings = tuple(judge(deal, rules))
            prior = math.prod(PRIORS.get(finding.kind, 1.0) for finding in findings)
            wrong = any(finding.severity == "mistake" for finding in findings)
            worlds.append(World(world.picks, world.weight * p * prior, wrong, deal, findings))
            heaviest = max(heaviest, worlds[-1].weight)
    return Weighed(worlds, plain.unlisted)


def totals_of(world: World) -> games.Totals:
    return world.picks[0].entry.parts, world.picks[1].entry.parts


def weigh_razem(
    rows: list[Weighed], razem: Sequence[Ink], rules: HouseRules, habits: Callable[[list[World]], list[games.Totals]]
) -> tuple[list[Weighed], Weighed]:
    """Let Razem and the rows inform each other, supposing that at most one row is not as it seems."""
    written, bests = _combinations(razem, ("razem",) * 2, rules), [row.best for row in rows]
    readings = written.worlds[:40]
    variants: list[tuple[int, Score, float, list[bool]]] = []  # a row, its points, their odds, and which Razem agrees

    def agreement(worlds: list[World]) -> list[bool]:
        due = habits(worlds)
        return [games.razem_agrees(totals_of(reading), due) for reading in readings]

    def fit(agrees: list[bool]) -> float:
        return sum(r.weight * (1 if ok else PRIORS["razem_wrong"]) for r, ok in zip(readings, agrees, strict=True))

    variants.append((-1, (0, 0), 1.0, agreement(bests)))
    for index, row in enumerate(rows):
        by_points = defaultdict(list)
        for world in row.worlds:
            by_points[world.points].append(world)
        usual = sum(world.weight for world in by_points.pop(bests[index].points))
        for points, worlds in by_points.items():
            if (odds := sum(world.weight for world in worlds) / usual) > 10 * LIGHTEST_WORLD:
                variants.append((index, points, odds, agreement([*bests[:index], worlds[0], *bests[index + 1 :]])))
    fits = [(index, points, odds, fit(agrees)) for index, points, odds, agrees in variants]
    informed = []
    for index, row in enumerate(rows):
        as_it_seems = sum(odds * f for i, _, odds, f in fits if i != index)
        factors = {points: f / as_it_seems for i, points, _, f in fits if i == index}
        informed.append(
            replace(row, worlds=[replace(w, weight=w.weight * factors.get(w.points, 1)) for w in row.worlds])
        )
    all_odds = sum(odds for _, _, odds, _ in variants)
    worlds = []
    for place, reading in enumerate(readings):
        right = sum(odds for _, _, odds, agrees in variants if agrees[place]) / all_odds
        worlds += [World(reading.picks, reading.weight * right)] if right else []
        worlds.append(World(reading.picks, reading.weight * max(1 - right, 0) * PRIORS["razem_wrong"], wrong=True))
    return informed, Weighed(worlds, written.unlisted)
