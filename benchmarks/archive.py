"""Importing, and a large archive: `python -m benchmarks.archive [FOLDER...]`."""

import datetime
import random
import resource
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.common import measure, phone_photos, report
from sheetreader.archive import importing, joining
from sheetreader.archive.archive import Archive
from sheetreader.model.reading import Ink, Name, Reading
from sheetreader.web.app import create_app
from sheetreader.web.guard import Guard
from training.pages import evening

PLAYERS = [f"Gracz {number}" for number in range(1, 31)]
DEALS, SHEETS_AN_EVENING, REPEATS = 18, 10, 5
JOINED = (100, 200, 400)  # sheets
FIRST_DAY = datetime.date(2016, 1, 2)


def simulated_photo(seed: int, like: Reading) -> importing.ReadPhoto:
    """Simulated deals of two of the club's players, in the place of a photo's."""
    rows = [
        replace(row, cells=tuple(Ink(((text, 1.0),), ink.quad) for text, ink in zip(texts, row.cells, strict=False)))
        for row, texts in zip(like.rows, evening(1000 + seed, DEALS).rows, strict=False)
    ]
    names = tuple(map(Name, random.Random(seed).sample(PLAYERS, 2)))
    return importing.ReadPhoto(
        f"{seed:064}.jpg", 1, f"{seed}.jpg", replace(like, rows=tuple(rows), razem=(), names=names)
    )


def _fill(archive: Archive, like: Reading, total: int, first: int = 0) -> None:
    """One evening a week, and a season a year. Archives with another `first` hold other sheets."""
    stored = len(archive.sheets())
    with archive.transaction(write=True) as store:
        for number in range(stored, total):
            day = FIRST_DAY + datetime.timedelta(weeks=number // SHEETS_AN_EVENING)
            importing.new_sheet(
                store, simulated_photo(first + number, like), {"date": day.isoformat(), "season": f"Liga {day.year}"}
            )


def _processor_seconds() -> float:
    """Of this process, and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _timed(what: str, work: Callable[[], object], repeats: int = REPEATS) -> None:
    wall, processor = [], []
    for _ in range(repeats):
        began, used = time.perf_counter(), _processor_seconds()
        work()
        wall.append(time.perf_counter() - began)
        processor.append(_processor_seconds() - used)
    report(what, statistics.median(wall), f"s  ({statistics.median(processor):.2f} s of processor time)")


def _time_joins(folder: Path, like: Reading, sheets: int, scratch: Path) -> None:
    """Into copies of the large archive: other clubs' sheets, and then the archive itself."""
    for size in JOINED:
        _fill(other := Archive(scratch / f"other-{size}"), like, size, first=10 * sheets)
        target = Archive(shutil.copytree(folder, scratch / "target"))
        _timed(f"join of {size} other sheets", partial(joining.join, target, other.folder), 1)
        shutil.rmtree(target.folder)
    _timed(f"join of its own {sheets} sheets", partial(joining.join, Archive(folder), folder), 1)


def main(
    sources: Annotated[list[Path] | None, typer.Argument()] = None,
    photos: int = 100,
    sheets: int = 5000,
    keep: Annotated[Path | None, typer.Option(help="Build the archive here, and use it again next time.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch, "archive")
        if not folder.exists():
            paths = phone_photos(sources, photos, Path(scratch, "photos"))
            _timed(f"import of {photos} photos of 12 MP", partial(measure, "import", *paths, "--archive", folder), 1)
        archive = Archive(folder)
        like = archive.get(1).reading
        _fill(archive, like, sheets)
        print(f"With {sheets} sheets of {len(PLAYERS)} players:")
        for command in ("list", "standings"):
            _timed(command, partial(measure, command, "--archive", folder))
        browser = create_app(archive, Guard(folder, False), "pl").test_client()

        def fetch(address: str) -> None:
            assert browser.get(address).status_code == 200

        for address in ("/standings?season=", "/sheets?season=", f"/sheets/{sheets}"):
            _timed(f"the page {address}", partial(fetch, address))
        for name in ("liga.pdf", "liga.csv", "liga.xlsx"):
            _timed(f"export {name}", partial(measure, "export", Path(scratch, name), "--archive", folder), 1)
        _time_joins(folder, like, sheets, Path(scratch))
        another = simulated_photo(len(archive.sheets()), like)
        with archive.transaction(write=True) as store:
            _timed("duplicate check and storing of one more", partial(importing.add_photo, store, another, {}), 1)


if __name__ == "__main__":
    typer.run(main)
