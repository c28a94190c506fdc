"""Reading, beside RapidOCR's whole-page reading of the same photos: `python -m benchmarks.reading [FOLDER...]`.

It needs `pip install -e '.[benchmark]'`.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.common import measure, median_seconds, phone_photos, report

RAPIDOCR_SAMPLE = 7  # photos


def _rapidocr_seconds(photos: list[Path]) -> float:
    """A photo's share, with its default settings, on all cores, and without its start."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error"})
    engine(photos[0])
    began = time.perf_counter()
    for photo in photos:
        engine(photo)
    return (time.perf_counter() - began) / len(photos)


def main(
    sources: Annotated[list[Path] | None, typer.Argument()] = None,
    count: int = 28,
    long_run: Annotated[bool, typer.Option(help="Only compare the memory of 100 and of 1,000 small photos")] = False,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if long_run:
            photos = phone_photos(sources, 1000, Path(scratch, "photos"), side=1600)
            for size in (100, 1000):
                report(f"largest process, {size} photos", measure("read", "--json", *photos[:size])[1], "MB")
            return
        photos = phone_photos(sources, count, Path(scratch, "photos"))
        report("--help", median_seconds("--help"))
        cold = [measure("read", "--json", photo)[0] for photo in photos[:: max(count // 7, 1)]]
        report("one 12 MP photo from a cold start, median", statistics.median(cold))
        report("... slowest", max(cold))
        seconds, peak = measure("read", "--json", *photos)
        report(f"a photo in a batch of {count}, start included", seconds / count)
        report("largest process", peak, "MB")
        theirs = _rapidocr_seconds(photos[:: max(count // RAPIDOCR_SAMPLE, 1)])
        report("RapidOCR, a photo", theirs)
        report("our speed over RapidOCR's", theirs * count / seconds, "x")
        report("our cold start over RapidOCR's time for a photo", statistics.median(cold) / theirs, "x")


if __name__ == "__main__":
    typer.run(main)
