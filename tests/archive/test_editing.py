"""The editor: by the library, by commands and by the page's forms."""

import re

import pytest

from sheetreader.archive import editing, importing, merge_and_undo
from sheetreader.errors import InputError
from tests.support.client import client_of
from tests.support.evenings import ROWS, address, shot, texts, with_hidden_row, written
from tests.support.helpers import SAMPLES, lines, put, run

PAPER = written(1)


def row_form(number, cells):
    return {address(number, place): text for place, text in enumerate(cells)}


def hidden_fields(page):
    return dict(re.findall(r'type="hidden" name="(once|layout)" value="(\w+)"', page.text))


def test_an_inserted_row_moves_the_rows_below_with_their_corrections_and_can_be_undone(archive):
    put(archive, shot(PAPER, fold=4))
    archive.correct([1], {"3.trump": "kier", "4.trump": "pik"})
    assert archive.change(editing.add_row, 1, 4) == 4
    archive.correct([1], row_form(4, PAPER[3]))
    stored = archive.get(1)
    assert (texts(stored), [deal.trump for deal in stored.sheet.deals[2:5]]) == (PAPER, ["hearts", None, "spades"])
    archive.change(merge_and_undo.undo, 1)
    archive.change(merge_and_undo.undo, 1)
    assert (len(archive.get(1).sheet.rows), archive.get(1).said) == (
        ROWS - 1,
        {"3.trump": "hearts", "4.trump": "spades"},
    )


def test_rows_stand_where_they_were_inserted(archive):
    put(archive, shot(PAPER[2:3], cut=(0, 1)))
    for at, row in ((2, 5), (1, 1), (3, 4), (2, 2)):
        archive.change(editing.add_row, 1, at)
        archive.correct([1], row_form(at, PAPER[row - 1]))
    assert texts(archive.get(1)) == PAPER[:5]


def test_the_rest_of_a_cut_off_sheet_is_typed_in_and_only_then_is_it_green(archive):
    put(archive, shot(PAPER, cut=(0, 7)))
    for row in (9, 8, 10):
        archive.correct([1], row_form(row, PAPER[row - 1]))
    assert (texts(archive.get(1)), archive.get(1).sheet.verdict) == (PAPER, "review")
    left, right = archive.get(1).sheet.total
    archive.correct([1], {"razem.pkt.1": str(left), "razem.pkt.2": str(right)})
    assert archive.get(1).sheet.verdict == "ok"


def test_a_top_that_was_typed_in_is_no_longer_missing(archive):
    put(archive, shot(PAPER, cut=(1, ROWS)))
    archive.change(editing.add_row, 1, 1)
    archive.correct([1], row_form(1, PAPER[0]) | {"seen.top_unseen": "typed"})
    assert archive.get(1).sheet.verdict == "ok"


def test_rows_beyond_reason_are_refused(archive):
    put(archive, shot(PAPER))
    for wrong in (lambda: archive.correct([1], {"40.pkt.1": "1"}), lambda: archive.change(editing.add_row, 1, 0)):
        with pytest.raises(InputError):
            wrong()
    sheet = importing.type_in(archive, {})
    archive.correct([sheet], {f"{editing.MOST_ROWS}.pkt.1": "1"})
    with pytest.raises(InputError, match="rows at most"):
        archive.change(editing.add_row, sheet)


def test_swapping_capitals_and_a_dash_for_nothing(archive):
    put(archive, shot(PAPER, names=("dziadek", None)), {"date": "2026-01-02"})
    archive.change(editing.swap_players, 1)
    archive.correct([1], {"name.2": "Dziadek", "date": "-"})
    assert (archive.get(1).sheet.players, archive.get(1).date) == ((None, "Dziadek"), None)


def test_a_sheet_typed_in_by_commands():
    (sheet,) = lines("new", "--players", "Ala", "Ola", "--to", "11")
    assert (sheet["deals"], sheet["photo"], sheet["photos"], sheet["house_rules"]["game_to"]) == ([], None, [], 11)
    run("correct", 1, "1.pkt.1", "2")
    assert [deal["row"] for deal in lines("insert", 1, 1)[0]["deals"]] == [2]
    assert lines("swap", 1)[0]["players"] == ["Ola", "Ala"]
    assert lines("undo", 1)[0]["players"] == ["Ala", "Ola"]
    assert [(photo["number"], photo["shown"]) for photo in lines("photos", 1)] == [(1, True)]
    refused = run("corners", 1, 0, 0, 9, 0, 9, 9, 0, 9)
    assert (refused.returncode, "typed in" in refused.stderr) == (1, True)


def test_a_sheet_typed_in_beside_its_photo_is_read_once_the_table_is_pointed_out(archive):
    assert lines("new", "--photo", SAMPLES / "mistake.jpg")[0]["source"] == "mistake.jpg"
    archive.correct([1], {"3.pkt.1": "2"})
    client = client_of(archive)
    assert client.get("/sheets/1/overlay.jpg").status_code == client.get("/sheets/1/thumbnail.jpg").status_code == 200
    nowhere = {f"{axis}{corner}": 0.5 + corner / 100 for axis in "xy" for corner in range(4)}
    page = client.post("/sheets/1/corners", data=nowhere).text
    assert "four corners" in page and 'name="x3" value="0.53"' in page
    corners = {"x0": 0.1, "y0": 0.2, "x1": 0.9, "y1": 0.2, "x2": 0.9, "y2": 0.85, "x3": 0.1, "y3": 0.85}
    assert client.post("/sheets/1/corners", data=corners).status_code == 303
    assert (len(archive.get(1).sheet.deals), archive.get(1).sheet.total) == (9, (11, 4))
    archive.change(merge_and_undo.undo, 1)
    assert archive.get(1).sheet.total == (2, 0)


@pytest.mark.parametrize(
    ("path", "form"),
    [("/sheets/1/rows", {"at": 2}), ("/sheets/1/swap", {}), ("/new", {}), ("/sheets/1/photos/1/separate", {})],
)
def test_a_form_that_is_sent_twice_acts_once(archive, path, form):
    def state():
        return [archive.get(each.id).history for each in archive.sheets()]

    for _ in range(3):
        put(archive, shot(PAPER))
    client = client_of(archive)
    form |= hidden_fields(client.get("/sheets/1/rows/1"))
    before, first = state(), client.post(path, data=form)
    after, second = state(), client.post(path, data=form)
    assert (first.status_code, second.location, state()) == (303, first.location, after)
    assert after != before


def test_answers_and_undos_that_come_twice_act_once_even_without_their_token(archive):
    put(archive, shot(PAPER))
    put(archive, shot(PAPER, names=("Ola", "Tata")))
    client = client_of(archive)
    for path in ("/sheets/2/settle/different", "/sheets/2/edit/1.trump") * 2:
        assert client.post(path, data={"text": "pik"}).status_code == 303
    undo = re.search(r'action="([^"]*undo[^"]*)"', client.get("/sheets/2").text)[1]
    assert [client.post(undo).status_code for _ in range(2)] == [303, 303]
    assert (archive.get(2).said, archive.get(2).duplicate_of) == ({}, None)


def test_a_form_from_before_the_rows_moved_saves_nothing(archive):
    put(archive, shot(PAPER))
    client = client_of(archive)
    form = hidden_fields(client.get("/sheets/1/edit/5.pkt.1")) | {"text": "3"}
    archive.change(editing.add_row, 1, 2)
    response = client.post("/sheets/1/edit/5.pkt.1", data=form)
    assert (response.status_code, "rows may have moved" in response.text, archive.get(1).said) == (400, True, {})


def test_to_leaf_past_an_unseen_row_says_nothing_of_it(archive):
    put(archive, with_hidden_row(shot(PAPER), 4))
    client = client_of(archive)
    client.post("/sheets/1/rows/4", data=row_form(4, [""] * 6) | {"next": ""})
    assert archive.get(1).said == {}
    assert client.post("/sheets/1/rows/4", data=row_form(4, PAPER[3])).location.endswith("#row-4")
    assert (texts(archive.get(1)), archive.get(1).sheet.verdict) == (PAPER, "ok")
