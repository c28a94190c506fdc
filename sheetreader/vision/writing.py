"""Finds the phrases in a flattened picture of paper, printed or written, and the lines that are there to write on.

Lengths are pixels of a picture in which small print has capitals of about 14.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from sheetreader.vision.warp import Image

WIDEST_STROKE = 23  # as of a tick box that is filled in
FAINTEST = 22  # darkness, of 255, below which there is only paper
DARK_BAND = 0.68  # of the lightest thing near it: a ground on which the print is light
OBJECT, WIDEST_OBJECT = 0.7, 140  # its brightness against the paper on both its sides, and its width
PAPER_EDGE = 0.8  # the darker side of a step in brightness that is no shading, against the lighter
DIMMEST = 0.6  # of the usual paper; darker ground is not amplified further
COARSE = 4  # pixels to one, where only the ground matters
LEVEL_RULE, UPRIGHT_RULE = 151, 55  # a straight stroke of this length is no writing, nor a blurred word
THIN_RULE = 49  # ... and of this, if nothing touches it
RULE_SWELL = 1.25  # how much darker a rule gets than at its palest
LOWEST, TALLEST = 6, 80  # of a letter
SMALLEST_HAND, LARGEST_PRINT = 18, 24  # of capitals
WORD_GAP = 3.2  # small letters' heights; a wider gap ends a phrase
DOT_GAP = 9  # between the dots of a dotted line
MOST_PHRASES = 300
STANDING = 0.3  # of the blots, at least, end on the base; the others have a descender
STEEPEST = 0.03
LONG_PHRASE = 12  # blots, enough to show a slope


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def overlaps(self, other: "Rect") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )

    def grown(self, by: int) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)


def around(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def _quantile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[round(share * (len(ordered) - 1))]


def _encloses(outer: Rect, inner: Rect) -> bool:
    return (
        outer.left < inner.left and outer.top < inner.top and inner.right < outer.right and inner.bottom < outer.bottom
    )


@dataclass(frozen=True)
class Phrase:
    """Blots of ink that follow each other closely on one line. A blot is a letter, or several that touch."""

    blots: tuple[Rect, ...]  # from left to right

    @cached_property
    def rect(self) -> Rect:
        return around(self.blots)

    @cached_property
    def _letters(self) -> list[Rect]:
        """Without rings and tick boxes, and without what is much taller than the first words, as an answer is."""
        bare = [a for a, b in pairwise(self.blots) if not _encloses(a, b)] + [self.blots[-1]]
        gaps = [math.inf, *(b.left - a.right for a, b in pairwise(bare)), math.inf]
        lowest = _quantile((blot.height for blot in bare), 0.3)
        letters = [
            blot
            for blot, gap in zip(bare, map(min, gaps, gaps[1:]), strict=True)
            if not (gap > 0.2 * blot.height and blot.height > 1.15 * lowest and 0.8 < blot.width / blot.height < 1.3)
        ]
        usual = _quantile((blot.height for blot in letters[:6]), 0.6)
        return [blot for blot in letters if blot.height < 1.7 * usual]

    @cached_property
    def slope(self) -> float:
        letters = self._letters
        if len(letters) < LONG_PHRASE:
            return 0.0
        first, last = letters[: len(letters) // 2], letters[len(letters) // 2 :]
        rise = _quantile((b.bottom for b in last), STANDING) - _quantile((b.bottom for b in first), STANDING)
        slope = rise / max(around(last).centre - around(first).centre, 1)
        return slope if abs(slope) < STEEPEST else 0.0

    @cached_property
    def _base(self) -> float:
        return _quantile((blot.bottom - self.slope * blot.centre for blot in self._letters), STANDING)

    def base(self, x: float) -> float:
        """The y on which its letters stand."""
        return self._base + self.slope * x

    @cached_property
    def size(self) -> float:
        """About the height of its capitals."""
        rises = sorted(self.base(blot.centre) - blot.top for blot in self._letters[:16])
        return max(rises[-2] if len(rises) > 6 and rises[-1] > 1.5 * rises[len(rises) // 3] + 2 else rises[-1], LOWEST)

    @cached_property
    def uneven(self) -> bool:
        """Whether its letters keep to no common base, as print does."""
        return _quantile((abs(blot.bottom - self.base(blot.centre)) for blot in self._letters[:12]), 0.4) >= 1

    @property
    def by_hand(self) -> bool:
        """Whether it is too large for the print beside a table, or large and uneven."""
        return self.size > LARGEST_PRINT or (self.size > SMALLEST_HAND and self.uneven)

    def middle(self, x: float) -> float:
        return self.base(x) - self.size / 2


@dataclass(frozen=True)
class Writing:
    dark: Image  # uint8 (rows, columns): how much darker than the paper, without the rules
    ink: Image  # uint8, 1 where `dark` is a stroke
    rules: Image  # uint8, 1 on level rules
    phrases: tuple[Phrase, ...]  # from left to right
    ground: Image  # uint8, coarse: the paper's brightness without the ink

    def crop(self, image: Image, rect: Rect) -> Image:
        """A part of one of its images; what lies beyond the edge is 0."""
        part = np.zeros((max(rect.height, 1), max(rect.width, 1)), np.uint8)
        left, top = max(rect.left, 0), max(rect.top, 0)
        seen = image[top : max(rect.bottom, 0), left : max(rect.right, 0)]
        part[top - rect.top :, left - rect.left :][: seen.shape[0], : seen.shape[1]] = seen
        return part

    def is_covered(self, rect: Rect) -> bool:
        """Whether something like a pencil or a finger lies on a part of the rectangle."""
        beside = cv2.morphologyEx(self.ground, cv2.MORPH_CLOSE, _kernel(*(WIDEST_OBJECT // COARSE,) * 2))
        objects = (self.ground < OBJECT * beside).astype(np.uint8)
        return bool(self.crop(objects, Rect(*(edge // COARSE for edge in rect))).mean() > 0.05)

    def ruled_above(self, rect: Rect, top: int) -> bool:
        """Whether a rule passes between something and the level `top` above it."""
        between = Rect(rect.left, top, rect.right, rect.top)
        return between.height > 0 and bool(self.crop(self.rules, between).any(0).mean() > 0.9)


def _kernel(rows: int, columns: int) -> Image:
    return np.ones((rows, columns), np.uint8)


def _coarse(image: Image) -> Image:
    return np.ascontiguousarray(image[COARSE // 2 :: COARSE, COARSE // 2 :: COARSE])


def _fine(image: Image, like: Image) -> Image:
    return cv2.resize(image, like.shape[::-1], interpolation=cv2.INTER_NEAREST)


def _on_paper(paper: Image, table: Rect) -> Image:
    """1 on the sheet: the hull of the even ground that the table touches. Both pictures are coarse."""
    near = _kernel(3, 3)
    even = (cv2.erode(paper, near) > PAPER_EDGE * cv2.dilate(paper, near)).astype(np.uint8)
    count, labels = cv2.connectedComponents(even, connectivity=4)
    left, top, right, bottom = (max(edge // COARSE, 0) for edge in table.grown(2 * WIDEST_STROKE))
    inset = 3 * WIDEST_STROKE // COARSE
    beside = (
        labels[top:bottom, left + inset : max(right - inset, 0)],
        labels[top + inset : max(bottom - inset, 0), left:right],
    )
    touched = np.zeros(count, np.uint8)
    touched[np.concatenate([part.ravel() for part in beside])] = 1
    touched[0] = 0
    outlines = cv2.findContours(touched[labels.astype(np.intp)], cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return np.ones_like(even)
    sheet = cv2.fillConvexPoly(np.zeros_like(even), cv2.convexHull(np.concatenate(outlines)), (1,))
    return np.asarray(cv2.erode(sheet, near))


def _darkness(gray: Image, smooth: Image, paper: Image, table: Rect) -> Image:
    """Shade and shadow drop out, and so does what is off the sheet. Light print on a dark band turns dark."""
    dimmest = np.full_like(paper, DIMMEST * np.quantile(_coarse(_coarse(paper)), 0.8))  # or grain would pass for ink
    dark = cv2.divide(cv2.subtract(paper, gray), cv2.max(paper, dimmest), scale=255)
    sheet, usual = _on_paper(_coarse(paper), table), cv2.medianBlur(_coarse(smooth), 5)
    dim = (usual < DARK_BAND * cv2.dilate(_coarse(paper), _kernel(3, 3))).astype(np.uint8)
    band = cv2.morphologyEx(dim & sheet, cv2.MORPH_OPEN, _kernel(4, 13))
    if band.any():
        ground = cv2.morphologyEx(smooth, cv2.MORPH_OPEN, _kernel(7, 7))
        inverted = cv2.divide(cv2.subtract(gray, ground), cv2.max(paper, dimmest), scale=255)
        cv2.copyTo(inverted, _fine(cv2.dilate(band, _kernel(3, 3)), gray), dark)
    grain = int(np.median(_coarse(dark)[sheet > 0])) if sheet.any() else 0
    return np.asarray(cv2.subtract(dark, np.full_like(dark, grain)) * _fine(sheet, gray))


def _rules(dark: Image, along: Image, across: Image) -> Image:
    """The darkness of long straight strokes; they may slope a little."""
    return np.asarray(cv2.morphologyEx(cv2.dilate(dark, across), cv2.MORPH_OPEN, along))


def _blots(ink: Image) -> list[Rect]:
    outlines, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = [] if tree is None else np.flatnonzero(tree[0, :, 3] < 0).tolist()
    return [Rect(x, y, x + w, y + h) for x, y, w, h in (cv2.boundingRect(outlines[index]) for index in outer)]


def _dotted_lines(blots: Sequence[Rect], shape: tuple[int, ...]) -> Image:
    """1 where flat specks follow each other."""
    specks = np.zeros(shape, np.uint8)
    for left, top, right, bottom in blots:
        if bottom - top < LOWEST:
            specks[max(top - 1, 0) : bottom + 1, left:right] = 1
    joined = cv2.morphologyEx(specks, cv2.MORPH_CLOSE, _kernel(1, DOT_GAP))
    return np.asarray(cv2.morphologyEx(joined, cv2.MORPH_OPEN, _kernel(1, 3 * DOT_GAP)))


class _Growing:
    """A phrase in the making, and where its last few blots stand."""

    def __init__(self, blot: Rect) -> None:
        self.blots: list[Rect] = []
        self.right = blot.right
        self.add(blot)

    def add(self, blot: Rect) -> None:
        self.blots.append(blot)
        last = self.blots[-4:]
        self.height = sorted([bottom - top for _, top, _, bottom in last])[len(last) // 2]
        self.middle = sorted([bottom + top for _, top, _, bottom in last])[len(last) // 2] / 2
        self.right = max(self.right, blot.right)


def _phrases(blots: Sequence[Rect]) -> tuple[Phrase, ...]:
    """Each blot joins the phrase on its left whose last blots stand most nearly at its own height."""
    phrases: list[_Growing] = []
    for blot in sorted(blots):
        best, least, height, middle = None, 1.0, blot.height, blot.middle
        for phrase in phrases:
            if -TALLEST / 2 < middle - phrase.middle < TALLEST / 2:
                off = abs(middle - phrase.middle) / (0.5 * max(height, phrase.height) + 2)
                if off < least and blot.left - phrase.right < WORD_GAP * max(min(height, phrase.height), 2 * LOWEST):
                    best, least = phrase, off
        if best:
            best.add(blot)
        elif len(phrases) < MOST_PHRASES:
            phrases.append(_Growing(blot))
    return _joined([phrase.blots for phrase in phrases])


def _joined(groups: Sequence[list[Rect]]) -> tuple[Phrase, ...]:
    """The pieces of a broken letter can lead a phrase astray, so that a second begins within it."""
    phrases: list[Phrase] = []
    for blots in groups:
        rect = around(blots)
        for index, phrase in enumerate(phrases):
            other = phrase.rect
            level = abs(rect.middle - other.middle) < 0.25 * min(rect.height, other.height)
            if (
                level
                and rect.left <= other.right
                and min(rect.height, other.height) > 0.6 * max(rect.height, other.height)
            ):
                phrases[index] = Phrase(tuple(sorted([*phrase.blots, *blots])))
                break
        else:
            phrases.append(Phrase(tuple(blots)))
    return tuple(phrases)


def find_writing(gray: Image, table: Rect) -> Writing:
    """`table` is where the deal table lies in the picture's frame, which tells the sheet from what it lies on."""
    smooth = cv2.blur(gray, (3, 3))
    paper = cv2.blur(cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, _kernel(WIDEST_STROKE, WIDEST_STROKE)), (3, 3))
    dark = _darkness(gray, smooth, paper, table)
    thin = cv2.morphologyEx(dark, cv2.MORPH_TOPHAT, _kernel(LOWEST + 1, 1))
    level = cv2.max(
        _rules(dark, _kernel(1, LEVEL_RULE), _kernel(5, 1)), _rules(thin, _kernel(1, THIN_RULE), _kernel(3, 1))
    )
    upright = _rules(dark, _kernel(UPRIGHT_RULE, 1), _kernel(1, 3))
    bare = cv2.addWeighted(dark, 1, cv2.max(level, upright), -RULE_SWELL, 0)
    dark = cv2.min(dark, cv2.morphologyEx(bare, cv2.MORPH_CLOSE, _kernel(9, 3)))  # mends the strokes that crossed one
    soft = cv2.GaussianBlur(dark, (3, 3), 0.7)
    ink = (soft > cv2.max(cv2.dilate(soft, _kernel(5, 5)) // 2, np.full_like(soft, FAINTEST))).astype(np.uint8)
    blots = _blots(ink)
    dotted = _dotted_lines(blots, ink.shape)
    letters = [blot for blot in blots if LOWEST <= blot.height <= TALLEST and blot.width * blot.height >= 3 * LOWEST]
    undotted = 1 - dotted
    return Writing(dark * undotted, ink & undotted, (level > FAINTEST // 2) | dotted, _phrases(letters), _coarse(paper))
