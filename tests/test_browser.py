"""An evening with the page, in a real browser at phone size."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from sheetreader import read_sheet
from tests.helpers import COMMAND, ROOT, SAMPLES, save

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
SMALL_TARGETS = """[...document.querySelectorAll("a, button, input:not([type=hidden]), select")]
    .filter(e => { const box = e.getBoundingClientRect(); return box.width && Math.min(box.width, box.height) < 44 })
    .map(e => e.outerHTML)"""


@pytest.fixture
def phone(leave_out):
    program = os.environ.get("SHEETREADER_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        leave_out("the test of the web page in a browser, because no Chromium is installed")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        expect.set_options(timeout=60_000)
        yield browser.new_page(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True, locale="pl-PL")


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


def points_of_the_leader(page):
    page.get_by_role("link", name="Ranking").tap()
    page.wait_for_url("**/standings")
    fits_the_phone(page)
    return page.locator(".league-table td.pkt").first


def test_from_a_photo_to_the_standings(phone, tmp_path):
    pixels = np.array(Image.open(SAMPLES / "mistake.jpg"))
    left, top, right, bottom = (
        np.array(read_sheet(SAMPLES / "mistake.jpg").cells["5.oczka.2"].quad)[[0, 2]].ravel().astype(int)
    )
    pixels[top + 12 : bottom - 12, left + 35 : right - 80] = 30  # a crumb on the sheet: a sure doubt
    errors = []
    phone.on("pageerror", errors.append)
    with server() as address:
        phone.goto(address)
        fits_the_phone(phone)
        phone.locator("input[capture]").set_input_files(save(pixels, tmp_path / "photo.jpg"))
        expect(phone.locator(".verdict")).to_contain_text("Wiersz 3: w pkt jest 1:0")
        fits_the_phone(phone)
        sheet = phone.url.split("?")[0].removeprefix(address)

        phone.locator(".verdict .primary").tap()
        expect(phone.locator("h1")).to_contain_text("Wiersz 5")
        fits_the_phone(phone)
        for key in "44":
            phone.locator(f".keypad button[value='{key}']").tap()
        phone.get_by_role("button", name="Zapisz").tap()
        expect(phone.locator(".verdict")).to_be_visible()
        expect(phone.locator(".deals .doubt")).to_have_count(0)
        expect(points_of_the_leader(phone)).to_have_text("10")

        phone.goto(address + sheet)
        phone.locator("td.mistake a").tap()
        phone.locator(".answers").get_by_role("button", name="2").tap()
        expect(phone.locator("h1")).to_contain_text("Wszystko się zgadza")
        expect(points_of_the_leader(phone)).to_have_text("11")
    with server() as address:
        phone.goto(address + sheet)
        expect(phone.locator("h1")).to_contain_text("Wszystko się zgadza")
        expect(phone.get_by_role("link", name="5, oczka, Zosia: 44", exact=True)).to_have_text("44")
        expect(points_of_the_leader(phone)).to_have_text("11")
    assert errors == []
