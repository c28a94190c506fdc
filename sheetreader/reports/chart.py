"""The season's chart, for the page and for print. Places are shares of its frame, from the bottom left corner."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from sheetreader.league.standings import Standings

MOST_CURVES = 30
MOST_STEPS = 24  # of a curve
MOST_LEVELS = 7
DAYS_APART = 0.38  # of the frame's width, at least
COLOURS = (
    *("#17553b", "#b4500a", "#0b4f9e", "#8a2a86", "#a8170f"),
    *("#0a7c86", "#6f6a00", "#4b3fb5", "#c2386f", "#444b47"),
)
DASHES = ((), (3.0, 1.6), (1.0, 1.4))  # in widths of the line; with them, thirty curves differ


@dataclass(frozen=True)
class Curve:
    player: str
    won: int
    colour: str
    dashes: tuple[float, ...]
    points: list[tuple[float, float]]
    label: float  # the height of its name


@dataclass(frozen=True)
class Chart:
    curves: list[Curve]  # the best first
    levels: list[tuple[int, float]]  # games won, and their height
    days: list[tuple[str, float]]  # some evenings, and where each ends


def _level_step(most: int) -> int:
    steps = (factor * 10**power for power in range(len(str(most)) + 1) for factor in (1, 2, 5))
    return int(next(step for step in steps if step * MOST_LEVELS >= most))


def _spread(heights: Sequence[float], gap: float) -> list[float]:
    """Falling heights, moved as little as it takes to stand `gap` apart inside the frame."""
    groups: list[list[float]] = []  # labels that touch; each says where it would have the very first label stand
    for index, height in enumerate(heights):
        groups.append([height + index * gap])
        while len(groups) > 1 and fmean(groups[-2]) < fmean(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    lowest = (len(heights) - 1) * gap
    firsts = [min(max(fmean(group), lowest), 1.0) for group in groups for _ in group]
    return [first - index * gap for index, first in enumerate(firsts)]


def _days(game_days: Sequence[str | None]) -> list[tuple[str, float]]:
    ends = {day: place / len(game_days) for place, day in enumerate(game_days, 1) if day}
    shown: list[tuple[str, float]] = []
    for day, end in reversed(ends.items()):
        if not shown or shown[-1][1] - end >= DAYS_APART:
            shown.append((day, end))
    return shown[::-1]


def chart(table: Standings, label_gap: float) -> Chart:
    """Each player's wins, game by game. `label_gap` is the height of a name. There must be a finished game."""
    players, games = table.players[:MOST_CURVES], len(table.game_days)
    most = max([1, *(each.won for each in players)])
    step = _level_step(most)
    top = step * math.ceil(most / step)
    moments = sorted({round(games * index / MOST_STEPS) for index in range(MOST_STEPS + 1)})
    labels = _spread([each.won / top for each in players], label_gap)
    curves = [
        Curve(
            each.player,
            each.won,
            COLOURS[index % len(COLOURS)],
            DASHES[index // len(COLOURS)],
            [(moment / games, bisect_right(each.wins, moment) / top) for moment in moments],
            label,
        )
        for index, (each, label) in enumerate(zip(players, labels, strict=True))
    ]
    return Chart(curves, [(won, won / top) for won in range(0, top + 1, step)], _days(table.game_days))
