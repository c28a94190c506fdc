"""Narrows thousands of stored sheets down to the few that a new one is lined up with."""

from collections.abc import Collection, Mapping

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


class Shortlist:
    """An index of fingerprints by their numbers, built as far as it is asked."""

    def __init__(self, stored: Mapping[int, bytes]) -> None:
        self.sheets = np.array(sorted(stored, reverse=True))  # so that among equals the newest come first
        values = _values(b"".join(stored[sheet] for sheet in self.sheets.tolist()))
        self.by_cell = np.ascontiguousarray(values.transpose(2, 1, 0))  # (column, row, sheet)
        self.written = self.by_cell.max(0) > 0  # (row, sheet)
        self._places: dict[tuple[int, int], np.ndarray] = {}

    def _places_of(self, column: int, value: int) -> np.ndarray:
        """Where a number stands in a column, as indices into the flattened (row, sheet)."""
        if (column, value) not in self._places:
            self._places[column, value] = np.flatnonzero(self.by_cell[column] == value)
        return self._places[column, value]

    def like(self, new: bytes, but: Collection[int] = ()) -> list[int]:
        """The few sheets that are worth lining up with a new one: those that agree with it most, at whatever shift,
        and those that fit it best from the first row on."""
        mine, count = _values(new)[0], len(self.sheets)
        by_shift = np.zeros((2 * ROWS, count), np.float32)  # row ROWS is for no shift
        for row, column in np.argwhere(mine).tolist():
            places = self._places_of(column, int(mine[row, column]))
            by_shift.reshape(-1)[places + (ROWS - row) * count] += AGREES[COLUMNS[column].role]
        rows = np.flatnonzero(mine.any(1))
        differing = (self.by_cell[:, rows] != mine[rows].T[..., None]) & self.written[rows]
        fit = by_shift[ROWS] + DIFFERS / 2 * differing.sum((0, 1), np.int16)
        most = by_shift[ROWS - MOST_CUT_ROWS : ROWS + MOST_CUT_ROWS + 1].max(0)
        allowed = np.flatnonzero((most > 0) & ~np.isin(self.sheets, list(but)))
        best = [allowed[np.argsort(-measure[allowed], kind="stable")[:SHORTLIST]] for measure in (most, fit)]
        return list(dict.fromkeys(self.sheets[np.concatenate(best)].tolist()))
