"""Printed sheets of many designs, drawn at random: whatever fits the publisher's description."""

import io
import itertools
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import reportlab
from reportlab.lib.colors import Color
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from sheetreader.model.reading import COLUMNS, ROLES, Column, Role
from sheetreader.output.fonts import font_file
from sheetreader.vision.warp import Box, Span
from training.pages import Form

Rows = Literal["solid", "dotted", "dashed", "zebra", "boxes"]
Align = Literal["left", "centre", "right"]
_HEADINGS: list[dict[Role, str]] = [
    {"oczka": "oczka", "meld": "meld.", "pkt": "pkt"},
    {"oczka": "Oczka", "meld": "Meld.", "pkt": "Pkt"},
    {"oczka": "OCZKA", "meld": "MELD.", "pkt": "PKT"},
    {"oczka": "oczka z lew", "meld": "meldunki", "pkt": "pkt"},
    {"oczka": "oczka\nz lew", "meld": "meld.\n20/40", "pkt": "pkt\npartii"},
]
_FONTS = ("Helvetica", "Helvetica-Bold", "Times-Roman", "Times-BoldItalic", "Courier-Bold", "Sans", "Vera")
_CHEATS = (
    "Karty: A 11, 10 10, K 4, D 3, W 2, 9 0 - razem 120 oczek w talii",
    "Meldunki: para w kolorze 20, w atu 40. Ostatnia lewa daje 10 oczek",
    "Punkty partii: 1 pkt - rywal ma 33+ oczek, 2 pkt - mniej, 3 pkt - bez lewy",
)
_BOX = ("Premia za ostatni wzietek: tak / nie", "Partia do: 7 / 11", "Inne: ....................")
SQUARE = 5  # mm, of squared paper


@dataclass(frozen=True)
class Design:
    """Lengths are millimetres, and tones run from 0 (black) to 1."""

    page: tuple[float, float] = (210, 297)
    copies: int = 1  # side by side on a landscape page, else one under the other
    used: int = 0  # the copy that is written on
    rows: int = 20
    row: float = 9
    widths: tuple[float, float, float] = (34, 20, 16)  # of oczka, meld. and pkt, in proportion
    order: tuple[Role, ...] = ROLES
    number: float = 9
    notes: tuple[float, ...] = (28,)
    gap: float = 0  # between the players
    row_style: Rows = "solid"
    uprights: Literal["all", "players", "none"] = "all"
    frame: bool = True
    tone: float = 0.4
    weight: float = 0.6  # points
    heavy_every: int = 0
    shaded_pkt: float = 1
    header: float = 6
    header_tone: float = 1
    headings: int = 0
    align: Align = "centre"
    names_in_table: bool = True
    razem: tuple[str, ...] = ("Razem",)
    razem_height: float = 11
    font: str = "Helvetica-Bold"
    size: float = 9  # points
    squared: bool = False
    box_above: bool = False
    by_hand: float = 0  # how far the rules of a sheet that was ruled by hand stray; its headings are written too
    skipped: int = 0  # a deal number that is not printed, as if its row lay in a fold


def random_design(seed: int) -> Design:
    rng = random.Random(seed)
    page, copies = rng.choices([((210, 297), 1), ((297, 210), 1), ((297, 210), 2), ((210, 297), 2)], (14, 3, 1, 1))[0]
    razem = rng.choices(
        [("Razem",), ("RAZEM:",), ("Suma",), ("Razem: partia 1", "Razem: partia 2"), ("Razem",) * 3], (8, 2, 1, 1, 1)
    )[0]
    style = rng.choices(("solid", "dotted", "dashed", "zebra", "boxes"), (8, 2, 2, 2, 2))[0]
    squared = style == "solid" and rng.random() < 0.15
    halved = copies == 2 and page[0] < page[1]
    room = (page[1] / (1 + halved) - (58 if halved else 100)) - 10 * len(razem)
    rows = rng.randint(int(room / 14) + 1, int(room / 7))
    row = 2 * SQUARE if squared else min(room / rows, 15)
    headings = rng.choices(range(len(_HEADINGS)), (8, 2, 2, 1, 1))[0]
    design = Design(
        page, copies, rng.randrange(copies), min(rows, int(room / row)), row,
        widths=rng.choice([(34, 20, 16), (24, 24, 24), (45, 18, 13), (30, 18, 22), (38, 17, 17)]),
        order=rng.choices([ROLES, ("oczka", "pkt", "meld"), ("meld", "oczka", "pkt")], (8, 1, 1))[0],
        number=rng.choice([0, 8, 9, 12, 16]),
        notes=rng.choice([(22,), (28,), (34,), (50,), (18, 12)]),
        gap=rng.choice([0, 0, 0, 2, 5]),
        row_style=style,  # type: ignore[arg-type]
        uprights="all" if squared else rng.choice(["all", "all", "all", "players", "none"]),
        frame=rng.random() < 0.6,
        tone=0.2 if squared else rng.choice([0, 0.3, 0.5, 0.7, 0.82]),
        weight=0.9 if squared else rng.choice([0.35, 0.5, 0.7, 1.1]),
        heavy_every=rng.choice([0, 0, 0, 5]),
        shaded_pkt=rng.choice([1, 0.94, 0.88, 0.8]),
        header=rng.uniform(5, 11) + 4 * (headings == len(_HEADINGS) - 1),
        header_tone=rng.choice([1, 1, 0.85, 0.45, 0.15]),
        headings=headings,
        align=rng.choice(["centre", "centre", "centre", "left", "right"]),
        names_in_table=rng.random() < 0.6,
        razem=razem,
        razem_height=rng.choice([row, 10, 12]),
        font=rng.choice(_FONTS),
        size=rng.uniform(7, 10.5),
        squared=squared,
        box_above=not halved and rng.random() < 0.15,
    )  # fmt: skip
    if copies > 1 or rng.random() > (0.7 if squared else 0.1):
        return design
    return replace(
        design, row_style="solid", uprights="all", tone=rng.choice([0.15, 0.4]), weight=1, heavy_every=0, shaded_pkt=1,
        header=design.row, header_tone=1, headings=0, gap=0, razem=("Razem",), by_hand=rng.choice([0.2, 0.5, 0.8]),
    )  # fmt: skip


class _Printer:
    """Prints one copy of a design into a part of the page."""

    def __init__(self, canvas: Canvas, design: Design, across: Span, top: float, bare: bool) -> None:
        self.canvas, self.design, self.across, self.top, self.bare = canvas, design, across, top, bare
        self.rng, self.written = np.random.default_rng(design.rows), list[tuple[str, Box]]()
        widths = dict(zip(ROLES, design.widths, strict=True))
        parts = [design.number, *(widths[role] for role in design.order), design.gap]
        parts += [*parts[1:], *design.notes]
        scale = (across[1] - across[0]) / sum(parts)
        spans = list(itertools.pairwise(itertools.accumulate((scale * part for part in parts), initial=across[0])))
        self.number, self.notes = spans[0], spans[9:]
        self.columns = {Column(p, role): spans[1 + 4 * p + i] for p in (0, 1) for i, role in enumerate(design.order)}
        self.names = (start := top + (8 if bare else 62 if design.box_above else 36)), start + 9
        self.header = self.names[1], self.names[1] + design.header
        heights = [design.row] * design.rows + [design.razem_height] * len(design.razem)
        bands = list(itertools.pairwise(itertools.accumulate(heights, initial=self.header[1])))
        self.rows, self.razem = bands[: design.rows], bands[design.rows :]
        self.spans = [span for span in (self.number, *sorted(self.columns.values()), *self.notes) if span[1] > span[0]]

    def line(self, xs: Span, ys: Span, heavy: bool = False) -> None:
        design, canvas = self.design, self.canvas
        canvas.setStrokeGray(design.tone * (0.4 if heavy else 1))
        canvas.setLineWidth(design.weight * (2 if heavy else 1))
        canvas.setDash([] if heavy else {"dotted": [1, 1.8], "dashed": [5, 2.5]}.get(design.row_style, []))
        points = np.linspace((xs[0], design.page[1] - ys[0]), (xs[1], design.page[1] - ys[1]), 4)
        canvas.bezier(*((points + self.rng.normal(0, design.by_hand, points.shape)) * mm).ravel())

    def rectangle(self, xs: Span, ys: Span, fill: float | None = None, inset: float = 0) -> None:
        canvas, corner = self.canvas, ((xs[0] + inset) * mm, (self.design.page[1] - ys[1] + inset) * mm)
        canvas.setFillColor(Color(0, 0, 0, alpha=1 - (fill or 0)))
        canvas.setStrokeGray(self.design.tone)
        canvas.setLineWidth(self.design.weight)
        canvas.setDash([])
        size = (xs[1] - xs[0] - 2 * inset) * mm, (ys[1] - ys[0] - 2 * inset) * mm
        canvas.roundRect(*corner, *size, 2 * inset * mm, stroke=fill is None, fill=fill is not None)

    def text(self, words: str, xs: Span, ys: Span, align: Align = "centre", tone: float = 0, zoom: float = 1) -> None:
        if self.design.by_hand and self.header[0] <= ys[0] < self.razem[-1][1]:
            self.written.append((re.sub("[.:]", "", words.upper()), (xs[0], ys[0], xs[1], ys[1])))
            return
        lines, font = words.split("\n"), self.design.font
        widest = max(pdfmetrics.stringWidth(line, font, 1) for line in lines) / mm
        size = min(self.design.size * zoom, (xs[1] - xs[0] - 3) / widest)
        self.canvas.setFont(font, size)
        self.canvas.setFillColor(Color(tone, tone, tone, alpha=1))
        for index, line in enumerate(lines):
            room = xs[1] - xs[0] - pdfmetrics.stringWidth(line, font, size) / mm
            x = xs[0] + {"left": 1.5, "centre": room / 2, "right": room - 1.5}[align]
            y = (ys[0] + ys[1]) / 2 + (index - (len(lines) - 1) / 2 + 0.28) * 1.15 * size / mm
            self.canvas.drawString(x * mm, (self.design.page[1] - y) * mm, line)

    def surroundings(self) -> None:
        self.text("Gra w 66", self.across, (self.top, self.top + 8), "left", zoom=2)
        start = self.top + 35 if self.design.box_above else self.razem[-1][1] + 4
        self.rectangle(self.across, (start, start + 22))
        for index, line in enumerate(("Nasze zasady domowe", *_BOX)):
            self.text(line, self.across, (start + 1 + 5 * index, start + 6 + 5 * index), "left")
        for index, line in enumerate(() if self.bare else _CHEATS):
            band = self.top + 11 + 7 * index, self.top + 18 + 7 * index
            self.text(line, self.across, band, "left")
            if self.design.frame:
                self.rectangle(self.across, band)

    def head(self) -> None:
        design = self.design
        self.rectangle(self.across, self.header, design.header_tone)
        texts = {span: _HEADINGS[design.headings][column.role] for column, span in self.columns.items()}
        texts |= dict(zip(self.notes, ("atu", "Z") if len(self.notes) > 1 else ("uwagi",), strict=True))
        texts |= {self.number: "Nr"} if design.number else {}
        for span, words in texts.items():
            self.text(words, span, self.header, design.align, float(design.header_tone < 0.5))
        for player in (0, 1):
            side = self.columns[Column(player, design.order[0])][0], self.columns[Column(player, design.order[-1])][1]
            self.text(f"Gracz {player + 1}:", side, self.names, "left", zoom=0.8)
            if design.names_in_table:
                self.rectangle(side, self.names)

    def rules(self) -> None:
        design, bottom = self.design, self.razem[-1][1]
        middle = self.columns[Column(0, design.order[-1])][1]
        blocks = [(self.across[0], middle), (self.columns[Column(1, design.order[0])][0], self.across[1])]
        for index, (top, _) in enumerate([*self.rows, *self.razem, (bottom, bottom)]):
            heavy = index in (0, design.rows) or bool(design.heavy_every and index % design.heavy_every == 0)
            last = index == design.rows + len(self.razem)
            if (design.row_style != "zebra" or index >= design.rows) and (design.frame or not last):
                for block in blocks:
                    self.line(block, (top, top), heavy)
        outer = set(self.across)
        inner = {"all": {x for span in self.spans for x in span}, "players": {*blocks[0], *blocks[1]}, "none": set()}
        for x in inner[design.uprights] - outer | (outer if design.frame else set()):
            self.line((x, x), (self.header[0], bottom if x in outer else self.rows[-1][1]), x in outer)

    def body(self) -> None:
        design = self.design
        for player in (0, 1):
            self.rectangle(self.columns[Column(player, "pkt")], (self.header[1], self.razem[-1][1]), design.shaded_pkt)
        for number, row in enumerate(self.rows, 1):
            if design.number:
                self.text(str(number + (0 < design.skipped <= number)), self.number, row)
            if design.row_style == "zebra" and number % 2:
                self.rectangle(self.across, row, 0.84 + design.tone / 10)
        for label, row in zip(design.razem, self.razem, strict=True):
            self.text(label, (self.across[0], self.columns[Column(0, "pkt")][0]), row, design.align, zoom=1.15)
        if design.row_style != "boxes":
            self.rules()
            return
        boxes = [(span, row) for span in self.spans if span != self.number for row in self.rows]
        for span, row in boxes + [(self.columns[Column(p, "pkt")], row) for p in (0, 1) for row in self.razem]:
            self.rectangle(span, row, inset=design.row / 14)


def _squares(canvas: Canvas, page: tuple[float, float]) -> None:
    canvas.setStrokeGray(0.72)
    canvas.setLineWidth(0.4)
    canvas.grid(*([at * mm for at in range(0, int(side) + SQUARE, SQUARE)] for side in page))


def printed(design: Design) -> Form:
    pdfmetrics.registerFont(TTFont("Sans", font_file()))
    pdfmetrics.registerFont(TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))
    width, height = design.page
    canvas = Canvas(buffer := io.BytesIO(), (width * mm, height * mm), invariant=True)
    if design.squared:
        _squares(canvas, design.page)
    across, down = (design.copies, 1) if width > height else (1, design.copies)
    printers = [
        _Printer(
            canvas, design, (x * width / across + 11, (x + 1) * width / across - 11), y * height / down + 9, down > 1
        )
        for x in range(across)
        for y in range(down)
    ]
    for printer in printers:
        printer.surroundings()
        printer.head()
        printer.body()
    canvas.save()
    used = printers[design.used]
    return Form(
        buffer.getvalue(),
        [*(used.columns[c] for c in COLUMNS), *used.notes],
        used.rows,
        used.razem,
        used.names,
        labels=used.written,
    )
