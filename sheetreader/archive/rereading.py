"""Reads stored photos again. The old reading is kept, and what was said of its rows follows them into the new one."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from sheetreader.archive import histories, importing, spellings
from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import derive, load
from sheetreader.archive.entries import Act
from sheetreader.archive.records import ALONE, Key, StoredSheet
from sheetreader.errors import InputError, UnreadableError
from sheetreader.model import names
from sheetreader.model.reading import Point, Quad, Reading
from sheetreader.storage.store import Store
from sheetreader.system import batch

SMALLEST_TABLE = 0.02  # of the photo's area


def _take(store: Store, act: Act, was: StoredSheet, reading: Reading, corners: Quad | None) -> None:
    photo, old = was.history.photo_of(was.shown), store.reading(was.shown)
    history = histories.get(store, histories.owner(store, photo), removed_too=True)
    if history.shown != was.shown or reading == old:  # another photo may have come meanwhile
        return
    if old is None:
        store.replace_reading(was.shown, reading)
        derive(store, [history.id])
    else:
        act.add(history.id, Key.SHOWN, "" if history.borrows else ALONE, store.add_reading(photo.id, reading, corners))


def reread(archive: Archive, sheets: Sequence[int], jobs: int | None = None) -> Iterator[UnreadableError | None]:
    """With the current model. A sheet without a photo is left as it is."""
    with archive.transaction() as store:
        stored = [load(store, sheet) for sheet in sheets]
        places = [(archive.page(each), store.corners(each.shown)) for each in stored if each.photo]
    readings = zip(
        batch.run(partial(importing.read_photo, known=archive.read(spellings.known)), places, jobs), places, strict=True
    )
    for was in stored:
        reading, (_, corners) = next(readings) if was.photo else (None, (None, None))
        if isinstance(reading, Reading):
            with archive.transaction(write=True) as store:
                _take(store, Act(store, "reread", "program"), was, reading, corners)
        yield reading if isinstance(reading, UnreadableError) else None


def outline(points: Sequence[Point], size: tuple[int, int]) -> Quad:
    """Four points on a photo of this size, in whatever order, as a table's corners."""
    import cv2
    import numpy as np

    given = np.array(points, np.float32)
    if not (np.isfinite(given).all() and (given >= 0).all() and (given <= size).all()):
        raise InputError("bad_corners")
    hull = cv2.convexHull(given).reshape(-1, 2)
    if len(hull) < len(points) or cv2.contourArea(hull) < SMALLEST_TABLE * size[0] * size[1]:
        raise InputError("bad_corners")
    return tuple((x, y) for x, y in hull.tolist())


def point_out(archive: Archive, sheet: int, corners: Quad) -> None:
    """Read the table that a person has pointed out. If that fails, it raises UnreadableError and nothing changes."""
    was = archive.get(sheet)
    reading = importing.read_one(archive, archive.page(was), corners)
    with archive.transaction(write=True) as store:
        _take(store, Act(store, "corners"), was, reading, corners)


def at_new_names(archive: Archive, known_before: Iterable[str], jobs: int | None = None) -> None:
    """Read those sheets again that wait with a spelling which has joined the roster since `known_before`. They are
    then read as if they had come last; a name that is still unsure stays a question."""
    learnt = set(map(names.key, archive.read(spellings.known))) - set(map(names.key, known_before))
    waiting = (each for each in spellings.waiting(archive.sheets()) if names.key(each.spelling) in learnt)
    if sheets := sorted({sheet for each in waiting for sheet, _ in each.places}):
        for _ in reread(archive, sheets, jobs):
            pass  # a photo that cannot be read again keeps its reading
