"""Finds the phrases in a flattened picture of paper, printed or written, and the lines that are there to write on.

Lengths are pixels of a picture in which small print has capitals of about 14.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from sheetreader.vision.page_map import CLAIMED, SHOWN, PageMap, Plane, claimed, paper, times
from sheetreader.vision.warp import Image

WIDEST_STROKE = 23  # as of a tick box that is filled in
FAINTEST = 22  # darkness, of 255, below which there is only paper
DARK_BAND = 0.68  # of the lightest thing near it: a ground on which the print is light
COARSE = 4  # pixels to one, where only the ground matters
DRAWN_LINE = 151  # a straight stroke of this length is there to write on, or frames something
COVERED = 0.05  # the share of a rectangle on which something may lie
LOWEST, TALLEST = 6, 80  # of a letter
WORD_GAP = 3.2  # small letters' heights; a wider gap ends a phrase
DOT_GAP = 9  # between the dots of a dotted line
LARGEST_CORNER = 30  # of a rounded frame
MOST_PHRASES = 300
STANDING = 0.3  # of the blots, at least, end on the base; the others have a descender
STEEPEST = 0.03
FIRST_WORDS = 6  # blots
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
    written: frozenset[Rect] = field(compare=False)  # the blots of its picture that are mostly pencil

    def of(self, blots: Iterable[Rect]) -> "Phrase":
        """Another phrase in the same picture."""
        return Phrase(tuple(blots), self.written)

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
        usual = _quantile((blot.height for blot in letters[:FIRST_WORDS]), 0.6)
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
    def by_hand(self) -> bool:
        """Whether its first words are written. An answer in pencil may follow a printed label."""
        first = self._letters[:FIRST_WORDS]
        return sum(blot.width for blot in first if blot in self.written) > sum(blot.width for blot in first) / 2

    def middle(self, x: float) -> float:
        return self.base(x) - self.size / 2


@dataclass(frozen=True)
class Writing:
    dark: Image  # uint8 (rows, columns): how much darker than the paper, without the rules
    ink: Image  # uint8, 1 where `dark` is a stroke
    rules: Image  # uint8, 1 on level rules
    phrases: tuple[Phrase, ...]  # from left to right
    covered: Image  # uint8, 1 where something lies on the paper
    pencil: Image  # uint8, 1 where the map sees a hand's stroke

    def crop(self, image: Image, rect: Rect) -> Image:
        """A part of one of its images; what lies beyond the edge is 0."""
        part = np.zeros((max(rect.height, 1), max(rect.width, 1)), np.uint8)
        left, top = max(rect.left, 0), max(rect.top, 0)
        seen = image[top : max(rect.bottom, 0), left : max(rect.right, 0)]
        part[top - rect.top :, left - rect.left :][: seen.shape[0], : seen.shape[1]] = seen
        return part

    def is_covered(self, rect: Rect) -> bool:
        """Whether something like a pencil or a finger lies on a part of the rectangle."""
        return bool(self.crop(self.covered, rect).mean() > COVERED)

    def ruled_above(self, rect: Rect, top: int) -> bool:
        """Whether a rule passes between something and the level `top` above it."""
        between = Rect(rect.left, top, rect.right, rect.top)
        return between.height > 0 and bool(self.crop(self.rules, between).any(0).mean() > 0.9)


def _kernel(rows: int, columns: int) -> Image:
    return np.ones((rows, columns), np.uint8)


def _coarse(image: Image) -> Image:
    return np.ascontiguousarray(image[COARSE // 2 :: COARSE, COARSE // 2 :: COARSE])


def _darkness(gray: Image) -> Image:
    """Shade and shadow drop out. Light print on a dark band turns dark."""
    light, smooth = cv2.blur(paper(gray, WIDEST_STROKE), (3, 3)), cv2.blur(gray, (3, 3))
    depth = cv2.subtract(light, gray)
    dim = cv2.medianBlur(_coarse(smooth), 5) < DARK_BAND * cv2.dilate(_coarse(light), _kernel(3, 3))
    band = cv2.morphologyEx(dim.astype(np.uint8), cv2.MORPH_OPEN, _kernel(4, 13))
    if band.any():
        band = cv2.resize(cv2.dilate(band, _kernel(3, 3)), gray.shape[::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(cv2.subtract(gray, cv2.morphologyEx(smooth, cv2.MORPH_OPEN, _kernel(7, 7))), band, depth)
    dark = cv2.divide(depth, light, scale=255)
    return cv2.subtract(dark, np.full_like(dark, np.median(_coarse(dark))))  # the paper's grain


def _level_rules(rule: Image, pencil: Image) -> Image:
    """1 on those that are printed, dotted or not, and on those that someone drew."""
    lines = (cv2.add(rule, pencil) > SHOWN).astype(np.uint8)  # the map may waver between the two
    printed = cv2.morphologyEx(lines & (rule > CLAIMED), cv2.MORPH_CLOSE, _kernel(1, DOT_GAP))
    drawn = cv2.dilate(lines, _kernel(3, 1))
    return cv2.max(
        cv2.morphologyEx(printed, cv2.MORPH_OPEN, _kernel(1, 3 * DOT_GAP)),
        cv2.morphologyEx(drawn, cv2.MORPH_OPEN, _kernel(1, DRAWN_LINE)),
    )


def _signs(page: PageMap, rules: Image) -> Image:
    """The map's signs without what it suspects of them on a rule. A stroke that crosses a level one stays whole."""
    signs, rule = page.signs.pixels, page.rule.pixels
    off_rules = signs * (1 - cv2.dilate(rules, _kernel(3, 3))) * (signs > rule // 2)
    return cv2.min(signs, cv2.morphologyEx(off_rules, cv2.MORPH_CLOSE, _kernel(11, 1)))


def _blots(ink: Image) -> list[Rect]:
    outlines, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = [] if tree is None else np.flatnonzero(tree[0, :, 3] < 0).tolist()
    return [Rect(x, y, x + w, y + h) for x, y, w, h in (cv2.boundingRect(outlines[index]) for index in outer)]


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


def _phrases(blots: Sequence[Rect], written: frozenset[Rect]) -> tuple[Phrase, ...]:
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
    return _joined([phrase.blots for phrase in phrases], written)


def _joined(groups: Sequence[list[Rect]], written: frozenset[Rect]) -> tuple[Phrase, ...]:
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
                phrases[index] = phrase.of(sorted([*phrase.blots, *blots]))
                break
        else:
            phrases.append(Phrase(tuple(blots), written))
    return tuple(phrases)


def _dotted_lines(blots: Sequence[Rect], shape: tuple[int, ...]) -> Image:
    """1 on rows of dots. The map takes a short one for full stops."""
    dots = np.zeros(shape, np.uint8)
    for blot in blots:
        dots[blot.top - 1 : blot.bottom + 1, blot.left : blot.right] |= blot.height < LOWEST
    joined = cv2.morphologyEx(dots, cv2.MORPH_CLOSE, _kernel(1, DOT_GAP))
    return cv2.morphologyEx(joined, cv2.MORPH_OPEN, _kernel(1, 5 * DOT_GAP))


def _may_be_a_letter(blot: Rect) -> bool:
    return LOWEST <= blot.height <= TALLEST and blot.width * blot.height >= 3 * LOWEST


def _outweighs(one: Plane, other: Plane, blot: Rect) -> bool:
    area = np.s_[blot.top : blot.bottom, blot.left : blot.right]
    return bool(one.pixels[area].sum() > other.pixels[area].sum())


def _is_a_sign(page: PageMap, blot: Rect) -> bool:
    """The grain of the table looks a little like one."""
    strongest = page.signs.pixels[blot.top : blot.bottom, blot.left : blot.right].max()
    return bool(strongest > SHOWN) and all(_outweighs(page.signs, other, blot) for other in (page.rule, page.cover))


def _is_a_corner(level: Image, upright: Image, blot: Rect) -> bool:
    """The round one of a frame is drawn like a stroke. A level and an upright rule both end at it."""
    left, top, right, bottom = blot.grown(DOT_GAP)
    area = np.s_[max(top, 0) : bottom, max(left, 0) : right]
    ends = (along.any() and not along.all() for along in (level[area].any(0), upright[area].any(1)))
    return max(blot.width, blot.height) < LARGEST_CORNER and all(ends)


def find_writing(gray: Image, page: PageMap) -> Writing:
    """`page` is the map of this very picture."""
    rules = _level_rules(page.rule.pixels, page.pencil.pixels)
    upright = cv2.transpose(_level_rules(cv2.transpose(page.rule.pixels), cv2.transpose(page.pencil.pixels)))
    dark = times(_darkness(gray), claimed(_signs(page, rules | upright)))
    soft = cv2.GaussianBlur(dark, (3, 3), 0.7)
    ink = (soft > cv2.max(cv2.dilate(soft, _kernel(5, 5)) // 2, np.full_like(soft, FAINTEST))).astype(np.uint8)
    blots = _blots(ink)
    dotted = _dotted_lines(blots, ink.shape)
    ink, rules = ink & ~dotted, rules | dotted
    blots = [blot for blot in blots if _may_be_a_letter(blot) and _is_a_sign(page, blot)]
    blots = [blot for blot in blots if not _is_a_corner(rules, upright, blot)]
    written = frozenset(blot for blot in blots if _outweighs(page.pencil, page.text, blot))
    covered, pencil = ((plane.pixels > SHOWN).astype(np.uint8) for plane in (page.cover, page.pencil))
    return Writing(dark, ink, rules, _phrases(blots, written), covered, pencil)
