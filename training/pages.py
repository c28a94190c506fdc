"""Generated photos of whole sheets, written in the project's own stroke shapes: for samples, tests and benchmarks."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
import pypdfium2

from sheetreader.model.reading import SUITS
from sheetreader.model.sheet import HouseRules, Settings
from sheetreader.output import blank
from sheetreader.rules.games import split
from sheetreader.texts import Language
from sheetreader.vision.warp import Box, Floats, Image, corners
from training import camera, simulator
from training.glyphs import Bank
from training.hand import Hand, stroke
from training.shapes import own_writer

PER_MM = 9  # pixels on the flat page


@dataclass(frozen=True)
class Form:
    """A printed sheet. Lengths are millimetres."""

    pdf: bytes
    columns: Sequence[float]  # the edges of the six number columns and the notes
    rows: Sequence[float]  # the edges of the deal rows, then the bottom of Razem
    names: tuple[float, float]  # top and bottom
    places: blank.Places = field(default_factory=dict)


@dataclass
class Script:
    """What is pencilled on a sheet."""

    rows: list[list[str]]  # six numbers and the notes
    razem: tuple[str, str] = ("", "")
    names: tuple[str, str] = ("DZIADEK", "ZOSIA")
    ticks: tuple[str, ...] = ("last_trick_bonus.0", "nine_exchange.0", "meld_needs_trick.1", "game_to.0")
    written: dict[str, str] = field(default_factory=lambda: {"false_call_penalty": "2"})


def own_form(lang: Language = "pl", colour: bool = True) -> Form:
    pdf, places = blank.draw_blank(lang, colour)
    rows = [blank.ROWS_TOP + blank.ROW_HEIGHT * row for row in range(blank.ROWS + 1)]
    return Form(
        pdf, blank.COLUMN_EDGES[1:], [*rows, rows[-1] + blank.RAZEM_HEIGHT], (blank.NAMES_TOP, blank.HEADER_TOP), places
    )


def evening(seed: int, deals: int = 12, lists: bool = False, names: tuple[str, str] = ("DZIADEK", "ZOSIA")) -> Script:
    """Simulated deals, rightly written down."""
    rng = random.Random(seed)
    played = [simulator.play(rng, HouseRules()) for _ in range(deals)]
    notes = [SUITS[deal.trump] + ("" if deal.closer is None else f" Z {names[deal.closer][0]}") for deal in played]
    games = [
        game for game in split(enumerate((deal.points for deal in played), 1), 7, Settings()) if game.winner is not None
    ]
    left, right = ("/".join(str(game.pkt[side]) for game in games) for side in (0, 1))
    return Script(
        [[*simulator.written(deal, lists), note] for deal, note in zip(played, notes, strict=True)],
        (left, right),
        names,
    )


def _placed(hand: Hand, text: str, box: Box, rng: np.random.Generator, tall: float = 4.8) -> list[Floats]:
    width, middle = box[2] - box[0] - 2.5, (box[1] + box[3]) / 2
    cut = text.find("+", len(text) // 2) if len(text) * 2.6 > width > 25 else -1
    lines = [hand.write(part) for part in ((text[:cut], text[cut:]) if cut > 0 else (text,))]
    longest = max(line.width for line in lines)
    size = min(tall if cut < 0 else 3.3, width / longest / 0.8)
    across = min(size, width / longest)
    left, top = box[0] + 1.2 + (width - longest * across) * rng.uniform(0.15, 0.5), middle + rng.normal(0, 0.2)
    return [
        line.points * (across, size) + (left, top - size / 2 + (i - (len(lines) - 1) / 2) * size * 1.25)
        for i, line in enumerate(lines)
    ]


def filled(form: Form, script: Script, seed: int = 0) -> Image:
    """The flat page in RGB. One seed gives the same strokes, so a later photo of a sheet can be made."""
    page = np.asarray(pypdfium2.PdfDocument(form.pdf)[0].render(PER_MM * 25.4 / 72).to_pil().convert("RGB"))
    rng = np.random.default_rng(seed)
    hand, xs, ys = Hand(Bank([(1, [own_writer(rng, 0.18, tidy=True)])]), rng, neat=True), form.columns, form.rows
    texts = [
        (name, (xs[3 * i] + 16, form.names[0], xs[3 * i + 3], form.names[1])) for i, name in enumerate(script.names)
    ]
    texts += [
        (text, (xs[c], ys[r], xs[c + 1], ys[r + 1])) for r, row in enumerate(script.rows) for c, text in enumerate(row)
    ]
    texts += [(text, (xs[3 * i + 2], ys[-2], xs[3 * i + 3], ys[-1])) for i, text in enumerate(script.razem)]
    strokes = [np.zeros((0, 2)), *(points for text, box in texts if text for points in _placed(hand, text, box, rng))]
    for place, (x, y) in form.places.items():
        if text := script.written.get(place):
            strokes += _placed(hand, text, (x, y - 3.6, x + 4 + 3.4 * len(text), y), rng, 3.8)
        if place in script.ticks:
            strokes += [stroke((0, a), (1, 1 - a)) * 3.6 + (x - 0.15, y - 0.15) for a in (0, 1)]
    graphite = camera.ink(
        (np.concatenate(strokes) * PER_MM).astype(np.float32), (page.shape[0], page.shape[1]), 1.7, rng, pencil=False
    )
    return np.asarray(page * (1 - 0.66 * graphite[..., None]), np.uint8)


def photographed(page: Image, seed: int = 0, size: tuple[int, int] = (1500, 2000), skew: float = 0.03) -> Image:
    """The page on a wooden table, in uneven light; `skew` is how far its corners stray, as a share of the photo."""
    rng, (width, height) = np.random.default_rng(seed), size
    frame = corners((0.07, 0.05, 0.93, 0.95)) + rng.uniform(-skew, skew, (4, 2))
    matrix = cv2.getPerspectiveTransform(
        corners((0, 0, page.shape[1], page.shape[0])).astype(np.float32), (frame * size).astype(np.float32)
    )
    grain = cv2.resize(rng.normal(1, 0.06, (6, 160)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    scene = (grain[..., None] * np.array([140, 98, 62], np.float32)).astype(np.uint8)
    cv2.warpPerspective(cv2.GaussianBlur(page, (0, 0), 0.7), matrix, size, scene, borderMode=cv2.BORDER_TRANSPARENT)
    light = cv2.resize(rng.uniform(0.76, 0.96, (3, 2)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    shot = (
        scene * light[..., None] * np.array([1, 0.98, 0.93], np.float32)
        + 2 * camera.noise(rng, (height, width), 0.6)[..., None]
    )
    return np.asarray(np.clip(shot, 0, 255), np.uint8)
