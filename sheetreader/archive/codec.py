"""A reading as the JSON that the archive keeps."""

import json
from dataclasses import asdict
from typing import Any

from sheetreader.model.reading import Ink, Name, Note, Quad, Reading, Row


def dumps(reading: Reading) -> str:
    return json.dumps(asdict(reading), separators=(",", ":"))


def quad(points: list[list[float]]) -> Quad:
    return tuple((x, y) for x, y in points)


def _ink(data: dict[str, Any]) -> Ink:
    return Ink(tuple((text, p) for text, p in data["guesses"]), quad(data["quad"]), data["hidden"])


def _row(data: dict[str, Any]) -> Row:
    return Row(
        data["number"], tuple(map(_ink, data["cells"])), Note(**data["note"] | {"quad": quad(data["note"]["quad"])})
    )


def loads(text: str) -> Reading:
    data = json.loads(text)
    data |= {key: tuple(data[key]) for key in ("box_unread", "troubles", "size")}
    data |= {"rows": tuple(map(_row, data["rows"])), "razem": tuple(map(_ink, data["razem"]))}
    return Reading(**data | {"names": tuple(Name(n["text"], n["initial"], quad(n["quad"])) for n in data["names"])})
