"""One picture for each stage of the pipeline, drawn from what the stage found."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sheetreader.form.table.deal_table import DealTable, box
from sheetreader.form.table.trace import Trace
from sheetreader.model.reading import Quad, Reading
from sheetreader.output.fonts import font_file
from sheetreader.vision.tables.ruling import Ruling
from sheetreader.vision.view import MappedView, View
from sheetreader.vision.warp import Floats, corners

RED, GREEN, BLUE, VIOLET, AMBER = "#d01818", "#08852d", "#0b4fde", "#a020b0", "#d98a00"
_ROLES = {"oczka": BLUE, "meld": GREEN, "pkt": RED}
LETTERS = 22  # pixels
LIKELY_MARK = 0.2  # a row's marks are named from this probability


class _Drawing:
    def __init__(self, gray: Floats) -> None:
        self.picture = Image.fromarray(gray).convert("RGB")
        self.draw, self.font = ImageDraw.Draw(self.picture), ImageFont.truetype(font_file(bold=True), LETTERS)

    def outline(self, points: Floats, colour: str, label: str = "") -> None:
        inside = np.clip(points, -max(self.picture.size), 2 * max(self.picture.size))
        self.draw.polygon(inside.ravel().tolist(), outline=colour, width=2)
        self.draw.text(inside[0].tolist(), label, colour, self.font, stroke_width=2, stroke_fill="white")


def _map(view: MappedView) -> Image.Image:
    """Pencil is red, print green, rules blue, and what covers the paper grey."""
    page = view.map
    marks = np.dstack([page.pencil.pixels, page.text.pixels, page.rule.pixels])
    return Image.fromarray(np.maximum(marks, page.cover.pixels[..., None] // 2))


def _seeds(view: View, trace: Trace) -> Image.Image:
    drawing = _Drawing(view.gray)
    for number, seed in enumerate(trace.seeds, 1):
        drawing.outline(seed.warp.to_photo(corners(seed.box)), RED, f"{number}: {seed.weight:.0f}")
    return drawing.picture


def _ruling(ruling: Ruling) -> Image.Image:
    """Lines of the run are green, or amber where they were made up; the others are red."""
    flat, drawing = ruling.flat, _Drawing(255 - ruling.flat.picture)
    left, right = (x - flat.left for x in ruling.across)
    for line in ruling.lines:
        drawing.draw.line((0, line.at - flat.top, left, line.at - flat.top), RED, 2)
    for line in ruling.run.lines:
        drawing.draw.line((left, line.at - flat.top, right, line.at - flat.top), GREEN if line.strength else AMBER, 2)
    return drawing.picture


def _headings(trace: Trace) -> Image.Image:
    """Each line that was read, with its reading under it."""
    widest = max(line.picture.shape[1] for line, _ in trace.lines)
    padded = [
        np.pad(line.picture, ((0, 2 * LETTERS), (0, widest - line.picture.shape[1])), constant_values=255)
        for line, _ in trace.lines
    ]
    drawing = _Drawing(np.vstack(padded))
    for number, (_, words) in enumerate(trace.lines, 1):
        at = 4, number * len(padded[0]) - 2 * LETTERS
        drawing.draw.text(at, " ".join(word.text for word in words), BLUE, drawing.font)
    return drawing.picture


def _table(view: View, table: DealTable) -> Image.Image:
    drawing = _Drawing(view.gray)
    columns = [
        (span, _ROLES[column.role], f"{column.role} {column.player + 1}") for column, span in table.columns.items()
    ]
    for span, colour, name in [*columns, *((span, VIOLET, "notes") for span in table.notes)]:
        for row in table.rows:
            drawing.outline(table.patch(span, row).quad, colour)
        if table.header:
            drawing.outline(table.patch(span, table.header).quad, colour, name)
    for row in table.razem:
        drawing.outline(table.warp.to_photo(corners(box((table.left, table.right), row))), AMBER, "Razem")
    return drawing.picture


def _labels(reading: Reading) -> Iterator[tuple[Quad, str, str]]:
    for ink in (*(ink for row in reading.rows for ink in row.cells), *reading.razem):
        text, p = ink.guesses[0]
        if ink.hidden or text or p < 1:
            yield ink.quad, RED if ink.hidden else BLUE, "hidden" if ink.hidden else f"{text} {p:.2f}"
    for row in reading.rows:
        marks = {"Z": row.note.closed, "struck": row.marks.struck, "line": row.marks.line_above}
        marks |= {"drawing": row.marks.drawing, "total": row.marks.total_word}
        words = [row.note.trump or "", *(f"{name} {p:.1f}" for name, p in marks.items() if p > LIKELY_MARK)]
        yield row.note.quad, VIOLET, " ".join(words)
    for name in reading.names:
        yield name.quad, GREEN, name.text or f"{name.spelling or ''}?"
    yield reading.day.quad, GREEN, reading.day.text or f"{' '.join(reading.day.guesses)}?"
    rules = [f"{rule}: {value}" for rule, value in reading.box.items()] + [f"{rule}?" for rule in reading.box_unread]
    yield reading.box_quad, AMBER, "\n".join(rules)


def _reading(view: View, reading: Reading) -> Image.Image:
    drawing = _Drawing(view.gray)
    for quad, colour, label in _labels(reading):
        if quad:
            drawing.outline(np.array(quad) * view.scale, colour, label)
    return drawing.picture


def stage_pictures(trace: Trace) -> Iterator[tuple[str, Image.Image]]:
    """Numbered names with their pictures, for the stages that were reached."""
    if trace.photo:
        yield "0-map", _map(trace.photo)
        yield "1-seeds", _seeds(trace.photo, trace)
    for number, ruling in enumerate(trace.rulings, 1):
        yield f"2-rows-{number}", _ruling(ruling)
    if trace.lines:
        yield "3-headings", _headings(trace)
    if trace.table:
        yield "4-table", _table(*trace.table)
    if trace.table and trace.reading:
        yield "5-reading", _reading(trace.table[0], trace.reading)
