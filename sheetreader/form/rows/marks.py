"""Finds the ink that belongs to a row of the deal table and to none of its cells."""

import difflib
import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sheetreader.form.margins.names import read_name
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.reading import COLUMNS, Column, Ink, Marks, Name
from sheetreader.recognition.cutting import marked
from sheetreader.recognition.looks import read_words
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.ink.strokes import ROW, Extent, Stroke, Strokes
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Span

SURE, UNSURE = 0.999, 0.6  # the probabilities of a mark; the second is worth a question

# Lengths are in rows.
OVERHANG = 0.4  # on both sides of a column's border, for ink to cross it
THROUGH = 0.2  # a stroke this near to the middle of the writing runs through it
PAST = 0.3  # ... and one this far from it runs past it
HUGGING = 0.4  # a stroke that keeps to a rule on this share of its length is a line along it
BARE, VERY_LONG = 0.45, 6.0  # a strike runs alone on this share of its length, or is too long to be writing

DRAWN_ALONG = 0.3, 0.7  # shares of a rule that pencil follows: no line, and surely one
USUAL_RULE = 0.6  # the quantile of those shares that stands for a rule with no line along it

CLEAR = 0.8  # a number that is read with this probability
HEEDLESS_HAND = 0.3  # of its deals look a little like drawings
FIRM = 0.85  # by the map: new names are plainly pencil, and lists that show through from the back are not
TOTAL_WORDS = ("razem", "suma", "wynik", "partia", "koniec")
MOST_WORDY_ROWS = 4  # that are read for names and words; a sheet with more is scribbled over

Cells = dict[Column, Ink]


def _ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0.0), 1.0) * SURE


def _clear_number(ink: Ink) -> bool:
    return ink.numeric and ink.guesses[0][1] > CLEAR


def _wordy(ink: Ink) -> bool:
    """Whether a cell holds ink that is not plainly a number."""
    return not ink.hidden and (ink.no_number > 0.2 or (ink.guesses[0][1] < 0.5 and ink.crossed_out < 0.5))


def _reads_as_a_deal(cells: Cells) -> bool:
    """Bits of a drawing are read as 1 and 0, so those alone make no deal."""
    clear = {column: ink.text for column, ink in cells.items() if _clear_number(ink)}
    roles = [column.role for column in clear]
    return (roles.count("oczka") == 2 or {"oczka", "pkt"} <= set(roles)) and any(t.strip("01") for t in clear.values())


def _crosses(extent: Extent, borders: Sequence[int]) -> bool:
    return any(extent[0] + OVERHANG * ROW < border < extent[1] - OVERHANG * ROW for border in borders)


def drawn_lines(shares: Sequence[float]) -> list[float]:
    """For each rule, the probability that someone drew a line along it, from the share of it that pencil follows.
    In a table that was ruled by hand, pencil follows them all."""
    usual = float(np.quantile(shares, USUAL_RULE))
    return [_ramp(share - usual, *DRAWN_ALONG) for share in shares]


class _Drawn:
    """What the strokes say about each row."""

    def __init__(self, view: MappedView, table: DealTable) -> None:
        between = [(upper[1] + lower[0]) / 2 for upper, lower in itertools.pairwise(table.rows)]
        self.strokes = Strokes(
            view, table.warp, table.left, table.right, [table.rows[0][0], *between, table.rows[-1][1]]
        )
        self.numbers = self._extent(table.numbers)
        spans = sorted(map(self._extent, table.columns.values()))
        self.borders = [(left[1] + right[0]) // 2 for left, right in itertools.pairwise(spans)]
        self.middle = (self._extent(table.side(0))[1] + self._extent(table.side(1))[0]) // 2
        self.amounts, self.words = self.strokes.amounts(), self.strokes.words()
        self.long = [list(filter(self._heeds_no_cell, row)) for row in self.strokes.long_strokes()]
        self.drawn_over = self.strokes.drawn_over()

    def _extent(self, span: Span) -> Extent:
        return self.strokes.x(span[0]), self.strokes.x(span[1])

    def _heeds_no_cell(self, stroke: Stroke) -> bool:
        long = stroke.extent[1] - stroke.extent[0] > VERY_LONG * ROW
        return _crosses(stroke.extent, self.borders) and (long or stroke.bare > BARE)

    def _share(self, row: int, extents: Sequence[Extent], covered: bool = False) -> float:
        """How much of a row's ink lies within these extents and, if `covered`, within drawings."""
        within = self.drawn_over[row].copy() if covered else np.zeros(self.amounts.shape[1], bool)
        for start, end in extents:
            within[start:end] = True
        amounts, within = self.amounts[row, slice(*self.numbers)], within[slice(*self.numbers)]
        return float(amounts[within].sum() / (amounts.sum() + ROW / 4))

    def struck(self, row: int, legible: bool) -> float:
        """A line that strays from its rule touches the writing too, but leaves it `legible`."""
        if not self.long[row] or (writing := self.strokes.writing_height(row, self.numbers)) is None:
            return 0.0
        near = [s for s in self.long[row] if abs(s.height - writing) < PAST and not (legible and s.hugging > HUGGING)]
        through = any(abs(stroke.height - writing) < THROUGH and stroke.hugging < HUGGING for stroke in near)
        return _ramp(self._share(row, [stroke.extent for stroke in near]), 0.6, 0.85) * (1 if through else UNSURE)

    def ruled_off(self, row: int) -> bool:
        """Whether a line runs across the table through a row that holds nothing else."""
        length = sum(stroke.extent[1] - stroke.extent[0] for stroke in self.long[row] if 0.25 < stroke.height < 0.75)
        return (
            length > 0.7 * (self.numbers[1] - self.numbers[0])
            and self.strokes.writing_height(row, self.numbers) is None
        )

    def drawing(self, row: int) -> float:
        remarks = [word for word in self.words[row] if _crosses(word, self.borders)]
        return _ramp(self._share(row, remarks, covered=True), 0.35, 0.8)

    def two_words(self, row: int) -> bool:
        """Whether a row's writing is no drawing, and parts between the players."""
        return self._share(row, [], covered=True) < 0.5 and not any(_crosses(w, [self.middle]) for w in self.words[row])


def _total_word(recognisers: Recognisers, view: MappedView, table: DealTable, row: Span, cells: Cells) -> float:
    patches = [table.patch(table.columns[c], row) for c, ink in cells.items() if c.role != "pkt" and _wordy(ink)]
    chances = [
        sum(p for text, p in texts.items() if difflib.get_close_matches(text.strip(" ?"), TOTAL_WORDS, 1, 0.7))
        for texts in read_words(recognisers, view.front, patches, view.map.signs)
    ]
    return min(max(chances, default=0.0), SURE)


def _names(
    recognisers: Recognisers, view: MappedView, table: DealTable, row: Span, known: Sequence[str]
) -> tuple[Name, ...]:
    patches = [table.patch(table.side(player), row) for player in (0, 1)]
    if any(marked(view.map.pencil, patch) < FIRM for patch in patches):
        return ()
    names = tuple(read_name(recognisers, view, patch, known) for patch in patches)
    return names if any(name.text or name.spelling for name in names) else ()


def _strikes_and_lines(drawn: _Drawn, legible: Sequence[bool]) -> tuple[list[float], list[float]]:
    """For each row, the probabilities that it is struck through and that a line is drawn above it."""
    struck = [drawn.struck(row, each) for row, each in enumerate(legible)]
    rules = drawn.strokes.along_the_rules(drawn.numbers, [row for row, p in enumerate(struck) if p > UNSURE])
    lines = [0.0, *drawn_lines(rules)]
    for row, p in enumerate(struck):
        if drawn.ruled_off(row):
            lines[row] = SURE
        elif 0 < p <= UNSURE and max(lines[row : row + 2]) > 0 and legible[row]:  # the line strayed into the row
            struck[row] = 0.0
        elif 0 < p <= UNSURE:  # or the strike onto a rule
            lines[row : row + 2] = [min(line, UNSURE) for line in lines[row : row + 2]]
    return struck, lines


def _drawings(drawn: _Drawn, legible: Sequence[bool]) -> list[float]:
    """A large or crowded hand heeds no cell either. Among its deals, that says nothing about a row."""
    drawings, deals = [drawn.drawing(row) for row in range(len(legible))], np.flatnonzero(legible).tolist()
    heedless = sum(drawings[row] > 0.1 for row in deals) > HEEDLESS_HAND * len(deals)
    spared = range(deals[-1] + 2) if heedless else deals
    return [0.0 if row in spared else p for row, p in enumerate(drawings)]


def read_marks(
    recognisers: Recognisers, view: MappedView, table: DealTable, inks: Sequence[Sequence[Ink]], known: Sequence[str]
) -> list[Marks]:
    """The marks of each row, whose cells are `inks`."""
    if len(table.rows) < 3:  # too few to tell a usual rule
        return [Marks()] * len(table.rows)
    drawn, rows = _Drawn(view, table), [dict(zip(COLUMNS, cells, strict=True)) for cells in inks]
    legible = [_reads_as_a_deal(cells) for cells in rows]
    (struck, lines), drawings = _strikes_and_lines(drawn, legible), _drawings(drawn, legible)
    marks, wordy_rows = [], 0
    for row, (span, cells) in enumerate(zip(table.rows, rows, strict=True)):
        mark = Marks(struck[row], lines[row], drawings[row])
        sides = {column.player for column, ink in cells.items() if _wordy(ink)}
        if sides and struck[row] < UNSURE and not legible[row] and wordy_rows < MOST_WORDY_ROWS:
            if any(_clear_number(ink) for column, ink in cells.items() if column.role == "pkt"):
                mark = replace(mark, total_word=_total_word(recognisers, view, table, span, cells))
                wordy_rows += 1
            elif len(sides) == 2 and drawn.two_words(row) and not all(ink.inked for ink in cells.values()):
                mark = replace(mark, names=_names(recognisers, view, table, span, known))
                wordy_rows += 1
        marks.append(mark)
    return marks
