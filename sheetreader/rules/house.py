"""Settles the rules that a sheet is checked under: the user, then the box, then the table, then the defaults."""

import itertools
from dataclasses import replace
from typing import Any

from sheetreader.model.reading import COLUMNS, Reading, Row
from sheetreader.model.sheet import HABITS, RULE_CHOICES, HouseRules, Settings
from sheetreader.rules import games
from sheetreader.rules.deal import Written, judge
from sheetreader.rules.options import OCZKA, PKT, Manner, Options
from sheetreader.rules.weighing import cells_of, written_of

FEWEST_FAILURES = 2  # one failing row is a slip, whatever would explain it
Read = tuple[Row, tuple[Options, ...]]  # a row with the options of its cells
_HALF_FAILURES = ("false_call", "no_points", "points_missing")


def _ordinary_rows(reading: Reading, manner: Manner, settings: Settings) -> list[Read]:
    """The rows that are surely deals, each whole in its row: only those tell of the players' habits."""
    with_oczka = manner.with_oczka > 0.5
    found = []
    for row in reading.rows:
        marked = max(row.marks.struck, row.marks.drawing, *(ink.unexplained for ink in row.cells)) > 0.5
        goes_on = any(ink.open_end > 0.5 or ink.open_start > 0.5 for ink in row.cells)
        written = any(row.ink(column).numeric for column in (OCZKA if with_oczka else PKT))
        said = settings.kinds.get(row.number, "deal") == "deal" and settings.kinds.get(row.number + 1) != "continued"
        if written and said and not marked and not goes_on:
            found.append((row, cells_of(row, manner)))
    return found


def _plain_deals(rows: list[Read], rules: HouseRules, settings: Settings) -> list[Written]:
    """The rows by their ink alone."""
    before, deals = settings.start, []
    for row, cells in rows:
        entries = {column: cell.listed[0].entry for column, cell in zip(COLUMNS, cells, strict=True)}
        if row.number in settings.new_games or row.marks.line_above > 0.5:
            before = (0, 0)
        deals.append(written_of(list(entries.values()), before, rules, row.note.closed > 0.5, False))
        before = games.running_totals(before, (sum(entries[PKT[0]].parts), sum(entries[PKT[1]].parts)), rules)
    return deals


def _failures(deals: list[Written], rules: HouseRules) -> float:
    """Rows with a mistake; one that needs a false call, or that nobody won, counts half."""
    failures = 0.0
    for findings in (judge(deal, rules) for deal in deals):
        if any(finding.severity == "mistake" for finding in findings):
            failures += 1
        elif any(finding.kind in _HALF_FAILURES for finding in findings):
            failures += 0.5
    return failures


def wrong_under(deal: Written, rules: HouseRules, **changed: Any) -> bool:
    return any(finding.severity == "mistake" for finding in judge(deal, replace(rules, **changed)))


def _belied(reading: Reading, deals: list[Written], rules: HouseRules) -> list[str]:
    """The rules of the box whose reading several rows speak against."""
    wrong = [deal for deal in deals if wrong_under(deal, rules)]
    if len(wrong) < FEWEST_FAILURES:
        return []

    def cleared(rule: str, value: object) -> int:
        return sum(not wrong_under(deal, rules, **{rule: value}) for deal in wrong)

    return [rule for rule in reading.box if any(cleared(rule, v) >= FEWEST_FAILURES for v in RULE_CHOICES[rule])]


def _with_habits(rows: list[Read], deals: list[Written], rules: HouseRules, settings: Settings) -> HouseRules:
    failures, free = _failures(deals, rules), [habit for habit in HABITS if habit not in settings.rules]
    if failures < FEWEST_FAILURES:
        return rules
    tried = []
    for count in range(1, min(len(free), int(failures / FEWEST_FAILURES)) + 1):
        for habits in itertools.combinations(free, count):
            changed: dict[str, Any] = dict.fromkeys(habits, True)
            other = replace(rules, **changed)
            read_so = _plain_deals(rows, other, settings) if "running_pkt" in habits else deals
            tried.append((_failures(read_so, other), count, other))
    left, count, best = min(tried, key=lambda trial: trial[0] + 1.2 * trial[1], default=(failures, 0, rules))
    return best if left <= failures / 3 and failures - left >= FEWEST_FAILURES * count else rules


def _runs_past_seven(rows: list[Read], rules: HouseRules) -> bool:
    """Running totals that reach 11 and then start again."""
    texts = {row.ink(column).text for row, _ in rows for column in PKT}
    return rules.running_pkt and 11 <= max((int(text) for text in texts if text.isdigit()), default=0) <= 13


def settle(reading: Reading, settings: Settings) -> tuple[HouseRules, dict[str, str], tuple[str, ...]]:
    """The rules, where each came from, and those that are still open: unread, belied by the rows or only supposed."""
    stated: dict[str, Any] = reading.box | settings.rules
    given = HouseRules(**stated)
    rows = _ordinary_rows(reading, Manner.of(reading.rows, given), settings)
    sources = (
        dict.fromkeys(RULE_CHOICES, "default")
        | dict.fromkeys(reading.box, "box")
        | dict.fromkeys(settings.rules, "user")
    )
    deals = _plain_deals(rows, given, settings)
    rules = _with_habits(rows, deals, given, settings)
    sources |= {habit: "table" for habit in HABITS if getattr(rules, habit) != getattr(given, habit)}
    if sources["game_to"] == "default" and (max(settings.start) >= rules.game_to or _runs_past_seven(rows, rules)):
        rules, sources["game_to"] = replace(rules, game_to=11), "table"
    skipped = "no_tesseract" in reading.troubles and not reading.box  # early readings could leave the box out
    unread = tuple(RULE_CHOICES) if skipped else reading.box_unread
    belied = _belied(reading, deals if rules == given else _plain_deals(rows, rules, settings), rules)
    supposed = [habit for habit in HABITS if sources.get(habit) == "table"]
    return (
        rules,
        sources,
        (*(rule for rule in (*unread, *belied) if sources.get(rule) in ("default", "box")), *supposed),
    )
