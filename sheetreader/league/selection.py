"""Which sheets a list or a table is of."""

from collections.abc import Sequence
from dataclasses import dataclass

from sheetreader.archive.records import Counting, Summary
from sheetreader.errors import InputError
from sheetreader.model import names
from sheetreader.model.dates import parse_date


@dataclass(frozen=True)
class Selection:
    season: str | None = None  # None for all sheets, "" for those without a season
    since: str | None = None  # the first and the last day, in ISO spelling
    until: str | None = None
    counting: Counting = "written"

    @classmethod
    def typed(cls, season: str | None, since: str | None, until: str | None, counting: Counting) -> "Selection":
        first, last = (parse_date(text).isoformat() if text else None for text in (since, until))
        if first and last and first > last:
            raise InputError("bad_days", {"since": since, "until": until})
        return cls(season and names.tidy(season), first, last, counting)

    def in_season(self, sheet: Summary) -> bool:
        return self.season is None or names.key(self.season) == names.key(sheet.season or "")

    def in_days(self, sheet: Summary) -> bool:
        if sheet.date is None:
            return not (self.since or self.until)
        return (self.since or sheet.date) <= sheet.date <= (self.until or sheet.date)

    def of(self, sheets: Sequence[Summary]) -> list[Summary]:
        return [sheet for sheet in sheets if self.in_season(sheet) and self.in_days(sheet)]
