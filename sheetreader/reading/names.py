"""Reads the players' names above their columns."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from sheetreader import names
from sheetreader.reading import lexicon
from sheetreader.reading.cutting import Patch
from sheetreader.reading.ends import DealTable
from sheetreader.readings import Name
from sheetreader.vision.warp import Floats, Image

KNOWN_ODDS = 20  # for a name that the user offered, against a common one
UNLISTED = 0.002  # a listed name must fit the ink better than this, or the name is one that we do not have
SURE_NAME = 0.8
NAME_BAND = 0.95  # rows above the header


@cache
def common_names() -> list[str]:
    return (Path(__file__).parent / "names.txt").read_text(encoding="utf-8").split()


def name_patches(table: DealTable) -> list[Patch]:
    top, columns = (table.header or table.rows[0])[0], table.layout.columns
    return [
        table.patch((columns[i][0], columns[i + 2][1]), (top - NAME_BAND * table.layout.pitch, top)) for i in (0, 3)
    ]


def name_in(transcripts: Sequence[Floats], known: Sequence[str]) -> Name:
    odds = {names.key(name): (name, 1) for name in common_names()}
    odds |= {names.key(name): (names.tidy(name), KNOWN_ODDS) for name in known if any(map(str.isalpha, name))}
    listed = [name for name, _ in odds.values()]
    spellings = [lexicon.spelling(frames)[0] for frames in transcripts]
    if min(map(len, spellings)) == 0 or max(map(len, spellings)) < 2:
        return Name()
    weights = lexicon.fits(transcripts, listed) * [weight for _, weight in odds.values()]
    best = int(np.argmax(weights))
    if weights[best] / (weights.sum() + UNLISTED) > SURE_NAME:
        return Name(listed[best], listed[best][0].lower())
    initials = {spelling[0] for spelling in spellings}
    return Name(None, initials.pop() if len(initials) == 1 else None)


def read_names(gray: Image, table: DealTable, known: Sequence[str]) -> list[tuple[Name, Patch]]:
    return [
        (name_in(lexicon.transcribe(gray, patch), known) if table.header else Name(), patch)
        for patch in name_patches(table)
    ]
