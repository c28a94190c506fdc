import csv
import datetime
import io
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetreader.archive import importing
from sheetreader.archive.archive import Archive
from sheetreader.errors import InputError
from sheetreader.league import roster
from sheetreader.output.blank import draw_blank
from sheetreader.photo.pages import Page
from tests.support.club import exported, play, rows, table
from tests.support.helpers import SAMPLES, put, reading
from training import confirmed

FORMULA, MARKUP = "=1+1", "<r>Żaneta</r>"


@pytest.fixture(scope="module")
def photographed(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("archive"))
    list(importing.import_pages(archive, [(Page(SAMPLES / "mistake.jpg"), {})]))
    archive.correct([1], {"name.1": FORMULA, "name.2": MARKUP, "date": "1.1.2026", "3.oczka.1": "71"})
    return archive


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


def csv_lines(archive, **selection):
    return list(csv.reader(io.StringIO(exported(archive, ".csv", **selection).decode("utf-8-sig")), delimiter=";"))


def workbook(archive, **selection):
    return openpyxl.load_workbook(io.BytesIO(exported(archive, ".xlsx", **selection)))


def tab(book, title):
    return list(book[title].iter_rows(min_row=2, values_only=True))


def pdf_pages(archive, **selection):
    return list(pypdfium2.PdfDocument(exported(archive, ".pdf", **selection)))


def test_csv_suits_polish_excel(photographed):
    assert exported(photographed, ".CSV").startswith(b"\xef\xbb\xbfKartka;")
    lines = csv_lines(photographed)
    assert len(lines) == 10
    assert lines[3][:13] == ["1", "2026-01-01", "", "'=1+1", MARKUP, "1", "3", "71", "", "1", "28", "", "0"]


@pytest.mark.parametrize(
    ("season", "written"),
    [("2025/26", "2025/26"), ("2025-2026", "2025-2026"), ("2026", "2026"), ("2011/12", "'2011/12"), ("7:3", "'7:3")],
)
def test_only_text_that_excel_would_change_gets_an_apostrophe(archive, season, written):
    play(archive, "1:0", said={"season": season})
    assert csv_lines(archive)[1][2] == written


def test_a_remark_calls_a_player_by_the_name_of_today(archive):
    play(archive, "1:0 1:0(2) 0:1 2:0 0:2")
    archive.change(roster.rename, "Dziadek", "Józef")
    assert "Józef" in csv_lines(archive)[2][-1]


def test_xlsx_opens_on_the_table_ready_to_print_and_holds_names_as_text(photographed):
    book = workbook(photographed)
    first = book.active
    assert book.sheetnames == ["Ranking", "Kto z kim", "Partie", "Rozdania"] and first.title == "Ranking"
    assert (first.page_setup.paperSize, first.sheet_properties.pageSetUpPr.fitToPage) == (9, True)
    assert [cell.value for cell in first[5]][:7] == [1, FORMULA, 1, 1, 0, 1, 10]
    assert tab(book, "Rozdania")[0][1:5] == (datetime.datetime(2026, 1, 1), None, FORMULA, MARKUP)
    assert tab(book, "Partie")[0][7:10] == (7, 1, FORMULA)
    assert all(cell.data_type != "f" for page in book for row in page.iter_rows() for cell in row)


def test_json_holds_sheets_and_standings(photographed):
    data = json.loads(exported(photographed, ".json"))
    assert data["sheets"][0]["players"] == [FORMULA, MARKUP]
    assert [each["pkt"] for each in data["standings"]] == [10, 4]


def test_the_album_stands_alone_and_escapes_names(photographed):
    album = exported(photographed, ".html").decode()
    assert "&lt;r&gt;Żaneta" in album and MARKUP not in album and "<polyline" in album
    assert [link[:15] for link in re.findall(r'(?:src|href)="([^"]*)', album)] == ["data:image/jpeg"]


def test_confirmed_cells_come_as_training_takes_them(photographed, tmp_path):
    (tmp_path / "cells.npz").write_bytes(exported(photographed, ".npz"))
    assert [sample.texts for sample in confirmed.samples(tmp_path / "cells.npz")] == [["71"]]


def test_the_pdf_holds_names_as_text(photographed):
    (page,) = pdf_pages(photographed)
    assert page.get_size() == pytest.approx((595.3, 841.9), abs=0.1)
    assert f"2 {MARKUP} 1 0 1 0% 4" in page.get_textpage().get_text_bounded()


def test_the_pdf_takes_two_pages_at_most_and_shows_every_player_everywhere(archive):
    people = [f"Żółć{letter}{number}" for letter in "abc" for number in range(10)]
    failed_closings = {"1.closed": "2", "2.closed": "2"}
    for count in range(2, 31):
        play(archive, "3:0 2:0 0:1 2:0", people[count - 2 : count], failed_closings)
        if count in (2, 8, 9, 14, 15, 23, 30):
            pages = pdf_pages(archive)
            text = " ".join(page.get_textpage().get_text_bounded() for page in pages)
            assert len(pages) <= (1 if count <= 8 else 2)
            assert all(text.count(name) >= 3 for name in people[:count])  # the table, the cross table, the chart
            assert "Przy remisie" in text and "nieudane: 2 z 2" in text


def text_of(content, ending):
    """As the program that opens such a file finds it."""
    if ending == ".pdf":
        return "".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(content))
    if ending == ".xlsx":
        return repr([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))])
    return repr(json.loads(content)) if ending == ".json" else content.decode()


@pytest.mark.parametrize("ending", [".pdf", ".xlsx", ".csv", ".json", ".html"])
def test_every_export_copes_without_sheets_names_or_a_finished_game(archive, ending):
    assert "sheet" in text_of(exported(archive, ending, lang="en"), ending).lower()
    play(archive, "1:0", names=("Ola 🂡", None))
    assert "Ola" in text_of(exported(archive, ending, lang="en"), ending)


def test_a_sheet_without_confirmed_cells_gives_none_to_train_on(archive):
    play(archive, "1:0")
    assert {len(array) for array in np.load(io.BytesIO(exported(archive, ".npz"))).values()} == {0}


def test_a_continued_game_comes_once_with_all_its_deals(archive):
    play(archive, "2:0 0:1")
    play(archive, "1:0 0:2", ("Zosia", "Dziadek"), {"continues": "1"})
    play(archive, "3:0 0:1", said={"continues": "2"})
    whole, rest = (line[:1] + line[3:] for line in tab(workbook(archive), "Partie"))
    assert whole == (3, "Dziadek", "Zosia", 1, 5, 7, 2, "Dziadek", 0, 0, 1)
    assert rest == (3, "Dziadek", "Zosia", 2, 1, 0, 1, None, 0, 0, 3)


POINTS = st.sampled_from(["1:0", "2:0", "3:0", "0:1", "0:2", "0:3"] * 2 + ["1:0(2)", "0:1(2)", "2:0(3)"])
SHEET = st.fixed_dictionaries(
    {
        "points": st.lists(POINTS, min_size=1, max_size=7).map(" ".join),
        "names": st.sampled_from([("Ala", "Olek"), ("Olek", "Ala"), ("Ala", "Olek"), ("Ewa", "Ala"), (None, "Olek")]),
        "later": st.sampled_from(["", "", "0:3 2:0 0:2 0:2", "1:0(2) 0:1"]),  # what another pair plays below
        "date": st.sampled_from(["", "2026-01-05", "2026-02-05", "2026-03-05"]),
        "beginning": st.sampled_from([{}, {"start": "2 1"}, "continues", "continues"]),
    }
)


def summed(lines):
    """From (players, figure for the left, figure for the right)."""
    total = Counter()
    for players, *figures in lines:
        for name, figure in zip(players, figures, strict=True):
            total[name or None] += int(figure)
    return {name: figure for name, figure in total.items() if name and figure}


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.lists(SHEET, min_size=2, max_size=5), st.sampled_from([None, "2026-02-01"]))
def test_every_export_adds_up_to_the_standings(sheets, since):
    with tempfile.TemporaryDirectory() as folder:
        archive = Archive(Path(folder))
        for seed, sheet in enumerate(sheets):
            written, said = rows(seed, sheet["points"]), {"date": sheet["date"]}
            if sheet["later"]:
                row = len(written) + 1
                written += ["|||||", *rows(seed, sheet["later"])]
                said |= {f"{row}.kind": "players", f"{row}.name.1": "Tata", f"{row}.name.2": "Ewa"}
            number = put(archive, reading(written, names=sheet["names"]), said, apart=seed != 3).id
            try:
                link = sheet["beginning"] == "continues"
                archive.correct([number], {"continues": str(max(number - 1, 1))} if link else sheet["beginning"])
            except InputError:
                continue  # that sheet has no game for this one to continue
        for counting in ("written", "rules"):
            check_sums(archive, {"counting": counting, "since": since})


def check_sums(archive, selection):
    players = table(archive, **selection).players

    def due(figure):
        return {each.player: each.figures[figure] for each in players if each.figures[figure]}

    book = workbook(archive, **selection)
    for deals in (csv_lines(archive, **selection)[1:], tab(book, "Rozdania")):
        assert summed((line[3:5], line[9], line[12]) for line in deals) == due("pkt")
        assert summed((line[3:5], 1, 1) for line in deals) == due("deals")
    games = tab(book, "Partie")
    assert summed((line[3:5], line[7] - line[10], line[8] - line[11]) for line in games) == due("pkt")
    assert summed((line[3:5], line[6], line[6]) for line in games) == due("deals")
    assert summed((line[3:5], bool(line[9]), bool(line[9])) for line in games) == due("games")
    assert summed((line[3:5], line[9] == line[3], line[9] == line[4]) for line in games) == due("games_won")

    lines = [(each.place, each.player, each.games, each.won, each.lost, each.percent, each.pkt) for each in players]
    ranking = tab(book, "Ranking")[3 : 3 + len(lines)]
    assert [(*line[:5], line[6]) for line in ranking] == [(*line[:5], line[6]) for line in lines]
    printed = pdf_pages(archive, **selection)[0].get_textpage().get_text_bounded()
    album = " ".join(re.sub("<[^>]*>", " ", exported(archive, ".html", **selection).decode()).split())
    assert all(" ".join(map(str, line)) in text for line in lines for text in (printed, album))

    data = json.loads(exported(archive, ".json", **selection))
    counted = [sheet for sheet in data["sheets"] if not sheet["duplicate_of"]]
    key = "games" if selection["counting"] == "written" else "games_by_rules"
    games = [(game["players"] or sheet["players"], game["winner"]) for sheet in counted for game in sheet[key]]
    assert summed((pair, winner == 0, winner == 1) for pair, winner in games) == due("games_won")
    assert {each["player"]: each["pkt"] for each in data["standings"] if each["pkt"]} == due("pkt")


@pytest.mark.parametrize("colour", [True, False])
def test_the_blank_sheet_is_vector_a4_with_its_fonts(colour):
    pdf = draw_blank("pl", colour)[0]
    (page,) = pypdfium2.PdfDocument(pdf)
    assert page.get_size() == pytest.approx((595.3, 841.9), abs=0.1)
    text = page.get_textpage().get_text_bounded()
    assert all(words in text for words in ("Nasze zasady domowe", "dziewiątki", "Razem", "oczka"))
    assert b"/FontFile2" in pdf and b"/Subtype /Image" not in pdf
    assert np.ptp(np.asarray(page.render(rev_byteorder=True).to_pil().convert("RGB")), axis=2).any() == colour
