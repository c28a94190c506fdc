"""Settles the rules that a sheet is checked under: the user, then the box, then the table, then the defaults."""

import itertools
from dataclasses import replace
from typing import Any

from sheetreader.model.notation import Entry
from sheetreader.model.reading import ROLES, Reading
from sheetreader.model.sheet import HABITS, RULE_CHOICES, HouseRules, Settings
from sheetreader.rules import games
from sheetreader.rules.deal import Written, judge
from sheetreader.rules.options import options

FEWEST_FAILURES = 2  # one failing row is a slip, whatever would explain it


def plain_deals(reading: Reading, rules: HouseRules, settings: Settings) -> list[Written]:
    """Every row by its ink alone."""
    rows = [
        [options(ink, c, rules)[0][0].entry for ink, c in zip(row.cells, ROLES * 2, strict=True)]
        for row in reading.rows
    ]
    pkt = [(e[2].value or 0, e[5].value or 0) for e in rows]
    return [
        Written((e[0], e[3]), (e[1], e[4]), games.gained(cells, before, rules), row.note.closed > 0.5)
        for e, cells, before, row in zip(
            rows, pkt, games.totals_before(pkt, rules, settings), reading.rows, strict=True
        )
    ]


def _failures(reading: Reading, rules: HouseRules, settings: Settings) -> float:
    """Rows with a mistake; one that needs a false call, or that nobody won, counts half."""
    rows = [judge(deal, rules) for deal in plain_deals(reading, rules, settings)]
    odd = ("false_call", "no_points")
    return sum(max((1 if f.severity == "mistake" else 0.5 * (f.kind in odd) for f in row), default=0) for row in rows)


def wrong_under(deal: Written, rules: HouseRules, **changed: Any) -> bool:
    return any(finding.severity == "mistake" for finding in judge(deal, replace(rules, **changed)))


def unsure(reading: Reading, rules: HouseRules, settings: Settings) -> tuple[str, ...]:
    """The rules of the box that could not be read, or whose reading several rows speak against."""
    deals = plain_deals(reading, rules, settings)

    def mistakes(**changed: Any) -> int:
        return sum(wrong_under(deal, rules, **changed) for deal in deals)

    few = mistakes() - FEWEST_FAILURES
    belied = [
        rule for rule in reading.box if few >= 0 and any(mistakes(**{rule: v}) <= few for v in RULE_CHOICES[rule])
    ]
    return tuple(rule for rule in (*reading.box_unread, *belied) if rule not in settings.rules)


def razem_fits(reading: Reading, rules: HouseRules, settings: Settings) -> bool:
    deals = [
        (row, d.points)
        for row, d in enumerate(plain_deals(reading, rules, settings), 1)
        if d.oczka != (Entry(),) * 2 or any(d.points)
    ]
    left, right = (options(ink, "razem", rules)[0][0].entry.parts for ink in reading.razem)
    habits = games.razem_habits(games.split(deals, rules.game_to, settings), rules.game_to, settings.start)
    return games.razem_agrees((left, right), habits)


def _with_habits(reading: Reading, rules: HouseRules, settings: Settings) -> HouseRules:
    failures, free = _failures(reading, rules, settings), [habit for habit in HABITS if habit not in settings.rules]
    if failures < FEWEST_FAILURES:
        return rules
    tried = [
        (_failures(reading, other := replace(rules, **dict.fromkeys(habits, True)), settings), len(habits), other)
        for count in range(1, len(free) + 1)
        for habits in itertools.combinations(free, count)
    ]
    left, count, best = min(tried, key=lambda trial: trial[0] + 1.2 * trial[1], default=(failures, 0, rules))
    return best if left <= failures / 3 and failures - left >= FEWEST_FAILURES * count else rules


def settle(reading: Reading, settings: Settings) -> tuple[HouseRules, dict[str, str]]:
    """The rules, and where each came from."""
    stated: dict[str, Any] = reading.box | settings.rules
    given = HouseRules(**stated)
    sources = (
        dict.fromkeys(RULE_CHOICES, "default")
        | dict.fromkeys(reading.box, "box")
        | dict.fromkeys(settings.rules, "user")
    )
    rules = _with_habits(reading, given, settings)
    sources |= {habit: "table" for habit in HABITS if getattr(rules, habit) != getattr(given, habit)}
    if sources["game_to"] == "default":
        longer = replace(rules, game_to=11)
        by_razem = reading.razem and razem_fits(reading, longer, settings) and not razem_fits(reading, rules, settings)
        if by_razem or max(settings.start) >= rules.game_to or _runs_past_seven(reading, rules):
            rules, sources["game_to"] = longer, "table"
    return rules, sources


def _runs_past_seven(reading: Reading, rules: HouseRules) -> bool:
    """Running totals that reach 11 and then start again."""
    tops = [max(options(row.cells[i], "pkt", rules)[0][0].entry.value or 0 for i in (2, 5)) for row in reading.rows]
    return rules.running_pkt and 11 <= max(tops, default=0) <= 13
