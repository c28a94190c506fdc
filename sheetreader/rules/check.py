"""From readings to a checked sheet."""

from dataclasses import dataclass, replace

from sheetreader.model.reading import ROLES, Reading, Row
from sheetreader.model.sheet import (
    HABITS,
    RULE_CHOICES,
    Cell,
    Deal,
    Finding,
    Game,
    HouseRules,
    Score,
    Settings,
    Severity,
    Sheet,
)
from sheetreader.rules import doubts, games, house
from sheetreader.rules.deal import Written, failed_closer, may_be_tie
from sheetreader.rules.weighing import Weighed, World, totals_of, weigh_razem, weigh_row

SURE_CLOSING = 0.85
FEWEST_FAILING_ROWS = 4  # before "most rows fail" means anything
_HIDES_ROWS = {"top_unseen", "bottom_unseen", "blurred"}


@dataclass(frozen=True)
class _Context:
    reading: Reading
    settings: Settings
    rules: HouseRules
    unsure_rules: tuple[str, ...]

    def split(self, points: list[tuple[int, Score]]) -> tuple[Game, ...]:
        return games.split(points, self.rules.game_to, self.settings)

    def habits(self, worlds: list[World]) -> list[games.Totals]:
        played = [(row, world.points) for row, world in enumerate(worlds, 1) if world.played]
        return games.razem_habits(self.split(played), self.rules.game_to, self.settings.start)


def _weigh_rows(context: _Context) -> list[Weighed]:
    rules, rows = context.rules, context.reading.rows
    weighed: list[Weighed] = []
    pkt: list[Score] = []
    after_tie = False
    for row in rows:
        before = games.totals_before([*pkt, (0, 0)], rules, context.settings)[-1]
        weighed.append(weigh_row(row, rules, before, after_tie))
        best = weighed[-1].best
        pkt.append((best.picks[2].entry.value or 0, best.picks[5].entry.value or 0))
        after_tie = may_be_tie(best.deal, rules) if best.deal and best.played else after_tie
    return weighed


def _closer(context: _Context, row: Row, deal: Written) -> int | None:
    if row.number in context.settings.closers:
        return context.settings.closers[row.number]
    names = zip(context.settings.players, context.reading.names, strict=True)
    letters = [(given or name.text or name.initial or "")[:1].lower() for given, name in names]
    total = sum(row.note.initials.values())
    known = [row.note.initials.get(letter, 0.0) for letter in letters]
    scores = [p if letter else 0.3 * (total - sum(known)) for letter, p in zip(letters, known, strict=True)]
    if total > 0.3 and max(scores) > 5 * min(scores) + 0.002:
        return int(scores[1] > scores[0])
    return failed_closer(deal, context.rules)


def _excusing_rule(context: _Context, deal: Written) -> str | None:
    """A house rule that is not surely known and that would make the row right."""
    for rule in context.unsure_rules:
        for value in RULE_CHOICES[rule]:
            if not house.wrong_under(deal, context.rules, **{rule: value}):
                return rule
    return None


def _address(finding: Finding, row: int, deal: Written) -> str | None:
    """The cell that a mistake is pinned to."""
    if "player" in finding.details:
        return f"{row}.{finding.details.get('column', 'oczka')}.{finding.details['player'] + 1}"
    if finding.kind == "pkt_wrong":
        expected = finding.details.get("expected", (0, 0))
        return f"{row}.pkt.{1 if deal.points[0] not in (0, expected[0]) else 2}"
    if finding.kind == "meld_impossible":
        left, right = ((any(part % 20 for part in meld.parts), meld.value or 0) for meld in deal.meld)
        return f"{row}.meld.{1 + (right > left)}"
    if finding.kind == "oczka_impossible":
        return f"{row}.oczka.{1 + ((deal.oczka[1].value or 0) > (deal.oczka[0].value or 0))}"
    return None


def _check_row(context: _Context, row: Row, weighed: Weighed) -> tuple[Deal, list[Finding]]:
    shown, number = doubts.choose(weighed, row.cells), row.number
    deal = shown.deal
    assert deal is not None
    cells = doubts.cells_of(weighed, shown, row.cells, [f"{number}.{c}.{p}" for p in (1, 2) for c in ROLES])
    findings = [replace(f, row=number, cell=_address(f, number, deal)) for f in shown.findings]
    closing_unsure = weighed.share(lambda w: w.deal is not None and w.deal.closed == deal.closed) < SURE_CLOSING
    closing_unsure |= (row.note.closed if deal.closed else 1 - row.note.closed) < doubts.CLOSE_INK
    notes = [finding for finding in findings if finding.severity != "mistake"]
    if any(ink.hidden for ink in row.cells):
        findings = []
    elif shown.wrong and (rule := _excusing_rule(context, deal)):
        findings = [*notes, Finding("unsure_rule", "doubt", number, f"rule.{rule}", {"rule": rule})]
    elif shown.wrong and (not doubts.is_sure(weighed, shown) or doubts.rests_on_a_doubt(weighed, shown, cells)):
        other = doubts.way_out(weighed, shown)
        closing_unsure |= other is not None and other.deal is not None and other.deal.closed != deal.closed
        cells = doubts.with_suspects(cells, weighed, other)
        findings = notes if closing_unsure or any(cell.doubtful for cell in cells) else findings
    elif shown.wrong:
        cells = doubts.with_sure_ink(cells, shown)
    if closing_unsure or (row.note.hidden and shown.played):
        findings.append(Finding("unsure_closing", "doubt", number, f"{number}.closed"))
    expected = [f.details["expected"] for f in findings if "expected" in f.details]
    result = Deal(
        number,
        (cells[0], cells[3]),
        (cells[1], cells[4]),
        (cells[2], cells[5]),
        row.note.trump,
        deal.closed,
        _closer(context, row, deal) if deal.closed else None,
        deal.points,
        expected[0] if expected else deal.points,
        row.note.quad,
    )
    return result, findings + doubts.doubt_findings(cells, row.cells, number, weighed)


def _check_razem(
    context: _Context, weighed: Weighed, played: tuple[Game, ...], judged: bool
) -> tuple[list[Cell], list[Finding]]:
    inks, rules, settings = context.reading.razem, context.rules, context.settings
    shown = doubts.choose(weighed, inks)
    cells = doubts.cells_of(weighed, shown, inks, ["razem.pkt.1", "razem.pkt.2"])
    written, habits = totals_of(shown), games.razem_habits(played, rules.game_to, settings.start)
    findings = []
    if judged and not games.razem_agrees(written, habits):
        due = games.nearest_habit(written, habits)
        cell = f"razem.pkt.{1 if written[0] and written[0] != due[0] else 2}"
        details = {"written": written, "due": due}
        other_length = replace(rules, game_to=11 if rules.game_to == 7 else 7)
        if (
            "game_to" not in settings.rules
            and house.razem_fits(context.reading, other_length, settings)
            and not house.razem_fits(context.reading, rules, settings)
        ):
            findings = [Finding("unsure_rule", "doubt", None, "rule.game_to", {"rule": "game_to"})]
        elif doubts.is_sure(weighed, shown):
            cells = doubts.with_sure_ink(cells, shown)
            findings = [Finding("razem_wrong", "mistake", None, cell, details)]
        else:
            if other := doubts.way_out(weighed, shown):
                cells = doubts.with_suspects(cells, weighed, other)
            findings = [] if any(c.doubtful for c in cells) else [Finding("unsure_razem", "doubt", None, cell, details)]
    return cells, findings + doubts.doubt_findings(cells, inks, None, weighed)


def _about_game_length(context: _Context, sources: dict[str, str], played: tuple[Game, ...]) -> list[Finding]:
    """A winner is not declared on a default while a box stands there whose word on it could not be read."""
    reading, longer = context.reading, replace(context.rules, game_to=11)
    unread = bool(reading.box) and "game_to" in context.unsure_rules and sources["game_to"] == "default"
    matters = unread and any(game.winner is not None for game in played)
    if matters and (not reading.razem or house.razem_fits(reading, longer, context.settings)):
        return [Finding("unsure_game_to", "doubt", None, "rule.game_to")]
    return []


def _about_the_sheet(context: _Context, sources: dict[str, str]) -> list[Finding]:
    findings = [
        Finding(trouble, "note") if trouble == "no_tesseract" else Finding(trouble, "doubt", cell=f"seen.{trouble}")
        for trouble in context.reading.troubles
        if trouble not in context.settings.accepted
    ]
    return findings + [
        Finding("habit", "doubt", None, f"rule.{h}", {"habit": h}) for h in HABITS if sources.get(h) == "table"
    ]


def check(reading: Reading, settings: Settings) -> Sheet:
    rules, sources = house.settle(reading, settings)
    context = _Context(reading, settings, rules, house.unsure(reading, rules, settings))
    weighed, razem = _weigh_rows(context), None
    whole = not _HIDES_ROWS & set(reading.troubles) and not any(r.cells[i].hidden for r in reading.rows for i in (2, 5))
    whole &= not any(ink.hidden for ink in reading.razem)
    if reading.razem:
        informed, razem = weigh_razem(weighed, reading.razem, rules, context.habits)
        weighed = informed if whole else weighed
    checked = [_check_row(context, row, each) for row, each in zip(reading.rows, weighed, strict=True)]
    rows, findings = [deal for deal, _ in checked], [finding for _, found in checked for finding in found]
    deals = [row for row in rows if row.played]
    failing = {finding.row for finding in findings if finding.severity == "mistake"}
    unknown_habit = len(failing) >= FEWEST_FAILING_ROWS and len(failing) > len(deals) / 2
    if unknown_habit or "blurred" in reading.troubles:
        findings = [finding for finding in findings if finding.severity != "mistake"]
        severity: Severity = "note" if "unknown_habit" in settings.accepted else "doubt"
        details = {"rows": sorted(filter(None, failing))}
        findings += [Finding("unknown_habit", severity, None, "seen.unknown_habit", details)] * unknown_habit
        rows, whole = [replace(row, points_by_rules=row.points) for row in rows], False
    played = context.split([(row.row, row.points) for row in rows if row.played])
    by_rules = context.split([(row.row, row.points_by_rules) for row in rows if row.played])
    cells, about_razem = _check_razem(context, razem, played, whole) if razem else ([], [])
    if all(finding.cell != "rule.game_to" for finding in about_razem):
        about_razem += _about_game_length(context, sources, played)
    if by_rules != played:
        about_razem.append(Finding("result_by_rules", "note", details={"games": [game.pkt for game in by_rules]}))
    left, right = (given or name.text for given, name in zip(settings.players, reading.names, strict=True))
    return Sheet(
        (left, right),
        rules,
        sources,
        settings.start,
        tuple(rows),
        played,
        by_rules,
        tuple(cells),
        (*findings, *about_razem, *_about_the_sheet(context, sources)),
        tuple(name.quad for name in reading.names),
        reading.size,
    )
