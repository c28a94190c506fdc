"""Many even rows, one under another, whatever parts them: rules, bands or separate boxes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sheetreader.vision import profiles
from sheetreader.vision.flat import Flat, quarter_turned, straightened
from sheetreader.vision.perspective import Seed, seed_from_corners
from sheetreader.vision.profiles import Line
from sheetreader.vision.spacing import Run, even_run
from sheetreader.vision.warp import Box, Floats, Image, Span, corners

VIEW_MARGIN = 150  # flat pixels around the rows, in which their header and their last lines lie
USUAL_PITCH, GOOD_PITCHES = 46, (27, 70)  # flat pixels
UNFITTED = 70  # flat pixels by which the rows may pass the part in which the paper's bend was measured
WIDEST_GAP = 0.9  # pitches between two blocks of the same rows
PRESENT = 0.35  # of a line's usual strength
STRAIGHT_END = 4  # flat pixels by which a line's end may stray from those of the others
SLANTS = (10, 20, 40, 40)  # flat pixels by which the ends may slant before another view is taken, view by view
MOST_ROWS = 60  # more are the squares of a cloth
LARGEST_VIEW = 4e6  # flat pixels
ROUNDED = 0.15  # pitches at the corners of separate boxes
STEEP = 1.35  # the near edge of a table over its far edge, from which its height is uncertain
USUAL_WIDTHS = (17, 30)  # pitches
ROWS_TOGETHER = 4  # in which an upright line is taken to be straight
UNWRITTEN = 0.72  # the quantile of the brightness down those rows that writing does not reach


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

    def in_enlarged_photo(self, zoom: float) -> "Ruling":
        return replace(self, flat=replace(self.flat, warp=self.flat.warp.in_enlarged_photo(zoom)))

    def upside_down(self) -> "Ruling":
        lines = tuple(line.mirrored() for line in reversed(self.lines))
        return Ruling(self.flat.upside_down(), self.run.mirrored(), (-self.across[1], -self.across[0]), lines)


def upright_lines(ruling: Ruling, rows: Sequence[Span]) -> list[Line]:
    """Those that show down the whole height of the rows, which digits standing one under another never do."""
    flat, boxes = ruling.flat, np.median([line.gap for line in ruling.run.lines]) > 0
    corner = ROUNDED * ruling.run.pitch if boxes else 0
    middles = [flat.picture[flat.rows((top + corner, bottom - corner))] for top, bottom in rows]
    joined = np.vstack(middles).astype(np.float32)
    grains = cv2.resize(joined, (joined.shape[1], max(len(joined) // profiles.GRAIN, 1)), interpolation=cv2.INTER_AREA)
    groups = np.array_split(grains, min(max(len(rows) // ROWS_TOGETHER, 1), len(grains)))
    paper = np.stack([np.sort(group, axis=0)[int(UNWRITTEN * len(group))] for group in groups], 1)
    return profiles.lines_in(profiles.line_response(paper), flat.left)


def _presence(ruling: Ruling) -> tuple[list[float], Floats]:
    """The heights of the lines that were seen, and (line, x) whether each shows there."""
    heights = [line.at + line.gap / 2 for line in ruling.run.lines if line.strength]
    shown = profiles.along_lines(ruling.flat.picture, [round(y - ruling.flat.top) for y in heights])
    usual = np.median(shown[:, ruling.flat.columns(ruling.across)], axis=1, keepdims=True)
    return heights, shown > PRESENT * usual


def _reach(ruling: Ruling, present: Floats) -> Span:
    """The stretch of `present` that most of the known width lies in."""
    known = ruling.flat.columns(ruling.across)
    long_enough = cv2.morphologyEx(present.astype(np.uint8)[None], cv2.MORPH_OPEN, np.ones((1, 15), np.uint8))[0]
    stretches = profiles.runs(long_enough > 0, WIDEST_GAP * ruling.run.pitch) or [(known.start, known.stop)]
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


def _squared(
    ruling: Ruling, heights: list[float], present: Floats, shape: tuple[int, ...], slant: float
) -> Seed | None:
    """A better seed, if the lines end along a slant: with no upright rules, only their ends tell what is upright."""
    ends = np.array([_reach(ruling, line) for line in present])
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
    quad = [(top_left, top), (top_right, top), (bottom_right, bottom), (bottom_left, bottom)]
    return seed_from_corners(ruling.flat.warp.to_photo(quad), shape)


def _stretch(ruling: Ruling) -> float:
    """From a low angle, a table's proportions hang on the lens, which is not known: keep them to the usual ones."""
    top, _, bottom, _ = np.linalg.norm(ruling.outline - np.roll(ruling.outline, -1, 0), axis=1)
    width = (ruling.across[1] - ruling.across[0]) / ruling.run.pitch
    return float(np.clip(width, *USUAL_WIDTHS) / width) if max(top / bottom, bottom / top) > STEEP else 1


def _better_view(ruling: Ruling, fitted: Box) -> Seed | None:
    """A seed that holds all of the rows at a good scale, if this view does not."""
    outward, pitch = np.array([-1, -1, 1, 1]), ruling.run.pitch
    beyond = np.subtract(ruling.box, fitted) * outward
    stretch = _stretch(ruling)
    if beyond.max() < UNFITTED and abs(stretch - 1) < 0.1 and GOOD_PITCHES[0] < pitch < GOOD_PITCHES[1]:
        return None
    room = np.subtract(ruling.flat.box, ruling.box) * outward
    goes_on = room < np.array([0.3, 1.1, 0.3, 1.1]) * pitch
    wider = ruling.box + outward * np.where(goes_on, 3 * pitch, 0)
    scale = USUAL_PITCH / pitch * np.array([stretch, 1])
    left, top, right, bottom = (wider * np.tile(scale, 2)).tolist()
    return Seed(ruling.flat.warp.rescaled(scale), (left, top, right, bottom), 1, ruling.outline)


def _rows_in(flat: Flat, box: Box) -> Ruling | None:
    across = box[0], box[2]
    part = flat.picture[:, flat.columns(across)]
    lines = profiles.lines_in(profiles.level_response(part), flat.top) if part.size else []
    run = even_run(lines)
    return Ruling(flat, run, across, tuple(lines)) if run and len(run.lines) <= MOST_ROWS else None


def _settled(gray: Image, ruling: Ruling, fitted: Box) -> Ruling:
    """The seed may be a mere part of its table, or askew, so the view moves until the rows lie square in it."""
    for slant in SLANTS:
        heights, present = _presence(ruling)
        ruling = replace(ruling, across=_reach(ruling, present.mean(0) > 0.55))
        seed = _squared(ruling, heights, present, gray.shape, slant) or _better_view(ruling, fitted)
        if seed is None or (seed.box[2] - seed.box[0]) * (seed.box[3] - seed.box[1]) > LARGEST_VIEW:
            break
        better = _rows_in(straightened(gray, seed.warp, seed.box, VIEW_MARGIN), seed.box)
        if better is None:
            break
        ruling, fitted = better, seed.box
    else:
        ruling = replace(ruling, across=_reach(ruling, _presence(ruling)[1].mean(0) > 0.55))
    return ruling


def rulings_at(gray: Image, seed: Seed) -> Iterator[Ruling]:
    """The rows at a seed, the likelier of its two directions first."""
    flat = straightened(gray, seed.warp, seed.box, VIEW_MARGIN)
    views = [(flat, seed.box), (flat.quarter_turned(), quarter_turned(seed.box))]
    found = [(ruling, box) for view, box in views if (ruling := _rows_in(view, box))]
    for ruling, box in sorted(found, key=lambda each: -each[0].run.worth):
        yield _settled(gray, ruling, box)
