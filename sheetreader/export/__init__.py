"""The archive as a file for other programs, or to keep."""

import json
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from sheetreader.errors import InputError
from sheetreader.output.json_sheet import FORMAT, sheet_record
from sheetreader.season.library import Archive
from sheetreader.season.standings import standings
from sheetreader.season.stored import Stored
from sheetreader.season.summary import Counting, Summary
from sheetreader.texts import Language

_WRITERS = {".csv": "tables:to_csv", ".xlsx": "tables:to_xlsx", ".html": "album:to_html", ".npz": "cells:to_npz"}


class Season:
    """The sheets to export."""

    def __init__(self, archive: Archive, name: str | None, counting: Counting, lang: Language) -> None:
        self.archive, self.name, self.lang = archive, name, lang
        self.summaries: list[Summary] = archive.sheets(name)
        self.standings = standings(self.summaries, counting)

    def sheets(self, unsettled_too: bool = False) -> Iterable[Stored]:
        return (self.archive.get(each.id) for each in self.summaries if unsettled_too or each.duplicate_of is None)


def stored_record(archive: Archive, stored: Stored, lang: Language) -> dict[str, Any]:
    return sheet_record(stored.sheet, lang) | {
        "source": stored.source,
        "page": stored.page,
        "id": stored.id,
        "date": stored.date,
        "season": stored.season,
        "photographed": stored.reading.taken,
        "model": stored.reading.model,
        "photo": stored.photo,
        "photos": archive.photos(stored.id),
        "corrections": stored.said,
        "duplicate_of": stored.duplicate_of,
    }


def _to_json(season: Season) -> bytes:
    sheets = [stored_record(season.archive, stored, season.lang) for stored in season.sheets(unsettled_too=True)]
    return json.dumps(
        {"format": FORMAT, "sheets": sheets, "standings": season.standings.records()}, ensure_ascii=False
    ).encode()


def writer(ending: str) -> Callable[[Season], bytes]:
    if ending.lower() == ".json":
        return _to_json
    if ending.lower() not in _WRITERS:
        raise InputError("bad_export", {"ending": ending})
    module, function = _WRITERS[ending.lower()].split(":")
    found: Callable[[Season], bytes] = getattr(import_module(f"{__name__}.{module}"), function)
    return found
