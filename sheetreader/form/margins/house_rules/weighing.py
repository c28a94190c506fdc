"""Decides whether an area holds the house rules, and what its items say together."""

from dataclasses import dataclass

from sheetreader.form.margins.area import Area
from sheetreader.form.margins.house_rules import wording
from sheetreader.form.margins.house_rules.answers import Answer, Evidence, answer_of
from sheetreader.form.margins.house_rules.items import Contents, Item, Reader, contents_of
from sheetreader.form.margins.house_rules.written import bans_closing
from sheetreader.vision.ink.writing import Phrase, Rect, around

FEWEST_PLACES = 3  # for answers, that make a box without its title
FOOTER = 0.75  # of the title's size; smaller print is no part of the box
FARTHEST = 0.15  # table widths of empty paper between a table and its box
MARGIN = 24  # pixels around the box's writing
MOST_REMARKS = 3
# Lengths in heights of capitals.
REACH = 4  # of empty paper between a box and what may still belong to it
SHORTEST_REMARK, SHORTEST_LABEL = 1.5, 4

Answered = list[tuple[Item, Answer]]


@dataclass(frozen=True)
class Box:
    answers: dict[str, Answer]  # of the rules that were found in it
    may_hide: bool  # whether the others may be marked in it too
    rect: Rect
    certain: bool  # that it is this table's box, so that no other side need be searched
    lines: dict[str, Rect]  # where each rule stands


def _answered(area: Area, contents: Contents, read: Reader) -> Answered:
    """The items that may be a box's. A mark counts anywhere; the rest only under the title, if there is one."""
    found = []
    for item in contents.items:
        answer = Answer(Evidence.PROSE) if item.rule == wording.OTHER else answer_of(area, item, read)
        belongs = answer.evidence >= Evidence.BLANK
        if contents.title and answer.evidence < Evidence.UNREAD:
            title = contents.title.phrase
            belongs = item.rect.bottom > title.rect.top and (belongs or item.head.phrase.size > FOOTER * title.size)
        if belongs:
            found.append((item, answer))
    return found


def _remarks(area: Area, contents: Contents, rect: Rect) -> list[Phrase]:
    """The handwriting in the box, or right under it, in which no label was read."""
    phrases = list(contents.strays)
    for item in contents.items:
        if item.rule == wording.OTHER:
            phrases += item.beside + item.below
            colon = wording.LABEL_END.search(item.head.string)
            if colon and (after := item.head.between(item.head.xs[colon.start()], item.head.right).blots):
                phrases.append(item.head.phrase.of(after))
    remarks, bottom = [], rect.bottom
    for phrase in sorted(phrases, key=lambda phrase: phrase.rect.top):
        near = rect.top < phrase.rect.middle and phrase.rect.top < bottom + REACH * phrase.size
        written = phrase.by_hand or area.on_a_line(phrase.rect)
        if near and written and phrase.rect.width > SHORTEST_REMARK * phrase.size:
            remarks.append(phrase)
            bottom = max(bottom, phrase.rect.bottom)
    return remarks


def _may_hold_other_labels(contents: Contents, rect: Rect) -> bool:
    if contents.title is None:  # nothing tells where the box ends
        return True
    title = contents.title.phrase
    return any(
        title.rect.bottom < phrase.rect.top < rect.bottom + REACH * title.size
        and phrase.size > FOOTER * title.size
        and phrase.rect.width > SHORTEST_LABEL * phrase.size
        and not phrase.by_hand
        for phrase in contents.strays + [phrase for item in contents.items for phrase in item.below]
    )


def _adjoins(box: Rect, table: Rect) -> bool:
    """An empty box further off may be that of a second copy on the page."""
    in_line = table.left < box.centre < table.right or table.top < box.middle < table.bottom
    return in_line and box.overlaps(table.grown(round(FARTHEST * table.width)))


def _settled(answered: Answered, trust_print: bool) -> dict[str, Answer]:
    """The strongest answer to each rule. An unticked box says no only where the players marked something else."""
    used = any(answer.evidence == Evidence.MARKED for _, answer in answered)
    settled = {}
    for rule in dict.fromkeys(item.rule for item, answer in answered if answer.evidence > Evidence.PROSE):
        own = [answer for item, answer in answered if item.rule == rule]
        evidence = max(answer.evidence for answer in own)
        values = {answer.value for answer in own if answer.evidence == evidence}
        if evidence == Evidence.UNTICKED and (not used or len(values) > 1):
            settled[rule] = Answer(Evidence.BLANK)
        elif len(values) > 1 or (evidence == Evidence.STATED and not trust_print):
            settled[rule] = Answer(Evidence.UNREAD)
        else:
            settled[rule] = Answer(evidence, values.pop())
    return settled


def box_in(area: Area, read: Reader, upwards: bool) -> Box | None:
    contents = contents_of(area.writing, read, upwards)
    answered, title = _answered(area, contents, read), contents.title
    used = any(answer.evidence == Evidence.MARKED for _, answer in answered)
    places = [item for item, answer in answered if answer.evidence >= Evidence.BLANK]
    is_box = title is not None or len({item.rule for item in places}) >= FEWEST_PLACES
    if not (is_box or used):
        return None
    rect = around([item.rect for item, _ in answered] + ([title.phrase.rect] if title else []))
    remarks = _remarks(area, contents, rect)
    rect = around([rect, *(remark.rect for remark in remarks)]).grown(MARGIN)
    bans = [remark for remark in remarks[:MOST_REMARKS] if bans_closing(area, remark.blots)]
    illegible = any(item.by_hand and answer.evidence == Evidence.UNREAD for item, answer in answered)
    puzzling = illegible or len(remarks) > len(bans)
    is_form = sum(not item.by_hand for item in places) > 1  # a printed one has a place for every rule
    answers = _settled(answered, trust_print=not (puzzling or is_form))
    if bans:
        answers[wording.CLOSING] = Answer(Evidence.MARKED, False)
    # A remark may be "do 11"; and where other rules are marked, an overlooked mark is likelier than none.
    if (puzzling or used) and answers.get(wording.GAME_TO) == Answer(Evidence.BLANK):
        answers[wording.GAME_TO] = Answer(Evidence.UNREAD)
    may_hide = puzzling or is_form or _may_hold_other_labels(contents, rect) or not area.shows(rect.grown(MARGIN))
    lines = {
        rule: around([item.rect for item, _ in answered if item.rule == rule])
        for rule in {item.rule for item in places}
    }
    certain = is_box and (used or bool(remarks) or (bool(places) and _adjoins(rect, area.table)))
    return Box(answers, may_hide, rect, certain, lines)
