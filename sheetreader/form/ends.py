"""Where the deal rows begin and end: below the headings, and above Razem."""

import itertools
import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sheetreader.form.headings import likeness, read_words
from sheetreader.recognition.printed import LOW
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision import profiles
from sheetreader.vision.flat import Flat
from sheetreader.vision.profiles import Line
from sheetreader.vision.ruling import Ruling
from sheetreader.vision.text import cut_line, words_in
from sheetreader.vision.warp import Box, Image, Span, bounds, corners

_TOTAL = ("razem", "suma", "total", "lacznie", "wynik")
_GAME = re.compile(r"(partia|partii|gra|game) ?([1-5zl]|i{1,3}|iv)\b|\b([1-5zl]|i{1,3}) ?(partia|gra)")
ALIKE = 0.7  # the least likeness of a reading to one of these words
MOST_LABELS = 7  # lines that are read in search of Razem
# Lengths are in pitches of the rows.
OFF_CENTRE = 0.27  # how much further a band may reach below its label than above
LONGEST_WORD = 2.5
LOWEST_ROW = 0.55
HIGHEST_BAND = 1.3  # from the middle of a line of words to the rule above or below it
LABELS_UP, LABELS_DOWN = 6.0, 6.0  # where Razem is sought, from the last of the even lines
NEXT_LABEL = 2.2  # from one Razem to the next
ALIGNED = 0.1  # of two printed labels, one under the other


def rows_of(ruling: Ruling) -> list[Span]:
    pairs = itertools.pairwise(ruling.run.lines)
    return [(top.at + top.gap / 2, bottom.at - bottom.gap / 2) for top, bottom in pairs]


def header_and_rows(ruling: Ruling, words: Span) -> tuple[Span, list[Span]]:
    """The band of the headings, whose words stand at the heights `words`, and the rows below it."""
    pitch, middle = ruling.run.pitch, (words[0] + words[1]) / 2
    rows = [row for row in rows_of(ruling) if row[0] > middle]
    if rows and rows[0][1] - rows[0][0] < LOWEST_ROW * pitch:
        del rows[0]
    lines = [line.at for line in ruling.lines]
    above = [at for at in lines if middle - HIGHEST_BAND * pitch < at < words[0] + 1]
    while rows and (start := rows[0][0] - pitch) > words[1] - ALIGNED * pitch:
        ruled = any(abs(at - start) < 0.25 * pitch for at in lines)
        centred = bool(above) and abs(start + max(above) - 2 * middle) < 2 * ALIGNED * pitch
        if (
            above and not ruled and not centred and start < words[1] + 0.5 * pitch
        ):  # a tall header, not a row with a faded rule
            break
        rows.insert(0, (start, rows[0][1] - pitch))
    return (max(above, default=words[0] - 0.2 * pitch), rows[0][0] if rows else words[1]), rows


@dataclass(frozen=True)
class _Label:
    """A line of words to the left of the first pkt column."""

    words: list[Box]

    @property
    def box(self) -> Box:
        return bounds(np.array([corners(word) for word in self.words]))

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def middle(self) -> float:
        return (self.box[1] + self.box[3]) / 2


def _labels(ruling: Ruling, across: Span) -> list[_Label]:
    """From the top down."""
    pitch, end = ruling.run.pitch, ruling.run.span[1]
    words = words_in(ruling.flat, across, (end - LABELS_UP * pitch, end + LABELS_DOWN * pitch), pitch)
    labels: list[_Label] = []
    for left, top, right, bottom in sorted(words, key=lambda word: word[0] - word[2]):
        long_word = right - left > max(0.45 * pitch, 1.6 * (bottom - top))
        if long_word and not any(top < label.middle < bottom for label in labels):
            level = [word for word in words if word[1] < (top + bottom) / 2 < word[3]]
            labels.append(_Label([word for word in level if word[0] < right + pitch and word[2] > left - 0.5 * pitch]))
    return sorted(labels, key=lambda label: label.middle)


def _meaning(recognisers: Recognisers, gray: Image, ruling: Ruling, label: _Label) -> Literal["total", "game"] | None:
    line = cut_line(gray, ruling.flat.warp, label.words, (label.box[1], label.box[3]))
    words = [word.text for word in read_words(recognisers, line, LOW)]
    if _GAME.search(" ".join(words)):
        return "game"
    is_total = any(likeness(word[:7], _TOTAL) >= ALIKE or "razem" in word for word in words)
    return "total" if is_total and "120" not in "".join(words) else None  # a cheat sheet's "razem 120 oczek"


def _printed_alike(one: Box, other: Box, pitch: float) -> bool:
    """Players write "razem" into deal rows too, but not in line with the printed word."""
    left, top, right, bottom = np.subtract(one, other) / pitch
    return bool(min(abs(left), abs(right), abs(left + right) / 2) < 3 * ALIGNED and abs(top - bottom) < 2 * ALIGNED)


def _is_a_title(label: _Label, above: _Label, pitch: float) -> bool:
    """Such as that of the house rules: too long to be worth reading."""
    return label.width > max(above.width + pitch, LONGEST_WORD * pitch)


def _razem_labels(
    recognisers: Recognisers, gray: Image, ruling: Ruling, across: Span
) -> list[tuple[_Label, str | None]]:
    labels, pitch = _labels(ruling, across), ruling.run.pitch
    meanings: dict[int, str | None] = {}

    def is_razem(index: int) -> bool:
        if index not in meanings:
            meanings[index] = _meaning(recognisers, gray, ruling, labels[index])
        return meanings[index] is not None

    def follows(index: int) -> bool:
        return 0 < index < len(labels) and labels[index].middle - labels[index - 1].middle < NEXT_LABEL * pitch

    nearest = sorted(range(len(labels)), key=lambda index: abs(labels[index].middle - ruling.run.span[1] - 0.2 * pitch))
    last = next(filter(is_razem, nearest[:MOST_LABELS]), None)
    if last is None:
        return []
    while follows(last + 1) and not _is_a_title(labels[last + 1], labels[last], pitch) and is_razem(last + 1):
        last += 1
    first = last
    while follows(first) and _printed_alike(labels[first - 1].box, labels[first].box, pitch) and is_razem(first - 1):
        upper, lower = labels[first - 1].width, labels[first].width
        if meanings[first - 1] == "total" and abs(upper - lower) > 2 * ALIGNED * pitch:  # the same word in another hand
            break
        first -= 1
    return [(labels[index], meanings[index]) for index in range(first, last + 1)]


def _edge(lines: list[Line], start: float, end: float) -> float | None:
    """The first line from `start` to `end` that is not much weaker than the others there, as a stroke of writing is."""
    between = [line for line in lines if min(start, end) < line.at < max(start, end)]
    strong = [line.at for line in between if line.strength > 0.4 * max(line.strength for line in between)]
    return min(strong, key=lambda at: abs(at - start), default=None)


def _band_of(label: _Label, lines: list[Line], pitch: float) -> Span:
    clear = max(0.25 * pitch, (label.box[3] - label.box[1]) / 2 - 2)
    top = _edge(lines, label.middle - clear, label.middle - HIGHEST_BAND * pitch)
    top = label.middle - 0.55 * pitch if top is None else top
    mirrored = 2 * label.middle - top
    bottom = _edge(lines, label.middle + clear, mirrored + OFF_CENTRE * pitch)
    return top, mirrored if bottom is None else bottom


def _unread_razem(ruling: Ruling, across: Span, lines: list[Line]) -> list[Span]:
    """In a blurred photo Razem is the ruled band with a word in it that ends the table."""
    pitch, end = ruling.run.pitch, ruling.run.span[1]
    for label in _labels(ruling, across):
        top, bottom = _band_of(label, lines, pitch)
        lone_word = label.width < LONGEST_WORD * pitch and len(label.words) <= 2
        is_last = abs(top - end) < 0.2 * pitch or (abs(bottom - end) < 0.2 * pitch and bottom - top > 1.08 * pitch)
        if lone_word and is_last and any(line.at == bottom for line in lines):
            return [(top, bottom)]
    return []


def around_the_end(gray: Image, ruling: Ruling) -> Ruling:
    """The same rows in a view of their lower end, which reaches down to the last of several Razem rows."""
    pitch, end, warp = ruling.run.pitch, ruling.run.span[1], ruling.flat.warp
    left, _, right, _ = ruling.flat.box
    view = left, end - (LABELS_UP + HIGHEST_BAND) * pitch, right, end + (LABELS_DOWN + HIGHEST_BAND) * pitch
    return replace(ruling, flat=Flat(warp.flatten(gray, view), warp, view[0], view[1]))


def razem_rows(
    recognisers: Recognisers, gray: Image, ruling: Ruling, left: float, pkt: list[Span]
) -> tuple[list[Span], float | None]:
    """The rows of Razem, and where the deal rows end. Of rows for each game with a grand total under them, Razem is the
    total, or the games while that is empty."""
    flat, pitch, across = ruling.flat, ruling.run.pitch, (left, pkt[0][0])
    shown = [profiles.level_response(flat.picture[:, flat.columns((start + 3, end - 3))]) for start, end in pkt]
    lines = profiles.lines_in(np.hstack(shown), flat.top, cover=1)
    labels = _razem_labels(recognisers, gray, ruling, across)
    bands = [_band_of(label, lines, pitch) for label, _ in labels] or _unread_razem(ruling, across, lines)
    start = bands[0][0] if bands else None
    games = [band for band, (_, meaning) in zip(bands, labels, strict=False) if meaning == "game"]
    if games and games[-1] != bands[-1]:
        inner = bands[-1][0] + 4, bands[-1][1] - 4
        filled = any(words_in(flat, (a + 4, b - 4), inner, pitch) for a, b in pkt)
        bands = bands[-1:] if filled else games
    return bands, start


def down_to(rows: list[Span], end: float, pitch: float) -> list[Span]:
    """The rows above `end`, and those that fit between them and it, whose rules were not seen."""
    rows = [row for row in rows if row[1] < end + 0.35 * pitch]
    while rows and rows[-1][1] + pitch < end + 0.25 * pitch:
        rows.append((rows[-1][0] + pitch, min(rows[-1][1] + pitch, end)))
    return rows
