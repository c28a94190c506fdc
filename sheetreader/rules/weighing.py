"""Weighs the readings of a deal's cells together.

A set of readings weighs its ink times the prior of what `judge` finds in it. Players do make mistakes, so that
prior is never 0: the rules tip the balance between close readings, and cannot outweigh clear ink.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from sheetreader.model.address import CellAddress
from sheetreader.model.facts import Points, WrongSum
from sheetreader.model.notation import Entry, joined
from sheetreader.model.reading import COLUMNS, Ink, Row
from sheetreader.model.sheet import Finding, HouseRules, Score, Totals
from sheetreader.rules import games
from sheetreader.rules.deal import MOST_POINTS, Written, counts, judge
from sheetreader.rules.options import PKT, Manner, Option, Options, options

# How much rarer than a plain row is one with this finding, with these very numbers.
PRIORS = {
    "pkt_wrong": 0.02, "sum_wrong": 0.01, "meld_impossible": 0.008, "oczka_impossible": 0.01, "false_call": 0.06,
    "no_points": 0.03, "points_missing": 0.005, "extra_point": 0.3, "closing_banned": 0.05,
}  # fmt: skip
FAR_FROM_66, HASTY = 40, 0.1  # a call or a closing where nobody has this count is rarer still
USUAL_SLIPS, ODD_SLIP = (1, 2, 10), 0.2  # a wrong sum is seldom off by any other amount
BOTH_SCORE = 0.05  # against a slip in one player's points
WITHOUT_OCZKA = 0.03  # the prior of such a deal on a sheet whose other deals have them
MOST_WORLDS, MOST_TOTALS = 200, 40
NEGLIGIBLE = 1e-4  # beside the heaviest world; such a one is not worth judging

Picks = tuple[Option, ...]


class World(NamedTuple):
    """One reading for each cell of a deal or of a total, and what follows from them."""

    picks: Picks
    weight: float
    ink: float  # its probability by the ink alone
    wrong: bool = False
    deal: Written | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def points(self) -> Score:
        return self.deal.points if self.deal else (0, 0)

    @property
    def totals(self) -> Totals:
        left, right = self.picks
        return left.entry.parts, right.entry.parts

    @property
    def written(self) -> bool:
        return any(pick.entry.parts for pick in self.picks)

    @property
    def charge(self) -> object:
        """What the players would be told that they did wrong, less the figures."""
        if not self.wrong:
            return None
        mistakes = [finding for finding in self.findings if finding.severity == "mistake"]
        return [(f.kind, (f.fact.why, f.fact.expected) if isinstance(f.fact, Points) else None) for f in mistakes]


@dataclass(frozen=True)
class Weighed:
    """The cells of a deal or of a total. Its tuples, and each world's picks, are in one order."""

    places: tuple[CellAddress, ...]
    inks: tuple[Ink, ...]
    cells: tuple[Options, ...]
    worlds: list[World]

    @property
    def best(self) -> World:
        return max(self.worlds, key=lambda world: world.weight)

    @property
    def unlisted(self) -> float:
        return sum(cell.unlisted for cell in self.cells)

    def share(self, holds: Callable[[World], bool], unlisted: float = 0.0) -> float:
        total = sum(world.weight for world in self.worlds) + unlisted
        return sum(world.weight for world in self.worlds if holds(world)) / total if total else 0.0

    def informed(self, factor: Callable[[World], float]) -> "Weighed":
        """With what the rest of the sheet says about each world. Their weights keep their sum."""
        weights = [world.weight * factor(world) for world in self.worlds]
        scale = sum(world.weight for world in self.worlds) / sum(weights)
        return replace(self, worlds=[w._replace(weight=p * scale) for w, p in zip(self.worlds, weights, strict=True)])


def _combinations(cells: Sequence[Options], least: float, most: int) -> list[tuple[Picks, float]]:
    """The heaviest picks, down to `least` times the first one's weight."""
    found: list[tuple[Picks, float]] = [((), 1.0)]
    for cell in cells:
        lightest = least * found[0][1] * cell.listed[0].weight
        worth_it = [option for option in cell.listed if option.weight >= least * cell.listed[0].weight]
        if len(worth_it) == 1:
            found = [((*picks, worth_it[0]), weight * worth_it[0].weight) for picks, weight in found]
            continue
        found = [((*picks, o), p) for picks, weight in found for o in worth_it if (p := weight * o.weight) >= lightest]
        found.sort(key=lambda each: -each[1])
        del found[most:]
    return found


def written_of(entries: Sequence[Entry], before: Score, rules: HouseRules, closed: bool, after_tie: bool) -> Written:
    """A deal from the entries of its rows, each in the order of COLUMNS."""
    width = len(COLUMNS)
    if len(entries) > width:
        entries = [reduce(joined, entries[start::width]) for start in range(width)]
    left_oczka, left_meld, left_pkt, right_oczka, right_meld, right_pkt = entries
    points = games.gained((sum(left_pkt.parts), sum(right_pkt.parts)), before, rules)
    return Written((left_oczka, right_oczka), (left_meld, right_meld), points, closed, after_tie)


def cells_of(row: Row, manner: Manner) -> tuple[Options, ...]:
    return tuple(options(ink, column.role, manner) for ink, column in zip(row.cells, COLUMNS, strict=True))


def weigh_deal(
    rows: Sequence[Row], cells: tuple[Options, ...], manner: Manner, before: Score, after_tie: bool
) -> Weighed:
    """`rows` are one row, or those that a deal runs over. `before` is for pkt written as running totals."""
    places = tuple(CellAddress(row.number, column) for row in rows for column in COLUMNS)
    murk = sum(cell.unlisted for cell, place in zip(cells, places, strict=True) if place.column.role != "pkt")
    priors = PRIORS | {"unchecked": max(1 - manner.with_oczka, WITHOUT_OCZKA)}
    z = max(row.note.closed for row in rows)
    closings = sorted(((1 - z, False), (z, True)), reverse=True)

    def judged(picks: Picks, weight: float, p: float, closed: bool) -> World:
        deal = written_of([pick.entry for pick in picks], before, manner.rules, closed, after_tie)
        findings = tuple(judge(deal, manner.rules))
        prior = math.prod(priors.get(finding.kind, 1.0) for finding in findings)
        if any(finding.kind == "false_call" for finding in findings) and max(counts(deal, manner.rules)) < FAR_FROM_66:
            prior *= HASTY
        for fact in (finding.fact for finding in findings):
            if isinstance(fact, WrongSum) and abs(fact.stated - sum(fact.parts)) not in USUAL_SLIPS:
                prior *= ODD_SLIP
        if min(deal.points) > 0:
            prior *= BOTH_SCORE
        if min(deal.points) == 0 < max(deal.points) <= MOST_POINTS:  # the oczka that nobody can read may give these
            prior = max(prior, min(murk, 1))
        wrong = any(finding.severity == "mistake" for finding in findings)
        return World(picks, weight * p * prior, p * math.prod(pick.ink for pick in picks), wrong, deal, findings)

    plainest = _combinations(cells, 1, 1)[0]
    worlds = [judged(*plainest, *closings[0])]
    heaviest = worlds[0].weight
    for picks, weight in _combinations(cells, NEGLIGIBLE * heaviest / plainest[1], MOST_WORLDS):
        for p, closed in closings:
            if weight * p > NEGLIGIBLE * heaviest and (picks, closed) != (plainest[0], closings[0][1]):
                worlds.append(judged(picks, weight, p, closed))
                heaviest = max(heaviest, worlds[-1].weight)
    return Weighed(places, tuple(ink for row in rows for ink in row.cells), cells, worlds)


def weigh_total(row: int | None, inks: Sequence[Ink], manner: Manner) -> Weighed:
    """The two numbers of Razem, or of a row of totals, by their ink alone."""
    cells = tuple(options(ink, "total", manner) for ink in inks)
    worlds = [
        World(picks, weight, math.prod(pick.ink for pick in picks))
        for picks, weight in _combinations(cells, NEGLIGIBLE / 10, MOST_TOTALS)
    ]
    return Weighed(tuple(CellAddress(row, column) for column in PKT), tuple(inks), cells, worlds)
