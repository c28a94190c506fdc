"""The built app in Chromium, against the native reader: `python -m benchmarks.phone [FOLDER...]`. For Linux."""

import datetime
import json
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from playwright.sync_api import BrowserContext, Page, Playwright, sync_playwright

from benchmarks.archive import FIRST_DAY, simulated_photo
from benchmarks.common import SAMPLES, measure, phone_photos, report
from phone import browser, build
from phone.bridge import Bridge
from sheetreader.archive import importing
from sheetreader.archive.archive import Archive
from sheetreader.storage import backup
from sheetreader.storage.originals import content_name

STARTS = 3


class Seconds(NamedTuple):
    wall: float
    processor: float  # of the browser, all its processes


def read_natively(native: Bridge, photo: Path) -> None:
    """The app's own Python on the native libraries reads and files a photo."""
    with photo.open("rb") as file:
        native.site.uploads.receive(file, photo.name, {})
    native.work()


def native_sheets(native: Bridge) -> list[dict[str, Any]]:
    answer = native.respond("GET", "", "/export.json", {"Cookie": "lang=pl"})
    found: list[dict[str, Any]] = json.loads(answer.get_data())["sheets"]
    return found


def _peak_megabytes(context: BrowserContext) -> float:
    """Resident, of the process that holds the tab and its workers."""
    statuses = [Path(f"/proc/{process}/status").read_text() for process in browser.renderers(context)]
    return max(int(size) for status in statuses for size in re.findall(r"VmHWM:\s*(\d+)", status)) * 1024 / 1e6


def _processor_seconds(context: BrowserContext) -> float:
    return float(sum(process["cpuTime"] for process in browser.processes(context)))


def _native_processor_seconds() -> float:
    """Of this process, and of its children that have ended."""
    return sum(os.times()[:4])


def _timed(work: Callable[[], object], clock: Callable[[], float]) -> Seconds:
    used, began = clock(), time.perf_counter()
    work()
    return Seconds(time.perf_counter() - began, clock() - used)


def _report(what: str, theirs: list[Seconds], ours: list[Seconds]) -> None:
    for kind in Seconds._fields:
        there, here = (statistics.median(getattr(each, kind) for each in runs) for runs in (theirs, ours))
        report(f"{what}, {kind} time", here, f"s, {here / there:.1f} times the native {there:.2f} s")


def _to_verdict(page: Page, photo: Path, address: str | None = None) -> None:
    """With an address, the app is opened first, and the photo is taken at once."""
    if address:
        page.goto(address)
    (page if address else browser.app(page)).locator("input[capture]").set_input_files(photo)
    browser.app(page).locator(".verdict").first.wait_for()


def _time_photos(context: BrowserContext, address: str, photos: list[Path], native: Bridge) -> None:
    """In turns, so that both meet the same load. The first photo warms both up."""
    page, theirs, ours = browser.open_app(context, address), [], []
    for photo in photos:
        theirs.append(_timed(partial(read_natively, native, photo), _native_processor_seconds))
        browser.go(page, "/")
        ours.append(_timed(partial(_to_verdict, page, photo), partial(_processor_seconds, context)))
    _report("a 12 MP photo to its verdict", theirs[1:], ours[1:])


def _time_starts(playwright: Playwright, profile: Path, address: str, photos: list[Path]) -> None:
    theirs, ours = [], []
    for photo in photos:
        theirs.append(_timed(partial(measure, "read", photo), _native_processor_seconds))
        with browser.chromium(playwright, profile) as context:
            start = partial(_to_verdict, context.new_page(), photo, address)
            ours.append(_timed(start, partial(_processor_seconds, context)))
    _report("from a cold start to the first verdict", theirs, ours)


def _large_backup(archive: Archive, photo: Path, count: int, target: Path) -> Path:
    """Simulated sheets, each with a 12 MP file of its own."""
    like, content = archive.get(1).reading, photo.read_bytes()
    for number in range(len(archive.sheets()), count):
        target.write_bytes(content + b"%d" % number)
        shot = simulated_photo(number, like)
        with archive.keeping(target, name := content_name(target)) as store:
            day = FIRST_DAY + datetime.timedelta(days=number)
            importing.new_sheet(store, replace(shot, file=name), {"date": day.isoformat()})
    with target.open("wb") as file:
        file.writelines(backup.packed(archive.folder, backup.rows_of(archive.folder)))
    return target


def _use_for_an_evening(context: BrowserContext, address: str, photos: list[Path], scratch: Path) -> None:
    page = browser.open_app(context, address)
    for photo in photos:
        browser.read(page, photo)
    for path in ("/sheets", "/standings"):
        browser.go(page, path)
    browser.save_file(page, "a[href*='export.pdf']", scratch)
    report("peak memory: three photos, the lists and a PDF", _peak_megabytes(context), "MB")
    browser.go(page, "/backup")
    size = browser.save_file(page, "a[download]", scratch).stat().st_size
    report(f"... and then a backup of {size / 1e6:.0f} MB", _peak_megabytes(context), "MB")


def _compare(context: BrowserContext, address: str, photos: list[Path], native: Bridge) -> None:
    page = browser.open_app(context, address)
    for photo in photos:
        read_natively(native, photo)
        browser.read(page, photo)
    ours, theirs = (
        {sheet["source"]: sheet for sheet in each} for each in (browser.sheets(page), native_sheets(native))
    )
    print(f"Of {len(photos)} photos, the app made {len(ours)} sheets, and the native reader {len(theirs)}.")
    for field in ("games", "games_by_rules", "verdict", "findings"):
        others = [name for name, sheet in theirs.items() if ours.get(name, {}).get(field) != sheet[field]]
        report(f"sheets with equal {field}", len(theirs) - len(others), f"of {len(theirs)} {' '.join(others)}")


def main(
    sources: Annotated[list[Path] | None, typer.Argument()] = None,
    count: int = 6,
    sheets: int = 200,
    compare: Annotated[bool, typer.Option(help="Time nothing: compare the results for all the photos.")] = False,
) -> None:
    os.environ["SHEETREADER_TESSERACT"] = ""
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright, browser.hosted(build.SITE) as address:
        scratch = Path(name)
        native, profile = Bridge(scratch / "archive"), scratch / "profile"
        if compare:
            photos = [path for source in sources or [SAMPLES] for path in sorted(source.glob("*.jpg"))]
            with browser.chromium(playwright, profile) as context:
                return _compare(context, address, photos, native)
        report("the download", build.size_of(build.SITE) / 1e6, "MB")
        photos = phone_photos(sources, count + 2 * STARTS, scratch / "photos")
        with browser.chromium(playwright, profile) as context:
            _time_photos(context, address, photos[:count], native)
        _time_starts(playwright, profile, address, photos[count:-STARTS])
        large = _large_backup(native.site.archive, photos[0], sheets, scratch / "large.zip")
        with browser.chromium(playwright, profile) as context:
            browser.restore(browser.open_app(context, address), large)
            report(f"peak memory: restoring {sheets} sheets", _peak_megabytes(context), "MB")
        with browser.chromium(playwright, profile) as context:
            _use_for_an_evening(context, address, photos[-STARTS:], scratch)


if __name__ == "__main__":
    typer.run(main)
