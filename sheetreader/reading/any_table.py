"""Reads every cell of every ruled table, with no game in mind."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.photo.files import Page
from sheetreader.photo.loading import load
from sheetreader.reading.cutting import Patch
from sheetreader.reading.numbers import Look, looks
from sheetreader.reading.page import quad_of
from sheetreader.reading.table import uprightness
from sheetreader.readings import Quad
from sheetreader.vision.grid import SEARCH_SIDES, Table, find_tables
from sheetreader.vision.warp import Image

SURE = 0.9
TURN_ODDS = 1.0  # most photos are upright already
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


def _upright(gray: Image, tables: list[Table]) -> list[Table]:
    turns = [tables]
    for _ in range(3):
        turns.append([table.quarter_turned() for table in turns[-1]])
    scores = []
    for turned in turns:
        patches = [Patch.of(table.warp, box) for table in turned for _, _, box in table.cells()]
        patches = [patch for patch in patches if 0.35 < patch.aspect < 2.9]
        scores.append(uprightness(gray, patches[:: len(patches) // 80 + 1]))
    return turns[int(np.argmax(np.add(scores, [TURN_ODDS, 0, 0, 0])))]


def _text(look: Look) -> tuple[str, float]:
    weights: dict[str, float] = defaultdict(float)
    spelling: dict[str, str] = {}
    for spelt, p in sorted(look.texts.items(), key=lambda item: -item[1]):
        text = " ".join(spelt.replace("#", " ").split()) or ("?" if spelt else "")
        key = text.replace(" ", "")
        spelling.setdefault(key, text)
        weights[key] += p * (1 if re.fullmatch(r"[-?]?|[-+]?\d+([-+,/=]\d+)*", key) else 0.1)
    best = max(weights, key=weights.__getitem__, default="?")
    return spelling.get(best, best), weights[best] / (
        sum(weights.values()) + max(1 - sum(look.texts.values()), 0) + 1e-9
    )


def read_cells(page: Page) -> list[TableCell]:
    photo = load(page)
    for side in SEARCH_SIDES:
        if tables := [t for t in find_tables(photo.pixels, side=side) if len(list(t.cells())) >= FEWEST_CELLS]:
            break
    else:
        raise UnreadableError("no_grid")
    tables = _upright(photo.pixels, tables)
    places = [(i, row, column, Patch.of(t.warp, box)) for i, t in enumerate(tables) for row, column, box in t.cells()]
    texts = map(_text, looks(photo.pixels, [place[3] for place in places]))
    return [
        TableCell(table, row, column, text, confidence, confidence < SURE or "?" in text, quad_of(patch, photo))
        for (table, row, column, patch), (text, confidence) in zip(places, texts, strict=True)
    ]
