"""The day on which a sheet was played."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from sheetreader.archive.summary import Summary
from sheetreader.model.reading import Reading
from sheetreader.output.day_words import day_in_figures
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive
    from sheetreader.archive.derive import StoredSheet

MOST_GUESSES = 2


@dataclass(frozen=True)
class Offer:
    day: str  # in ISO spelling
    source: Literal["sheet", "photo"]


@dataclass(frozen=True)
class Evening:
    day: str | None
    sheets: list[Summary]


def day_of(said: Mapping[str, str], reading: Reading) -> str | None:
    """What a person or a folder's name says, even "no day"; else the date on the sheet, if it was read for sure."""
    return said.get("date", reading.day.text) or None


def offers(stored: "StoredSheet") -> list[Offer]:
    """Days for a person to choose from: what the sheet may say, then the photo's."""
    day, taken = stored.reading.day, stored.reading.taken
    read = [day.text] if day.text else day.guesses[:MOST_GUESSES]
    found = [Offer(each, "sheet") for each in read]
    if taken and taken not in read:
        found.append(Offer(taken, "photo"))
    return found


def answers(stored: "StoredSheet", lang: Language) -> tuple[tuple[str, str], ...]:
    """The offers as what would be stored, and how it reads."""
    return tuple(
        (offer.day, say(f"days.from_{offer.source}", lang, day=day_in_figures(offer.day, lang)))
        for offer in offers(stored)
    )


def latest_first(sheets: Sequence[Summary]) -> list[Summary]:
    """From sheets in the order of play. Those without a day come last, unless one of them is the newest of all."""
    dated, undated = [each for each in sheets if each.date], [each for each in sheets if not each.date]
    is_newest = bool(undated) and undated[-1].id == max(each.id for each in sheets)
    return (dated + undated if is_newest else undated + dated)[::-1]


def take_photo_days(archive: "Archive", sheets: Sequence[Summary]) -> int:
    """Give the sheets that have no day their photos' days. Returns how many got one."""
    by_day = defaultdict(list)
    for sheet in sheets:
        if sheet.photographed and not sheet.date:
            by_day[sheet.photographed].append(sheet.id)
    for day, numbers in by_day.items():
        archive.correct(numbers, {"date": day})
    return sum(map(len, by_day.values()))


def evenings(sheets: Sequence[Summary]) -> list[Evening]:
    """Sheets that are sorted by day, in groups."""
    return [Evening(day, list(group)) for day, group in groupby(sheets, lambda sheet: sheet.date)]
