"""Weighs the readings of Razem, or of a row of totals, against the games above it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from sheetreader.model.sheet import Totals
from sheetreader.rules.game import totals
from sheetreader.rules.inference.cells import UNREAD, Candidate
from sheetreader.rules.inference.hypotheses import Assignment, Hypothesis, combinations

# Priors of a total with these very numbers, beside a right one.
SLIP, SLIP_SIZE = 0.02, 2  # one number is off by this many points at most
FAR_OFF = 0.002  # one game's total is wrong in any other way
ALL_WRONG = FAR_OFF**2  # several games' totals are
UNTRACKED = 0.02  # any total, where the scores above it are not known

UNFORESEEN = 2e-6  # the reader has gone wrong in a way that nothing else here allows for
MOST_READINGS, NEGLIGIBLE = 20, 1e-5
FAINT = 0.002  # beside the likeliest reading; a fainter one matters only if it is right
WRONG = ("total_wrong",)


def readings(cells: Sequence[Sequence[Candidate]], confirmed: bool) -> list[Assignment]:
    """The two numbers by their ink alone. A side that was not read counts as empty, and so fits any score."""
    found = [Assignment(picks, weight) for picks, weight in combinations(cells, NEGLIGIBLE, MOST_READINGS)]
    return found if confirmed else [*found, Assignment((UNREAD, UNREAD), UNFORESEEN)]


@lru_cache(1 << 12)
def _slip(written: Totals, due: Totals) -> float:
    match totals.errors(written, due):
        case [(offset,)] if offset <= SLIP_SIZE:
            return SLIP
        case [_]:
            return FAR_OFF
    return ALL_WRONG


def compared(total: Hypothesis, dues: Sequence[Totals] | None, game_to: int) -> list[Hypothesis]:
    """A total as a right one and as a wrong one. `dues` may rightly stand there; None if the scores are not known."""
    right, wrong, least = [], [], FAINT * total.assignments[0].weight
    for reading in total.assignments:
        written = reading.totals
        if total.places[0].row and not reading.unread:
            written = totals.meant_in_a_row(written, game_to)
        if dues is None:
            right.append(Assignment(reading.picks, reading.weight * (UNTRACKED if any(written) else 1)))
        elif totals.agrees(written, dues):
            right.append(reading)
        elif reading.weight >= least:
            wrong.append(Assignment(reading.picks, reading.weight * max(_slip(written, due) for due in dues), WRONG))
    weights = [total.weight * sum(reading.weight for reading in group) for group in (right, wrong)]
    return [replace(total, weight=p, assignments=group) for p, group in zip(weights, (right, wrong), strict=True) if p]
