"""A notes column in which the four suits are printed, and players ring the trump."""

import itertools
from dataclasses import dataclass

import cv2
import numpy as np

from sheetreader.form.table.deal_table import DealTable, box
from sheetreader.model.reading import SUITS
from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import Patch, cut
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import WORD_ALPHABET
from sheetreader.vision.page_map import Plane
from sheetreader.vision.runs import runs
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Image, Span, corners

ROW = 64  # pixels of a row in the pictures made here; the lengths below are in rows
BY_A_RULE = 0.2  # at a row's top and bottom, where no suit stands
NARROWEST_SUIT = 0.1
RING = 0.85  # of the distance between two suits: how far from its suit's middle a ring may run
DIRECTIONS = 16  # in which a ring is sought
RINGED = 0.7  # the share of those in which it must be found
SURE_SUIT = 0.8


@dataclass(frozen=True)
class Ringed:
    trumps: list[str | None]  # of each row
    other_signs: Plane  # the page's signs without the suits and their rings


def _rows(picture: Image, table: DealTable, column: Span, scale: float = 1.0) -> Image:
    """(row, y, x) from a picture that has `scale` pixels to one of the photo."""
    top, zoom = table.rows[0][0], ROW / table.pitch
    flat = table.warp.in_enlarged_photo(scale).flatten(picture, box(column, (top, table.rows[-1][1])), zoom)
    middles = np.array([((upper + lower) / 2 - top) * zoom for upper, lower in table.rows]).round().astype(int)
    return np.asarray(flat[np.clip(middles[:, None] + np.arange(-ROW // 2, ROW // 2), 0, len(flat) - 1)])


def _places(printed: Image) -> list[tuple[float, float]]:
    """The middles of the four signs that the rows have in common, if they have four."""
    edge = round(BY_A_RULE * ROW)
    common = np.median(printed, axis=0)[edge:-edge] > 127
    signs = [(start, end) for start, end in runs(np.any(common, axis=0)) if end - start > NARROWEST_SUIT * ROW]
    if len(signs) < len(SUITS):
        return []
    return [
        ((start + end) / 2, edge + np.nonzero(common[:, start:end])[0].mean()) for start, end in signs[: len(SUITS)]
    ]


def _names(recognisers: Recognisers, usual: Image, places: list[tuple[float, float]], reach: float) -> list[str | None]:
    """Which suit stands at each place of the usual row. Designs order them differently, but print each once."""
    classes, fits = [[WORD_ALPHABET.index(sign)] for sign in SUITS.values()], []
    for middle in places:
        alone = np.pad(cv2.getRectSubPix(usual, (round(reach), round(reach)), middle), round(reach), "median")
        patch = Patch(corners((0.4 * reach, reach, 2.6 * reach, 2 * reach)), 2.2)
        fits.append(ctc.likelihoods(recognisers.words.run([cut(alone, patch)])[0].frames[0], classes) + 1e-6)
    orders = np.array(list(itertools.permutations(range(len(SUITS)))))
    odds = np.array(fits)[np.arange(len(SUITS)), orders].prod(1)
    best = orders[odds.argmax()]
    sureness = (orders == best).T @ odds / odds.sum()
    return [list(SUITS)[suit] if sure > SURE_SUIT else None for suit, sure in zip(best, sureness, strict=True)]


def _surrounded(pencil: Image, middle: tuple[float, float], reach: float) -> float:
    """The share of the directions in which pencil lies near a point."""
    ys, xs = np.nonzero(pencil > 127)
    offsets = (xs - middle[0]) + 1j * (ys - middle[1])
    angles = np.angle(offsets[np.abs(offsets) < reach])
    return float(np.histogram(angles, DIRECTIONS, (-np.pi, np.pi))[0].astype(bool).mean())


def ringed_suits(recognisers: Recognisers, view: MappedView, table: DealTable, column: Span) -> Ringed | None:
    """None if the column has no printed suits."""
    page = view.map
    if not (places := _places(_rows(page.text.pixels, table, column, page.text.scale))):
        return None
    apart = (places[-1][0] - places[0][0]) / (len(places) - 1)
    usual = np.median(_rows(view.gray, table, column), axis=0).astype(np.uint8)
    names, rest, step = _names(recognisers, usual, places, 0.9 * apart), page.signs.pixels.copy(), table.pitch / ROW
    trumps: list[str | None] = []
    for (top, bottom), pencil in zip(
        table.rows, _rows(page.pencil.pixels, table, column, page.pencil.scale), strict=True
    ):
        shares = [_surrounded(pencil, middle, RING * apart) for middle in places]
        trumps.append(names[int(np.argmax(shares))] if max(shares) > RINGED else None)
        last = places[-1][0] + (RING if shares[-1] > RINGED else 0.5) * apart
        suits = corners((column[0] - apart * step, top, column[0] + last * step, bottom))
        outline = table.warp.in_enlarged_photo(page.pencil.scale).to_photo(suits)
        cv2.fillConvexPoly(rest, outline.round().astype(np.int32), (0,))
    return Ringed(trumps, Plane(rest, page.pencil.scale))
