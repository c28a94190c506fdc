"""Sorts the phrases of an area into items: the label of a house rule, and what stands after it or under it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from sheetreader.form.margins.area import Text
from sheetreader.form.margins.house_rules import wording
from sheetreader.vision.ink.writing import Phrase, Rect, Writing, around

# Lengths are heights of a label's capitals.
SAME_LINE = 1.6  # between two middles; an answer often floats above its line
NEXT_LINE = 3.2  # of empty paper, between the lines of one item
COLUMN_GAP = 1.2  # at least, before a label that follows another on its line
INDENT = 4  # at most, between the labels of one column
HAND_GAP = 3  # between the words of a rule that is written wholly by hand
SHORTEST_LABEL = 2.0
MOST_READ = 700  # of text in one area; a newspaper under the sheet must not cost seconds

Reader = Callable[[Phrase], Text]


@dataclass
class Item:
    rule: str
    head: Text  # its label, and what follows closely
    limit: float = math.inf  # the x of the next label on its line
    beside: list[Phrase] = field(default_factory=list)
    below: list[Phrase] = field(default_factory=list)

    @property
    def by_hand(self) -> bool:
        return self.head.phrase.by_hand

    @property
    def rect(self) -> Rect:
        own = self.head.blots or [self.head.band(self.head.left, self.head.right)]
        return around([*own, *(phrase.rect for phrase in self.beside + self.below)])


@dataclass
class Contents:
    title: Text | None = None
    items: list[Item] = field(default_factory=list)
    strays: list[Phrase] = field(default_factory=list)  # what belongs to no item


def _answers(rule: str, said: str) -> bool:
    return any(pattern.search(said) for pattern in wording.CHOICES.get(rule, {}).values())


def _last_gap(text: Text, left: float, right: float, least: float) -> float | None:
    """The x at which the last gap of `least` capitals' heights ends."""
    blots, size = text.between(left, right + text.phrase.size).blots, text.phrase.size
    return max((b.left - 0.3 * size for a, b in pairwise(blots) if b.left - a.right > least * size), default=None)


def _label_start(text: Text, rule: str, since: int, keyword: re.Match[str]) -> float | None:
    """Where the label that holds `keyword` begins; None if the word is a part of the label of `rule` before it."""
    between = text.string[since : keyword.start()]
    denial = wording.DENIAL_BEFORE.search(between) if keyword.lastgroup not in wording.NUMBERS else None
    start = text.cut(since + denial.start() if denial else keyword.start())
    gap = _last_gap(text, text.xs[since - 1], text.xs[keyword.start()], COLUMN_GAP)
    if gap is not None:
        return start if _answers(rule, text.between(gap, start).string) else gap
    has_ended = rule == wording.OTHER or _answers(rule, between) or re.search(r"[:,#]|\bb.z ?$", between)
    return start if has_ended else None


def _split(text: Text) -> tuple[Phrase | None, list[Item]]:
    """The handwriting that stands well before the first label, if any, and the items."""
    starts: list[tuple[str, float]] = []
    since = 0
    for keyword in wording.LABEL.finditer(text.string):
        rule = str(keyword.lastgroup)
        if not starts:
            gap = _last_gap(text, text.left, text.xs[keyword.start()], COLUMN_GAP) if text.phrase.by_hand else None
            starts.append((rule, gap or text.left))
        elif rule != starts[-1][0] and (start := _label_start(text, starts[-1][0], since, keyword)):
            starts.append((rule, start))
        else:
            continue
        since = keyword.end()
    lead = text.between(text.left, starts[0][1]).blots if starts else []
    ends = [x for _, x in starts[1:]] + [text.right]
    items = [Item(rule, text.between(x, end)) for (rule, x), end in zip(starts, ends, strict=False)]
    return text.phrase.of(lead) if lead else None, items


def _drop(text: Text, phrase: Phrase) -> float:
    """How far a phrase stands below a text's line."""
    return (phrase.rect.middle - text.phrase.middle(text.right)) / text.phrase.size


def _is_long(phrase: Phrase) -> bool:
    return phrase.rect.width >= SHORTEST_LABEL * phrase.size


def _is_crumb(phrase: Phrase, item: Item) -> bool:
    """An accent, a quotation mark or a piece of a ring."""
    return item.head.phrase.rect.overlaps(phrase.rect) and phrase.rect.height < 0.7 * item.head.phrase.size


def _is_under(writing: Writing, phrase: Phrase, item: Item) -> bool:
    size, bottom = item.head.phrase.size, item.rect.bottom
    near = _drop(item.head, phrase) > 0 and phrase.rect.top - bottom < NEXT_LINE * size
    return near and item.head.left - 2 * size < phrase.rect.left and not writing.ruled_above(phrase.rect, bottom)


def _attach(writing: Writing, items: list[Item], phrase: Phrase) -> bool:
    """Gives a phrase to the item of its own column whose label is on its left or, failing that, right above it."""
    left = phrase.rect.left
    beside = [item for item in items if item.head.left < left and abs(_drop(item.head, phrase)) < SAME_LINE]
    above = [item for item in items if _is_under(writing, phrase, item)]
    if not beside and not above:
        return False
    column = max(item.head.left - INDENT * item.head.phrase.size for item in beside + above)
    if beside := [item for item in beside if item.head.left >= column]:
        nearest = min(beside, key=lambda item: abs(_drop(item.head, phrase) + 0.2))
        if nearest.by_hand and left - nearest.rect.right > HAND_GAP * nearest.head.phrase.size and _is_long(phrase):
            return False
        nearest.beside.append(phrase)
    else:
        nearest = max((item for item in above if item.head.left >= column), key=lambda item: item.head.phrase.rect.top)
        if nearest.by_hand and not wording.LABEL_END.search(nearest.head.string):
            return False
        nearest.below.append(phrase)
    return True


def _is_past(contents: Contents, phrase: Phrase, upwards: bool) -> bool:
    """Whether a phrase lies beyond the end of the box."""
    if upwards:
        return contents.title is not None and phrase.rect.bottom < contents.title.phrase.rect.top
    if not {item.rule for item in contents.items} >= {*wording.PRINTED_RULES, wording.OTHER}:
        return False
    last = contents.items[-1].head
    titled = contents.title is not None and contents.title.phrase.rect.top <= contents.items[0].head.phrase.rect.top
    return titled and _drop(last, phrase) > 2 * SAME_LINE and phrase.size < 1.2 * last.phrase.size


def _implied(items: list[Item], text: Text) -> Item | None:
    """An item whose choices tell its rule, unless they follow that rule's label."""
    if (rule := wording.implied_by(text.string)) is None:
        return None
    drops = [_drop(item.head, text.phrase) for item in items if item.rule == rule]
    return None if any(-SAME_LINE < drop < 2 * NEXT_LINE for drop in drops) else Item(rule, text)


def _limit(items: list[Item], item: Item) -> float:
    heads = [other.head for other in items if other.head.left > item.head.left + INDENT * item.head.phrase.size]
    return min((head.left for head in heads if abs(_drop(item.head, head.phrase)) < SAME_LINE), default=math.inf)


def contents_of(writing: Writing, read: Reader, upwards: bool) -> Contents:
    """Reads no further than the box goes. `upwards` begins at the bottom, as suits an area above the table."""
    contents, budget, floor = Contents(), float(MOST_READ), math.inf
    loose: list[Phrase] = []
    unlabelled: list[Text] = []
    for phrase in sorted(writing.phrases, key=lambda phrase: phrase.rect.middle, reverse=upwards):
        if not _is_long(phrase) or budget < 0 or _is_past(contents, phrase, upwards):
            loose.append(phrase)
            continue
        budget -= max(phrase.rect.width / phrase.size, 8) * (2 if phrase.by_hand else 1)
        lead, items = _split(text := read(phrase))
        contents.items += items
        if contents.title is None and wording.TITLE.search(text.string):
            contents.title = text
        elif lead:
            contents.strays.append(lead)
        elif upwards and not contents.items and wording.PLAYER.match(text.string):
            floor = phrase.rect.top  # the names stand on this line
        elif not items:
            unlabelled.append(text)
    for text in unlabelled:
        if item := _implied(contents.items, text):
            contents.items.append(item)
        else:
            loose.append(text.phrase)
    for item in contents.items:
        item.limit = _limit(contents.items, item)
    for phrase in sorted(loose, key=lambda phrase: phrase.rect.top):
        if phrase.rect.bottom > floor or any(_is_crumb(phrase, item) for item in contents.items):
            continue
        if not _attach(writing, contents.items, phrase):
            contents.strays.append(phrase)
    return contents
