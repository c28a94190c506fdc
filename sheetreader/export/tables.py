"""Deals and games as a spreadsheet's lines. Every number has a column of its own: Excel takes "7:3" for a time."""

import csv
import datetime
import io
import re
from collections.abc import Iterator, Sequence

from sheetreader.archive import deal_rows
from sheetreader.archive.records import Summary
from sheetreader.export import Export
from sheetreader.league import links
from sheetreader.model.reading import ROLES
from sheetreader.model.sheet import Players
from sheetreader.texts import Language, say

TableValue = str | int | datetime.date | None
TableRow = Sequence[TableValue]
_ABOUT = ("sheet", "date", "season", "player_1", "player_2", "game")
_FORMULA = re.compile(r"[=+\-@]")
_CONVERTED = re.compile(
    r"""[0-9]{1,2} [-/.:,] [0-9][-/.:0-9]*             # a day, a time or a fraction
      | [0-9]{4} [-/.] (0?[1-9]|1[0-2]) ([-/.][0-9]+)?  # 2011/12 is a month; 2025/26 is not
      | 0[0-9]+ | [0-9]+[eE][0-9]+ | [0-9]+%            # numbers that would be spelt otherwise""",
    re.VERBOSE,
)


def _words(lang: Language, *keys: str) -> list[str]:
    return [say(f"word.{key}", lang) for key in keys]


def _about(sheet: Summary, players: Players) -> TableRow:
    return sheet.id, datetime.date.fromisoformat(sheet.date) if sheet.date else None, sheet.season, *players


def deal_lines(export: Export) -> Iterator[TableRow]:
    """The headings, then a line for each deal."""
    lang, counting = export.lang, export.counting
    numbers = [f"{column} {side}" for side in (1, 2) for column in _words(lang, *ROLES)]
    yield [*_words(lang, *_ABOUT, "row"), *numbers, *_words(lang, "trump", "closed", "closer", "findings")]
    for sheet in export.counted:
        pairs = [play.players for play in sheet.plays(counting)]
        abouts = [_about(sheet, players) for players in pairs]
        for deal in deal_rows.loads(export.deal_rows.get(sheet.id, "[]")):
            game, left, right = deal.scored(counting)
            yield [
                *abouts[game],
                game + 1,
                deal.row,
                *(deal.oczka[0], deal.meld[0], left),
                *(deal.oczka[1], deal.meld[1], right),
                deal.trump and say(f"word.{deal.trump}", lang),
                "Z" if deal.closed else None,
                None if deal.closed_by is None else pairs[game][deal.closed_by],
                deal.remark(export.register, lang),
            ]


def game_lines(export: Export) -> Iterator[TableRow]:
    """The headings, then a line for each game."""
    lang = export.lang
    beginning = [*(f"{say('league.start', lang)} {side}" for side in (1, 2)), say("league.first_sheet", lang)]
    yield [*_words(lang, *_ABOUT, "deals"), "pkt 1", "pkt 2", *_words(lang, "winner"), *beginning]
    for game in links.whole_games(export.counted, export.counting):
        play, winner = game.last, None
        if play.winner is not None:
            winner = play.players[play.winner] or say(f"word.player_{play.winner + 1}", lang)
        about = _about(game.sheets[-1], play.players)
        yield [*about, game.number, game.deals, *play.score, winner, *game.start, game.sheets[0].id]


def _as_text(value: TableValue) -> TableValue:
    """An apostrophe keeps Excel from taking text for a formula, a number or a date."""
    if isinstance(value, str) and (_FORMULA.match(value) or _CONVERTED.fullmatch(value)):
        return f"'{value}"
    return value


def to_csv(export: Export) -> bytes:
    """The deals, as Polish Excel wants them: semicolons and a byte order mark."""
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(map(_as_text, line) for line in deal_lines(export))
    return text.getvalue().encode("utf-8-sig")
