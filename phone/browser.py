"""Serves a site as a host that sets no headers, and opens it in Chromium at phone size: for tests and the benchmark."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, FrameLocator, Page, Playwright

PATIENCE_MS = 120_000
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def hosted(site: Path, port: int = 0, handler: type[Files] = Files) -> Iterator[str]:
    """Under a prefix: the names of its folder and of the one above."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(handler, directory=str(site.parents[1]))) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.parent.name}/{site.name}/"
        finally:
            server.shutdown()


@contextmanager
def chromium(playwright: Playwright, profile: Path, locale: str = "pl-PL") -> Iterator[BrowserContext]:
    with playwright.chromium.launch_persistent_context(
        profile,
        executable_path=os.environ.get("SHEETREADER_BROWSER") or shutil.which("chromium"),
        args=QUIET,
        viewport={"width": 360, "height": 740},
        is_mobile=True,
        has_touch=True,
        locale=locale,
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context


def app(page: Page) -> FrameLocator:
    """The product's own pages."""
    return page.frame_locator("iframe")


def photograph(page: Page, photo: Path) -> None:
    app(page).locator("input[capture]").first.set_input_files(photo)


def processes(context: BrowserContext) -> Any:
    assert context.browser
    return context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]


def renderers(context: BrowserContext) -> list[int]:
    """The ids of the processes that hold this browser's tabs and workers."""
    return [process["id"] for process in processes(context) if process["type"] == "renderer"]


def kill_tabs(context: BrowserContext) -> None:
    for process in renderers(context):
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)


def open_app(context: BrowserContext, address: str) -> Page:
    page = context.new_page()
    page.goto(address)
    app(page).locator("nav").wait_for()
    return page


def go(page: Page, path: str) -> None:
    """To one of the product's pages."""
    frame = page.main_frame.child_frames[0]
    frame.goto(f"{page.url}app{path}")


def read(page: Page, photo: Path) -> None:
    """From the first page to the photo's verdict, or its refusal."""
    go(page, "/")
    photograph(page, photo)
    app(page).locator(".verdict, #results .card").first.wait_for()


def sheets(page: Page) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = page.evaluate("fetch('app/export.json').then((answer) => answer.json())")["sheets"]
    return found


def save_file(page: Page, link: str, folder: Path) -> Path:
    """Taps a link to a file, and saves what is offered."""
    app(page).locator(link).first.tap()
    with page.expect_download() as saved:
        page.locator("#save").tap()
    saved.value.save_as(path := folder / saved.value.suggested_filename)
    return path


def restore(page: Page, backup: Path) -> None:
    go(page, "/backup")
    app(page).locator("input[name=backup]").set_input_files(backup)
    app(page).locator("form[action$=join] ~ form button").tap()
    app(page).locator(".verdict.ok").wait_for(timeout=10 * PATIENCE_MS)


def install(playwright: Playwright, profile: Path, address: str) -> None:
    """A first visit, which ends once the app is stored."""
    with chromium(playwright, profile) as context:
        (page := context.new_page()).goto(address)
        page.wait_for_function("() => navigator.serviceWorker.controller")
