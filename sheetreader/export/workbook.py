"""The XLSX file: the league table, ready to print, then the cross table, the games and the deals."""

import datetime
import io
from collections.abc import Iterator
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from sheetreader.errors import InputError
from sheetreader.export import Export
from sheetreader.export.tables import TableRow, deal_lines, game_lines
from sheetreader.league.standings import MORE_FIGURES
from sheetreader.texts import say

A4 = 9  # Excel's number for the paper
MOST_ROWS = 1_048_576
MOST_CROSSED = 200  # players
NARROWEST, WIDEST = 9, 40  # characters in a column
NOTE_LINE = 100  # characters that surely fit across the table
GREEN, PALE_GREEN, GOLD, LINE, QUIET = "#17553b", "#e2f0e7", "#fbedc0", "#cfd3cb", "#505a54"
_HEADING = {"bold": True, "font_color": "white", "bg_color": GREEN, "valign": "vcenter", "text_wrap": True}
_BODY = {"font_size": 12, "valign": "vcenter", "bottom": 1, "bottom_color": LINE}


class _Book:
    def __init__(self, export: Export, file: io.BytesIO) -> None:
        self.export, self.lang = export, export.lang
        self.book = Workbook(file, {"in_memory": True})
        self.book.set_properties({"title": export.title})

    def style(self, *bases: dict[str, Any], **more: Any) -> Any:
        return self.book.add_format({key: value for base in (*bases, more) for key, value in base.items()})

    def page(self, title: str, landscape: bool) -> Worksheet:
        page = self.book.add_worksheet(say(title, self.lang))
        page.set_paper(A4)
        page.fit_to_pages(1, 0)
        page.center_horizontally()
        page.set_margins(left=0.5, right=0.5)
        page.set_footer("&C&P / &N")
        if landscape:
            page.set_landscape()
        return page

    def note(self, page: Worksheet, row: int, columns: int, text: str) -> None:
        style = self.style(font_color=QUIET, text_wrap=True, valign="top")
        page.merge_range(row, 0, row, columns - 1, "", style)
        page.write_string(row, 0, text, style)
        page.set_row(row, 15 * (1 + len(text) // NOTE_LINE))

    def names_width(self) -> int:
        return min(max([2 * NARROWEST, *(len(each.player) + 4 for each in self.export.table.players)]), WIDEST)

    def standings(self) -> None:
        export, table, lang = self.export, self.export.table, self.lang
        page = self.page("word.standings", landscape=False)
        keys = ("place", "player", "games", "won", "lost", "share", "pkt", *MORE_FIGURES)
        page.hide_gridlines(2)
        page.set_column(0, 0, NARROWEST)
        page.set_column(1, 1, self.names_width())
        page.set_column(2, len(keys) - 1, 11.5)
        page.write_string(0, 0, export.title, self.style(bold=True, font_size=20, font_color=GREEN))
        page.write_string(1, 0, " · ".join([export.kind, *export.facts]), self.style(font_color=QUIET))
        top = 3
        page.set_row(top, 34)
        page.repeat_rows(top)
        for column, key in enumerate(keys):
            align = "left" if key == "player" else "center"
            page.write_string(top, column, say(f"standings.{key}", lang), self.style(_HEADING, align=align))
        for row, each in enumerate(table.players, top + 1):
            body = _BODY | ({"bg_color": GOLD} if each.place == 1 and each.won else {})
            number, bold = self.style(body, align="center"), self.style(body, align="center", bold=True)
            page.set_row(row, 21)
            page.write_number(row, 0, each.place, bold)
            page.write_string(row, 1, each.player, self.style(body, bold=True, shrink=True))
            page.write_number(row, 2, each.games, number)
            page.write_number(row, 3, each.won, bold)
            page.write_number(row, 4, each.lost, number)
            page.write(row, 5, each.share, self.style(body, align="center", num_format="0%"))
            page.write_row(row, 6, [each.figures[figure] for figure in ("pkt", *MORE_FIGURES)], number)
        closers = ", ".join(each.player for each in table.closers())
        about_closers = " ".join(filter(None, [closers and f"{closers}.", export.about_closers]))
        notes = [say("league.tie_breaks", lang), f"{say('league.closers', lang)}: {about_closers}"]
        for row, text in enumerate([*notes, *export.footnotes], top + len(table.players) + 2):
            self.note(page, row, len(keys), text)

    def cross_table(self) -> None:
        players = self.export.table.players[:MOST_CROSSED]
        page = self.page("word.head_to_head", landscape=True)
        page.hide_gridlines(2)
        page.set_column(0, 0, self.names_width())
        page.set_column(1, max(len(players), 1), 5)
        page.set_row(0, 120)
        page.freeze_panes(1, 1)
        page.write_string(0, 0, say("league.cross_wins", self.lang), self.style(_HEADING, bold=False))
        name, upright = self.style(_BODY, bold=True, shrink=True), self.style(_HEADING, rotation=90, align="center")
        cell = _BODY | {"align": "center", "border": 1, "border_color": LINE}
        plain, ahead, own = self.style(cell), self.style(cell, bg_color=PALE_GREEN), self.style(cell, bg_color=LINE)
        for row, each in enumerate(players, 1):
            page.write_string(0, row, each.player, upright)
            page.write_string(row, 0, each.player, name)
            for column, other in enumerate(players, 1):
                if duel := each.against.get(other.player):
                    page.write_number(row, column, duel.won, ahead if duel.won > duel.lost else plain)
                else:
                    page.write_blank(row, column, None, own if other is each else plain)

    def listing(self, title: str, lines: Iterator[TableRow]) -> None:
        page, headings = self.page(title, landscape=True), [str(heading) for heading in next(lines)]
        day = self.style(num_format="dd.mm.yyyy" if self.lang == "pl" else "yyyy-mm-dd")
        widths = [len(heading) + 4 for heading in headings]  # with room for the filter's button
        page.write_row(0, 0, headings, self.style(_HEADING))
        row = 0
        for row, line in enumerate(lines, 1):
            if row >= MOST_ROWS:
                raise InputError("too_many_deals")
            for column, value in enumerate(line):
                if isinstance(value, int):
                    page.write_number(row, column, value)
                elif isinstance(value, str):
                    page.write_string(row, column, value)  # `write` would make a formula of "=1+1"
                    widths[column] = max(widths[column], len(value) + 2)
                elif isinstance(value, datetime.date):
                    page.write_datetime(row, column, value, day)
                    widths[column] = max(widths[column], len("2026-12-31") + 2)
        for column, width in enumerate(widths):
            page.set_column(column, column, min(max(width, NARROWEST), WIDEST))
        page.autofilter(0, 0, row, len(headings) - 1)
        page.freeze_panes(1, 0)
        page.repeat_rows(0)


def to_xlsx(export: Export) -> bytes:
    book = _Book(export, file := io.BytesIO())
    book.standings()
    book.cross_table()
    book.listing("word.games", game_lines(export))
    book.listing("word.deals", deal_lines(export))
    book.book.close()
    return file.getvalue()
