import os
import shutil

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")


@pytest.fixture
def phone(leave_out):
    from playwright.sync_api import expect, sync_playwright

    program = os.environ.get("SHEETREADER_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        leave_out("the test of the web page in a browser, because no Chromium is installed")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        expect.set_options(timeout=60_000)
        yield browser.new_page(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True, locale="pl-PL")
