"""From deals to games."""

from collections.abc import Iterable

from sheetreader.model.sheet import Game, Score, Settings


def add(a: Score, b: Score) -> Score:
    return a[0] + b[0], a[1] + b[1]


def split(deals: Iterable[tuple[int, Score]], game_to: int, settings: Settings) -> tuple[Game, ...]:
    """Games from each played row's number and points."""
    games: list[Game] = []
    rows: list[int] = []
    score = settings.start
    for row, points in deals:
        if row in settings.new_games:
            games += [Game(tuple(rows), score, None)] if rows else []
            rows, score = [], (0, 0)
        rows, score = [*rows, row], add(score, points)
        if max(score) >= game_to:
            games.append(Game(tuple(rows), score, None if score[0] == score[1] else int(score[1] > score[0])))
            rows, score = [], (0, 0)
    return (*games, Game(tuple(rows), score, None)) if rows else tuple(games)


def gained(written: Score, before: Score) -> Score:
    """A deal's points, where pkt holds running totals that stood at `before`. The loser's may be left out."""
    return written[0] and written[0] - before[0], written[1] and written[1] - before[1]
