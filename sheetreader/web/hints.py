"""What the camera page and a sheet's page say about the season. Nothing is looked up until a template asks."""

from dataclasses import dataclass

from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import StoredSheet
from sheetreader.league import days, links, seasons
from sheetreader.texts import Language


@dataclass(frozen=True)
class Hints:
    archive: Archive
    lang: Language

    def current_season(self) -> str | None:
        return seasons.current(self.archive)

    def day_offers(self, stored: StoredSheet) -> tuple[tuple[str, str], ...]:
        return days.answers(stored, self.lang)

    def links_of(self, stored: StoredSheet) -> links.Links:
        return links.of(self.archive, stored)
