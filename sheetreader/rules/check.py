"""From readings to a checked sheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sheetreader.model.address import RowAddress, RuleAddress, SeenAddress
from sheetreader.model.facts import FailingRows, Habit, Results, Rule, UnsureKind
from sheetreader.model.reading import Name, Reading
from sheetreader.model.sheet import HABITS, Cell, Deal, Finding, Game, Score, Settings, Severity, Sheet, Stake, Takeover
from sheetreader.rules import games, house
from sheetreader.rules.kinds import Takes
from sheetreader.rules.options import PKT, Manner
from sheetreader.rules.rows import Context, row_of, show_deal, show_unplayed, unsure_kinds
from sheetreader.rules.story import Teller
from sheetreader.rules.totals import Judge, Ledger, Total
from sheetreader.rules.weighing import weigh_total

FEWEST_FAILING_ROWS = 4  # before "most rows fail" means anything
FEWEST_REPEATS = 3  # of a note, before it is said once for all its rows
SURE_POINTS = 0.7  # of every pkt, before a total is called wrong; less doubt than that the story weighs
SURE_BREAK = 0.97
DECIDED = 20  # odds at which the table shows the length of a game
_OTHER_LENGTH = {7: 11, 11: 7}
_UNSEEN = ("hidden", "row_hidden", "row_missing")
_REPEATING = ("unchecked", "false_call", "no_points", "closing_banned", "subtotal", "struck_row", "remark", "tie")


def _troubles(reading: Reading) -> list[str]:
    """What is wrong with the photo. The bottom is no longer missing once a person has typed Razem."""
    typed = bool(reading.razem) and all(ink.confirmed for ink in reading.razem)
    over = ("no_tesseract", "bottom_unseen") if typed else ("no_tesseract",)
    return [trouble for trouble in reading.troubles if trouble not in over]


def _stake(trouble: str) -> Stake:
    return "finding" if trouble == "notes_unseen" else "score"


def _points_unseen(reading: Reading, settings: Settings) -> bool:
    rows = [row for row in reading.rows if settings.kinds.get(row.number) not in ("ignore", "players", "total")]
    hidden = any(row.ink(column).hidden for row in rows for column in PKT)
    return hidden or "top_unseen" in reading.troubles or "blurred" in reading.troubles


@dataclass(frozen=True)
class _Told:
    """The likeliest story, with the rules under which it is told."""

    context: Context
    takes: Takes
    sources: dict[str, str]
    length_open: bool  # whether games of the other length are about as likely, or likelier


def _tell(reading: Reading, settings: Settings) -> _Told:
    """Where the length of a game is not known for sure, the table is asked first."""
    rules, sources, open_rules = house.settle(reading, settings)
    manner, blind = Manner.of(reading.rows, rules), _points_unseen(reading, settings)
    takes = Takes(reading.rows, manner, settings)
    razem = weigh_total(None, reading.razem, manner) if reading.razem else None
    story, length_open = Teller(takes, razem, rules.game_to, blind).tell(), False
    unread = "game_to" in open_rules
    if sources["game_to"] in ("default", "box") and (unread or story.strained):
        other = Teller(takes, razem, _OTHER_LENGTH[rules.game_to], blind).tell()
        odds = other.weight / story.weight
        if sources["game_to"] == "default" and odds > DECIDED / 4:
            rules, story = replace(rules, game_to=11), other
            sources, length_open = sources | {"game_to": "table"}, odds < DECIDED
        else:
            length_open = odds > (1 / DECIDED if unread else DECIDED / 4)
    return _Told(Context(rules, open_rules, settings, story), takes, sources, length_open)


def _named(read: Sequence[Name], given: Sequence[str | None]) -> list[Name]:
    """A person's word outranks the photo."""
    return [Name(text) if text else name for name, text in zip(read, given, strict=True)]


def _takeover(row: int, names: Sequence[Name]) -> Takeover:
    left, right = names
    spellings = None if left.text else left.spelling, None if right.text else right.spelling
    return Takeover(row, (left.text, right.text), spellings)


def _show_rows(context: Context, names: Sequence[Name]) -> tuple[list[Deal], list[Finding], list[Takeover]]:
    """All but the totals' cells. Where a row's kind is in doubt, that is the one question about it."""
    rows, findings, takeovers = [], [], []
    for step in context.story.steps:
        take, first = step.take, step.take.rows[0]
        if take.kind == "players":
            given = [context.settings.row_names.get((first.number, side)) for side in (0, 1)]
            names = _named(first.marks.names or (Name(), Name()), given)
            takeovers.append(_takeover(first.number, names))
        shown = show_deal(context, take, names) if take.played else show_unplayed(context, take)
        rows += shown.rows
        unseen = any(finding.kind in _UNSEEN[1:] for finding in shown.findings)
        findings += shown.findings if unseen else unsure_kinds(context, step) or shown.findings
    # A deal that may go on in the next row cannot be judged until that is known.
    waiting = {
        f.row - 1 for f in findings if f.row and isinstance(f.fact, UnsureKind) and f.fact.supposed == "continued"
    }
    return (
        rows,
        [f for f in findings if f.row not in waiting or f.kind.startswith("unsure") or f.kind in _UNSEEN],
        takeovers,
    )


def _breaks(told: _Told) -> tuple[frozenset[int], list[Finding]]:
    """The rows at which a game begins anew, and what there is to say where that cuts one short."""
    story, settings = told.context.story, told.context.settings
    signs = {row.number: p for row, p in zip(told.takes.rows, told.takes.break_above, strict=True)}
    rows, findings, new_players = set(), [], False
    for step in story.steps:
        number = step.take.rows[0].number
        new_players |= step.take.kind == "players"
        if not step.take.played:
            continue
        if (new_players and step.before.scores) or step.breaks or (step.breaks is None and signs[number] > 0.5):
            rows.add(number)
        new_players, address = False, RowAddress(number, "new_game")
        if step.breaks is not None and story.breaks.get((number, not step.breaks), 0) > 1 - SURE_BREAK:
            findings.append(Finding("unsure_new_game", "doubt", number, address, decides="score"))
        elif step.breaks and number not in settings.new_games:
            findings.append(Finding("abandoned", "note", number, address))
    return frozenset(rows), findings


def _unless_most_fail(
    rows: list[Deal], findings: list[Finding], reading: Reading, settings: Settings
) -> tuple[list[Deal], list[Finding]]:
    """A page of accusations is never right: the photo is blurred, or the players keep score in another way."""
    failing = sorted({finding.row for finding in findings if finding.severity == "mistake" and finding.row})
    unknown_habit = len(failing) >= FEWEST_FAILING_ROWS and len(failing) > sum(row.played for row in rows) / 2
    if not unknown_habit and "blurred" not in reading.troubles:
        return rows, findings
    findings = [finding for finding in findings if finding.severity != "mistake"]
    if unknown_habit:
        severity: Severity = "note" if "unknown_habit" in settings.accepted else "doubt"
        fact = FailingRows(tuple(failing))
        findings.append(Finding("unknown_habit", severity, None, SeenAddress("unknown_habit"), fact, "score"))
    return [replace(row, points_by_rules=row.points) for row in rows], findings


def _check_totals(
    told: _Told, reading: Reading, ledger: Ledger, rows: Sequence[Deal], findings: Sequence[Finding]
) -> tuple[dict[int | None, list[Cell]], list[Finding]]:
    """The cells of each total by its row, and what was found."""
    story, settings = told.context.story, told.context.settings
    totals = [Total.of(row, weighed) for row, weighed in story.totals.items()]
    totals += [Total.of(None, story.razem)] if story.razem else []
    kinds = {finding.kind for finding in findings if finding.decides == "score"}
    struck = sum(finding.kind == "struck_row" for finding in findings)
    shaky = (
        bool(kinds & {"unsure_kind", "unsure_new_game", "illegible", "points_missing"})
        or struck > len(ledger.deals) / 2
    )
    shaky |= any(cell.doubtful and cell.confidence < SURE_POINTS for row in rows for cell in row.pkt)
    marked = [row.number for row, p in zip(reading.rows, told.takes.break_above, strict=True) if p > 0]
    judge = Judge(ledger, totals, marked, shaky)
    open_questions = _points_unseen(reading, settings) or "unknown_habit" in kinds or told.length_open
    asked = {finding.row for finding in findings if finding.kind == "unsure_kind"}
    cells, found = {}, []
    for total in totals:
        unseen = any(ink.hidden for ink in total.weighed.inks) or (
            not total.row and "bottom_unseen" in _troubles(reading)
        )
        cells[total.row], about = judge.judge(total, not (open_questions or unseen))
        known = {finding.address for finding in found}
        found += [finding for finding in about if total.row not in asked and finding.address not in known]
    return cells, found


def _about_the_sheet(told: _Told, reading: Reading, ledger: Ledger) -> list[Finding]:
    settings, findings = told.context.settings, []
    for trouble in _troubles(reading):
        if trouble not in settings.accepted:
            findings.append(Finding(trouble, "doubt", None, SeenAddress(trouble), decides=_stake(trouble)))
    for habit in HABITS:
        if told.sources.get(habit) == "table":
            stake: Stake = "score" if habit == "running_pkt" else "finding"
            findings.append(Finding("habit", "doubt", None, RuleAddress(habit), Habit(habit), stake))
    other = replace(ledger, game_to=_OTHER_LENGTH[ledger.game_to])
    if told.length_open and ledger.games() != other.games():
        kind = "unsure_game_to" if told.sources["game_to"] == "default" else "unsure_length"
        findings.append(Finding(kind, "doubt", None, RuleAddress("game_to"), Rule("game_to"), "score"))
    return findings


def _said_once(findings: Sequence[Finding]) -> list[Finding]:
    """A note that repeats in many rows becomes one."""
    rows: dict[str, list[int]] = defaultdict(list)
    for finding in findings:
        if finding.kind in _REPEATING and finding.row and finding.row not in rows[finding.kind]:
            rows[finding.kind].append(finding.row)
    often = {kind: tuple(numbers) for kind, numbers in rows.items() if len(numbers) >= FEWEST_REPEATS}
    once = [Finding(kind, "note", rows=numbers) for kind, numbers in often.items()]
    return [finding for finding in findings if finding.kind not in often] + once


def _gaps(reading: Reading, findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """What was not seen or could not be checked."""
    gaps = [Finding(trouble, "note", decides=_stake(trouble)) for trouble in _troubles(reading)]
    for kind, kinds in (("hidden", _UNSEEN), ("unchecked", ("unchecked",)), ("unknown_habit", ("unknown_habit",))):
        if found := [finding for finding in findings if finding.kind in kinds]:
            gaps.append(Finding(kind, "note", rows=tuple(sorted({f.row for f in found if f.row}))))
    if any(finding.kind == "unsure_razem" and finding.severity == "note" for finding in findings):
        gaps.append(Finding("unsure_razem", "note"))
    return tuple(gaps)


def _games(
    deals: Sequence[tuple[int, Score]], ledger: Ledger, start: Score, takeovers: Sequence[Takeover]
) -> tuple[Game, ...]:
    played = []
    for game in games.split(deals, ledger.game_to, replace(ledger.settings, start=start)):
        earlier = [takeover.players for takeover in takeovers if takeover.row < game.rows[0]]
        played.append(replace(game, players=earlier[-1]) if earlier else game)
    return tuple(played)


def check(reading: Reading, settings: Settings) -> Sheet:
    told, names = _tell(reading, settings), _named(reading.names, settings.players)
    rows, findings, takeovers = _show_rows(told.context, names)
    rows, findings = _unless_most_fail(rows, findings, reading, settings)
    new_games, about_breaks = _breaks(told)
    findings += about_breaks
    deals = [row for row in rows if row.played]
    ledger = Ledger(
        [(deal.row, deal.points) for deal in deals], told.context.rules.game_to, replace(settings, new_games=new_games)
    )
    totals, about_totals = _check_totals(told, reading, ledger, rows, findings)
    for index, row in enumerate(reading.rows):
        if row.number in totals:
            rows[index] = row_of(row, "total", dict(zip(PKT, totals[row.number], strict=True)))
    findings = sorted(findings + about_totals, key=lambda finding: finding.row or len(rows) + 1)
    played = _games(ledger.deals, ledger, settings.start, takeovers)
    due = [(deal.row, deal.points_by_rules) for deal in deals]
    by_rules = _games(due, ledger, settings.start_by_rules or settings.start, takeovers)
    if by_rules != played:
        findings.append(Finding("result_by_rules", "note", fact=Results(tuple(game.pkt for game in by_rules))))
    findings += _about_the_sheet(told, reading, ledger)
    own = _takeover(0, names)
    return Sheet(
        players=own.players,
        house_rules=told.context.rules,
        rule_sources=told.sources,
        start=settings.start,
        rows=tuple(rows),
        games=played,
        games_by_rules=by_rules,
        razem=tuple(totals.get(None, ())),
        findings=tuple(_said_once(findings)),
        name_quads=tuple(name.quad for name in reading.names),
        size=reading.size,
        gaps=_gaps(reading, findings),
        takeovers=tuple(takeovers),
        spellings=own.spellings,
        day=reading.day,
    )
