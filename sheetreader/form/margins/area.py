"""A part of the sheet beside the deal table, flattened, with its phrases, which are read when they are asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.names import plain
from sheetreader.model.reading import Quad
from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import Patch
from sheetreader.recognition.printed import STRIDE
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.ink.writing import Phrase, Rect, around, find_writing
from sheetreader.vision.runs import runs
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Box, Image, corners

TABLE_PIXELS = 1200  # across the table, at which 8 pt print is legible
SMALLEST = 32  # pixels of a side of the picture, even where the photo shows none of it
ABOVE, BELOW = 1.3, 0.4  # capitals' heights from the letters' base, between which a phrase is read
WIDEST_GAP = 0.6  # capitals' heights; wider gaps are closed up, since reading costs by the width
GLANCE, CLOSE_LOOK = (24, 16.5), (40, 23.0)  # pixels: of the line's height, and of width for a capital's height
PLAIN = 0.9  # the probability of a character that needs no second look
STROKE_PIXELS = 7  # the least that the recogniser needs for each upright stroke
_ALPHABET = "_abcdefghijklmnopqrstuvwxyz0123456789 :?,.()/+-#@"
_ALIASES = (
    *((char, plain(char)) for char in "ąćęłńóśźżĄĆĘŁŃÓŚŹŻáéíúýäöüčěřšž"),
    *((char, "#") for char in "□☐☑☒[]"),
    *zip("①②③⑦⑪;\N{FULLWIDTH COLON}", "1237@::", strict=True),
    ("_", ""),
)


@dataclass(frozen=True)
class Text:
    """A stretch of a phrase, in lower-case letters without accents. "#" is a tick box that was read as one."""

    phrase: Phrase
    string: str
    xs: tuple[float, ...]  # the middle of each character
    left: float
    right: float
    sure: bool = True  # whether every character was plain to read

    def cut(self, at: int) -> float:
        """The x between a character and the one before it, in the widest gap that there is."""
        before = next((i for i in reversed(range(at)) if self.string[i] != " "), None)
        after = next((i for i in range(at, len(self.string)) if self.string[i] != " "), None)
        if before is None or after is None:
            return self.left if before is None else self.right
        return (self.xs[before] + self.xs[after]) / 2

    def between(self, left: float, right: float) -> "Text":
        kept = [i for i, x in enumerate(self.xs) if left <= x < right]
        string, xs = "".join(self.string[i] for i in kept), tuple(self.xs[i] for i in kept)
        return Text(self.phrase, string, xs, max(left, self.left), min(right, self.right))

    @property
    def blots(self) -> list[Rect]:
        return [blot for blot in self.phrase.blots if self.left <= blot.centre < self.right]

    def band(self, left: float, right: float) -> Rect:
        """From the capitals' top to the letters' base."""
        base = self.phrase.base((left + right) / 2)
        return Rect(round(left), round(base - self.phrase.size), max(round(right), round(left) + 1), round(base))

    def word(self, start: int, end: int) -> Rect:
        half = 0.35 * self.phrase.size
        return self.band(self.xs[start] - half, self.xs[end - 1] + half)


def _within_photo(view: MappedView, table: DealTable, box: Box) -> Box:
    """The part of `box` that the photo shows."""
    xs, ys = np.linspace(box[0], box[2], 25), np.linspace(box[1], box[3], 25)
    points = table.warp.to_photo(np.stack(np.meshgrid(xs, ys), -1))
    seen = np.asarray(((points >= 0) & (points <= view.gray.shape[::-1])).all(-1))
    if not seen.any():
        return box[0], box[1], xs[1], ys[1]
    columns, rows = np.flatnonzero(seen.any(0)), np.flatnonzero(seen.any(1))
    return xs[max(columns[0] - 1, 0)], ys[max(rows[0] - 1, 0)], xs[min(columns[-1] + 1, 24)], ys[min(rows[-1] + 1, 24)]


def _without_gaps(line: Image, widest: float) -> NDArray[np.intp]:
    """The columns of a line of darkness that are left when its wider gaps are closed up."""
    inked = line.max(0) > max(0.2 * int(line.max()), 12)
    kept, half = np.ones(len(inked), np.bool_), max(round(widest / 2), 1)
    for start, end in runs(~inked):
        kept[start + half : max(end - half, 0)] = False
    return np.flatnonzero(kept)


def _strokes(row: Image) -> int:
    """How many upright strokes cross a row of darkness."""
    inner = row[1:-1]
    return int(np.sum((inner > row[:-2]) & (inner >= row[2:]) & (inner > 0.3 * row.max())))


class Area:
    """Rectangles are in the pixels of its own picture."""

    def __init__(
        self, recognisers: Recognisers, view: MappedView, table: DealTable, box: Box, pixels: int = TABLE_PIXELS
    ) -> None:
        self.recognisers, self._view, self._warp = recognisers, view, table.warp
        self.scale = pixels / (table.right - table.left)
        left, top, right, bottom = _within_photo(view, table, box)
        self.box = left, top, max(right, left + SMALLEST / self.scale), max(bottom, top + SMALLEST / self.scale)
        edges = self.x(table.left), self.y(table.rows[0][0] - table.pitch), self.x(table.right), self.y(table.bottom)
        self.table = Rect(*map(round, edges))
        self.writing = find_writing(
            table.warp.flatten(view.gray, self.box, self.scale), view.map.flattened(table.warp, self.box, self.scale)
        )
        self._texts: dict[Phrase, Text] = {}
        self._close_texts: dict[Phrase, Text] = {}

    def x(self, flat: float) -> float:
        return (flat - self.box[0]) * self.scale

    def y(self, flat: float) -> float:
        return (flat - self.box[1]) * self.scale

    def quad(self, rect: Rect) -> Quad:
        return self._view.quad(self._warp.to_photo(corners(rect) / self.scale + self.box[:2]))

    def shows(self, rect: Rect) -> bool:
        """Whether all of a rectangle is in the photo."""
        points = np.array(self.quad(rect))
        return bool(((points >= 0) & (points <= self._view.size)).all())

    def read(self, phrase: Phrase) -> Text:
        if phrase not in self._texts:
            self._texts[phrase] = self._read(phrase, *(CLOSE_LOOK if phrase.by_hand else GLANCE))
        return self._texts[phrase]

    def read_closely(self, phrase: Phrase) -> Text:
        """Again and larger, where the glance left a doubt."""
        if phrase.by_hand or self.read(phrase).sure:
            return self.read(phrase)
        if phrase not in self._close_texts:
            self._close_texts[phrase] = self._read(phrase, *CLOSE_LOOK)
        return self._close_texts[phrase]

    def _line(self, phrase: Phrase, left: int, right: int) -> Image:
        """The darkness of a phrase, levelled."""
        shear = np.array([[1, 0, left], [phrase.slope, 1, phrase.base(left) - ABOVE * phrase.size]])
        size = right - left, round((ABOVE + BELOW) * phrase.size)
        return cv2.warpAffine(self.writing.dark, shear, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def _read(self, phrase: Phrase, height: int, breadth: float) -> Text:
        size = phrase.size
        left, right = round(phrase.rect.left - 0.25 * size), round(phrase.rect.right + 0.7 * size)
        line = self._line(phrase, left, right)
        columns = _without_gaps(line, WIDEST_GAP * size)
        strokes = _strokes(line[round((ABOVE - 0.4) * size)])
        width = round(max(len(columns) * breadth / size, STROKE_PIXELS * strokes, 2 * STRIDE))
        picture = 255 - cv2.resize(line[:, columns], (width, height), interpolation=cv2.INTER_LINEAR)
        frames = self.recognisers.printed.frames(picture, _ALPHABET, _ALIASES, height)
        signs, times = ctc.best_path(frames)
        places = np.minimum((times + 0.5) * STRIDE * len(columns) // width, len(columns) - 1).astype(int)
        gaps = np.diff(columns[places] - places, prepend=columns[-1]) > 0  # where one was closed up before a character
        string, xs = "", list[float]()
        for sign, x, gap in zip(signs, (left + columns[places]).tolist(), gaps, strict=True):
            chars = _ALPHABET[sign].replace("@", "11")
            if gap and " " not in (chars, string[-1]) and not phrase.by_hand:
                string, xs = string + " ", [*xs, (xs[-1] + x) / 2]
            string, xs = string + chars, xs + [x] * len(chars)
        letters = frames[times, signs][signs < _ALPHABET.index(" ")]
        return Text(phrase, string, tuple(xs), left, right, len(letters) > 3 and letters.min() > PLAIN)

    def alone(self, blots: Sequence[Rect]) -> tuple[Image, Patch]:
        """Some handwriting on clean paper, and the cell in which it would stand there."""
        rect = around(blots)
        rise, room = round(0.18 * rect.height), rect.height
        dark = self.writing.crop(
            self.writing.dark, Rect(rect.left - 2, rect.top - rise, rect.right + 2, rect.bottom + 2)
        )
        picture = np.pad(255 - dark, ((room - rise, room - 2), (room - 2, room - 2)), constant_values=255)
        cell = (0.6 * room, 0.75 * room, 1.4 * room + rect.width, 2.25 * room)
        return picture, Patch(corners(cell), (cell[2] - cell[0]) / (cell[3] - cell[1]))

    def in_photo(self, blots: Sequence[Rect]) -> tuple[Image, Patch]:
        """The same cell in the photo's own pixels, with whatever else stands there."""
        left, top, right, bottom = rect = around(blots)
        side, rise = 0.25 * rect.height, 0.25 * rect.height
        cell = np.array([left - side, top - rise, right + side, bottom + rise]) / self.scale + np.tile(self.box[:2], 2)
        return self._view.front, Patch.of(self._warp, tuple(cell))

    def line_after(self, word: Rect, right: float) -> tuple[int, int] | None:
        """The ends of the writing line that follows a label's word. One that runs under the word is a frame's."""
        size = word.height
        band = Rect(
            word.left,
            word.bottom - 1,
            max(round(min(right, self.writing.dark.shape[1])), word.right + 1),
            word.bottom + 2 * size,
        )
        rules = cv2.dilate(self.writing.crop(self.writing.rules, band), np.ones((3, 5), np.uint8))
        labels = cv2.connectedComponents(rules)[1]
        rules[np.isin(labels, labels[:, : word.width // 2 + 1])] = 0
        ruled = rules[:size, word.width :].max(0, initial=0) > 0
        lines = [(start, end) for start, end in runs(ruled, bridge=5 * size) if ruled[start:end].sum() > 2.5 * size]
        return (word.right + lines[0][0], word.right + lines[0][1]) if lines else None

    def on_a_line(self, rect: Rect, reach: int = 20) -> bool:
        """Whether a rule runs along the foot of something, or up to `reach` below it."""
        foot = Rect(rect.left - 10, rect.bottom - rect.height // 3, rect.right + 10, rect.bottom + reach)
        return bool(self.writing.crop(self.writing.rules, foot).any(0).mean() > 0.45)
