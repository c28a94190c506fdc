"""Two archives become one: each sheet counts once, and a real disagreement is a question."""

import pytest

from sheetreader.archive import editing, joining, merge_and_undo, spellings
from sheetreader.archive.archive import Archive
from sheetreader.league import roster, seasons
from sheetreader.reports import questions
from sheetreader.storage.folder import JOURNAL
from tests.support.archives import back_up, copy_of, faults, files_of, photograph, type_in
from tests.support.club import rows
from tests.support.evenings import address, counted, shot, texts, written
from tests.support.helpers import lines, reading, run

PAPER = written(1)


@pytest.fixture
def stranger(tmp_path):
    return Archive(tmp_path / "stranger")


@pytest.fixture
def other(archive):
    photograph(archive, shot(PAPER, at=5), {"season": "Zima"})
    return copy_of(archive)


def join(archive, other):
    """Twice, as the second time must change nothing."""
    theirs = files_of(other.folder)
    joined = joining.join(archive, other.folder)
    journal = (archive.folder / JOURNAL).read_bytes()
    assert joining.join(archive, other.folder) == joining.Joined()
    assert ((archive.folder / JOURNAL).read_bytes(), files_of(other.folder), faults(archive)) == (journal, theirs, [])
    return joined


def asked(archive, sheet=1):
    found = questions.open_questions(archive.get(sheet), "en")
    return {each.address: [text for text, _ in each.answers] for each in found if each.decisive}


def test_a_backup_brings_its_corrections_typed_sheets_players_seasons_and_links(archive, stranger, tmp_path):
    photograph(archive, shot(PAPER))
    stranger.change(seasons.start, "Lato")
    stranger.change(roster.enrol, ["Kuba"])
    photograph(stranger, reading(rows(1, "3:0 0:2"), names=("Ola", "Tata")), {"season": "Lato"})
    type_in(stranger, [row.split("|") for row in rows(2, "3:0 1:0")], {"name.1": "Ola", "name.2": "Tata"})
    stranger.correct([2], {"continues": "1"})
    stranger.change(editing.add_row, 1, 1)
    stranger.correct([1], {"2.trump": "pik"})
    stranger.change(roster.rename, "Tata", "Marek")
    assert lines("join", back_up(stranger, tmp_path / "copy.zip")) == [{"added": [2, 3], "changed": [], "asking": []}]
    assert [(each.season, each.players, each.games) for each in archive.sheets()[1:]] == [
        ("Lato", ["Ola", "Marek"], [[3, 2]]),
        (None, ["Ola", "Marek"], [[7, 2]]),
    ]
    assert (archive.get(2).sheet.rows[1].trump, "Kuba" in archive.read(spellings.known)) == ("spades", True)
    assert faults(archive) == []


def test_changes_to_different_places_add_up_and_an_undo_is_carried_over(archive, other):
    other.correct([1], {"3.trump": "kier"})
    join(archive, other)
    other.change(merge_and_undo.undo, 1)
    other.correct([1], {"2.trump": "karo", "date": "2026-01-02"})
    archive.correct([1], {"1.trump": "pik", "date": "2.1.2026"})
    assert join(archive, other) == joining.Joined(changed={1})
    assert [row.trump for row in archive.get(1).sheet.rows[:3]] == ["spades", "diamonds", None]


def test_a_correction_of_a_correction_is_no_disagreement(archive, other):
    archive.correct([1], {"date": "2026-01-02"})
    join(other, archive)
    other.correct([1], {"date": "2026-01-03"})
    assert (join(archive, other).asking, archive.get(1).date) == (set(), "2026-01-03")


@pytest.mark.parametrize(("place", "ours", "theirs"), [("2.oczka.1", "67", "68"), ("date", "2026-01-02", "2026-01-03")])
@pytest.mark.parametrize("answer", [0, 1])
def test_a_disagreement_is_one_question_in_both_archives(archive, other, place, ours, theirs, answer):
    archive.correct([1], {place: ours})
    other.correct([1], {place: theirs})
    assert join(archive, other).asking == join(other, archive).asking == {1}
    for each in (archive, other):
        assert (each.get(1).said[place], asked(each)[place]) == (ours, [ours, theirs])
    other.correct([1], {place: (ours, theirs)[answer]})
    join(archive, other)
    assert (archive.get(1).said[place], place in asked(archive)) == ((ours, theirs)[answer], False)
    archive.change(merge_and_undo.undo, 1)
    assert place in asked(archive)


def test_one_photo_imported_into_each_archive_keeps_what_people_said(archive, stranger):
    photograph(archive, shot(PAPER), {"season": "Zima"})
    archive.correct([1], {"name.1": "Józef"})
    photograph(stranger, shot(written(2)))
    photograph(stranger, shot(PAPER), {"season": "DCIM", "name.1": "Dziadek", "date": "2026-01-02"})
    assert join(archive, stranger) == joining.Joined(added={2}, changed={1})
    stored = archive.get(1)
    assert (stored.season, stored.sheet.players[0], stored.date) == ("Zima", "Józef", "2026-01-02")


def test_two_photos_of_one_sheet_count_once_by_the_later(archive, stranger):
    photograph(archive, shot(PAPER[:6], at=1))
    photograph(stranger, shot(PAPER, at=9))
    archive.correct([1], {"1.trump": "pik", "2.trump": "pik"})
    stranger.correct([1], {"1.trump": "kier", "9.trump": "karo"})
    join(archive, stranger)
    stored = archive.get(1)
    assert (counted(archive), texts(stored), list(asked(archive))) == ((1, 10), PAPER, ["1.trump"])
    assert [stored.sheet.rows[row].trump for row in (0, 1, 8)] == ["spades", "spades", "diamonds"]


def test_of_two_retakes_the_later_stands_whichever_archive_has_it(archive, stranger):
    for each in (archive, stranger):
        photograph(each, shot(PAPER[:4], at=1))
    photograph(archive, shot(PAPER, at=9))
    photograph(stranger, shot(PAPER[:7], at=5))
    join(archive, stranger)
    join(stranger, archive)
    assert texts(archive.get(1)) == texts(stranger.get(1)) == PAPER


def test_a_sheet_typed_into_each_archive_counts_once(archive, stranger):
    for each in (archive, stranger):
        type_in(each, PAPER[:4])
    assert (join(archive, stranger).asking, counted(archive)) == ({2}, (1, 4))


def test_a_row_that_was_typed_into_both_counts_once(archive):
    photograph(archive, shot(PAPER, fold=4))
    other = copy_of(archive)
    for each in (archive, other):
        each.change(editing.add_row, 1, 4)
        each.correct([1], {address(4, place): text for place, text in enumerate(PAPER[3])})
    assert (join(archive, other).asking, texts(archive.get(1))) == (set(), PAPER)


def test_a_removal_is_carried_over_unless_the_sheet_was_worked_on_here(archive, other):
    untouched = copy_of(archive, "untouched")
    other.change(merge_and_undo.remove, 1)
    archive.correct([1], {"1.trump": "pik"})
    for each in (archive, untouched):
        join(each, other)
    assert (untouched.sheets(), asked(archive)) == ([], {"seen.removed_elsewhere": ["yes"]})
    archive.correct([1], {"seen.removed_elsewhere": "yes"})
    join(other, archive)
    assert (asked(archive), asked(other), counted(other)) == ({}, {}, (1, 10))


def test_opposite_answers_about_a_duplicate_open_the_question_again(archive):
    photograph(archive, shot(PAPER))
    photograph(archive, shot(PAPER, names=("Ola", "Tata")))
    other = copy_of(archive)
    archive.change(merge_and_undo.settle, 2, same=False)
    other.change(merge_and_undo.settle, 2, same=True)
    join(archive, other)
    assert [each.duplicate_of for each in archive.sheets()] == [None, 1]


def test_two_new_names_for_one_player_are_one_player(archive, other):
    archive.change(roster.rename, "Zosia", "Zofia")
    other.change(roster.rename, "Zosia", "Zośka")
    photograph(other, shot(written(2), names=("Dziadek", "Zośka")))
    assert [notice.about for notice in join(archive, other).notices] == [("Zosia", "Zofia", "Zośka")]
    join(other, archive)
    assert {sheet.players[1] for each in (archive, other) for sheet in each.sheets()} == {"Zofia"}


@pytest.mark.parametrize("renamed_there", [None, "Zima 25"])
def test_a_renamed_season_gets_the_sheets_of_its_old_name(archive, other, renamed_there):
    archive.change(seasons.rename, "Zima", "Zima 2025")
    photograph(other, shot(written(2)), {"season": "Zima"})
    if renamed_there:
        other.change(seasons.rename, "Zima", renamed_there)
    join(archive, other)
    join(other, archive)
    for each in (archive, other):
        assert [(season.name, season.sheets) for season in each.read(seasons.every)] == [("Zima 2025", 2)]


def test_the_current_season_stays_and_a_closed_one_is_not_opened(archive, stranger):
    archive.change(seasons.start, "Zima")
    archive.change(seasons.close, "Zima")
    archive.change(seasons.start, "Lato")
    stranger.change(seasons.start, "Zima")
    join(archive, stranger)
    assert {each.name: each.state for each in archive.read(seasons.every)} == {"Lato": "current", "Zima": "closed"}


@pytest.mark.parametrize("packed", [True, False])
def test_importing_an_archive_points_to_join(archive, stranger, tmp_path, packed):
    photograph(stranger, shot(PAPER))
    done = run("import", back_up(stranger, tmp_path / "copy.zip") if packed else stranger.folder)
    assert (done.returncode, done.stderr.count("sheetreader join"), archive.sheets()) == (1, 1, [])


def test_a_mistyped_folder_is_named(archive, tmp_path):
    done = run("join", tmp_path / "mistyped")
    assert (done.returncode, "mistyped" in done.stderr) == (1, True)
