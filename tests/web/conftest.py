import os
import shutil

import pytest

from tests.support.browser import served

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
PATIENCE = 90_000  # milliseconds; the machine may be busy


@pytest.fixture(scope="module")
def browser():
    """None if there is none."""
    from playwright.sync_api import expect, sync_playwright

    program = os.environ.get("SHEETREADER_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        yield None
        return
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        expect.set_options(timeout=PATIENCE)
        yield launched


@pytest.fixture
def phone(browser, leave_out):
    if browser is None:
        leave_out("the tests of the web page in a browser, because no Chromium is installed")
    screen, errors = {"width": 360, "height": 740}, []
    with browser.new_context(viewport=screen, is_mobile=True, has_touch=True, locale="pl-PL") as context:
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda failure: errors.append(failure.error))
        yield context.new_page()
    assert errors == []


@pytest.fixture
def site(archive):
    """The address of the page."""
    with served(archive) as address:
        yield address
