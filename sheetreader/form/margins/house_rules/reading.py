"""Seeks the house rules around the deal table, and looks again at those that stay unread."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from sheetreader.form.margins.area import Area, Text
from sheetreader.form.margins.house_rules.answers import Evidence
from sheetreader.form.margins.house_rules.items import Reader
from sheetreader.form.margins.house_rules.weighing import Box, box_in
from sheetreader.form.margins.house_rules.wording import EXCHANGE, MELD, PRINTED_RULES, Value
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.names import plain
from sheetreader.model.reading import Quad
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.tesseract import Word
from sheetreader.vision.ink.writing import Phrase
from sheetreader.vision.view import MappedView

# Lengths in widths of the table.
DEPTH = 0.55  # to which the rules are sought above and below it
BREADTH = 0.75  # ... and beside it
OVERHANG = 0.15  # by which a box may be wider than the table, on either side
NAMES = 0.7  # rows above the header, which hold the names and no rule

# The rules that no check depends on. Only these are left to Tesseract, so that a verdict is the same without it.
FOR_THE_RECORD = {EXCHANGE, MELD}


@dataclass(frozen=True)
class BoxRules:
    marked: dict[str, Value] = field(default_factory=dict)
    unread: tuple[str, ...] = ()  # these may be marked; a rule in neither was seen to be blank
    quad: Quad = ()
    lines: tuple[tuple[str, Quad], ...] = ()


def _areas(recognisers: Recognisers, view: MappedView, table: DealTable) -> Iterator[tuple[Area, bool]]:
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


def _unread(box: Box) -> tuple[str, ...]:
    return tuple(
        rule
        for rule in PRINTED_RULES
        if (box.answers[rule].evidence == Evidence.UNREAD if rule in box.answers else box.may_hide)
    )


def _filled_in(box: Box, other: Box | None, rules: Collection[str]) -> Box:
    """Another look may fill in what is unread. It cannot make blank what the first saw a mark in."""
    gained = {
        rule: answer
        for rule, answer in (other.answers.items() if other else ())
        if rule in rules and (answer.evidence == Evidence.MARKED or rule not in box.answers)
    }
    return replace(box, answers=box.answers | gained)


def _with_other_looks(area: Area, upwards: bool, box: Box) -> Box:
    if unread := _unread(box):
        box = _filled_in(box, box_in(area, area.read_closely, upwards), unread)
    unread, second_reader = tuple(set(_unread(box)) & FOR_THE_RECORD), area.recognisers.second_reader
    if unread and second_reader and (found := second_reader(255 - area.writing.dark)):
        box = _filled_in(box, box_in(area, _from_words(found), upwards), unread)
    return box


def _rules_of(area: Area, box: Box) -> BoxRules:
    marked = {rule: answer.value for rule, answer in sorted(box.answers.items()) if answer.value is not None}
    lines = tuple((rule, area.quad(box.lines[rule])) for rule in sorted(box.lines))
    return BoxRules(marked, _unread(box), area.quad(box.rect), lines)


def read_box(recognisers: Recognisers, view: MappedView, table: DealTable) -> BoxRules:
    doubtful = [BoxRules(unread=PRINTED_RULES)]
    for area, upwards in _areas(recognisers, view, table):
        if box := box_in(area, area.read, upwards):
            if box.certain:
                return _rules_of(area, _with_other_looks(area, upwards, box))
            doubtful.append(_rules_of(area, box))
    return max(doubtful, key=lambda rules: (len(rules.marked), -len(rules.unread)))
