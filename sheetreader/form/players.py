"""Reads the players' names above their columns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from sheetreader.form.table import DealTable
from sheetreader.model import names
from sheetreader.model.reading import Name
from sheetreader.recognition import lexicon
from sheetreader.recognition.cutting import Patch
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.view import View
from sheetreader.vision.warp import Floats

KNOWN_ODDS = 20  # for a name that the user offered, against a common one
UNLISTED = 0.002  # a listed name must fit the ink better than this, or the name is one that we do not have
SURE_NAME = 0.8
NAME_BAND = 0.95  # rows above the header


@cache
def common_names() -> list[str]:
    return (Path(__file__).parent / "first_names.txt").read_text(encoding="utf-8").split()


def name_patches(table: DealTable) -> list[Patch]:
    top = (table.header or table.rows[0])[0]
    return [table.patch(table.side(player), (top - NAME_BAND * table.pitch, top)) for player in (0, 1)]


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


def read_name(recognisers: Recognisers, view: View, patch: Patch, known: Sequence[str]) -> Name:
    """The name that is written in one patch."""
    return replace(name_in(lexicon.transcribe(recognisers, view.gray, patch), known), quad=view.quad(patch.quad))


def read_names(recognisers: Recognisers, view: View, table: DealTable, known: Sequence[str]) -> tuple[Name, ...]:
    if table.header is None:
        return tuple(Name(quad=view.quad(patch.quad)) for patch in name_patches(table))
    return tuple(read_name(recognisers, view, patch, known) for patch in name_patches(table))
