"""CSV and XLSX. Every number has a column of its own, since Excel takes "7:3" for a time."""

import csv
import datetime
import io
import re
from collections.abc import Iterator, Sequence

from sheetreader.export import Season
from sheetreader.model.reading import ROLES
from sheetreader.output.messages import message
from sheetreader.season.standings import FIGURES
from sheetreader.season.stored import Stored
from sheetreader.texts import Language, say

Line = Sequence[str | int | datetime.date | None]
_ABOUT = ("sheet", "date", "season", "player_1", "player_2", "game")


def _words(lang: Language, *keys: str) -> list[str]:
    return [say(f"word.{key}", lang) for key in keys]


def _about(stored: Stored) -> Line:
    return [
        stored.id,
        datetime.date.fromisoformat(stored.date) if stored.date else None,
        stored.season,
        *stored.sheet.players,
    ]


def _deals(season: Season) -> Iterator[Line]:
    lang = season.lang
    numbers = [f"{column} {side}" for side in (1, 2) for column in _words(lang, *ROLES)]
    yield [*_words(lang, *_ABOUT, "row"), *numbers, *_words(lang, "trump", "closed", "closer", "findings")]
    for stored in season.sheets():
        sheet = stored.sheet
        game_of = {row: number for number, game in enumerate(sheet.games, 1) for row in game.rows}
        for deal in sheet.deals:
            values = [v for p in (0, 1) for v in (deal.oczka[p].value, deal.meld[p].value, deal.points[p])]
            closer = None if deal.closed_by is None else sheet.players[deal.closed_by]
            notes = [deal.trump and say(f"word.{deal.trump}", lang), "Z" if deal.closed else None, closer]
            findings = " ".join(message(sheet, finding, lang) for finding in sheet.findings if finding.row == deal.row)
            yield [*_about(stored), game_of[deal.row], deal.row, *values, *notes, findings or None]


def _games(season: Season) -> Iterator[Line]:
    continued = {each.continues for each in season.summaries}
    yield [*_words(season.lang, *_ABOUT, "deals"), "pkt 1", "pkt 2", *_words(season.lang, "winner")]
    for stored in season.sheets():
        games = stored.sheet.games if season.standings.counting == "written" else stored.sheet.games_by_rules
        for number, game in enumerate(games, 1):
            if not (game.winner is None and game is games[-1] and stored.id in continued):
                winner = (
                    None
                    if game.winner is None
                    else stored.sheet.players[game.winner] or say(f"word.player_{game.winner + 1}", season.lang)
                )
                yield [*_about(stored), number, len(game.rows), *game.pkt, winner]


def _standings(season: Season) -> Iterator[Line]:
    yield [say(f"standings.{key}", season.lang) for key in ("player", *FIGURES)]
    for each in season.standings.players:
        yield [each.player, *(each.figures[figure] for figure in FIGURES)]
    yield []
    yield from ([note] for note in season.standings.footnotes(season.lang))


def _as_text(value: object) -> object:
    """An apostrophe keeps Excel from taking text for a formula, a number or a date."""
    return f"'{value}" if isinstance(value, str) and re.match(r"[=+\-@]|[0-9]+[-/.:][0-9]", value) else value


def to_csv(season: Season) -> bytes:
    """The deals, as Polish Excel wants them: semicolons and a byte order mark."""
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(map(_as_text, line) for line in _deals(season))
    return text.getvalue().encode("utf-8-sig")


def to_xlsx(season: Season) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.active)
    for title, lines in (("deals", _deals), ("games", _games), ("standings", _standings)):
        page = book.create_sheet(say(f"word.{title}", season.lang))
        for line in lines(season):
            page.append(list(line))
        for cell in (cell for row in page.iter_rows() for cell in row if isinstance(cell.value, str)):
            cell.data_type = "s"  # openpyxl would store "=1+1" as a formula
        for cell in page[1]:
            cell.font = Font(bold=True)
            page.column_dimensions[cell.column_letter].width = max(len(cell.value) + 3, 11)
        page.freeze_panes = "A2"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
