"""Judges Razem and the rows of totals, by the points as written."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sheetreader.model.address import CellAddress, SeenAddress, SheetAddress
from sheetreader.model.facts import WrongTotal
from sheetreader.model.sheet import Cell, Deal, Finding, Game, Score, Settings, Totals
from sheetreader.rules import doubts, games
from sheetreader.rules.context import OTHER_LENGTH, Context
from sheetreader.rules.deal import MOST_POINTS
from sheetreader.rules.options import PKT
from sheetreader.rules.weighing import Weighed, World

SURE_POINTS = 0.7  # of every pkt, before a total is called wrong; less doubt than that the story weighs
EXPLAINED = 0.01  # the belief that other points, in some row, make a total right; there is then a question about them
_GUESSES = ("unsure_kind", "unsure_new_game", "illegible", "points_missing")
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

    def of_other_length(self) -> "Ledger":
        return replace(self, game_to=OTHER_LENGTH[self.game_to])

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
    if lengths + numbers < 2 or len(fact.written[0]) < 2:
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
class _Judge:
    """A total is called wrong only if it is so under every reading, kind of row and start that is still open."""

    context: Context
    ledger: Ledger
    totals: Sequence[Total]
    shaky: bool  # whether the points rest on a guess

    def _excuse(self, row: int | None, fact: WrongTotal) -> Finding | None:
        context = self.context
        all_rows_seen = context.reading.numbered or "missing_row" in context.settings.accepted
        if not all_rows_seen and _lacks_a_deal(self.ledger, self.totals, fact):
            return Finding.of("missing_row", "doubt", row, SeenAddress("missing_row"), fact, "score")
        marked = [step.take.rows[0].number for step in context.story.steps if step.sign > 0]
        if start := _explaining_start(self.ledger, self.totals, marked):
            return Finding.of("unsure_start", "doubt", row, SheetAddress("start"), replace(fact, start=start), "score")
        return None

    def wrong(self, total: Total) -> bool:
        if self.ledger.agrees(total):
            return False
        return total.row is not None or not _copies_a_slip(self.ledger, total, self.totals)

    def accuse(self, total: Total) -> tuple[list[Cell], list[Finding]]:
        """The cells of a total that does not add up, and the mistake or the questions that come before it."""
        weighed, shown, written = total.weighed, total.shown._replace(wrong=True), total.shown.totals
        fact = WrongTotal(written, games.nearest_habit(written, self.ledger.habits(total.row)))
        place = CellAddress(total.row, PKT[0 if written[0] and written[0] != fact.due[0] else 1])
        cells = doubts.cells_of(weighed, shown)
        misread = replace(weighed, worlds=[w for w in weighed.worlds if w.wrong or w.picks != shown.picks])
        explained = weighed.share(lambda world: not world.wrong and world.picks == shown.picks) > EXPLAINED
        length_matters = self.context.length_open and self.ledger.games() != self.ledger.of_other_length().games()
        findings = []
        if other := doubts.rival(misread, shown):
            cells = doubts.with_suspects(cells, weighed, other)
        elif not (self.shaky or explained) and (excuse := self._excuse(total.row, fact)):
            findings = [excuse]
        elif self.shaky or explained or not total.shown.wrong or doubts.murky(weighed, shown):
            if all(cell.confirmed for cell in cells):  # then only the rows can be asked about
                findings = [Finding.of("unsure_razem", "note", total.row, place, fact)]
            else:
                findings = [Finding.of("unsure_razem", "doubt", total.row, place, fact, "score")]
        elif all(cell.confidence > SURE_POINTS for cell in cells) and not length_matters:
            weighed = doubts.given_the_mistake(weighed, shown)
            cells = doubts.cells_of(weighed, shown)
            findings = [Finding.of("total_wrong" if total.row else "razem_wrong", "mistake", total.row, place, fact)]
        asked = [
            q for q in doubts.questions(weighed, shown, cells) if q.address != place or not _asks_at(findings, place)
        ]
        return cells, findings + asked


def _asks_at(findings: Sequence[Finding], place: CellAddress) -> bool:
    return any(finding.severity == "doubt" and finding.address == place for finding in findings)


def _shaky(deals: Sequence[Deal], findings: Sequence[Finding]) -> bool:
    struck = sum(finding.kind == "struck_row" for finding in findings)
    guessed = any(finding.kind in _GUESSES and finding.decides == "score" for finding in findings)
    torn = any(cell.doubtful and cell.confidence < SURE_POINTS for deal in deals for cell in deal.pkt)
    return guessed or torn or struck > len(deals) / 2


def check_totals(
    context: Context, ledger: Ledger, deals: Sequence[Deal], findings: Sequence[Finding]
) -> tuple[dict[int | None, list[Cell]], list[Finding]]:
    """The cells of each total by its row, which is None for Razem, and what there is to say of them.

    `findings` are those of the rows.
    """
    story = context.story
    totals = [Total.of(row, weighed) for row, weighed in story.totals.items()]
    totals += [Total.of(None, story.razem)] if story.razem else []
    judge = _Judge(context, ledger, totals, _shaky(deals, findings))
    unknown_habit = any(finding.kind == "unknown_habit" for finding in findings)
    waiting = (
        context.blind or unknown_habit or (context.length_open and all(map(ledger.of_other_length().agrees, totals)))
    )
    unsure_rows = {finding.row for finding in findings if finding.kind == "unsure_kind"}
    cells: dict[int | None, list[Cell]] = {}
    found: list[Finding] = []
    for total in totals:
        cut_off = total.row is None and "bottom_unseen" in context.troubles
        unseen = cut_off or any(ink.hidden for ink in total.weighed.inks)
        if not (waiting or unseen) and judge.wrong(total):
            cells[total.row], about = judge.accuse(total)
        else:
            cells[total.row] = doubts.cells_of(total.weighed, total.shown)
            about = doubts.questions(total.weighed, total.shown, cells[total.row])
        known = {finding.address for finding in found}
        found += [finding for finding in about if total.row not in unsure_rows and finding.address not in known]
    return cells, found
