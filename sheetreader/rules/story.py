"""Weighs the rows' takes against each other, over the whole sheet.

A story picks a take for every row and says where games end. Totals and Razem tie the rows together: a story in which
they add up is likelier than one that needs a slip. Stories that reach a row with the same scores are merged, so the
sums over all of them are one pass down the sheet and one back up.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from sheetreader.model.reading import Row
from sheetreader.model.sheet import Score, Totals
from sheetreader.rules import games
from sheetreader.rules.deal import MOST_POINTS
from sheetreader.rules.kinds import Take, Takes
from sheetreader.rules.weighing import Weighed, World

SLIP = 0.02  # the prior of a wrong Razem, or of a total that is a little off
FAR_OFF = 0.002  # ... of a total that has nothing to do with its game
BLIND = 0.3  # ... of either, where some of the points cannot be seen
MID_GAME = 0.02  # of totals, those that stand where nobody has won
ABANDONED = 0.3  # a line under an unfinished game, against one under a finished game
# The probability that a game was ended by what stands between two deals.
AFTER_A_GAP, AFTER_A_TOTAL, AFTER_A_WINNING_TOTAL = 0.02, 0.7, 0.999
STRAINED = 0.5  # of the weight that the rows have by themselves
MOST_STANDINGS, LIGHTEST = 60, 1e-5  # kept at each row; the weight is beside the heaviest


class Standing(NamedTuple):
    """The scores between two rows."""

    ended: tuple[Score, ...]
    going: Score | None  # of a game that has begun and not ended
    sign: float = 0.0  # the probability that a line, a total or a gap since the last deal marks the end of a game

    @property
    def scores(self) -> tuple[Score, ...]:
        return self.ended if self.going is None else (*self.ended, self.going)

    def closed(self) -> "Standing":
        return Standing(self.scores, None)

    def after(self, points: Score, game_to: int) -> "Standing":
        score = games.add(self.going or (0, 0), points)
        return Standing((*self.ended, score), None) if max(score) >= game_to else Standing(self.ended, score)


Weights = list[dict[Standing, float]]  # for the top of each row, and the bottom of the last


class Step(NamedTuple):
    before: Standing
    take: Take
    breaks: bool | None  # whether a game that is going on ends above this deal; None if none is
    after: Standing
    weight: float
    sign: float = 0.0  # of a deal: the probability that the end of a game is marked above it


@dataclass(frozen=True)
class Story:
    steps: list[Step]  # of the likeliest one
    belief: dict[Take, float]  # this and what follows are over all stories
    breaks: dict[tuple[int, bool], float]  # by a row's number and whether a game is cut short above it
    totals: dict[int, Weighed]  # by row; their worlds say whether they are right
    razem: Weighed | None
    weight: float
    strained: bool  # whether it needs a slip in a total, an unlikely reading, or a game that was cut short


def _unit(takes: list[Take]) -> float:
    """What a row's weights are measured in, so that their product over a long, illegible sheet does not vanish."""
    return max((take.weight * (FAR_OFF if take.kind == "total" else 1) for take in takes), default=1.0)


class Teller:
    """`blind` says that some game points cannot be seen, so that totals prove little."""

    def __init__(self, takes: Takes, razem: Weighed | None, game_to: int, blind: bool) -> None:
        self.takes, self.razem, self.game_to, self.blind = takes, razem, game_to, blind
        self.start = takes.settings.start
        self._razems = [world.totals for world in razem.worlds] if razem else []
        self._known: dict[tuple[Take | None, Standing], list[tuple[bool, float]]] = {}
        self._units = [_unit(each) for each in takes.at]
        self.first = Standing((), self.start if any(self.start) else None)

    def _in_a_row(self, take: Take, world: World, habits: list[Totals], standing: Standing) -> tuple[bool, float]:
        """Whether one reading of a row of totals is right, and its prior."""
        written = world.totals
        won = max(written[0] + written[1], default=0) >= self.game_to
        prior = 1 if won or take.announced or (standing.ended and standing.going is None) else MID_GAME
        if not standing.scores:  # there is nothing yet to add up
            return False, FAR_OFF * MID_GAME
        if games.total_agrees(written, habits, self.game_to) and any(written):
            return True, prior
        _, numbers, points = games.distance(written, games.nearest_habit(written, habits))
        near = numbers == 1 and points <= MOST_POINTS and all(written)
        return False, prior * (BLIND if self.blind and won else SLIP if near else FAR_OFF)

    def _verdicts(self, take: Take | None, standing: Standing) -> list[tuple[bool, float]]:
        """For each reading of a row of totals, or of Razem: whether it is right at this standing, and its weight."""
        if (take, standing) not in self._known:
            if take and take.weighed:
                habits = games.total_habits(standing.scores, self.start)
                worlds = take.weighed.worlds
                verdicts = [self._in_a_row(take, world, habits, standing) for world in worlds]
            else:
                right = games.rightly_written(games.razem_habits(standing.scores, self.game_to, self.start))
                worlds = self.razem.worlds if self.razem else []
                verdicts = [(True, 1.0) if self.blind or each in right else (False, SLIP) for each in self._razems]
            self._known[take, standing] = [(ok, p * w.weight) for (ok, p), w in zip(verdicts, worlds, strict=True)]
        return self._known[take, standing]

    def _fit(self, take: Take | None, standing: Standing) -> float:
        weighed = take.weighed if take else self.razem
        if weighed is None:
            return 1.0
        murk = min(weighed.unlisted, 1)  # what nobody can read may well be right
        return sum(weight for _, weight in self._verdicts(take, standing)) + murk * SLIP

    def _line_above(self, row: Row, since: float) -> float:
        if row.number in self.takes.settings.new_games:
            return 1.0
        return 0.0 if row.number in self.takes.settings.same_games else max(since, row.marks.line_above)

    def _between_deals(self, standing: Standing, take: Take) -> Standing:
        if take.kind == "players" and standing != self.first:
            return standing.closed()._replace(sign=1.0)
        sign = 0.0 if take.rows[0].missing else AFTER_A_GAP
        if take.kind == "total" and take.weighed:
            left, right = take.weighed.worlds[0].totals
            sign = AFTER_A_WINNING_TOTAL if max(left + right, default=0) >= self.game_to else AFTER_A_TOTAL
        return standing._replace(sign=self._line_above(take.rows[0], max(standing.sign, sign)))

    def _steps(self, standing: Standing, take: Take, weight: float) -> Iterator[Step]:
        if not take.played:
            fit = self._fit(take, standing) if take.kind == "total" else 1
            yield Step(standing, take, None, self._between_deals(standing, take), weight * fit)
            return
        sign, after = self._line_above(take.rows[0], standing.sign), standing.after(take.points, self.game_to)
        if standing.going is None:
            yield Step(standing, take, None, after, weight, sign)
            return
        if sign < 1:
            yield Step(standing, take, False, after, weight * (1 - sign), sign)
        if sign > 0:
            after = standing.closed().after(take.points, self.game_to)
            yield Step(standing, take, True, after, weight * sign * ABANDONED, sign)

    def _down(self) -> tuple[Weights, list[list[Step]]]:
        """The weight of reaching each standing above each row, and the steps that lead on from there."""
        rows = self.takes.at
        reached: Weights = [defaultdict(float) for _ in range(len(rows) + 1)]
        reached[0][self.first] = 1.0
        steps: list[list[Step]] = [[] for _ in rows]
        for index, takes in enumerate(rows):
            heaviest = sorted(reached[index].items(), key=lambda each: -each[1])[:MOST_STANDINGS]
            least = LIGHTEST * max((take.weight for take in takes if take.kind != "total"), default=0)
            for standing, weight in heaviest:
                for take in takes:
                    if weight * take.weight >= least * heaviest[0][1]:
                        unit = math.prod(self._units[index : index + len(take.rows)])
                        for step in self._steps(standing, take, take.weight / unit):
                            steps[index].append(step)
                            reached[index + len(take.rows)][step.after] += weight * step.weight
        return reached, steps

    def _informed(self, take: Take | None, weighed: Weighed, standings: dict[Standing, float]) -> Weighed:
        """A total's readings, each as a right one and as a wrong one, given the belief in each standing above it."""
        weights: dict[tuple[int, bool], float] = defaultdict(float)
        all_belief, scale = sum(standings.values()), 0.0
        for standing, belief in standings.items():
            if (share := belief / all_belief) > LIGHTEST:
                fit = self._fit(take, standing)
                scale += share * min(fit, 1)
                for index, (right, weight) in enumerate(self._verdicts(take, standing)):
                    weights[index, right] += share * weight / fit
        worlds = [weighed.worlds[i]._replace(weight=p * scale, wrong=not right) for (i, right), p in weights.items()]
        return replace(weighed, worlds=worlds)

    def _up(self, reached: Weights, steps: list[list[Step]]) -> tuple[Weights, list[Step]]:
        """The weight of going on from each standing to the end of the sheet, and the likeliest story."""
        onward: Weights = [defaultdict(float) for _ in reached]
        onward[-1].update({standing: self._fit(None, standing) for standing in reached[-1]})
        best: list[dict[Standing, tuple[float, list[Step]]]] = [{} for _ in reached]
        best[-1] = {standing: (fit, []) for standing, fit in onward[-1].items()}
        for index in reversed(range(len(steps))):
            for step in steps[index]:
                below = index + len(step.take.rows)
                if step.after in best[below]:
                    onward[index][step.before] += step.weight * onward[below][step.after]
                    weight, path = best[below][step.after]
                    if step.before not in best[index] or step.weight * weight > best[index][step.before][0]:
                        best[index][step.before] = step.weight * weight, [step, *path]
        return onward, best[0][self.first][1]

    def _alone(self, take: Take) -> float:
        """The most that a take's rows weigh as this kind, whatever the rest of the sheet says."""
        index = take.rows[0].number - 1
        weight = max(
            each.weight for each in self.takes.at[index] if (each.kind, len(each.rows)) == (take.kind, len(take.rows))
        )
        return weight / math.prod(self._units[index : index + len(take.rows)])

    def tell(self) -> Story:
        reached, steps = self._down()
        onward, path = self._up(reached, steps)
        whole = onward[0][self.first]
        belief: dict[Take, float] = defaultdict(float)
        breaks: dict[tuple[int, bool], float] = defaultdict(float)
        above: dict[Take, dict[Standing, float]] = defaultdict(lambda: defaultdict(float))
        for index, leading_on in enumerate(steps):
            for step in leading_on:
                rest = onward[index + len(step.take.rows)][step.after]
                share = reached[index][step.before] * step.weight * rest / whole
                belief[step.take] += share
                if step.breaks is not None:
                    breaks[step.take.rows[0].number, step.breaks] += share
                if step.take.kind == "total":
                    above[step.take][step.before] += share
        totals = {
            step.take.rows[0].number: self._informed(step.take, step.take.weighed, above[step.take])
            for step in path
            if step.take.kind == "total" and step.take.weighed
        }
        at_the_end = {standing: weight * onward[-1][standing] / whole for standing, weight in reached[-1].items()}
        razem = self.razem and self._informed(None, self.razem, at_the_end)
        alone = math.prod(self._alone(step.take) for step in path)
        return Story(path, belief, breaks, totals, razem, whole, whole < STRAINED * alone)
