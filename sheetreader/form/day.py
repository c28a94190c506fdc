"""Finds the day that is written above the table, mostly after "Data:"."""

import datetime
import re
from collections.abc import Iterator

from sheetreader.form.area import Area
from sheetreader.form.table import DealTable
from sheetreader.model.reading import Day
from sheetreader.recognition.days import read_day
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import View
from sheetreader.vision.writing import Phrase, Rect, around

REACH = 0.75  # table widths above the table
BESIDE = 0.4  # ... and to its right, where a landscape sheet goes on
TABLE_PIXELS = 850  # handwriting needs fewer than print
SMALLEST_HAND = 13  # pixels
FEWEST_BLOTS, LONGEST = 2, 16  # of a day; the latter in its own heights
BOLD = 0.33  # the share of its rectangle that a title's ink covers, at least; pencil covers less
MOST_TRIED = 3
_LABEL = re.compile(r"\W*(dat[aeo]|dnia|dzien)( gry| partii)?\b ?[:.]?")


def _may_be_written(area: Area, rect: Rect) -> bool:
    if not 1.5 * rect.height < rect.width < LONGEST * rect.height or rect.height < SMALLEST_HAND:
        return False
    return bool(area.writing.crop(area.writing.ink, rect).mean() < BOLD)


def _label_before(area: Area, phrase: Phrase) -> bool:
    rect = phrase.rect
    before = [
        p for p in area.writing.phrases if p.rect.right <= rect.left and rect.top < p.rect.middle < rect.bottom + 6
    ]
    nearest = max(before, key=lambda other: other.rect.right, default=None)
    short = nearest is not None and 1.5 * nearest.size < nearest.rect.width < 9 * nearest.size
    return nearest is not None and short and _LABEL.match(area.read(nearest).string) is not None


def _candidates(area: Area) -> Iterator[tuple[list[Rect], bool]]:
    """The blots of what may be a day, and whether its label stands before it."""
    phrases = [p for p in area.writing.phrases if len(p.blots) >= FEWEST_BLOTS and _may_be_written(area, p.rect)]
    lined = [phrase for phrase in phrases if area.on_a_line(phrase.rect) and phrase.rect.height > SMALLEST_HAND]
    others = [phrase for phrase in phrases if phrase not in lined and phrase.uneven and phrase.size >= SMALLEST_HAND]
    for phrase in [*sorted(lined, key=lambda p: p.rect.top), *sorted(others, key=lambda p: p.rect.top)][:MOST_TRIED]:
        text = area.read(phrase)
        if label := _LABEL.match(text.string):
            yield text.between(text.xs[label.end() - 1] + 3, text.right).blots, True
        elif labelled := _label_before(area, phrase):
            yield list(phrase.blots), labelled
        elif re.fullmatch(r"\W*\d[\d ,./:-]{4,11}\d ?r?\W*", text.string):
            yield list(phrase.blots), False


def find_day(recognisers: Recognisers, view: View, table: DealTable) -> Day:
    width, top = table.right - table.left, (table.header or table.rows[0])[0]
    box = table.left - 0.03 * width, top - REACH * width, table.right + BESIDE * width, top - table.pitch
    area = Area(recognisers, view, table, box, TABLE_PIXELS)
    for blots, labelled in _candidates(area):
        if not blots:
            continue
        days, sure = read_day(recognisers, *area.alone(blots), datetime.date.today())
        guesses, quad = tuple(day.isoformat() for day in days), area.quad(around(blots).grown(10))
        if guesses or labelled:
            return Day(guesses[0], quad=quad) if sure else Day(None, guesses, quad)
    return Day()
