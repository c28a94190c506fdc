"""Who is who and which seasons there are, worked out from what was said about the whole archive."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from sheetreader.archive.records import StoredSheet
from sheetreader.model import names
from sheetreader.model.sheet import Game, Players, Sheet
from sheetreader.storage.records import Statement
from sheetreader.storage.store import Store


class Kind(StrEnum):
    """What a statement's key and value mean. The values are stored, so they never change."""

    PLAYER = "player"  # a spelling that was met on a sheet, and the person whom it names
    RENAME = "rename"  # a person, and the name that they go by from now on; if that is taken, the two are one
    APART = "apart"  # a spelling that is a person of its own again
    ENROL = "enrol"  # a person who is on the roster, with or without a sheet
    RETIRE = "retire"  # a person whom reading is to expect no more
    SEASON = "season"  # a season's spelling, as it was met on a sheet
    OPEN = "open"  # a season that was started, or opened again
    CLOSE = "close"
    DROP = "drop"  # an empty season that is wanted no more
    SEASON_RENAME = "season_rename"  # a season, and its new name
    CURRENT = "current"  # the season that photos go to; nothing for none
    JOINED = "joined"  # the signature of a conflicted copy that has been taken in


@dataclass(frozen=True)
class Renaming:
    act: int
    old: str
    new: str
    merged: bool  # whether `new` was somebody else until then


class Register:
    """Dictionaries and sets of names are keyed by `names.key`."""

    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self.people: dict[str, str] = {}  # the person whom each spelling names
        self.spellings: dict[str, str] = {}
        self.enrolled: set[str] = set()
        self.retired: set[str] = set()
        self.renamings: list[Renaming] = []  # oldest first
        self.seasons: dict[str, str] = {}
        self.started: dict[str, str] = {}  # seasons that exist even without a sheet, oldest first
        self.closed: set[str] = set()
        self.former_seasons: dict[str, str] = {}  # what a renamed season is called now
        self.season_renamings: list[Statement] = []  # oldest first
        self.current: str | None = None
        for statement in statements:
            self._take(statement)

    @staticmethod
    def of(store: Store) -> "Register":
        """Callers share the result, and must not change it."""
        return _folded(tuple(store.statements(*Kind)))

    def person(self, name: str | None) -> str | None:
        """The name under which the archive knows this spelling."""
        return self.people.get(names.key(name), name) if name else None

    def pair(self, players: Iterable[str | None]) -> Players:
        left, right = players
        return self.person(left), self.person(right)

    def season(self, name: str | None) -> str | None:
        """A season's own spelling, whatever the letter case of `name`."""
        return self.seasons.get(names.key(name), name) if name else None

    def renamed_since(self, season: str, made: str) -> str:
        """What the season that had this name at that time is called now. The name may be another's by now."""
        for renaming in self.season_renamings:
            if made < renaming.made and names.key(season) == names.key(renaming.key):
                season = renaming.value
        return season

    def is_closed(self, season: str | None) -> bool:
        return names.key(season or "") in self.closed

    def applied(self, sheet: Sheet) -> Sheet:
        return with_names(sheet, self.person)

    def _take(self, said: Statement) -> None:
        key = names.key(said.key)
        match said.kind:
            case Kind.PLAYER:
                self._meet(said.key, said.value)
            case Kind.RENAME:
                self._rename(said)
            case Kind.APART:
                self.renamings.append(Renaming(said.act, self.person(said.key) or said.key, said.key, merged=False))
                self.people[key] = self.spellings[key] = said.key
            case Kind.ENROL:
                self._meet(said.key, said.key)
                self.enrolled.add(key)
                self.retired.discard(key)
            case Kind.RETIRE:
                self.retired.add(key)
                self.enrolled.discard(key)
            case Kind.SEASON:
                self.seasons.setdefault(key, said.key)
            case Kind.OPEN:
                self.seasons[key] = self.started[key] = said.key
                self.closed.discard(key)
                self.former_seasons.pop(key, None)
            case Kind.CLOSE:
                self.closed.add(key)
                self._leave(key)
            case Kind.DROP:
                self.started.pop(key, None)
                self.closed.discard(key)
                self._leave(key)
            case Kind.SEASON_RENAME:
                self.season_renamings.append(said)
                self._rename_season(key, said.value)
            case Kind.CURRENT:
                self.current = self.season(said.key)
                if self.current:
                    self.started[key] = self.current

    def _meet(self, spelling: str, person: str) -> None:
        self.people.setdefault(names.key(spelling), self.person(person) or person)
        self.spellings.setdefault(names.key(spelling), spelling)

    def _rename(self, said: Statement) -> None:
        old, new = self.person(said.key) or said.key, said.value
        taken_by = self.people.get(names.key(new), old)
        self.renamings.append(Renaming(said.act, old, new, merged=taken_by != old))
        self.people = {key: new if person in (old, taken_by) else person for key, person in self.people.items()}
        self.people[names.key(old)] = self.people[names.key(new)] = self.spellings[names.key(new)] = new
        if names.key(old) in self.enrolled:
            self.enrolled.add(names.key(new))
        if names.key(old) in self.retired and taken_by == old:
            self.retired.add(names.key(new))

    def _leave(self, season: str) -> None:
        if names.key(self.current or "") == season:
            self.current = None

    def _rename_season(self, old: str, name: str) -> None:
        new = names.key(name)
        was_current, was_closed = names.key(self.current or "") == old, old in self.closed
        self.started.pop(old, None)
        self.closed.discard(old)
        self.former_seasons = {key: name if names.key(now) == old else now for key, now in self.former_seasons.items()}
        self.former_seasons[old] = self.seasons[new] = self.started[new] = name
        self.former_seasons.pop(new, None)
        if was_closed:
            self.closed.add(new)
        if was_current:
            self.current = name


def with_names(sheet: Sheet, call: Callable[[str | None], str | None]) -> Sheet:
    """A sheet with each of its players called otherwise."""

    def pair(players: Players) -> Players:
        return call(players[0]), call(players[1])

    def games(each: Iterable[Game]) -> tuple[Game, ...]:
        return tuple(replace(game, players=game.players and pair(game.players)) for game in each)

    return replace(
        sheet,
        players=pair(sheet.players),
        takeovers=tuple(replace(takeover, players=pair(takeover.players)) for takeover in sheet.takeovers),
        games=games(sheet.games),
        games_by_rules=games(sheet.games_by_rules),
    )


@lru_cache(4)
def _folded(statements: tuple[Statement, ...]) -> Register:
    return Register(statements)


def meet(store: Store, stored: StoredSheet) -> None:
    """Note the names that are new on a sheet, so that their first spelling stands for all later ones."""
    register, sheet = Register.of(store), stored.sheet
    playing = [*sheet.players, *(name for takeover in sheet.takeovers for name in takeover.players)]
    news = [(str(Kind.PLAYER), name, name) for name in playing if name and names.key(name) not in register.people]
    if stored.season and names.key(stored.season) not in register.seasons:
        news.append((Kind.SEASON, stored.season, ""))
    if news:
        store.state(*news)
