"""Home and a sheet's page, as they look at the card table."""

import io
import threading

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from sheetreader.archive import importing
from sheetreader.reports import verdict
from sheetreader.system import desktop
from sheetreader.system.host import host
from sheetreader.web import uploads
from tests.support.browser import fits_the_phone, served, tap, unfold
from tests.support.club import play, results, rows
from tests.support.evenings import texts
from tests.support.helpers import checked, put, reading, save
from training.pages import Script, filled, own_form, photographed

FIVE_DEALS = ["22||0|72||2", "66||0|28||2", "66||2|17||0", "68||0|31||2", "31||0|75||2"]  # 2:8 for a true 6:4


def test_the_true_score_comes_first_and_each_mistake_shows_its_ink(phone, site, tmp_path):
    script = Script([[*row.split("|"), ""] for row in FIVE_DEALS])
    phone.goto(site)
    phone.locator("input[capture]").set_input_files(save(photographed(filled(own_form(), script)), tmp_path / "a.jpg"))
    expect(phone.locator(".board tbody td")).to_have_text(["6", "4", "2:8"])
    expect(phone.locator(".board")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".slip h2")).to_contain_text(["Wiersz 2", "Wiersz 4"])
    fits_the_phone(phone)
    assert phone.locator(".slip img").evaluate_all("all => all.map(each => each.naturalWidth > 360)") == [True, True]
    assert phone.evaluate("document.documentElement.scrollHeight") <= 3 * phone.viewport_size["height"]

    expect(phone.get_by_text("To mniej niż 33").first).to_be_hidden()
    unfold(phone, "Dlaczego?")
    expect(phone.get_by_text("To mniej niż 33").first).to_be_visible()

    tap(phone, "Wyślij wynik rodzinie", "link")
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Zapisz obrazek").tap()
    picture = Image.open(io.BytesIO(download.value.path().read_bytes()))
    assert picture.format == "JPEG" and picture.height > 900


def test_a_mistake_is_put_right_or_left_and_that_is_undone(phone, archive, site):
    put(archive, reading(FIVE_DEALS, names=("Staś", "Dziadek")))
    phone.goto(f"{site}/sheets/1")
    with phone.expect_navigation():
        phone.get_by_role("button", name="Popraw").first.dblclick()
    tap(phone, "Zostaw")
    expect(phone.locator(".decided b")).to_have_text(["Wiersz 2: poprawione", "Wiersz 4: zostaje tak, jak jest"])
    fits_the_phone(phone)
    assert results(archive) == {"Staś": (0, 0, 4), "Dziadek": (0, 0, 6)}
    assert texts(archive.get(1)) == [row.split("|") for row in FIVE_DEALS]
    tap(phone, "Cofnij")
    expect(phone.locator(".slip h2")).to_contain_text(["Wiersz 2"])
    assert results(archive) == {"Staś": (0, 1, 2), "Dziadek": (1, 0, 8)}


def test_a_misreading_is_corrected_from_its_card(phone, archive, site):
    put(archive, reading(["70||1|31||"]))
    phone.goto(f"{site}/sheets/1")
    tap(phone, "Napisano co innego", "link")
    phone.get_by_label("oczka, Zosia").fill("37")
    tap(phone, "Zapisz", exact=True)
    expect(phone.locator("h1")).to_contain_text("Wszystko się zgadza")


def test_a_wrong_sum_is_added_step_by_step():
    (card,) = verdict.mistakes(checked(["21+14+20+13=70||1|40||"]), {}, "pl")
    assert card.sentences == ["Te liczby dają 68, a nie 70."]
    assert card.reasons == ["21 + 14 = 35", "35 + 20 = 55", "55 + 13 = 68"]


def test_a_wrong_razem_is_added_game_by_game():
    (card,) = verdict.mistakes(checked(rows(1, "3:0 0:1 2:0 2:0 0:2 1:0"), ("6", "3"), (0, 0)), {}, "en")
    assert card.reasons[:3] == ["Dziadek, game 1: 3 + 2 + 2 = 7", "Dziadek, game 2: 1", "Dziadek, in all: 7 + 1 = 8"]


def test_home_says_how_two_players_stand_and_nothing_of_seasons(phone, archive, site):
    for points in ("3:0 2:0 2:0", "0:3 0:2 0:2", "3:0 3:0 1:0"):
        play(archive, points, ("Dziadek", "Staś"))
    phone.goto(site)
    expect(phone.locator(".duel")).to_have_text("Dziadek 2 : 1 Staś")
    assert phone.locator(".duel span").evaluate_all("all => all.map(each => each.offsetHeight < 30)") == [True, True]
    expect(phone.locator(".huge")).to_be_in_viewport(ratio=1)
    expect(phone.locator("main")).not_to_contain_text("sezon")


def test_a_pile_is_photographed_while_its_first_photo_is_read(phone, archive, tmp_path, monkeypatch):
    may_finish, seeds = threading.Event(), iter(range(9))

    def read_slowly(*_, **__):
        may_finish.wait()
        return reading(rows(next(seeds), "3:0 0:1 2:0 2:0 1:0 0:2"))

    monkeypatch.setattr(importing, "read_photo", read_slowly)
    monkeypatch.setattr(uploads, "_warm_up", lambda: None)
    monkeypatch.setattr(host, "thread", desktop.in_a_thread)
    with served(archive) as address:
        phone.goto(address)
        try:
            for grey in (100, 150, 200):
                with phone.expect_navigation():
                    photo = save(np.full((90, 60), grey, np.uint8), tmp_path / f"{grey}.jpg")
                    phone.locator("input[capture]").set_input_files(photo)
                expect(phone.locator("h1")).to_have_text("Czytam…")
        finally:
            may_finish.set()
        expect(phone.locator(".filed")).to_have_count(3)
        tap(phone, "100.jpg", "link")
        tap(phone, "Ostatnio wysłane zdjęcia", "link")
        expect(phone.locator(".filed")).to_have_count(3)


@pytest.mark.parametrize("size", ["19px", "38px"])
def test_every_screen_fits_the_phone_also_with_large_text(size, phone, archive, site):
    unsure = ["70", "", {"3": 0.55, "2": 0.45}, "0", "", ""]
    put(archive, reading([*FIVE_DEALS, "70||1|40||", unsure], names=("Bogusława Brzęczyszczykiewicz", "Dziadek")))
    screens = "/ /sheets/1 /review /review/cells /sheets/1/rows/2 /sheets/1/razem /sheets /standings /uploads /seasons"
    for path in screens.split():
        phone.goto(site + path)
        phone.evaluate("size => document.documentElement.style.fontSize = size", size)
        phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        fits_the_phone(phone)
