"""The straightened photo, with or without the readings drawn on it."""

import io
from collections.abc import Mapping, Sequence
from itertools import zip_longest

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from sheetreader.errors import UnreadableError
from sheetreader.model.address import (
    Address,
    CellAddress,
    NameAddress,
    RowAddress,
    RuleAddress,
    SeenAddress,
    SheetAddress,
)
from sheetreader.model.facts import WrongTotal
from sheetreader.model.reading import COLUMNS, Quad, Reading
from sheetreader.model.sheet import RULE_CHOICES, Cell, Deal, Sheet
from sheetreader.output import messages
from sheetreader.output.fonts import font_file, write_fitted
from sheetreader.photo.loading import Photo
from sheetreader.texts import Language, say
from sheetreader.vision.warp import Box, bounds, corners, grown, project

ROW, CLOSE_UP_ROW = 60, 130  # pixels
STRIP_MARGIN = 0.18  # rows
CAPTION = 0.033  # its height, as a share of a row's length
ROWS_AROUND = 1.6  # that are shown above and below a row whose kind is in question
READING, MISTAKE, DOUBT, QUIET = "#0b4f9e", "#c01818", "#9a5b00", "#505a54"


class Straightened:
    """A photo seen square on to its deal table. Rows that were typed in have no place on it."""

    def __init__(self, photo: Photo, sheet: Sheet, row: float = ROW, frame: str = READING) -> None:
        self.photo, self.sheet, self.row, self.frame = photo, sheet, row, frame
        placed = [deal.cells for deal in sheet.rows if all(cell.quad for cell in deal.cells)]
        if not placed:
            raise UnreadableError("no_photo")
        first, last = placed[0], placed[-1]
        outline = np.array([first[0].quad[0], first[-1].quad[1], last[-1].quad[2], last[0].quad[3]], np.float32)
        sides = np.linalg.norm(outline - np.roll(outline, -1, 0), axis=1)
        height = row * len(placed)
        flat = corners((0, 0, height * (sides[0] + sides[2]) / (sides[1] + sides[3]), height))
        self.matrix = cv2.getPerspectiveTransform(outline, flat.astype(np.float32))
        self.matrix *= np.sign(self.matrix[2] @ [*outline[0], 1])

    def box(self, *quads: Quad) -> Box:
        return bounds(project(self.matrix, np.array([point for quad in quads for point in quad])))

    def picture(self, box: Box) -> Image.Image:
        shift, enlarge = np.array([[1, 0, -box[0]], [0, 1, -box[1]], [0, 0, 1]]), 1 / self.photo.scale
        matrix, size = (
            shift @ self.matrix @ np.diag([enlarge, enlarge, 1]),
            (int(box[2] - box[0]), int(box[3] - box[1])),
        )
        pixels = cv2.warpPerspective(
            self.photo.pixels, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(128, 128, 128)
        )
        return Image.fromarray(
            cv2.convertScaleAbs(pixels, alpha=min(240 / (np.quantile(pixels[::4, ::4], 0.9) + 1), 2.5))
        )

    @property
    def whole(self) -> Box:
        sheet = self.sheet
        quads = (
            [cell.quad for cell in sheet.cells.values()]
            + [row.note_quad for row in sheet.rows]
            + list(sheet.name_quads)
        )
        left, top, right, bottom = grown(self.box(*quads), self.row / 3)
        return left - 0.8 * self.row, top, right, bottom

    @property
    def outline(self) -> Quad:
        """The table's corners on the photo."""
        points = np.clip(project(np.linalg.inv(self.matrix), corners(self.whole)), 0, self.photo.size)
        return tuple((x, y) for x, y in points.tolist())

    @property
    def house_rules(self) -> Box:
        left, _, right, bottom = self.whole
        return left, bottom - self.row / 2, right, bottom + 0.3 * (right - left)

    def written_part(self) -> Image.Image:
        """The table, without the unused rows at its end."""
        left, top, right, bottom = self.whole
        if last := [quad for deal in self.sheet.deals[-1:] for quad in _row_quads(deal)]:
            is_nearly_full = len(self.sheet.rows) - self.sheet.deals[-1].row <= ROWS_AROUND
            bottom = bottom if is_nearly_full else self.box(*last)[3] + self.row
        return self.picture((left, top, right, bottom))

    def _framed(self, view: Box, quads: Sequence[Quad]) -> Image.Image:
        picture = self.picture(view)
        if quads:
            frame = np.subtract(grown(self.box(*quads), self.row / 12), view[:2] * 2).tolist()
            width = max(int(self.row / 20), 2)
            ImageDraw.Draw(picture).rounded_rectangle(frame, self.row / 6, outline=self.frame, width=width)
        return picture

    def close_up(self, *quads: Quad, margin: float = 0.45) -> Image.Image:
        """Cells in a frame, with a `margin` of their surroundings, in rows."""
        return self._framed(grown(self.box(*quads), self.row * margin), quads)

    def _captioned(self, cells: Mapping[Quad, str], framed: Sequence[Quad], line: int) -> Image.Image:
        """Cells under a `line` of captions, which is so many pixels high."""
        view = grown(self.box(*cells), self.row * STRIP_MARGIN)
        ink = self._framed(view, [quad for quad in framed if quad in cells])
        picture = ImageOps.expand(ink, (0, line, 0, 0), "white")
        for cell, caption in cells.items():
            start, _, end, _ = self.box(cell)
            middle = (start + end) / 2 - view[0], line / 2
            write_fitted(ImageDraw.Draw(picture), middle, caption, 0.8 * line, QUIET, end - start)
        return picture

    def strip(self, cells: Mapping[Quad, str], framed: Sequence[Quad] = ()) -> Image.Image:
        """A row with a caption over each cell, in two halves: in one piece it is too small to read on a phone."""
        in_order = sorted(cells, key=self.box)
        left, _, right, _ = self.box(*cells)
        parts = filter(None, (in_order[: len(in_order) // 2], in_order[len(in_order) // 2 :]))
        line = round(CAPTION * (right - left))
        halves = [self._captioned({cell: cells[cell] for cell in part}, framed, line) for part in parts]
        height = max(half.height for half in halves)
        picture = Image.new(halves[0].mode, (max(half.width for half in halves), len(halves) * height), "white")
        for index, half in enumerate(halves):
            picture.paste(half, (0, index * height))
        return picture


def _label(cell: Cell) -> str:
    return f"={cell.value}" if len(cell.parts) > 1 else cell.text


def _row_quads(deal: Deal) -> list[Quad]:
    return [quad for quad in (*(cell.quad for cell in deal.cells), deal.note_quad) if quad]


def _captions(sheet: Sheet, deal: Deal, lang: Language) -> dict[Quad, str]:
    captions = {deal.note_quad: say("word.notes", lang)}
    for column in COLUMNS:
        owner = f"{messages.player(sheet, column.player, lang, deal.row)}: " if column.role == "oczka" else ""
        captions[deal.cell(column).quad] = owner + say(f"word.{column.role}", lang)
    return {quad: caption for quad, caption in captions.items() if quad}


def _around_a_fold(sheet: Sheet, reading: Reading, row: int) -> list[Quad]:
    """The rows between which a missing one would be."""
    neighbours = sheet.rows[max(row - 2, 0) : row + 1] if reading.rows[row - 1].missing else ()
    return [quad for deal in neighbours for quad in _row_quads(deal)]


def _short_game(sheet: Sheet) -> list[Quad]:
    """The rows of the first game whose total asks for one more deal, if each game has a total."""
    for finding in sheet.findings:
        if finding.kind == "missing_row" and finding.row is None and isinstance(fact := finding.fact, WrongTotal):
            written, due = (list(zip_longest(*each)) for each in (fact.written, fact.due))
            short = [game for game, mine, theirs in zip(sheet.games, written, due, strict=False) if mine != theirs]
            if short and len(written) > 1:
                return [quad for row in short[0].rows for quad in _row_quads(sheet.rows[row - 1])]
    return []


def quads_at(sheet: Sheet, reading: Reading, address: Address) -> list[Quad]:
    """Where on the photo an address is written; nowhere, for much that was typed in."""
    match address:
        case CellAddress():
            found = [sheet.cells[str(address)].quad] if str(address) in sheet.cells else []
        case RowAddress(row, "trump" | "closed") if row <= len(sheet.rows):
            found = [sheet.rows[row - 1].note_quad or sheet.rows[row - 1].pkt[1].quad]
        case RowAddress(row) if row <= len(sheet.rows):
            found = _row_quads(sheet.rows[row - 1]) or _around_a_fold(sheet, reading, row)
        case SeenAddress("top_unseen" | "bottom_unseen" as edge):
            placed = list(filter(None, map(_row_quads, sheet.rows)))
            found = placed[0 if edge == "top_unseen" else -1] if placed else []
        case SeenAddress("missing_row"):
            found = _short_game(sheet)
        case SheetAddress("start" | "continues"):
            found = [cell.quad for cell in sheet.razem]
        case NameAddress(player, None):
            found = [reading.names[player].quad]
        case NameAddress(player, int(row)) if row <= len(sheet.rows):
            found = [sheet.rows[row - 1].cell(column).quad for column in COLUMNS if column.player == player]
        case RuleAddress(rule) if rule in RULE_CHOICES:
            found = [dict(reading.rule_quads).get(rule, reading.box_quad)]
        case SheetAddress("date"):
            found = [reading.day.quad]
        case _:
            found = []
    return [quad for quad in found if quad]


def close_up(
    photo: Photo,
    sheet: Sheet,
    reading: Reading,
    address: Address,
    lang: Language,
    in_row: bool = False,
    wrong: bool = False,
) -> Image.Image:
    """The part of the photo that an address is about, alone or in its row; else the whole table."""
    quads = quads_at(sheet, reading, address)
    view = Straightened(photo, sheet, CLOSE_UP_ROW, MISTAKE if wrong else READING)
    row = address.row if isinstance(address, CellAddress | RowAddress | NameAddress) else None
    if not quads:
        view = Straightened(photo, sheet)
        in_the_box = isinstance(address, RuleAddress) and address.rule in RULE_CHOICES
        return view.picture(view.house_rules if in_the_box else view.whole)
    if in_row and row and (cells := _row_quads(sheet.rows[row - 1])):
        return view.strip(_captions(sheet, sheet.rows[row - 1], lang), () if quads == cells else quads)
    if in_row and isinstance(address, CellAddress):
        return view.close_up(*(cell.quad for cell in sheet.razem if cell.quad))
    if isinstance(address, RowAddress | SeenAddress) and len(quads) > 1:
        return Straightened(photo, sheet).close_up(*quads, margin=ROWS_AROUND)
    return view.close_up(*quads)


def overlay(photo: Photo, sheet: Sheet) -> Image.Image:
    """Each reading at its cell's right. A mistake gets a box and "!", a doubt a dashed ring and "?"."""
    view = Straightened(photo, sheet)
    picture, font = view.picture(view.whole), ImageFont.truetype(font_file(bold=True), ROW * 0.42)
    draw, origin = ImageDraw.Draw(picture, "RGBA"), view.whole[:2] * 2
    marks = {f.cell: f.severity for f in sheet.findings if f.severity != "note"}
    places = [(cell.address, cell.quad, _label(cell)) for row in sheet.rows for cell in row.cells]
    places += [(cell.address, cell.quad, cell.text) for cell in sheet.razem]
    places += [(str(RowAddress(row.row, "closed")), row.note_quad, "Z" if row.closed else "") for row in sheet.rows]
    for address, quad, label in (place for place in places if place[1]):
        left, top, right, bottom = np.subtract(view.box(quad), origin).tolist()
        colour, sign = {"mistake": (MISTAKE, "!"), "doubt": (DOUBT, "?"), "": (READING, "")}[marks.get(address, "")]
        if sign == "!":
            draw.rectangle((left, top, right, bottom), outline=colour, width=5)
        elif sign:
            for angle in range(0, 360, 30):
                draw.arc((left - 6, top - 6, right + 6, bottom + 6), angle, angle + 20, colour, 5)
        if text := f"{label} {sign}".strip():
            at = right - 6, top + 4
            draw.rounded_rectangle(grown(draw.textbbox(at, text, font, "rt"), 3), 4, colour if sign else "#ffffffd0")
            draw.text(at, text, "white" if sign else colour, font, "rt")
    return picture


def stand_in(width: int = 168, height: int = 208) -> Image.Image:
    """An empty table, for the thumbnail of a sheet that has no photo."""
    picture, margin, row = Image.new("RGB", (width, height), "white"), width // 12, height // 11
    draw = ImageDraw.Draw(picture)
    draw.rectangle((margin, row, width - margin, 2 * row), "#e2f0e7")
    for y in range(row, height - row + 1, row):
        draw.line((margin, y, width - margin, y), "#8fa598", 2)
    for x in np.linspace(margin, width - margin, 5).tolist():
        draw.line((x, row, x, height // row * row - row), "#8fa598", 2)
    return picture


def jpeg(picture: Image.Image, widest: int = 1600) -> bytes:
    picture.thumbnail((widest, 2 * widest))
    picture.save(buffer := io.BytesIO(), "JPEG", quality=82)
    return buffer.getvalue()
