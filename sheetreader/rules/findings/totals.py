"""What there is to say of Razem and of the rows of totals, beside the games as they are shown."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sheetreader.model.address import CellAddress
from sheetreader.model.facts import WrongTotal
from sheetreader.model.reading import PKT
from sheetreader.model.sheet import Cell, Deal, Finding, HouseRules, Score, Settings, Totals
from sheetreader.rules.findings.claims import MISSING_ROW, START, Claim
from sheetreader.rules.game import totals
from sheetreader.rules.game.games import split


@dataclass(frozen=True)
class _Total:
    claim: Claim
    row: int | None  # None for Razem
    cells: Sequence[Cell]
    above: Sequence[tuple[int, Score]]  # the deals, with their points as written

    @property
    def written(self) -> Totals:
        return self.cells[0].parts, self.cells[1].parts

    def dues(self, game_to: int, counting: Settings, left_out: Score) -> list[Totals]:
        """`left_out` is what the players may not have counted in."""
        scores = [game.pkt for game in split(self.above, game_to, counting)]
        return totals.due_in_a_row(scores, left_out) if self.row else totals.due_in_razem(scores, game_to, left_out)


def _explaining_start(shown: Sequence[_Total], rules: HouseRules, counting: Settings) -> Score | None:
    """The smallest score from an earlier sheet with which every total would be right."""
    if counting.start_given or any(counting.start):
        return None
    for left, right in sorted(itertools.product(range(rules.game_to), repeat=2), key=sum)[1:]:
        begun = replace(counting, start=(left, right))
        if all(totals.agrees(total.written, total.dues(rules.game_to, begun, (0, 0))) for total in shown):
            return left, right
    return None


def _finding(total: _Total, fact: WrongTotal) -> Finding | None:
    """The mistake, or the doubt that keeps it from being stated."""
    claim, row = total.claim, total.row
    place = CellAddress(row, PKT[0 if fact.written[0] and fact.written[0] != fact.due[0] else 1])
    asked = claim.question and claim.question.address
    if asked == START and fact.start:
        return Finding.of("unsure_start", "doubt", row, START, fact, "score")
    if asked == MISSING_ROW:
        return Finding.of("missing_row", "doubt", row, MISSING_ROW, fact, "score")
    if claim.stated and fact.written != fact.due:
        return Finding.of("total_wrong" if row else "razem_wrong", "mistake", row, place, fact)
    if asked not in (None, START) or not (asked or claim.shown.assignment.mistakes):
        return None
    if total.cells[place.column.player].confirmed:  # then only the rows can be asked about
        return Finding.of("unsure_razem", "note", row, place, fact)
    return Finding.of("unsure_razem", "doubt", row, place, fact, "finding")


def about_the_totals(
    claims: Sequence[Claim], rows: Sequence[Deal], razem: Sequence[Cell], rules: HouseRules, counting: Settings
) -> Iterator[Finding]:
    """The `new_games` of `counting` hold every row at which a game begins anew."""
    shown = []
    for claim in (claim for claim in claims if claim.shown.hypothesis.kind == "total"):
        row = claim.shown.hypothesis.places[0].row
        above = [(deal.row, deal.written_points) for deal in rows[: claim.row - 1] if deal.played]
        shown.append(_Total(claim, row, rows[row - 1].pkt if row else razem, above))
    in_doubt = [total for total in shown if total.claim.question or total.claim.shown.assignment.mistakes]
    start = _explaining_start(shown, rules, counting) if in_doubt else None
    for total in in_doubt:
        due = totals.nearest(total.written, total.dues(rules.game_to, counting, counting.start))
        if finding := _finding(total, WrongTotal(total.written, due, start)):
            yield finding
