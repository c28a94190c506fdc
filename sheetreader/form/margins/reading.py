"""Reads what stands around the deal table."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from sheetreader.form.margins.day import find_day
from sheetreader.form.margins.house_rules.reading import read_box
from sheetreader.form.margins.names import read_names
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.reading import Day, Name, Quad
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import MappedView


@dataclass(frozen=True)
class Margins:
    names: tuple[Name, ...]
    rules: dict[str, int | bool]
    unread_rules: tuple[str, ...]
    box_quad: Quad = ()
    day: Day = Day()
    rule_quads: tuple[tuple[str, Quad], ...] = ()


def read_margins(
    recognisers: Recognisers,
    view: MappedView,
    table: DealTable,
    known: Sequence[str],
    taken: datetime.date | None = None,
) -> Margins:
    rules = read_box(recognisers, view, table)
    names = read_names(recognisers, view, table, known)
    day = find_day(recognisers, view, table, taken)
    return Margins(names, rules.marked, rules.unread, rules.quad, day, rules.lines)
