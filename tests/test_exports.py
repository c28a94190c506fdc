import csv
import datetime
import io
import json
import re

import numpy as np
import openpyxl
import pypdfium2
import pytest

from sheetreader.export import Season, writer
from sheetreader.output.blank import draw_blank
from sheetreader.photo.pages import Page
from sheetreader.season import intake
from sheetreader.season.library import Archive
from tests.helpers import SAMPLES
from training import confirmed


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("archive"))
    list(intake.import_pages(archive, [(Page(SAMPLES / "mistake.jpg"), {})]))
    archive.correct([1], {"name.1": "=1+1", "name.2": "<b>Żaneta", "date": "1.1.2026", "3.oczka.1": "71"})
    return lambda ending: writer(ending)(Season(archive, None, "written", "pl"))


def test_csv_suits_polish_excel(exported):
    content = exported(".CSV")
    assert content.startswith(b"\xef\xbb\xbfKartka;")
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=";"))
    assert len(rows) == 10
    assert rows[3][:13] == ["1", "2026-01-01", "", "'=1+1", "<b>Żaneta", "1", "3", "71", "", "1", "28", "", "0"]


def test_xlsx_holds_no_formula(exported):
    deals, games, standings = book = openpyxl.load_workbook(io.BytesIO(exported(".xlsx"))).worksheets
    assert (deals["B2"].value, deals["D2"].value, standings["A2"].value) == (
        datetime.datetime(2026, 1, 1),
        "=1+1",
        "=1+1",
    )
    assert [cell.value for cell in games[2]][-3:] == [7, 1, "=1+1"]
    assert all(cell.data_type != "f" for page in book for row in page.iter_rows() for cell in row)


def test_json_holds_sheets_and_standings(exported):
    data = json.loads(exported(".json"))
    assert data["sheets"][0]["players"] == ["=1+1", "<b>Żaneta"]
    assert [each["pkt"] for each in data["standings"]] == [10, 4]


def test_the_album_stands_alone_and_escapes_names(exported):
    album = exported(".html").decode()
    assert "&lt;b&gt;Żaneta" in album and "<b>Żaneta" not in album and "<polyline" in album
    assert [link[:15] for link in re.findall(r'(?:src|href)="([^"]*)', album)] == ["data:image/jpeg"]


def test_confirmed_cells_come_as_training_takes_them(exported, tmp_path):
    (tmp_path / "cells.npz").write_bytes(exported(".npz"))
    assert [sample.texts for sample in confirmed.samples(tmp_path / "cells.npz")] == [["71"]]


@pytest.mark.parametrize("colour", [True, False])
def test_the_blank_sheet_is_vector_a4_with_its_fonts(colour):
    pdf = draw_blank("pl", colour)[0]
    (page,) = pypdfium2.PdfDocument(pdf)
    assert page.get_size() == pytest.approx((595.3, 841.9), abs=0.1)
    text = page.get_textpage().get_text_bounded()
    assert all(words in text for words in ("Nasze zasady domowe", "dziewiątki", "Razem", "♠", "oczka"))
    assert b"/FontFile2" in pdf and b"/Subtype /Image" not in pdf
    assert np.ptp(np.asarray(page.render(rev_byteorder=True).to_pil().convert("RGB")), axis=2).any() == colour
