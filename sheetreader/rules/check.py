"""From a reading, and what people said about it, to a checked sheet."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from sheetreader.model.facts import Results, UnsureKind
from sheetreader.model.reading import Name, Reading
from sheetreader.model.sheet import RULE_CHOICES, Deal, Finding, Game, Score, Settings, Sheet, Takeover
from sheetreader.rules.findings import cells, rows, sheet, totals
from sheetreader.rules.findings.claims import Claim, claims_of
from sheetreader.rules.game.games import split
from sheetreader.rules.inference.posterior import infer


def _named(read: Sequence[Name], given: Sequence[str | None]) -> list[Name]:
    """A person's word outranks the photo."""
    return [Name(text) if text else name for name, text in zip(read or (Name(), Name()), given, strict=True)]


def _pair(row: int, names: Sequence[Name]) -> Takeover:
    left, right = names
    spellings = None if left.text else left.spelling, None if right.text else right.spelling
    return Takeover(row, (left.text, right.text), spellings)


def _show_rows(
    claims: Sequence[Claim], reading: Reading, settings: Settings
) -> tuple[list[Deal], list[Finding], list[Takeover]]:
    """The rows, what was found in them, and each pair of players. Until it is known what a row is, its cells wait."""
    names = _named(reading.names, settings.players)
    shown, findings, pairs = [], [], [_pair(0, names)]
    for first, group in itertools.groupby(claims, key=lambda claim: claim.step.hypothesis.rows[0]):
        its_claims = list(group)
        its_rows = [reading.rows[claim.row - 1] for claim in its_claims]
        if its_claims[0].shown.hypothesis.kind == "players":
            names = _named(its_rows[0].marks.names, [settings.row_names.get((first, side)) for side in (0, 1)])
            pairs.append(_pair(first, names))
        deals, found = rows.show(its_claims, its_rows, names, settings)
        kinds = [doubt for claim in its_claims if (doubt := rows.about_a_kind(claim, reading.rows, settings))]
        if any(isinstance(doubt.fact, UnsureKind) and doubt.fact.supposed != "continued" for doubt in kinds):
            found = [finding for finding in found if finding.kind in sheet.UNSEEN]
        shown += deals
        findings += found + kinds
    return shown, findings, pairs


def _games(
    deals: Sequence[tuple[int, Score]], game_to: int, counting: Settings, takeovers: Sequence[Takeover]
) -> tuple[Game, ...]:
    games = []
    for game in split(deals, game_to, counting):
        earlier = [takeover.players for takeover in takeovers if takeover.row < game.rows[0]]
        games.append(replace(game, players=earlier[-1]) if earlier else game)
    return tuple(games)


def _tidied(findings: Sequence[Finding], settings: Settings) -> list[Finding]:
    """In the order of the rows, with one doubt for each address, and as notes the mistakes that the players settled.
    A decisive doubt outranks another."""
    tidy, asked = [], set()
    decisive = {finding.cell for finding in findings if finding.severity == "doubt" and finding.decides}
    for finding in sorted(findings, key=lambda finding: (finding.row is None, finding.row or 0)):
        if finding.severity == "doubt":
            if finding.cell in asked or (finding.cell in decisive and not finding.decides):
                continue
            asked.add(finding.cell)
        elif finding.can_be_put_right and finding.row in settings.put_right:
            finding = replace(finding, severity="note", put_right=True)
        tidy.append(finding)
    return tidy


def check(reading: Reading, settings: Settings) -> Sheet:
    posterior = infer(reading, settings)
    claims, rules = claims_of(posterior), posterior.shown.rules
    shown, findings, (own, *takeovers) = _show_rows(claims[:-1], reading, settings)
    razem = cells.cells_of(claims[-1:])
    findings += cells.doubts(claims[-1:], razem)
    new_games, about_games = sheet.new_games(posterior, settings)
    counting = replace(settings, new_games=new_games)
    findings += about_games
    findings += totals.about_the_totals(claims, shown, tuple(razem.values()), rules, counting)

    counted = [(deal.row, deal.points) for deal in shown if deal.played]
    due = [(deal.row, deal.points_by_rules) for deal in shown if deal.played]
    games = _games(counted, rules.game_to, counting, takeovers)
    by_rules = _games(due, rules.game_to, replace(counting, start=settings.start_by_rules or settings.start), takeovers)
    if by_rules != games:
        findings.append(Finding.of("result_by_rules", "note", fact=Results(tuple(game.pkt for game in by_rules))))
    length_matters = len({split(counted, length, counting) for length in RULE_CHOICES["game_to"]}) > 1
    findings += sheet.about_the_photo(reading, settings)
    findings += sheet.about_the_rules(posterior, claims, reading, settings, length_matters)
    findings = _tidied(findings, settings)
    return Sheet(
        players=own.players,
        house_rules=rules,
        rule_sources=sheet.sources(posterior, reading, settings),
        start=settings.start,
        rows=tuple(shown),
        games=games,
        games_by_rules=by_rules,
        razem=tuple(razem.values()),
        findings=sheet.said_once(findings),
        name_quads=tuple(name.quad for name in reading.names),
        size=reading.size,
        gaps=sheet.gaps(reading, settings, findings),
        takeovers=tuple(takeovers),
        spellings=own.spellings,
        day=reading.day,
    )
