"""Finds the line of headings, and reads which of its words are oczka, meld. and pkt."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from sheetreader.model.reading import Role
from sheetreader.recognition.printed import HEIGHT, STRIDE
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.ruling import Ruling
from sheetreader.vision.text import TextLine, cut_line, words_in
from sheetreader.vision.warp import Box, Image, Span

_WORDS: dict[Role, tuple[str, ...]] = {
    "oczka": ("oczka", "oczek", "lewy", "tricks", "cards", "points"),
    "meld": ("meld", "meldunki", "meldunek", "melds"),
    "pkt": ("pkt", "punkty", "pts", "game"),
}
_ALPHABET = "_abcdefghijklmnopqrstuvwxyz0123456789 "
_LOOKALIKES = (("0", "o"), ("2", "z"), ("1", "l"), ("ł", "l"), ("ą", "a"), ("ę", "e"), ("ó", "o"))
_WALLS = ("i", "l", "j")  # what a broken rule between two headings is read as
_ROUND = str.maketrans("aceni", "oooml")
ALIKE = 0.66  # the least likeness of a reading to its word
ROWS_ABOVE, ROWS_INTO = 3.0, 9  # where the headings are sought, in pitches from the first of the even lines
WORD_SPACE, SAME_HEADING = 0.25, 1.0  # pitches between the words of one heading: any, and two of one meaning
SHIFTS = (0.15, 0.62)  # from one player's columns to the other's, in widths of the table
MOST_LINE = 2600  # pixels of a line that is worth reading


@dataclass(frozen=True)
class HeaderLine:
    """A line of words that may be the headings."""

    ruling: Ruling  # turned so that the line is at its top
    words: list[Box]
    down: Span
    repeats: float  # how many of its words come again for the other player, up to 3
    promise: float  # against the other lines


@dataclass(frozen=True)
class Word:
    text: str
    span: Span
    sureness: float


@dataclass(frozen=True)
class Heading:
    role: Role
    span: Span

    @property
    def middle(self) -> float:
        return (self.span[0] + self.span[1]) / 2


def _repeats(words: list[Box], width: float, pitch: float) -> float:
    left, top, right, bottom = np.array(words).T
    middle, size = (left + right) / 2, right - left
    shift = middle - middle[:, None]
    unlike = (
        np.abs(np.log(size / size[:, None])) + (np.abs(top - top[:, None]) + np.abs(bottom - bottom[:, None])) / pitch
    )
    first, second = np.nonzero(
        (shift > SHIFTS[0] * width) & (shift < SHIFTS[1] * width) & (size > 1.1 * (bottom - top))
    )
    shifts, likeness = shift[first, second], np.exp(-2 * unlike[first, second])
    together = likeness * np.exp(-(((shifts - shifts[:, None]) / (0.25 * pitch)) ** 2))
    return float(np.sort(together, axis=1)[:, -3:].sum(1).max(initial=0))


def header_lines(ruling: Ruling) -> list[HeaderLine]:
    """The lines of words near the top of the rows."""
    pitch, (top, bottom) = ruling.run.pitch, ruling.run.span
    zone = top - ROWS_ABOVE * pitch, min(top + ROWS_INTO * pitch, bottom - 3 * pitch)
    words = words_in(ruling.flat, ruling.across, zone, pitch)
    left = [word for word in words if word[3] - word[1] < 1.1 * pitch and word[2] - word[0] > 0.8 * (word[3] - word[1])]
    rules = [line.at for line in ruling.lines if line.strength > 0.5 * ruling.run.strength]
    found = []
    while len(left) >= 3:
        _, tops, _, bottoms = np.array(left).T
        middles, heights = (tops + bottoms) / 2, bottoms - tops
        level = np.abs(middles - middles[:, None]) < 0.45 * np.minimum(heights, heights[:, None])
        members = level[level.sum(1).argmax()]
        if members.sum() < 3:
            break
        line = [word for word, member in zip(left, members, strict=True) if member]
        left = [word for word, member in zip(left, members, strict=True) if not member]
        down = float(np.quantile(tops[members], 0.25)), float(np.quantile(bottoms[members], 0.75))
        middle = (down[0] + down[1]) / 2
        repeats = _repeats(line, ruling.across[1] - ruling.across[0], pitch)
        distance = max(top - pitch - middle, middle - top - 2 * pitch, 0) / pitch
        prose = sum(word[2] - word[0] for word in line) / (ruling.across[1] - ruling.across[0]) > 0.65
        ruled = any(0 < middle - at < pitch for at in rules) and any(0 < at - middle < pitch for at in rules)
        promise = repeats + 0.7 * ruled - 0.2 * distance - 0.3 * abs(min(len(line) - 6, 0)) - (prose and not ruled)
        found.append(
            HeaderLine(ruling, sorted(w for w in words if w[1] < middle < w[3]) or line, down, repeats, promise)
        )
    return found


def read_words(recognisers: Recognisers, line: TextLine, height: int = HEIGHT) -> list[Word]:
    """The words of a line in plain small letters, each with its place. A lower `height` is quicker."""
    if line.picture.shape[1] > MOST_LINE:
        return []
    frames = recognisers.printed.frames(line.picture, _ALPHABET, _LOOKALIKES, height)
    stride = STRIDE * len(line.picture) / height
    path = frames.argmax(1)
    times = np.flatnonzero((path != 0) & (np.diff(path, prepend=0) != 0))
    columns = np.minimum(((times + 0.5) * stride).astype(int), len(line.places) - 1)
    jumps = np.flatnonzero(np.diff(line.places) > 3 * np.quantile(np.diff(line.places), 0.8))
    pieces = np.searchsorted(jumps, columns)
    words = []
    for piece in dict.fromkeys(pieces.tolist()):
        own = np.flatnonzero(pieces == piece)
        for found in re.finditer(r"\S+", "".join(_ALPHABET[c] for c in path[times[own]])):
            letters = own[found.start() : found.end()]
            reach = np.clip(columns[letters[[0, -1]]] + [-STRIDE, STRIDE], 0, len(line.places) - 1)
            first = jumps[piece - 1] + 1 if piece else 0
            last = jumps[piece] if piece < len(jumps) else len(line.places) - 1
            start, end = line.places[np.clip(reach, first, last)].tolist()
            words.append(Word(found[0], (start, end), float(frames[times[letters]].max(1).mean())))
    return words


def likeness(text: str, words: tuple[str, ...]) -> float:
    """In a blur, round letters pass for each other. A mere scrap of a word is like none."""
    words = tuple(word for word in words if len(text) > len(word) / 2) or ("",)
    sharp = max(SequenceMatcher(None, text, word).ratio() for word in words)
    blurred = max(SequenceMatcher(None, text.translate(_ROUND), word.translate(_ROUND)).ratio() for word in words)
    return max(sharp, blurred - 0.12)


def _headings_in(word: Word) -> list[Heading]:
    """Usually one or none; headings that crowd each other are read as one word."""
    best, role = max((likeness(word.text, words), role) for role, words in _WORDS.items())
    usual = [(role, word.text.find(words[0]), len(words[0])) for role, words in _WORDS.items()]
    inside = sorted((start, length, role) for role, start, length in usual if start >= 0)
    if best >= ALIKE and len(inside) < 2:
        return [Heading(role, word.span)]
    letter = (word.span[1] - word.span[0]) / len(word.text)
    return [
        Heading(role, (word.span[0] + start * letter, word.span[0] + (start + length) * letter))
        for start, length, role in inside
    ]


def headings_among(words: list[Word], pitch: float) -> list[Heading]:
    """From left to right. Of "oczka z lew" or "punkty partii", the first word tells."""
    found: list[Heading] = []
    for word in (word for word in words if word.text not in _WALLS):
        own = _headings_in(word)
        gap = (word.span[0] - found[-1].span[1]) / pitch if found else np.inf
        goes_on = gap < SAME_HEADING and own[0].role == found[-1].role if own else gap < WORD_SPACE
        if goes_on:
            found[-1] = Heading(found[-1].role, (found[-1].span[0], word.span[1]))
        else:
            found += own
    return found


def line_picture(gray: Image, line: HeaderLine) -> TextLine:
    return cut_line(gray, line.ruling.flat.warp, line.words, line.down)
