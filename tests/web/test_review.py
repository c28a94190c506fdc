"""The one queue of questions, and the grid of cells that change nothing."""

import re
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from sheetreader.archive import importing
from sheetreader.archive.importing import ReadPhoto
from sheetreader.model.address import RuleAddress
from sheetreader.model.reading import Ink
from sheetreader.model.sheet import Settings
from sheetreader.output import pictures
from sheetreader.photo.loading import load
from sheetreader.reader import read_page
from sheetreader.rules.check import check
from tests.support.browser import fits_the_phone, press, tap, type_fields, unfold
from tests.support.client import client_of
from tests.support.club import play, results, rows
from tests.support.helpers import put, reading

TWO_OR_THREE = ["70", "", {"3": 0.55, "2": 0.45}, "0", "", ""]  # either is legal
MINOR = ["71", "", "1", {"41": 0.6, "47": 0.4}, "", ""]


def test_one_tap_for_each_decisive_question_leads_to_the_final_table(phone, archive, site):
    put(archive, reading([TWO_OR_THREE, MINOR]), apart=True)
    put(archive, reading([MINOR]), apart=True)
    put(archive, reading(["66||2|20||", TWO_OR_THREE], names=("Dziadek", None)), apart=True)
    phone.goto(site)
    tap(phone, "Odpowiedz na pytania (3)", "link")
    for left, answer in ((3, "2"), (2, "3"), (1, "Zosia")):
        expect(phone.locator(".heading")).to_contain_text(f"Zostało pytań: {left}")
        fits_the_phone(phone)
        with phone.expect_navigation():
            phone.get_by_role("button", name=answer, exact=True).dblclick()
    expect(phone.locator("h1")).to_contain_text("Tabela jest ostateczna")
    tap(phone, "Tabela wyników", "link")
    expect(phone.locator("main")).not_to_contain_text(re.compile("[Pp]ytania"))
    assert results(archive)["Dziadek"] == (0, 0, 9)


def test_an_answer_is_taken_back_and_a_skipped_question_keeps_the_table_open(phone, archive, site):
    put(archive, reading([TWO_OR_THREE]))
    phone.goto(f"{site}/review")
    tap(phone, "2", exact=True)
    tap(phone, "Cofnij poprzednią odpowiedź")
    assert archive.get(1).said == {}
    tap(phone, "pomiń", "link")
    expect(phone.locator("h1")).to_contain_text("Zostały tylko pominięte pytania")


def test_the_grid_corrects_one_cell_and_confirms_the_rest(phone, archive, site):
    put(archive, reading([MINOR, ["68", "", "1", {"42": 0.6, "47": 0.4}, "", ""]]))
    phone.goto(f"{site}/review")
    tap(phone, "Niewyraźne liczby", "link")
    expect(phone.locator(".crops b")).to_have_text(["41", "42"])
    fits_the_phone(phone)
    tap(phone, "41", "link")
    tap(phone, "47")
    tap(phone, "Wszystkie się zgadzają")
    assert archive.get(1).said == {"1.oczka.2": "47", "2.oczka.2": "42"}


def test_all_correct_does_not_undo_what_was_corrected_meanwhile(archive):
    put(archive, reading([MINOR]))
    archive.correct([1], {"1.oczka.2": "47"})
    client_of(archive).post("/review/cells", data={"cell": "1 1.oczka.2 41"})
    assert archive.get(1).said == {"1.oczka.2": "47"}


def test_a_question_does_not_tell_which_answer_fits(archive):
    client = client_of(archive)
    for points, likelier, fitting in (("1", "31", "37"), ("2", "37", "31")):
        put(archive, reading([["70", "", points, {likelier: 0.9, fitting: 0.1}, "", ""]]), apart=True)
    pages = [client.get(f"/sheets/{sheet}/edit/1.oczka.2").text for sheet in (1, 2)]
    asked = [(re.search("<h1>(.*)</h1>", page)[1], re.findall('<button name="text".*', page)) for page in pages]
    assert asked[0] == asked[1] and len(asked[0][1]) == 2
    assert "primary" not in "".join(asked[0][1])


def test_an_illegible_cell_has_an_empty_field_and_no_guess(phone, archive, site):
    put(archive, reading([["70", "", "1", Ink((("41", 0.02),)), "", ""]]))
    phone.goto(f"{site}/sheets/1/edit/1.oczka.2")
    expect(phone.locator("#text")).to_have_value("")
    expect(phone.get_by_role("button", name="41")).to_have_count(0)
    nothing, field = phone.get_by_role("button", name="nic"), phone.locator("#text")
    assert nothing.bounding_box()["y"] > field.bounding_box()["y"]
    press(phone, "4", "4")
    tap(phone, "Zapisz")
    assert archive.get(1).said == {"1.oczka.2": "44"}


def test_a_possible_duplicate_is_in_the_queue(archive):
    client = client_of(archive)
    play(archive, "3:0 2:0")
    archive.change(importing.new_sheet, ReadPhoto(None, 1, "", reading(["70||1|40||"])), {}, maybe=1)
    assert "Is this the same sheet?" in client.get("/review").text
    assert "The table is final" in client.post("/sheets/2/settle/different?review=1", follow_redirects=True).text


@pytest.mark.parametrize(
    ("razem", "day", "offered"),
    [(("7", "2"), None, True), (("3", "0"), None, False), (("", ""), None, False), (("", ""), "2026-01-10", True)],
)
def test_a_continuation_is_offered_only_where_it_is_likely(razem, day, offered, archive):
    earlier = reading(["70||2|20||", "71||2|21||", "22|||72||2", *["|||||"] * 9])
    put(archive, earlier, {"date": "2026-01-10"})
    play(archive, "3:0", said={"date": day} if day else {}, razem=razem)
    assert ('/sheets/2/edit/continues"><input' in client_of(archive).get("/sheets/2").text.replace("\n", "")) == offered


def test_yes_to_a_start_links_the_sheets_and_the_card_adds_up(phone, archive, site):
    play(archive, "2:0 2:0 0:2")
    play(archive, "3:0", razem=("7", "2"))
    phone.goto(f"{site}/sheets/2")
    tap(phone, "Tak, dalszy ciąg")
    expect(phone.locator(".board tbody")).to_have_text(re.compile(r"7.*2", re.DOTALL))
    expect(phone.locator(".verdict.ok")).to_contain_text("W tym 4:2 z poprzedniej kartki")
    assert (archive.get(2).said, results(archive)["Dziadek"]) == ({"continues": "1"}, (1, 0, 7))


def test_a_question_about_a_rule_shows_its_line_of_the_box(photo):
    picture = Image.fromarray(photo)
    read = read_page(picture)
    lines, sheet = dict(read.rule_quads), check(read, Settings())
    assert {"game_to", "false_call_penalty", "last_trick_bonus"} <= set(lines)
    shown = [
        pictures.close_up(load(picture), sheet, each, RuleAddress("game_to"), "en")
        for each in (read, replace(read, rule_quads=()))
    ]
    assert shown[0].width < 0.4 * shown[1].width and shown[0].height < 0.6 * shown[1].height


def test_a_third_number_typed_into_a_list_confirms_only_that_number(phone, archive, site):
    put(archive, reading([["39", "", "", {"7 12 5 15 21": 0.995, "7 12 15 15 21": 0.005}, "", "1"]]))
    phone.goto(f"{site}/review")
    unfold(phone, "Coś innego")
    press(phone, "6")
    tap(phone, "Zapisz")
    expect(phone.locator("h1")).to_have_text("Co jest napisane w ramce?")
    assert (archive.get(1).sheet.cells["1.oczka.2"].value, archive.get(1).sheet.mistakes) == (61, ())


def test_a_row_that_the_totals_miss_is_put_in_from_its_question(phone, archive, site):
    put(archive, reading(rows(1, "3:0 0:2 3:0 3:0 0:2 3:0 1:0"), ("7, 7", "2, 2")))
    phone.goto(f"{site}/review")
    unfold(phone, "Tak, wstaw")
    fits_the_phone(phone)
    tap(phone, "pod wierszem 3")
    type_fields(phone, ["70", "", "1", "40"])
    tap(phone, "Zapisz", exact=True)
    expect(phone.locator("h1")).to_contain_text("Tabela jest ostateczna")
    assert archive.sheets()[0].games == [[7, 2], [7, 2]]


def test_the_rarer_questions_are_one_short_sentence_too(archive):
    play(archive, "3:0 0:2")
    play(archive, "3:0 1:0", said={"continues": "1"})
    archive.correct([2], {"name.1": "Ala", "name.2": "Ola"})
    put(archive, reading(["70|||20||2", "20||2|70||", "70|||40||1", "40||1|70||", "70|||0||3"]), apart=True)
    pages = [client_of(archive).get(f"/review?only={sheet}").text for sheet in (2, 3)]
    assert [re.search("<h1>(.*)</h1>", page)[1] for page in pages] == [
        "Did the first game begin on another sheet?",
        "Do you keep score in your own way?",
    ]
