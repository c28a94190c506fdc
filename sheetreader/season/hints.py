"""What the camera page and a sheet's page say about the season. Nothing is looked up until a template asks."""

from dataclasses import dataclass

from sheetreader.season import days, links, seasons
from sheetreader.season.library import Archive
from sheetreader.season.stored import Stored
from sheetreader.texts import Language


@dataclass(frozen=True)
class Hints:
    archive: Archive
    lang: Language

    def current_season(self) -> str | None:
        return seasons.current(self.archive)

    def day_offers(self, stored: Stored) -> tuple[tuple[str, str], ...]:
        return days.answers(stored, self.lang)

    def links_of(self, stored: Stored) -> links.Links:
        return links.of(self.archive, stored)
