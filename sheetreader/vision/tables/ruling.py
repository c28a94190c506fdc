"""Many even rows, one under another, whatever parts them: rules, bands or separate boxes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sheetreader.vision.runs import runs
from sheetreader.vision.tables import profiles
from sheetreader.vision.tables.flat import Flat, quarter_turned, straightened
from sheetreader.vision.tables.lines import response
from sheetreader.vision.tables.perspective import FLAT_SIDE, Seed, seed_from_corners
from sheetreader.vision.tables.profiles import Line
from sheetreader.vision.tables.spacing import Run, even_runs
from sheetreader.vision.warp import Box, Floats, Image, Span, corners, project

VIEW_MARGIN = 150  # flat pixels around the rows, in which their header and their last lines lie
AIMED_PITCHES, GOOD_PITCHES = (42, 62), (32, 70)  # flat pixels
UNFITTED = 70  # flat pixels by which the rows may pass the part in which the paper's bend was measured
NARROW_GAP = 0.9  # pitches between two blocks of the same rows
WIDE_GAP = 3.6  # pitches in which pale rules may be lost, as in a shaded column
SHORTEST_PIECE = 15  # flat pixels
PRESENT = 0.35  # of a line's usual strength
STRAIGHT_END = 4  # flat pixels by which a line's end may stray from those of the others
SLANTS = (10, 20, 40, 60)  # flat pixels by which the ends may slant before another view is taken, view by view
MOST_ROWS = 60  # more are the squares of a cloth
LARGEST_VIEW = 4e6  # flat pixels
ROUNDED = 0.15  # pitches at the corners of separate boxes
STEEP = 1.35  # the near edge of a table over its far edge, from which its height is uncertain
USUAL_WIDTHS = (17, 30)  # pitches
UPRIGHT_COVER = 0.7  # the share of the rows in which an upright line must show


@dataclass(frozen=True)
class Ruling:
    """The first and last rows may yet turn out to be a header or a total, and more may lie beyond them."""

    flat: Flat
    run: Run
    across: Span
    lines: tuple[Line, ...]  # all level lines in view, those of the run among them

    @property
    def box(self) -> Box:
        return self.across[0], self.run.span[0], self.across[1], self.run.span[1]

    @property
    def outline(self) -> Floats:
        """Its corners in the photo."""
        return self.flat.warp.to_photo(corners(self.box))

    @property
    def row_pixels(self) -> float:
        """The height of a row in the photo."""
        sides = np.linalg.norm(self.outline[[3, 2]] - self.outline[:2], axis=1)
        return float(sides.mean() / (len(self.run.lines) - 1))

    @property
    def steepness(self) -> float:
        """Its near edge over its far edge."""
        top, _, bottom, _ = np.linalg.norm(self.outline - np.roll(self.outline, -1, 0), axis=1)
        return float(max(top / bottom, bottom / top))

    def in_enlarged_photo(self, zoom: float) -> "Ruling":
        return replace(self, flat=replace(self.flat, warp=self.flat.warp.in_enlarged_photo(zoom)))

    def upside_down(self) -> "Ruling":
        lines = tuple(line.mirrored() for line in reversed(self.lines))
        return Ruling(self.flat.upside_down(), self.run.mirrored(), (-self.across[1], -self.across[0]), lines)


def upright_lines(ruling: Ruling, rows: Sequence[Span]) -> list[Line]:
    """Those that show down the whole height of the rows."""
    flat, boxes = ruling.flat, np.median([line.gap for line in ruling.run.lines]) > 0
    corner = ROUNDED * ruling.run.pitch if boxes else 0
    middles = [flat.picture[flat.rows((top + corner, bottom - corner))] for top, bottom in rows]
    return profiles.lines_in(profiles.level_response(cv2.transpose(np.vstack(middles))), flat.left, UPRIGHT_COVER)


@dataclass(frozen=True)
class _Presence:
    """Where along each line that was seen it shows."""

    heights: list[float]
    lines: Floats  # (line, x), true or false
    together: Floats  # (x), true where they nearly all do


def _presence(ruling: Ruling) -> _Presence:
    flat, heights = ruling.flat, [line.at + line.gap / 2 for line in ruling.run.lines if line.strength]
    near = np.add.outer(np.rint(heights).astype(int) - round(flat.top), np.arange(-profiles.WAVER, profiles.WAVER + 1))
    bands = flat.picture.take(near.ravel(), axis=0, mode="clip")
    shown = response(bands).reshape(*near.shape, -1).max(1)
    present = shown > PRESENT * np.median(shown[:, flat.columns(ruling.across)], axis=1, keepdims=True)
    return _Presence(heights, present, present.mean(0) > 0.5)


def _reach(ruling: Ruling, present: Floats, widest_gap: float) -> Span:
    """The stretch of `present` that most of the known width lies in. Only long pieces join it across a wide gap."""
    known, pitch = ruling.flat.columns(ruling.across), ruling.run.pitch
    solid = cv2.morphologyEx(present.astype(np.uint8)[None], cv2.MORPH_OPEN, np.ones((1, SHORTEST_PIECE), np.uint8))[0]
    pieces = np.zeros(len(solid), bool)
    for start, end in runs(solid > 0, NARROW_GAP * pitch):
        pieces[start:end] = solid[start:end].sum() > pitch
    stretches = runs(pieces, widest_gap * pitch) or [(known.start, known.stop)]
    start, end = max(stretches, key=lambda each: min(each[1], known.stop) - max(each[0], known.start))
    return ruling.flat.left + start, ruling.flat.left + end


def _straight_through(ys: Floats, xs: Floats) -> Floats | None:
    """The x at the first and at the last y of a line that most of these points lie on."""
    first, second = np.triu_indices(len(ys), max(len(ys) // 4, 1))
    slopes = (xs[second] - xs[first]) / (ys[second] - ys[first])
    fits = xs[first, None] + slopes[:, None] * (ys - ys[first, None])
    near = np.abs(fits - xs) < STRAIGHT_END
    best = near[near.sum(1).argmax()]
    return np.polyval(np.polyfit(ys[best], xs[best], 1), ys[[0, -1]]) if best.mean() >= 0.5 else None


def _squared(ruling: Ruling, presence: _Presence, shape: tuple[int, ...], slant: float) -> Seed | None:
    """A better seed, if the lines end along a slant: with no upright rules, only their ends tell what is upright."""
    heights, ends = presence.heights, np.array([_reach(ruling, line, NARROW_GAP) for line in presence.lines])
    sides = []
    for side, xs in enumerate(ends.T):
        fit = _straight_through(np.array(heights), xs)
        points = ruling.flat.warp.to_photo(np.stack([xs, heights], 1))
        cut_off = np.median(np.minimum(points, shape[::-1] - points).min(1)) < 0.01 * max(shape)
        sides.append(np.full(2, ruling.across[side]) if fit is None or cut_off else fit)
    (top_left, bottom_left), (top_right, bottom_right) = sides
    if max(abs(top_left - bottom_left), abs(top_right - bottom_right)) < slant:
        return None
    top, bottom = heights[0], heights[-1]
    flat = np.array([(top_left, top), (top_right, top), (bottom_right, bottom), (bottom_left, bottom)], np.float32)
    middles = np.mean(sides, axis=1)
    upright = corners((middles[0], top, middles[1], bottom)).astype(np.float32)
    whole = project(cv2.getPerspectiveTransform(upright, flat), corners(ruling.box))
    return seed_from_corners(ruling.flat.warp.to_photo(whole), shape)


def _stretch(ruling: Ruling) -> float:
    """From a low angle, a table's proportions hang on the lens, which is not known: keep them to the usual ones."""
    width = (ruling.across[1] - ruling.across[0]) / ruling.run.pitch
    return float(np.clip(width, *USUAL_WIDTHS) / width) if ruling.steepness > STEEP else 1


def _better_view(ruling: Ruling, fitted: Box) -> Seed | None:
    """A seed that holds all of the rows at a good scale, if this view does not."""
    outward, pitch = np.array([-1, -1, 1, 1]), ruling.run.pitch
    beyond = np.subtract(ruling.box, fitted) * outward
    stretch = _stretch(ruling)
    if beyond.max() < UNFITTED and abs(stretch - 1) < 0.1 and GOOD_PITCHES[0] < pitch < GOOD_PITCHES[1]:
        return None
    room = np.subtract(ruling.flat.box, ruling.box) * outward
    goes_on = room < np.array([0.6, 1.1, 0.6, 1.1]) * pitch
    wider = ruling.box + outward * np.where(goes_on, WIDE_GAP * pitch, 0)
    wanted = np.clip(FLAT_SIDE * pitch / (ruling.across[1] - ruling.across[0]) / stretch, *AIMED_PITCHES)
    scale = wanted / pitch * np.array([stretch, 1])
    left, top, right, bottom = (wider * np.tile(scale, 2)).tolist()
    return Seed(ruling.flat.warp.rescaled(scale), (left, top, right, bottom), 1, ruling.outline)


def _rows_in(flat: Flat, box: Box) -> list[Ruling]:
    """Those that have most rows in `box` first."""
    across = box[0], box[2]
    part = flat.picture[:, flat.columns(across)]
    lines = profiles.lines_in(profiles.level_response(part), flat.top) if part.size else []
    found = [Ruling(flat, run, across, tuple(lines)) for run in even_runs(lines) if len(run.lines) <= MOST_ROWS]
    inside = [(sum(box[1] - 5 < line.at < box[3] + 5 for line in each.run.lines), each) for each in found]
    return [ruling for count, ruling in sorted(inside, key=lambda each: -each[0]) if count > 2]


def _settled(ruled: Image, ruling: Ruling, fitted: Box, slants: Sequence[float] = SLANTS) -> list[Ruling]:
    """The seed may be a mere part of its table, or askew, so the view moves until the rows lie square in it."""
    presence = _presence(ruling)
    ruling = replace(ruling, across=_reach(ruling, presence.together, WIDE_GAP))
    seed = (_squared(ruling, presence, ruled.shape, slants[0]) or _better_view(ruling, fitted)) if slants else None
    if seed is None or (seed.box[2] - seed.box[0]) * (seed.box[3] - seed.box[1]) > LARGEST_VIEW:
        return [ruling]
    better = _rows_in(straightened(ruled, seed.warp, seed.box, VIEW_MARGIN), seed.box)
    return [settled for each in better for settled in _settled(ruled, each, seed.box, slants[1:])] or [ruling]


def rulings_at(ruled: Image, seed: Seed) -> Iterator[list[Ruling]]:
    """The sets of rows at a seed, for each of its two directions, the likelier first."""
    flat = straightened(ruled, seed.warp, seed.box, VIEW_MARGIN)
    views = [(flat, seed.box), (flat.quarter_turned(), quarter_turned(seed.box))]
    found = [(rulings, box) for view, box in views if (rulings := _rows_in(view, box))]
    for rulings, box in sorted(found, key=lambda each: -each[0][0].run.worth):
        yield [settled for ruling in rulings for settled in _settled(ruled, ruling, box)]
