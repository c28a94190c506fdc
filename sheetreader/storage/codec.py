"""A reading as the JSON that the archive keeps.

The keys are written out here, so that renaming a field of a record changes nothing on disk. A key is left out where it
holds the value that its decoder assumes. Version 1 had no `version` and left nothing out.
"""

import json
from typing import Any

from sheetreader.model.reading import COLUMNS, Day, Ink, Marks, Name, Note, Quad, Reading, Row

VERSION = 2
Data = dict[str, Any]


class DamagedError(ValueError):
    """The text is no reading."""


def _brief(**data: Any) -> Data:
    return {key: value for key, value in data.items() if value}


def _text(value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise TypeError(value)
    return value


def quad(points: Any) -> Quad:
    corners = tuple((float(x), float(y)) for x, y in points or ())
    if len(corners) not in (0, 4):
        raise ValueError(points)
    return corners


def _ink_data(ink: Ink) -> Data:
    return _brief(
        guesses=ink.guesses,
        quad=ink.quad,
        hidden=ink.hidden,
        confirmed=ink.confirmed,
        no_number=ink.no_number,
        crossed_out=ink.crossed_out,
        open_end=ink.open_end,
        open_start=ink.open_start,
    )


def _ink(data: Data) -> Ink:
    if not data["guesses"]:
        raise ValueError(data)
    return Ink(
        guesses=tuple((_text(text) or "", float(probability)) for text, probability in data["guesses"]),
        quad=quad(data.get("quad")),
        hidden=bool(data.get("hidden")),
        confirmed=bool(data.get("confirmed")),
        no_number=float(data.get("no_number", 0)),
        crossed_out=float(data.get("crossed_out", 0)),
        open_end=float(data.get("open_end", 0)),
        open_start=float(data.get("open_start", 0)),
    )


def _name_data(name: Name) -> Data:
    return _brief(text=name.text, initial=name.initial, quad=name.quad, spelling=name.spelling)


def _name(data: Data) -> Name:
    return Name(
        text=_text(data.get("text")),
        initial=_text(data.get("initial")),
        quad=quad(data.get("quad")),
        spelling=_text(data.get("spelling")),
    )


def _note_data(note: Note) -> Data:
    return _brief(trump=note.trump, closed=note.closed, initials=note.initials, quad=note.quad, hidden=note.hidden)


def _note(data: Data) -> Note:
    return Note(
        trump=_text(data.get("trump")),
        closed=float(data.get("closed", 0)),
        initials={letter: float(probability) for letter, probability in data.get("initials", {}).items()},
        quad=quad(data.get("quad")),
        hidden=bool(data.get("hidden")),
    )


def _marks_data(marks: Marks) -> Data:
    return _brief(
        struck=marks.struck,
        line_above=marks.line_above,
        drawing=marks.drawing,
        total_word=marks.total_word,
        names=[_name_data(name) for name in marks.names],
    )


def _marks(data: Data) -> Marks:
    return Marks(
        struck=float(data.get("struck", 0)),
        line_above=float(data.get("line_above", 0)),
        drawing=float(data.get("drawing", 0)),
        total_word=float(data.get("total_word", 0)),
        names=tuple(map(_name, data.get("names", ()))),
    )


def _row_data(row: Row) -> Data:
    return _brief(
        number=row.number,
        cells=[_ink_data(ink) for ink in row.cells],
        note=_note_data(row.note),
        marks=_marks_data(row.marks),
        missing=row.missing,
    )


def _row(data: Data) -> Row:
    if len(data["cells"]) != len(COLUMNS):
        raise ValueError(data)
    return Row(
        number=int(data["number"]),
        cells=tuple(map(_ink, data["cells"])),
        note=_note(data.get("note", {})),
        marks=_marks(data.get("marks", {})),
        missing=bool(data.get("missing")),
    )


def _day_data(day: Day) -> Data:
    return _brief(text=day.text, guesses=day.guesses, quad=day.quad)


def _day(data: Data) -> Day:
    return Day(text=_text(data.get("text")), guesses=tuple(data.get("guesses", ())), quad=quad(data.get("quad")))


def dumps(reading: Reading) -> str:
    data = _brief(
        version=VERSION,
        rows=[_row_data(row) for row in reading.rows],
        razem=[_ink_data(ink) for ink in reading.razem],
        names=[_name_data(name) for name in reading.names],
        box=reading.box,
        box_unread=reading.box_unread,
        box_quad=reading.box_quad,
        troubles=reading.troubles,
        size=reading.size,
        taken=reading.taken,
        taken_at=reading.taken_at,
        day=_day_data(reading.day),
        model=reading.model,
        numbered=reading.numbered,
    )
    return json.dumps(data, separators=(",", ":"), default=float)


def _reading(data: Data) -> Reading:
    width, height = data["size"]
    left, right = data["names"]
    if data.get("version", 1) > VERSION or len(data.get("razem", ())) not in (0, 2):
        raise ValueError(data)
    return Reading(
        rows=tuple(map(_row, data.get("rows", ()))),
        razem=tuple(map(_ink, data.get("razem", ()))),
        names=(_name(left), _name(right)),
        box=dict(data.get("box", {})),
        box_unread=tuple(data.get("box_unread", ())),
        box_quad=quad(data.get("box_quad")),
        troubles=tuple(data.get("troubles", ())),
        size=(int(width), int(height)),
        taken=_text(data.get("taken")),
        taken_at=_text(data.get("taken_at")),
        day=_day(data.get("day", {})),
        model=str(data.get("model", "")),
        numbered=bool(data.get("numbered")),
    )


def loads(text: str) -> Reading:
    try:
        return _reading(json.loads(text))
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise DamagedError from error
