"""Finds the day that is written above the table, mostly after "Data:"."""

import datetime
import re
from collections.abc import Iterator

from sheetreader.form.margins.area import Area
from sheetreader.form.margins.written_day import read_day
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.reading import Day
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.ink.writing import Phrase, Rect, Writing, around
from sheetreader.vision.view import MappedView

REACH = 0.75  # table widths above the table
BESIDE = 0.4  # ... and to its right, where a landscape sheet goes on
TABLE_PIXELS = 750  # handwriting needs fewer than print
FEWEST_DIGITS = 3
LONGEST = 14  # of its own heights, with its label
MOST_TRIED = 3
SOME_PENCIL = 0.1  # of its ink
_LABEL = re.compile(r"[^\d:]{2,10}:|\W*(dat[aeo]|dnia|dzien)\b")


def _may_be_a_day(phrase: Phrase, writing: Writing) -> bool:
    """Whether it is of a day's size, and has some pencil in it. Neat digits pass mostly for print."""
    rect = phrase.rect
    if not 1.5 * rect.height < rect.width < LONGEST * rect.height:
        return False
    return bool(writing.crop(writing.pencil, rect).sum() > SOME_PENCIL * writing.crop(writing.ink, rect).sum())


def _candidates(area: Area) -> Iterator[list[Rect]]:
    """The blots of each handwritten phrase that is mostly digits, without its label, from the top."""
    phrases = [phrase for phrase in area.writing.phrases if _may_be_a_day(phrase, area.writing)]
    for phrase in sorted(phrases, key=lambda phrase: phrase.rect.top)[:MOST_TRIED]:
        text = area.read(phrase)
        if label := _LABEL.match(text.string):
            text = text.between(text.xs[label.end() - 1] + 3, text.right)
        if text.blots and sum(map(str.isdigit, text.string)) >= FEWEST_DIGITS:
            yield text.blots


def find_day(recognisers: Recognisers, view: MappedView, table: DealTable, taken: datetime.date | None = None) -> Day:
    width, top = table.right - table.left, (table.header or table.rows[0])[0]
    box = table.left - 0.03 * width, top - REACH * width, table.right + BESIDE * width, top - table.pitch
    area = Area(recognisers, view, table, box, TABLE_PIXELS)
    for blots in _candidates(area):
        days, sure = read_day(recognisers, *area.in_photo(blots), datetime.date.today(), taken)
        guesses, quad = tuple(day.isoformat() for day in days), area.quad(around(blots).grown(10))
        if guesses:
            return Day(guesses[0], quad=quad) if sure else Day(None, guesses, quad)
    return Day()
