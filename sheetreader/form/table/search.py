"""Looks through a photo for its one deal table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.form.table.deal_table import DealTable
from sheetreader.form.table.faint_strokes import settled
from sheetreader.form.table.orientation import tables_in
from sheetreader.form.table.refusal import refuse_if_cut_off, why_no_table
from sheetreader.form.table.trace import Trace
from sheetreader.model.reading import Column, Quad
from sheetreader.recognition.cutting import cut, holding
from sheetreader.recognition.hand import DIGITS
from sheetreader.recognition.mapper import AMPLE_ROW, FINE_MAPPED_ROW, LONGEST_SIDE
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.tables.perspective import Seed, crossing_seeds, seed_from_corners, stack_seeds
from sheetreader.vision.tables.ruling import Ruling, rulings_at
from sheetreader.vision.view import MappedView, View
from sheetreader.vision.warp import Floats, Image, corners, grown

# How seeds are found, and in how many pixels along the photo's longer side: for an ordinary grid, for rows with no
# upright rules, for a far or pale table, and for a blurred one.
SEARCHES = ((crossing_seeds, 900), (stack_seeds, 1000), (crossing_seeds, 1600), (crossing_seeds, 600))
USUAL_SEARCHES = 2  # the others are made only if nothing was found
SAME, APART = 0.8, 0.3  # shares of one outline in another
LEAST_WEIGHT = 25
MOST_SEEDS = 4  # of one search
RIVAL = 0.3  # of the weight of a table's seed: a lighter one is no second sheet
LEAST_ROW = 14  # pixels
STRAY_CELLS = 0.25  # as many written cells as the other copy has: with fewer, a copy is unused
SLIVER = 0.03  # of its longer side: a narrower picture holds no sheet
VERY_STEEP = 1.5  # a table's near edge over its far edge, from which it is mapped again from above
AROUND_STEEP, MOST_STEEP_ROWS = 3, 40  # rows: mapped with it, and in such a table
WORTH_A_SECOND_LOOK = ("no_table", "other_table", "back_of_page")  # refusals
USED_SAMPLE = 4  # rows


def _shared(outline: Floats, other: Floats) -> float:
    """The share of one four-sided outline that lies in another."""
    one, two = outline.astype(np.float32), other.astype(np.float32)
    return float(cv2.intersectConvexConvex(one, two)[0] / (cv2.contourArea(one) + 1))


@dataclass(frozen=True)
class Found:
    table: DealTable
    view: MappedView  # close enough to read it

    @property
    def outline(self) -> Floats:
        """In the whole photo."""
        table = self.table
        return table.warp.to_photo(corners((table.left, table.rows[0][0], table.right, table.bottom))) / self.view.scale

    def written_cells(self, recognisers: Recognisers) -> Iterator[bool]:
        """Whether each inked cell of the first rows holds a number."""
        table, view = self.table, self.view
        inked = holding(view.map.signs, table.cells(table.rows[:USED_SAMPLE]))
        outputs = (recognisers.numbers.run([cut(view.front, patch)])[0] for patch in inked)
        return (bool(output.frames[..., DIGITS].max() > 0.9) for output in outputs)

    @property
    def wholeness(self) -> tuple[bool, bool, int]:
        return self.table.header is not None, bool(self.table.razem), len(self.table.rows)


@dataclass
class _Search:
    recognisers: Recognisers
    view: MappedView
    trace: Trace
    headed: list[Found] = field(default_factory=list)
    unheaded: list[Found] = field(default_factory=list)  # told by their build alone
    rulings: list[Ruling] = field(default_factory=list)  # whose headings could not all be read
    partly_headed: list[Ruling] = field(default_factory=list)

    _closer: MappedView | None = None

    def _close_enough(self, ruling: Ruling) -> MappedView:
        view, mapper = self.view, self.recognisers.mapper
        if ruling.row_pixels < AMPLE_ROW:
            view = self._closer = self._closer or mapper.closer(view, ruling.row_pixels)
        if ruling.steepness < VERY_STEEP or len(ruling.run.lines) > MOST_STEEP_ROWS:
            return view
        around, zoom = grown(ruling.box, AROUND_STEEP * ruling.run.pitch), view.scale / self.view.scale
        width, height = np.subtract(around[2:], around[:2]) * FINE_MAPPED_ROW / ruling.run.pitch
        outline = ruling.in_enlarged_photo(zoom).flat.warp.to_photo(corners(around))
        return mapper.from_above(view, outline, (min(round(width), LONGEST_SIDE), round(height)))

    def _tried(self, ruling: Ruling) -> bool:
        alike = [other for other in self.rulings if len(other.run.lines) == len(ruling.run.lines)]
        return any(min(_shared(ruling.outline, o.outline), _shared(o.outline, ruling.outline)) > SAME for o in alike)

    def _look_in(self, ruling: Ruling) -> bool:
        """Whether these rows are those of a table with headings."""
        self.trace.rulings.append(ruling)
        view = self._close_enough(ruling)
        choice = tables_in(self.recognisers, view, ruling.in_enlarged_photo(view.scale / self.view.scale), self.trace)
        found = [Found(table, view) for table in choice.tables]
        if choice.headings == "all":
            self.headed += [f for f in found if all(_shared(f.outline, o.outline) < APART for o in self.headed)]
        else:
            self.unheaded += found
            self.rulings.append(ruling)
        if choice.headings == "some":
            self.partly_headed.append(ruling)
        return choice.headings == "all"

    def _look_at(self, seed: Seed) -> bool:
        self.trace.seeds.append(seed)
        for rulings in rulings_at(self.view.rules, seed):
            headed = [self._look_in(ruling) for ruling in rulings if not self._tried(ruling)]
            if any(headed):
                return True
        return False

    def look_through(self, seeds: Sequence[Seed]) -> None:
        least = float(LEAST_WEIGHT)
        for seed in seeds[:MOST_SEEDS]:
            outline = seed.warp.to_photo(corners(seed.box)) / self.view.scale
            known = any(max(_shared(outline, f.outline), _shared(f.outline, outline)) > SAME for f in self.headed)
            if seed.weight >= least and not known and self._look_at(seed):
                least = max(least, RIVAL * seed.weight)


def _seeds(rules: Image, pointed: Floats | None) -> Iterator[list[Seed]]:
    if pointed is None:
        yield from (find(rules, side) for find, side in SEARCHES)
    elif seed := seed_from_corners(pointed, rules.shape):
        yield [replace(seed, weight=LEAST_WEIGHT)]


def _used(recognisers: Recognisers, tables: list[Found]) -> Found | None:
    """The one of them that was written on."""
    if len(tables) == 1:
        return tables[0] if any(tables[0].written_cells(recognisers)) else None
    counts = [sum(found.written_cells(recognisers)) for found in tables]
    used = [found for found, count in zip(tables, counts, strict=True) if count > STRAY_CELLS * max(counts)]
    if len(used) > 1:
        raise UnreadableError("two_sheets")
    return used[0] if used else None


def _search(recognisers: Recognisers, view: MappedView, pointed: Quad | None, trace: Trace) -> Found:
    """Of two copies on a page, the one that was written on."""
    search = _Search(recognisers, view, trace)
    for done, seeds in enumerate(_seeds(view.rules, np.array(pointed) * view.scale if pointed else None), 1):
        search.look_through(seeds)
        if used := _used(recognisers, search.headed):
            return used
        if search.unheaded and not search.headed and done >= USUAL_SEARCHES:
            break
    if not (candidates := search.headed or search.unheaded):
        raise why_no_table(view, search.rulings, search.partly_headed)
    return max(candidates, key=lambda found: found.wholeness)


def _second_look(recognisers: Recognisers, view: MappedView, pointed: Quad | None, trace: Trace) -> Found | None:
    """For a small sheet, on a finer map; then for pale print, among the lines that the map took for paper. Those may
    be anything, so such a table counts only if it is whole."""
    trace.photo = finer = recognisers.mapper.closer(view, LEAST_ROW)
    for each in (finer, replace(finer, pale_print=True)):
        try:
            found = _search(recognisers, each, pointed, trace)
        except UnreadableError as refusal:
            if refusal.code not in WORTH_A_SECOND_LOOK:
                raise
        else:
            if not each.pale_print or all(found.wholeness):
                return found
    return None


def _on_the_front(recognisers: Recognisers, found: Found, pointed: Quad | None, trace: Trace) -> Found:
    """Where the back shows through, its words may have passed for headings, so the table is sought again once the
    faint strokes are settled."""
    front = settled(recognisers, found.view, found.table.cells(found.table.rows))
    if front is found.view:
        return found
    try:
        again = _search(recognisers, front, pointed, trace)
    except UnreadableError:
        return Found(found.table, front)
    is_as_good = again.wholeness[:2] >= found.wholeness[:2] and again.view.scale == front.scale
    return Found(again.table if is_as_good else found.table, front)


def find_deal_table(
    recognisers: Recognisers, view: View, pointed: Quad | None = None, trace: Trace | None = None
) -> tuple[MappedView, DealTable]:
    """The table, and a view that is close enough to read it. `pointed` are its corners, if someone gave them."""
    trace = trace or Trace()
    if min(view.gray.shape) < SLIVER * max(view.gray.shape) or min(view.gray.shape) < LEAST_ROW:
        raise UnreadableError("no_table")
    trace.photo = view = recognisers.mapper.mapped(view)
    try:
        found = _search(recognisers, view, pointed, trace)
    except UnreadableError as refusal:
        if refusal.code not in WORTH_A_SECOND_LOOK or not (second := _second_look(recognisers, view, pointed, trace)):
            raise
        found = second
    found = _on_the_front(recognisers, found, pointed, trace)
    table = found.table
    trace.table = found.view, table
    refuse_if_cut_off(table, found.view.gray.shape)
    quad = table.patch(table.columns[Column(0, "pkt")], table.rows[len(table.rows) // 2]).quad
    if np.linalg.norm(quad[3] - quad[0]) < LEAST_ROW:
        raise UnreadableError("too_small")
    return found.view, table
