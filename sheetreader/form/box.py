"""Seeks the house rules around the deal table, and looks again at those that stay unread."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from sheetreader.form.area import Area, Text
from sheetreader.form.box_answers import Evidence
from sheetreader.form.box_items import Reader
from sheetreader.form.box_weighing import Box, box_in
from sheetreader.form.box_words import PRINTED_RULES, Value
from sheetreader.form.table import DealTable
from sheetreader.model.reading import Quad
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.tesseract import Word, plain
from sheetreader.vision.view import View
from sheetreader.vision.writing import Phrase

# Lengths in widths of the table.
DEPTH = 0.55  # to which the rules are sought above and below it
BREADTH = 0.75  # ... and beside it
OVERHANG = 0.15  # by which a box may be wider than the table, on either side
NAMES = 0.7  # rows above the header, which hold the names and no rule


@dataclass(frozen=True)
class BoxRules:
    marked: dict[str, Value] = field(default_factory=dict)
    unread: tuple[str, ...] = ()  # these may be marked; a rule in neither was seen to be blank
    quad: Quad = ()
    lines: tuple[tuple[str, Quad], ...] = ()


def _areas(recognisers: Recognisers, view: View, table: DealTable) -> Iterator[tuple[Area, bool]]:
    """The four sides of the table, the likeliest first, and whether each is read upwards."""
    width, top = table.right - table.left, (table.header or table.rows[0])[0]
    left, right = table.left - OVERHANG * width, table.right + OVERHANG * width
    high, low = top - OVERHANG * width, table.bottom + OVERHANG * width
    for box, upwards in (
        ((left, table.bottom, right, table.bottom + DEPTH * width), False),
        ((table.right, high, table.right + BREADTH * width, low), False),
        ((table.left - BREADTH * width, high, table.left, low), False),
        ((left, top - DEPTH * width, right, top - NAMES * table.pitch), True),
    ):
        yield Area(recognisers, view, table, box), upwards


def _from_words(found: list[Word]) -> Reader:
    """Reads a phrase by the words that the second reader saw there."""

    def read(phrase: Phrase) -> Text:
        string, xs, rect = "", [], phrase.rect
        for word in sorted(found, key=lambda word: word.box):
            left, top, right, bottom = word.box
            if rect.left <= (left + right) / 2 <= rect.right and top < phrase.middle(left) < bottom:
                letters = [char if char in ":?" else plain(char) or " " for char in word.text]
                string += "".join(letter[0] for letter in letters) + " "
                xs += [*(left + (np.arange(len(letters)) + 0.5) * (right - left) / len(letters)).tolist(), right]
        return Text(phrase, string, tuple(xs), rect.left - 0.25 * phrase.size, rect.right + 0.7 * phrase.size)

    return read


def _other_readers(area: Area) -> Iterator[Reader]:
    yield area.read_closely
    second_reader = area.recognisers.second_reader
    if second_reader and (found := second_reader(255 - area.writing.dark)):
        yield _from_words(found)


def _unread(box: Box) -> tuple[str, ...]:
    return tuple(
        rule
        for rule in PRINTED_RULES
        if (box.answers[rule].evidence == Evidence.UNREAD if rule in box.answers else box.may_hide)
    )


def _with_other_looks(area: Area, upwards: bool, box: Box) -> Box:
    """Another reader may fill in what is unread. It cannot make blank what the first saw a mark in."""
    readers = _other_readers(area)
    while (unread := _unread(box)) and (read := next(readers, None)):
        if other := box_in(area, read, upwards):
            gained = {
                rule: answer
                for rule, answer in other.answers.items()
                if rule in unread and (answer.evidence == Evidence.MARKED or rule not in box.answers)
            }
            box = replace(box, answers=box.answers | gained)
    return box


def _rules_of(area: Area, box: Box) -> BoxRules:
    marked = {rule: answer.value for rule, answer in sorted(box.answers.items()) if answer.value is not None}
    lines = tuple((rule, area.quad(box.lines[rule])) for rule in sorted(box.lines))
    return BoxRules(marked, _unread(box), area.quad(box.rect), lines)


def read_box(recognisers: Recognisers, view: View, table: DealTable) -> BoxRules:
    doubtful = [BoxRules(unread=PRINTED_RULES)]
    for area, upwards in _areas(recognisers, view, table):
        if box := box_in(area, area.read, upwards):
            if box.certain:
                return _rules_of(area, _with_other_looks(area, upwards, box))
            doubtful.append(_rules_of(area, box))
    return max(doubtful, key=lambda rules: (len(rules.marked), -len(rules.unread)))
