"""Reads what was ticked, circled or written in the box of house rules."""

import difflib
from dataclasses import dataclass, field

import cv2
import numpy as np

from sheetreader.form.box_labels import OTHER, PENALTY, Line, find_lines
from sheetreader.form.table import DealTable
from sheetreader.recognition import lexicon
from sheetreader.recognition.cutting import Patch, cut
from sheetreader.recognition.guesses import guesses
from sheetreader.recognition.looks import read_numbers
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.tesseract import plain
from sheetreader.vision.marks import find_marks
from sheetreader.vision.warp import Image, corners

SURE_ANSWER = 0.8
_YES_NO: dict[str, int | bool] = {"tak": True, "nie": False, "yes": True, "no": False}
_CHOICES: dict[str, dict[str, int | bool]] = {  # the first two in their usual order
    "last_trick_bonus": _YES_NO,
    "nine_exchange": _YES_NO,
    "meld_needs_trick": {"odrazu": False, "polewie": True, "popierwszej": True, "atonce": False, "aftera": True},
    "game_to": {"7": 7, "11": 11},
    PENALTY: {"1": 1, "2": 2, "3": 3},
}
_NO_CLOSING = ("bez zamykania", "bez zamykania talii", "nie zamykamy", "no closing")

Values = list[int | bool]  # one if the answer is sure, none if nothing is marked or written


@dataclass(frozen=True)
class BoxRules:
    marked: dict[str, int | bool] = field(default_factory=dict)
    unread: tuple[str, ...] = ()
    skipped: bool = False  # for want of Tesseract


def _band(picture: Image, line: Line, reach: float) -> Image:
    size = line.right - line.left, int(2 * reach * line.height)
    return cv2.getRectSubPix(picture, size, ((line.left + line.right) / 2, line.middle))


def _choice(recognisers: Recognisers, picture: Image, line: Line, rule: str, print_ink: float) -> Values:
    """The marked word is read, and failing that its place tells."""
    band, choices, values = _band(picture, line, 1.3), _CHOICES[rule], []
    for mark in find_marks(np.clip((250 - band.astype(np.float32)) / print_ink, 0, 1), line.height):
        text = recognisers.printed.text(
            _band(picture, line, 0.85)[:, mark.left : min(mark.right, mark.left + int(10 * line.height))]
        )
        named = [value for word, value in choices.items() if word in text[: len(word) + 1]]
        if len(named) == 1:
            values += named
        elif rule != PENALTY and (mark.boxed or len(recognisers.printed.text(_band(picture, line, 0.85))) > len(text)):
            values.append(list(choices.values())[min(mark.place, 1)])  # a ring round all that is there is writing
    return values


def _patch(line: Line, widest: float) -> Patch:
    box = (
        line.left + 3,
        line.middle - 1.55 * line.height,
        min(line.left + widest * line.height, line.right),
        line.middle + 1.15 * line.height,
    )
    return Patch(corners(box), (box[2] - box[0]) / (box[3] - box[1]))


def _written_number(recognisers: Recognisers, picture: Image, line: Line, rule: str) -> Values:
    found, choices = dict(guesses(read_numbers(recognisers, picture, [_patch(line, 7)])[0])), _CHOICES[rule]
    if found.get("", 0) + found.get("-", 0) > SURE_ANSWER:
        return []
    total = sum(found.get(text, 0) for text in choices) + (0.01 if rule == PENALTY else 0.1)
    sure = [value for text, value in choices.items() if found.get(text, 0) > SURE_ANSWER * total]
    return sure or list(choices.values())


def _written_word(recognisers: Recognisers, picture: Image, line: Line, rule: str) -> Values:
    """Unmarked printed choices spell both words, and so fit neither."""
    patch, choices = _patch(line, 14), _CHOICES[rule]
    if len(lexicon.spelling(lexicon.own_frames(recognisers, cut(picture, patch)))[0]) < 2:
        return []
    fits = lexicon.fits(lexicon.transcribe(recognisers, picture, patch), list(choices))
    return [value for value, fit in zip(choices.values(), fits, strict=True) if fit > 0.1 and fit == fits.max()]


def _answer(recognisers: Recognisers, picture: Image, line: Line, rule: str, print_ink: float) -> Values:
    if rule == OTHER:
        return [False] if _bans_closing(recognisers, picture, line) else []
    if rule == PENALTY:
        written = _written_number(recognisers, picture, line, rule)
        return written if len(written) < 2 else _choice(recognisers, picture, line, rule, print_ink) or written
    if marked := _choice(recognisers, picture, line, rule, print_ink):
        return marked
    written = (_written_number if rule == "game_to" else _written_word)(recognisers, picture, line, rule)
    return written if len(written) == 1 else []


def _bans_closing(recognisers: Recognisers, picture: Image, line: Line) -> bool:
    patch = _patch(line, 27)
    if len(lexicon.spelling(lexicon.own_frames(recognisers, cut(picture, patch)))[0]) < 3:
        return False
    spellings = [lexicon.spelling(frames)[0] for frames in lexicon.transcribe(recognisers, picture, patch)]
    return any(difflib.get_close_matches(plain(text), list(map(plain, _NO_CLOSING)), 1, 0.75) for text in spellings)


def read_box(recognisers: Recognisers, gray: Image, table: DealTable) -> BoxRules:
    if (found := find_lines(recognisers, gray, table)) is None:
        return BoxRules(unread=tuple(_CHOICES), skipped=True)
    picture, lines = found
    print_ink = max(250 - float(np.quantile(picture[::2, ::2], 0.01)), 20)
    answers = {rule: _answer(recognisers, picture, line, rule, print_ink) for rule, line in lines.items()}
    return BoxRules(
        {rule: values[0] for rule, values in answers.items() if len(values) == 1},
        tuple(rule for rule in _CHOICES if rule not in answers or len(answers[rule]) > 1),
    )
