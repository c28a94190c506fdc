"""A sheet's deals as spreadsheets need them, kept beside its summary so that an export checks no sheet again."""

import json
import re
from typing import NamedTuple

from sheetreader.archive.records import Counting, StoredSheet
from sheetreader.archive.register import Register, with_names
from sheetreader.model.sheet import Sheet
from sheetreader.output.messages import message
from sheetreader.texts import LANGUAGES, Language

# A player may be renamed later, so a name in a remark stands between two characters that no name holds.
_NAME_BEGINS, _NAME_ENDS = "\x02", "\x03"
_MARKED_NAME = re.compile(f"{_NAME_BEGINS}(.*?){_NAME_ENDS}")


class Scored(NamedTuple):
    """A deal under one counting."""

    game: int  # its place among the sheet's games, from 0
    left: int
    right: int


class DealRow(NamedTuple):
    row: int
    oczka: list[int | None]
    meld: list[int | None]
    trump: str | None
    closed: bool
    closed_by: int | None
    written: list[int]  # these two in the order of Scored's fields
    rules: list[int]
    remarks: dict[str, str]  # its findings in words, by language

    def scored(self, counting: Counting) -> Scored:
        return Scored(*(self.written if counting == "written" else self.rules))

    def remark(self, register: Register, lang: Language) -> str | None:
        if not self.remarks:
            return None
        return _MARKED_NAME.sub(lambda found: register.person(found[1]) or "", self.remarks[lang])


def _remarks(sheet: Sheet, row: int) -> dict[str, str]:
    findings = [finding for finding in sheet.findings if finding.row == row or row in finding.rows]
    if not findings:
        return {}
    return {lang: " ".join(message(sheet, finding, lang) for finding in findings) for lang in LANGUAGES}


def dumps(stored: StoredSheet) -> str:
    sheet = with_names(stored.sheet, lambda name: name and f"{_NAME_BEGINS}{name}{_NAME_ENDS}")
    written = {row: place for place, game in enumerate(sheet.games) for row in game.rows}
    rules = {row: place for place, game in enumerate(sheet.games_by_rules) for row in game.rows}
    lines = [
        DealRow(
            deal.row,
            [cell.value for cell in deal.oczka],
            [cell.value for cell in deal.meld],
            deal.trump,
            deal.closed,
            deal.closed_by,
            [written[deal.row], *deal.points],
            [rules[deal.row], *deal.points_by_rules],
            _remarks(sheet, deal.row),
        )
        for deal in stored.sheet.deals
        if deal.row in written and deal.row in rules
    ]
    return json.dumps(lines, separators=(",", ":"))


def loads(text: str) -> list[DealRow]:
    return [DealRow(*fields) for fields in json.loads(text)]
