"""Weighs the readings of a deal's cells together.

A set of readings weighs its ink times the prior of what `judge` finds in it. Players do make mistakes, so that
prior is never 0: the rules tip the balance between close readings, and cannot outweigh clear ink.
"""

import itertools
import math
from collections.abc import Hashable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from sheetreader.model.facts import Points, WrongSum
from sheetreader.model.notation import Entry, joined
from sheetreader.model.reading import COLUMNS
from sheetreader.model.sheet import Finding, HouseRules, Score
from sheetreader.rules.game.deal import MOST_POINTS, Written, closer, counts, judge, with_any_oczka
from sheetreader.rules.game.games import gained
from sheetreader.rules.inference.cells import UNREAD, UNREAD_FITS, Candidate
from sheetreader.rules.inference.hypotheses import Assignment, Picks, combinations

# How much rarer than a plain row is one with this finding, with these very numbers.
PRIORS = {
    "pkt_wrong": 0.02, "sum_wrong": 0.006, "meld_impossible": 0.012, "oczka_impossible": 0.006, "false_call": 0.06,
    "no_points": 0.03, "points_missing": 0.005, "extra_point": 0.3, "closing_banned": 0.05,
}  # fmt: skip
# What makes a row rarer still.
FAR_FROM_66, HASTY = 40, 0.1  # a call or a closing where nobody has this count
USUAL_SLIPS, ODD_SLIP = (1, 2, 10), 0.2  # a sum that is off by any other amount
BOTH_SCORE = 0.05  # points for both players, or fewer than none
TOO_MANY = 0.2  # more points than any deal is worth
NOBODY_WON = 0.12  # wrong points where nobody has 66, as few deals end so
FAILED_CLOSING = 0.25  # or any other points under "Z" than the thresholds give
WITHOUT_OCZKA = 0.03  # a deal that has none, on a sheet whose other deals have them

OWN_WAY_FITS = 0.25  # the prior of any row, where the players keep score in a way that the rules do not know
MOST_NUMBERS, MOST_POINTS_READ = 30, 10  # readings that are judged: of the oczka and melds, and of pkt
NEGLIGIBLE = 2e-4  # beside the heaviest assignment; such a one is not worth judging
PKT_MATTERS_MORE = 10  # times, than the other cells: a total may yet speak for a faint reading of it


class Setting(NamedTuple):
    """What a deal is judged by, apart from its own cells."""

    rules: HouseRules
    own_way: bool = False
    with_oczka: float = 1.0  # the share of the sheet's deals that have oczka
    before: Score = (0, 0)  # the running totals in pkt, where these are kept
    after_tie: bool = False


class Judged(NamedTuple):
    prior: float
    mistakes: tuple[Hashable, ...]
    findings: tuple[Finding, ...]


def written_of(entries: Sequence[Entry], closed: bool, before: Score, after_tie: bool) -> Written:
    """A deal from the entries of its rows, each in the order of COLUMNS."""
    width = len(COLUMNS)
    if len(entries) > width:
        entries = [reduce(joined, entries[start::width]) for start in range(width)]
    left_oczka, left_meld, left_pkt, right_oczka, right_meld, right_pkt = entries
    points = gained((sum(left_pkt.parts), sum(right_pkt.parts)), before)
    return Written((left_oczka, right_oczka), (left_meld, right_meld), points, closed, after_tie)


def _prior(finding: Finding, deal: Written, rules: HouseRules) -> float:
    prior, fact = PRIORS.get(finding.kind, 1.0), finding.fact
    if finding.kind == "false_call" and max(counts(deal, rules)) < FAR_FROM_66:
        return prior * HASTY
    if isinstance(fact, WrongSum) and abs(fact.stated - sum(fact.parts)) not in USUAL_SLIPS:
        return prior * ODD_SLIP
    if finding.kind == "pkt_wrong" and min(deal.points) != 0:
        return prior * BOTH_SCORE
    if finding.kind == "pkt_wrong" and max(deal.points) > MOST_POINTS:
        return prior * TOO_MANY
    return prior * NOBODY_WON if isinstance(fact, Points) and fact.penalty else prior


def _charge(mistake: Finding) -> Hashable:
    fact = mistake.fact
    return (mistake.kind, fact.written, fact.expected) if isinstance(fact, Points) else mistake.kind


@lru_cache(1 << 12)
def judged(deal: Written, rules: HouseRules) -> Judged:
    findings = tuple(judge(deal, rules))
    mistakes = tuple(_charge(finding) for finding in findings if finding.severity == "mistake")
    prior = math.prod(_prior(finding, deal, rules) for finding in findings)
    if deal.closed and not mistakes and (side := closer(deal, rules)) is not None and not deal.points[side]:
        prior *= FAILED_CLOSING
    return Judged(prior, mistakes, findings)


@lru_cache(1 << 10)
def _best_prior(deal: Written, player: int, rules: HouseRules) -> float:
    """Whatever one player's oczka are. So a cell that was not read excuses only what another number there could."""
    return max(judged(each, rules).prior for each in with_any_oczka(deal, player, rules))


def _assignment(picks: Picks, weight: float, closed: bool, setting: Setting) -> Assignment:
    deal = written_of([pick.entry for pick in picks], closed, setting.before, setting.after_tie)
    if setting.own_way:
        return Assignment(picks, weight * OWN_WAY_FITS, (), deal)
    if unread := {COLUMNS[index % len(COLUMNS)].player for index, pick in enumerate(picks) if pick.text is None}:
        # Without the oczka, only the melds and the points' shape can be stated.
        prior, mistakes, findings = judged(deal._replace(oczka=(Entry(), Entry())), setting.rules)
        prior *= 1 if any(deal.points) else PRIORS["no_points"]
        if len(unread) == 1:
            prior = min(prior, _best_prior(deal, *unread, setting.rules))
        return Assignment(picks, weight * prior, mistakes, deal, findings if mistakes else ())
    prior, mistakes, findings = judged(deal, setting.rules)
    if any(deal.points) and not deal.has_oczka:
        prior *= max(1 - setting.with_oczka, WITHOUT_OCZKA)
    return Assignment(picks, weight * prior, mistakes, deal, findings)


def _numbers(cells: Sequence[Sequence[Candidate]], least: float) -> list[tuple[Picks, float]]:
    """The readings of a deal's oczka and melds. Those past the most that are judged count as one, in which the least
    legible oczka are unread."""
    found = combinations(cells, least * PKT_MATTERS_MORE, MOST_NUMBERS)
    if len(found) == MOST_NUMBERS:
        everything = math.prod(sum(candidate.weight for candidate in cell) for cell in cells)
        plainest, left_out = found[0][0], everything - sum(weight for _, weight in found)
        worst = min(range(0, len(cells), 2), key=lambda oczka: plainest[oczka].ink)
        if plainest[worst].ink < 1:
            found.append(((*plainest[:worst], UNREAD, *plainest[worst + 1 :]), left_out * UNREAD_FITS))
    return found


def _in_order(numbers: Picks, points: Picks) -> Picks:
    """Each player's oczka, meld and pkt, row after row."""
    return tuple(itertools.chain.from_iterable(zip(numbers[::2], numbers[1::2], points, strict=True)))


def weigh(cells: Sequence[Sequence[Candidate]], z: float, setting: Setting) -> list[Assignment]:
    """The assignments of a deal's cells. `z` is the probability that the notes hold a "Z"."""
    plainest = tuple(cell[0] for cell in cells)
    fit = _assignment(plainest, max(z, 1 - z), z > 0.5, setting).weight
    heaviest = fit * math.prod(pick.weight for pick in plainest)
    all_numbers = _numbers([cell for place, cell in enumerate(cells) if place % 3 != 2], NEGLIGIBLE * fit)
    all_points = combinations(cells[2::3], NEGLIGIBLE * fit, MOST_POINTS_READ)
    found = []
    for (points, of_points), (numbers, of_numbers) in itertools.product(all_points, all_numbers):
        for of_closing, closed in ((1 - z, False), (z, True)):
            if (weight := of_points * of_numbers * of_closing) > NEGLIGIBLE * heaviest:
                found.append(_assignment(_in_order(numbers, points), weight, closed, setting))
                heaviest = max(heaviest, found[-1].weight)
    return found
