"""Games, and their totals."""

from collections.abc import Iterable, Sequence

from sheetreader.model.sheet import Game, HouseRules, Score, Settings, Totals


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


def running_totals(before: Score, written: Score, rules: HouseRules) -> Score:
    """The running totals after a row whose pkt cells hold `written`."""
    if max(before) >= rules.game_to and 0 < max(written) <= 4:
        before = (0, 0)
    return written[0] or before[0], written[1] or before[1]


def _with_and_without(scores: Sequence[Score], start: Score) -> list[list[Score]]:
    """The points that came from an earlier sheet may be counted in or not."""
    scores = list(scores) or [(0, 0)]
    return [scores, [add(scores[0], (-start[0], -start[1])), *scores[1:]]] if any(start) else [scores]


def razem_habits(scores: Sequence[Score], game_to: int, start: Score) -> list[Totals]:
    """Everything that may rightly stand in Razem after games with these scores."""
    variants = _with_and_without(scores, start)
    variants += [each[:-1] for each in variants if len(each) > 1 and max(scores[-1]) < game_to]
    habits: list[Totals] = []
    for each in variants:
        left, right = zip(*each, strict=True)
        habits += [((sum(left),), (sum(right),)), (left, right), (left[-1:], right[-1:])]
    return habits


def total_habits(scores: Sequence[Score], start: Score) -> list[Totals]:
    """What may rightly stand in a row of totals: the last game's score, or the sum of all so far."""
    habits: list[Totals] = []
    for each in _with_and_without(scores, start):
        left, right = zip(*each, strict=True)
        habits += [(left[-1:], right[-1:]), ((sum(left),), (sum(right),))]
    return habits


def total_agrees(written: Totals, habits: Iterable[Totals], game_to: int) -> bool:
    """An empty side stands for 0, unless the other is a winner's, which some write alone."""
    if max(written[0] + written[1], default=game_to) >= game_to:
        return razem_agrees(written, habits)
    return (written[0] or (0,), written[1] or (0,)) in habits


def rightly_written(habits: Iterable[Totals]) -> set[Totals]:
    """Either side may be left empty."""
    return {written for left, right in habits for written in ((left, right), (left, ()), ((), right), ((), ()))}


def razem_agrees(written: Totals, habits: Iterable[Totals]) -> bool:
    return written in rightly_written(habits)


def distance(written: Totals, habit: Totals) -> tuple[int, int, int]:
    """How many sides differ in length, how many numbers differ, and by how much in all."""
    pairs = [pair for mine, due in zip(written, habit, strict=True) for pair in zip(mine, due, strict=False)]
    lengths = sum(len(mine) not in (0, len(due)) for mine, due in zip(written, habit, strict=True))
    return lengths, sum(a != b for a, b in pairs), sum(abs(a - b) for a, b in pairs)


def nearest_habit(written: Totals, habits: Sequence[Totals]) -> Totals:
    """What the players most likely meant to write."""
    return min(habits, key=lambda habit: distance(written, habit))
