"""A reading as the JSON that the archive keeps."""

import json
from dataclasses import asdict
from typing import Any

from sheetreader.model.reading import Day, Ink, Marks, Name, Note, Quad, Reading, Row


def dumps(reading: Reading) -> str:
    return json.dumps(asdict(reading), separators=(",", ":"))


def quad(points: list[list[float]]) -> Quad:
    return tuple((x, y) for x, y in points)


def _ink(data: dict[str, Any]) -> Ink:
    return Ink(**data | {"guesses": tuple(map(tuple, data["guesses"])), "quad": quad(data["quad"])})


def _name(data: dict[str, Any]) -> Name:
    return Name(**data | {"quad": quad(data["quad"])})


def _row(data: dict[str, Any]) -> Row:
    note, marks = Note(**data["note"] | {"quad": quad(data["note"]["quad"])}), data.get("marks", {})
    marks |= {"names": tuple(map(_name, marks.get("names", ())))}
    return Row(data["number"], tuple(map(_ink, data["cells"])), note, Marks(**marks), data.get("missing", False))


def loads(text: str) -> Reading:
    data = json.loads(text)
    data |= {key: tuple(data[key]) for key in ("box_unread", "troubles", "size")}
    data |= {"rows": tuple(map(_row, data["rows"])), "razem": tuple(map(_ink, data["razem"]))}
    day = data.get("day", {"text": None, "guesses": (), "quad": ()})
    data |= {
        "day": Day(day["text"], tuple(day["guesses"]), quad(day["quad"])),
        "box_quad": quad(data.get("box_quad", ())),
    }
    return Reading(**data | {"names": tuple(map(_name, data["names"]))})
