"""What may rightly stand in Razem, and in a row of totals."""

from collections.abc import Sequence

from sheetreader.model.sheet import Score, Totals
from sheetreader.rules.game.games import add


def _with_and_without(scores: Sequence[Score], start: Score) -> list[list[Score]]:
    """The points that came from an earlier sheet may be counted in or not."""
    scores = list(scores) or [(0, 0)]
    return [scores, [add(scores[0], (-start[0], -start[1])), *scores[1:]]] if any(start) else [scores]


def due_in_razem(scores: Sequence[Score], game_to: int, start: Score) -> list[Totals]:
    """The grand total, each game's or the last one's; each with or without an unfinished last game."""
    variants = _with_and_without(scores, start)
    variants += [each[:-1] for each in variants if len(each) > 1 and max(scores[-1]) < game_to]
    due: list[Totals] = []
    for each in variants:
        left, right = zip(*each, strict=True)
        due += [((sum(left),), (sum(right),)), (left, right), (left[-1:], right[-1:])]
    return due


def due_in_a_row(scores: Sequence[Score], start: Score) -> list[Totals]:
    """The last game's score, or the sum of all so far."""
    due: list[Totals] = []
    for each in _with_and_without(scores, start):
        left, right = zip(*each, strict=True)
        due += [(left[-1:], right[-1:]), ((sum(left),), (sum(right),))]
    return due


def meant_in_a_row(written: Totals, game_to: int) -> Totals:
    """In a row of totals an empty side stands for 0, unless the other is a winner's, which some write alone."""
    if max(written[0] + written[1], default=game_to) >= game_to:
        return written
    return written[0] or (0,), written[1] or (0,)


def agrees(written: Totals, dues: Sequence[Totals]) -> bool:
    """Either side may be left empty."""
    return any(written[0] in ((), left) and written[1] in ((), right) for left, right in dues)


def errors(written: Totals, due: Totals) -> list[tuple[int, ...]] | None:
    """For each game whose total is wrong, by how much its wrong numbers are off. None if the games do not pair up."""
    sides = [(mine, theirs) for mine, theirs in zip(written, due, strict=True) if mine]
    if any(len(mine) != len(theirs) for mine, theirs in sides):
        return None
    offsets = [[abs(a - b) for a, b in zip(mine, theirs, strict=True)] for mine, theirs in sides]
    return [tuple(filter(None, game)) for game in zip(*offsets, strict=True) if any(game)]


def nearest(written: Totals, dues: Sequence[Totals]) -> Totals:
    """What the players most likely meant to write."""

    def distance(due: Totals) -> tuple[bool, int, int]:
        found = errors(written, due)
        offsets = [offset for game in found or () for offset in game]
        return found is None, len(offsets), sum(offsets)

    return min(dues, key=distance)
