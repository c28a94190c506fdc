"""Ranks the lines of words near the top of the rows by how much they look like the headings, before any is read."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sheetreader.form.table.deal_table import box
from sheetreader.model.reading import COLUMNS, ROLES
from sheetreader.vision.ink.words import TextLine, cut_line, words_in
from sheetreader.vision.tables.ruling import Ruling
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Box, Image, Span

# Lengths are in pitches of the rows, and places are counted down from the first of the even lines.
SOUGHT, USUAL = (-3, 9), (-1, 2)  # where the headings may stand, and where they mostly do
WRITTEN_WORD, TALLEST_WORD = 0.4, 1.1  # heights: the least of a written heading, and the most of any
SAME_SHIFT = 0.25
LEVEL = 0.45  # of a word's height, by which its middle may differ from its neighbour's
SHIFTS = (0.15, 0.62)  # from one player's columns to the other's, in widths of the table
PROSE = 0.65  # the share of the table's width that the words of a sentence fill
LONG_WORD = 1.7  # of its own height
RULE = 0.5  # of the strength of the rows' rules
# Against 1 for each word that comes again for the other player:
RULED_GAIN, LONG_WORD_GAIN, PROSE_COST, DISTANCE_COST, LACKING_WORD_COST = 0.7, 0.3, 1.0, 0.2, 0.3


@dataclass(frozen=True)
class HeaderLine:
    """A line of words that may be the headings."""

    ruling: Ruling  # turned so that the line is at its top
    words: list[Box]
    down: Span
    repeats: float  # how many of its words come again for the other player, up to 3
    promise: float  # against the other lines

    def picture(self, gray: Image) -> TextLine:
        return cut_line(gray, self.ruling.flat.warp, self.words, self.down)


def _level_groups(words: list[Box]) -> Iterator[list[Box]]:
    """The words that stand side by side, the fullest line first."""
    while words:
        _, tops, _, bottoms = np.array(words).T
        middles, heights = (tops + bottoms) / 2, bottoms - tops
        level = np.abs(middles - middles[:, None]) < LEVEL * np.minimum(heights, heights[:, None])
        members = level[level.sum(1).argmax()]
        if members.sum() < len(ROLES):
            return
        yield [word for word, member in zip(words, members, strict=True) if member]
        words = [word for word, member in zip(words, members, strict=True) if not member]


def _repeats(words: list[Box], width: float, pitch: float) -> float:
    """How many words have one of their own size at one and the same distance to their right."""
    left, top, right, bottom = np.array(words).T
    middle, length = (left + right) / 2, right - left
    shift = middle - middle[:, None]
    unlike_length = np.abs(np.log(length / length[:, None]))
    unlike_height = (np.abs(top - top[:, None]) + np.abs(bottom - bottom[:, None])) / pitch
    is_word = length > 1.1 * (bottom - top)
    pairs = (shift > SHIFTS[0] * width) & (shift < SHIFTS[1] * width) & is_word
    shifts, likeness = shift[pairs], np.exp(-2 * (unlike_length + unlike_height)[pairs])
    together = likeness * np.exp(-(((shifts - shifts[:, None]) / (SAME_SHIFT * pitch)) ** 2))
    return float(np.sort(together, axis=1)[:, -len(ROLES) :].sum(1).max(initial=0))


def _setting(ruling: Ruling, line: list[Box], middle: float) -> float:
    """What speaks for and against a line, apart from its repeats."""
    pitch, width = ruling.run.pitch, ruling.across[1] - ruling.across[0]
    rules = [rule.at for rule in ruling.lines if rule.strength > RULE * ruling.run.strength]
    ruled = any(0 < middle - at < pitch for at in rules) and any(0 < at - middle < pitch for at in rules)
    prose = sum(right - left for left, _, right, _ in line) > PROSE * width
    place = (middle - ruling.run.span[0]) / pitch
    cost = DISTANCE_COST * max(USUAL[0] - place, place - USUAL[1], 0)
    cost += LACKING_WORD_COST * max(len(COLUMNS) - len(line), 0)
    if USUAL[0] < place < USUAL[1]:  # written headings repeat poorly, but are longer than numbers
        lefts, tops, rights, bottoms = np.array(line).T
        long_words = (rights - lefts > LONG_WORD * (bottoms - tops)) & (bottoms - tops > WRITTEN_WORD * pitch)
        cost -= LONG_WORD_GAIN * min(int(long_words.sum()), len(COLUMNS))
    if ruled:
        return RULED_GAIN - cost
    return -cost - PROSE_COST if prose else -cost


def header_lines(view: MappedView, ruling: Ruling) -> Iterator[HeaderLine]:
    pitch, (first, last) = ruling.run.pitch, ruling.run.span
    zone = first + SOUGHT[0] * pitch, min(first + SOUGHT[1] * pitch, last - 3 * pitch)
    words = words_in(view, ruling.flat.warp, box(ruling.across, zone), pitch)
    low_words = [word for word in words if word[3] - word[1] < min(TALLEST_WORD * pitch, 1.25 * (word[2] - word[0]))]
    for line in _level_groups(low_words):
        _, tops, _, bottoms = np.array(line).T
        down = float(np.quantile(tops, 0.25)), float(np.quantile(bottoms, 0.75))
        middle = (down[0] + down[1]) / 2
        repeats = _repeats(line, ruling.across[1] - ruling.across[0], pitch)
        all_there = sorted(word for word in words if word[1] < middle < word[3]) or line
        yield HeaderLine(ruling, all_there, down, repeats, repeats + _setting(ruling, line, middle))
