"""The deal table as it lies in a photo. Spans are in the flat frame of its warp, where the sheet stands upright."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetreader.model.reading import Column
from sheetreader.recognition.cutting import Patch
from sheetreader.vision.warp import Box, Span, Warp


def box(column: Span, row: Span) -> Box:
    return column[0], row[0], column[1], row[1]


@dataclass(frozen=True)
class DealTable:
    warp: Warp
    columns: dict[Column, Span]
    notes: tuple[Span, ...]  # none, one, or atu and Z apart
    left: float  # of the whole table, with its deal numbers
    header: Span | None  # the band of the headings oczka, meld. and pkt
    rows: tuple[Span, ...]
    razem: tuple[Span, ...]  # none, one, or a row for each game
    label_end: float = -np.inf  # the x to which the word Razem reaches, which may be handwritten
    closed_right: bool = True  # whether the table is seen to end on the right
    numbered: bool = False  # whether printed deal numbers vouch that no row is missing
    skipped: tuple[int, ...] = ()  # deal numbers that the printed ones jump over; `rows` has no span for them

    @cached_property
    def pitch(self) -> float:
        return float(np.median([bottom - top for top, bottom in self.rows]))

    @property
    def numbers(self) -> Span:
        """From the first column of numbers to the last."""
        return self.side(0)[0], self.side(1)[1]

    @property
    def right(self) -> float:
        return max([self.numbers[1], *(right for _, right in self.notes)])

    @property
    def bottom(self) -> float:
        return (self.razem or self.rows)[-1][1]

    def side(self, player: int) -> Span:
        """A player's three columns."""
        spans = [span for column, span in self.columns.items() if column.player == player]
        return min(left for left, _ in spans), max(right for _, right in spans)

    def patch(self, column: Span, row: Span) -> Patch:
        return Patch.of(self.warp, box(column, row))

    def cells(self, rows: Sequence[Span]) -> list[Patch]:
        """Of the players' columns, row by row."""
        return Patch.all_of(self.warp, [box(column, row) for row in rows for column in self.columns.values()])
