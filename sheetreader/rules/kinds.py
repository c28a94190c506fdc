"""What each row may be, by its own ink and arithmetic: the takes from which `story` picks.

A take's weight is how common such a row is, times how well the ink fits it; a plain, legible deal weighs 1.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sheetreader.model.facts import Sign
from sheetreader.model.reading import COLUMNS, Ink, Marks, Row
from sheetreader.model.sheet import RowKind, Score, Settings
from sheetreader.rules import games
from sheetreader.rules.deal import may_be_tie
from sheetreader.rules.options import OCZKA, PKT, Manner, Options
from sheetreader.rules.weighing import Weighed, cells_of, weigh_deal, weigh_total

# How common such rows are.
TOTAL, STRUCK, REMARK, NAMES = 0.3, 0.3, 0.05, 1.0
REMARK_LIKE_A_DEAL = 0.2  # of remarks, those with ink in both oczka and in a pkt
REMARK_WITH_A_TRUMP = 0.1
ONE_SIDED = 0.3  # a deal with one player's oczka only
ONLY_MELDS_OR_ZEROS = 0.003
APART = 0.05  # a deal that stands two empty rows or more below the others
GOES_ON, GOES_ON_AFTER_A_SIGN = 0.3, 1.0  # a long list that goes on in the row below
SHORT_LIST_GOES_ON, BOTH_LISTS_GO_ON, TWO_TRUMPS = 0.05, 0.1, 0.01  # these make that rarer

# How ink misleads.
ILLEGIBLE = 0.1  # a cell of a deal looks like no number
ALL_ILLEGIBLE = 0.003  # where one does, the others are often no better
LOOKS_LIKE_A_NUMBER = 0.003  # ink that is none is read as one with no hesitation
DRAWN_LIKE_A_NUMBER = 0.3  # ... if it is part of a drawing, or the recogniser hesitates
DRAWN_OVER = 0.01  # a drawing runs through a deal

UNCHECKED_TOTAL = 0.1  # before it is compared with its game
SURELY_BLANK = 0.9995
LONG_LIST, MOST_ROWS = 4, 3  # numbers in a list that may have filled its cell; rows that a deal may run over
_DATE = re.compile(r"\d\d?(?:[,/] ?\d\d?){1,2}")  # or a score such as 7/3


@dataclass(frozen=True, eq=False)
class Take:
    """One way to understand a row, or the rows that one deal runs over."""

    rows: tuple[Row, ...]
    kind: RowKind  # of the first row; the others are "continued"
    weight: float
    weighed: Weighed | None = None  # of a deal with numbers in it, and of a total
    points: Score = (0, 0)

    @property
    def played(self) -> bool:
        return self.kind == "deal" and self.weighed is not None

    @property
    def announced(self) -> bool:
        """Whether a line above it or a word in it sets its row off as a total."""
        row = self.rows[0]
        return max(row.marks.line_above, row.marks.total_word, *(ink.no_number for ink in row.cells)) > 0.5


def is_blank(row: Row) -> bool:
    return all(ink.blank > SURELY_BLANK for ink in row.cells)


def _all_blank(row: Row) -> float:
    return math.prod(ink.blank for ink in row.cells)


def sign_of(row: Row) -> Sign:
    """What, to the eye, makes a row no deal."""
    if row.marks.struck > 0.3 or _crossed_out(row) > 0.3:
        return "struck"
    if row.marks.drawing > 0.3:
        return "drawing"
    return "no_numbers" if any(ink.unexplained > 0.3 for ink in row.cells) else "none"


def _typed(row: Row) -> bool:
    return any(ink.confirmed and ink.numeric for ink in row.cells)


def _inked_like_a_deal(row: Row) -> bool:
    return all(row.ink(column).inked for column in OCZKA) and any(row.ink(column).inked for column in PKT)


def _crossed_out(row: Row) -> float:
    """The probability that each of several numbers was crossed out by itself."""
    written = [ink for ink in row.cells if ink.inked]
    return math.prod(ink.crossed_out for ink in written) if len(written) > 1 else 0.0


def _no_number(ink: Ink, marks: Marks) -> float:
    """How well a cell fits a row in which it holds no number."""
    if ink.confirmed:
        return ink.blank
    hesitation = max(1 - ink.guesses[0][1], marks.drawing, marks.total_word, bool(_DATE.fullmatch(ink.text)))
    nothing = min(ink.blank + ink.unexplained, 1)
    return nothing + (1 - nothing) * (LOOKS_LIKE_A_NUMBER + DRAWN_LIKE_A_NUMBER * hesitation)


def _legible(rows: Sequence[Row], cells: Sequence[Options]) -> float:
    """How well the ink fits a deal, whatever its numbers."""
    inks = [ink for row in rows for ink in row.cells]
    fit = math.prod(cell.usual + ILLEGIBLE * ink.unexplained for cell, ink in zip(cells, inks, strict=True))
    if sum(ink.unexplained for ink in inks) > 1:
        fit = max(fit, ALL_ILLEGIBLE)
    for row in (row for row in rows if not _typed(row)):
        drawing = 0.0 if row.note.trump and _inked_like_a_deal(row) else row.marks.drawing
        fit *= (1 - row.marks.struck) * (1 - (1 - DRAWN_OVER) * max(drawing, row.marks.total_word))
    return fit


def _deals(rows: tuple[Row, ...], weighed: Weighed, common: float) -> list[Take]:
    """A take for each score that the deal may have, weighed by how common a deal is with writing in these cells."""
    sides = sum(any(row.ink(column).inked or row.ink(column).text == "-" for row in rows) for column in OCZKA)
    weights: dict[Score, float] = defaultdict(float)
    for world in weighed.worlds:
        if any(world.points):
            weights[world.points] += world.weight * (ONE_SIDED if sides == 1 else 1)
        elif world.written:
            weights[world.points] += world.weight * (ONLY_MELDS_OR_ZEROS, ONE_SIDED, 1)[sides]
    fit = common * _legible(rows, weighed.cells)
    return [Take(rows, "deal", fit * weight, weighed, points) for points, weight in weights.items()]


def _ignored(row: Row) -> float:
    remark = math.prod(_no_number(ink, row.marks) for ink in row.cells) - _all_blank(row)
    if _inked_like_a_deal(row):
        remark *= REMARK_LIKE_A_DEAL
    if row.note.trump:
        remark *= REMARK_WITH_A_TRUMP
    return REMARK * max(remark, 0) + STRUCK * max(row.marks.struck, _crossed_out(row))


def _as_total(row: Row) -> float:
    """How well a row fits a total, before its numbers are compared with the game."""
    if all(row.ink(column).blank > SURELY_BLANK for column in PKT):
        return 0.0
    beside = math.prod(_no_number(row.ink(column), row.marks) for column in COLUMNS if column not in PKT)
    numbers = math.prod(1 - (1 - ILLEGIBLE) * row.ink(column).unexplained for column in PKT)
    written = 1 - math.prod(row.ink(column).blank for column in PKT)
    drawn_over = 1 - (1 - DRAWN_OVER) * row.marks.drawing * (1 - row.marks.total_word)
    if _inked_like_a_deal(row):
        beside *= REMARK_LIKE_A_DEAL * (REMARK_WITH_A_TRUMP if row.note.trump else 1)
    return TOTAL * beside * numbers * written * drawn_over * (1 - row.marks.struck)


def _goes_on(upper: Row, lower: Row, cells: Sequence[Options]) -> float:
    """How common it is that the deal of `upper`, whose cells these are, goes on in `lower`."""
    chances = []
    for column in (column for column in OCZKA if lower.ink(column).inked):
        listed = len(cells[COLUMNS.index(column)].listed[0].entry.parts)
        sign = max(upper.ink(column).open_end, lower.ink(column).open_start)
        without_a_sign = GOES_ON if listed >= LONG_LIST else GOES_ON * SHORT_LIST_GOES_ON if listed > 1 else 0
        chances.append(sign * GOES_ON_AFTER_A_SIGN + without_a_sign if listed else 0)
    if not chances or not min(chances):
        return 0.0
    scored = [any(sum(p for t, p in r.ink(c).guesses if t.strip("0-")) > 0.9 for c in PKT) for r in (upper, lower)]
    if all(scored):
        return 0.0
    chance = min(chances) * (BOTH_LISTS_GO_ON if len(chances) > 1 and min(chances) < 0.5 else 1)
    return chance * (TWO_TRUMPS if upper.note.trump and lower.note.trump else 1)


class Takes:
    """The takes that begin at each row."""

    def __init__(self, rows: Sequence[Row], manner: Manner, settings: Settings) -> None:
        self.rows, self.manner, self.settings = rows, manner, settings
        self.at: list[list[Take]] = []
        self._cells: dict[int, tuple[Options, ...]] = {}
        self._before, self._after_tie = settings.start, False
        self._unused: int | None = None  # rows since the last deal; None above the first
        continuing = 0
        for index, row in enumerate(rows):
            if row.number in settings.new_games or row.marks.line_above > 0.5:
                self._before = (0, 0)
            self.at.append(self._takes(index))
            if continuing:
                continuing -= 1
            elif self.at[-1]:
                continuing = self._follow(self.at[-1])

    def over(self, row: Row) -> list[Take]:
        """The takes that begin at a row or run into it."""
        return [take for takes in self.at[: row.number] for take in takes if take.rows[-1].number >= row.number]

    def _said(self, index: int) -> RowKind | None:
        """The kind that a person gave to a row. A continuation of no deal is a deal."""
        kind = self.settings.kinds.get(self.rows[index].number) if index < len(self.rows) else None
        if kind == "continued" and (index == 0 or self._said(index - 1) not in (None, "deal", "continued")):
            return "deal"
        return kind

    def _options(self, index: int) -> tuple[Options, ...]:
        if index not in self._cells:
            self._cells[index] = cells_of(self.rows[index], self.manner)
        return self._cells[index]

    def _weigh(self, index: int, span: int) -> Weighed:
        cells = tuple(cell for each in range(index, index + span) for cell in self._options(each))
        return weigh_deal(self.rows[index : index + span], cells, self.manner, self._before, self._after_tie)

    def _spans(self, index: int) -> dict[int, float]:
        """How many rows a deal that begins here may take, and how common that is."""
        spans, common, last = {}, 1.0, index
        while common:
            below = self._said(last + 1)
            if below != "continued":
                spans[last + 1 - index] = common
                if below or last + 1 == len(self.rows) or last + 1 - index >= MOST_ROWS:
                    break
                common *= _goes_on(self.rows[last], self.rows[last + 1], self._options(last))
            last += 1
        return spans

    def _takes(self, index: int) -> list[Take]:
        """Where no take is possible, the rows count as empty."""
        row, said, continued = self.rows[index], self._said(index), self._said(index + 1) == "continued"
        if said == "continued":
            return []
        if said in ("ignore", "players"):
            return [Take((row,), said, 1.0)]
        if said == "total":
            return [self._total(row, 1.0)]
        if is_blank(row) and not continued:
            return [Take((row,), "deal", 1.0)]
        apart = (self._unused or 0) > 1 and index + 1 < len(self.rows)
        rare = APART if apart and not self._has_a_deals_shape(index + 1) else 1.0
        takes, spans = [], self._spans(index)
        for span, common in spans.items():
            plain = replace(row, marks=Marks()) if said or continued else row
            rows = (plain, *self.rows[index + 1 : index + span])
            takes += _deals(rows, self._weigh(index, span), common * rare)
        if not continued:
            takes.append(Take((row,), "deal", _all_blank(row)))
        if not (said or continued):
            takes += self._others(row)
        return [take for take in takes if take.weight > 0] or [
            Take(tuple(self.rows[index : index + min(spans)]), "deal", 1.0)
        ]

    def _has_a_deals_shape(self, index: int) -> bool:
        row = self.rows[index]
        return row.marks.drawing < 0.5 and any(row.ink(column).numeric for column in PKT)

    def _total(self, row: Row, weight: float) -> Take:
        return Take((row,), "total", weight, weigh_total(row.number, [row.ink(c) for c in PKT], self.manner))

    def _others(self, row: Row) -> list[Take]:
        takes = []
        if (weight := _as_total(row)) > TOTAL * LOOKS_LIKE_A_NUMBER / 10:
            takes.append(self._total(row, weight))
        if not _typed(row):
            takes.append(Take((row,), "ignore", _ignored(row)))
            if row.marks.names:
                takes.append(Take((row,), "players", NAMES * math.prod(_no_number(i, row.marks) for i in row.cells)))
        return takes

    def _follow(self, takes: list[Take]) -> int:
        """Goes on as if the likeliest take were true. Returns how many more rows it takes."""
        take = max(takes, key=lambda each: each.weight * (UNCHECKED_TOTAL if each.kind == "total" else 1))
        if take.played and take.weighed and (deal := take.weighed.best.deal):
            rules = self.manner.rules
            picks = zip(take.weighed.places, take.weighed.best.picks, strict=True)
            pkt = {place.column: sum(pick.entry.parts) for place, pick in picks if pick.entry.parts}
            self._before = games.running_totals(self._before, (pkt.get(PKT[0], 0), pkt.get(PKT[1], 0)), rules)
            self._after_tie, self._unused = may_be_tie(deal, rules), 0
        elif self._unused is not None:
            self._unused += 1
        return len(take.rows) - 1
