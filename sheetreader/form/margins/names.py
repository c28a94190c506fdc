"""Reads the players' names: in the table's head, or on lines above it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile
from string import ascii_lowercase

import numpy as np

from sheetreader.form.margins.area import Area
from sheetreader.form.margins.house_rules.wording import PLAYER
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model import names
from sheetreader.model.reading import Name
from sheetreader.recognition import lexicon
from sheetreader.recognition.cutting import Patch
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.ink.writing import LOWEST, Phrase, Rect, around
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Floats

# Odds against one common first name.
KNOWN = 20  # a name on the roster
UNLISTED = 0.001  # the spelling that fits the ink best, if no list has it
WITH_INITIAL = 0.2  # a listed name and one more letter, against that name alone
SURE_NAME = 0.95
LIKELY_NAME = 0.25  # a listed name is offered in place of the bare spelling

NAME_BAND = 0.95  # rows above the header, where a name usually stands
REACH = 0.125  # table widths above the header, within which it may
WALL = 10  # pixels by which a rule may be off its column's edge
LONGEST_LABEL = 16  # letters
LONGEST_NAME = 18  # heights of its capitals
_ANY_LABEL = re.compile(rf"{PLAYER.pattern}|.{{3,14}}:")


@cache
def _common_by_key() -> dict[str, str]:
    return {names.key(name): name for name in names.COMMON}


def name_patches(table: DealTable) -> list[Patch]:
    top = (table.header or table.rows[0])[0]
    return [table.patch(table.side(player), (top - NAME_BAND * table.pitch, top)) for player in (0, 1)]


def _as_a_name(letters: str, transcripts: Sequence[Floats]) -> str:
    """With capitals, and with a space after a first name if a reader saw one there."""
    for frames in transcripts:
        cut = len(lexicon.words_of(frames)[0])
        if cut < len(letters) and letters[:cut] in _common_by_key():
            return f"{letters[:cut]} {letters[cut:]}".title()
    return letters.capitalize()


def name_in(transcripts: Sequence[Floats], known: Sequence[str]) -> Name:
    """A listed name is sure if it fits the ink much better than any other, and nearly as well as any spelling."""
    lengths = [len(lexicon.spelling(frames)) for frames in transcripts]
    if max(lengths[1::2]) == 0 or max(lengths) < 2:  # the print recogniser comes second
        return Name()
    roster = {names.key(name): names.tidy(name) for name in known if any(map(str.isalpha, name))}
    listed = {key: name for key, name in _common_by_key().items() if min(lengths) - 3 < len(key) < max(lengths) + 4}
    listed |= roster
    spellings = lexicon.spellings(transcripts)
    fits = lexicon.fits(transcripts, [*listed, *spellings])
    scale, spelt = fits.max(), spellings[fits[len(listed) :].argmax()]
    if not listed:
        return Name(spelling=_as_a_name(spelt, transcripts))
    odds = np.array([KNOWN if key in roster else 1 for key in listed])
    weights = fits[: len(listed)] / scale * odds
    key, best = list(listed)[weights.argmax()], weights.max()
    longer = lexicon.fits(transcripts, [key + letter for letter in ascii_lowercase]) / scale
    with_initial = WITH_INITIAL * odds[weights.argmax()] * longer.max()
    total = weights.sum() + with_initial + UNLISTED * np.sqrt(odds[weights.argmax()])
    stands_for_others = key not in roster and any(other.startswith(f"{key} ") for other in roster)
    if best > SURE_NAME * total and not stands_for_others:
        return Name(listed[key], key[0])
    if with_initial > max(best, UNLISTED):
        spelt = key + ascii_lowercase[longer.argmax()]
    spelling = listed[key] if best > max(LIKELY_NAME * total, with_initial) else _as_a_name(spelt, transcripts)
    initials = {lexicon.spelling(frames)[:1] for frames in transcripts}
    return Name(None, initials.pop() if len(initials) == 1 else None, spelling=spelling)


def read_name(recognisers: Recognisers, view: MappedView, patch: Patch, known: Sequence[str]) -> Name:
    """The name that is written in one patch."""
    return replace(name_in(lexicon.transcribe(recognisers, view.front, patch), known), quad=view.quad(patch.quad))


@dataclass(frozen=True)
class _Head:
    """What stands above the headings."""

    labels: list[Rect]  # such as "Gracz 1:"
    writing: list[Phrase]  # the rest, from the bottom up


def _label_of(area: Area, phrase: Phrase, pattern: re.Pattern[str]) -> Rect | None:
    """Where a label stands at the phrase's start. Print is read without the handwriting that follows it."""
    printed = tuple(takewhile(lambda blot: blot not in phrase.written, phrase.blots))
    start = phrase.of(printed) if printed and around(printed).width > 2 * around(printed).height else phrase
    if start.by_hand and len(start.blots) <= 8:
        return None
    text = area.read(phrase.of(start.blots[:LONGEST_LABEL]))
    if not (label := pattern.match(text.string)):
        return None
    return text.band(phrase.rect.left, text.xs[len(label[0].rstrip()) - 1] + 0.35 * text.phrase.size)


def _apart(phrases: Sequence[Phrase], walls: Sequence[float]) -> list[Phrase]:
    """Cut at the ends of the players' columns."""
    parts = []
    for phrase in phrases:
        start, reach = 0, phrase.blots[0].right
        for index, blot in enumerate(phrase.blots):
            if blot.left - reach > WALL and any(reach - WALL < x < blot.left + WALL for x in walls):
                parts.append(phrase.of(phrase.blots[start:index]))
                start = index
            reach = max(blot.right, reach)
        parts.append(phrase.of(phrase.blots[start:]))
    return parts


def _head(area: Area, walls: Sequence[float], header: float) -> _Head:
    """Reads upwards, no further than the line above the lowest words, as a rule."""
    head, floor = _Head([], []), 0.0
    for phrase in sorted(_apart(area.writing.phrases, walls), key=lambda phrase: -phrase.rect.bottom):
        rect = phrase.rect
        if rect.width < max(phrase.size, 16) or phrase.size < 9:
            continue
        if rect.bottom < floor and len(head.labels) != 1:  # the other label may stand above the first
            break
        if rect.top < 2 or rect.top > header - LOWEST:  # cut by the area's edge, or a part of the header
            continue
        rest = phrase.blots
        if label := _label_of(area, phrase, _ANY_LABEL if rect.bottom >= floor else PLAYER):
            head.labels.append(label)
            rest = tuple(blot for blot in rest if blot.centre > label.right)
        if rest and around(rest).width < LONGEST_NAME * around(rest).height:
            head.writing.append(phrase.of(rest))
        floor = floor or rect.top - (0.3 if head.labels else 1) * rect.height
    return head


def _zones(head: _Head, sides: Sequence[tuple[float, float]]) -> list[Rect]:
    """Where each player's name may stand. Names on lines need not keep to their columns, but follow their labels."""
    (left, middle), (_, right) = sides
    slack, far = round(0.1 * (right - left)), 10_000
    if len(head.labels) != 2:
        return [Rect(round(left), 0, round(middle), far), Rect(round(middle), 0, round(right), far)]
    first, second = sorted(head.labels)
    if second.left - first.left < slack:
        upper, lower = sorted(head.labels, key=lambda label: label.top)
        between = upper.bottom + upper.height // 2
        return [Rect(upper.right, 0, far, between), Rect(lower.right, between, far, far)]
    return [
        Rect(first.left - slack, 0, second.left, far),
        Rect(second.left, 0, round(max(right, 2 * second.left - first.left - slack)), far),
    ]


def _blots_in(zone: Rect, head: _Head) -> list[Rect]:
    """Of the lowest line of writing in the zone."""
    highest = min((label.top - label.height for label in head.labels), default=0)
    parts = [
        [blot for blot in phrase.blots if zone.left <= blot.centre < zone.right]
        for phrase in head.writing
        if zone.top <= phrase.rect.middle < zone.bottom and phrase.rect.bottom > highest
    ]
    parts = [part for part in parts if part]
    if not parts:
        return []
    line = around(max(parts, key=lambda part: around(part).height * around(part).bottom))
    return [blot for part in parts if line.top < around(part).middle < line.bottom for blot in part]


def read_names(recognisers: Recognisers, view: MappedView, table: DealTable, known: Sequence[str]) -> tuple[Name, ...]:
    found = [Name(quad=view.quad(patch.quad)) for patch in name_patches(table)]
    if table.header is None:
        return tuple(found)
    top, width = table.header[0], table.right - table.left
    box = table.left - 0.02 * width, top - REACH * width, table.right + 0.02 * width, top + 0.15 * table.pitch
    area = Area(recognisers, view, table, box)
    sides = [(area.x(left), area.x(right)) for left, right in map(table.side, (0, 1))]
    head = _head(area, [*sides[0], *sides[1]], area.y(top))
    for player, zone in enumerate(_zones(head, sides)):
        if blots := _blots_in(zone, head):
            transcripts = lexicon.transcribe(recognisers, *area.alone(blots))
            if (name := name_in(transcripts, known)).text is None:
                name = name_in(transcripts + lexicon.transcribe(recognisers, *area.in_photo(blots)), known)
            found[player] = replace(name, quad=area.quad(around(blots).grown(12)))
    if found[0].text and found[0].text == found[1].text:  # two people, whom something that was not read tells apart
        return tuple(replace(name, text=None, spelling=name.text) for name in found)
    return tuple(found)
