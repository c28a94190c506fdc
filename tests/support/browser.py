"""The page in a real browser."""

import re
import subprocess
from contextlib import contextmanager

from tests.support.helpers import COMMAND, ROOT

SMALL_TARGETS = """[...document.querySelectorAll("a, button, input:not([type=hidden]), select")]
    .filter(e => { const box = e.getBoundingClientRect(); return box.width && Math.min(box.width, box.height) < 44 })
    .map(e => e.outerHTML)"""


@contextmanager
def server():
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True, cwd=ROOT
    ) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def fits_the_phone(page):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(SMALL_TARGETS) == []
