"""The built app in Chromium, with its server stopped. `.ci/phone` builds it, and names this file to pytest."""

import json
import shutil
import time
from urllib.parse import urlsplit

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.common import phone_photos
from benchmarks.phone import native_sheets, read_natively
from phone import browser, build, opencv
from phone.bridge import Bridge
from phone.browser import app, go, open_app, read, sheets
from sheetreader import read_sheet
from tests.support.helpers import SAMPLES, run, save

FIELDS = ("source", "players", "verdict", "games", "findings")


@pytest.fixture
def installed(playwright, tmp_path):
    """The address of a host that has gone, after one visit."""
    site = shutil.copytree(build.SITE, tmp_path / "any" / "prefix")
    with browser.hosted(site) as address:
        browser.install(playwright, tmp_path / "profile", address)
    return address


@pytest.fixture
def page(playwright, installed, tmp_path):
    with browser.chromium(playwright, tmp_path / "profile") as context:
        yield open_app(context, installed)


def gist(records):
    return [{field: record[field] for field in FIELDS} for record in records]


def after_a_kill(page, address):
    with page.expect_event("crash"):
        browser.kill_tabs(page.context)
    page.close()
    return open_app(page.context, address)


def check_archive(page):
    go(page, "/backup")
    app(page).locator("form[action$=check] button").tap()
    expect(app(page).locator(".verdict.ok")).to_be_visible()
    expect(app(page).locator(".verdict p")).to_have_count(0)


def test_the_samples_are_read_as_natively_and_move_to_the_computer_and_back(page, tmp_path):
    native = Bridge(tmp_path / "native")
    Image.open(SAMPLES / "tricks.jpg").save(png := tmp_path / "tricks.png")
    for photo in (*sorted(SAMPLES.glob("*.jpg")), png):
        read_natively(native, photo)
        read(page, photo)
    assert len(sheets(page)) == 3
    assert gist(sheets(page)) == gist(native_sheets(native))

    go(page, "/standings")
    pdf = pypdfium2.PdfDocument(browser.save_file(page, "a[href*='export.pdf']", tmp_path))
    assert "Dziadek" in pdf[0].get_textpage().get_text_range()
    go(page, "/backup")
    run("restore-backup", browser.save_file(page, "a[download]", tmp_path), check=True)
    run("verify", check=True)
    run("export", exported := tmp_path / "restored.json", "--lang", "pl", check=True)
    assert gist(json.loads(exported.read_bytes())["sheets"]) == gist(sheets(page))

    run("remove", 1, check=True)
    run("backup", theirs := tmp_path / "computer.zip", check=True)
    browser.restore(page, theirs)
    assert sorted(sheet["id"] for sheet in sheets(page)) == [2, 3]


def test_every_page_picture_and_export_is_answered(page):
    read(page, SAMPLES / "mistake.jpg")
    paths = ["", "sheets", "standings", "seasons", "help", "backup", "blank.pdf", "../licences.txt", "sheets/1"]
    paths += [f"export.{ending}" for ending in ("csv", "xlsx", "html")]
    paths += [f"sheets/1/{name}" for name in ("overlay.jpg", "result.jpg", "thumbnail.jpg", "close-up/3.pkt.1")]
    statuses = {path: page.evaluate("async (path) => (await fetch(`app/${path}`)).status", path) for path in paths}
    assert statuses == dict.fromkeys(paths, 200)
    made = page.workers[-1].evaluate("""pyodide.runPython("import cv2; ' '.join(dir(cv2))")""").split()
    assert set(opencv.FUNCTIONS) <= set(made)


def test_an_answer_and_a_correction_survive_a_killed_tab(page, installed, tmp_path):
    pixels = np.array(Image.open(SAMPLES / "mistake.jpg"))
    quad = np.array(read_sheet(SAMPLES / "mistake.jpg").cells["5.oczka.2"].quad)
    left, top, right, bottom = quad[[0, 2]].ravel().astype(int)
    pixels[top + 12 : bottom - 12, left + 35 : right - 80] = 30  # a crumb on the sheet: a sure doubt
    read(page, save(pixels, tmp_path / "photo.jpg"))
    app(page).get_by_role("link", name="Odpowiedz na pytania").tap()
    expect(app(page).locator(".question")).to_contain_text("Wiersz 5")
    app(page).locator("body").evaluate("(body) => body.querySelectorAll('details').forEach((each) => each.open = true)")
    for key in ("clear", "4", "4"):
        app(page).locator(f".keypad [value='{key}']").tap()
    app(page).get_by_role("button", name="Zapisz").tap()
    app(page).locator("td.mistake a").tap()
    app(page).locator(".answers").get_by_role("button", name="2").tap()
    expect(app(page).locator("h1")).to_contain_text("Wszystko się zgadza")
    (sheet,) = sheets(after_a_kill(page, installed))
    assert sheet["corrections"].items() >= {("5.oczka.2", "44"), ("3.pkt.1", "2")}


def test_a_photo_that_was_called_saved_is_read_however_the_tab_ends(page, installed):
    for photo, seconds in zip(sorted(SAMPLES.glob("*.jpg")), (0, 0.3, 1), strict=True):
        browser.photograph(page, photo)
        app(page).locator("[data-poll], .verdict").first.wait_for()
        time.sleep(seconds)
        page = after_a_kill(page, installed) if seconds else open_app(page.context, installed)  # or a second tab
    go(page, "/uploads")
    expect(app(page).locator(".filed")).to_have_count(3)
    check_archive(page)


def test_a_full_quota_refuses_a_photo_and_loses_nothing(page, installed, tmp_path):
    read(page, SAMPLES / "mistake.jpg")
    before, session = sheets(page), page.context.new_cdp_session(page)
    origin = {"origin": urlsplit(installed)._replace(path="").geturl()}
    used = session.send("Storage.getUsageAndQuota", origin)["usage"]
    session.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": used})
    large = phone_photos([SAMPLES], 3, tmp_path / "photos")[1]
    large.write_bytes(large.read_bytes() + bytes(30_000_000))  # more than the browser has granted ahead
    go(page, "/")
    browser.photograph(page, large)
    expect(app(page).locator(".outbox")).to_contain_text("Zwolnij miejsce")
    assert sheets(page) == before
    page = open_app(page.context, installed)
    assert sheets(page) == before
    go(page, "/backup")
    run("restore-backup", browser.save_file(page, "a[download]", tmp_path), check=True)
    session.send("Storage.overrideQuotaForOrigin", origin)
    read(page, SAMPLES / "totals.jpg")
    assert len(sheets(page)) == 2
    check_archive(page)
