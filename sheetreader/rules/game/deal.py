"""Judges one deal, taking its numbers as read."""

import itertools
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from sheetreader.model.facts import Count, OddMelds, OddTrick, Points, TooManyOczka, Why, WrongSum
from sheetreader.model.notation import Entry
from sheetreader.model.reading import Column, Role
from sheetreader.model.sheet import Finding, HouseRules, Score

TRICK_VALUES = frozenset((0, *range(2, 9), *range(10, 16), 20, 21, 22))
ALL_CARDS, BONUS, ENOUGH, HALF = 120, 10, 66, 33
LEAST_TRICK = 2  # that counts anything
MOST_MELDS = 100
MOST_POINTS = 3
WINS = ((1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (0, 3))
_WORTH = [(points, 0) for points in range(4)], [(0, points) for points in range(4)]  # by the winner and the points
USUAL: dict[str, tuple[str, ...]] = {"pkt": ("1", "2", "3", ""), "meld": ("20", "40", "")}  # texts, by column
_WHY: dict[int, Why] = {1: "has_33", 2: "under_33", 3: "no_trick"}


class Written(NamedTuple):
    oczka: tuple[Entry, Entry]
    meld: tuple[Entry, Entry]
    points: Score
    closed: bool = False
    after_tie: bool = False

    @property
    def has_oczka(self) -> bool:
        return bool(self.oczka[0].parts or self.oczka[1].parts)


class _Outcome(NamedTuple):
    points: Score
    ending: Literal["won", "failed_closing", "false_call", "played_out"]
    held: tuple[Count, Count]


def is_running(entry: Entry, running_lists: bool) -> bool:
    return running_lists and entry.stated is None and list(entry.parts) == sorted(entry.parts)


def _melds(deal: Written) -> Score:
    return sum(deal.meld[0].parts), sum(deal.meld[1].parts)


@lru_cache(1 << 12)
def _taken(entry: Entry, running_lists: bool, counted_in: int) -> tuple[int, ...]:
    """What a player took in tricks, less the melds that are `counted_in`. A wrong sum may mean either."""
    value = max(entry.parts, default=0) if is_running(entry, running_lists) else sum(entry.parts)
    values = (value,) if entry.stated in (None, value) else (entry.stated or 0, value)
    return tuple(each - counted_in if each >= counted_in else each for each in values)


def _oczka_options(deal: Written, rules: HouseRules) -> list[Score]:
    melds = _melds(deal) if rules.melds_in_oczka else (0, 0)
    left, right = (
        _taken(deal.oczka[0], rules.running_lists, melds[0]),
        _taken(deal.oczka[1], rules.running_lists, melds[1]),
    )
    return list(itertools.product(left, right))


def counts(deal: Written, rules: HouseRules) -> Score:
    (a, b), melds = _oczka_options(deal, rules)[0], _melds(deal)
    return a + melds[0], b + melds[1]


def with_any_oczka(deal: Written, player: int, rules: HouseRules) -> Iterator[Written]:
    """The deal with each kind of oczka for one player: the fewest that reach each threshold, and all the rest."""
    meld, other = _melds(deal)[player], _oczka_options(deal, rules)[0][1 - player]
    for taken in (max(ENOUGH - meld, LEAST_TRICK), LEAST_TRICK, max(HALF - meld, 0), 0, max(ALL_CARDS - other, 0)):
        entry = Entry((taken + (meld if rules.melds_in_oczka else 0),))
        yield deal._replace(oczka=(deal.oczka[0], entry) if player else (entry, deal.oczka[1]))


def may_be_tie(deal: Written, rules: HouseRules) -> bool:
    return deal.points == (0, 0) and sum(counts(deal, rules)) >= ALL_CARDS and max(counts(deal, rules)) < ENOUGH


def _possible(oczka: Score, deal: Written, rules: HouseRules) -> bool:
    unwritten_melds = MOST_MELDS if rules.melds_in_oczka and _melds(deal) == (0, 0) else 0
    if sum(oczka) <= ALL_CARDS + unwritten_melds:
        return True
    beyond_the_bonus = sum(oczka) - ALL_CARDS - BONUS
    return rules.last_trick_bonus and not deal.closed and beyond_the_bonus in range(0, unwritten_melds + 1, 20)


def _melds_possible(deal: Written) -> bool:
    parts = deal.meld[0].parts + deal.meld[1].parts
    return not any(part % 20 for part in parts) and sum(parts) <= (MOST_MELDS if max(parts, default=0) >= 40 else 60)


def _holdings(deal: Written, options: list[Score], rules: HouseRules) -> Iterator[tuple[Count, Count]]:
    """What the two may have had. The bonus may be unwritten, and the melds of a player without oczka may not count."""
    melds = _melds(deal)
    for oczka in options:
        unwritten = sum(oczka) == ALL_CARDS and rules.last_trick_bonus and not deal.closed
        for bonus in ((0, 0), (BONUS, 0), (0, BONUS)) if unwritten else ((0, 0),):
            left, right = Count(oczka[0], melds[0], bonus[0]), Count(oczka[1], melds[1], bonus[1])
            yield left, right
            if left.meld == left.total > 0:
                yield Count(0), right
            if right.meld == right.total > 0:
                yield left, Count(0)


def _outcomes(deal: Written, options: list[Score], rules: HouseRules) -> Iterator[_Outcome]:
    """Every score that the row allows, the plainest first."""
    for held in _holdings(deal, options, rules):
        count = held[0].total, held[1].total
        for winner in (1, 0) if count[1] > count[0] else (0, 1):
            loser, worth = 1 - winner, _WORTH[winner]
            if count[winner] >= ENOUGH:
                least = 1 if count[loser] >= HALF else 2
                if count[loser] == held[loser].meld:  # perhaps no trick at all
                    yield from (_Outcome(points, "won", held) for points in reversed(worth[least:]))
                else:
                    most = MOST_POINTS if deal.closed else least
                    yield from (_Outcome(points, "won", held) for points in worth[least : most + 1])
            if count[loser] < ENOUGH and deal.closed:
                yield from (_Outcome(points, "failed_closing", held) for points in worth[2:])
                yield _Outcome(worth[rules.false_call_penalty], "false_call", held)
            if max(count) < ENOUGH:
                yield _Outcome(worth[rules.false_call_penalty], "false_call", held)
                yield _Outcome(worth[2], "false_call", held)
                if held[0].oczka + held[1].oczka == ALL_CARDS and not rules.last_trick_bonus:
                    yield _Outcome(worth[1], "played_out", held)


def _due(deal: Written, rules: HouseRules, allowed: list[_Outcome]) -> Points:
    """What the row should have scored. Where the bonus decides, it goes to the player who was given the points."""
    won = [outcome for outcome in allowed if outcome.ending == "won"]
    if not won:
        why: Why = "nobody_closed" if deal.closed else "nobody"
        return Points(deal.points, why, allowed[0].held, penalty=rules.false_call_penalty)
    scorer = int(deal.points[1] > deal.points[0])
    plainest = next((outcome for outcome in won if outcome.points[scorer]), won[0])
    return Points(deal.points, _WHY[max(plainest.points)], plainest.held, plainest.points)


def _without_points(deal: Written, options: list[Score], rules: HouseRules) -> Finding:
    if may_be_tie(deal, rules):
        return Finding.of("tie", "note")
    if options and max(counts(deal, rules)) >= ENOUGH:
        return Finding.of("points_missing", "doubt", fact=_due(deal, rules, list(_outcomes(deal, options, rules))))
    return Finding.of("no_points", "note")


def _judge_points(deal: Written, options: list[Score], rules: HouseRules) -> Finding | None:
    if deal.points == (0, 0):
        return _without_points(deal, options, rules) if deal.has_oczka else None
    allowed = []
    for outcome in _outcomes(deal, options if deal.has_oczka else [], rules):
        if outcome.points == deal.points and outcome.ending in ("won", "failed_closing"):
            return None
        allowed.append(outcome)
    if min(deal.points) != 0:
        fact = _due(deal, rules, allowed) if allowed else Points(deal.points, "both")
        return Finding.of("pkt_wrong", "mistake", fact=fact)
    if endings := {outcome.ending for outcome in allowed if outcome.points == deal.points}:
        return Finding.of("played_out" if "played_out" in endings else "false_call", "note")
    one_less = (max(deal.points[0] - 1, 0), max(deal.points[1] - 1, 0))
    if deal.after_tie and any(outcome.points == one_less for outcome in allowed):
        return Finding.of("extra_point", "note")
    if allowed:
        return Finding.of("pkt_wrong", "mistake", fact=_due(deal, rules, allowed))
    if max(deal.points) > MOST_POINTS + deal.after_tie:
        return Finding.of("pkt_wrong", "mistake", fact=Points(deal.points, "too_many"))
    return None if deal.has_oczka else Finding.of("unchecked", "note")


def _wrong_sum(player: int, role: Role, entry: Entry, unlisted: tuple[int, ...]) -> Iterator[Finding]:
    """`unlisted` is what may rightly be in a list's result without being in the list."""
    if entry.stated is not None and entry.stated - sum(entry.parts) not in (0, *unlisted):
        yield Finding.of("sum_wrong", "mistake", fact=WrongSum(player, role, entry.parts, entry.stated))


def _judge_lists(deal: Written, rules: HouseRules) -> Iterator[Finding]:
    for player, (oczka, meld) in enumerate(zip(deal.oczka, deal.meld, strict=True)):
        if oczka.stated is not None or meld.stated is not None:
            all_taken = sum(deal.oczka[0].parts + deal.oczka[1].parts) == ALL_CARDS and rules.last_trick_bonus
            unlisted = BONUS if all_taken else 0, sum(meld.parts) if rules.melds_in_oczka else 0
            yield from _wrong_sum(player, "oczka", oczka, unlisted)
            yield from _wrong_sum(player, "meld", meld, ())
        if (
            len(oczka.parts) > 1
            and not TRICK_VALUES.issuperset(oczka.parts)
            and not is_running(oczka, rules.running_lists)
        ):
            usual = TRICK_VALUES | {40} if rules.melds_in_oczka else TRICK_VALUES
            if odd := [part for part in oczka.parts if part not in usual]:
                yield Finding.of("subtotal", "note", fact=OddTrick(player, odd[0]))


def judge(deal: Written, rules: HouseRules) -> list[Finding]:
    """What there is to say of one deal. Game points are not measured against impossible oczka or melds."""
    findings, written = list(_judge_lists(deal, rules)), _oczka_options(deal, rules)
    options = [oczka for oczka in written if _possible(oczka, deal, rules)]
    if not options:
        fact = TooManyOczka(written[0], rules.last_trick_bonus and not deal.closed)
        findings.append(Finding.of("oczka_impossible", "mistake", fact=fact))
    if not _melds_possible(deal):
        findings.append(
            Finding.of("meld_impossible", "mistake", fact=OddMelds(deal.meld[0].parts + deal.meld[1].parts))
        )
        options = []
    if deal.closed and rules.closing is False:
        findings.append(Finding.of("closing_banned", "note"))
    if about_points := _judge_points(deal, options, rules):
        findings.append(about_points)
    return findings


def pinned_to(finding: Finding, deal: Written) -> Column | None:
    """The column in which to look for what was found."""
    match finding.fact:
        case WrongSum(player=player, column=role):
            return Column(player, role)
        case OddTrick(player=player):
            return Column(player, "oczka")
        case Points(written=(0, 0), expected=(_, right)):
            return Column(int(right > 0), "pkt")
        case Points(written=written, expected=expected):
            return Column(int(written[0] in (0, (expected or (0, 0))[0])), "pkt")
        case OddMelds():
            oddness = [(any(part % 20 for part in meld.parts), sum(meld.parts)) for meld in deal.meld]
            return Column(int(oddness[1] > oddness[0]), "meld")
        case TooManyOczka(oczka=oczka):
            return Column(int(oczka[1] > oczka[0]), "oczka")
    return None


def closer(deal: Written, rules: HouseRules) -> int | None:
    """Who closed under a bare "Z": the winner, if they have 66 and just the points that the thresholds give; otherwise
    the loser, who failed. None where the row has no winner or no oczka."""
    if not deal.has_oczka or deal.points.count(0) != 1:
        return None
    loser = deal.points.index(0)
    unclosed = _outcomes(deal._replace(closed=False), _oczka_options(deal, rules), rules)
    by_thresholds = any(outcome.ending == "won" and outcome.points == deal.points for outcome in unclosed)
    return 1 - loser if by_thresholds else loser
