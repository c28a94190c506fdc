"""Importing, and a large archive: `python -m benchmarks.archive [FOLDER...]`."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.common import measure, median_seconds, phone_photos, report
from sheetreader.archive import codec
from sheetreader.model.reading import Ink, Reading
from sheetreader.season import intake
from sheetreader.season import stored as records
from sheetreader.season.library import Archive
from training.pages import evening


def _evening(seed: int, like: Reading) -> Reading:
    """Simulated deals in the place of a photo's."""
    rows = [
        replace(row, cells=tuple(Ink(((text, 1.0),), ink.quad) for text, ink in zip(texts, row.cells, strict=False)))
        for row, texts in zip(like.rows, evening(1000 + seed, 18).rows, strict=False)
    ]
    return replace(like, rows=tuple(rows), razem=())


def _fill(archive: Archive, like: Reading, total: int) -> None:
    with archive.transaction(write=True) as db:
        for number in range(db.execute("SELECT count(*) FROM sheets").fetchone()[0], total):
            sheet = db.execute("INSERT INTO sheets DEFAULT VALUES").lastrowid
            shot = db.execute("INSERT INTO shots VALUES (NULL, ?, ?, 1, '', '', NULL)", [sheet, number]).lastrowid
            db.execute("INSERT INTO readings VALUES (?, '', ?)", [shot, codec.dumps(_evening(number, like))])
            db.execute("UPDATE sheets SET shot = ? WHERE id = ?", [shot, sheet])
            records.derive(db, sheet or 0)


def main(sources: Annotated[list[Path] | None, typer.Argument()] = None, photos: int = 100, sheets: int = 5000) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "archive")
        paths = phone_photos(sources, photos, Path(scratch, "photos"))
        report(f"import of {photos} photos of 12 MP", measure("import", *paths, "--archive", folder)[0])
        archive = Archive(folder)
        like = archive.get(1).reading
        _fill(archive, like, sheets)
        for command in ("list", "standings"):
            report(f"{command}, {sheets} sheets stored", median_seconds(command, "--archive", folder))
        began = time.perf_counter()
        with archive.transaction(write=True) as db:
            intake.store(db, intake.Shot("new.jpg", 1, "new.jpg", _evening(sheets, like)), {})
        report("duplicate check and storing of one more", time.perf_counter() - began)


if __name__ == "__main__":
    typer.run(main)
