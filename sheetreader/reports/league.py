"""A choice of sheets with its table and its heading: what the page shows, the terminal prints and exports hold."""

import re
from functools import cached_property

from sheetreader.archive import summary
from sheetreader.archive.archive import Archive
from sheetreader.archive.records import Summary
from sheetreader.archive.register import Register
from sheetreader.league import seasons
from sheetreader.league.seasons import SeasonInfo
from sheetreader.league.selection import Selection
from sheetreader.league.standings import Standings, standings
from sheetreader.output.day_words import day_in_figures
from sheetreader.storage.store import Store
from sheetreader.texts import Language, say

_UNFIT_FOR_FILES = re.compile(r'[\\/:*?"<>|]+')


class League:
    def __init__(self, archive: Archive, selection: Selection, lang: Language) -> None:
        self.archive, self.selection, self.counting, self.lang = archive, selection, selection.counting, lang
        with archive.transaction() as store:
            self._read(store)
        self.sheets = selection.of(self.everything)

    def _read(self, store: Store) -> None:
        self.register, self.everything = Register.of(store), summary.read(store)

    @cached_property
    def seasons(self) -> list[SeasonInfo]:
        return seasons.listed(self.register, self.everything)

    @cached_property
    def season(self) -> SeasonInfo | None:
        return seasons.find(self.seasons, self.selection.season) if self.selection.season else None

    def require_season(self) -> None:
        """Raise an error if the season that was asked for does not exist."""
        if self.selection.season and self.season is None:
            raise seasons.missing(self.seasons, self.selection.season)

    @property
    def counted(self) -> list[Summary]:
        return [sheet for sheet in self.sheets if sheet.duplicate_of is None]

    @cached_property
    def table(self) -> Standings:
        undated = [sheet for sheet in self.everything if sheet.date is None and self.selection.in_season(sheet)]
        left_out = sum(not self.selection.in_days(sheet) for sheet in undated)
        return standings(self.sheets, self.counting, left_out)

    @property
    def title(self) -> str:
        if self.season:
            return self.season.name
        return say("league.no_season" if self.selection.season == "" else "standings.album", self.lang)

    @property
    def kind(self) -> str:
        whole = not (self.selection.since or self.selection.until)
        return say("league.final" if whole and self.season and self.season.closed else "league.table", self.lang)

    @property
    def period(self) -> str:
        """The days that were asked for, or else those on which people played."""
        since, until = (day_in_figures(day, self.lang) for day in (self.selection.since, self.selection.until))
        if bool(since) != bool(until):
            return say("league.since" if since else "league.until", self.lang, day=since or until)
        days = self.table.days
        ends = [since, until] if since else [day_in_figures(day, self.lang) for day in (*days[:1], *days[-1:])]
        return " \N{EN DASH} ".join(dict.fromkeys(ends))

    @property
    def facts(self) -> list[str]:
        table = self.table
        counts = {"sheets": table.sheets, "games": len(table.game_days)}
        return [*filter(None, [self.period]), *(say(f"league.{k}", self.lang, count=n) for k, n in counts.items())]

    @property
    def about_closers(self) -> str:
        closed, inferred = (
            sum(each.figures[key] for each in self.table.players) for key in ("closed", "closed_inferred")
        )
        if not closed:
            return say("league.no_closings", self.lang)
        verdict = say("league.closers_rule" if self.table.closers() else "league.no_closers", self.lang)
        return (
            f"{verdict} {say('league.inferred', self.lang, inferred=inferred, closed=closed)}" if inferred else verdict
        )

    @property
    def footnotes(self) -> list[str]:
        """How the points were counted, then what may make the table wrong."""
        counts = {key: getattr(self.table, key) for key in ("doubts", "unnamed", "unsettled", "undated")}
        cautions = [say(f"standings.{key}", self.lang, count=count) for key, count in counts.items() if count]
        return [say(f"standings.{self.counting}", self.lang), *cautions]

    @property
    def file_stem(self) -> str:
        """A name for a download that any system takes."""
        selection = self.selection
        parts = ["66" if selection.season is None else self.title]
        parts += [
            say(f"league.{key}", self.lang, day=day) for key in ("since", "until") if (day := getattr(selection, key))
        ]
        if self.counting == "rules":
            parts.append(say("web.by_rules", self.lang))
        return _UNFIT_FOR_FILES.sub("-", " ".join(parts)).strip(" .-") or "66"
