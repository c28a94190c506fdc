"""A reading as the JSON that the archive keeps.

The keys are the fields of `Reading` and its parts, and one that holds its default is left out. So a stored field keeps
its name and its default for good, which a test holds.
"""

import json
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from sheetreader.model.reading import COLUMNS, Reading
from sheetreader.model.sheet import RULE_CHOICES

if TYPE_CHECKING:
    from cattrs import Converter

VERSION = 2  # version 1 had no `version`


class DamagedError(ValueError):
    """The text is no reading."""


@cache
def _converter() -> "Converter":
    from cattrs.preconf.json import make_converter  # lists start quicker without it

    return make_converter(omit_if_default=True)


def dumps(reading: Reading) -> str:
    return json.dumps({"version": VERSION, **_converter().unstructure(reading)}, separators=(",", ":"), default=float)


def _is_in_shape(reading: Reading) -> bool:
    inks = [*(ink for row in reading.rows for ink in row.cells), *reading.razem]
    return (
        all(len(row.cells) == len(COLUMNS) for row in reading.rows)
        and all(ink.guesses and len(ink.quad) in (0, 4) for ink in inks)
        and len(reading.razem) in (0, 2)
        and len(reading.names) == 2
    )


def _brought_up_to_date(reading: Reading) -> Reading:
    """Version 1 did not look at the house rules without Tesseract, and listed that among the photo's troubles."""
    if "no_tesseract" not in reading.troubles:
        return reading
    troubles = tuple(trouble for trouble in reading.troubles if trouble != "no_tesseract")
    return replace(reading, troubles=troubles, box_unread=reading.box_unread if reading.box else tuple(RULE_CHOICES))


def loads(text: str | bytes) -> Reading:
    try:
        data = json.loads(text)
        reading = _converter().structure({"rows": [], **data}, Reading)
        if data.get("version", 1) > VERSION or not _is_in_shape(reading):
            raise DamagedError
    except (ValueError, TypeError, ExceptionGroup) as error:  # cattrs gathers its errors in a group
        raise DamagedError from error
    return _brought_up_to_date(reading)
