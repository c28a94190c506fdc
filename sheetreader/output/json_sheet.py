"""The JSON of a sheet; docs/formats.md describes it."""

from dataclasses import asdict
from typing import Any

from sheetreader.model.facts import WrongTotal
from sheetreader.model.reading import ROLES
from sheetreader.model.sheet import HABITS, RULE_CHOICES, Cell, Deal, Finding, Game, Sheet
from sheetreader.output.messages import message
from sheetreader.texts import Language

FORMAT = 1
Record = dict[str, Any]


def _cell(cell: Cell) -> Record:
    return {
        "value": cell.value,
        "parts": list(cell.parts),
        "stated": cell.stated,
        "text": cell.text,
        "confidence": round(cell.confidence, 4),
        "doubtful": cell.doubtful,
        "alternatives": list(cell.alternatives) if cell.doubtful else [],
        "confirmed": cell.confirmed,
        "quad": [list(point) for point in cell.quad],
    }


def _deal(deal: Deal) -> Record:
    cells: Record = {column: [_cell(cell) for cell in getattr(deal, column)] for column in ROLES}
    notes = {"trump": deal.trump, "closed": deal.closed, "closed_by": deal.closed_by}
    return {
        "row": deal.row,
        **cells,
        **notes,
        "closer_inferred": deal.closer_inferred,
        "put_right": deal.put_right,
        "points": list(deal.points),
        "points_by_rules": list(deal.points_by_rules),
        "note_quad": list(map(list, deal.note_quad)),
    }


def _game(sheet: Sheet, game: Game) -> Record:
    players = list(sheet.players_of(game))
    return {"rows": list(game.rows), "pkt": list(game.pkt), "winner": game.winner, "players": players}


def _other_row(row: Deal) -> Record:
    totals = {"pkt": [_cell(cell) for cell in row.pkt]} if row.kind == "total" else {}
    return {"row": row.row, "kind": row.kind, **totals}


def _finding(sheet: Sheet, finding: Finding, lang: Language) -> Record:
    return {
        "kind": finding.kind,
        "severity": finding.severity,
        "row": finding.row,
        "rows": list(finding.rows),
        "cell": finding.cell,
        "decides": finding.decides,
        "put_right": finding.put_right,
        "start": list(finding.fact.start) if isinstance(finding.fact, WrongTotal) and finding.fact.start else None,
        "message": message(sheet, finding, lang),
    }


def sheet_record(sheet: Sheet, lang: Language) -> Record:
    rules = asdict(sheet.house_rules)
    return {
        "format": FORMAT,
        "status": sheet.status,
        "verdict": sheet.verdict,
        "complete": sheet.complete,
        "certain": sheet.certain,
        "date": sheet.day.text,
        "players": list(sheet.players),
        "house_rules": {rule: rules[rule] for rule in RULE_CHOICES},
        "habits": [habit for habit in HABITS if rules[habit]],
        "rule_sources": sheet.rule_sources,
        "start": list(sheet.start),
        "deals": [_deal(deal) for deal in sheet.deals],
        "other_rows": [_other_row(row) for row in sheet.rows if row.kind != "deal"],
        "games": [_game(sheet, game) for game in sheet.games],
        "games_by_rules": [_game(sheet, game) for game in sheet.games_by_rules],
        "razem": {"computed": list(sheet.total), "written": [_cell(cell) for cell in sheet.razem] or [None, None]},
        "findings": [_finding(sheet, finding, lang) for finding in sheet.findings],
    }
