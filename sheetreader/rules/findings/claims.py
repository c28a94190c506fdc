"""The one judgement: whether what a row seems to say is probable enough to state, and if not, what to ask."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sheetreader.model.address import Address, RowAddress, RuleAddress, SeenAddress, SheetAddress
from sheetreader.model.notation import Entry
from sheetreader.model.sheet import CHOICES, Stake
from sheetreader.rules.inference.posterior import Assumptions, Case, Posterior
from sheetreader.rules.inference.rows import SURELY_BLANK
from sheetreader.rules.inference.steps import Step

STATE_AT = 0.9  # the probability from which a mistake is stated
ASK_AT = 0.05  # ... from which anything else than what is shown is asked about
ASK_POINTS_AT = 0.02  # ... if that is other points
CLEAR_INK = 0.9  # such a reading is shown even when the rules would prefer another ...
NO_CHANCE = 0.3  # ... unless its odds against that one are worse than these
TELLING = 0.05  # the least by which a question must part the rivals from the allies

START, MISSING_ROW, OWN_WAY = SheetAddress("start"), SeenAddress("missing_row"), SeenAddress("unknown_habit")


class Question(NamedTuple):
    address: Address
    decides: Stake
    settles: float  # the probability of the rivals that the expected answer would rule out
    rival: Case  # the likeliest of them


@dataclass(frozen=True)
class Claim:
    """What is shown of one row: its points and its mistakes. Once these are stated, cases without them are left out."""

    row: int
    step: Step
    shown: Case
    stated: bool  # whether it has mistakes, and they are probable enough
    allies: Sequence[Case]  # with the same points and mistakes
    rivals: Sequence[Case]
    other_points: float  # their probability
    question: Question | None = None

    @property
    def cases(self) -> list[Case]:
        return [*self.allies, *self.rivals]

    @property
    def settled(self) -> bool:
        return _p(self.rivals) < ASK_AT and self.other_points < ASK_POINTS_AT and not self.shown.assignment.unread


def _p(cases: Sequence[Case]) -> float:
    return sum(case.p for case in cases)


def _overruled(case: Case) -> int:
    """In how many cells a case goes against clear ink."""
    picks = zip(case.assignment.picks, case.hypothesis.inks, strict=True)
    return sum(ink.guesses[0][1] >= CLEAR_INK and pick.text != ink.text and pick.ink < 0.5 for pick, ink in picks)


def _made_up(case: Case) -> bool:
    """Whether a case cannot be shown: it has a number where none is seen, or takes a legible cell as unread."""
    if case.hypothesis.points and not case.hypothesis.places:
        return True
    for pick, ink in zip(case.assignment.picks, case.hypothesis.inks, strict=True):
        if pick.text is None:
            if not ink.hidden and ink.unexplained < 0.5:
                return True
        elif any(pick.entry.parts) and pick.text != ink.text and (ink.hidden or ink.blank > SURELY_BLANK):
            return True
    return False


def _shown_case(posterior: Posterior, step: Step) -> Case:
    """The likeliest case of the kind that the path gives a row, among those that keep all clear ink if they have a
    chance. A total is shown as right only if it is so without anything supposed."""
    hypothesis, merged = step.hypothesis, dict[Hashable, Case]()
    for case in posterior.cases[hypothesis.rows[0]]:
        alike = case.hypothesis.rows == hypothesis.rows and case.hypothesis.kind == hypothesis.kind
        assumed = case.assumptions if hypothesis.kind == "total" else case.assumptions._replace(supposing=None)
        if alike and assumed == posterior.shown:
            key = case.assignment.picks, case.assignment.deal, case.assignment.mistakes
            merged[key] = Case(case.p + (merged[key].p if key in merged else 0), posterior.shown, *case[2:])
    cases = sorted(merged.values(), key=lambda case: -case.p)
    cases = [case for case in cases if not _made_up(case)] or cases
    return min((case for case in cases if case.p >= NO_CHANCE * cases[0].p), key=_overruled)


def _claim(posterior: Posterior, step: Step, shown: Case, row: int) -> Claim:
    def points(case: Case) -> Hashable:
        """A deal without points counts only where it would begin a game."""
        scored = case.hypothesis.points if case.hypothesis.rows[0] == row else None
        return scored or (None if step.before.going is None else (0, 0))

    def mistakes(case: Case) -> Hashable:
        return case.assignment.mistakes if case.hypothesis.rows[0] == row else ()

    cases = posterior.cases[row]
    same_mistakes = [case for case in cases if mistakes(case) == mistakes(shown)]
    stated = bool(mistakes(shown)) and _p(same_mistakes) >= STATE_AT
    allies, rivals, outcome = list[Case](), list[Case](), (points(shown), mistakes(shown))
    for case in same_mistakes if stated else cases:
        (allies if (points(case), mistakes(case)) == outcome else rivals).append(case)
    return Claim(row, step, shown, stated, allies, rivals, _p([case for case in rivals if points(case) != outcome[0]]))


def answer(entry: Entry, of_a_total: bool) -> Hashable:
    """Equal for readings that mean the same. In a total, 77 and 7 7 do."""
    if of_a_total:
        return "".join(map(str, entry.parts)).lstrip("0")
    return sum(entry.parts), entry.stated


def _assumed_otherwise(mine: Assumptions, shown: Assumptions) -> Iterator[Address]:
    if mine.own_way:
        yield OWN_WAY
    if mine.supposing:
        yield START if mine.supposing == "start" else MISSING_ROW
    yield from (RuleAddress(rule) for rule in CHOICES if getattr(mine.rules, rule) != getattr(shown.rules, rule))


def _differences(case: Case, shown: Case, row: int) -> Iterator[Address]:
    """The questions that would get another answer in this case than in the shown one."""
    if case.assumptions != shown.assumptions:
        yield from _assumed_otherwise(case.assumptions, shown.assumptions)
    mine, theirs = case.hypothesis, shown.hypothesis
    if (mine.rows[0], mine.kind) != (theirs.rows[0], theirs.kind):
        yield RowAddress(row, "kind")
        return
    if mine.rows != theirs.rows:
        yield RowAddress(min(mine.rows.stop, theirs.rows.stop), "kind")
    of_a_total = mine.kind == "total"
    for place, pick, other in zip(theirs.places, case.assignment.picks, shown.assignment.picks, strict=False):
        if pick.text is None or (pick != other and answer(pick.entry, of_a_total) != answer(other.entry, of_a_total)):
            yield place
    if case.assignment.deal and shown.assignment.deal and case.assignment.deal.closed != shown.assignment.deal.closed:
        yield RowAddress(theirs.rows[0], "closed")


def _best_question(claim: Claim) -> Question | None:
    """The one to which the rivals most often give another answer than what is shown, and the allies least often.
    Failing that, a cell that was not read."""
    telling: dict[Address, float] = defaultdict(float)
    ruled_out: dict[Address, list[Case]] = defaultdict(list)
    risk, safety = _p(claim.rivals), _p(claim.allies)
    for case in claim.rivals if risk else ():
        for address in _differences(case, claim.shown, claim.row):
            telling[address] += case.p / risk
            ruled_out[address].append(case)
    for case in claim.allies if risk else ():
        for address in _differences(case, claim.shown, claim.row):
            telling[address] -= case.p / max(safety, risk)
    best = max(ruled_out, key=telling.__getitem__, default=None)
    if best is None or telling[best] < TELLING:
        picks = zip(claim.shown.hypothesis.places, claim.shown.assignment.picks, strict=True)
        return next((Question(place, "finding", 1.0, claim.shown) for place, pick in picks if pick.text is None), None)
    stake: Stake = "score" if claim.other_points >= min(ASK_POINTS_AT, risk / 2) else "finding"
    return Question(best, stake, _p(ruled_out[best]), max(ruled_out[best], key=lambda case: case.p))


def _questions(claims: Sequence[Claim]) -> dict[int, Question]:
    """The best question of each unsettled row.

    A total can be unsettled by the rows above it, and hardly by its own cells. If then nothing is asked about any
    row's points, the greatest of the small doubts is.
    """
    asked, spare, waiting = {}, {}, False
    for claim in (claim for claim in claims if not claim.settled):
        question = _best_question(claim)
        if question and (question.settles >= ASK_AT or claim.shown.hypothesis.kind != "total"):
            asked[claim.row] = question
        else:
            spare[claim.row], waiting = question, True
    if waiting and not any(question.decides == "score" for question in asked.values()):
        shakiest = max((claim for claim in claims if claim.row not in asked), key=lambda claim: claim.other_points)
        spare[shakiest.row] = _best_question(shakiest)
        at_hand = [(row, question) for row, question in spare.items() if question]
        asked.update(sorted(at_hand, key=lambda each: -each[1].settles)[:1])
    return asked


def claims_of(posterior: Posterior) -> list[Claim]:
    """One for each row, and last for Razem."""
    claims = []
    for step in posterior.decodings[posterior.shown].path:
        shown = _shown_case(posterior, step)
        claims += [_claim(posterior, step, shown, row) for row in step.hypothesis.rows]
    questions = _questions(claims)
    return [replace(claim, question=questions[claim.row]) if claim.row in questions else claim for claim in claims]
