"""Reads the cells of the deal table."""

from sheetreader.form.table import DealTable, box
from sheetreader.form.visibility import Visibility
from sheetreader.model.reading import COLUMNS, ROLES, Column, Ink
from sheetreader.recognition.cutting import Patch
from sheetreader.recognition.guesses import guesses, in_one_style
from sheetreader.recognition.looks import read_numbers
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import View
from sheetreader.vision.warp import Box


def read_inks(
    recognisers: Recognisers, view: View, table: DealTable, seen: Visibility
) -> tuple[list[tuple[Ink, ...]], tuple[Ink, ...]]:
    """The cells of each row, and those of Razem."""
    places: list[tuple[str, Box]] = [
        (column.role, box(table.columns[column], row)) for row in table.rows for column in COLUMNS
    ]
    places += [("razem", box(table.columns[Column(player, "pkt")], row)) for row in table.razem for player in (0, 1)]
    patches = Patch.all_of(table.warp, [place for _, place in places])
    spelt = read_numbers(recognisers, view.gray, patches)
    for kind in (*ROLES, "razem"):
        alike = [index for index, (role, _) in enumerate(places) if role == kind]
        for index, texts in zip(alike, in_one_style([spelt[index] for index in alike]), strict=True):
            spelt[index] = texts
    inks = [
        Ink(guesses(texts), view.quad(patch.quad), seen.hidden(place))
        for texts, patch, (_, place) in zip(spelt, patches, places, strict=True)
    ]
    width, deals = len(COLUMNS), len(COLUMNS) * len(table.rows)
    return [tuple(inks[start : start + width]) for start in range(0, deals, width)], tuple(inks[deals:])
