"""Narrows thousands of stored sheets down to the few that a new one is lined up with."""

from collections.abc import Mapping

import numpy as np

from sheetreader.matching.alignment import AGREES, DIFFERS
from sheetreader.matching.fingerprints import ROWS, SURE, UNSEEN
from sheetreader.model.reading import COLUMNS

MOST_CUT_ROWS = 14
SHORTLIST = 6  # how many sheets each of the two rough measures passes on


def _values(prints: bytes) -> np.ndarray:
    """(sheet, row, column), with 0 for what is empty or unseen."""
    width = len(COLUMNS)
    values = np.frombuffer(prints, np.uint8).reshape(-1, ROWS * width + 2)[:, :-2].reshape(-1, ROWS, width) % SURE
    return np.where(values == UNSEEN, 0, values)


def shortlist(new: bytes, stored: Mapping[int, bytes]) -> list[int]:
    """The few sheets that are worth lining up with a new one: those that agree with it most, at whatever shift, and
    those that fit it best from the first row on. Among equals the newest come first."""
    sheets = sorted(stored, reverse=True)
    theirs, mine = _values(b"".join(stored[sheet] for sheet in sheets)), _values(new)[0]
    if not sheets or not mine.any():
        return []
    weights = np.array([AGREES[column.role] for column in COLUMNS], np.float32)
    shifts = range(-MOST_CUT_ROWS, MOST_CUT_ROWS + 1)
    agreement = np.zeros((len(shifts), len(sheets)), np.float32)
    by_cell = np.ascontiguousarray(theirs.transpose(1, 2, 0))
    for row, column in zip(*np.nonzero(mine), strict=True):
        for index, shift in enumerate(shifts):
            if 0 <= row + shift < ROWS:
                agreement[index] += weights[column] * (by_cell[row + shift, column] == mine[row, column])
    both_written = (theirs.any(2) & mine.any(1))[..., None]
    fit = agreement[shifts.index(0)] + DIFFERS / 2 * ((theirs != mine) & both_written).sum((1, 2))
    most = agreement.max(0)
    chosen = [*np.argsort(-most, kind="stable")[:SHORTLIST], *np.argsort(-fit, kind="stable")[:SHORTLIST]]
    return list(dict.fromkeys(sheets[index] for index in chosen if most[index] > 0))
