"""Reads a line of words, and tells which of them are the headings oczka, meld. and pkt."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from sheetreader.model.reading import Role
from sheetreader.recognition import ctc
from sheetreader.recognition.printed import HEIGHT, STRIDE
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.ink.words import TextLine
from sheetreader.vision.warp import Span

_WORDS: dict[Role, tuple[str, ...]] = {
    "oczka": ("oczka", "oczek", "lewy", "tricks", "cards", "points"),
    "meld": ("meld", "meldunki", "meldunek", "melds"),
    "pkt": ("pkt", "punkty", "pts", "game"),
}
_ALPHABET = "_abcdefghijklmnopqrstuvwxyz0123456789 "
_LOOKALIKES = (("0", "o"), ("2", "z"), ("1", "l"), ("ł", "l"), ("ą", "a"), ("ę", "e"), ("ó", "o"))
_WALLS = ("i", "l", "j")  # what a broken rule between two headings is read as
_ROUND = str.maketrans("aceni", "oooml")
BLURRED_COST = 0.12  # of a likeness that holds only with round letters taken for one
ALIKE = 0.66  # the least likeness of a reading to its word
WORD_SPACE, SAME_HEADING = 0.25, 1.0  # pitches between the words of one heading: any, and two of one meaning
MOST_LINE = 2600  # pixels of a line that is worth reading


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


def read_words(recognisers: Recognisers, line: TextLine, height: int = HEIGHT) -> list[Word]:
    """The words of a line in plain small letters, each with its place. A lower `height` is quicker."""
    if line.picture.shape[1] > MOST_LINE:
        return []
    frames = recognisers.printed.frames(line.picture, _ALPHABET, _LOOKALIKES, height)
    letters, times = ctc.best_path(frames)
    columns = (times + 0.5) * STRIDE * len(line.picture) / height
    words = []
    for start, end in line.pieces:
        inside = (start <= columns) & (columns < end)
        own_times, own_columns = times[inside], columns[inside]
        for found in re.finditer(r"\S+", "".join(_ALPHABET[letter] for letter in letters[inside])):
            reach = own_columns[found.start()] - STRIDE, own_columns[found.end() - 1] + STRIDE
            left, right = line.places[np.clip(reach, start, end - 1).astype(int)].tolist()
            sureness = float(frames[own_times[found.start() : found.end()]].max(1).mean())
            words.append(Word(found[0], (left, right), sureness))
    return words


def likeness(text: str, words: tuple[str, ...]) -> float:
    """In a blur, round letters pass for each other. A mere scrap of a word is like none."""
    words = tuple(word for word in words if len(text) > len(word) / 2) or ("",)
    sharp = max(SequenceMatcher(None, text, word).ratio() for word in words)
    blurred = max(SequenceMatcher(None, text.translate(_ROUND), word.translate(_ROUND)).ratio() for word in words)
    return max(sharp, blurred - BLURRED_COST)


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
