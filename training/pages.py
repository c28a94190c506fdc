"""Generated photos of whole sheets, written in the project's own stroke shapes: for samples, tests and benchmarks."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
import pypdfium2

from sheetreader.form.table.deal_table import box as box_of
from sheetreader.model.reading import COLUMNS, SUITS, Column
from sheetreader.model.sheet import HouseRules, Settings
from sheetreader.output import blank
from sheetreader.rules.game.games import split
from sheetreader.texts import Language
from sheetreader.vision.warp import Box, Floats, Image, Span, corners, project
from training import camera, simulator
from training.glyphs import Bank
from training.hand import Hand, stroke
from training.shapes import own_writer

PER_MM = 9  # pixels on the flat page


@dataclass(frozen=True)
class Form:
    """A printed sheet. Lengths are millimetres."""

    pdf: bytes
    columns: Sequence[Span]  # in the order of COLUMNS, then the notes
    rows: Sequence[Span]
    razem: Sequence[Span]
    names: Span
    places: blank.Places = field(default_factory=dict)
    labels: Sequence[tuple[str, Box]] = ()  # headings that are written by hand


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
    razem = [(rows[-1], rows[-1] + blank.RAZEM_HEIGHT)]
    columns = list(itertools.pairwise(blank.COLUMN_EDGES[1:]))
    return Form(pdf, columns, list(itertools.pairwise(rows)), razem, (blank.NAMES_TOP, blank.HEADER_TOP), places)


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


def _texts(form: Form, script: Script) -> list[tuple[str, Box]]:
    """What is written in the table, and where. With several rows for Razem, each game's total takes one."""
    columns, notes = dict(zip(COLUMNS, form.columns, strict=False)), form.columns[len(COLUMNS) :]
    texts = list(form.labels)
    for player, name in enumerate(script.names):
        edges = [x for column, span in columns.items() if column.player == player for x in span]
        texts.append((name, box_of((min(edges) + 16, max(edges)), form.names)))
    for row, cells in zip(form.rows, script.rows, strict=False):
        parts = [*cells[: len(COLUMNS)], *cells[len(COLUMNS)].split(" ", len(notes) - 1)]
        texts += [(text, box_of(span, row)) for text, span in zip(parts, form.columns, strict=False)]
    for player, totals in enumerate(script.razem):
        for text, row in zip(totals.split("/", len(form.razem) - 1), form.razem, strict=False):
            texts.append((text, box_of(columns[Column(player, "pkt")], row)))
    return texts


def filled(form: Form, script: Script, seed: int = 0) -> Image:
    """The flat page in RGB. One seed gives the same strokes, so a later photo of a sheet can be made."""
    page = np.asarray(pypdfium2.PdfDocument(form.pdf)[0].render(PER_MM * 25.4 / 72).to_pil().convert("RGB"))
    rng = np.random.default_rng(seed)
    hand, texts = Hand(Bank([(1, [own_writer(rng, 0.18, tidy=True)])]), rng, neat=True), _texts(form, script)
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


def _pose(page: Image, rng: np.random.Generator, size: tuple[int, int], skew: float) -> Floats:
    frame = corners((0.07, 0.05, 0.93, 0.95)) + rng.uniform(-skew, skew, (4, 2))
    return cv2.getPerspectiveTransform(
        corners((0, 0, page.shape[1], page.shape[0])).astype(np.float32), (frame * size).astype(np.float32)
    )


def in_photo(points: Floats, page: Image, seed: int, size: tuple[int, int], skew: float) -> Floats:
    """Where points of the page, in millimetres, lie in its `photographed` picture."""
    return project(_pose(page, np.random.default_rng(seed), size, skew), points * PER_MM)


def photographed(page: Image, seed: int = 0, size: tuple[int, int] = (1500, 2000), skew: float = 0.03) -> Image:
    """The page on a wooden table, in uneven light; `skew` is how far its corners stray, as a share of the photo."""
    rng, (width, height) = np.random.default_rng(seed), size
    matrix = _pose(page, rng, size, skew)
    grain = cv2.resize(rng.normal(1, 0.06, (6, 160)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    scene = (grain[..., None] * np.array([140, 98, 62], np.float32)).astype(np.uint8)
    cv2.warpPerspective(cv2.GaussianBlur(page, (0, 0), 0.7), matrix, size, scene, borderMode=cv2.BORDER_TRANSPARENT)
    light = cv2.resize(rng.uniform(0.76, 0.96, (3, 2)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    shot = (
        scene * light[..., None] * np.array([1, 0.98, 0.93], np.float32)
        + 2 * camera.noise(rng, (height, width), 0.6)[..., None]
    )
    return np.asarray(np.clip(shot, 0, 255), np.uint8)
