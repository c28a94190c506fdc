"""What the players decide about a mistake holds for that mistake, and for no other that comes to stand in its row."""

import json
from collections.abc import Mapping

from sheetreader.archive.records import History, Key
from sheetreader.model.sheet import Sheet
from sheetreader.rules import corrections
from sheetreader.storage.records import Entry

_TELLING = ("written", "expected", "stated")  # the details by which one mistake differs from another of its kind


def is_decision(address: str) -> bool:
    return address.endswith(".put_right")


def subject(sheet: Sheet, address: str) -> str:
    """The mistakes that a decision at this address would be about, as the value of an ABOUT entry."""
    row = corrections.row_of(address)
    found = [each for each in sheet.findings if each.row == row and (each.severity == "mistake" or each.put_right)]
    return json.dumps([[each.kind, *map(each.details.get, _TELLING)] for each in found])


def outdated(sheet: Sheet, history: History, entries: Mapping[str, Entry]) -> set[str]:
    """The addresses of the decisions whose mistakes have changed since, by a correction or on a later photo."""
    subjects = {(entry.act, entry.value) for entry in history.entries if entry.key == Key.ABOUT}
    return {at for at in filter(is_decision, entries) if (entries[at].act, subject(sheet, at)) not in subjects}
