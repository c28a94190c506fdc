"""Which sheets a request is about, and links that keep that choice."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from flask import request, url_for

from sheetreader.archive.records import Counting, Summary
from sheetreader.errors import InputError
from sheetreader.league import seasons
from sheetreader.league.selection import Selection
from sheetreader.model import names
from sheetreader.reports import review
from sheetreader.reports.league import League
from sheetreader.texts import say
from sheetreader.web.site import language, site

ALL_SEASONS, NO_SEASON = "", " "  # values of `season` that no season's name can be
Options = list[tuple[str, str]]


def selection(with_days: bool = True) -> Selection:
    """What the address asks for. Without a season, that is all of them."""
    given = request.args.get
    counting: Counting = "rules" if given("counting") == "rules" else "written"
    since, until = (given("from"), given("until")) if with_days else (None, None)
    return Selection.typed(given("season") or None, since, until, counting)


class Filters:
    """A page's choice of sheets. Where the address names no season, it is the current one."""

    def __init__(self) -> None:
        archive, self.problem = site().archive, None
        try:
            chosen = selection()
        except InputError as error:  # the page stays, without the choice of days, and says why
            chosen, self.problem = selection(with_days=False), error
        if "season" not in request.args:
            chosen = replace(chosen, season=archive.read(seasons.current))
        self.league = League(archive, chosen, language())
        self.league.require_season()
        season = ALL_SEASONS if chosen.season is None else self.league.register.season(chosen.season) or NO_SEASON
        self.query: dict[str, str | None] = {
            "season": season,
            "from": chosen.since,
            "until": chosen.until,
            "counting": "rules" if chosen.counting == "rules" else None,
            "player": self.league.register.person(request.args.get("player")),
            "status": request.args.get("status") or None,
        }

    def link(self, endpoint: str, **changes: Any) -> str:
        values: dict[str, Any] = self.query | changes
        return url_for(endpoint, **values)

    @property
    def season_options(self) -> Options:
        league = self.league
        options = [(season.name, season.name) for season in league.seasons]
        if league.selection.season == "" or (options and any(sheet.season is None for sheet in league.everything)):
            options.append((NO_SEASON, say("filter.no_season", league.lang)))
        return [*options, (ALL_SEASONS, say("filter.all_seasons", league.lang))]

    @property
    def player_options(self) -> Options:
        playing = {name for sheet in self.league.sheets for name in sheet.everyone}
        playing.update(filter(None, [self.query["player"]]))
        everyone = ("", say("filter.everyone", self.league.lang))
        return [everyone, *((name, name) for name in sorted(playing, key=names.alphabetical))]

    @property
    def status(self) -> int:
        return 400 if self.problem else 200

    @cached_property
    def questions(self) -> int:
        """How many of the open ones can change this league's table, or a finding on its sheets."""
        return review.count(self.league.sheets)

    @cached_property
    def sheets(self) -> list[Summary]:
        """The league's sheets, of the chosen player and state."""
        player, status, found = self.query["player"], self.query["status"], self.league.sheets
        if status == "removed":
            found = self.league.selection.of(site().archive.sheets(removed=True))
        elif status == "review":
            found = [sheet for sheet in found if review.count([sheet])]
        elif status in ("ok", "mistakes"):
            found = [sheet for sheet in found if sheet.verdict == status]
        return [sheet for sheet in found if not player or player in sheet.everyone]


def kept_link(endpoint: str, **more: Any) -> str:
    """A link with the request's own filters, for after a change."""
    keys = ("season", "from", "until", "counting", "player", "status")
    values: dict[str, Any] = {key: request.args.get(key) for key in keys} | more
    return url_for(endpoint, **values)
