"""The inference over a whole sheet: its decodings under every set of assumptions that could matter, mixed.

The hidden variables here are the house rules, the habits, the game's length, the start and a missing row. Each has a
prior. One that a person gave has a single value.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from sheetreader.model.notation import Entry, parse
from sheetreader.model.reading import OCZKA, PKT, Reading
from sheetreader.model.sheet import CHOICES, HABITS, HouseRules, Score, Settings
from sheetreader.rules.game.deal import Written
from sheetreader.rules.game.games import add, gained
from sheetreader.rules.inference import deals
from sheetreader.rules.inference.cells import Hand
from sheetreader.rules.inference.decoding import Decoding, decode
from sheetreader.rules.inference.hypotheses import Assignment, Hypothesis
from sheetreader.rules.inference.rows import Rows
from sheetreader.rules.inference.steps import Steps, Supposing

# The prior of another value of a rule, beside the one that the sheet gives or that is usual.
UNREAD = 0.3  # the box may have it marked, but could not be read
MISREAD_BOX = 0.005
UNMARKED_LENGTH = 0.015
UNMARKED = 2e-4  # any other rule, or a habit: one row that it would explain is still a slip
OWN_WAY = 1e-5  # a way of keeping score that the rules do not know
# Some start or some missing row explains almost any one wrong total, so that fit alone must not be enough.
START, MISSING_ROW = 3e-4, 3e-4
MISTAKEN = 0.07  # the share of rows with a mistake, among those that cannot be read too

ROW_RULES = (*HABITS, "false_call_penalty", "last_trick_bonus")  # those that change what a row may hold
WORTH_DECODING = 1e-3  # the odds of some rules against the likeliest, by a rough estimate
WORTH_ANOTHER_LENGTH, WORTH_SUPPOSING = 0.5, 0.008  # how badly the games must fit the paper
ROUGH_FLOOR = 0.005  # the least that one row weighs in that estimate, as it may be misread
NEGLIGIBLE = 2e-6  # the probability of a case


class Assumptions(NamedTuple):
    rules: HouseRules
    own_way: bool = False
    supposing: Supposing | None = None


class Case(NamedTuple):
    """One way in which a row may truly be."""

    p: float
    assumptions: Assumptions
    hypothesis: Hypothesis
    assignment: Assignment


@dataclass(frozen=True)
class Posterior:
    given: HouseRules  # by a person, by the box or by default
    decodings: dict[Assumptions, Decoding]
    beliefs: dict[Assumptions, float]
    shown: Assumptions  # the likeliest that supposes nothing and knows the way of keeping score
    cases: dict[int, list[Case]]  # by the number of each row that they cover

    def breaks(self, row: int, cut_short: bool) -> float:
        """The probability that a game is going on above a row, and is or is not cut short there."""
        return sum(p * self.decodings[each].breaks.get((row, cut_short), 0) for each, p in self.beliefs.items())


def _others(rule: str, given: HouseRules, reading: Reading, settings: Settings) -> dict[int | bool, float]:
    """A rule's other values, with their priors."""
    if rule in settings.rules:
        return {}
    if rule in reading.box_unread:
        prior = UNREAD
    else:
        prior = MISREAD_BOX if rule in reading.box else UNMARKED_LENGTH if rule == "game_to" else UNMARKED
    return {value: prior for value in CHOICES[rule] if value != getattr(given, rule)}


def _changed(rules: HouseRules, changes: dict[str, Any]) -> HouseRules:
    return replace(rules, **changes)


def _plain_deals(reading: Reading) -> list[Written]:
    """The rows that look like deals, by their likeliest guesses alone."""
    return [
        deals.written_of([parse(ink.text) or Entry() for ink in row.cells], row.note.closed > 0.5, (0, 0), False)
        for row in reading.rows
        if any(row.ink(column).numeric for column in PKT) or all(row.ink(column).numeric for column in OCZKA)
    ]


def _rough_fit(plain: Sequence[Written], rules: HouseRules, start: Score) -> float:
    """The logarithm of the deals' priors. Running totals may start again wherever that fits better."""
    fit, running = 0.0, start
    for deal in plain:
        prior = deals.judged(deal, rules).prior
        if rules.running_pkt:
            going_on = deal._replace(points=gained(deal.points, running))
            anew = prior * (1 if max(running) >= min(CHOICES["game_to"]) else ROUGH_FLOOR)
            prior = max(deals.judged(going_on, rules).prior, anew)
            running = deal.points if prior == anew else add(running, going_on.points)
        fit += math.log(max(prior, ROUGH_FLOOR))
    return fit


def _row_rules(reading: Reading, settings: Settings, given: HouseRules) -> dict[HouseRules, float]:
    """The rules for rows that are worth decoding, with their priors: the given ones, and those that fit better."""
    plain = _plain_deals(reading)
    failing = [deal for deal in plain if deals.judged(deal, given).mistakes]
    priors, fit = {given: 1.0}, partial(_rough_fit, start=settings.start)
    for rule in ROW_RULES if failing else ():
        so_far = dict(priors)
        telling = plain if any(rules.running_pkt for rules in so_far) or rule == "running_pkt" else failing
        for value, prior in _others(rule, given, reading, settings).items():
            if any(fit(telling, _changed(rules, {rule: value})) > fit(telling, rules) for rules in so_far):
                priors |= {_changed(rules, {rule: value}): p * prior for rules, p in so_far.items()}
    estimates = {rules: fit(plain, rules) + math.log(prior) for rules, prior in priors.items()}
    least = max(estimates.values()) + math.log(WORTH_DECODING)
    return {rules: prior for rules, prior in priors.items() if estimates[rules] > least or rules == given}


def _most_fail(decoding: Decoding) -> bool:
    played = [step.hypothesis for step in decoding.path if step.hypothesis.points is not None]
    failing = [each for each in played if max(each.assignments, key=lambda assignment: assignment.weight).mistakes]
    return len(failing) > len(played) / 2


def _suppositions(reading: Reading, settings: Settings, decoding: Decoding) -> Iterator[tuple[Supposing, float]]:
    """What the photo may not show, with its prior. Only a total that does not add up can speak for it."""
    if decoding.fit > WORTH_SUPPOSING or all(step.hypothesis.kind != "total" for step in decoding.path):
        return
    if not (settings.start_given or any(settings.start)):
        yield "start", START
    if not (reading.numbered or "missing_row" in settings.accepted):
        places = sum(step.hypothesis.points is not None for step in decoding.path)
        yield "missing_row", MISSING_ROW / max(places, 1)


def _normalised(logs: dict[Assumptions, float]) -> dict[Assumptions, float]:
    most = max(logs.values())
    whole = sum(math.exp(log - most) for log in logs.values())
    return {each: math.exp(log - most) / whole for each, log in logs.items()}


def _cases(assumptions: Assumptions, belief: float, decoding: Decoding, shown: bool) -> Iterator[Case]:
    """Those that are not negligible. The decoding that is `shown` keeps its own, however little it is believed."""
    on_the_path = {step.hypothesis for step in decoding.path if shown}
    for hypothesis, share in decoding.beliefs.items():
        share /= sum(each.weight for each in hypothesis.assignments)
        for assignment in hypothesis.assignments:
            if share * assignment.weight * (1 if shown else belief) > NEGLIGIBLE or hypothesis in on_the_path:
                p = belief * share * assignment.weight
                if assignment.unread and not assignment.mistakes:
                    yield Case(p * MISTAKEN, assumptions, hypothesis, assignment._replace(mistakes=("unread",)))
                    p *= 1 - MISTAKEN
                yield Case(p, assumptions, hypothesis, assignment)


def infer(reading: Reading, settings: Settings) -> Posterior:
    given, hand = _changed(HouseRules(), reading.box | settings.rules), Hand.of(reading)
    decodings: dict[Assumptions, Decoding] = {}
    logs: dict[Assumptions, float] = {}  # of the prior times the evidence
    sources: dict[Assumptions, tuple[Rows, float]] = {}  # with the prior

    def consider(rows: Rows, assumptions: Assumptions, prior: float) -> None:
        if decoding := decode(Steps(rows, assumptions.rules.game_to, assumptions.supposing)):
            decodings[assumptions], logs[assumptions] = decoding, decoding.log_evidence + math.log(prior)
            sources[assumptions] = rows, prior

    if max(settings.start) >= given.game_to and "game_to" not in settings.rules:
        lengths = {max(CHOICES["game_to"]): 1.0}
    else:
        lengths = {given.game_to: 1.0} | _others("game_to", given, reading, settings)
    for rules, prior in _row_rules(reading, settings, given).items():
        rows = Rows(reading, settings, hand, rules, own_way=False)
        for length, its_prior in lengths.items():
            assumptions = Assumptions(replace(rules, game_to=length))
            consider(rows, assumptions, prior * its_prior)
            if decodings[assumptions].fit > WORTH_ANOTHER_LENGTH and not (
                rules.running_pkt or "game_to" in reading.box_unread
            ):
                break
    shown = max(logs, key=logs.__getitem__)
    rows, prior = sources[shown]
    if "unknown_habit" not in settings.denied and _most_fail(decodings[shown]):
        consider(
            Rows(reading, settings, hand, shown.rules, own_way=True), shown._replace(own_way=True), prior * OWN_WAY
        )
    for supposing, its_prior in _suppositions(reading, settings, decodings[shown]):
        consider(rows, shown._replace(supposing=supposing), prior * its_prior)

    beliefs, cases = _normalised(logs), defaultdict(list)
    for assumptions, decoding in decodings.items():
        for case in _cases(assumptions, beliefs[assumptions], decoding, assumptions == shown):
            for number in case.hypothesis.rows:
                cases[number].append(case)
    return Posterior(given, decodings, beliefs, shown, cases)
