"""Which of an item's printed choices the players took."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sheetreader.form.margins.area import Text
from sheetreader.form.margins.house_rules import ticks, wording
from sheetreader.form.margins.house_rules.ticks import Sign
from sheetreader.form.margins.house_rules.wording import Value
from sheetreader.vision.ink.writing import Rect, Writing, around

RINGED, PERHAPS_RINGED = 0.5, 0.28  # how much more of a word is surrounded than of the barest beside it
UNDERLINED = 1.2  # a word that is surrounded more has a ring
STRUCK, PERHAPS_STRUCK = 0.35, 0.15  # the darkness of a stroke through a word, against the word's own
LETTER_REACH = 0.5  # capitals' heights, from a letter's middle to where it has surely ended
TALLEST_PRINT = 1.6  # capitals' heights; a taller blot among unmarked choices is some mark
_BEFORE_SLASH = re.compile(r"(?P<word>\w[^/:]*?)?\W*?(?P<slash>/)\W*$")
_AFTER_SLASH = re.compile(r"( ?p\w+)?\W*?(?P<slash>/)\W*(?P<word>\w([^/]*\w)?)?")
_STROKE = re.compile(r"-\w|\w-")  # the end of a stroke through a word reads as a hyphen


@dataclass(frozen=True)
class Choice:
    value: Value
    text: Text
    start: int  # of its characters in the text; an illegible one may have none
    end: int
    rect: Rect

    @classmethod
    def of(cls, value: Value, text: Text, span: tuple[int, int]) -> "Choice":
        start, end = span[0], len(text.string[: span[1]].rstrip())
        return cls(value, text, start, end, text.word(start, end))


def choices_in(texts: Sequence[Text], patterns: Mapping[Value, re.Pattern[str]]) -> list[Choice]:
    """The last mention of each value, in reading order."""
    found: dict[Value, tuple[int, int, Choice]] = {}
    for place, text in enumerate(texts):
        string = wording.without_asides(text.string)
        for value, pattern in patterns.items():
            for match in pattern.finditer(string):
                found[value] = place, match.start(), Choice.of(value, text, match.span())
    choices = [choice for _, _, choice in sorted(found.values(), key=lambda each: each[:2])]
    missing = [value for value in patterns if value not in found]
    return _with_its_partner(choices[0], missing[0]) if len(choices) == len(missing) == 1 else choices


def _with_its_partner(choice: Choice, other: Value) -> list[Choice]:
    """What stands across a slash from one of two choices is the other, even if a mark has made it illegible."""
    text, reach = choice.text, 1.2 * choice.text.phrase.size
    if before := _BEFORE_SLASH.search(text.string[: choice.start]):
        if before["word"]:
            return [Choice.of(other, text, before.span("word")), choice]
        if blots := text.between(text.left, text.xs[before.start("slash")] - reach).blots:
            return [Choice(other, text, 0, 0, _middle_of(text, blots)), choice]
    if after := _AFTER_SLASH.match(text.string, choice.end):
        if after["word"]:
            return [choice, Choice.of(other, text, after.span("word"))]
        if blots := text.between(text.xs[after.start("slash")] + reach, text.right).blots:
            return [choice, Choice(other, text, len(text.xs), len(text.xs), _middle_of(text, blots))]
    return [choice]


def _middle_of(text: Text, blots: Sequence[Rect]) -> Rect:
    rect = around(blots)
    return text.band(rect.left + rect.width / 4, rect.right - rect.width / 4)


def signs_in(writing: Writing, text: Text, start: int = 0, end: int | None = None) -> list[Sign]:
    """The tick boxes in the gaps that the characters from `start` to `end` leave, or have on their sides."""
    end = len(text.string) if end is None else end
    reach = LETTER_REACH * text.phrase.size
    taken = {match.start() for match in wording.SIGN.finditer(text.string)}
    letters = [text.xs[i] for i in range(start, end) if i not in taken]
    first = text.xs[start - 1] if start else text.left - reach
    last = text.xs[end] if end < len(text.xs) else text.right + reach
    slots = [text.band(a + reach, b - reach) for a, b in pairwise([first, *letters, last])]
    wide = [slot for slot in slots if slot.width > ticks.SMALLEST_SIGN * slot.height]
    return [sign for slot in wide if (sign := ticks.sign_in(writing, slot))]


def _boxes(writing: Writing, choices: Sequence[Choice]) -> list[Sign | None]:
    """Each choice's tick box. They stand before their words, unless only the last word has one after it."""
    before: list[Sign | None] = []
    after: list[Sign | None] = []
    for choice in choices:
        others = [other for other in choices if other.text is choice.text]
        since = max((other.end for other in others if other.start < choice.start), default=0)
        until = min((other.start for other in others if other.start > choice.start), default=None)
        before.append(next(reversed(signs_in(writing, choice.text, since, choice.start)), None))
        after.append(next(iter(signs_in(writing, choice.text, choice.end, until)), None))
    return after if before[0] is None and after[-1] is not None else before


def _ringed(writing: Writing, choices: Sequence[Choice], label: Rect) -> list[Choice] | None:
    """Those that are circled or underlined. A rule that runs along the whole line surrounds all alike."""
    rings = [ticks.surrounded(writing, choice.rect) for choice in choices]
    leads = [ring - min(rings) for ring in rings]
    if max(leads) <= PERHAPS_RINGED:
        return None if min(rings) - ticks.surrounded(writing, label) > RINGED else []
    ringed = [choice for choice, lead in zip(choices, leads, strict=True) if lead > max(leads) / 2]
    low_stroke = max(rings) < UNDERLINED and any(ticks.struck(writing, choice.rect) == 1 for choice in ringed)
    return ringed if max(leads) > RINGED and not low_stroke else None


def _struck(writing: Writing, choices: Sequence[Choice], label: Rect) -> list[Choice] | None:
    """Those that are struck out. Blurred letters run together too, which the other words show."""
    strokes = [ticks.struck(writing, choice.rect) for choice in choices]
    least = [PERHAPS_STRUCK if writing.crop(writing.pencil, choice.rect).any() else STRUCK for choice in choices]
    struck = [choice for choice, stroke, enough in zip(choices, strokes, least, strict=True) if stroke > enough]
    if struck and max(strokes) > 2.5 * min(strokes):
        return struck
    unstruck = max(min(strokes), min(ticks.struck(writing, label), PERHAPS_STRUCK))
    return None if max(strokes) > max(PERHAPS_STRUCK, 2 * unstruck) or min(strokes) == 1 else []


def _is_touched(text: Text) -> bool:
    tall = any(blot.height > TALLEST_PRINT * text.phrase.size for blot in text.blots)
    return tall or _STROKE.search(text.string) is not None


def taken(writing: Writing, choices: Sequence[Choice], label: Rect) -> list[Value] | None:
    """The values that are marked, of two choices or more; None if there are marks that cannot be told."""
    boxes = _boxes(writing, choices)
    framed = [box for box in boxes if box and box.framed]
    if not framed and any("/" in choice.text.string for choice in choices):
        boxes = [None] * len(choices)  # pieces of rings, or letters that were not read
    ticked = [choice.value for choice, box in zip(choices, boxes, strict=True) if box and box.filled]
    if any(not box.filled for box in framed) and (ticked or not all(boxes)):
        return ticked or None
    if ringed := _ringed(writing, choices, label):
        values = [choice.value for choice in ringed]
        return None if framed and ticked and ticked != values else values
    if ticked or all(boxes):
        return ticked
    if struck := _struck(writing, choices, label):
        return [choice.value for choice in choices if choice not in struck]
    return None if ringed is None or struck is None or any(_is_touched(choice.text) for choice in choices) else []
