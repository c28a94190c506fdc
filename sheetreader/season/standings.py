"""The season's figures, from the sheets' summaries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sheetreader.season.summary import Summary
from sheetreader.texts import Language, say

Counting = Literal["written", "rules"]
FIGURES = ("games", "games_won", "deals", "deals_won", "pkt", "melds", "closed", "closed_failed")


@dataclass
class Standing:
    player: str
    figures: Counter[str] = field(default_factory=Counter)
    against: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    history: list[tuple[int, int]] = field(default_factory=list)  # the sheet's place in the season, games won by then


@dataclass(frozen=True)
class Standings:
    players: list[Standing]  # the best first
    counting: Counting
    sheets: int
    doubts: int
    unnamed: int
    unsettled: int

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "player": each.player,
                **{figure: each.figures[figure] for figure in FIGURES},
                "against": {
                    name: {f: tally[f] for f in ("games", "games_won")} for name, tally in each.against.items()
                },
                "counting": self.counting,
                "open_doubts": self.doubts,
            }
            for each in self.players
        ]

    def duels(self) -> list[tuple[str, str, int, int]]:
        """Each pair that played, with the games that each won."""
        order = {each.player: place for place, each in enumerate(self.players)}
        return [
            (each.player, other, tally["games_won"], tally["games"] - tally["games_won"])
            for each in self.players
            for other, tally in each.against.items()
            if order[other] > order[each.player]
        ]

    def footnotes(self, lang: Language) -> list[str]:
        counts = {"unnamed": self.unnamed, "unsettled": self.unsettled}
        notes = [say(f"standings.{self.counting}", lang), say("standings.doubts", lang, count=self.doubts)]
        return notes + [say(f"standings.{key}", lang, count=count) for key, count in counts.items() if count]


def standings(sheets: Sequence[Summary], counting: Counting = "written") -> Standings:
    counted = [sheet for sheet in sheets if sheet.duplicate_of is None]
    players: dict[str, Standing] = {}
    for place, sheet in enumerate(counted, 1):
        tally = sheet.written if counting == "written" else sheet.rules
        for side, name in enumerate(sheet.players):
            if name:
                standing, figures = players.setdefault(name, Standing(name)), {f: tally[f][side] for f in FIGURES}
                standing.figures.update(figures)
                standing.history.append((place, standing.figures["games_won"]))
                if other := sheet.players[1 - side]:
                    standing.against[other].update(figures)
    return Standings(
        sorted(players.values(), key=lambda each: (-each.figures["games_won"], -each.figures["pkt"], each.player)),
        counting,
        len(counted),
        sum(sheet.doubts for sheet in counted),
        sum(None in sheet.players for sheet in counted),
        len(sheets) - len(counted),
    )
