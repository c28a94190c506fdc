"""Reads a page of a file with the recognisers that ship: where files, the host and the pipeline meet."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from PIL.Image import Image

from sheetreader import pipeline
from sheetreader.form.any_table import TableCell, read_cells
from sheetreader.form.table.trace import Trace
from sheetreader.model.moments import moment_in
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


def _day_of(page: Page | Image, photo: Photo) -> datetime.date | None:
    if photo.taken:
        return photo.taken.date()
    named = moment_in(page.path.name) if isinstance(page, Page) else None
    return datetime.datetime.fromisoformat(named).date() if named else None


def load_recognisers() -> None:
    """Ahead of their first use."""
    shipped().load()


def read_page(
    page: Page | Image, known: Sequence[str] = (), corners: Quad | None = None, trace: Trace | None = None
) -> Reading:
    if host.thread:  # a lone photo has a second core
        host.thread(shipped().load)
    photo = load(page)
    reading = pipeline.read(_view(page, photo), shipped(), known, corners, trace, host.thread, _day_of(page, photo))
    if trace:
        trace.reading = reading
    if photo.taken is None:
        return reading
    return replace(reading, taken=photo.taken.date().isoformat(), taken_at=photo.taken.isoformat())


def read_tables(page: Page) -> list[TableCell]:
    return read_cells(shipped(), _view(page, load(page)))
