"""Reads the notes column: a trump suit, a "Z" and the closer's initial."""

import difflib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from sheetreader.form.rows.printed_suits import ringed_suits
from sheetreader.form.rows.visibility import Visibility
from sheetreader.form.table.deal_table import DealTable, box
from sheetreader.model.reading import SUITS, Note, Quad
from sheetreader.recognition.cutting import Patch
from sheetreader.recognition.looks import Texts, read_words
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import MappedView

_WORDS = {"kier": "hearts", "karo": "diamonds", "trefl": "clubs", "pik": "spades"}
_SHORT = {
    "ki": "hearts",
    "kie": "hearts",
    "ka": "diamonds",
    "kar": "diamonds",
    "tr": "clubs",
    "tref": "clubs",
    "pi": "spades",
}
_FORMS = _WORDS | _SHORT | {symbol: suit for suit, symbol in SUITS.items()}
_SUIT = "|".join(sorted(_FORMS, key=len, reverse=True))
_CLOSING = r"(?P<z>z(?:amk\w*)?)(?: ?(?P<initial>[^\W\d]))?"
_PATTERNS = [
    (re.compile(rf"(?P<suit>{_SUIT})? ?(?:{_CLOSING})?"), 1.0),
    (re.compile(rf"{_CLOSING} ?(?P<suit>{_SUIT})"), 0.2),
    (re.compile(rf"(?:(?P<suit>{_SUIT}) ?)?(?P<initial>[^\W\d]) ?(?P<z>z)"), 0.1),
]
REMARK = 0.01  # the weight of any other text
SURE_TRUMP = 0.6
LEAST_CLOSING = 0.001  # in a cell with writing, a Z is never quite ruled out, nor in
MARKED_CLOSING = 0.95  # the probability that any mark in the column for "Z" means one
CLOSING_COLUMN = 2.2  # the widest such column, in pitches of the rows

Meaning = tuple[str | None, bool, str | None]  # trump, closed, initial


@lru_cache(4096)
def _meaning(text: str) -> tuple[Meaning, float]:
    """What a text says, and how usual it is."""
    for pattern, weight in _PATTERNS:
        if found := pattern.fullmatch(text):
            short = found["suit"] in _SHORT
            return (_FORMS.get(found["suit"]), bool(found["z"]), found["initial"]), weight * (0.2 if short else 1)
    words = text.split()
    closed = "z" in words or any(word.startswith("zamk") for word in words)
    initial = next((word for word in words[words.index("z") + 1 :] if len(word) == 1), None) if "z" in words else None
    drawn = [_FORMS[char] for char in text if char in _FORMS]
    head = "".join(words[: words.index("z")] if "z" in words[1:] else words)
    near = [match for word in (head, *words) for match in difflib.get_close_matches(word, _WORDS, 1, 0.65)]
    trump = drawn[0] if drawn else _WORDS[near[0]] if near else None
    return (trump, closed, initial), REMARK * (2 if trump else 1)


def note_of(texts: Texts, quad: Quad, hidden: bool) -> Note:
    weights: dict[Meaning, float] = defaultdict(float)
    for text, p in texts.items():
        meaning, usual = _meaning(" ".join(text.split()))
        weights[meaning] += p * usual
    total = sum(weights.values()) or 1
    trumps: dict[str | None, float] = defaultdict(float)
    initials: dict[str, float] = defaultdict(float)
    closed = 0.0
    for (trump, z, initial), weight in weights.items():
        trumps[trump] += weight / total
        closed += z * weight / total
        if initial and weight / total > 1e-4:
            initials[initial] += weight / total
    trump = max(trumps, key=trumps.__getitem__, default=None)
    if hidden:
        closed = min(max(closed, 0.3), 0.7)
    elif texts.get("", 0) < 0.99:
        closed = min(max(closed, LEAST_CLOSING), 1 - LEAST_CLOSING)
    return Note(trump if trumps[trump] > SURE_TRUMP else None, closed, dict(initials), quad, hidden)


def _closing_mark(texts: Texts, note: Note) -> Note:
    """In a narrow column of its own, a cross or an initial says what a "Z" says."""
    written = 1 - texts.get("", 0)
    if note.trump or note.hidden or written < 0.5:
        return note
    letters = {text: p for text, p in texts.items() if len(text) == 1 and text not in "zxv?"}
    return replace(note, closed=max(note.closed, MARKED_CLOSING * written), initials=letters | note.initials)


def _joined(notes: Sequence[Note]) -> Note:
    """A row's notes, where they have several columns."""
    first, last = notes[0].quad, notes[-1].quad
    closing = max(notes, key=lambda note: note.closed)
    trump = next((note.trump for note in notes if note.trump), None)
    quad = first[0], last[1], last[2], first[3]
    return Note(trump, closing.closed, closing.initials, quad, any(note.hidden for note in notes))


def read_notes(recognisers: Recognisers, view: MappedView, table: DealTable, seen: Visibility) -> list[Note]:
    columns = []
    for index, column in enumerate(table.notes):
        places = [box(column, row) for row in table.rows]
        patches = Patch.all_of(table.warp, places)
        if ringed := ringed_suits(recognisers, view, table, column):
            spelt = read_words(recognisers, view.with_only(ringed.other_signs), patches, ringed.other_signs)
        else:
            spelt = read_words(recognisers, view.front, patches, view.map.signs)
        notes = [
            note_of(texts, view.quad(patch.quad), seen.hidden(place))
            for texts, patch, place in zip(spelt, patches, places, strict=True)
        ]
        if ringed:
            notes = [replace(note, trump=trump) for note, trump in zip(notes, ringed.trumps, strict=True)]
        for_closing = index > 0 and column[1] - column[0] < CLOSING_COLUMN * table.pitch
        columns.append(list(map(_closing_mark, spelt, notes)) if for_closing else notes)
    return [_joined(notes) for notes in zip(*columns, strict=True)] or [Note()] * len(table.rows)
