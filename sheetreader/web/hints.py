"""What the camera page and a sheet's page say about the season. Nothing is looked up until a template asks."""

from dataclasses import dataclass

from sheetreader.archive.archive import Archive
from sheetreader.archive.records import StoredSheet
from sheetreader.league import links, seasons
from sheetreader.reports import questions
from sheetreader.texts import Language


@dataclass(frozen=True)
class Hints:
    archive: Archive
    lang: Language

    def current_season(self) -> str | None:
        return self.archive.read(seasons.current)

    def day_offers(self, stored: StoredSheet) -> tuple[tuple[str, str], ...]:
        return questions.day_answers(stored, self.lang)

    def links_of(self, stored: StoredSheet) -> links.Links:
        return self.archive.read(links.of, stored)
