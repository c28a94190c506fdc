"""Takes the back of the page off the map. From one place, the network cannot always tell it from a faint hand."""

from dataclasses import replace

import cv2
import numpy as np

from sheetreader.form.table.deal_table import DealTable, box
from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import Patch, cut, cut_plane
from sheetreader.recognition.hand import DIGITS
from sheetreader.recognition.networks import Network
from sheetreader.vision.page_map import Plane
from sheetreader.vision.soft_strokes import soft_strokes
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Image

SAMPLE = 16  # cells, those with most of the soft strokes
PLAIN_DIGIT = 0.95  # its probability
PLAINER, MORE_DIGITS = 1.3, 2  # in a mirror, the back has so many times the plain digits, and so many more
BACK_ODDS = 0.03  # by which the odds of a stroke of the back are lowered; so it is never quite ruled out

_LEVELS = np.arange(256) / 256
_LOWERED = (256 * _LEVELS * BACK_ODDS / (_LEVELS * BACK_ODDS + 1 - _LEVELS)).astype(np.uint8)


def _plain_digits(network: Network, strips: list[Image]) -> int:
    count = 0
    for line in (line for output in network.run(strips) for line in output.frames):
        _, times = ctc.best_path(line)
        count += int((line[times, DIGITS].max(1) > PLAIN_DIGIT).sum())
    return count


def _is_mirrored(network: Network, view: MappedView, table: DealTable, strokes: Plane) -> bool:
    """Whether these strokes read better in a mirror than as they stand."""
    patches = Patch.all_of(table.warp, [box(column, row) for row in table.rows for column in table.columns.values()])
    fullest = sorted(patches, key=lambda patch: cut_plane(strokes, patch).mean())[-SAMPLE:]
    alone = view.with_only(strokes)
    strips = [cut(alone, patch) for patch in fullest]
    mirrored = [cv2.flip(strip, 1) for strip in strips]
    return _plain_digits(network, mirrored) >= PLAINER * _plain_digits(network, strips) + MORE_DIGITS


def without_the_back(network: Network, view: MappedView, table: DealTable) -> MappedView:
    page, soft = view.map, soft_strokes(view)
    if soft is None or not _is_mirrored(network, view, table, replace(page.signs, pixels=page.signs.pixels * soft)):
        return view

    def lowered(plane: Plane) -> Plane:
        return replace(plane, pixels=np.where(soft, cv2.LUT(plane.pixels, _LOWERED), plane.pixels))

    return replace(view, map=replace(page, pencil=lowered(page.pencil), text=lowered(page.text)))
