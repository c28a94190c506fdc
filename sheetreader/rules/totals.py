"""Judges Razem and the rows of totals, by the points as written."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sheetreader.model.address import Address, CellAddress, SeenAddress, SheetAddress
from sheetreader.model.facts import WrongTotal
from sheetreader.model.sheet import Cell, Finding, Game, Score, Settings, Totals
from sheetreader.rules import doubts, games
from sheetreader.rules.deal import MOST_POINTS
from sheetreader.rules.options import PKT
from sheetreader.rules.weighing import Weighed, World

_OUTCOMES = [score for points in range(1, MOST_POINTS + 1) for score in ((points, 0), (0, points))]


@dataclass(frozen=True)
class Total:
    """Razem, or a row of totals, as it is shown."""

    row: int | None
    weighed: Weighed
    shown: World

    @classmethod
    def of(cls, row: int | None, weighed: Weighed) -> "Total":
        return cls(row, weighed, doubts.choose(weighed))


@dataclass(frozen=True)
class Ledger:
    """The points as they are shown."""

    deals: Sequence[tuple[int, Score]]  # each with its row
    game_to: int
    settings: Settings  # its `new_games` hold every row at which a game begins anew

    def games(self, above: int | None = None) -> tuple[Game, ...]:
        return games.split([d for d in self.deals if above is None or d[0] < above], self.game_to, self.settings)

    def scores(self, above: int | None) -> list[Score]:
        return [game.pkt for game in self.games(above)]

    def habits(self, row: int | None, start: Score | None = None) -> list[Totals]:
        """`start` is what the players may have left out of their sums, if not the ledger's own."""
        start = self.settings.start if start is None else start
        if row is None:
            return games.razem_habits(self.scores(None), self.game_to, start)
        return games.total_habits(self.scores(row), start)

    def agrees(self, total: Total, start: Score | None = None) -> bool:
        if total.row is None:
            return games.razem_agrees(total.shown.totals, self.habits(None, start))
        return games.total_agrees(total.shown.totals, self.habits(total.row, start), self.game_to)


def _explaining_start(ledger: Ledger, totals: Sequence[Total], marked: Sequence[int]) -> Score | None:
    """The smallest score from an earlier sheet with which every total is right, and games still begin where the paper
    shows it: at the rows `marked`."""
    if ledger.settings.start_given or any(ledger.settings.start):
        return None

    def beginnings(of: Ledger) -> set[int]:
        return {game.rows[0] for game in games.split(of.deals, of.game_to, replace(of.settings, new_games=frozenset()))}

    kept = beginnings(ledger) & set(marked)
    for start in sorted(itertools.product(range(ledger.game_to), repeat=2), key=sum)[1:]:
        other = replace(ledger, settings=replace(ledger.settings, start=(start[0], start[1])))
        if all(other.agrees(total, (0, 0)) for total in totals) and kept <= beginnings(other):
            return other.settings.start
    return None


def _lacks_a_deal(ledger: Ledger, totals: Sequence[Total], fact: WrongTotal) -> bool:
    """Whether one more deal, lost in a fold, would put right a Razem that no single slip explains."""
    lengths, numbers, _ = games.distance(fact.written, fact.due)
    if "missing_row" in ledger.settings.accepted or lengths + numbers < 2 or len(fact.written[0]) < 2:
        return False
    deals = list(ledger.deals)
    for place, points in itertools.product(range(1, len(deals)), _OUTCOMES):
        other = replace(ledger, deals=[*deals[:place], (deals[place][0], points), *deals[place:]])
        if all(map(other.agrees, totals)):
            return True
    return False


def _copies_a_slip(ledger: Ledger, razem: Total, totals: Sequence[Total]) -> bool:
    """Whether Razem is right by the games' totals as the players wrote them, so that one slip is reported once."""
    scores = ledger.scores(None)
    for total in totals:
        if total.row and (played := len(ledger.scores(total.row))):
            scores[played - 1] = sum(total.shown.totals[0]), sum(total.shown.totals[1])
    return games.razem_agrees(razem.shown.totals, games.razem_habits(scores, ledger.game_to, ledger.settings.start))


@dataclass(frozen=True)
class Judge:
    """A total is called wrong only if it is so under every reading, kind of row and start that is still open."""

    ledger: Ledger
    totals: Sequence[Total]
    marked: Sequence[int]  # rows above which a line, a gap or a total stands
    shaky: bool  # whether the points rest on a guess

    def _excuse(self, fact: WrongTotal) -> Finding | None:
        address: Address
        if _lacks_a_deal(self.ledger, self.totals, fact):
            kind, address = "missing_row", SeenAddress("missing_row")
        elif start := _explaining_start(self.ledger, self.totals, self.marked):
            kind, address, fact = "unsure_start", SheetAddress("start"), replace(fact, start=start)
        else:
            return None
        return Finding(kind, "doubt", None, address, fact, "score")

    def judge(self, total: Total, judged: bool) -> tuple[list[Cell], list[Finding]]:
        weighed, shown, written = total.weighed, total.shown, total.shown.totals
        cells, findings = doubts.cells_of(weighed, shown), []
        if (
            judged
            and not self.ledger.agrees(total)
            and (total.row or not _copies_a_slip(self.ledger, total, self.totals))
        ):
            fact = WrongTotal(written, games.nearest_habit(written, self.ledger.habits(total.row)))
            place = CellAddress(total.row, PKT[0 if written[0] and written[0] != fact.due[0] else 1])
            other = doubts.rival(weighed, shown._replace(wrong=True))
            if other and other.picks != shown.picks:
                cells = doubts.with_suspects(cells, weighed, other)
            elif shown.wrong and any(cell.confidence < doubts.SURE_MISTAKE for cell in cells) and not other:
                pass  # its own number is asked about first
            elif not self.shaky and (excuse := self._excuse(fact)):
                findings = [excuse if total.row is None else replace(excuse, row=total.row)]
            elif other or self.shaky or not shown.wrong or doubts.murky(weighed, shown):
                said = all(cell.confirmed for cell in cells)  # then only the rows can be asked about
                findings = [Finding("unsure_razem", "note" if said else "doubt", total.row, place, fact, "score")]
            else:
                weighed = doubts.given_the_mistake(weighed, shown)
                cells = doubts.cells_of(weighed, shown)
                findings = [Finding("total_wrong" if total.row else "razem_wrong", "mistake", total.row, place, fact)]
        return cells, findings + doubts.questions(weighed, shown, cells)
