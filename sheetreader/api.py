"""The Python API. It imports lazily, so that `--help` stays quick."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sheetreader.model.sheet import Settings, Sheet
from sheetreader.texts import Language


def read_sheet(
    path: str | os.PathLike[str],
    *,
    page: int = 1,
    rules: Mapping[str, int | bool] | None = None,
    start: tuple[int, int] = (0, 0),
    players: tuple[str | None, str | None] = (None, None),
    known: Sequence[str] = (),
) -> Sheet:
    """Read and check one photo, or one page of a PDF or TIFF.

    `rules` overrides the sheet's own house rules, by the field names of `HouseRules`. `start` is the score that the
    first game brings from an earlier sheet. `known` offers names to match the handwriting against.
    Raises `UnreadableError`, whose text names the cause, if the file holds no sheet that can be read.
    """
    from sheetreader.photo.pages import Page, as_stored
    from sheetreader.reader import read_page
    from sheetreader.rules.check import check

    settings = Settings(dict(rules or {}), start, players, start_given=start != (0, 0))
    return check(read_page(Page(as_stored(Path(path)), page), known), settings)


def to_dict(sheet: Sheet, lang: Language = "en") -> dict[str, Any]:
    """The sheet as `read --json` prints it, with each finding's message, less `source` and `page`."""
    from sheetreader.output.json_sheet import sheet_record

    return sheet_record(sheet, lang)
