"""Generated surroundings of a deal table: house rules, names and a day, in many wordings, places and kinds of mark.

The table itself is only a frame, and comes with the photo, so that what stands around it is tested alone.
`python -m training.boxes [COUNT]` measures the reader on them.
"""

import datetime
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Literal, TypeVar, get_args

import cv2
import font_source_sans_pro
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sheetreader.form.margins.reading import read_margins
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.reading import COLUMNS
from sheetreader.recognition.recognisers import shipped
from sheetreader.vision.view import MappedView, View
from sheetreader.vision.warp import Floats, Warp, corners
from training import camera
from training.box_wordings import CHEAT_SHEET, CHECKS, CHOICES, LABELS, REMARKS, TITLES, Value
from training.glyphs import Bank, trace
from training.hand import Hand
from training.shapes import own_writer

PER_MM = 9  # pixels on the flat page; all other lengths are millimetres
ROW, ROWS, TABLE_WIDTH, MARGIN = 8.5, 5, 180, 12
Style = Literal["boxes", "boxes_after", "rings", "underlines", "strikes", "lines", "checklist", "by_hand"]
Place = Literal["below", "above", "right", "left"]
T = TypeVar("T")


@dataclass(frozen=True)
class Plan:
    """What is to be on the sheet. What is None is left to chance."""

    style: Style | None = None
    place: Place | None = None
    rules: dict[str, Value] | None = None
    names: tuple[str, str] = ("DZIADEK", "ZOSIA")
    names_on_lines: bool | None = None
    day: str = ""  # as it is written


@dataclass(frozen=True)
class Example:
    view: MappedView
    table: DealTable
    rules: dict[str, Value]  # what the box says
    style: Style
    place: Place


@dataclass
class _Page:
    rng: np.random.Generator
    hand: Hand
    font: Path
    size: float  # of the print, in points
    image: Image.Image = field(default_factory=lambda: Image.new("L", (380 * PER_MM, 330 * PER_MM), 255))
    strokes: list[Floats] = field(default_factory=list)

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.rng.integers(len(options)))]

    @property
    def cap(self) -> float:
        return self.size * 0.25

    def _font(self, zoom: float) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(self.font, self.size * zoom * 25.4 / 72 * PER_MM)

    def width(self, text: str) -> float:
        return self._font(1).getlength(text) / PER_MM

    def text(self, x: float, y: float, text: str, zoom: float = 1, tone: int = 30) -> float:
        """Prints on the base line `y`, and returns where the text ends."""
        ImageDraw.Draw(self.image).text((x * PER_MM, y * PER_MM), text, tone, self._font(zoom), "ls")
        return x + zoom * self.width(text)

    def frame(
        self, x: float, y: float, right: float, bottom: float, radius: float = 0, fill: int | None = None
    ) -> None:
        edges = [round(edge * PER_MM) for edge in (x, y, right, bottom)]
        ImageDraw.Draw(self.image).rounded_rectangle(edges, radius * PER_MM, fill, 70, 2)

    def line(self, x: float, y: float, right: float, dotted: bool = False) -> None:
        for start in np.arange(x, right, 0.9) if dotted else (x,):
            ends = [start * PER_MM, y * PER_MM, (start + 0.3 if dotted else right) * PER_MM, y * PER_MM]
            ImageDraw.Draw(self.image).line(ends, 80, 2)

    def draw(self, *points: Sequence[float]) -> None:
        self.strokes.append(trace(np.array(points + self.rng.normal(0, 0.13, (len(points), 2)), np.float32), 0.05))

    def write(self, x: float, y: float, text: str, tall: float = 0) -> float:
        """In the hand, which may know capitals only."""
        line = self.hand.write(text if "a" in self.hand.bank.pool else text.upper())
        tall = tall or self.rng.uniform(3.2, 4.4)
        self.strokes.append(line.points * tall + (x, y - tall - self.rng.uniform(-0.2, 0.7)))
        return x + line.width * tall

    def ring(self, left: float, y: float, right: float) -> None:
        turn = self.rng.uniform(0, 6.3) + np.linspace(0, self.rng.uniform(5.8, 7), 60)
        radii = (right - left) / 2 + self.rng.uniform(1, 1.8), self.cap / 2 + self.rng.uniform(0.8, 1.5)
        centre = np.array([(left + right) / 2, y - self.cap / 2]) + self.rng.normal(0, 0.2, 2)
        points = np.stack([np.cos(turn), np.sin(turn)], 1) * radii * np.linspace(1, 1.06, 60)[:, None] + centre
        self.strokes.append(trace(points.astype(np.float32), 0.05))


class _Box:
    """The house rules, in one style."""

    def __init__(self, page: _Page, style: Style, lang: str, rules: dict[str, Value]) -> None:
        self.page, self.style, self.lang, self.rules = page, style, lang, dict(rules)
        rng = page.rng
        self.side = page.cap * rng.uniform(1.15, 1.7)
        self.radius = page.pick((0, 0, 0, 0.6, self.side / 2))
        self.tick = page.pick(("cross", "cross", "tick", "tick", "slash", "filled"))
        self.dotted, self.gap, self.colon = rng.random() < 0.35, rng.uniform(2.5, 6), page.pick((":", ":", ":", ""))

    def tick_box(self, x: float, y: float, ticked: bool) -> float:
        page, side = self.page, self.side
        top = y - page.cap / 2 - side / 2
        page.frame(x, top, x + side, top + side, self.radius)
        shapes: dict[str, list[list[tuple[float, float]]]] = {
            "cross": [[(0, 0), (1, 1)], [(1, 0), (0, 1)]],
            "tick": [[(0.1, 0.4), (0.4, 0.9), (1.2, -0.4)]],
            "slash": [[(0, 1), (1.1, -0.1)]],
            "filled": [[(0.1 + 0.8 * (i % 2), 0.1 + 0.1 * i) for i in range(9)]],
        }
        for shape in shapes[self.tick] if ticked else ():
            page.draw(*((x + u * side, top + v * side) for u, v in shape))
        return x + side

    def choices(self, x: float, y: float, rule: str) -> None:
        page, given = self.page, self.rules.get(rule)
        options = list(page.pick(CHOICES[self.lang][rule]).items())
        options = options[::-1] if rule == "meld_needs_trick" and page.rng.random() < 0.4 else options
        for place, (words, value) in enumerate(options):
            if self.style == "boxes":
                x = page.text(self.tick_box(x, y, given == value) + 1.5, y, words) + self.gap
            elif self.style == "boxes_after":
                x = self.tick_box(page.text(x, y, words) + 1.5, y, given == value) + self.gap + 1
            else:
                end = page.text(x, y, words)
                if self.style == "rings" and given == value:
                    page.ring(x, y, end)
                elif self.style == "underlines" and given == value:
                    page.draw((x - 0.7, y + 0.9), (end + 0.7, y + 0.9))
                elif self.style == "strikes" and given not in (None, value):
                    page.draw((x - 1, y - 0.3 * page.cap), (end + 1, y - 0.5 * page.cap))
                x = end + 2.5 if place == len(options) - 1 else page.text(end + 2.5, y, "/") + 2.5

    def answer_line(self, x: float, y: float, right: float, rule: str) -> None:
        page = self.page
        page.line(x, y + 0.6, right, self.dotted)
        if rule == "closing" and rule in self.rules:
            page.write(x + 2, y, page.pick(REMARKS[self.lang][rule][False]), 3.2)
        elif rule in self.rules:
            words = next(w for w, value in CHOICES[self.lang][rule][0].items() if value == self.rules[rule])
            page.write(x + page.rng.uniform(1, 7), y, words)

    def check(self, x: float, y: float, rule: str) -> None:
        words, value = self.page.pick(list(CHECKS[self.lang][rule].items()))
        self.page.text(self.tick_box(x, y, self.rules.get(rule) == value) + 2, y, words)
        if self.rules:
            self.rules.setdefault(rule, not value)

    def item(self, x: float, y: float, right: float, rule: str, stacked: bool) -> None:
        page = self.page
        if self.style == "checklist" and rule in CHECKS[self.lang]:
            return self.check(x, y, rule)
        labels = sorted(LABELS[self.lang][rule], key=page.width)
        room = right - x - (0 if stacked else 6.5 * page.size if rule == "meld_needs_trick" else 5 * page.size)
        label = page.pick([label for label in labels if page.width(label) < room] or labels[:1])
        end = page.text(x, y, label + self.colon) + page.rng.uniform(2, 4)
        x, y = (x + 1, y + 6.5) if stacked else (end, y)
        if self.style == "lines" or rule == "closing" or (rule == "false_call_penalty" and page.rng.random() < 0.6):
            short = rule == "false_call_penalty" and page.rng.random() < 0.5
            self.answer_line(x, y, x + 16 if short else max(right, x + 16), rule)
            if short:
                page.text(x + 17, y, "pkt")
            return None
        printed, self.style = self.style, "boxes" if self.style == "checklist" else self.style
        self.choices(x, y, rule)
        self.style = printed
        return None

    def by_hand(self, x: float, y: float, right: float) -> float:
        page, at = self.page, x
        for rule, value in self.rules.items():
            words = page.pick(REMARKS[self.lang][rule][value])
            if at > x and at + 3.4 * len(words) > right:
                at, y = x, y + 8.5
            at = page.write(at, y, words, 3.8) + page.rng.uniform(8, 20)
        return y

    def draw(self, x: float, y: float, width: float) -> float:
        """Returns its bottom."""
        page, rng, top = self.page, self.page.rng, y
        title = page.pick([title for title in TITLES[self.lang] if 1.2 * page.width(title) < width - 6])
        narrow = width < 100
        if self.style == "by_hand":
            page.text(x + 3, y + 6, title, 1.15)
            return self.by_hand(x + 3, y + 15, x + width) + 4
        order = [*map(str, rng.permutation(list(CHOICES[self.lang]))), "closing"]
        columns = 1 if narrow or page.width("Meldunek liczy się") > 27 or rng.random() < 0.3 else 2
        pitch = rng.uniform(6.3, 8.5) + 6.5 * narrow
        bottom = top + 9 + pitch * (6 // columns) + 1
        banded = rng.random() < 0.15
        if rng.random() < 0.8:
            page.frame(x, top, x + width, bottom, page.pick((0, 2)), page.pick((None, None, 232)))
        if banded:
            page.frame(x, top, x + width, top + 7, fill=60)
        centre = x + (width - 1.15 * page.width(title)) / 2
        page.text(page.pick((x + 3, x + 3, centre)), top + 5, title, 1.15, 255 if banded else 30)
        for index, rule in enumerate(order):
            left = x + 3 + index % columns * width / columns
            self.item(left, top + 13 + pitch * (index // columns), left + width / columns - 8, rule, narrow)
        return bottom


def _random_rules(page: _Page, lang: str) -> dict[str, Value]:
    share = page.pick((0, 0.6, 1, 1, 1))
    rules = {rule: page.pick(list(ways[0].values())) for rule, ways in CHOICES[lang].items()}
    rules |= {"closing": False} if page.rng.random() < 0.3 else {}
    return {rule: value for rule, value in rules.items() if page.rng.random() < share}


def _heading(page: _Page, x: float, y: float, lang: str, day: str) -> float:
    """The title, the day and the cheat sheet. Returns their bottom."""
    page.text(x, y + 8, "Gra w 66", page.pick((1.8, 2.4)))
    start = page.text(x + page.pick((85, 120, 125)), y + 8, "Data:" if lang == "pl" else "Date:") + 1.5
    page.line(start, y + 8.6, start + 42, page.rng.random() < 0.3)
    if day:
        page.write(start + page.rng.uniform(1, 5), y + 8, day)
    for index, line in enumerate(page.rng.permutation(CHEAT_SHEET[lang])[:6]):
        page.text(x + 3 + 92 * (index // 3), y + 17 + 4.5 * (index % 3), str(line), 0.9)
    page.frame(x, y + 12, x + TABLE_WIDTH, y + 29, 2)
    return y + 32


def _table(page: _Page, x: float, y: float, plan: Plan) -> tuple[list[float], float]:
    """The names, and an empty table. Returns the edges of its columns, and its header's top."""
    xs = (x + np.cumsum([0, 9, 38, 20, 15, 38, 20, 15, 25])).tolist()
    on_lines = page.rng.random() < 0.5 if plan.names_on_lines is None else plan.names_on_lines
    top = y + (page.rng.uniform(11, 17) if on_lines else 9)
    label = page.pick(("Gracz {}:", "Imię:", "Gracz {}", "Imię gracza {}:") + (() if on_lines else ("",)))
    for player, name in enumerate(plan.names):
        left, right = (x + 92 * player, x + 92 * player + 80) if on_lines else xs[1 + 3 * player : 5 + 3 * player : 3]
        start = page.text(left + 1.5, y + 7, label.format(player + 1)) + 1.5
        if on_lines:
            page.line(start, y + 7.6, right, dotted=len(label) % 2 == 0)
        else:
            page.frame(left, y, right, top)
        if name:
            page.write(start + page.rng.uniform(1, 12), y + 7, name, page.rng.uniform(3.6, 5))
    for left, right, heading in zip(xs, xs[1:], ("Nr", *("oczka", "meld.", "pkt") * 2, "uwagi"), strict=False):
        page.text(left + 2, top + 5.5, heading)
        for row in range(ROWS + 2):
            page.frame(left, top + ROW * row, right, top + ROW * (row + 1))
    return xs, top


def _photographed(page: _Page, box: tuple[float, float, float, float]) -> tuple[View, Warp]:
    """The part of the page that is paper, on a cloth; and the warp from the page's millimetres to the photo."""
    rng, (left, top, right, bottom) = page.rng, (round(edge * PER_MM) for edge in box)
    paper = np.asarray(page.image, np.float32)[top:bottom, left:right]
    if page.strokes:
        points = np.concatenate(page.strokes) * PER_MM - (left, top)
        pencil = camera.ink(points.astype(np.float32), (bottom - top, right - left), rng.uniform(1.2, 2), rng, True)
        paper = paper * (1 - rng.uniform(0.4, 0.8) * pencil)
    zoom = rng.uniform(5.5, 9)
    size = round((box[2] - box[0] + 30) * zoom), round((box[3] - box[1] + 30) * zoom)
    target = (corners(box) - box[:2] + 15 + rng.uniform(-7, 7, (4, 2))) * zoom
    matrix = cv2.getPerspectiveTransform(corners(box).astype(np.float32), target.astype(np.float32))
    to_page = np.array([[1 / PER_MM, 0, box[0]], [0, 1 / PER_MM, box[1]], [0, 0, 1]])
    cloth = rng.uniform(40, 190, page.pick(((5, 200), (30, 30), (2, 2)))).astype(np.float32)
    scene = cv2.resize(cloth, size, interpolation=page.pick((cv2.INTER_NEAREST, cv2.INTER_CUBIC)))
    cv2.warpPerspective(paper, matrix @ to_page, size, scene, borderMode=cv2.BORDER_TRANSPARENT)
    light = cv2.resize(rng.uniform(0.55, 0.95, (3, 4)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    shot = cv2.GaussianBlur(scene, (0, 0), rng.uniform(0.5, 1.2)) * light + 3 * camera.noise(rng, scene.shape, 0.6)
    lean = rng.normal(0, 0.004)  # a found table is never quite level with what stands beside it
    middle = (box[0] + box[2]) / 2
    return View.of(np.clip(shot, 0, 255).astype(np.uint8)), Warp(
        matrix @ [[1, 0, 0], [lean, 1, -lean * middle], [0, 0, 1]]
    )


def example(seed: int, plan: Plan | None = None, bank: Bank | None = None, fonts: Sequence[Path] = ()) -> Example:
    """Without a `bank` of real hands and other `fonts`, it takes the project's own."""
    plan, rng = plan or Plan(), np.random.default_rng(seed)
    fonts = fonts or sorted((Path(font_source_sans_pro.__file__).parent / "files").glob("*-[RS]*[rd].ttf"))
    hand = Hand(bank or Bank([(1, [own_writer(rng, 0.18, tidy=True)])]), rng, neat=bank is None or rng.random() < 0.5)
    page = _Page(rng, hand, fonts[int(rng.integers(len(fonts)))], rng.uniform(8, 10.5))
    lang = page.pick(("pl",) * 7 + ("en",))
    style: Style = plan.style or page.pick(get_args(Style))
    places: tuple[Place, ...] = ("below", "below", "below", "above", "right", "left")
    place = plan.place or page.pick(places)
    box = _Box(page, style, lang, _random_rules(page, lang) if plan.rules is None else plan.rules)
    x, beside = 100.0, 82
    left, right = x - (beside + 4) * (place == "left"), x + TABLE_WIDTH + (beside + 4) * (place == "right")
    y = _heading(page, x, MARGIN, lang, plan.day)
    if place == "above":
        y = box.draw(x, y, TABLE_WIDTH) + 3
    xs, top = _table(page, x, y, plan)
    edges = [top + ROW * row for row in range(ROWS + 3)]
    bottom = edges[-1]
    if place == "below":
        bottom = box.draw(x, bottom + rng.uniform(3, 10), TABLE_WIDTH)
    elif place != "above":
        bottom = max(bottom, box.draw(left if place == "left" else right - beside, y, beside))
        edges[-1] = bottom
    page.text(x, bottom + 6, "Arkusz do druku · gra do 7 punktów · strona 1/1", 0.8, 120)
    view, warp = _photographed(page, (left - MARGIN, 0, right + MARGIN, bottom + MARGIN))
    spans = list(pairwise(edges))
    columns = dict(zip(COLUMNS, pairwise(xs[1:]), strict=False))
    table = DealTable(warp, columns, ((xs[-2], xs[-1]),), xs[0], spans[0], tuple(spans[1:-1]), (spans[-1],))
    return Example(shipped().mapper.mapped(view), table, box.rules, style, place)


def main(count: int) -> None:
    tally: Counter[str] = Counter()
    for seed in range(count):
        day = datetime.date(2024, 1, 1) + datetime.timedelta(37 * seed % 700)
        made = example(seed, Plan(day=day.strftime("%d/%m/%Y")))
        found = read_margins(shipped(), made.view, made.table, ())
        for rule in LABELS["pl"]:
            right = found.rules.get(rule) == made.rules.get(rule)
            tally["rules asked about" if rule in found.unread_rules else f"rules {'right' if right else 'wrong'}"] += 1
        for name, written in zip(found.names, Plan.names, strict=True):
            tally[
                "names unsure" if not name.text else f"names {'right' if name.text.upper() == written else 'wrong'}"
            ] += 1
        sure = found.day.text
        tally["days unsure" if not sure else f"days {'right' if sure == day.isoformat() else 'wrong'}"] += 1
    for what, number in sorted(tally.items()):
        print(f"{what:20} {number}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
