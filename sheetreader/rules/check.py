"""From a reading, and what people said about it, to a checked sheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sheetreader.model.address import RuleAddress, SeenAddress
from sheetreader.model.facts import FailingRows, Habit, Results, Rule
from sheetreader.model.reading import Reading
from sheetreader.model.sheet import HABITS, Deal, Finding, Game, Settings, Severity, Sheet, Stake, Takeover
from sheetreader.rules import structure
from sheetreader.rules.context import Context, understand
from sheetreader.rules.options import PKT
from sheetreader.rules.rows import UNSEEN, named, pair_of, row_of, show_rows
from sheetreader.rules.totals import Ledger, check_totals

FEWEST_FAILING_ROWS = 4  # before "most rows fail" means anything
FEWEST_REPEATS = 3  # of a note, before it is said once for all its rows
_REPEATING = ("unchecked", "false_call", "no_points", "closing_banned", "subtotal", "struck_row", "remark", "tie")


def _unless_most_fail(context: Context, rows: list[Deal], findings: list[Finding]) -> tuple[list[Deal], list[Finding]]:
    """A page of accusations is never right: the photo is blurred, or the players keep score in another way."""
    failing = sorted({finding.row for finding in findings if finding.severity == "mistake" and finding.row})
    unknown_habit = len(failing) >= FEWEST_FAILING_ROWS and len(failing) > sum(row.played for row in rows) / 2
    if not unknown_habit and "blurred" not in context.troubles:
        return rows, findings
    findings = [finding for finding in findings if finding.severity != "mistake"]
    if unknown_habit:
        accepted = "unknown_habit" in context.settings.accepted
        severity: Severity = "note" if accepted else "doubt"
        address, fact = SeenAddress("unknown_habit"), FailingRows(tuple(failing))
        findings.append(Finding.of("unknown_habit", severity, None, address, fact, None if accepted else "score"))
    return [replace(row, points_by_rules=row.points) for row in rows], findings


def _stake(trouble: str) -> Stake:
    return "finding" if trouble == "notes_unseen" else "score"


def _about_the_sheet(context: Context, ledger: Ledger) -> list[Finding]:
    findings = [
        Finding.of(trouble, "doubt", None, SeenAddress(trouble), decides=_stake(trouble))
        for trouble in context.troubles
        if trouble not in context.settings.accepted
    ]
    for habit in HABITS:
        if context.sources.get(habit) == "table":
            stake: Stake = "score" if habit == "running_pkt" else "finding"
            findings.append(Finding.of("habit", "doubt", None, RuleAddress(habit), Habit(habit), stake))
    if context.length_open and ledger.games() != ledger.of_other_length().games():
        kind = "unsure_game_to" if context.sources["game_to"] == "default" else "unsure_length"
        findings.append(Finding.of(kind, "doubt", None, RuleAddress("game_to"), Rule("game_to"), "score"))
    return findings


def _said_once(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """A note that repeats in many rows becomes one."""
    rows: dict[str, list[int]] = defaultdict(list)
    for finding in findings:
        if finding.kind in _REPEATING and finding.row and finding.row not in rows[finding.kind]:
            rows[finding.kind].append(finding.row)
    often = {kind: tuple(numbers) for kind, numbers in rows.items() if len(numbers) >= FEWEST_REPEATS}
    once = (Finding(kind, "note", rows=numbers) for kind, numbers in often.items())
    return *(finding for finding in findings if finding.kind not in often), *once


def _gaps(context: Context, findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """What was not seen or could not be checked."""
    gaps = [Finding.of(trouble, "note", decides=_stake(trouble)) for trouble in context.troubles]
    if unseen := [finding for finding in findings if finding.kind in UNSEEN]:
        rows = tuple(sorted({finding.row for finding in unseen if finding.row}))
        gaps.append(Finding("hidden" if rows else "hidden_razem", "note", rows=rows))
    if unchecked := tuple(finding.row for finding in findings if finding.kind == "unchecked" and finding.row):
        gaps.append(Finding("unchecked", "note", rows=unchecked))
    for finding in findings:
        if isinstance(finding.fact, FailingRows):
            gaps.append(Finding(finding.kind, "note", rows=finding.fact.rows))
    if any(finding.kind == "unsure_razem" and finding.severity == "note" for finding in findings):
        gaps.append(Finding.of("unsure_razem", "note"))
    return tuple(gaps)


def _with_players(games: Sequence[Game], takeovers: Sequence[Takeover]) -> tuple[Game, ...]:
    played = []
    for game in games:
        earlier = [takeover.players for takeover in takeovers if takeover.row < game.rows[0]]
        played.append(replace(game, players=earlier[-1]) if earlier else game)
    return tuple(played)


def check(reading: Reading, settings: Settings) -> Sheet:
    context, names = understand(reading, settings), named(reading.names, settings.players)
    rows, findings, takeovers = show_rows(context, names)
    rows, findings = _unless_most_fail(context, rows, findings)
    new_games, about_games = structure.new_games(context)
    findings += about_games

    deals = [row for row in rows if row.played]
    counting = replace(settings, new_games=new_games)
    written = Ledger([(deal.row, deal.points) for deal in deals], context.rules.game_to, counting)
    totals, about_totals = check_totals(context, written, deals, findings)
    for index, row in enumerate(reading.rows):
        if row.number in totals:
            rows[index] = row_of(row, "total", dict(zip(PKT, totals[row.number], strict=True)))
    findings = sorted(findings + about_totals, key=lambda finding: finding.row or len(rows) + 1)

    counting = replace(counting, start=settings.start_by_rules or settings.start)
    due = Ledger([(deal.row, deal.points_by_rules) for deal in deals], context.rules.game_to, counting)
    games, games_by_rules = _with_players(written.games(), takeovers), _with_players(due.games(), takeovers)
    if games_by_rules != games:
        findings.append(Finding.of("result_by_rules", "note", fact=Results(tuple(game.pkt for game in games_by_rules))))
    findings += _about_the_sheet(context, written)
    own = pair_of(0, names)
    return Sheet(
        players=own.players,
        house_rules=context.rules,
        rule_sources=context.sources,
        start=settings.start,
        rows=tuple(rows),
        games=games,
        games_by_rules=games_by_rules,
        razem=tuple(totals.get(None, ())),
        findings=_said_once(findings),
        name_quads=tuple(name.quad for name in reading.names),
        size=reading.size,
        gaps=_gaps(context, findings),
        takeovers=tuple(takeovers),
        spellings=own.spellings,
        day=reading.day,
    )
