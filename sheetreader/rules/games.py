"""Games, and the Razem row."""

from collections.abc import Iterable, Sequence

from sheetreader.model.sheet import Game, HouseRules, Score, Settings

Totals = tuple[tuple[int, ...], tuple[int, ...]]  # each player's numbers in Razem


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


def gained(written: Score, before: Score, rules: HouseRules) -> Score:
    """A deal's points from its pkt cells, given the running totals before it."""
    if not rules.running_pkt:
        return written
    if max(before) >= rules.game_to and max(written) <= 4:  # a new game; some players count on instead
        before = (0, 0)
    return written[0] and written[0] - before[0], written[1] and written[1] - before[1]


def totals_before(written: Sequence[Score], rules: HouseRules, settings: Settings) -> list[Score]:
    """The running totals standing before each row, where row 1 is `written[0]`."""
    totals, score = [], settings.start
    for row, cells in enumerate(written, 1):
        if row in settings.new_games or (max(score) >= rules.game_to and 0 < max(cells) <= 4):
            score = (0, 0)
        totals.append(score)
        score = cells[0] or score[0], cells[1] or score[1]
    return totals


def razem_habits(games: Sequence[Game], game_to: int, start: Score) -> list[Totals]:
    """Everything that may rightly stand in Razem."""
    scores = [game.pkt for game in games] or [(0, 0)]
    variants = [scores, [add(scores[0], (-start[0], -start[1])), *scores[1:]]]
    variants += [each[:-1] for each in variants if len(each) > 1 and max(scores[-1]) < game_to]
    habits: list[Totals] = []
    for each in variants:
        left, right = zip(*each, strict=True)
        habits += [((sum(left),), (sum(right),)), (left, right), (left[-1:], right[-1:])]
    return habits


def razem_agrees(written: Totals, habits: Iterable[Totals]) -> bool:
    return any(all(not mine or mine == due for mine, due in zip(written, habit, strict=True)) for habit in habits)


def nearest_habit(written: Totals, habits: Sequence[Totals]) -> Totals:
    """What the players most likely meant to write."""

    def distance(habit: Totals) -> tuple[int, int, int]:
        pairs = [pair for mine, due in zip(written, habit, strict=True) for pair in zip(mine, due, strict=False)]
        lengths = sum(len(mine) != len(due) for mine, due in zip(written, habit, strict=True))
        return lengths, sum(a != b for a, b in pairs), sum(abs(a - b) for a, b in pairs)

    return min(habits, key=distance)
