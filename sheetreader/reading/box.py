"""Reads the box of house rules below the table: Tesseract finds its labels, and the marks after them are measured."""

import difflib
from dataclasses import dataclass, field

import cv2
import numpy as np

from sheetreader.reading import lexicon, stock, tesseract
from sheetreader.reading.cutting import Patch, cut
from sheetreader.reading.ends import DealTable
from sheetreader.reading.guesses import guesses
from sheetreader.reading.looks import read_numbers
from sheetreader.reading.tesseract import Word, plain
from sheetreader.vision.marks import find_marks
from sheetreader.vision.visibility import print_picture
from sheetreader.vision.warp import Image, corners

PICTURE_WIDTH = 1500  # pixels across the table, at which 8 pt print is legible
BOX_DEPTH = 0.4  # of the table's width
PENALTY, OTHER = "false_call_penalty", "closing"
SURE_PENALTY = 0.8
_KEYWORDS = {
    "last_trick_bonus": ("premia", "ostatnia", "ostatnialewa", "bonus", "last"),
    "nine_exchange": ("wymiana", "dziewiatki", "dziewiatka", "zamiana", "exchange", "nine"),
    "meld_needs_trick": ("meldunek", "meldunki", "meld"),
    PENALTY: ("kara", "karaza", "bledne", "pomylka", "pomylke", "dosc", "penalty"),
    "game_to": ("partia", "partiado", "gramy", "gramydo", "gra", "grado", "game"),
    OTHER: ("inne", "other", "dodatkowe"),
}
_YES_NO: dict[str, int | bool] = {"tak": True, "nie": False, "yes": True, "no": False}
_CHOICES: dict[str, dict[str, int | bool]] = {  # the first two in their usual order
    "last_trick_bonus": _YES_NO,
    "nine_exchange": _YES_NO,
    "meld_needs_trick": {"odrazu": False, "polewie": True, "popierwszej": True, "atonce": False, "aftera": True},
    "game_to": {"7": 7, "11": 11},
    PENALTY: {"1": 1, "2": 2, "3": 3},
}
_NO_CLOSING = ("bez zamykania", "bez zamykania talii", "nie zamykamy", "no closing")


@dataclass(frozen=True)
class BoxRules:
    marked: dict[str, int | bool] = field(default_factory=dict)
    unread: tuple[str, ...] = ()
    skipped: bool = False  # for want of Tesseract


@dataclass(frozen=True)
class _Line:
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
            end.text[-1] in ":;"
            or word.box[0] - end.box[2] > 0.9 * height
            or plain(word.text) in ("tak", "nie", "od", "7")
        ):
            break
        end = word
    return end.box[2]


def _lines(words: list[Word], width: int) -> dict[str, _Line]:
    firsts: dict[str, Word] = {}
    for word in words:
        if rule := _rule_of(word):
            firsts.setdefault(rule, word)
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
            lines[rule] = _Line(int(left), int(right), middle, height)
    return lines


def _band(picture: Image, line: _Line, reach: float) -> Image:
    size = line.right - line.left, int(2 * reach * line.height)
    return cv2.getRectSubPix(picture, size, ((line.left + line.right) / 2, line.middle))


def _choice(picture: Image, line: _Line, rule: str, print_ink: float) -> list[int | bool]:
    """The values that are marked. The marked word is read, and failing that its place tells."""
    band, choices, values = _band(picture, line, 1.3), _CHOICES[rule], []
    for mark in find_marks(np.clip((250 - band.astype(np.float32)) / print_ink, 0, 1), line.height):
        piece = _band(picture, line, 0.85)[:, mark.left : min(mark.right, mark.left + int(10 * line.height))]
        text = stock.text(piece)
        named = [value for word, value in choices.items() if word in text[: len(word) + 1]]
        values.append(named[0] if len(named) == 1 else list(choices.values())[min(mark.place, len(choices) - 1)])
    return values


def _patch(line: _Line, widest: float) -> Patch:
    box = (
        line.left + 3,
        line.middle - 1.55 * line.height,
        min(line.left + widest * line.height, line.right),
        line.middle + 1.15 * line.height,
    )
    return Patch(corners(box), (box[2] - box[0]) / (box[3] - box[1]))


def _written_number(picture: Image, line: _Line, rule: str) -> list[int | bool]:
    """One value if sure, none if nothing is written, else all."""
    found, choices = dict(guesses(read_numbers(picture, [_patch(line, 7)])[0])), _CHOICES[rule]
    if found.get("", 0) + found.get("-", 0) > SURE_PENALTY:
        return []
    total = sum(found.get(text, 0) for text in choices) + 0.01
    return [value for text, value in choices.items() if found.get(text, 0) > SURE_PENALTY * total] or list(
        choices.values()
    )


def _bans_closing(picture: Image, line: _Line) -> bool:
    patch = _patch(line, 27)
    if len(lexicon.spelling(lexicon.own_frames(cut(picture, patch)))[0]) < 3:
        return False
    spellings = [lexicon.spelling(frames)[0] for frames in lexicon.transcribe(picture, patch)]
    return any(difflib.get_close_matches(plain(text), list(map(plain, _NO_CLOSING)), 1, 0.75) for text in spellings)


def _picture(gray: Image, table: DealTable) -> Image:
    layout = table.layout
    width, top = layout.right - layout.left, (table.razem or table.rows[-1])[1] + 4
    region = layout.left - 0.01 * width, top, layout.right + 0.01 * width, top + BOX_DEPTH * width
    picture = print_picture(gray, layout, region, layout.pitch * PICTURE_WIDTH / width)
    frame = cv2.morphologyEx((picture < 225).astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, 120), np.uint8))
    ends = np.flatnonzero(cv2.dilate(frame, np.ones((9, 1), np.uint8)).mean(1) > 0.8)
    ends = ends[ends > 0.08 * PICTURE_WIDTH]
    return cv2.GaussianBlur(picture[: ends[0] + 12] if len(ends) else picture, (0, 0), 0.6)


def read_box(gray: Image, table: DealTable) -> BoxRules:
    picture = _picture(gray, table)
    words = tesseract.words(np.minimum(picture, 235))
    if words is None:
        return BoxRules(unread=tuple(_CHOICES), skipped=True)
    lines, print_ink = _lines(words, picture.shape[1]), max(250 - float(np.quantile(picture, 0.01)), 20)
    marked: dict[str, int | bool] = {}
    unread = [rule for rule in _CHOICES if rule not in lines]
    for rule, line in lines.items():
        if rule == OTHER:
            marked |= {rule: False} if _bans_closing(picture, line) else {}
            continue
        values = _written_number(picture, line, rule) if rule == PENALTY else []
        if len(values) != 1:
            values = _choice(picture, line, rule, print_ink) if rule != PENALTY else values
        if len(values) == 1:
            marked[rule] = values[0]
        elif values:
            unread.append(rule)
    return BoxRules(marked, tuple(unread))
