"""Starting, choosing, renaming and closing seasons, and moving sheets between them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sheetreader.archive import editing, summary
from sheetreader.archive.records import Summary
from sheetreader.archive.register import Kind, Register
from sheetreader.errors import ArchiveError, InputError
from sheetreader.model import names
from sheetreader.rules.corrections import checked_name
from sheetreader.storage.store import Store

ACTIONS = ("start", "choose", "rename", "close", "reopen", "remove")


@dataclass(frozen=True)
class SeasonInfo:
    name: str
    current: bool
    closed: bool
    sheets: int
    first: str | None  # days of play, in ISO spelling
    last: str | None

    @property
    def state(self) -> str:
        return "current" if self.current else "closed" if self.closed else "open"


def listed(register: Register, sheets: Iterable[Summary]) -> list[SeasonInfo]:
    """The current season, the other open ones, then the closed ones; the latest first."""
    members: dict[str, list[Summary]] = defaultdict(list, {name: [] for name in register.started.values()})
    for sheet in sheets:
        if sheet.season:
            members[sheet.season].append(sheet)
    found = []
    for name, own in members.items():
        days = sorted(sheet.date for sheet in own if sheet.date)
        first, last = (days[0], days[-1]) if days else (None, None)
        found.append(SeasonInfo(name, name == register.current, register.is_closed(name), len(own), first, last))
    found.sort(key=lambda season: (season.last or "9999", names.alphabetical(season.name)), reverse=True)
    return sorted(found, key=lambda season: (not season.current, season.closed))


def every(store: Store) -> list[SeasonInfo]:
    return listed(Register.of(store), summary.read(store))


def find(seasons: Sequence[SeasonInfo], name: str) -> SeasonInfo | None:
    return next((season for season in seasons if names.key(season.name) == names.key(name)), None)


def missing(seasons: Sequence[SeasonInfo], name: str) -> ArchiveError:
    """The error for a season that does not exist. It names those that do."""
    details: dict[str, object] = {"name": name, "seasons": ", ".join(season.name for season in seasons)}
    return ArchiveError("no_season" if seasons else "no_seasons", details)


def _existing(store: Store, name: str) -> SeasonInfo:
    seasons = every(store)
    if season := find(seasons, name):
        return season
    raise missing(seasons, name)


def current(store: Store) -> str | None:
    return Register.of(store).current


def for_uploads(store: Store) -> dict[str, str]:
    """What is said of a photo that is taken now."""
    return {"season": current(store) or ""}


def offered(store: Store) -> list[str]:
    """The seasons that a sheet may be moved to."""
    return [season.name for season in every(store) if not season.closed]


def start(store: Store, name: str) -> str:
    """Make a season and choose it. An open one of that name is only chosen. Returns its name."""
    name = checked_name(name)
    season = find(every(store), name)
    if season is None:
        store.state((Kind.OPEN, name, ""), (Kind.CURRENT, name, ""))
        return name
    return _choose(store, season)


def _choose(store: Store, season: SeasonInfo) -> str:
    if season.closed:
        raise InputError("season_closed", {"name": season.name})
    if not season.current:
        store.state((Kind.CURRENT, season.name, ""))
    return season.name


def choose(store: Store, name: str) -> str:
    """Send photos to this season from now on; with no name, to none."""
    if names.tidy(name):
        return _choose(store, _existing(store, name))
    store.state((Kind.CURRENT, "", ""))
    return ""


def close(store: Store, name: str) -> str:
    season = _existing(store, name)
    if not season.closed:
        store.state((Kind.CLOSE, season.name, ""))
    return season.name


def reopen(store: Store, name: str) -> str:
    season = _existing(store, name)
    if season.closed:
        store.state((Kind.OPEN, season.name, ""))
    return season.name


def drop(store: Store, name: str) -> str:
    """Forget a season that has no sheets."""
    season = _existing(store, name)
    if season.sheets:
        raise InputError("season_not_empty", {"name": season.name})
    store.state((Kind.DROP, season.name, ""))
    return season.name


def rename(store: Store, old: str, new: str) -> str:
    """Two seasons never become one this way, as nothing could part them again."""
    new = checked_name(new)
    seasons, register = every(store), Register.of(store)
    season, taken = find(seasons, old), find(seasons, new)
    if season is None and register.former_seasons.get(names.key(old)) == new:
        return new  # asked twice
    if season is None:
        raise missing(seasons, old)
    if taken and taken != season:
        raise InputError("season_taken", {"name": taken.name})
    store.state((Kind.SEASON_RENAME, season.name, new), made=store.now(after=store.last_made("season")))
    return new


def change(store: Store, action: str, name: str, new: str = "") -> str:
    """Do one of ACTIONS, and return the season's name afterwards."""
    if action == "rename":
        return rename(store, name, new)
    return {"start": start, "choose": choose, "close": close, "reopen": reopen, "remove": drop}[action](store, name)


def move(store: Store, sheets: Sequence[int], name: str) -> str:
    """Put sheets into an open season; with no name, into none."""
    if name := names.tidy(name):
        season = _existing(store, name)
        if season.closed:
            raise InputError("season_closed", {"name": season.name})
        name = season.name
    staying = {sheet.id for sheet in summary.read(store, sheets) if (sheet.season or "") == name}
    for sheet in dict.fromkeys(sheets):
        if sheet not in staying:
            editing.correct(store, sheet, {"season": name})
    return name
