"""Finds the box of house rules beside the table, and in it, through Tesseract, the line of each rule."""

import difflib
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sheetreader.form.table import DealTable
from sheetreader.form.visibility import print_picture
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.tesseract import Word, plain
from sheetreader.vision.marks import runs
from sheetreader.vision.warp import Box, Image

PICTURE_WIDTH = 1500  # pixels across the table, at which 8 pt print is legible
BOX_DEPTH = 0.4  # of the table's width
PRINT = 222  # darker than this, on paper of 255
LEAST_PRINT = 800  # pixels of printed words, end to end; a footer has less
PENALTY, OTHER = "false_call_penalty", "closing"
_KEYWORDS = {
    "last_trick_bonus": ("premia", "ostatnia", "ostatnialewa", "bonus", "last"),
    "nine_exchange": ("wymiana", "dziewiatki", "dziewiatka", "zamiana", "exchange", "nine"),
    "meld_needs_trick": ("meldunek", "meldunki", "meld"),
    PENALTY: ("kara", "karaza", "bledne", "pomylka", "pomylke", "dosc", "penalty"),
    "game_to": ("partia", "partiado", "gramy", "gramydo", "gra", "grado", "game"),
    OTHER: ("inne", "other", "dodatkowe"),
}


@dataclass(frozen=True)
class Line:
    """The stretch after a label, in the box's picture."""

    left: int
    right: int
    middle: float
    height: float  # of the label's capitals


def _rule_of(word: Word) -> str | None:
    text = plain(word.text)
    return next(
        (
            rule
            for rule, keys in _KEYWORDS.items()
            if difflib.get_close_matches(text, keys, 1, 0.8 if len(text) > 3 else 1)
        ),
        None,
    )


def _label_end(first: Word, words: list[Word], height: float) -> float:
    """A label runs to its colon, to a first choice, or to a wide gap."""
    middle, end = (first.box[1] + first.box[3]) / 2, first
    for word in sorted(
        (w for w in words if w.box[1] < middle < w.box[3] and w.box[0] > first.box[0]), key=lambda w: w.box
    ):
        if (
            end.text[-1] in (":;" if end is first else ":;.")
            or word.text[0] in "[(/"
            or word.box[0] - end.box[2] > 0.9 * height
            or plain(word.text) in ("tak", "nie", "od", "7")
        ):
            break
        end = word
    return end.box[2]


def _tight(word: Word, ink: Image) -> Word:
    """Tesseract's boxes can be twice as high as blurred print."""
    left, top, right, bottom = map(int, word.box)
    rows = ink[top:bottom, left:right].sum(1)
    start, end = max(runs(rows > 0), key=lambda run: rows[run[0] : run[1]].sum(), default=(0, len(rows)))
    return Word(word.text, (left, top + start, right, top + end))


def _to_its_gap(line: Line, ink: Image) -> Line:
    """Without the next column of the box, whose label may have gone unread."""
    band = ink[int(line.middle - line.height / 2) : int(line.middle + line.height / 2), line.left : line.right]
    empty = band.sum(0) == 0
    gaps = [start for start, end in runs(empty) if start > 5 * line.height and end - start > 8 * line.height]
    return replace(line, right=line.left + int(gaps[0] + 4 * line.height)) if gaps else line


def _lines(words: list[Word], picture: Image) -> dict[str, Line]:
    firsts: dict[str, Word] = {}
    ink, width = picture < PRINT, picture.shape[1]
    for word in words:
        if rule := _rule_of(word):
            firsts.setdefault(rule, _tight(word, ink))
    if len(firsts) < 2:
        return {}
    height = float(np.quantile([word.box[3] - word.box[1] for word in firsts.values()], 0.25))
    lines = {}
    for rule, first in firsts.items():
        left, tall = _label_end(first, words, height) + 2, first.box[3] - first.box[1]
        middle = first.box[1] + (height if tall < 1.5 * height else tall) / 2
        beside = [
            w.box[0] - height
            for w in firsts.values()
            if w.box[0] > left and abs(w.box[1] - first.box[1]) < 1.5 * height
        ]
        right = min([width - 0.03 * width, *beside])
        if right > left + 2 * height:
            lines[rule] = _to_its_gap(Line(int(left), int(right), middle, height), ink)
    return lines


def _to_its_frame(picture: Image) -> Image:
    """Without what lies below the box, which would only cost Tesseract time."""
    frame = cv2.morphologyEx((picture < 225).astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, 120), np.uint8))
    ends = np.flatnonzero(cv2.dilate(frame, np.ones((9, 1), np.uint8)).mean(1) > 0.8)
    ends = ends[ends > 0.08 * PICTURE_WIDTH]
    return picture[: ends[0] + 12] if len(ends) else picture


def _holds_print(picture: Image) -> bool:
    stats = cv2.connectedComponentsWithStats((picture < PRINT).astype(np.uint8))[2]
    widths, heights = stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]
    return bool(widths[(heights > 8) & (heights < 36) & (widths > 6) & (widths < 250)].sum() >= LEAST_PRINT)


def _under_its_title(words: list[Word]) -> list[Word]:
    """A cheat sheet near the box has much the same words."""
    titles = [word.box for word in words if difflib.get_close_matches(plain(word.text), ("domowe", "house"), 1, 0.8)]
    return [
        word
        for left, _, right, bottom in titles[:1]
        for word in words
        if word.box[1] > bottom and word.box[0] > left - 2.5 * (right - left)
    ]


def find_lines(recognisers: Recognisers, gray: Image, table: DealTable) -> tuple[Image, dict[str, Line]] | None:
    """The box's picture and its rules' lines; None without Tesseract. The box is sought below the table; if little
    is printed there, also to its right and above it."""
    width = table.right - table.left

    def picture_of(region: Box) -> Image:
        picture = print_picture(gray, table, region, table.pitch * PICTURE_WIDTH / width)
        return cv2.GaussianBlur(picture, (0, 0), 0.6)

    left, right = table.left - 0.01 * width, table.right + 0.01 * width
    top, bottom = table.rows[0][0] - table.pitch, table.bottom + 4
    picture = below = _to_its_frame(picture_of((left, bottom, right, bottom + BOX_DEPTH * width)))
    if not _holds_print(below):
        beside = picture_of((right, top, right + 0.6 * width, top + 0.8 * width))
        above = picture_of((left, top - BOX_DEPTH * width, right, top))
        beside = np.pad(beside, ((0, 0), (0, above.shape[1] - beside.shape[1])), "maximum")
        picture = np.vstack([below, beside, above])
    words = recognisers.second_reader(np.minimum(picture, 235)) if recognisers.second_reader else None
    if words is None:
        return None
    lines = _lines([word for word in words if word.box[1] < len(below)], picture)
    return picture, lines or _lines(_under_its_title(words), picture)
