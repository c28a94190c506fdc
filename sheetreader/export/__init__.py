"""The archive as a file for other programs, to print, or to keep."""

import json
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any

from sheetreader.archive.archive import Archive
from sheetreader.archive.records import StoredSheet, Summary
from sheetreader.errors import InputError
from sheetreader.league.selection import Selection
from sheetreader.output.json_sheet import FORMAT, sheet_record
from sheetreader.reports.league import League
from sheetreader.storage.store import Store
from sheetreader.texts import Language

_WRITERS = {  # each is imported when it is needed
    ".csv": "tables:to_csv",
    ".xlsx": "workbook:to_xlsx",
    ".html": "album:to_html",
    ".pdf": "poster:to_pdf",
    ".npz": "training_cells:to_npz",
}


class Export(League):
    """The sheets to export."""

    def __init__(self, archive: Archive, selection: Selection, lang: Language) -> None:
        super().__init__(archive, selection, lang)
        self.require_season()

    def _read(self, store: Store) -> None:
        super()._read(store)
        self.deal_rows = store.deal_rows()

    def stored(self, sheets: Iterable[Summary]) -> Iterator[StoredSheet]:
        for sheet in sheets:
            yield self.archive.get(sheet.id, removed_too=True)


def stored_record(stored: StoredSheet, lang: Language) -> dict[str, Any]:
    return sheet_record(stored.sheet, lang) | {
        "source": stored.source,
        "page": stored.page,
        "id": stored.id,
        "date": stored.date,
        "season": stored.season,
        "photographed": stored.reading.taken,
        "model": stored.reading.model,
        "photo": stored.photo,
        "photos": stored.history.files,
        "corrections": stored.said,
        "duplicate_of": stored.duplicate_of,
    }


def _to_json(export: Export) -> bytes:
    sheets = [stored_record(stored, export.lang) for stored in export.stored(export.sheets)]
    content = {"format": FORMAT, "sheets": sheets, "standings": export.table.records()}
    return json.dumps(content, ensure_ascii=False).encode()


def writer(ending: str) -> Callable[[Export], bytes]:
    if ending.lower() == ".json":
        return _to_json
    if ending.lower() not in _WRITERS:
        raise InputError("bad_export", {"ending": ending})
    module, function = _WRITERS[ending.lower()].split(":")
    found: Callable[[Export], bytes] = getattr(import_module(f"{__name__}.{module}"), function)
    return found
