"""Finds the house rules around the deal table, and gathers what their items say."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from sheetreader.form import box_words as words
from sheetreader.form.area import Area, Text
from sheetreader.form.box_answers import Answer, Evidence, answer_of
from sheetreader.form.box_items import Contents, Item, Reader, contents_of
from sheetreader.form.box_words import Value
from sheetreader.form.box_written import bans_closing
from sheetreader.form.table import DealTable
from sheetreader.model.reading import Quad
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.tesseract import Word, plain
from sheetreader.vision.view import View
from sheetreader.vision.writing import Phrase, Rect, around

# Lengths in widths of the table.
DEPTH = 0.55  # to which the rules are sought above and below it
BREADTH = 0.75  # ... and beside it
FARTHEST = 0.15  # of empty paper between it and its box
OVERHANG = 0.15  # by which a box may be wider than the table, on either side
# Lengths in heights of capitals.
REMARK_REACH = 4  # of empty paper between a box and what may still belong to it
SHORTEST_REMARK = 1.5
FOOTER = 0.75  # of the title's size; smaller print is no part of the box
FEWEST_PLACES = 3  # for answers, that make a box without its title
MOST_REMARKS = 3
MARGIN = 24  # pixels around the box's writing


@dataclass(frozen=True)
class BoxRules:
    marked: dict[str, Value] = field(default_factory=dict)
    unread: tuple[str, ...] = ()  # these may be marked; a rule in neither was seen to be blank
    quad: Quad = ()
    whole: bool = False  # whether it is surely this table's box, so that no other side need be searched


def _areas(recognisers: Recognisers, view: View, table: DealTable) -> Iterator[tuple[Area, bool]]:
    """The four sides of the table, the likeliest first, and whether each is read upwards."""
    width, top = table.right - table.left, (table.header or table.rows[0])[0]
    left, right = table.left - OVERHANG * width, table.right + OVERHANG * width
    high, low = top - OVERHANG * width, table.bottom + OVERHANG * width
    for box, upwards in (
        ((left, table.bottom, right, table.bottom + DEPTH * width), False),
        ((table.right, high, table.right + BREADTH * width, low), False),
        ((table.left - BREADTH * width, high, table.left, low), False),
        ((left, top - DEPTH * width, right, top), True),
    ):
        yield Area(recognisers, view, table, box), upwards


def _settled(answers: list[Answer], used: bool) -> Answer:
    """One answer from all the items of a rule. An unticked box says no only where the players `used` the box."""
    evidence = max(answer.evidence for answer in answers)
    values = {answer.value for answer in answers if answer.evidence == evidence}
    if evidence == Evidence.UNTICKED and (not used or len(values) > 1):
        return Answer(Evidence.BLANK)
    if len(values) > 1:
        return Answer(Evidence.UNREAD)
    return Answer(evidence, values.pop())


def _answers(area: Area, contents: Contents, read: Reader) -> list[tuple[Item, Answer]]:
    """Of the items that are a box's. Mere print counts only under the title, and not if it is as small as a footer."""
    found, title = [], contents.title and contents.title.phrase
    for item in contents.items:
        answer = Answer(Evidence.PROSE) if item.rule == words.OTHER else answer_of(area, item, read)
        under = title is not None and item.rect.bottom > title.rect.top
        titled = title and under and (answer.evidence >= Evidence.BLANK or item.head.phrase.size > FOOTER * title.size)
        if answer.evidence >= (Evidence.BLANK if title is None else Evidence.UNREAD) or titled:
            found.append((item, answer))
    return found


def _remarks(area: Area, contents: Contents, rect: Rect) -> list[list[Rect]]:
    """The blots of each remark in the box, or right under it: handwriting in which no label was read."""
    phrases = list(contents.strays)
    for item in contents.items:
        if item.rule == words.OTHER:
            colon = words.LABEL_END.search(item.head.string)
            after = item.head.between(item.head.cut(colon.end()), item.head.right).blots if colon else []
            phrases += item.beside + item.below + ([Phrase(tuple(after))] if after else [])
    remarks, bottom = [], rect.bottom
    for phrase in sorted(phrases, key=lambda phrase: phrase.rect.top):
        near = rect.top < phrase.rect.middle and phrase.rect.top < bottom + REMARK_REACH * phrase.size
        written = phrase.by_hand or area.on_a_line(phrase.rect)
        if near and written and phrase.rect.width > SHORTEST_REMARK * phrase.size:
            remarks.append(list(phrase.blots))
            bottom = max(bottom, phrase.rect.bottom)
    return remarks


def _holds_other_print(contents: Contents, rect: Rect) -> bool:
    """Whether labels may have gone unread. Without a title, nothing tells where the box ends."""
    if contents.title is None:
        return True
    title = contents.title.phrase
    loose = contents.strays + [phrase for item in contents.items for phrase in item.below]
    return any(
        title.rect.bottom < phrase.rect.top < rect.bottom + REMARK_REACH * title.size
        and phrase.size > FOOTER * title.size
        and phrase.rect.width > 4 * phrase.size
        and not phrase.by_hand
        for phrase in loose
    )


def _adjoins(box: Rect, table: Rect) -> bool:
    """Whether a box is this table's. An empty one further off may be that of a second copy on the page."""
    in_line = table.left < box.centre < table.right or table.top < box.middle < table.bottom
    return in_line and box.overlaps(table.grown(round(FARTHEST * table.width)))


def _rules_in(area: Area, read: Reader, upwards: bool) -> BoxRules | None:
    """None if the area holds nothing like a box."""
    contents = contents_of(area.writing.phrases, read, upwards)
    answers, title = _answers(area, contents, read), contents.title
    used = any(answer.evidence == Evidence.MARKED for _, answer in answers)
    placed = {item.rule for item, answer in answers if answer.evidence >= Evidence.BLANK}
    if title is None and not used and len(placed) < FEWEST_PLACES:
        return None
    rect = around([item.rect for item, _ in answers] + ([title.phrase.rect] if title else []))
    remarks = _remarks(area, contents, rect)
    rect = around([rect, *map(around, remarks)]).grown(MARGIN)
    bans = [remark for remark in remarks[:MOST_REMARKS] if bans_closing(area, remark)]
    puzzling = len(remarks) > len(bans) or any(i.by_hand and a.evidence == Evidence.UNREAD for i, a in answers)
    is_form = sum(answer.evidence >= Evidence.BLANK and not item.by_hand for item, answer in answers) > 1
    may_hide = puzzling or is_form or _holds_other_print(contents, rect) or not area.shows(rect.grown(MARGIN))
    marked: dict[str, Value] = {words.CLOSING: False} if bans else {}
    unread = []
    for rule in (*words.PRINTED_RULES, words.CLOSING):
        own = [answer for item, answer in answers if item.rule == rule and answer.evidence > Evidence.PROSE]
        answer = _settled(own, used) if own else Answer(Evidence.UNREAD if may_hide else Evidence.BLANK)
        if answer.evidence == Evidence.UNREAD or (answer.evidence == Evidence.STATED and (puzzling or is_form)):
            unread += [rule] if rule in words.PRINTED_RULES else []
        elif answer.value is not None:
            marked[rule] = answer.value
    whole = (title is not None or len(placed) >= FEWEST_PLACES) and (
        used or bool(remarks) or _adjoins(rect, area.table)
    )
    return BoxRules(marked, tuple(unread), area.quad(rect), whole)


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


def _with_other_looks(area: Area, upwards: bool, rules: BoxRules) -> BoxRules:
    """Another reader may fill in what is unread, and changes nothing else."""
    readers = _other_readers(area)
    while rules.unread and (read := next(readers, None)):
        if other := _rules_in(area, read, upwards):
            gained = {rule: value for rule, value in other.marked.items() if rule in rules.unread}
            rules = replace(
                rules, marked=rules.marked | gained, unread=tuple(r for r in rules.unread if r not in gained)
            )
    return rules


def read_box(recognisers: Recognisers, view: View, table: DealTable) -> BoxRules:
    best = BoxRules(unread=words.PRINTED_RULES)
    for area, upwards in _areas(recognisers, view, table):
        rules = _rules_in(area, area.read, upwards)
        if rules and rules.whole:
            return _with_other_looks(area, upwards, rules)
        if rules and (len(rules.marked), -len(rules.unread)) > (len(best.marked), -len(best.unread)):
            best = rules
    return best
