"""Wherever a person gets to, there is a way on."""

import numpy as np
from playwright.sync_api import expect

from sheetreader.archive import importing
from sheetreader.errors import UnreadableError
from sheetreader.league import roster
from tests.support.browser import fits_the_phone, tap, unfold
from tests.support.club import play, results
from tests.support.helpers import save

WON = "3:0 2:0 2:0"


def test_days_that_are_reversed_or_hold_nothing(phone, archive, site):
    play(archive, WON, said={"date": "2026-01-10"})
    phone.goto(f"{site}/standings?from=2026-03-01&until=2026-02-01")
    expect(phone.locator(".problem")).to_contain_text("wypada po ostatnim")
    fits_the_phone(phone)
    tap(phone, "Zamień te dni", "link")
    expect(phone.get_by_label("Od dnia")).to_have_value("2026-02-01")
    tap(phone, "Pokaż wszystkie dni", "link")
    expect(phone.locator(".league-table")).to_contain_text("Dziadek")


def test_a_wrong_merge_is_undone_where_it_shows(phone, archive, site):
    play(archive, WON, ("Staś", "Tomek"))
    archive.change(roster.rename, "Tomek", "Staś")
    phone.goto(f"{site}/review")
    phone.locator("#text").fill("Tomek")
    tap(phone, "Zapisz")
    expect(phone.locator(".problem")).to_contain_text("liczy się teraz jako „Staś”")
    tap(phone, "Tomek i Staś to dwie osoby")
    expect(phone.locator("h1")).to_contain_text("Tabela jest ostateczna")
    assert set(results(archive)) == {"Staś", "Tomek"}


def refuse(*_, **__):
    raise UnreadableError("no_table")


def test_the_tray_is_emptied_at_once_and_leads_back_to_the_pile(phone, site, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "read_photo", refuse)
    photos = [save(np.full((90, 60), grey, np.uint8), tmp_path / f"{grey}.jpg") for grey in (180, 200)]
    phone.goto(site)
    phone.locator("input[multiple]").set_input_files([*photos, photos[0]])
    expect(phone.locator("h1")).to_have_text("Ostatnio wysłane zdjęcia")
    phone.goto(site)
    tap(phone, "Nieodczytane zdjęcia: 2", "link")
    fits_the_phone(phone)
    tap(phone, "Wyrzuć wszystkie")
    expect(phone.locator("main")).to_contain_text("Nic tu nie czeka")
    tap(phone, "Cofnij")
    tap(phone, "Ostatnio wysłane zdjęcia", "link")
    expect(phone.locator("#results h2")).to_have_text(["200.jpg", "180.jpg"])


def test_a_removed_sheet_is_found_from_the_list(phone, archive, site):
    play(archive, WON, said={"season": "Zima"})
    phone.goto(f"{site}/sheets/1")
    unfold(phone, "puste wiersze i inne")
    tap(phone, "Usuń tę kartkę")
    for link in ("Kartki", "Usunięte kartki (1)", "Dziadek"):
        tap(phone, link, "link")
    tap(phone, "Przywróć")
    assert len(archive.sheets()) == 1
