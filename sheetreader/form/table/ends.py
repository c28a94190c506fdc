"""Where the deal rows begin and end: below the headings, and above Razem."""

import itertools
import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sheetreader.form.table.deal_table import box
from sheetreader.form.table.headings import likeness, read_words
from sheetreader.recognition.printed import LOW
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.ink.words import cut_line, words_in
from sheetreader.vision.tables import profiles
from sheetreader.vision.tables.profiles import Line
from sheetreader.vision.tables.ruling import Ruling
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Box, Span, bounds, corners, grown

_TOTAL = ("razem", "suma", "total", "lacznie", "wynik")
_GAME = re.compile(r"(partia|partii|gra|game) ?([1-5zl]|i{1,3}|iv)\b|\b([1-5zl]|i{1,3}) ?(partia|gra)")
ALIKE = 0.7  # the least likeness of a reading to one of these words
MOST_LABELS = 9  # lines that are read in search of Razem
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


def _labels(view: MappedView, ruling: Ruling, across: Span) -> list[_Label]:
    """From the top down."""
    pitch, end = ruling.run.pitch, ruling.run.span[1]
    zone = across[0], end - LABELS_UP * pitch, across[1], end + LABELS_DOWN * pitch
    words = words_in(view, ruling.flat.warp, zone, pitch)
    labels: list[_Label] = []
    for left, top, right, bottom in sorted(words, key=lambda word: word[0] - word[2]):
        long_word = right - left > max(0.45 * pitch, 1.6 * (bottom - top))
        if long_word and not any(top < label.middle < bottom for label in labels):
            level = [word for word in words if word[1] < (top + bottom) / 2 < word[3]]
            labels.append(_Label([word for word in level if word[0] < right + pitch and word[2] > left - 0.5 * pitch]))
    return sorted(labels, key=lambda label: label.middle)


def _meaning(
    recognisers: Recognisers, view: MappedView, ruling: Ruling, label: _Label
) -> Literal["total", "game"] | None:
    line = cut_line(view.front, ruling.flat.warp, label.words, (label.box[1], label.box[3]))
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
    recognisers: Recognisers, view: MappedView, ruling: Ruling, across: Span
) -> list[tuple[_Label, str | None]]:
    labels, pitch = _labels(view, ruling, across), ruling.run.pitch
    meanings: dict[int, str | None] = {}

    def is_razem(index: int) -> bool:
        if index not in meanings:
            meanings[index] = _meaning(recognisers, view, ruling, labels[index])
        return meanings[index] is not None

    def follows(index: int) -> bool:
        return 0 < index < len(labels) and labels[index].middle - labels[index - 1].middle < NEXT_LABEL * pitch

    def oddness(index: int) -> float:
        """Razem is mostly one word, just under the even rows."""
        label = labels[index]
        return abs((label.middle - ruling.run.span[1]) / pitch - 0.2) + max(label.width / pitch - LONGEST_WORD, 0)

    nearest = sorted(range(len(labels)), key=oddness)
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


def _bands_of(labels: list[_Label], lines: list[Line], pitch: float) -> list[Span]:
    """Two labels with no rule between them part halfway."""
    bands = [_band_of(label, lines, pitch) for label in labels]
    for index, (upper, lower) in enumerate(itertools.pairwise(labels)):
        if bands[index][1] > bands[index + 1][0]:
            halfway = (upper.middle + lower.middle) / 2
            bands[index : index + 2] = (bands[index][0], halfway), (halfway, bands[index + 1][1])
    return bands


def _unread_razem(view: MappedView, ruling: Ruling, across: Span, lines: list[Line]) -> list[Span]:
    """In a blurred photo Razem is the ruled band with a word in it that ends the table."""
    pitch, end = ruling.run.pitch, ruling.run.span[1]
    for label in _labels(view, ruling, across):
        top, bottom = _band_of(label, lines, pitch)
        lone_word = label.width < LONGEST_WORD * pitch and len(label.words) <= 2
        is_last = abs(top - end) < 0.2 * pitch or (abs(bottom - end) < 0.2 * pitch and bottom - top > 1.08 * pitch)
        if lone_word and is_last and any(line.at == bottom for line in lines):
            return [(top, bottom)]
    return []


def _lines_under(view: MappedView, ruling: Ruling, columns: list[Span]) -> list[Line]:
    """Those that run through all these columns about the rows' lower end, down to the last of several Razem rows."""
    pitch, end = ruling.run.pitch, ruling.run.span[1]
    top, bottom = end - (LABELS_UP + HIGHEST_BAND) * pitch, end + (LABELS_DOWN + HIGHEST_BAND) * pitch
    pictures = [ruling.flat.warp.flatten(view.rules, (left + 3, top, right - 3, bottom)) for left, right in columns]
    return profiles.lines_in(np.hstack([profiles.level_response(picture) for picture in pictures]), top, cover=1)


class Razem(NamedTuple):
    rows: list[Span]
    top: float | None  # where the deal rows end
    label_end: float  # the x to which its word reaches


def razem_rows(recognisers: Recognisers, view: MappedView, ruling: Ruling, left: float, pkt: list[Span]) -> Razem:
    """Of rows for each game with a grand total under them, Razem is the total, or the games while that is empty."""
    pitch, across = ruling.run.pitch, (left, pkt[0][0])
    lines = _lines_under(view, ruling, pkt)
    labels = _razem_labels(recognisers, view, ruling, across)
    bands = _bands_of([label for label, _ in labels], lines, pitch) or _unread_razem(view, ruling, across, lines)
    start = bands[0][0] if bands else None
    games = [band for band, (_, meaning) in zip(bands, labels, strict=False) if meaning == "game"]
    if games and games[-1] != bands[-1]:
        totals = [grown(box(column, bands[-1]), -4) for column in pkt]
        filled = any(words_in(view, ruling.flat.warp, total, pitch) for total in totals)
        bands = bands[-1:] if filled else games
    return Razem(bands, start, max((min(label.words)[2] for label, _ in labels), default=left))


def down_to(rows: list[Span], end: float, pitch: float) -> list[Span]:
    """The rows above `end`, and those that fit between them and it, whose rules were not seen."""
    rows = [row for row in rows if row[1] < end + 0.35 * pitch]
    while rows and rows[-1][1] + pitch < end + 0.25 * pitch:
        rows.append((rows[-1][0] + pitch, min(rows[-1][1] + pitch, end)))
    return rows
