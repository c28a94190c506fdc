import os
import shutil

import pytest

from phone import build
from sheetreader.texts import LANGUAGES, catalogue


@pytest.fixture
def playwright(leave_out):
    from playwright.sync_api import expect, sync_playwright

    from phone.browser import PATIENCE_MS

    if not (os.environ.get("SHEETREADER_BROWSER") or shutil.which("chromium")):
        leave_out("the tests of the web page in a browser, because no Chromium is installed")
    with sync_playwright() as started:
        expect.set_options(timeout=PATIENCE_MS)
        yield started


@pytest.fixture
def phone_texts(monkeypatch):
    """As the build lays them over the product's."""
    for lang in LANGUAGES:
        for key, text in build.own_texts(lang).items():
            monkeypatch.setitem(catalogue(lang), key, text)
