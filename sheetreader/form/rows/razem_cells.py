"""Where in the Razem row a player's totals stand: under pkt, or anywhere in a cell that is wider."""

import cv2
import numpy as np

from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.reading import Column
from sheetreader.vision.page_map import PageMap, Plane
from sheetreader.vision.runs import runs
from sheetreader.vision.warp import Floats, Span

PITCH = 32  # pixels of a row here; the lengths below are in rows
BY_A_RULE = 0.2  # at the top and the bottom of the Razem row, which the last deal's writing may reach
OVERRUN = 0.15  # by which writing may pass the edge of its cell and still be read
LETTERS_APART, NUMBERS_APART = 0.15, 0.8  # at most: in one word, and in one cell
SHORTEST_LABEL = 0.7
ROOM = 0.3  # left on either side of totals that stand outside the pkt column
LEAST_INK = 0.02  # square rows; less is a speck
WRITTEN = 0.3  # of a word that is no printed label, the map takes at least this share for pencil
WALL = 0.75  # the share of the row's height on which an upright rule shows


def _shares(plane: Plane, table: DealTable, side: Span) -> Floats:
    """For each pixel across `side`, the share of the Razem row's height that the plane's marks take."""
    top, bottom = table.razem[0][0] + BY_A_RULE * table.pitch, table.razem[-1][1] - BY_A_RULE * table.pitch
    band = plane.flatten(table.warp, (side[0], top, side[1], bottom), PITCH / table.pitch)
    return np.asarray((cv2.dilate(band, np.ones((1, 3), np.uint8)) > 127).mean(0))


def _written(page: PageMap, table: DealTable, cell: Span) -> list[Span]:
    """The stretches of a cell that hold numbers. A neat number can look like print, but a label is longer."""
    pencil, signs = (_shares(plane, table, cell) for plane in (page.pencil, page.signs))
    written = np.zeros(len(signs), bool)
    for first, last in runs(signs > 0, LETTERS_APART * PITCH):
        amount = signs[first:last].sum()
        is_label = last - first > SHORTEST_LABEL * PITCH and pencil[first:last].sum() < WRITTEN * amount
        written[first:last] = amount > LEAST_INK * PITCH and not is_label
    step = table.pitch / PITCH
    return [(cell[0] + step * first, cell[0] + step * last) for first, last in runs(written, NUMBERS_APART * PITCH)]


def razem_cell(page: PageMap, table: DealTable, player: int) -> Span:
    """Beyond a rule stand sums of oczka, if anything; so they do beside totals that are written under pkt."""
    (left, right), step, overrun = table.columns[Column(player, "pkt")], table.pitch / PITCH, OVERRUN * table.pitch
    side = table.side(player)[0], table.side(player)[1] + (table.pitch if player else 0)
    walls = side[0] + step * np.flatnonzero(_shares(page.rule, table, side) > WALL)
    start = max(walls[walls < left + overrun], default=side[0])
    start = max(start, min(table.label_end + overrun, left))
    end = min(walls[walls > right - overrun], default=side[1])
    words = [word for word in _written(page, table, (start, end)) if word[0] < table.side(player)[1]]
    under_pkt = [word for word in words if word[0] < right - overrun and word[1] > left + overrun]
    if under_pkt:
        first, last = under_pkt[0][0], under_pkt[-1][1]
        return first - overrun if first < left - overrun else left, last + overrun if last > right + overrun else right
    if words:
        return words[0][0] - ROOM * table.pitch, words[-1][1] + ROOM * table.pitch
    return left, right
