"""Settles how a sheet is to be understood: its rules, and the likeliest story of its rows under them."""

from dataclasses import dataclass, replace

from sheetreader.model.reading import Reading
from sheetreader.model.sheet import HouseRules, Settings
from sheetreader.rules import house
from sheetreader.rules.kinds import Takes
from sheetreader.rules.options import PKT, Manner
from sheetreader.rules.story import Story, Teller
from sheetreader.rules.weighing import weigh_total

OTHER_LENGTH = {7: 11, 11: 7}
# Odds that the table gives for games of one length against the other.
SUGGESTS, DECIDES = 5, 20


@dataclass(frozen=True)
class Context:
    reading: Reading
    settings: Settings
    rules: HouseRules
    sources: dict[str, str]
    open_rules: tuple[str, ...]  # unread in the box, belied by the rows, or habits that are only supposed
    length_open: bool  # whether games may well be of the other length
    blind: bool  # whether some game points cannot be seen, so that no total can be judged
    takes: Takes
    story: Story

    @property
    def troubles(self) -> list[str]:
        """What is wrong with the photo. The bottom is no longer missing once a person has typed Razem."""
        typed = bool(self.reading.razem) and all(ink.confirmed for ink in self.reading.razem)
        over = ("no_tesseract", "bottom_unseen") if typed else ("no_tesseract",)
        return [trouble for trouble in self.reading.troubles if trouble not in over]


def _blind(reading: Reading, settings: Settings) -> bool:
    rows = [row for row in reading.rows if settings.kinds.get(row.number) not in ("ignore", "players", "total")]
    hidden = any(row.ink(column).hidden for row in rows for column in PKT)
    return hidden or "top_unseen" in reading.troubles or "blurred" in reading.troubles


def understand(reading: Reading, settings: Settings) -> Context:
    """Where the length of a game is not known for sure, the table is asked before the user is."""
    rules, sources, open_rules = house.settle(reading, settings)
    manner, blind = Manner.of(reading.rows, rules), _blind(reading, settings)
    takes = Takes(reading.rows, manner, settings)
    razem = weigh_total(None, reading.razem, manner) if reading.razem else None
    story = Teller(takes, razem, rules.game_to, blind).tell()
    unread, length_open = "game_to" in open_rules, False
    if sources["game_to"] in ("default", "box") and (unread or story.strained):
        other = Teller(takes, razem, OTHER_LENGTH[rules.game_to], blind).tell()
        odds = other.weight / story.weight
        if sources["game_to"] == "default" and odds > SUGGESTS:
            rules, sources, story = replace(rules, game_to=11), sources | {"game_to": "table"}, other
            length_open = odds < DECIDES
        else:
            length_open = odds > (1 / DECIDES if unread else SUGGESTS)
    return Context(reading, settings, rules, sources, open_rules, length_open, blind, takes, story)
