"""The page in a real browser."""

import re
import subprocess
import threading
from contextlib import contextmanager

from werkzeug.serving import make_server

from sheetreader.web.app import create_app
from sheetreader.web.guard import Guard
from tests.support.helpers import COMMAND, ROOT

SMALL_TARGETS = """[...document.querySelectorAll("a, button, summary, input:not([type=hidden]), select")]
    .filter(e => e.checkVisibility())
    .filter(e => { const box = e.getBoundingClientRect(); return box.width && Math.min(box.width, box.height) < 44 })
    .map(e => e.outerHTML)"""


@contextmanager
def server(port=0):
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", str(port), "--no-browser"], stdout=subprocess.PIPE, text=True, cwd=ROOT
    ) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def fits_the_phone(page):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(SMALL_TARGETS) == []


@contextmanager
def served(archive):
    """The page in this process, which is quicker to start, and which a test's patches reach."""
    listener = make_server("127.0.0.1", 0, create_app(archive, Guard(archive.folder, False), "pl"), threaded=True)
    threading.Thread(target=listener.serve_forever, args=[0.05]).start()
    try:
        yield f"http://127.0.0.1:{listener.port}"
    finally:
        listener.shutdown()


def tap(page, name, role="button", **how):
    """A button or a link that leads to another page."""
    with page.expect_navigation():
        page.get_by_role(role, name=name, **how).first.tap()


def unfold(page, words):
    page.locator("summary", has_text=words).first.tap()


def press(page, *keys):
    for key in keys:
        page.locator(f".keypad [value='{key}']").tap()


def type_fields(page, cells):
    """By the keypad alone."""
    for text in cells:
        press(page, *text.replace("-", "").replace(" ", ""), "next")
