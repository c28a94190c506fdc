"""The league table, from the sheets' summaries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sheetreader.archive.records import Counting, Summary, Tally
from sheetreader.model import names

FIGURES = ("games", "games_won", "deals", *Tally._fields)
MORE_FIGURES = ("deals", "deals_won", "melds", "closed", "closed_failed")  # after the columns of the league table
FEWEST_FAILED_CLOSINGS = 2  # one may be bad luck
ONE_FAILURE_IN = 3  # closings; from this share on, a player closes too often


@dataclass
class Duel:
    """One player's finished games against another."""

    won: int = 0
    lost: int = 0


@dataclass
class Standing:
    player: str
    place: int = 0  # shared by players whom no tie-break parts
    figures: Counter[str] = field(default_factory=Counter)
    against: dict[str, Duel] = field(default_factory=lambda: defaultdict(Duel))
    wins: list[int] = field(default_factory=list)  # the games won, by their places among all finished games, from 1

    @property
    def games(self) -> int:
        return self.figures["games"]

    @property
    def won(self) -> int:
        return self.figures["games_won"]

    @property
    def lost(self) -> int:
        return self.games - self.won

    @property
    def pkt(self) -> int:
        return self.figures["pkt"]

    @property
    def share(self) -> float | None:
        return self.won / self.games if self.games else None

    @property
    def percent(self) -> str:
        """Halves are rounded up, as a spreadsheet does it."""
        return f"{(200 * self.won + self.games) // (2 * self.games)}%" if self.games else "\N{EN DASH}"

    @property
    def merit(self) -> tuple[int, int, int]:
        """What decides the places, as `league.tie_breaks` states it."""
        return self.won, self.pkt, -self.lost

    @property
    def closes_too_often(self) -> bool:
        failed = self.figures["closed_failed"]
        return failed >= FEWEST_FAILED_CLOSINGS and failed * ONE_FAILURE_IN >= self.figures["closed"]


@dataclass(frozen=True)
class Standings:
    players: list[Standing]  # the best first
    counting: Counting
    sheets: int
    game_days: list[str | None]  # the day of each finished game, in the order of play
    days: list[str]  # on which someone played, in order
    doubts: int  # that can change a score or a finding
    unnamed: int
    unsettled: int
    undated: int  # sheets that a choice of days has left out, as they have no day

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "player": each.player,
                **{figure: each.figures[figure] for figure in FIGURES},
                "against": {
                    name: {"games": duel.won + duel.lost, "games_won": duel.won} for name, duel in each.against.items()
                },
                "counting": self.counting,
                "open_doubts": self.doubts,
                "place": each.place,
                "games_lost": each.lost,
                "share": None if each.share is None else round(each.share, 4),
            }
            for each in self.players
        ]

    def duels(self) -> list[tuple[str, str, int, int]]:
        """Each pair that played, with the games that each won."""
        order = {each.player: place for place, each in enumerate(self.players)}
        return [
            (each.player, other, duel.won, duel.lost)
            for each in self.players
            for other, duel in each.against.items()
            if order[other] > order[each.player]
        ]

    def closers(self) -> list[Standing]:
        """Those who close too often, the worst first."""
        found = [each for each in self.players if each.closes_too_often]
        return sorted(found, key=lambda each: -each.figures["closed_failed"] / each.figures["closed"])


def _ranked(players: Sequence[Standing]) -> list[Standing]:
    ranked = sorted(players, key=lambda each: names.alphabetical(each.player))
    ranked.sort(key=lambda each: each.merit, reverse=True)
    for index, each in enumerate(ranked):
        tied = index > 0 and ranked[index - 1].merit == each.merit
        each.place = ranked[index - 1].place if tied else index + 1
    return ranked


def standings(sheets: Sequence[Summary], counting: Counting = "written", undated: int = 0) -> Standings:
    settled = [sheet for sheet in sheets if sheet.duplicate_of is None]
    counted = [sheet for sheet in settled if sheet.games]
    players = {name: Standing(name) for name in set[str]().union(*(sheet.everyone for sheet in counted))}
    lines: dict[str, list[Sequence[int]]] = {name: [] for name in players}  # a game's figures, in the order of FIGURES
    game_days = []
    for sheet in counted:
        for play in sheet.plays(counting):
            finished = play.winner is not None
            if finished:
                game_days.append(sheet.date)
            for side, name in enumerate(play.players):
                if name is None:
                    continue
                won, other = play.winner == side, play.players[1 - side]
                lines[name].append((finished, won, play.deals, *play.tallies[side]))
                if won:
                    players[name].wins.append(len(game_days))
                if other and other != name:
                    duel = players[name].against[other]
                    duel.won += won
                    duel.lost += finished and not won
    for name, each in players.items():
        each.figures.update(dict(zip(FIGURES, map(sum, zip(*lines[name], strict=True)), strict=False)))
        each.against = dict(each.against)
    return Standings(
        players=_ranked(list(players.values())),
        counting=counting,
        sheets=len(counted),
        game_days=game_days,
        days=sorted({sheet.date for sheet in counted if sheet.date}),
        doubts=sum(sheet.questions for sheet in settled),
        unnamed=sum(sheet.unnamed for sheet in counted),
        unsettled=len(sheets) - len(settled),
        undated=undated,
    )
