"""The few figures of a sheet that lists and standings need, so that neither has to check it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sheetreader.model.sheet import Game, Score, Sheet

Tally = dict[str, list[int]]  # a figure for each side


@dataclass(frozen=True)
class Summary:
    id: int
    date: str | None
    season: str | None
    photographed: str | None
    players: list[str | None]
    status: str
    doubts: int
    games: list[list[int]]
    written: Tally
    rules: Tally
    continues: int | None
    duplicate_of: int | None


def _tally(sheet: Sheet, games: Sequence[Game], points: Sequence[Score]) -> Tally:
    deals, sides = sheet.deals, (0, 1)
    return {
        "games": [sum(game.winner is not None for game in games)] * 2,
        "games_won": [sum(game.winner == side for game in games) for side in sides],
        "deals": [len(deals)] * 2,
        "deals_won": [sum(p[side] > p[1 - side] for p in points) for side in sides],
        "pkt": [sum(p[side] for p in points) for side in sides],
        "melds": [sum(deal.meld[side].value or 0 for deal in deals) for side in sides],
        "closed": [sum(deal.closed_by == side for deal in deals) for side in sides],
        "closed_failed": [
            sum(deal.closed_by == side and p[side] < p[1 - side] for deal, p in zip(deals, points, strict=True))
            for side in sides
        ],
    }


def figures(sheet: Sheet, said: Mapping[str, str], photographed: str | None) -> dict[str, Any]:
    return {
        "date": said.get("date") or None,
        "season": said.get("season") or None,
        "photographed": photographed,
        "players": sheet.players,
        "status": sheet.status,
        "doubts": sum(finding.severity == "doubt" for finding in sheet.findings),
        "games": [game.pkt for game in sheet.games],
        "written": _tally(sheet, sheet.games, [deal.points for deal in sheet.deals]),
        "rules": _tally(sheet, sheet.games_by_rules, [deal.points_by_rules for deal in sheet.deals]),
    }
