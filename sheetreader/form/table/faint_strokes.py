"""Settles whose the faint strokes of a page are, which the network cannot always tell from one place.

Over a whole table, the back of the page reads better in a mirror, and a faint hand as it stands. A rubbed-out evening
reads as it stands too, but lies under writing that is whole without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import Patch, cut, cut_plane, holding
from sheetreader.recognition.hand import DIGITS
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.page_map import Plane
from sheetreader.vision.soft_strokes import soft_strokes
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Image

SAMPLE = 16  # cells, those with most of the strokes in question
PLAIN_DIGIT = 0.95  # its probability
PLAINER, MORE_DIGITS = 1.3, 2  # read the right way round, strokes have so many times the plain digits, and so many more
HINTED, SURE = 20, 230  # of 255: the map's probabilities of a stroke
HINTED_CELLS = 0.2  # of the written ones: with fewer, the hints are a few erasures and smudges
FAINT_GAIN = 3.5  # on the contrast, which makes the faintest legible pencil as dark as a usual one
FOUND_LATE = 145  # of 255: the most for a stroke that shows only at that gain, so that its cell may still be empty
WRITTEN_OVER = 0.15  # of the firmly written cells: so many hold soft strokes too, on a sheet that is used again
WHOLE, FEWEST_DIGITS = 0.9, 8  # writing is whole if it has this share of the plain digits of its cells, and so many
GHOST_ODDS = 0.03  # by which the odds of a stroke that is not of this evening are lowered; it is never quite ruled out

_LEVELS = np.arange(256) / 256
_LOWERED = (256 * _LEVELS * GHOST_ODDS / (_LEVELS * GHOST_ODDS + 1 - _LEVELS)).astype(np.uint8)


def _fullest(strokes: Plane, cells: Sequence[Patch]) -> list[Patch]:
    return sorted(cells, key=lambda cell: cut_plane(strokes, cell).mean())[-SAMPLE:]


def _strips(view: MappedView, strokes: Plane, cells: Sequence[Patch]) -> list[Image]:
    alone = view.with_only(strokes)
    return [cut(alone, cell) for cell in cells]


def _is_plainer(digits: int, other_way: int) -> bool:
    return digits >= PLAINER * other_way + MORE_DIGITS


def _lowered(view: MappedView, ghosts: Image) -> MappedView:
    pencil, text = (
        replace(plane, pixels=np.where(ghosts, cv2.LUT(plane.pixels, _LOWERED), plane.pixels))
        for plane in (view.map.pencil, view.map.text)
    )
    return replace(view, map=replace(view.map, pencil=pencil, text=text))


@dataclass(frozen=True)
class _Trial:
    """Reads some of a page's strokes alone, in the cells of its table."""

    recognisers: Recognisers
    cells: Sequence[Patch]

    def _plain_digits(self, strips: list[Image]) -> int:
        count = 0
        for line in (line for output in self.recognisers.numbers.run(strips) for line in output.frames):
            _, times = ctc.best_path(line)
            count += int((line[times, DIGITS].max(1) > PLAIN_DIGIT).sum())
        return count

    def _both_ways(self, view: MappedView, strokes: Plane) -> tuple[int, int]:
        """The plain digits that these strokes make as they stand, and in a mirror."""
        strips = _strips(view, strokes, _fullest(strokes, self.cells))
        return self._plain_digits(strips), self._plain_digits([cv2.flip(strip, 1) for strip in strips])

    def back(self, view: MappedView) -> Image | None:
        """Where the map takes the back of the page for writing, if it does."""
        if (soft := soft_strokes(view)) is None:
            return None
        standing, mirrored = self._both_ways(view, view.map.signs.within(soft))
        return soft if _is_plainer(mirrored, standing) else None

    def with_fainter_writing(self, view: MappedView) -> MappedView | None:
        """The view with the writing that its map only hints at, if there is much of it and it reads as it stands."""
        page = view.map
        hints = page.pencil.clear_of(page.signs | page.rule).sure_from(HINTED)
        if len(holding(hints, self.cells)) <= HINTED_CELLS * len(holding(page.signs, self.cells)):
            return None
        strokes = self.recognisers.mapper.deepened(view, FAINT_GAIN).clear_of(page.text)
        standing, mirrored = self._both_ways(view, strokes.clear_of(page.signs.sure_from(SURE)))
        if not _is_plainer(standing, mirrored):
            return None
        found = replace(strokes, pixels=np.minimum(strokes.pixels, FOUND_LATE))
        return replace(view, map=replace(page, pencil=page.pencil | found))

    def rubbed_out(self, view: MappedView) -> Image | None:
        """Where the map takes an earlier evening for writing, if it does."""
        if (soft := soft_strokes(view)) is None:
            return None
        signs = view.map.signs
        firm = signs.within(~soft)
        under, written = signs.within(soft).clear_of(firm), holding(firm, self.cells)
        shared = holding(under, written)
        if len(shared) <= WRITTEN_OVER * len(written):
            return None
        sample = _fullest(under, shared)
        alone, together = (self._plain_digits(_strips(view, each, sample)) for each in (firm, signs))
        return soft if alone >= max(WHOLE * together, FEWEST_DIGITS) else None


def settled(recognisers: Recognisers, view: MappedView, cells: Sequence[Patch]) -> MappedView:
    """The view with a faint hand put on its map, or with ghosts taken off it. The same one if there is neither."""
    trial = _Trial(recognisers, cells)
    if (back := trial.back(view)) is not None:
        return _lowered(view, back)
    if (fuller := trial.with_fainter_writing(view)) is None:
        return view
    if (rubbed_out := trial.rubbed_out(fuller)) is not None:
        return _lowered(view, rubbed_out)
    return fuller
