"""One paper, many photos."""

import random
from dataclasses import replace

import pytest

from sheetreader.archive import editing, importing, merge_and_undo
from sheetreader.errors import ArchiveError
from sheetreader.model.reading import Note
from sheetreader.reports import changes
from tests.support.evenings import (
    ROWS,
    address,
    counted,
    shot,
    texts,
    winner_of,
    with_cell,
    with_hidden_row,
    with_mistake,
    written,
)
from tests.support.helpers import put

PAPER = written(1)
WRONG = with_mistake(PAPER, 3)
PKT = winner_of(PAPER, 3)
STRANGERS = {"names": ("Ola", "Tata")}


def unsure(rows, row, place, other, probability=0.3):
    return with_cell(rows, row, place, {rows[row - 1][place]: 1 - probability, other: probability})


def test_a_mended_sheet_says_what_changed(archive):
    put(archive, shot(WRONG, at=0))
    assert archive.get(1).sheet.status == "mistakes"
    outcome = put(archive, shot(PAPER, at=5))
    stored = archive.get(1)
    assert (outcome.result, stored.sheet.verdict, texts(stored)) == ("updated", "ok", PAPER)
    (line,) = changes.lines(stored.sheet, archive.changes(stored, outcome.replaced), "pl")
    assert line.startswith(f"Wiersz 3: teraz {PAPER[2][PKT]}, było {WRONG[2][PKT]}")


@pytest.mark.parametrize(
    ("first", "second", "wins"),
    [
        (shot(PAPER, at=5), shot(WRONG, at=0), PAPER),  # by the camera's clock
        (shot(WRONG), shot(PAPER), PAPER),  # by arrival
        (shot(PAPER), shot(WRONG, at=0), WRONG),
        (shot(PAPER), shot(PAPER[:5]), PAPER),  # a messenger's copy of an early photo
        (shot(PAPER, at=0), shot(PAPER[:5], at=30), PAPER),  # another phone, whose clock is fast
        (shot(PAPER), shot(with_cell(PAPER, 10, winner_of(PAPER, 10), "")), PAPER),  # before the last point was written
        (shot(with_cell(PAPER, 3, 7 - PKT, "1")), shot(PAPER), PAPER),  # a point that was rubbed out
        (shot(PAPER, at=0), shot(WRONG, at=5, troubles=("blurred",)), PAPER),
        (shot(WRONG, at=5, troubles=("blurred",)), shot(PAPER, at=0), PAPER),
    ],
)
def test_the_later_state_of_the_paper_wins(archive, first, second, wins):
    put(archive, first)
    put(archive, second)
    assert ([each.id for each in archive.sheets()], texts(archive.get(1))) == ([1], wins)


def test_a_cell_that_was_rubbed_out_and_reads_badly_ends_the_accusation(archive):
    put(archive, shot(WRONG, at=0))
    assert put(archive, shot(unsure(PAPER, 3, PKT, WRONG[2][PKT]), at=5)).result == "updated"
    assert archive.get(1).sheet.status != "mistakes"


@pytest.mark.parametrize("order", [1, -1])
def test_what_a_murky_photo_misreads_is_no_new_writing(archive, order):
    smudged = [[{text: 0.9} for text in row] for row in PAPER] + [[{"1": 0.5}, "", "", "", "", ""]] * 2
    for photo in [shot(PAPER), shot(with_cell(smudged, 2, 0, {"111": 0.8}))][::order]:
        put(archive, photo)
    assert texts(archive.get(1)) == PAPER


def test_a_z_written_in_since_is_news(archive):
    put(archive, shot([[*row, Note()] for row in PAPER], at=0))
    assert put(archive, shot([[*row, Note(closed=float(at == 1))] for at, row in enumerate(PAPER)], at=1)).replaced
    assert archive.get(1).sheet.rows[1].closed


def test_of_one_state_the_clearer_wins_and_keeps_the_time_of_the_state(archive):
    murky = with_cell(PAPER, 2, 0, {PAPER[1][0]: 0.5})
    put(archive, shot(murky, at=9))
    assert put(archive, shot(PAPER)).replaced == 1
    assert put(archive, shot(murky, at=10)).replaced is None
    put(archive, shot(WRONG, at=0))
    assert (texts(archive.get(1)), archive.sheets()[0].doubts) == (PAPER, 0)


@pytest.mark.parametrize(("photo", "row"), [(shot(PAPER, cut=(3, ROWS)), 3), (shot(PAPER, fold=2), 5)])
def test_a_correction_follows_its_row(archive, photo, row):
    put(archive, photo)
    archive.correct([1], {f"{row}.trump": "pik", address(row, 0): PAPER[5][0]})
    put(archive, shot(PAPER))
    assert archive.get(1).said == {"6.trump": "spades", address(6, 0): PAPER[5][0]}


def test_a_correction_outlasts_the_same_misreading_and_a_new_one(archive):
    put(archive, shot(with_cell(PAPER[:6], 2, 0, "111"), at=0))
    archive.correct([1], {"2.oczka.1": PAPER[1][0]})
    put(archive, shot(with_cell(PAPER[:8], 2, 0, "111"), at=1))
    assert texts(archive.get(1)) == PAPER[:8]
    put(archive, shot(with_cell(PAPER, 2, 0, {"112": 0.6, "111": 0.3, PAPER[1][0]: 0.05}), at=2))
    assert texts(archive.get(1)) == PAPER


def test_a_correction_yields_to_later_writing_and_holds_again_on_its_own_photo(archive):
    last = winner_of(PAPER, 5)
    put(archive, shot(with_cell(PAPER[:5], 5, last, ""), at=0))
    archive.correct([1], {address(5, last): "", "razem.pkt.1": "", "7.kind": "ignore"})
    put(archive, shot(PAPER, at=30, razem=({"9": 0.7, "4": 0.3}, "")))
    assert (texts(archive.get(1)), archive.get(1).said) == (PAPER, {})
    archive.change(merge_and_undo.choose, 1, 1)
    assert archive.get(1).said == {address(5, last): "", "razem.pkt.1": "", "7.kind": "ignore"}


def test_an_answer_yields_when_the_paper_is_mended_to_what_the_reader_first_thought(archive):
    put(archive, shot(unsure(PAPER, 3, PKT, WRONG[2][PKT]), at=0))
    archive.correct([1], {address(3, PKT): WRONG[2][PKT]})
    assert archive.get(1).sheet.status == "mistakes"
    assert put(archive, shot(PAPER, at=5)).result == "updated"
    assert archive.get(1).sheet.status == "ok"


@pytest.mark.parametrize(("photo", "rows"), [(shot(PAPER, cut=(0, 8)), (9, 10)), (shot(PAPER, fold=4), (4,))])
def test_rows_that_were_typed_in_count_once_when_a_photo_shows_them(archive, photo, rows):
    put(archive, photo)
    for row in rows:
        archive.change(editing.add_row, 1, row)
        archive.correct([1], {address(row, place): text for place, text in enumerate(PAPER[row - 1])})
    assert texts(archive.get(1)) == PAPER
    put(archive, shot(written(1, 12)))
    assert texts(archive.get(1)) == written(1, 12)
    put(archive, shot(written(1, 14), fold=4))
    assert texts(archive.get(1)) == written(1, 14)


@pytest.mark.parametrize(
    "later", [shot(PAPER, 5, cut=(0, 6)), with_hidden_row(shot(PAPER, 5), 7), shot(PAPER, 5, fold=7)]
)
def test_a_later_photo_of_part_of_the_sheet_borrows_the_rest(archive, later):
    put(archive, shot(WRONG, at=0))
    put(archive, later)
    stored = archive.get(1)
    assert (texts(stored), changes.borrowed_rows(stored)[0]) == (PAPER, 7)


def test_a_name_that_one_photo_shows_is_not_lost(archive):
    put(archive, shot(PAPER[:5], at=0))
    put(archive, shot(PAPER, at=9, names=(None, None)))
    assert archive.get(1).sheet.players == ("Dziadek", "Zosia")


@pytest.mark.parametrize(
    ("early", "full"),
    [
        (PAPER[:1], PAPER),
        (written(1, 1, pkt_only=True), written(1, pkt_only=True)),
        (written(1, 6, pkt_only=True), written(1, pkt_only=True)),
        (with_mistake(written(1, pkt_only=True), 2), written(1, pkt_only=True)),
    ],
)
def test_a_sheet_with_little_on_it_counts_once(archive, early, full):
    for seed in range(2, 6):
        put(archive, shot(written(seed), **STRANGERS))
    put(archive, shot(early))
    outcome = put(archive, shot(full))
    assert counted(archive)[0] == 5
    if outcome.result == "possible_duplicate":
        archive.change(merge_and_undo.settle, outcome.id, same=True)
    assert texts(archive.get(5)) == full


def test_different_evenings_are_never_joined_and_seldom_asked_about(archive):
    rng = random.Random(1)
    papers = [written(seed, rng.randint(1, ROWS), pkt_only=seed % 4 == 0) for seed in range(60)]
    assert {put(archive, shot(rows)).result for rows in papers} <= {"added", "possible_duplicate"}
    asked = [(papers[each.id - 1], papers[each.duplicate_of - 1]) for each in archive.sheets() if each.duplicate_of]
    assert [pair for pair in asked if min(map(len, pair)) > 3] == []


@pytest.mark.parametrize(("same", "left"), [(True, 1), (False, 2)])
def test_a_possible_duplicate_waits_for_an_answer_that_can_be_undone(archive, same, left):
    put(archive, shot(PAPER))
    assert put(archive, shot(PAPER, **STRANGERS)).result == "possible_duplicate"
    assert counted(archive)[0] == 1
    sheet = archive.change(merge_and_undo.settle, 2, same)
    assert counted(archive)[0] == len(archive.sheets()) == left
    assert archive.change(merge_and_undo.undo, sheet) == 2
    assert [each.duplicate_of for each in archive.sheets()] == [None, 1]


def test_joining_keeps_what_was_said_of_either(archive):
    put(archive, shot(PAPER, cut=(2, ROWS)), {"season": "zima"})
    put(archive, shot(PAPER, **STRANGERS), {"season": "lato", "date": "2026-01-02"})
    archive.correct([1], {"1.trump": "kier"})
    archive.correct([2], {"1.trump": "pik"})
    archive.change(merge_and_undo.settle, 2, same=True)
    assert archive.get(2).said == {"season": "zima", "date": "2026-01-02", "1.trump": "spades", "3.trump": "hearts"}


def test_a_restored_sheet_joins_the_one_that_took_its_place(archive):
    put(archive, shot(WRONG, at=0))
    archive.correct([1], {"date": "2026-01-02"})
    archive.change(merge_and_undo.set_removed, [1], True)
    put(archive, shot(PAPER, at=5))
    assert archive.change(merge_and_undo.set_removed, [1], False) == [1]
    assert ([(each.id, each.date, each.status) for each in archive.sheets()]) == [(1, "2026-01-02", "ok")]
    archive.change(merge_and_undo.undo, 1)
    assert [each.id for each in archive.sheets()] == [2]


def test_copies_that_wait_on_a_removed_sheet_count_once(archive):
    for names in (("Dziadek", "Zosia"), ("Ola", "Tata"), ("Jan", "Ewa")):
        put(archive, shot(PAPER, names=names))
    archive.change(merge_and_undo.set_removed, [1], True)
    assert [each.duplicate_of for each in archive.sheets()] == [None, 2]


def test_a_photo_can_be_chosen_or_set_apart_and_both_can_be_undone(archive):
    put(archive, shot(WRONG, at=0), {"season": "zima"})
    put(archive, shot(PAPER, at=5))
    archive.change(merge_and_undo.choose, 1, 1)
    assert texts(archive.get(1)) == WRONG
    archive.change(merge_and_undo.undo, 1)
    assert archive.change(merge_and_undo.separate, 1, 2) == 2
    assert (texts(archive.get(1)), texts(archive.get(2)), archive.get(2).season) == (WRONG, PAPER, "zima")
    assert counted(archive)[0] == 2
    with pytest.raises(ArchiveError, match="only photo"):
        archive.change(merge_and_undo.separate, 1, 1)
    assert archive.change(merge_and_undo.undo, 2) == 1
    assert ([each.id for each in archive.sheets()], texts(archive.get(1))) == ([1], PAPER)


def test_a_retake_that_was_meant_for_a_sheet_goes_there_unless_it_is_another(archive):
    def retake(photo, number):
        with archive.transaction(write=True) as store:
            outcome = importing.add_photo(store, importing.ReadPhoto(f"{number}.jpg", 1, "", photo), {}, onto=1)
        return outcome.result, outcome.id

    put(archive, shot(written(1, 1, pkt_only=True), names=(None, None)))
    assert retake(shot(written(1, 5, pkt_only=True)), 1) == ("updated", 1)
    assert retake(shot(written(2)), 2) == ("added", 2)


def test_a_link_to_a_sheet_that_joined_another_leads_to_that_one(archive):
    short = [["70", "", "3", "0", "", ""], ["81", "", "1", "39", "", ""]]
    put(archive, shot(short[:1]))
    put(archive, shot(short), apart=True)
    put(archive, shot([["67", "", "3", "0", "", ""]]), apart=True)
    archive.correct([3], {"continues": "2"})
    archive.change(merge_and_undo.set_removed, [1], True)
    archive.change(merge_and_undo.set_removed, [1], False)
    archive.change(merge_and_undo.settle, 2, same=True)
    assert [(each.id, each.continues, each.games) for each in archive.sheets()] == [
        (1, None, [[4, 0]]),
        (3, 1, [[7, 0]]),
    ]


def test_a_photo_of_a_sheet_that_was_typed_in_counts_once(archive):
    sheet = importing.type_in(archive, {"name.1": "Dziadek", "name.2": "Zosia"})
    rows = enumerate(PAPER[:6], 1)
    archive.correct([sheet], {address(row, at): text for row, cells in rows for at, text in enumerate(cells) if text})
    assert put(archive, replace(shot(PAPER), model="m")).result == "updated"
    assert texts(archive.get(sheet)) == PAPER


def test_typing_in_a_sheet_that_was_photographed_is_asked_about(archive):
    put(archive, shot(PAPER))
    sheet = importing.type_in(archive, {})
    for row, cells in enumerate(PAPER[:5], 1):
        archive.correct([sheet], {address(row, at): text for at, text in enumerate(cells) if text})
    assert (archive.get(sheet).duplicate_of, counted(archive)) == (1, (1, 10))
