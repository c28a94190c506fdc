"""Sorts the phrases of an area into items: the label of a house rule, and what stands after it or under it."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from sheetreader.form import box_words as words
from sheetreader.form.area import Text
from sheetreader.vision.writing import Phrase, Rect, around

# Lengths are heights of a label's capitals.
SAME_LINE = 1.6  # between two middles; an answer often floats above its line
NEXT_LINE = 3.2  # of empty paper, between the lines of one item
COLUMN_GAP = 1.2
HAND_GAP = 3  # between the words of a rule that is written wholly by hand
SHORTEST_LABEL = 2.0
MOST_READ = 900  # of text in one area; a newspaper under the sheet must not cost seconds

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


def _may_end(rule: str, said: str) -> bool:
    answered = any(pattern.search(said) for pattern in words.CHOICES.get(rule, {}).values())
    return answered or rule == words.OTHER or re.search(r"[:,#]|\bb.z ?$", said) is not None


def _label_start(text: Text, rule: str, since: int, keyword: re.Match[str]) -> float | None:
    """Where the label that holds `keyword` begins; None if the word is a part of the label of `rule` before it."""
    between = text.string[since : keyword.start()]
    blots = text.between(text.xs[since - 1], text.xs[keyword.start()] + text.phrase.size).blots
    gaps = [b.left for a, b in pairwise(blots) if b.left - a.right > COLUMN_GAP * text.phrase.size]
    if not gaps and not _may_end(rule, between):
        return None
    denial = words.DENIAL_BEFORE.search(between) if keyword.lastgroup not in words.NUMBERS else None
    start = text.cut(since + denial.start() if denial else keyword.start())
    if gaps and not _may_end("", text.between(gaps[-1], start).string.strip("# ")):
        answers = words.CHOICES.get(rule, {}).values()
        if not any(pattern.search(text.between(gaps[-1], start).string) for pattern in answers):
            return gaps[-1] - 0.3 * text.phrase.size
    return start


def items_in(text: Text) -> list[Item]:
    starts: list[tuple[str, float]] = []
    since = 0
    for keyword in words.LABEL.finditer(text.string):
        rule = str(keyword.lastgroup)
        if not starts:
            starts.append((rule, text.left))
        elif rule == starts[-1][0] or (start := _label_start(text, starts[-1][0], since, keyword)) is None:
            continue
        else:
            starts.append((rule, start))
        since = keyword.end()
    ends = [x for _, x in starts[1:]] + [text.right]
    return [Item(rule, text.between(x, end)) for (rule, x), end in zip(starts, ends, strict=False)]


def _drop(text: Text, phrase: Phrase) -> float:
    """How far a phrase stands below a text's line."""
    return (phrase.rect.middle - text.phrase.middle(text.right)) / text.phrase.size


def _is_long(phrase: Phrase) -> bool:
    return phrase.rect.width >= SHORTEST_LABEL * phrase.size


def _attach(items: list[Item], phrase: Phrase) -> bool:
    """Gives a phrase to the item whose label is on its left or, failing that, right above it."""
    left = phrase.rect.left
    if any(
        item.head.phrase.rect.overlaps(phrase.rect) and phrase.rect.height < 0.7 * item.head.phrase.size
        for item in items
    ):
        return True  # an accent, a quotation mark or a piece of a ring
    beside = [item for item in items if item.head.left < left and abs(_drop(item.head, phrase)) < SAME_LINE]
    above = [
        item
        for item in items
        if item.head.left - 2 * item.head.phrase.size < left
        and _drop(item.head, phrase) > 0
        and phrase.rect.top - item.rect.bottom < NEXT_LINE * item.head.phrase.size
    ]
    if not beside and not above:
        return False
    column = max(item.head.left - 4 * item.head.phrase.size for item in beside + above)
    if beside := [item for item in beside if item.head.left >= column]:
        nearest = min(beside, key=lambda item: abs(_drop(item.head, phrase) + 0.2))
        if nearest.by_hand and left - nearest.rect.right > HAND_GAP * nearest.head.phrase.size and _is_long(phrase):
            return False
        nearest.beside.append(phrase)
    else:
        nearest = max((item for item in above if item.head.left >= column), key=lambda item: item.head.phrase.rect.top)
        if nearest.by_hand and not words.LABEL_END.search(nearest.head.string):
            return False
        nearest.below.append(phrase)
    return True


def _is_past(contents: Contents, phrase: Phrase, upwards: bool) -> bool:
    """Whether a phrase lies beyond the end of the box."""
    if upwards:
        return contents.title is not None and phrase.rect.bottom < contents.title.phrase.rect.top
    if not {item.rule for item in contents.items} >= {*words.PRINTED_RULES, words.OTHER}:
        return False
    last = contents.items[-1].head
    titled = contents.title is not None and contents.title.phrase.rect.top <= contents.items[0].head.phrase.rect.top
    return titled and _drop(last, phrase) > 2 * SAME_LINE and phrase.size < 1.2 * last.phrase.size


def contents_of(phrases: Iterable[Phrase], read: Reader, upwards: bool = False) -> Contents:
    """Reads no further than the box goes. `upwards` begins at the bottom, as suits an area above the table."""
    contents, unlabelled, nameless, budget = Contents(), [], [], float(MOST_READ)
    for phrase in sorted(phrases, key=lambda phrase: phrase.rect.middle, reverse=upwards):
        if not _is_long(phrase) or budget < 0 or _is_past(contents, phrase, upwards):
            unlabelled.append(phrase)
            continue
        budget -= phrase.rect.width / phrase.size
        text = read(phrase)
        contents.items += (items := items_in(text))
        if contents.title is None and words.TITLE.search(text.string):
            contents.title = text
        elif not items:
            unlabelled.append(phrase)
            nameless.append(text)
    for text in nameless:
        rule = words.implied_by(text.string)
        if rule and not any(
            item.rule == rule and 0 < text.phrase.rect.bottom - item.rect.top < 7 * item.head.phrase.size
            for item in contents.items
        ):
            contents.items.append(Item(rule, text))
            unlabelled.remove(text.phrase)
    for item in contents.items:
        after = [o.head for o in contents.items if o.head.left > item.head.left + item.head.phrase.size * 4]
        item.limit = min((o.left for o in after if abs(_drop(item.head, o.phrase)) < SAME_LINE), default=math.inf)
    for phrase in sorted(unlabelled, key=lambda phrase: phrase.rect.top):
        if not _attach(contents.items, phrase):
            contents.strays.append(phrase)
    return contents
