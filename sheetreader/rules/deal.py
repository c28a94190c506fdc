"""Judges one deal, taking its numbers as read."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from sheetreader.model.notation import Entry
from sheetreader.model.sheet import Finding, HouseRules, Score

TRICK_VALUES = frozenset((0, *range(2, 9), *range(10, 16), 20, 21, 22))
ALL_CARDS, BONUS, ENOUGH, HALF = 120, 10, 66, 33
MOST_MELDS = 100


@dataclass(frozen=True)
class Written:
    oczka: tuple[Entry, Entry]
    meld: tuple[Entry, Entry]
    points: Score
    closed: bool = False
    after_tie: bool = False


def is_running(entry: Entry, rules: HouseRules) -> bool:
    return rules.running_lists and entry.stated is None and list(entry.parts) == sorted(entry.parts)


def _melds(deal: Written) -> Score:
    return deal.meld[0].value or 0, deal.meld[1].value or 0


def _oczka_options(deal: Written, rules: HouseRules) -> list[Score]:
    """What each player took in tricks. A list that disagrees with its result may mean either."""
    options = []
    for entry, meld in zip(deal.oczka, _melds(deal), strict=True):
        value = max(entry.parts, default=0) if is_running(entry, rules) else entry.value or 0
        values = [value] if entry.stated is None else [entry.stated, value]
        options.append(dict.fromkeys(v - meld if rules.melds_in_oczka and v >= meld else v for v in values))
    return list(itertools.product(options[0], options[1]))


def counts(deal: Written, rules: HouseRules) -> Score:
    (a, b), melds = _oczka_options(deal, rules)[0], _melds(deal)
    return a + melds[0], b + melds[1]


def may_be_tie(deal: Written, rules: HouseRules) -> bool:
    return deal.points == (0, 0) and sum(counts(deal, rules)) >= ALL_CARDS and max(counts(deal, rules)) < ENOUGH


def _possible(oczka: Score, deal: Written, rules: HouseRules) -> bool:
    unwritten_melds = MOST_MELDS if rules.melds_in_oczka and _melds(deal) == (0, 0) else 0
    with_bonus = (
        rules.last_trick_bonus
        and not deal.closed
        and (sum(oczka) - ALL_CARDS - BONUS) in range(0, unwritten_melds + 1, 20)
    )
    return sum(oczka) <= ALL_CARDS + unwritten_melds or with_bonus


def _melds_possible(deal: Written) -> bool:
    parts = deal.meld[0].parts + deal.meld[1].parts
    return not any(part % 20 for part in parts) and sum(parts) <= (MOST_MELDS if max(parts, default=0) >= 40 else 60)


def _outcomes(deal: Written, options: list[Score], rules: HouseRules) -> Iterator[tuple[Score, str]]:
    """Every score that the row allows with its ending, the plainest first."""
    melds = _melds(deal)
    for written in options:
        variants = [written]
        if sum(written) == ALL_CARDS and rules.last_trick_bonus and not deal.closed:
            variants += [(written[0] + BONUS, written[1]), (written[0], written[1] + BONUS)]
        for oczka, counted in itertools.product(variants, ((1, 1), (0, 1), (1, 0))):
            if any(oczka[p] and not counted[p] for p in (0, 1)):  # only a player without oczka may lose the melds
                continue
            count = [oczka[p] + melds[p] * counted[p] for p in (0, 1)]
            for winner in sorted((0, 1), key=lambda p: -count[p]):
                loser, scores = 1 - winner, []
                if count[winner] >= ENOUGH:
                    least = 1 if count[loser] >= HALF else 2
                    most = 3 if deal.closed or not oczka[loser] else least
                    scores += [(points, "won") for points in range(least, most + 1)][:: 1 if oczka[loser] else -1]
                if count[loser] < ENOUGH and deal.closed:
                    scores += [(2, "failed_closing"), (3, "failed_closing"), (rules.false_call_penalty, "false_call")]
                if max(count) < ENOUGH:
                    scores += [(rules.false_call_penalty, "false_call"), (2, "false_call")]
                    if sum(oczka) == ALL_CARDS and not rules.last_trick_bonus:
                        scores += [(1, "played_out")]
                yield from (((points, 0) if winner == 0 else (0, points), ending) for points, ending in scores)


def _why(deal: Written, rules: HouseRules, allowed: list[tuple[Score, str]]) -> dict[str, object]:
    count, (expected, ending) = counts(deal, rules), allowed[0]
    winner = int(expected[1] > 0)
    if ending == "won":
        why = "no_trick" if max(expected) == 3 else "under_33" if max(expected) == 2 else "has_33"
        return {"why": why, "winner": winner, "counts": count, "expected": expected}
    return {"why": "nobody", "counts": count, "penalty": 2 if deal.closed else rules.false_call_penalty}


def _judge_points(deal: Written, options: list[Score], rules: HouseRules) -> Iterator[Finding]:
    best, written = max(deal.points), {"written": deal.points}
    allowed = list(_outcomes(deal, options, rules)) if any(entry.parts for entry in deal.oczka) else []
    endings = {ending for points, ending in allowed if points == deal.points}
    one_less = (max(deal.points[0] - 1, 0), max(deal.points[1] - 1, 0))
    if min(deal.points) != 0:
        yield Finding(
            "pkt_wrong", "mistake", details=written | (_why(deal, rules, allowed) if allowed else {"why": "both"})
        )
    elif best == 0:
        if any(entry.parts for entry in deal.oczka):
            yield Finding("tie" if may_be_tie(deal, rules) else "no_points", "note")
    elif endings:
        if not endings & {"won", "failed_closing"}:
            yield Finding("played_out" if "played_out" in endings else "false_call", "note")
    elif deal.after_tie and one_less in dict(allowed):
        yield Finding("extra_point", "note")
    elif allowed:
        yield Finding("pkt_wrong", "mistake", details=written | _why(deal, rules, allowed))
    elif best > 3 + deal.after_tie:
        yield Finding("pkt_wrong", "mistake", details=written | {"why": "too_many"})
    elif not any(entry.parts for entry in deal.oczka):
        yield Finding("unchecked", "note")


def _judge_lists(deal: Written, rules: HouseRules) -> Iterator[Finding]:
    all_taken = sum(entry.value or 0 for entry in deal.oczka) == ALL_CARDS and rules.last_trick_bonus
    for player in (0, 1):
        for column, entry in (("oczka", deal.oczka[player]), ("meld", deal.meld[player])):
            added = [0, BONUS * all_taken, _melds(deal)[player] * rules.melds_in_oczka] if column == "oczka" else [0]
            if entry.stated is not None and entry.stated - sum(entry.parts) not in added:
                details = {"player": player, "column": column, "parts": entry.parts, "stated": entry.stated}
                yield Finding("sum_wrong", "mistake", details=details)
        entry = deal.oczka[player]
        odd = [part for part in entry.parts if part not in TRICK_VALUES and not (rules.melds_in_oczka and part == 40)]
        if odd and len(entry.parts) > 1 and not is_running(entry, rules):
            yield Finding("subtotal", "note", details={"player": player, "number": odd[0]})


def judge(deal: Written, rules: HouseRules) -> list[Finding]:
    """The mistakes and notes of one row. Game points are not measured against impossible oczka or melds."""
    findings = list(_judge_lists(deal, rules))
    options = [oczka for oczka in _oczka_options(deal, rules) if _possible(oczka, deal, rules)]
    if not options:
        details = {"oczka": _oczka_options(deal, rules)[0], "bonus": rules.last_trick_bonus and not deal.closed}
        findings.append(Finding("oczka_impossible", "mistake", details=details))
    if not _melds_possible(deal):
        findings.append(
            Finding("meld_impossible", "mistake", details={"melds": deal.meld[0].parts + deal.meld[1].parts})
        )
        options = []
    if deal.closed and rules.closing is False:
        findings.append(Finding("closing_banned", "note"))
    return findings + list(_judge_points(deal, options, rules))


def failed_closer(deal: Written, rules: HouseRules) -> int | None:
    """In a closed deal that was won with less than 66, the closer can only be the loser."""
    if not deal.closed or min(deal.points) != 0 or max(deal.points) < 2 or not any(e.parts for e in deal.oczka):
        return None
    return deal.points.index(0) if max(counts(deal, rules)) < ENOUGH else None
