"""A club's secretary runs two seasons from an empty archive, on a phone and with no terminal."""

import pypdfium2
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.support.browser import fits_the_phone, server
from tests.support.helpers import SAMPLES


def taken_on(sample, day, folder):
    """A sample as a camera would have stored it on that day."""
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{day} 19:30:00"
    with Image.open(SAMPLES / sample) as picture:
        picture.save(folder / sample, quality=95, exif=exif)
    return folder / sample


class Secretary:
    def __init__(self, page):
        self.page = page

    def tap(self, role, name, inside="main"):
        with self.page.expect_navigation():
            self.page.locator(inside).get_by_role(role, name=name).first.tap()
        fits_the_phone(self.page)

    def go_to(self, name):
        self.tap("link", name, "footer" if name == "Sezony" else "nav")

    def sees(self, text, inside="main"):
        expect(self.page.locator(inside).first).to_contain_text(text)

    def start_season(self, name):
        self.go_to("Sezony")
        self.page.get_by_label("Nazwa sezonu").fill(name)
        self.tap("button", "Zacznij sezon")

    def photograph(self, path, season):
        self.go_to("Start")
        self.sees(f"Zdjęcia trafią do sezonu {season}")
        self.page.locator("input[capture]").set_input_files(path)
        expect(self.page.locator(".in-season")).to_be_visible()
        fits_the_phone(self.page)

    def choose_season(self, name):
        with self.page.expect_navigation():
            self.page.locator("select[name=season]").select_option(name)


def test_two_seasons_from_an_empty_archive_to_the_printed_table(phone, tmp_path):
    winter, spring = taken_on("mistake.jpg", "2026:01:10", tmp_path), taken_on("totals.jpg", "2026:04:04", tmp_path)
    secretary = Secretary(phone)
    with server() as address:
        phone.goto(address)
        secretary.start_season("Zima")
        secretary.tap("link", "Gracze")
        for name in ("Dziadek", "Zosia"):
            phone.get_by_label("Imię lub nazwisko").fill(name)
            secretary.tap("button", "Dodaj")
        secretary.photograph(winter, "Zima")
        secretary.sees("Kartka 1 · Zima", ".in-season")
        secretary.tap("button", "10.01.2026 (dzień zdjęcia)")
        secretary.sees("10.01.2026 · Zima", ".in-season")

        secretary.photograph(spring, "Zima")  # the new season was forgotten
        secretary.start_season("Wiosna")
        secretary.go_to("Kartki")
        secretary.choose_season("Zima")
        secretary.tap("button", "Wpisz im dni zdjęć (1)")
        secretary.tap("link", "Przenieś wiele kartek")
        phone.locator(".evening", has_text="4 kwietnia").get_by_role("checkbox").check()
        phone.get_by_label("Do sezonu").select_option("Wiosna")
        secretary.tap("button", "Przenieś")
        expect(phone.locator(".evening h2")).to_have_text(["sobota, 10 stycznia 2026"])

        secretary.go_to("Sezony")
        old = phone.locator(".season", has_text="Zima")
        old.locator("summary").tap()
        old.get_by_label("Nowa nazwa").fill("Zima 2025/26")
        secretary.tap("button", "Zmień nazwę")
        old.locator("summary").tap()
        secretary.tap("button", "Zamknij sezon")
    with server() as address:
        phone.goto(address)
        secretary.photograph(winter, "Wiosna")
        secretary.sees("Zima 2025/26", ".in-season summary")
        secretary.go_to("Ranking")
        secretary.sees("Wiosna", "h1")
        secretary.choose_season("Zima 2025/26")
        secretary.sees("Tabela końcowa")
        secretary.tap("link", "Zosia")
        secretary.sees("Miejsce 2 z 2")
        phone.go_back()
        with phone.expect_download() as download:
            phone.get_by_role("link", name="Tabela do druku").tap()
        assert download.value.suggested_filename == "Zima 2025-26.pdf"
        (page,) = pypdfium2.PdfDocument(download.value.path().read_bytes())
    printed = page.get_textpage().get_text_bounded()
    assert all(line in printed for line in ("Zima 2025/26", "1 Dziadek 1 1 0 100% 10", "2 Zosia 1 0 1 0% 4"))
