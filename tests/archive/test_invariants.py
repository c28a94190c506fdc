"""No undo, restore or import leads to a state that a correction would be refused."""

from dataclasses import replace

import pytest

from sheetreader.archive import merge_and_undo
from sheetreader.archive.archive import Archive
from sheetreader.archive.entries import record
from sheetreader.archive.register import Register
from sheetreader.errors import InputError
from sheetreader.league import roster, seasons
from sheetreader.model.reading import Name
from sheetreader.reports import questions
from tests.support.archives import photograph, type_in
from tests.support.club import play
from tests.support.evenings import address, counted, shot, texts, with_cell, written

PAPER = written(1)


def links(archive):
    return [each.continues for each in archive.sheets()]


def kinds(archive, sheet):
    return [finding.kind for finding in archive.get(sheet).sheet.questions]


@pytest.fixture
def three(archive):
    """Each with an unfinished game, and the second continuing the first."""
    for points in ("2:0", "0:1", "1:0"):
        play(archive, points)
    archive.correct([2], {"continues": "1"})
    return archive


@pytest.mark.parametrize("way", ["undo", "restore"])
def test_a_game_goes_on_in_one_sheet_only(three, way):
    if way == "undo":
        three.correct([2], {"continues": "-"})
    else:
        three.change(merge_and_undo.remove, 2)
    three.correct([3], {"continues": "1"})
    three.change(getattr(merge_and_undo, way), 2)
    assert (links(three), three.get(2).sheet.start, kinds(three, 2)) == ([None, None, 1], (0, 0), ["link_lapsed"])
    with pytest.raises(InputError, match="continues on sheet 3"):
        three.correct([2], {"continues": "1"})
    three.change(merge_and_undo.undo, 3)
    assert (links(three), kinds(three, 2)) == ([None, 1, None], [])


def test_an_undo_makes_no_circle(three):
    three.correct([2], {"continues": "-"})
    three.correct([3], {"continues": "2"})
    three.correct([1], {"continues": "3"})
    three.change(merge_and_undo.undo, 2)
    assert (links(three), three.get(1).sheet.start) == ([3, None, 2], (1, 1))
    three.correct([1], {"continues": "-"})
    assert (links(three), three.get(3).sheet.start) == ([None, 1, 2], (2, 1))


@pytest.mark.parametrize("sheet", [1, 2])
@pytest.mark.parametrize("said", [{"name.1": "Ola", "name.2": "Tata"}, {"rule.game_to": "11"}])
def test_a_link_holds_only_for_one_pair_and_one_length(three, sheet, said):
    three.correct([sheet], said)
    assert (links(three), kinds(three, 2)) == ([None] * 3, ["link_lapsed"])
    with pytest.raises(InputError):
        three.correct([2], {"continues": "1"})
    three.correct([3 - sheet], said)
    assert (links(three), kinds(three, 2)) == ([None, 1, None], [])


def test_a_sheet_typed_in_twice_counts_once(archive):
    for rows in (PAPER[:4], written(2, 4), PAPER[:4]):
        type_in(archive, rows)
    assert ([each.duplicate_of for each in archive.sheets()], counted(archive)) == ([None, None, 1], (2, 8))
    archive.change(merge_and_undo.settle, 3, same=True)
    assert texts(archive.get(1)) == PAPER[:4]


@pytest.mark.parametrize("confirmed", [True, False])
@pytest.mark.parametrize(
    ("spelt", "result"), [("Kowalski Nowak", "possible_duplicate"), ("Dziadck Zosla", "duplicate")]
)
def test_two_other_names_are_a_question_even_if_they_were_not_read_for_sure(archive, spelt, result, confirmed):
    left, right = spelt.split()
    photograph(archive, replace(shot(PAPER), names=(Name(spelling=left), Name(spelling=right))))
    if confirmed:
        archive.correct([1], {"name.1": left, "name.2": right})
    assert photograph(archive, shot(PAPER)).result == result


@pytest.mark.parametrize("answer", [0, 1])
def test_a_photo_does_not_overrule_a_typed_number_unasked(archive, answer):
    type_in(archive, PAPER[:8])
    versions, cell = [PAPER[2][0], "41"], address(3, 0)
    assert photograph(archive, shot(with_cell(PAPER, 3, 0, "41"))).id == 1
    (question,) = questions.open_questions(archive.get(1), "pl")
    assert (texts(archive.get(1)), question.address) == (PAPER, cell)
    assert [text for text, _ in question.answers] == versions
    archive.correct([1], {cell: versions[answer]})
    assert (archive.get(1).sheet.cells[cell].text, archive.get(1).rivals) == (versions[answer], {})


@pytest.mark.parametrize(("renamed", "back_in"), [("Zima", "Nowa"), ("Lato", "Zima")])
def test_a_move_is_undone_whichever_season_was_renamed(archive, renamed, back_in):
    for _ in range(2):
        play(archive, "1:0", said={"season": "Zima"})
    archive.change(seasons.start, "Lato")
    archive.change(seasons.move, [1], "Lato")
    archive.change(seasons.rename, renamed, "Nowa")
    archive.change(seasons.start, renamed)
    archive.change(merge_and_undo.undo, 1)
    assert [each.season for each in archive.sheets()] == [back_in, back_in]


def test_a_change_of_capitals_is_undone(archive):
    for _ in range(2):
        play(archive, "1:0")
    archive.correct([1], {"name.2": "ZOSIA"})
    assert [each.players[1] for each in archive.sheets()] == ["ZOSIA"] * 2
    archive.change(merge_and_undo.undo, 1)
    assert [each.players[1] for each in archive.sheets()] == ["Zosia"] * 2


def test_a_merge_that_a_later_name_rests_on_is_not_said_to_be_undone(archive):
    for name in ("Zosia", "Zofia"):
        play(archive, "1:0", names=("Dziadek", name))
    archive.change(roster.rename, "Zosia", "Zofia")
    archive.change(roster.rename, "Zofia", "Zosia")
    merge = archive.read(Register.of).renamings[0].act
    with pytest.raises(InputError, match="Zofia to Zosia"):
        archive.change(roster.undo, merge)
    archive.change(roster.undo)
    archive.change(roster.undo, merge)
    assert [each.players[1] for each in archive.sheets()] == ["Zosia", "Zofia"]


CHANGES = {
    "moved out": lambda archive: archive.change(seasons.move, [1], ""),
    "moved in": lambda archive: archive.correct([2], {"season": "zima"}),
    "imported": lambda archive: photograph(archive, shot(written(3)), {"season": "Zima"}),
    "photographed again": lambda archive: photograph(archive, shot(PAPER)),
    "removed": lambda archive: archive.change(merge_and_undo.remove, 1),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_closed_season_changes_only_with_a_notice(tmp_path, change):
    notices = []
    archive = Archive(tmp_path / "archive", notices.append)
    photograph(archive, shot(PAPER[:6]), {"season": "Zima"})
    archive.change(seasons.close, "Zima")
    photograph(archive, shot(written(2)))
    archive.correct([1], {"1.trump": "pik"})
    assert notices == []
    CHANGES[change](archive)
    assert notices == [("closed_season", ("Zima",))]


def test_a_move_is_undone_after_format_2_renamed_its_season(archive):
    play(archive, "1:0", said={"season": "Zima"})
    archive.correct([1], {"season": "Lato"})
    archive.change(record, 1, {"season": "Lato 2025"}, "import")
    archive.change(merge_and_undo.undo, 1)
    assert archive.get(1).season == "Zima"
