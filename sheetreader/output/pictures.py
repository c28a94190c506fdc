"""The straightened photo, with or without the readings drawn on it."""

import io
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sheetreader.model.reading import Quad
from sheetreader.model.sheet import Cell, Sheet
from sheetreader.output.fonts import font_file
from sheetreader.photo.loading import Photo
from sheetreader.vision.warp import Box, bounds, corners, grown, project

ROW = 60  # pixels
READING, MISTAKE, DOUBT = "#0b4f9e", "#c01818", "#9a5b00"


class Straightened:
    """A photo seen square on to its deal table."""

    def __init__(self, photo: Photo, sheet: Sheet, row: float = ROW) -> None:
        self.photo, self.sheet, self.row = photo, sheet, row
        first, last = sheet.rows[0].cells, sheet.rows[-1].cells
        outline = np.array([first[0].quad[0], first[-1].quad[1], last[-1].quad[2], last[0].quad[3]], np.float32)
        sides = np.linalg.norm(outline - np.roll(outline, -1, 0), axis=1)
        height = row * len(sheet.rows)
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
    def house_rules(self) -> Box:
        left, _, right, bottom = self.whole
        return left, bottom - self.row / 2, right, bottom + 0.3 * (right - left)

    def close_up(self, quad: Quad, around: Sequence[Quad] = ()) -> Image.Image:
        """One cell, framed, with a little of its surroundings or with the cells `around` it."""
        view = grown(self.box(quad, *around), self.row * 0.45)
        picture = self.picture(view)
        frame = np.subtract(grown(self.box(quad), self.row / 12), view[:2] * 2).tolist()
        ImageDraw.Draw(picture).rounded_rectangle(
            frame, self.row / 6, outline=READING, width=max(int(self.row / 30), 2)
        )
        return picture


def _label(cell: Cell) -> str:
    return f"={cell.value}" if len(cell.parts) > 1 and not cell.address.startswith("razem") else cell.text


def overlay(photo: Photo, sheet: Sheet) -> Image.Image:
    """Each reading at its cell's right. A mistake gets a box and "!", a doubt a dashed ring and "?"."""
    view = Straightened(photo, sheet)
    picture, font = view.picture(view.whole), ImageFont.truetype(font_file(bold=True), ROW * 0.42)
    draw, origin = ImageDraw.Draw(picture, "RGBA"), view.whole[:2] * 2
    marks = {f.cell: f.severity for f in sheet.findings if f.severity != "note"}
    places = [(cell.address, cell.quad, _label(cell)) for cell in sheet.cells.values()]
    places += [(f"{row.row}.closed", row.note_quad, "Z" * row.closed) for row in sheet.rows if row.note_quad]
    for address, quad, label in places:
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


def jpeg(picture: Image.Image, widest: int = 1600) -> bytes:
    picture.thumbnail((widest, 2 * widest))
    picture.save(buffer := io.BytesIO(), "JPEG", quality=82)
    return buffer.getvalue()
