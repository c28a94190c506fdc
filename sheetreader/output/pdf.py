"""Drawing on A4 pages, in millimetres from the top left corner. Type sizes are points."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from sheetreader.output.fonts import font_file

Face = Literal["regular", "bold"]
Align = Literal["left", "centre", "right"]
POINT = 1 / mm  # in millimetres
CAPITALS = 0.66  # their height, as a share of the type's size
MOST_SHRINKING = 0.72  # of a text's size, before its middle is left out
TWO_LINES = 0.62  # of a text's size

# The suits, in a square of side 1 whose y runs down: discs (x, y, radius) and polygons. The typeface has none.
_STEM = ((0.5, 0.55), (0.56, 0.86), (0.68, 1), (0.32, 1), (0.44, 0.86))
_SUIT_DISCS = {
    "hearts": ((0.27, 0.3, 0.25), (0.73, 0.3, 0.25)),
    "spades": ((0.28, 0.6, 0.22), (0.72, 0.6, 0.22)),
    "clubs": ((0.5, 0.23, 0.22), (0.24, 0.58, 0.22), (0.76, 0.58, 0.22), (0.5, 0.5, 0.13)),
    "diamonds": (),
}
_SUIT_POLYGONS = {
    "hearts": (((0.08, 0.463), (0.5, 0.22), (0.92, 0.463), (0.5, 0.98)),),
    "spades": (((0.5, 0), (0.89, 0.46), (0.5, 0.68), (0.11, 0.46)), _STEM),
    "clubs": (_STEM,),
    "diamonds": (((0.5, 0), (0.88, 0.5), (0.5, 1), (0.12, 0.5)),),
}


@cache
def _font(face: Face) -> TTFont:
    font = TTFont(f"SourceSans-{face}", font_file(bold=face == "bold"))
    pdfmetrics.registerFont(font)
    return font


@dataclass(frozen=True)
class Type:
    size: float
    colour: str
    face: Face = "regular"

    def width(self, text: str) -> float:
        return float(_font(self.face).stringWidth(text, self.size) / mm)

    def lines(self, text: str, width: float) -> list[str]:
        return list(simpleSplit(text, _font(self.face).fontName, self.size, width * mm))

    def fitted(self, text: str, width: float) -> tuple[str, "Type"]:
        """Smaller type; then an ellipsis, in the middle, as it is often their ends that tell two names apart."""
        if self.width(text) <= width:
            return text, self
        smaller = replace(self, size=self.size * max(width / self.width(text), MOST_SHRINKING) - 0.01)
        shown, kept = text, len(text)
        while kept > 3 and smaller.width(shown) > width:
            kept -= 1
            shown = f"{text[: kept - kept // 3].rstrip()}…{text[len(text) - kept // 3 :].lstrip()}"
        return shown, smaller


def _longer(lines: tuple[str, str]) -> int:
    return max(map(len, lines))


class Pdf:
    def __init__(self, title: str, lang: str) -> None:
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, A4, invariant=True, initialFontName=_font("regular").fontName, lang=lang)
        self.canvas.setTitle(title)
        self.canvas.setCreator("sheetreader")

    def text(self, x: float, y: float, text: str, type_: Type, align: Align = "left", room: float = 1000) -> None:
        """`y` is the middle of the capitals. A character that the font lacks is shown as "?"."""
        letters = _font(type_.face).face.charToGlyph
        text, type_ = type_.fitted("".join(char if ord(char) in letters else "?" for char in text), room)
        left = x - type_.width(text) * {"left": 0, "centre": 0.5, "right": 1}[align]
        self.canvas.setFont(_font(type_.face).fontName, type_.size)
        self.canvas.setFillColor(HexColor(type_.colour))
        self.canvas.drawString(left * mm, A4[1] - y * mm - CAPITALS * type_.size / 2, text)

    def title(self, x: float, y: float, text: str, type_: Type, room: float) -> None:
        """Text that should be seen whole: where smaller type does not do, on two lines in the height of one."""
        words = text.split()
        if type_.width(text) * MOST_SHRINKING <= room or len(words) < 2:
            self.text(x, y, text, type_, room=room)
            return
        halves = min(((" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))), key=_longer)
        small = replace(type_, size=type_.size * TWO_LINES)
        for line, shift in zip(halves, (-0.55, 0.55), strict=True):
            self.text(x, y + shift * small.size / mm, line, small, room=room)

    def box(
        self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0, outline: float = 0
    ) -> None:
        """Filled, unless `outline` gives the width of a line round it."""
        self.canvas.setFillColor(HexColor(colour))
        self._set_pen(colour, outline)
        place = x * mm, A4[1] - (y + height) * mm, width * mm, height * mm
        self.canvas.roundRect(*place, radius * mm, stroke=bool(outline), fill=not outline)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self.canvas.setFillColor(HexColor(colour))
        self.canvas.circle(x * mm, A4[1] - y * mm, radius * mm, stroke=0, fill=1)

    def line(
        self, points: Sequence[tuple[float, float]], colour: str, width: float = 0.15, dashes: Sequence[float] = ()
    ) -> None:
        """`dashes` are lengths in widths of the line."""
        self._set_pen(colour, width, dashes)
        self.canvas.drawPath(self._path(points))

    def suit(self, x: float, y: float, suit: str, side: float, colour: str) -> None:
        """Round the point (x, y)."""
        left, top = x - side / 2, y - side / 2
        self.canvas.setFillColor(HexColor(colour))
        for across, down, radius in _SUIT_DISCS[suit]:
            self.disc(left + across * side, top + down * side, radius * side, colour)
        for polygon in _SUIT_POLYGONS[suit]:
            points = [(left + across * side, top + down * side) for across, down in polygon]
            self.canvas.drawPath(self._path(points), stroke=0, fill=1)

    def _set_pen(self, colour: str, width: float, dashes: Sequence[float] = ()) -> None:
        self.canvas.setStrokeColor(HexColor(colour))
        self.canvas.setLineWidth(width * mm)
        self.canvas.setLineJoin(1)
        self.canvas.setLineCap(0 if dashes else 2)
        self.canvas.setDash([dash * width * mm for dash in dashes])

    def _path(self, points: Sequence[tuple[float, float]]) -> Any:
        path = self.canvas.beginPath()
        path.moveTo(points[0][0] * mm, A4[1] - points[0][1] * mm)
        for x, y in points[1:]:
            path.lineTo(x * mm, A4[1] - y * mm)
        return path

    def turn(self) -> None:
        self.canvas.showPage()

    def finished(self) -> bytes:
        self.canvas.save()
        return self.file.getvalue()
