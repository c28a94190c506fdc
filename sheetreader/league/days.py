"""The day on which a sheet was played."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from sheetreader.archive import editing
from sheetreader.archive.records import StoredSheet, Summary
from sheetreader.storage.store import Store

MOST_GUESSES = 2


@dataclass(frozen=True)
class Offer:
    day: str  # in ISO spelling
    source: Literal["sheet", "photo"]


@dataclass(frozen=True)
class Evening:
    day: str | None
    sheets: list[Summary]


def offers(stored: StoredSheet) -> list[Offer]:
    """Days for a person to choose from: what the sheet may say, then the photo's."""
    day, taken = stored.reading.day, stored.reading.taken
    read = [day.text] if day.text else day.guesses[:MOST_GUESSES]
    found = [Offer(each, "sheet") for each in read]
    if taken and taken not in read:
        found.append(Offer(taken, "photo"))
    return found


def latest_first(sheets: Sequence[Summary]) -> list[Summary]:
    """From sheets in the order of play. Those without a day come last, unless one of them is the newest of all."""
    dated, undated = [each for each in sheets if each.date], [each for each in sheets if not each.date]
    is_newest = bool(undated) and undated[-1].id == max(each.id for each in sheets)
    return (dated + undated if is_newest else undated + dated)[::-1]


def take_photo_days(store: Store, sheets: Sequence[Summary]) -> int:
    """Give the sheets that have no day their photos' days. Returns how many got one."""
    days = {sheet.id: sheet.photographed for sheet in sheets if sheet.photographed and not sheet.date}
    for sheet, day in days.items():
        editing.correct(store, sheet, {"date": day})
    return len(days)


def evenings(sheets: Sequence[Summary]) -> list[Evening]:
    """Sheets that are sorted by day, in groups."""
    return [Evening(day, list(group)) for day, group in groupby(sheets, lambda sheet: sheet.date)]
