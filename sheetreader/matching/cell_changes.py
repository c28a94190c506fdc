"""Whether the writing in one place has changed between two photos of it."""

from dataclasses import replace

from sheetreader.matching.alignment import Glance
from sheetreader.model.address import Address, CellAddress, RowAddress
from sheetreader.model.notation import IN_PART, parse
from sheetreader.model.reading import Ink, Row

# Probabilities
SURE = 0.99
LIKELY = 0.9
UNLIKELY = 0.1
RULED_OUT = 0.02
WAS_OFFERED = 0.05  # of an answer that the ink allowed when a person gave it
MUCH_LESS = 20  # times


def value_of(text: str) -> int:
    entry = parse(text.removesuffix(IN_PART))
    return (entry.value or 0) if entry else 0


def chance(ink: Ink, text: str) -> float:
    """The probability that the cell holds the number in `text`. Nothing, a dash and 0 are alike."""
    return sum(probability for guess, probability in ink.guesses if value_of(guess) == value_of(text))


def _meaning(text: str) -> tuple[int, int | None]:
    """A list's result may be mended while its numbers stay."""
    entry = parse(text.removesuffix(IN_PART))
    return value_of(text), entry.stated if entry and entry.stated != entry.value else None


def is_sure(ink: Ink) -> bool:
    return chance(ink, ink.text) >= SURE


def glance(ink: Ink) -> Glance:
    return Glance(None) if ink.hidden else Glance(value_of(ink.text), is_sure(ink))


def reads_otherwise(one: Ink, other: Ink) -> bool:
    return not (one.hidden or other.hidden) and _meaning(one.text) != _meaning(other.text)


def _allows(ink: Ink, text: str) -> float:
    return sum(probability for guess, probability in ink.guesses if _meaning(guess) == _meaning(text))


def surely_differ(one: Ink, other: Ink) -> bool:
    return reads_otherwise(one, other) and _allows(one, other.text) < UNLIKELY and _allows(other, one.text) < UNLIKELY


def _flipped(one: float, other: float) -> bool:
    return min(one, other) < UNLIKELY and max(one, other) > LIKELY


def marks_differ(one: Row, other: Row) -> bool:
    """Whether a "Z", a stroke through the row or a line above it has come or gone."""
    closing = not (one.note.hidden or other.note.hidden) and _flipped(one.note.closed, other.note.closed)
    return (
        closing
        or _flipped(one.marks.struck, other.marks.struck)
        or _flipped(one.marks.line_above, other.marks.line_above)
    )


def cell_rewritten(said: str, then: Ink | None, now: Ink) -> bool:
    """Whether a cell surely holds something else than a person said of it, because it was written in since.

    `then` is what the reader made of it on the photo that the person looked at. If it makes the same slip again, the
    person is still right.
    """
    if now.hidden or _allows(now, said) >= RULED_OUT:
        return False
    if then is None or then.hidden:
        return bool(value_of(now.text)) and not value_of(said)
    if _allows(now, then.text) < UNLIKELY and reads_otherwise(then, now):
        return True
    was_open = _allows(then, said) >= WAS_OFFERED
    return was_open and _allows(now, now.text) >= SURE and _allows(now, said) < _allows(then, said) / MUCH_LESS


def contradicts_typed(said: str, then: Ink | None, now: Ink) -> bool:
    """Whether a photo surely shows another number than a person typed where no photo showed any. Either the reader
    or the typist slipped, or the players changed it, and only a person can tell."""
    if now.hidden or (then and not then.hidden) or not (value_of(said) and value_of(now.text)):
        return False
    return _allows(now, said) < RULED_OUT and _allows(now, now.text) >= SURE


def rewritten(address: Address, said: str, then: Row | None, now: Row) -> bool:
    """Whether what a person said of a row yields to writing that came later. `then` is None for a typed row."""
    match address:
        case CellAddress(_, column):
            return cell_rewritten(said, then.ink(column) if then else None, now.ink(column))
        case RowAddress(_, "closed") if then and not now.note.hidden:
            return _flipped(then.note.closed, now.note.closed) and (now.note.closed > LIKELY) == (said == "no")
        case RowAddress(_, "trump") if then:
            return not said and then.note.trump is None and now.note.trump is not None
        case RowAddress(_, "kind") if then:
            struck_since = said == "deal" and then.marks.struck < UNLIKELY and now.marks.struck > LIKELY
            return struck_since or sum(map(surely_differ, then.cells, now.cells)) > 1
    return False


def without_place(row: Row) -> Row:
    """A row from another photo, which has no place on this one."""
    return replace(
        row,
        cells=tuple(replace(ink, quad=()) for ink in row.cells),
        note=replace(row.note, quad=()),
        marks=replace(row.marks, names=tuple(replace(name, quad=()) for name in row.marks.names)),
    )
