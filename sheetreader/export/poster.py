"""The league table to pin up: one A4 page for a family, two for a club. Lengths are millimetres."""

import datetime
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sheetreader.league.standings import Standing
from sheetreader.output.day_words import day_in_figures
from sheetreader.output.pdf import Pdf, Type
from sheetreader.reports.chart import MOST_CURVES, chart
from sheetreader.reports.league import League
from sheetreader.texts import say

LEFT, RIGHT, TOP, BOTTOM, FOOTER = 14.0, 196.0, 13.0, 281.0, 287.0
WIDTH = RIGHT - LEFT
FIRST_TOP, LATER_TOP = 46.0, 23.0  # where the panels begin, under the large and the small heading
GAP = 5.0  # between panels
HEADING = 11.5  # a panel's title and its explanation
COLUMN_HEADS, NOTE_LINE, CLOSER_LINE, CHART_FOOT, CHART_LABEL = 8.0, 3.9, 6.0, 6.0, 3.3
LOWEST_CHART, HIGHEST_CHART = 38.0, 150.0
ROWS_A_PAGE, MOST_CLOSERS, CLOSERS_A_LINE = 32, 6, 3
MOST_NAMED_COLUMNS, MOST_WITH_SCORES = 8, 14  # players in the cross table
MOST_ON_ONE_PAGE = 8  # players

GREEN, PALE_GREEN, MID_GREEN, STRIPE = "#17553b", "#e2f0e7", "#6fae8c", "#f6f4ec"
INK, QUIET, LINE, RED, WHITE = "#1e2420", "#505a54", "#cfd3cb", "#a8170f", "#ffffff"
PALE_RED, PALE_GREY = "#fdeae7", "#e3e5df"
MEDALS = {1: "#f3cf6b", 2: "#d5d9db", 3: "#e5b98f"}
NOTE = Type(8.5, QUIET)

# The middles of the table's columns, and where its names and its bars stand.
COLUMNS = {"place": 22.0, "games": 100.0, "won": 117.0, "lost": 134.0, "share": 160.0, "pkt": 186.0}
NAMES, NAMES_ROOM, PERCENT, BAR, BAR_LENGTH = 32.0, 60.0, 156.0, 158.0, 17.0


@dataclass(frozen=True)
class Panel:
    height: float
    draw: Callable[[float, float], None]  # given its top, and the room that is left on its page


class _Poster:
    def __init__(self, league: League) -> None:
        self.league, self.table, self.lang = league, league.table, league.lang
        self.pdf = Pdf(f"{league.title}: {league.kind}", league.lang)
        count = len(self.table.players)
        self.one_page = count <= MOST_ON_ONE_PAGE
        self.row = min(max((56 if self.one_page else 170) / max(count, 1), 5.9), 14 if self.one_page else 11)
        self.crossed = self.table.players[:MOST_CURVES]
        self.cross_row = min(max((40 if self.one_page else 112) / max(count, 1), 3.9), 8)

    def say(self, key: str, **values: object) -> str:
        return say(key, self.lang, **values)

    def banner(self) -> None:
        pdf, league = self.pdf, self.league
        pdf.box(LEFT, TOP, WIDTH, 29, GREEN, radius=3)
        pdf.text(LEFT + 7, TOP + 6, f"{self.say('league.game')} · {league.kind}".upper(), Type(9, MEDALS[1], "bold"))
        pdf.title(LEFT + 7, TOP + 14.5, league.title, Type(26, WHITE, "bold"), room=WIDTH - 54)
        pdf.text(LEFT + 7, TOP + 23.3, "  ·  ".join(league.facts), Type(10.5, PALE_GREEN), room=WIDTH - 54)
        for index, suit in enumerate(("hearts", "spades", "diamonds", "clubs")):
            x = RIGHT - 43 + 9.4 * index
            pdf.box(x, TOP + 8.5, 8.2, 12, WHITE, radius=1.1)
            colour = RED if suit in ("hearts", "diamonds") else INK
            pdf.suit(x + 4.1, TOP + 14.5, suit, 4.6, colour)

    def running_head(self) -> None:
        self.pdf.text(LEFT, TOP + 2, self.league.title, Type(13, GREEN, "bold"), room=120)
        self.pdf.text(RIGHT, TOP + 2, self.league.period, Type(10, QUIET), "right")
        self.pdf.line([(LEFT, TOP + 6), (RIGHT, TOP + 6)], GREEN, 0.5)

    def footer(self, page: int, pages: int) -> None:
        today = day_in_figures(datetime.date.today().isoformat(), self.lang)
        self.pdf.text(LEFT, FOOTER, self.say("league.as_of", day=today), Type(8, QUIET))
        if pages > 1:
            self.pdf.text(RIGHT, FOOTER, self.say("league.page", page=page, pages=pages), Type(8, QUIET), "right")

    def heading(self, top: float, title: str, explanation: str) -> None:
        self.pdf.text(LEFT, top + 2.2, self.say(title), Type(13, GREEN, "bold"))
        self.pdf.text(LEFT, top + 7.4, explanation, NOTE, room=WIDTH)

    def ranking(self, players: Sequence[Standing], top: float, _room: float) -> None:
        pdf, heads = self.pdf, Type(9, GREEN, "bold")
        for key, x in COLUMNS.items():
            pdf.text(x, top + 4, self.say(f"standings.{key}"), heads, "centre")
        pdf.text(NAMES, top + 4, self.say("standings.player"), heads)
        for index, each in enumerate(players):
            y = top + COLUMN_HEADS + index * self.row
            if index % 2 == 0:
                pdf.box(LEFT, y, WIDTH, self.row, STRIPE)
            self.ranking_row(each, y + self.row / 2)
        for y, width in ((top + COLUMN_HEADS, 0.5), (top + COLUMN_HEADS + len(players) * self.row, 0.25)):
            pdf.line([(LEFT, y), (RIGHT, y)], GREEN, width)

    def ranking_row(self, each: Standing, y: float) -> None:
        pdf, size = self.pdf, min(5.5 + 0.9 * self.row, 17)
        plain, bold = Type(size, INK), Type(size, INK, "bold")
        if each.won and each.place in MEDALS:
            pdf.disc(COLUMNS["place"], y, min(0.42 * self.row, 4.8), MEDALS[each.place])
        pdf.text(COLUMNS["place"], y, str(each.place), bold, "centre")
        pdf.title(NAMES, y, each.player, bold, room=NAMES_ROOM)
        for key, value in (("games", each.games), ("won", each.won), ("lost", each.lost), ("pkt", each.pkt)):
            type_ = Type(size, GREEN, "bold") if key == "won" else plain
            pdf.text(COLUMNS[key], y, str(value), type_, "centre", room=16)
        pdf.text(PERCENT, y, each.percent, plain, "right")
        pdf.box(BAR, y - 1, BAR_LENGTH, 2, PALE_GREY)
        pdf.box(BAR, y - 1, BAR_LENGTH * (each.share or 0), 2, MID_GREEN)

    def notes(self, lines: Sequence[str], top: float, _room: float) -> None:
        for index, line in enumerate(lines):
            self.pdf.text(LEFT, top - 1 + index * NOTE_LINE, line, NOTE)

    def closers(self, top: float, _room: float) -> None:
        closers, explanation = self.table.closers(), self.league.about_closers
        if more := len(closers[MOST_CLOSERS:]):
            explanation += f" {self.say('league.more_closers', count=more)}"
        self.heading(top, "league.closers", explanation)
        width = (WIDTH + 2) / CLOSERS_A_LINE
        for index, each in enumerate(closers[:MOST_CLOSERS]):
            line, column = divmod(index, CLOSERS_A_LINE)
            x, y = LEFT + column * width, top + HEADING - 1 + line * (CLOSER_LINE + 1)
            failed = self.say("league.failed_of", failed=each.figures["closed_failed"], closed=each.figures["closed"])
            figures = Type(9, RED)
            self.pdf.box(x, y, width - 2, CLOSER_LINE, PALE_RED, radius=1.5)
            room = width - 9 - figures.width(failed)
            self.pdf.text(x + 2.5, y + CLOSER_LINE / 2, each.player, Type(10, INK, "bold"), room=room)
            self.pdf.text(x + width - 4.5, y + CLOSER_LINE / 2, failed, figures, "right")

    def best_only(self) -> str:
        return self.say("league.best_only", count=MOST_CURVES) if self.table.players[MOST_CURVES:] else ""

    def cross_table(self, top: float, _room: float) -> None:
        pdf, players, row = self.pdf, self.crossed, self.cross_row
        with_scores, named = len(players) <= MOST_WITH_SCORES, len(players) <= MOST_NAMED_COLUMNS
        explanation = self.say("league.cross_scores" if with_scores else "league.cross_wins")
        self.heading(top, "word.head_to_head", f"{explanation} {self.best_only()}")
        top, left = top + HEADING - 1, LEFT + (42 if with_scores else 36)
        column, size = (RIGHT - left) / len(players), min(4.2 + 0.9 * row, 11)
        pdf.box(LEFT, top, WIDTH, row, GREEN)
        for index, each in enumerate(players):
            x, y = left + (index + 0.5) * column, top + (index + 1.5) * row
            head = each.player if named else str(index + 1)
            pdf.text(x, top + row / 2, head, Type(size, WHITE, "bold"), "centre", room=column - 1.2)
            if not named:
                pdf.text(LEFT + 4.5, y, str(index + 1), Type(size, QUIET), "right")
            name_at = LEFT + (1.5 if named else 6)
            pdf.text(name_at, y, each.player, Type(size, INK, "bold"), room=left - name_at - 1)
            pdf.box(x - column / 2, y - row / 2, column, row, PALE_GREY)
            for at, other in enumerate(players):
                if duel := each.against.get(other.player):
                    ahead = duel.won > duel.lost
                    if ahead:
                        pdf.box(left + at * column, y - row / 2, column, row, PALE_GREEN)
                    text = f"{duel.won} : {duel.lost}" if with_scores else str(duel.won)
                    type_ = Type(size, GREEN, "bold") if ahead else Type(size, INK)
                    pdf.text(left + (at + 0.5) * column, y, text, type_, "centre", room=column - 0.6)
        bottom = top + (len(players) + 1) * row
        for index in range(len(players) + 1):
            pdf.line([(LEFT, bottom - index * row), (RIGHT, bottom - index * row)], LINE)
            pdf.line([(left + index * column, top + row), (left + index * column, bottom)], LINE)

    def chart(self, top: float, room: float) -> None:
        pdf, count = self.pdf, len(self.crossed)
        self.heading(top, "standings.chart", f"{self.say('league.chart_explained')} {self.best_only()}")
        height = min(room - HEADING - CHART_FOOT - 1, HIGHEST_CHART)
        left, right, bottom = LEFT + 8, RIGHT - 45, top + HEADING + 1 + height
        gap = min(height / count, 5.0)
        plot, size = chart(self.table, gap / height), min(2.3 * gap, 10.5)
        for won, level in plot.levels:
            pdf.line([(left, bottom - level * height), (right, bottom - level * height)], LINE)
            pdf.text(left - 2, bottom - level * height, str(won), NOTE, "right")
        for day, share in plot.days:
            x = left + share * (right - left)
            pdf.line([(x, bottom), (x, bottom + 1.3)], QUIET)
            pdf.text(x, bottom + 3.8, day_in_figures(day, self.lang), NOTE, "centre")
        for curve in reversed(plot.curves):
            points = [(left + x * (right - left), bottom - y * height) for x, y in curve.points]
            label, width = bottom - curve.label * height, 0.7 if self.one_page else 0.45
            pdf.line(points, curve.colour, width, curve.dashes)
            pdf.line([points[-1], (right + 5, label), (right + 6, label)], curve.colour)
            pdf.disc(*points[-1], width * 1.4, curve.colour)
            pdf.text(right + 7, label, str(curve.won), Type(size, curve.colour))
            name_at = right + 8.5 + Type(size, INK).width(str(plot.curves[0].won))
            pdf.text(name_at, label, curve.player, Type(size, curve.colour, "bold"), room=RIGHT - name_at)

    def panels(self) -> Iterator[Panel]:
        table, count = self.table, len(self.crossed)
        for first in range(0, len(table.players), ROWS_A_PAGE):
            players = table.players[first : first + ROWS_A_PAGE]
            yield Panel(COLUMN_HEADS + len(players) * self.row, partial(self.ranking, players))
        opening = self.say("league.tie_breaks" if table.players else "league.empty")
        lines = NOTE.lines(" ".join([opening, *self.league.footnotes]), WIDTH)
        yield Panel(len(lines) * NOTE_LINE - 3, partial(self.notes, lines))
        if not table.players:
            return
        closer_lines = math.ceil(len(table.closers()[:MOST_CLOSERS]) / CLOSERS_A_LINE)
        yield Panel(HEADING - 2 + closer_lines * (CLOSER_LINE + 1), self.closers)
        if count > 1:
            yield Panel(HEADING - 1 + (count + 1) * self.cross_row, self.cross_table)
        if table.game_days:
            yield Panel(HEADING + CHART_FOOT + 1 + max(LOWEST_CHART, count * CHART_LABEL), self.chart)


def _paged(panels: Iterator[Panel]) -> list[list[tuple[float, Panel]]]:
    """The panels of each page, with their tops."""
    pages: list[list[tuple[float, Panel]]] = [[]]
    top = FIRST_TOP
    for panel in panels:
        if top + panel.height > BOTTOM and pages[-1]:
            pages.append([])
            top = LATER_TOP
        pages[-1].append((top, panel))
        top += panel.height + GAP
    return pages


def to_pdf(league: League) -> bytes:
    poster = _Poster(league)
    pages = _paged(poster.panels())
    for number, page in enumerate(pages, 1):
        if number == 1:
            poster.banner()
        else:
            poster.running_head()
        for top, panel in page:
            panel.draw(top, BOTTOM - top)
        poster.footer(number, len(pages))
        poster.pdf.turn()
    return poster.pdf.finished()
