"""How a sheet may go on from one row to the next: what the row is, what it scores, and whether a game ends."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from sheetreader.model.reading import PKT, Row
from sheetreader.model.sheet import Score, Totals
from sheetreader.rules.game.deal import WINS
from sheetreader.rules.game.games import add
from sheetreader.rules.game.totals import due_in_a_row, due_in_razem
from sheetreader.rules.inference import totals
from sheetreader.rules.inference.hypotheses import Hypothesis
from sheetreader.rules.inference.rows import Rows

# Priors.
MID_GAME = 0.02  # a total that stands where nobody has won, with no line or word to set it off
ABANDONED = 0.1  # a line under an unfinished game, against one under a finished game
SKIPPED = 0.1  # a row that is left empty in the middle of a game
COUNTING_ON = 0.1  # running totals in pkt that do not start again with a new game
# The probability that the players ended a game with what stands between two deals.
AFTER_A_GAP, AFTER_A_TOTAL, AFTER_A_WINNING_TOTAL = 0.02, 0.7, 0.999
AFTER_A_LINE = 0.998  # at most: a fold looks much the same

Supposing = Literal["start", "missing_row"]  # something that is not on the photo


class State(NamedTuple):
    """All that the rows above a place mean for those below it."""

    ended: tuple[Score, ...] | None  # None once track of them is lost
    going: Score | None  # of a game that has begun and not ended
    sign: float = 0.0  # the probability that a line, a total or a gap since the last deal marks the end of a game
    running: Score = (0, 0)  # the totals in pkt, where these are kept
    after_tie: bool = False
    slips: tuple[tuple[int, Score], ...] = ()  # games by their index, with the wrong totals that were written for them
    lacks_a_row: bool = False  # a row is supposed to be missing, and is yet to come

    @property
    def scores(self) -> tuple[Score, ...]:
        return (*(self.ended or ()), *([] if self.going is None else [self.going]))

    def closed(self) -> "State":
        return self._replace(ended=None if self.ended is None else self.scores, going=None, running=(0, 0))


class Step(NamedTuple):
    before: State
    hypothesis: Hypothesis
    after: State
    weight: float
    breaks: bool | None = None  # whether a game that is going on ends above this deal; None if none is
    sign: float = 0.0  # of a deal: the probability that the end of a game is marked above it


def _announced(row: Row) -> bool:
    """Whether a line above it or a word in it sets a row off as a total."""
    return max(row.marks.line_above, row.marks.total_word, *(ink.no_number for ink in row.cells)) > 0.5


class Steps:
    """The steps that one sheet allows, where games have one length."""

    def __init__(self, rows: Rows, game_to: int, supposing: Supposing | None = None) -> None:
        self.rows, self.game_to, self.supposing, self.settings = rows, game_to, supposing, rows.settings
        scored = [row.number for row in rows.rows if any(row.ink(column).numeric for column in PKT)]
        self._among_the_deals = range(scored[0] + 1, scored[-1]) if scored else range(0)
        self._compared: dict[tuple[Hypothesis, State], list[Hypothesis]] = {}

    def first(self) -> dict[State, float]:
        """The states above the first row, with their priors."""
        starts = [self.settings.start]
        if self.supposing == "start":
            starts = [(left, right) for left in range(self.game_to) for right in range(self.game_to) if left or right]
        tracked = not (self.rows.own_way or "top_unseen" in self.rows.reading.troubles)
        state = State(() if tracked else None, None, lacks_a_row=self.supposing == "missing_row")
        firsts = [state._replace(going=s if any(s) else None, running=self._running((0, 0), s)) for s in starts]
        return dict.fromkeys(firsts, 1 / len(firsts))

    def of(self, state: State, index: int, least: float) -> Iterator[Step]:
        """The steps over a row, or over Razem. Those that weigh `least` times the heaviest deal may be left out."""
        if index == len(self.rows.rows):
            razem = self.rows.razem
            found = self._against_the_games(razem, state) if razem else [self.rows.no_razem]
            yield from (Step(state, each, state, each.weight) for each in found)
            return
        row, over_deals = self.rows.rows[index], list(self._over_deals(state, index, least))
        yield from over_deals
        least *= max([step.weight for step in over_deals if len(step.hypothesis.rows) == 1], default=0)
        for other in self.rows.others[index]:
            if other.kind == "total":
                prior = 1 if (state.ended and state.going is None) or _announced(row) else MID_GAME
                if other.weight * prior >= least:
                    yield from self._over_a_total(state, other, row, prior)
            elif other.weight >= least:
                yield self._over_nothing(state, other, row)

    def _running(self, running: Score, points: Score) -> Score:
        return add(running, points) if self.rows.rules.running_pkt else (0, 0)

    def _after_a_deal(self, state: State, points: Score, tie: bool = False) -> State:
        going: Score | None
        ended, going = state.ended, add(state.going or (0, 0), points)
        if max(going) >= self.game_to:
            ended, going = None if ended is None else (*ended, going), None
        return State(ended, going, 0.0, self._running(state.running, points), tie, state.slips, state.lacks_a_row)

    def _sign_above(self, row: Row, since: float) -> float:
        if row.number in self.settings.new_games:
            return 1.0
        if row.number in self.settings.same_games:
            return 0.0
        return max(since, min(row.marks.line_above, AFTER_A_LINE))

    def _after_no_deal(self, state: State, row: Row, sign: float) -> State:
        sign = self._sign_above(row, max(state.sign, sign))
        return state if sign == state.sign else state._replace(sign=sign)

    def _openings(self, state: State, sign: float) -> list[tuple[State, float, bool | None]]:
        """The states in which a deal may begin, each with its prior and whether it cuts a game short."""
        if state.going is None:
            anew = (state.closed(), 1.0, None)
            return [anew, (state, COUNTING_ON, None)] if any(state.running) else [anew]
        if not sign:
            return [(state, 1.0, False)]
        cut_short = (state.closed(), sign * ABANDONED, True)
        return [(state, 1 - sign, False), cut_short] if sign < 1 else [cut_short]

    def _over_deals(self, state: State, index: int, least: float) -> Iterator[Step]:
        row = self.rows.rows[index]
        sign = self._sign_above(row, state.sign)
        for place, (opening, prior, breaks) in enumerate(self._openings(state, sign)):
            deals = self.rows.played(index, opening.running, opening.after_tie)
            for deal in deals:
                if deal.weight < least * deals[0].weight and len(deal.rows) == 1:
                    continue
                if deal.points is None:
                    yield from [self._over_nothing(state, deal, row)] if place == 0 else []
                    continue
                after = self._after_a_deal(opening, deal.points, deal.tie)
                yield Step(state, deal, after, deal.weight * prior, breaks, sign)
                for points in WINS if state.lacks_a_row else ():
                    past_the_missing = self._after_a_deal(after._replace(lacks_a_row=False), points)
                    yield Step(state, deal, past_the_missing, deal.weight * prior / len(WINS), breaks, sign)

    def _over_nothing(self, state: State, hypothesis: Hypothesis, row: Row) -> Step:
        """Over a row that scores nothing: an empty one, a remark, or new players' names."""
        weight = hypothesis.weight
        if hypothesis.kind == "players" and row.number >= self._among_the_deals.start:
            return Step(state, hypothesis, state.closed()._replace(sign=1.0), weight)
        if hypothesis.kind == "deal" and state.going and not state.sign and row.number in self._among_the_deals:
            weight *= SKIPPED
        return Step(state, hypothesis, self._after_no_deal(state, row, 0 if row.missing else AFTER_A_GAP), weight)

    def _over_a_total(self, state: State, total: Hypothesis, row: Row, prior: float) -> Iterator[Step]:
        for compared in self._against_the_games(total, state):
            best = max(compared.assignments, key=lambda each: each.weight)
            left, right = best.totals
            won = max(left + right, default=0) >= self.game_to
            after = self._after_no_deal(state, row, AFTER_A_WINNING_TOTAL if won else AFTER_A_TOTAL)
            if best.mistakes and state.scores:
                after = after._replace(slips=(*state.slips, (len(state.scores) - 1, (sum(left), sum(right)))))
            yield Step(state, compared, after, compared.weight * prior)

    def _due(self, state: State, is_razem: bool) -> list[Totals] | None:
        """A total may also build on an earlier wrong one, so that one slip is told once."""
        if state.ended is None or (is_razem and "bottom_unseen" in self.rows.reading.troubles):
            return None
        due, start, slips = [], self.settings.start, dict(state.slips)
        for scores in {state.scores, tuple(slips.get(game, score) for game, score in enumerate(state.scores))}:
            due += due_in_razem(scores, self.game_to, start) if is_razem else due_in_a_row(scores, start)
        return due

    def _against_the_games(self, total: Hypothesis, state: State) -> list[Hypothesis]:
        key = total, State(state.ended, state.going, slips=state.slips)
        if key not in self._compared:
            self._compared[key] = totals.compared(total, self._due(state, total is self.rows.razem), self.game_to)
        return self._compared[key]
