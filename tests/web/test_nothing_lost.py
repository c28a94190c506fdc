"""Nothing that is typed or photographed is lost, and the green verdict is earned."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from sheetreader.archive import importing
from sheetreader.model.reading import Name
from sheetreader.photo.pages import Page
from tests.support.browser import press, server, tap, type_fields, unfold
from tests.support.client import client_of
from tests.support.club import play, results, table
from tests.support.evenings import shot, texts, written
from tests.support.helpers import put, reading, save

TO_FIVE, LAST = ["70||3|0||", "68||2|20||"], ["72", "", "2", "25", "", ""]
NAMES = {"name.1": "Dziadek", "name.2": "Staś"}


@pytest.mark.parametrize("button", ["To już koniec? Wpisz Razem", "Wstaw wiersz niżej", "Wstaw wiersz wyżej"])
def test_every_button_of_a_row_saves_it(button, phone, archive, site):
    sheet = importing.type_in(archive, NAMES)
    cells = [f"{role}.{side}" for side in (1, 2) for role in ("oczka", "meld", "pkt")]
    for number, row in enumerate(TO_FIVE, 1):
        archive.correct([sheet], {f"{number}.{cell}": text for cell, text in zip(cells, row.split("|"), strict=True)})
    phone.goto(f"{site}/sheets/1/rows/3")
    type_fields(phone, LAST)
    unfold(phone, "Więcej o tym wierszu")
    tap(phone, button)
    assert [game.pkt for game in archive.get(1).sheet.games] == [(7, 0)]


def test_an_empty_razem_does_not_make_a_cut_off_sheet_green(phone, archive, site):
    put(archive, shot(written(1), cut=(0, 6)))
    phone.goto(f"{site}/sheets/1")
    tap(phone, "Wpisz Razem", "link")
    tap(phone, "Zapisz")
    expect(phone.locator(".problem")).to_contain_text("Wpisz Razem albo")
    tap(phone, "To już wszystko")
    expect(phone.locator("h1")).to_contain_text("Nie wszystko dało się sprawdzić")


def test_a_sheet_typed_beside_its_photo_is_green_only_at_its_end(phone, archive, site, tmp_path):
    importing.type_in(archive, NAMES, Page(save(np.full((90, 60), 200, np.uint8), tmp_path / "a.jpg")))
    phone.goto(f"{site}/sheets/1/rows/1")
    type_fields(phone, LAST)
    tap(phone, "Zapisz", exact=True)
    expect(phone.locator(".verdict.review")).to_be_visible()
    tap(phone, "Wpisz Razem", "link")
    tap(phone, "To już wszystko")
    expect(phone.locator(".verdict.ok")).to_be_visible()


def test_two_phones_on_one_row(phone, archive, site):
    put(archive, reading(["70||1|40||"]))
    second, third = phone.context.new_page(), phone.context.new_page()
    for page, cell, text in (
        (phone, "oczka, Dziadek", "71"),
        (second, "oczka, Zosia", "41"),
        (third, "oczka, Dziadek", "72"),
    ):
        page.goto(f"{site}/sheets/1/rows/1")
        page.get_by_label(cell).fill(text)
    for page in (phone, second, third):
        page.bring_to_front()
        tap(page, "Zapisz", exact=True)
    expect(second.locator(".toast")).to_contain_text("czyjaś poprawka")
    expect(third.locator(".problem")).to_contain_text("oczka, Dziadek: 71")
    assert texts(archive.get(1)) == [["71", "", "1", "41", "", ""]]
    tap(third, "Zapisz", exact=True)
    assert texts(archive.get(1)) == [["72", "", "1", "41", "", ""]]


def test_saving_a_row_confirms_its_cells(phone, archive, site):
    put(archive, reading([["70", "", "1", {"41": 0.6, "47": 0.4}, "", ""]]))
    phone.goto(f"{site}/sheets/1/rows/1")
    tap(phone, "Zapisz", exact=True)
    sheet = archive.get(1).sheet
    assert (sheet.status, all(cell.confirmed for cell in sheet.deals[0].cells)) == ("ok", True)


@pytest.mark.parametrize(("path", "field"), [("/sheets/1/edit/1.oczka.2", "text"), ("/sheets/1/rows/1", "1.oczka.2")])
def test_a_form_that_the_browser_kept_is_saved_each_time(path, field, archive):
    put(archive, reading(["70||1|40||"]))
    client = client_of(archive)
    hidden = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', client.get(path).text))
    for text in ("61", "57", "61", "40"):
        assert "done=saved" in client.post(path, data=hidden | {field: text}).location
        assert texts(archive.get(1))[0][3] == text


def test_after_back_the_same_answer_is_saved_again(phone, archive, site):
    put(archive, reading(["70||1|40||"]))
    phone.goto(f"{site}/sheets/1/edit/1.oczka.2")
    for text in ("61", "57", "61"):
        press(phone, "clear", *text)
        tap(phone, "Zapisz")
        assert texts(archive.get(1))[0][3] == text
        phone.go_back()


def test_a_double_tap_swaps_once_and_keeps_an_unconfirmed_name(phone, archive, site):
    put(archive, replace(reading(["70||1|40||"]), names=(Name(spelling="Kowalski"), Name("Zosia"))))
    phone.goto(f"{site}/sheets/1")
    expect(phone.locator(".board .names th")).to_have_text(["Kowalski?", "Zosia"])
    form = phone.locator("form[action$=swap]")
    for _ in range(2):  # as a browser without scripts sends it
        phone.request.post(site + form.get_attribute("action"), form={"once": form.locator("input").input_value()})
    phone.reload()
    expect(phone.locator(".board .names th")).to_have_text(["Zosia", "Kowalski"])


def test_a_typed_sheet_that_is_left_early_is_not_in_the_standings(phone, archive, site):
    play(archive, "3:0 2:0 2:0")
    phone.goto(f"{site}/new")
    phone.get_by_label("Po lewej").fill("Tata")
    tap(phone, "Dalej")
    tap(phone, "Ranking", "link")
    expect(phone.locator("main")).not_to_contain_text(re.compile("Tata|bez imienia|pytania"))
    assert (table(archive).sheets, set(results(archive))) == (1, {"Dziadek", "Zosia"})


def test_the_box_for_all_shows_its_ticks_and_asks_before_it_replaces_a_day(phone, archive, site):
    for said in ({"date": "2026-01-10"}, {}, {}):
        play(archive, "3:0 2:0 2:0", said=said)
    phone.goto(f"{site}/sheets?move=1")
    everything = phone.get_by_label("Wszystkie z tej listy")
    everything.check()
    expect(phone.locator("[name=sheet]:checked")).to_have_count(3)
    phone.locator("[name=sheet][value='2']").uncheck()
    expect(everything).not_to_be_checked()
    everything.check()
    phone.get_by_label("Albo dzień gry").fill("2026-03-01")
    tap(phone, "Ustaw dzień")
    assert [sheet.date for sheet in archive.sheets()] == [None, None, "2026-01-10"]
    tap(phone, "tylko pozostałym")
    assert [sheet.date for sheet in archive.sheets()] == ["2026-01-10", "2026-03-01", "2026-03-01"]


def test_without_scripts_single_ticks_outrank_the_box_for_all(archive):
    for _ in range(3):
        play(archive, "3:0 2:0 2:0")
    form = {"everything": "1", "shown": "3", "sheet": "2", "action": "date", "day": "2026-03-01"}
    client_of(archive).post("/sheets/move", data=form)
    assert [sheet.id for sheet in archive.sheets() if sheet.date] == [2]


def test_a_photo_that_was_not_sent_outlasts_the_page_and_a_restart(phone, tmp_path):
    with server() as address:
        phone.goto(address)
    phone.locator("input[capture]").set_input_files(save(np.full((90, 60), 200, np.uint8), tmp_path / "stół.jpg"))
    expect(phone.locator(".outbox")).to_contain_text("Czekają w telefonie: 1")
    phone.goto("about:blank")
    with server(urlsplit(address).port):
        phone.goto(address)
        tap(phone, "Zdjęcia dotarły", "link")
        expect(phone.locator("#results h2")).to_have_text("stół.jpg")
        assert phone.evaluate("outbox.stored(store => store.count())") == 0


def test_a_cell_that_is_open_on_a_second_phone_reverts_nothing_unseen(phone, archive, site):
    put(archive, reading(["70||1|40||"]))
    phone.goto(f"{site}/sheets/1/edit/1.oczka.2")
    archive.correct([1], {"1.oczka.2": "44"})
    tap(phone, "Zapisz")
    expect(phone.locator(".problem")).to_contain_text("oczka, Zosia: 44")
    assert texts(archive.get(1))[0][3] == "44"
    tap(phone, "Zapisz")
    assert texts(archive.get(1))[0][3] == "40"
