"""The project's own printable sheet. It carries no marks for the reader, to which it is one layout among many."""

import itertools

from sheetreader.output.pdf import CAPITALS, POINT, Pdf, Type
from sheetreader.texts import Language, say

# Millimetres from the page's top left corner.
LEFT, RIGHT = 12, 198
COLUMN_EDGES = tuple(itertools.accumulate((LEFT, 8, 45, 18, 14, 45, 18, 14, 24)))
NAMES_TOP, HEADER_TOP, ROWS_TOP, ROW_HEIGHT, ROWS, RAZEM_HEIGHT = 51, 60, 66, 9, 20, 11
RAZEM_TOP = ROWS_TOP + ROWS * ROW_HEIGHT
BOX_TOP, BOX_HEIGHT = RAZEM_TOP + RAZEM_HEIGHT + 3.5, 27
_CARDS = (("A", 11), ("10", 10), ("K", 4), ("D", 3), ("W", 2), ("9", 0))
_INK, _RULE = "#1c1c1c", "#7a7a7a"

Places = dict[str, tuple[float, float]]


class _Form:
    def __init__(self, lang: Language, colour: bool) -> None:
        self.pdf, self.lang = Pdf(say("blank.title", lang), lang), lang
        self.accent, self.shade = ("#17553b", "#e2f0e7") if colour else ("#000000", "#ffffff")
        self.ink, self.rule = (_INK, _RULE) if colour else ("#000000", "#666666")
        self.red = "#b3261e" if colour else "#000000"
        self.places: Places = {}

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 9.5,
        bold: bool = False,
        colour: str = "",
        centred: bool = False,
    ) -> float:
        """`y` is the baseline. Returns where the text ends."""
        type_ = Type(size, colour or self.ink, "bold" if bold else "regular")
        self.pdf.text(x, y - CAPITALS * size * POINT / 2, text, type_, "centre" if centred else "left")
        return x + type_.width(text)

    def words(self, key: str) -> str:
        return say(key if "." in key else f"blank.{key}", self.lang)

    def line(self, x0: float, y0: float, x1: float, y1: float, heavy: bool = False) -> None:
        self.pdf.line([(x0, y0), (x1, y1)], self.accent if heavy else self.rule, (1.1 if heavy else 0.5) * POINT)

    def box(self, x: float, y: float, width: float, height: float, fill: str = "", radius: float = 0) -> None:
        self.pdf.box(x, y, width, height, fill or self.accent, radius, outline=0 if fill else 0.7 * POINT)

    def heading(self) -> None:
        x = self.text(LEFT, 19, self.words("title"), 24, True, self.accent) + 3
        for index, suit in enumerate(("spades", "hearts", "clubs", "diamonds")):
            self.pdf.suit(x + 2 + 4.3 * index, 17.1, suit, 3.7, self.red if index % 2 else self.ink)
        self.line(self.text(148, 19, self.words("date"), 10) + 2, 19.5, RIGHT, 19.5)

    def cheat_sheet(self) -> None:
        self.box(LEFT, 23, RIGHT - LEFT, 25, radius=2)
        for x, key in ((16, "cards"), (75.5, "thresholds"), (137, "closing")):
            self.text(x, 28.5, self.words(f"{key}_title"), 9.5, True, self.accent)
            for index, line in enumerate(self.words(key).split("\n")):
                self.text(x, 33.5 + 4 * index + 4 * (key == "cards"), line, 8.5)
        for index, (card, value) in enumerate(_CARDS):
            letter = card if self.lang == "pl" else {"D": "Q", "W": "J"}.get(card, card)
            self.text(self.text(16 + 9 * index + 1.5 * (index > 1), 33.5, letter, 8.5, True), 33.5, f"={value}", 8.5)

    def table(self) -> None:
        xs, bottom = COLUMN_EDGES, RAZEM_TOP + RAZEM_HEIGHT
        self.box(LEFT, HEADER_TOP, RIGHT - LEFT, ROWS_TOP - HEADER_TOP, self.shade)
        for player, first in enumerate((1, 4), 1):
            self.box(xs[first + 2], ROWS_TOP, xs[first + 3] - xs[first + 2], bottom - ROWS_TOP, self.shade)
            self.text(xs[first] + 2, HEADER_TOP - 2.7, f"{self.words(f'word.player_{player}')}:", 9, True, self.accent)
        for index, key in enumerate(("number", *("oczka", "meld", "pkt") * 2, "notes")):
            self.text(
                (xs[index] + xs[index + 1]) / 2, ROWS_TOP - 1.9, self.words(f"word.{key}"), 9.5, True, self.accent, True
            )
        for row in range(1, ROWS + 1):
            y = ROWS_TOP + row * ROW_HEIGHT
            self.line(LEFT, y, RIGHT, y, heavy=row == ROWS)
            self.text((xs[0] + xs[1]) / 2, y - 3.3, str(row), 9, centred=True)
        for index, x in enumerate(xs):
            top = NAMES_TOP if index in (1, 4, 7) else HEADER_TOP
            self.line(x, top, x, RAZEM_TOP if index in (1, 2, 5) else bottom, heavy=index in (0, 1, 4, 7, 8))
        self.line(xs[1], NAMES_TOP, xs[7], NAMES_TOP, heavy=True)
        for y in (HEADER_TOP, ROWS_TOP, bottom):
            self.line(LEFT, y, RIGHT, y, heavy=True)
        self.text(LEFT + 3, bottom - 4, self.words("word.razem"), 12, True, self.accent)

    def house_rules(self) -> None:
        self.box(LEFT, BOX_TOP, RIGHT - LEFT, BOX_HEIGHT, radius=2)
        self.text(16, BOX_TOP + 5.3, self.words("box_title"), 10.5, True, self.accent)
        yes_no = self.words("word.yes"), self.words("word.no")
        lines = {
            "last_trick_bonus": yes_no,
            "nine_exchange": yes_no,
            "meld_needs_trick": (self.words("word.at_once"), self.words("word.after_trick")),
            "false_call_penalty": (),
            "game_to": ("7", "11"),
            "other": (),
        }
        for index, (rule, choices) in enumerate(lines.items()):
            y = BOX_TOP + 11.3 + 6.3 * (index % 3)
            x = self.text(16 if index < 3 else 112, y, self.words(rule)) + 3
            if not choices:
                self.places[rule] = x + 2, y
                self.line(x, y + 0.7, RIGHT - 4 if rule == "other" else x + 14, y + 0.7)
            for place, choice in enumerate(choices):
                self.places[f"{rule}.{place}"] = x, y - 2.8
                self.box(x, y - 2.8, 3.3, 3.3)
                x = self.text(x + 5, y, choice) + 5


def draw_blank(lang: Language, colour: bool = True) -> tuple[bytes, Places]:
    """An A4 PDF, and where its tick boxes and writing lines are."""
    form = _Form(lang, colour)
    for part in (form.heading, form.cheat_sheet, form.table, form.house_rules):
        part()
    return form.pdf.finished(), form.places
