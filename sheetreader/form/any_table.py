"""Reads every cell of every ruled table, with no game in mind."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.form.table.faint_strokes import settled
from sheetreader.model.reading import Quad
from sheetreader.recognition.cutting import Patch, cut, holding
from sheetreader.recognition.looks import Texts, read_numbers
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import MARGIN_X, MARGIN_Y
from sheetreader.vision.tables.grid import SEARCH_SIDES, Table, find_tables
from sheetreader.vision.view import MappedView, View

SURE = 0.93  # lower than on a sheet of 66, where the rules settle most of what the ink leaves open
TURN_ODDS = 1.0  # most photos are upright already
TURN_SAMPLE = 32  # cells
FEWEST_CELLS = 4


@dataclass(frozen=True)
class TableCell:
    table: int
    row: int
    column: int
    text: str  # "?" stands for writing that is no number
    confidence: float
    doubtful: bool
    quad: Quad


def _upright(recognisers: Recognisers, view: MappedView, tables: list[Table]) -> list[Table]:
    """The turn in which our network finds the writing upright, and the print recogniser finds it legible."""
    turns = [tables]
    for _ in range(3):
        turns.append([table.quarter_turned() for table in turns[-1]])
    patches = [Patch.of(table.warp, box) for table in tables for _, _, box in table.cells()]
    inked = holding(view.map.signs, [patch for patch in patches if 0.2 < patch.aspect < 5])
    inked, scores = inked[:: len(inked) // TURN_SAMPLE + 1], []
    for _ in turns:
        strips = [cut(view.gray, patch) for patch in inked]
        own = [np.clip(output.upright, -6, 6) for output in recognisers.numbers.run(strips)]
        theirs = [
            recognisers.printed.legibility(strip[MARGIN_Y + 1 : -MARGIN_Y - 1, MARGIN_X + 2 : -MARGIN_X - 2])
            for strip in strips[::2]
        ]
        scores.append(np.mean(own or [0]) + 5 * np.mean(theirs or [0]))
        inked = [Patch(np.roll(patch.quad, -1, 0), 1 / patch.aspect) for patch in inked]
    return turns[int(np.argmax(np.add(scores, [TURN_ODDS, 0, 0, 0])))]


def _text(texts: Texts) -> tuple[str, float]:
    weights: dict[str, float] = defaultdict(float)
    spelling: dict[str, str] = {}
    for spelt, p in sorted(texts.items(), key=lambda item: -item[1]):
        text = " ".join(spelt.replace("#", " ").split()) or ("?" if spelt else "")
        key = text.replace(" ", "")
        spelling.setdefault(key, text)
        weights[key] += p * (1 if re.fullmatch(r"[-?]?|[-+]?\d+([-+,/=]\d+)*", key) else 0.1)
    best = max(weights, key=weights.__getitem__, default="?")
    return spelling.get(best, best), weights[best] / (sum(weights.values()) + max(1 - sum(texts.values()), 0) + 1e-9)


def _tables(view: MappedView) -> list[Table]:
    for side in SEARCH_SIDES:
        if tables := [
            table for table in find_tables(view.rules, side=side) if len(list(table.cells())) >= FEWEST_CELLS
        ]:
            return tables
    raise UnreadableError("no_grid")


def _cell_pixels(tables: list[Table]) -> float:
    """The shorter side of the usual cell."""
    quads = np.array([Patch.of(table.warp, box).quad for table in tables for _, _, box in table.cells()])
    return float(np.median(np.linalg.norm(quads - np.roll(quads, 1, axis=1), axis=2).min(1)))


def read_cells(recognisers: Recognisers, view: View) -> list[TableCell]:
    view = recognisers.mapper.mapped(view)
    tables = _tables(view)
    if (closer := recognisers.mapper.closer(view, _cell_pixels(tables))) is not view:
        view, tables = closer, _tables(closer)
    tables = _upright(recognisers, view, tables)
    places = [(i, row, column, Patch.of(t.warp, box)) for i, t in enumerate(tables) for row, column, box in t.cells()]
    patches = [patch for *_, patch in places]
    view = settled(recognisers, view, patches)
    texts = map(_text, read_numbers(recognisers, view.front, patches, view.map.signs))
    return [
        TableCell(table, row, column, text, confidence, confidence < SURE or "?" in text, view.quad(patch.quad))
        for (table, row, column, patch), (text, confidence) in zip(places, texts, strict=True)
    ]
