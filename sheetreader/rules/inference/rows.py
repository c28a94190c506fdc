"""What each row may be, by its own ink and arithmetic: the hypotheses from which `decoding` picks."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sheetreader.model.address import CellAddress
from sheetreader.model.reading import COLUMNS, OCZKA, PKT, Ink, Marks, Reading, Row
from sheetreader.model.sheet import HouseRules, RowKind, Score, Settings
from sheetreader.rules.game.deal import WINS, may_be_tie
from sheetreader.rules.inference import deals, totals
from sheetreader.rules.inference.cells import Candidate, Hand, candidates
from sheetreader.rules.inference.hypotheses import Assignment, Hypothesis

# How common such rows are, beside a plain deal.
TOTAL, STRUCK, REMARK, NAMES = 0.3, 0.3, 0.05, 1.0
REMARK_LIKE_A_DEAL = 0.2  # of remarks, those with ink in both oczka and in a pkt
REMARK_WITH_A_TRUMP = 0.1
ONE_SIDED = 0.3  # a deal with one player's oczka only
ONLY_MELDS_OR_ZEROS = 0.003
APART = 0.05  # a deal that stands alone, two empty rows or more below the others
GOES_ON, GOES_ON_AFTER_A_SIGN = 0.3, 1.0  # a long list that goes on in the row below
SHORT_LIST_GOES_ON, BOTH_LISTS_GO_ON, TWO_TRUMPS = 0.05, 0.1, 0.01  # these make that rarer
UNSEEN_WIN = 0.1  # each of the six results, in a row that cannot be seen

# How ink misleads.
ALL_ILLEGIBLE = 0.003  # a deal with several illegible cells; where one is, the others are often no better
LOOKS_LIKE_A_NUMBER = 0.003  # ink that is none is read as one with no hesitation
DRAWN_LIKE_A_NUMBER = 0.3  # ... if it is part of a drawing, or the recogniser hesitates
DRAWN_OVER = 0.01  # a drawing runs through a deal
LOOKS_STRUCK = 0.05  # a fold or a printer's stripe does

SURELY_BLANK = 0.9995
LONG_LIST, MOST_ROWS = 4, 3  # numbers in a list that may have filled its cell; rows that a deal may run over
_DATE = re.compile(r"\d\d?(?:[,/] ?\d\d?){1,2}")  # or a score such as 7/3


def is_blank(row: Row) -> bool:
    return all(ink.blank > SURELY_BLANK for ink in row.cells)


def crossed_out(row: Row) -> float:
    """The probability that each of several numbers was crossed out by itself."""
    written = [ink for ink in row.cells if ink.inked]
    return math.prod(ink.crossed_out for ink in written) if len(written) > 1 else 0.0


def _strokes(row: Row) -> Marks:
    """What lies on a row and hides its cells, such as a pencil, looks like a stroke and says nothing about it."""
    is_covered = any(ink.hidden for ink in row.cells)
    return replace(row.marks, struck=0.0, drawing=0.0) if is_covered else row.marks


def _typed(row: Row) -> bool:
    return any(ink.confirmed and ink.numeric for ink in row.cells)


def _inked_like_a_deal(row: Row) -> bool:
    return all(row.ink(column).inked for column in OCZKA) and any(row.ink(column).inked for column in PKT)


def _no_number(ink: Ink, marks: Marks) -> float:
    """How well a cell fits a row in which it holds no number."""
    if ink.confirmed:
        return ink.blank
    hesitation = max(1 - ink.guesses[0][1], marks.drawing, marks.total_word, bool(_DATE.fullmatch(ink.text)))
    nothing = min(ink.blank + ink.unexplained, 1)
    return nothing + (1 - nothing) * (LOOKS_LIKE_A_NUMBER + DRAWN_LIKE_A_NUMBER * hesitation)


def _marks_as_a_deal(row: Row) -> float:
    """How well the strokes across a row fit a deal."""
    if _typed(row):
        return 1.0
    drawing = 0.0 if row.note.trump and _inked_like_a_deal(row) else row.marks.drawing
    return (1 - (1 - LOOKS_STRUCK) * row.marks.struck) * (1 - (1 - DRAWN_OVER) * max(drawing, row.marks.total_word))


def _as_ignored(row: Row) -> float:
    remark = math.prod(_no_number(ink, row.marks) for ink in row.cells) - math.prod(ink.blank for ink in row.cells)
    if _inked_like_a_deal(row):
        remark *= REMARK_LIKE_A_DEAL
    if row.note.trump:
        remark *= REMARK_WITH_A_TRUMP
    return REMARK * max(remark, 0) + STRUCK * max(row.marks.struck, crossed_out(row))


def _as_total(row: Row) -> float:
    """How well a row fits a total, apart from its two numbers."""
    if all(row.ink(column).blank > SURELY_BLANK for column in PKT):
        return 0.0
    beside = math.prod(_no_number(row.ink(column), row.marks) for column in COLUMNS if column not in PKT)
    if _inked_like_a_deal(row):
        beside *= REMARK_LIKE_A_DEAL * (REMARK_WITH_A_TRUMP if row.note.trump else 1)
    drawn_over = 1 - (1 - DRAWN_OVER) * row.marks.drawing * (1 - row.marks.total_word)
    return TOTAL * beside * drawn_over * (1 - row.marks.struck)


def _has_points(row: Row) -> bool:
    return any(sum(p for text, p in row.ink(column).guesses if text.strip("0-")) > 0.9 for column in PKT)


def _goes_on(upper: Row, lower: Row, cells: Sequence[Sequence[Candidate]]) -> float:
    """How common it is that the deal of `upper`, whose cells these are, goes on in `lower`."""
    chances = []
    for column in (column for column in OCZKA if lower.ink(column).inked):
        listed = next((len(each.entry.parts) for each in cells[COLUMNS.index(column)] if each.text is not None), 0)
        sign = max(upper.ink(column).open_end, lower.ink(column).open_start)
        without_a_sign = GOES_ON if listed >= LONG_LIST else GOES_ON * SHORT_LIST_GOES_ON if listed > 1 else 0
        chances.append(sign * GOES_ON_AFTER_A_SIGN + without_a_sign if listed else 0)
    if not chances or not min(chances) or (_has_points(upper) and _has_points(lower)):
        return 0.0
    chance = min(chances) * (BOTH_LISTS_GO_ON if len(chances) > 1 and min(chances) < 0.5 else 1)
    return chance * (TWO_TRUMPS if upper.note.trump and lower.note.trump else 1)


class Rows:
    """The hypotheses that begin at each row, under one set of rules. Rows go by their index here."""

    def __init__(self, reading: Reading, settings: Settings, hand: Hand, rules: HouseRules, own_way: bool) -> None:
        self.reading, self.settings, self.hand, self.rules, self.own_way = reading, settings, hand, rules, own_way
        self.rows = [replace(row, marks=_strokes(row)) for row in reading.rows]
        self._cells: dict[int, list[list[Candidate]]] = {}
        self._deals: dict[tuple[int, Score, bool], list[Hypothesis]] = {}
        self.others = [self._others(index) for index in range(len(self.rows))]  # all but the deals that were played
        self.razem = self._total(len(self.rows), None, reading.razem, 1.0) if reading.razem else None
        self.no_razem = Hypothesis(range(len(self.rows) + 1, len(self.rows) + 2), "ignore", 1.0)

    def played(self, index: int, before: Score, after_tie: bool) -> list[Hypothesis]:
        """A hypothesis for each span and score of a deal, the heaviest first. `before` are the running totals."""
        key = index, before, after_tie
        if key not in self._deals:
            setting = deals.Setting(self.rules, self.own_way, self.hand.with_oczka, before, after_tie)
            self._deals[key] = sorted(self._played(index, setting), key=lambda each: -each.weight)
        return self._deals[key]

    def _said(self, index: int) -> RowKind | None:
        """The kind that a person gave to a row. A continuation of no deal is a deal."""
        kind = self.settings.kinds.get(index + 1) if index < len(self.rows) else None
        if kind == "continued" and (index == 0 or self._said(index - 1) not in (None, "deal", "continued")):
            return "deal"
        return kind

    def _candidates(self, index: int) -> list[list[Candidate]]:
        if index not in self._cells:
            inks = zip(self.rows[index].cells, COLUMNS, strict=True)
            self._cells[index] = [candidates(ink, column.role, self.hand, self.rules) for ink, column in inks]
        return self._cells[index]

    def _spans(self, index: int) -> dict[int, float]:
        """How many rows a deal that begins here may take, and how common that is."""
        spans, common, last = {}, 1.0, index
        while common:
            below = self._said(last + 1)
            if below != "continued":
                spans[last + 1 - index] = common
                if below or last + 1 == len(self.rows) or last + 1 - index >= MOST_ROWS:
                    break
                common *= _goes_on(self.rows[last], self.rows[last + 1], self._candidates(last))
            last += 1
        return spans

    def _stands_apart(self, index: int) -> bool:
        above, below = self.rows[:index], self.rows[index + 1 : index + 2]
        if len(above) < 3 or not all(map(is_blank, above[-2:])) or all(map(is_blank, above)):
            return False
        return any(row.marks.drawing > 0.5 or not any(row.ink(column).numeric for column in PKT) for row in below)

    def _played(self, index: int, setting: deals.Setting) -> list[Hypothesis]:
        row = self.rows[index]
        if self._said(index) not in (None, "deal"):
            return []
        if is_blank(row) and self._said(index + 1) != "continued":
            unseen = WINS if any(row.ink(column).hidden for column in PKT) else ()
            return [Hypothesis(range(index + 1, index + 2), "deal", UNSEEN_WIN, points=points) for points in unseen]
        rare = APART if self._stands_apart(index) else 1.0
        spans = self._spans(index).items()
        return [each for span, common in spans for each in self._over(index, span, common * rare, setting)]

    def _over(self, index: int, span: int, common: float, setting: deals.Setting) -> list[Hypothesis]:
        """The deals that take `span` rows. Without a number in them they were not played."""
        rows = self.rows[index : index + span]
        cells = [cell for each in range(index, index + span) for cell in self._candidates(each)]
        inks = tuple(ink for row in rows for ink in row.cells)
        places = tuple(CellAddress(row.number, column) for row in rows for column in COLUMNS)
        by_result: dict[tuple[Score | None, bool], list[Assignment]] = defaultdict(list)
        z = max(r.note.closed if r.number in self.settings.closings else self.hand.closed(r.note) for r in rows)
        for assignment in deals.weigh(cells, z, setting):
            assert assignment.deal is not None
            written = any(pick.entry.parts or pick.text is None for pick in assignment.picks)
            tie = not any(assignment.deal.points) and may_be_tie(assignment.deal, self.rules)
            by_result[assignment.deal.points if written else None, tie].append(assignment)

        if sum(ink.unexplained for ink in inks) > 1:
            common *= max(ALL_ILLEGIBLE / math.prod(sum(each.weight for each in cell) for cell in cells), 1)
        if not (self._said(index) or self._said(index + 1) == "continued"):
            common *= math.prod(map(_marks_as_a_deal, rows))
        sides = sum(any(row.ink(column).inked or row.ink(column).text == "-" for row in rows) for column in OCZKA)
        found = []
        for (points, tie), assignments in by_result.items():
            shape = ONE_SIDED if sides == 1 else ONLY_MELDS_OR_ZEROS if sides == 0 and points == (0, 0) else 1
            weight = sum(each.weight for each in assignments) * (1 if points is None else common * shape)
            numbers = range(index + 1, index + span + 1)
            found.append(Hypothesis(numbers, "deal", weight, assignments, places, inks, points, tie))
        return found

    def _total(self, index: int, row: int | None, inks: Sequence[Ink], weight: float) -> Hypothesis:
        """Its numbers are yet to be compared with the games."""
        cells = [candidates(ink, "total", self.hand, self.rules) for ink in inks]
        readings = totals.readings(cells, any(ink.confirmed for ink in inks))
        if row and row not in self.settings.kinds:  # without a number it is an empty row
            readings = [each for each in readings if each.unread or any(each.totals)]
        places = tuple(CellAddress(row, column) for column in PKT)
        return Hypothesis(range(index + 1, index + 2), "total", weight, readings, places, tuple(inks))

    def _others(self, index: int) -> list[Hypothesis]:
        row, said, numbers = self.rows[index], self._said(index), range(index + 1, index + 2)
        points = [row.ink(column) for column in PKT]
        if said == "total":
            return [self._total(index, row.number, points, 1.0)]
        if said in ("ignore", "players"):
            return [Hypothesis(numbers, said, 1.0)]
        if said == "continued" or self._said(index + 1) == "continued":
            return []
        if is_blank(row):
            return [Hypothesis(numbers, "deal", 1.0)]
        found = []
        if not said and (weight := _as_total(row)) > TOTAL * LOOKS_LIKE_A_NUMBER / 10:
            found.append(self._total(index, row.number, points, weight))
        if not (said or _typed(row)):
            found.append(Hypothesis(numbers, "ignore", _as_ignored(row)))
            if row.marks.names:
                as_names = math.prod(_no_number(ink, row.marks) for ink in row.cells)
                found.append(Hypothesis(numbers, "players", NAMES * as_names))
        return [each for each in found if each.weight > 0 and each.assignments]
