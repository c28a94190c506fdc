"""Reads the cells of the deal table."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sheetreader.form.rows.razem_cells import razem_cell
from sheetreader.form.rows.visibility import Visibility
from sheetreader.form.table.deal_table import DealTable, box
from sheetreader.model.reading import COLUMNS, ROLES, Ink
from sheetreader.recognition.cutting import Patch
from sheetreader.recognition.guesses import MOST_GUESSES, in_one_style, ink_of
from sheetreader.recognition.looks import read_numbers
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Box

FEW_GUESSES = 4  # of each cell, where several are joined


def _written(ink: Ink) -> bool:
    return ink.text != "" or ink.guesses[0][1] < 0.5


def joined(cells: Sequence[Ink], others: Sequence[Ink]) -> Ink:
    """One player's totals from rows of Razem that stand above each other, as one list such as "7, 2".

    `others` are the opponent's: an empty cell beside a total stands for 0.
    """
    if len(cells) == 1:
        return cells[0]
    used = [
        (cell, _written(other)) for cell, other in zip(cells, others, strict=True) if _written(cell) or _written(other)
    ]
    choices = [
        [(text if text.strip("-") else "0" if beside else "", p) for text, p in cell.guesses[:FEW_GUESSES]]
        for cell, beside in used
    ]
    texts: dict[str, float] = defaultdict(float)
    for picks in itertools.product(*choices):
        texts[", ".join(text for text, _ in picks if text)] += math.prod(p for _, p in picks)
    guesses = tuple(sorted(texts.items(), key=lambda guess: -guess[1])[:MOST_GUESSES])
    quad = (*cells[0].quad[:2], *cells[-1].quad[2:])
    return Ink(guesses, quad, any(cell.hidden for cell in cells), no_number=max(cell.no_number for cell in cells))


def read_inks(
    recognisers: Recognisers, view: MappedView, table: DealTable, seen: Visibility
) -> tuple[list[tuple[Ink, ...]], tuple[Ink, ...]]:
    """The cells of each row, and each player's Razem."""
    places: list[tuple[str, Box]] = [
        (column.role, box(table.columns[column], row)) for row in table.rows for column in COLUMNS
    ]
    totals = [razem_cell(view.map, table, player) for player in (0, 1) if table.razem]
    places += [("razem", box(span, row)) for span in totals for row in table.razem]
    patches = Patch.all_of(table.warp, [place for _, place in places])
    writers = [column.player for _ in table.rows for column in COLUMNS] + [side for side in (0, 1) for _ in table.razem]
    spelt = read_numbers(recognisers, view.front, patches, view.map.signs, writers)
    for kind in (*ROLES, "razem"):
        alike = [index for index, (role, _) in enumerate(places) if role == kind]
        for index, texts in zip(alike, in_one_style([spelt[index] for index in alike]), strict=True):
            spelt[index] = texts
    inks = (
        replace(ink_of(texts), quad=view.quad(patch.quad), hidden=seen.hidden(place))
        for texts, patch, (_, place) in zip(spelt, patches, places, strict=True)
    )
    rows = [tuple(itertools.islice(inks, len(COLUMNS))) for _ in table.rows]
    left, right = (list(itertools.islice(inks, len(table.razem))) for _ in (0, 1))
    return rows, (joined(left, right), joined(right, left)) if table.razem else ()
