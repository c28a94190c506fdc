"""Reads a page of a file with the recognisers that ship: where files, the host and the pipeline meet."""

from collections.abc import Sequence
from dataclasses import replace

from PIL.Image import Image

from sheetreader import pipeline
from sheetreader.form.any_table import TableCell, read_cells
from sheetreader.form.trace import Trace
from sheetreader.model.reading import Quad, Reading
from sheetreader.photo.loading import USUAL_SIDE, Photo, load
from sheetreader.photo.pages import Page
from sheetreader.recognition.recognisers import shipped
from sheetreader.system.host import host
from sheetreader.vision.view import View

WHOLE = 0.9  # a picture at this scale of its photo holds all that there is to see


def _view(page: Page | Image, photo: Photo) -> View:
    if photo.scale >= WHOLE:
        return View(photo.pixels, photo.size)
    return View(photo.pixels, photo.size, lambda: load(page, 2 * USUAL_SIDE).pixels)


def load_recognisers() -> None:
    """Ahead of their first use."""
    shipped().load()


def read_page(
    page: Page | Image, known: Sequence[str] = (), corners: Quad | None = None, trace: Trace | None = None
) -> Reading:
    if host.thread:  # a lone photo has a second core
        host.thread(shipped().load)
    photo = load(page)
    reading = pipeline.read(_view(page, photo), shipped(), known, corners, trace, host.thread)
    if trace:
        trace.reading = reading
    if photo.taken is None:
        return reading
    return replace(reading, taken=photo.taken.date().isoformat(), taken_at=photo.taken.isoformat())


def read_tables(page: Page) -> list[TableCell]:
    return read_cells(shipped(), _view(page, load(page)))
