"""The cells that people confirmed, with their pictures, for training and for measuring a model."""

import io

import numpy as np

from sheetreader.export import Export
from sheetreader.model.reading import Reading
from sheetreader.model.sheet import Cell
from sheetreader.output.pictures import Straightened
from sheetreader.photo.loading import load
from sheetreader.recognition.cutting import Patch, cut
from sheetreader.recognition.strip import HEIGHT


def _was_seen(cell: Cell, reading: Reading) -> bool:
    inks = [*(ink for row in reading.rows for ink in row.cells), *reading.razem]
    return bool(cell.quad) and any(ink.quad == cell.quad and not ink.hidden for ink in inks)


def to_npz(export: Export) -> bytes:
    """`images` (cell, HEIGHT, widest) as the recogniser sees them, with `widths`, `labels` and `writers`."""
    strips, labels, writers = [], [], []
    for stored in export.stored(export.counted):
        cells = [cell for cell in stored.sheet.cells.values() if cell.confirmed and _was_seen(cell, stored.reading)]
        if cells and stored.photo:
            photo = load(export.archive.page(stored))
            view = Straightened(photo, stored.sheet)
            for cell in cells:
                left, top, right, bottom = view.box(cell.quad)
                strips.append(
                    cut(photo.pixels, Patch(np.array(cell.quad) * photo.scale - 0.5, (right - left) / (bottom - top)))
                )
                labels.append(cell.text)
                writers.append(f"sheet:{stored.id}")
    widths = np.array([strip.shape[1] for strip in strips], int)
    images = np.zeros((len(strips), HEIGHT, widths.max(initial=0)), np.uint8)
    for image, strip in zip(images, strips, strict=True):
        image[:, : strip.shape[1]] = strip
    np.savez_compressed(
        buffer := io.BytesIO(),
        images=images,
        widths=widths,
        labels=np.array(labels, str),
        writers=np.array(writers, str),
    )
    return buffer.getvalue()
