"""The records of the inference: what a row may be, and what may stand in its cells."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sheetreader.model.address import CellAddress
from sheetreader.model.reading import Ink
from sheetreader.model.sheet import Finding, RowKind, Score, Totals
from sheetreader.rules.game.deal import Written
from sheetreader.rules.inference.cells import Candidate

Picks = tuple[Candidate, ...]


class Assignment(NamedTuple):
    """One reading for each cell of a deal or of a total, and what follows from them."""

    picks: Picks
    weight: float  # of the ink, times the prior of such numbers
    mistakes: tuple[Hashable, ...] = ()  # equal where the players would be told the same, less the figures
    deal: Written | None = None
    findings: tuple[Finding, ...] = ()  # of the deal

    @property
    def unread(self) -> bool:
        return any(pick.text is None for pick in self.picks)

    @property
    def totals(self) -> Totals:
        left, right = self.picks
        return left.entry.parts, right.entry.parts


NO_CELLS = (Assignment((), 1.0),)


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """One way to understand a row, or the rows that one deal runs over. Razem counts as the row after the last."""

    rows: range  # their numbers
    kind: RowKind  # of the first; the others are "continued"
    weight: float  # how common such a row is, times how well the ink fits it; 1 for a plain, legible deal
    assignments: Sequence[Assignment] = NO_CELLS  # they share the weight in proportion to their own
    places: tuple[CellAddress, ...] = ()  # of the picks
    inks: tuple[Ink, ...] = ()
    points: Score | None = None  # of a deal that was played
    tie: bool = False


def combinations(cells: Sequence[Sequence[Candidate]], least: float, most: int) -> list[tuple[Picks, float]]:
    """The `most` heaviest picks with their weights, down to `least` times the first one's."""
    found: list[tuple[Picks, float]] = [((), 1.0)]
    for cell in cells:
        lightest = least * found[0][1] * cell[0].weight
        worth_it = [candidate for candidate in cell if candidate.weight >= least * cell[0].weight]
        found = [
            ((*picks, candidate), weight * candidate.weight)
            for picks, weight in found
            for candidate in worth_it
            if weight * candidate.weight >= lightest
        ]
        if len(worth_it) > 1:
            found.sort(key=lambda each: -each[1])
            del found[most:]
    return found
