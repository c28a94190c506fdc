"""An evening with the page, in a real browser at phone size."""

import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from sheetreader import read_sheet
from tests.support.browser import fits_the_phone, press, server, tap, type_fields, unfold
from tests.support.evenings import shot, texts, with_cell, written
from tests.support.helpers import SAMPLES, put, save, truth, values
from training.pages import PER_MM, evening, filled, own_form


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
    with server() as address:
        phone.goto(address)
        fits_the_phone(phone)
        phone.locator("input[capture]").set_input_files(save(pixels, tmp_path / "photo.jpg"))
        expect(phone.locator(".slip")).to_contain_text("Dziadek zdobywa 2 punkty, a zapisano 1:0.")
        fits_the_phone(phone)
        sheet = phone.url.split("?")[0].removeprefix(address)

        phone.get_by_role("link", name="Odpowiedz na pytania").tap()
        expect(phone.locator(".question")).to_contain_text("Wiersz 5")
        fits_the_phone(phone)
        phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        press(phone, "clear", "4", "4")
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


def type_row(page, row, names):
    type_fields(page, row[:6])
    if closer := re.search(r"Z (\w)", row[6]):
        page.get_by_label("Kto zamknął?").select_option(str([name[0] for name in names].index(closer[1]) + 1))


def on_the_first_screen(page, name):
    box = page.get_by_role("button", name=name).first.bounding_box()
    return page.evaluate("scrollY") == 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def photograph(page, address, pixels, tmp_path):
    page.goto(address)
    page.locator("input[capture]").set_input_files(save(pixels, tmp_path / "photo.jpg"))
    expect(page.locator(".verdict")).to_be_visible()


def test_a_sheet_whose_bottom_is_cut_off_is_mended(phone, archive, tmp_path):
    script, form = evening(4, 16), own_form()
    flat = filled(form, script)
    with server() as address:
        photograph(phone, address, flat[: int((form.rows[13][0] + 1) * PER_MM)], tmp_path)
        expect(phone.locator(".verdict.ok")).to_have_count(0)
        tap(phone, "Dopisz brakujące wiersze", "link")
        expect(phone.locator("h1")).to_have_text("Wiersz 14")
        fits_the_phone(phone)
        for row in script.rows[13:]:
            type_row(phone, row, script.names)
            tap(phone, "Zapisz i dalej")
        tap(phone, "Wpisz Razem")
        type_fields(phone, script.razem)
        tap(phone, "Zapisz", exact=True)
        expect(phone.locator(".verdict.mistakes")).to_have_count(0)
    sheet = archive.get(1).sheet
    assert (values(sheet), sheet.complete) == (truth(script), True)


def test_a_row_that_is_lost_in_a_fold_is_inserted(phone, archive, site):
    rows = written(4, 8)
    put(archive, shot(rows, fold=6))
    phone.goto(f"{site}/sheets/1")
    tap(phone, "Wiersz 5: wpisz", "link")
    unfold(phone, "Więcej o tym wierszu")
    tap(phone, "Wstaw wiersz niżej")
    type_fields(phone, rows[5])
    tap(phone, "Zapisz", exact=True)
    expect(phone.locator("#row-6")).to_be_in_viewport()
    assert texts(archive.get(1)) == [
        [text.replace("-", "") if at == 5 else text for text in row] for at, row in enumerate(rows)
    ]


def test_a_whole_sheet_is_typed_in(phone, archive):
    script = evening(2, 7, names=("Bogusława Brzęczyszczykiewicz-Kowalska", "Zosia"))
    with server() as address:
        phone.goto(address)
        tap(phone, "Wpisz kartkę bez zdjęcia", "link")
        for side, name in zip(("Po lewej", "Po prawej"), script.names, strict=True):
            phone.get_by_label(side).fill(name)
        with phone.expect_navigation():
            phone.get_by_role("button", name="Dalej").dblclick()
        fits_the_phone(phone)
        assert on_the_first_screen(phone, "Zapisz")
        for row in script.rows:
            type_row(phone, row, script.names)
            tap(phone, "Zapisz i dalej")
        tap(phone, "Wpisz Razem")
        type_fields(phone, script.razem)
        tap(phone, "Zapisz", exact=True)
        expect(phone.locator("h1")).to_contain_text("Wszystko się zgadza")
        fits_the_phone(phone)
    assert [values(archive.get(each.id).sheet) for each in archive.sheets()] == [truth(script)]


def test_the_keypad_edits_one_number_and_the_page_outlasts_the_server(phone, archive):
    put(archive, shot(with_cell(written(1, 14), 13, 0, "14+21+5")))
    field = phone.locator("#text")
    with server() as address:
        phone.goto(f"{address}sheets/1/edit/13.oczka.1")
        assert on_the_first_screen(phone, "Zapisz")
        press(phone, "+", "7")
        expect(field).to_have_value("14+21+5+7")
        phone.get_by_role("button", name="Zmień liczbę 21").tap()
        press(phone, "1", "3", "erase", "2")
        expect(field).to_have_value("14+12+5+7")
        tap(phone, "Zapisz", exact=True)
        expect(phone.locator("#row-13")).to_be_in_viewport()
        expect(phone.locator(".toast")).to_be_in_viewport()
        assert texts(archive.get(1))[12][0] == "14+12+5+7"
        with phone.expect_navigation():
            phone.locator(".toast button").dblclick()
        phone.goto(f"{address}sheets/1/edit/13.oczka.1")
        expect(field).to_have_value("14+21+5")
        press(phone, "erase", "6")
    expect(phone.get_by_role("alert")).to_contain_text("Nie ma połączenia z komputerem")
    phone.get_by_role("button", name="Zapisz").tap()
    expect(field).to_have_value("14+21+6")


def test_the_corners_have_a_magnifier_and_stay_where_they_were_put(phone, tmp_path):
    with server() as address:
        phone.goto(address)
        phone.locator("input[capture]").set_input_files(save(np.full((1200, 900), 200, np.uint8), tmp_path / "a.jpg"))
        tap(phone, "Wskaż tabelę", "link")
        handle = phone.get_by_role("button", name="Róg 1")
        phone.wait_for_load_state("load")
        handle.hover()
        place = handle.bounding_box()
        phone.mouse.down()
        phone.mouse.move(place["x"] + place["width"] + 10, place["y"] + place["height"] + 10)
        expect(phone.locator(".magnifier")).to_be_visible()
        phone.mouse.up()
        put_at = float(phone.locator("[name=x0]").input_value())
        tap(phone, "Czytaj")
        tap(phone, "Wskaż tabelę", "link")
        assert put_at > 0.2
        assert float(phone.locator("[name=x0]").input_value()) == pytest.approx(put_at, abs=1e-4)
