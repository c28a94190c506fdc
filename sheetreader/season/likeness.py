"""Tells whether two photos show one sheet, by the numbers on it: no two evenings deal the same cards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sheetreader.model.sheet import Sheet

ROWS = 30
SURE = 128  # added to the value of a cell that is not doubtful
# Log-odds for one sheet against two, when a written oczka, meld or pkt cell agrees; and against, when one differs.
AGREES, DIFFERS = np.array([3.5, 1.0, 1.5] * 2, np.float32), 3.0
SAME, PERHAPS = 20, 12  # a chance match among 5,000 sheets is worth about 8.5
MOST_SURE_DIFFERENCES = 2
MOST_CUT_ROWS = 12


@dataclass(frozen=True)
class Match:
    index: int
    sure: bool


def fingerprint(sheet: Sheet) -> bytes:
    cells = [
        min(cell.value or 0, SURE - 1) + SURE * (not cell.doubtful) for row in sheet.rows[:ROWS] for cell in row.cells
    ]
    return bytes(cells).ljust(6 * ROWS, b"\0")


def best_match(new: bytes, stored: Sequence[bytes], shifts: bool = False) -> Match | None:
    """With `shifts`, the new photo's rows may be numbered differently, as when one of the two lacks its top."""
    if not stored:
        return None
    others = np.frombuffer(b"".join(stored), np.uint8).reshape(-1, ROWS, 6)
    theirs = others % SURE
    their_rows = np.asarray(theirs.any(2))
    for shift in sorted(range(-MOST_CUT_ROWS, MOST_CUT_ROWS + 1), key=abs) if shifts else (0,):
        mine = np.roll(np.frombuffer(new, np.uint8).reshape(ROWS, 6), shift, 0)
        values, my_rows = mine % SURE, (mine % SURE).any(1)
        shared = (their_rows & my_rows)[..., None]
        agree, differ = (theirs == values) & (values > 0), (theirs != values) & shared
        odds = agree.sum(1) @ AGREES - DIFFERS * differ.sum((1, 2))
        best = int(odds.argmax())
        if odds[best] >= PERHAPS + 4 * bool(shift):
            conflicts = (differ[best] & (others[best] >= SURE) & (mine >= SURE)).sum()
            own_rows = min((my_rows & ~their_rows[best]).sum(), (their_rows[best] & ~my_rows).sum())
            allowed = min(MOST_SURE_DIFFERENCES, agree[best].sum() // 12)
            return Match(best, bool(not shift and odds[best] >= SAME and conflicts <= allowed and own_rows <= 1))
    return None
