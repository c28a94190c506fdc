"""What a sync program does to an archive that was changed on two computers."""

import shutil

import pytest

from sheetreader.archive import joining
from sheetreader.archive.archive import Archive
from sheetreader.storage import backup
from sheetreader.storage.folder import DATABASE, JOURNAL
from tests.support.archives import back_up, copy_of, faults, state, type_in
from tests.support.evenings import texts, written
from tests.support.helpers import run

HERE, THERE = written(4, 2), written(5, 3)


@pytest.fixture
def other(kept):
    """Each has its own sheet 4, and its own word on sheet 2."""
    other = copy_of(kept)
    type_in(kept, HERE, {"name.1": "Ala"})
    type_in(other, THERE, {"name.1": "Ola"})
    kept.correct([2], {"date": "2026-02-02"})
    other.correct([2], {"1.trump": "karo"})
    return other


def holds_both(folder):
    archive = Archive(folder)
    typed = {archive.get(sheet).sheet.players[0]: texts(archive.get(sheet)) for sheet in (4, 5)}
    assert typed == {"Ala": HERE, "Ola": THERE}
    assert (archive.get(2).date, archive.get(2).sheet.rows[0].trump) == ("2026-02-02", "diamonds")
    assert (len(archive.sheets()), faults(archive)) == (4, [])


@pytest.mark.parametrize("name", [JOURNAL, DATABASE])
def test_a_file_from_the_other_computer_mixes_nothing_and_loses_nothing(kept, other, name):
    shown = state((kept if name == JOURNAL else other).folder)
    shutil.copy(other.folder / name, kept.folder / name)
    assert (state(kept.folder), faults(kept)) == (shown, [("conflicted_copy", False)])
    assert faults(kept, repair=True) == [("conflicted_copy", True)]
    holds_both(kept.folder)


def test_a_running_server_notices_before_it_writes(kept, other):
    shutil.copy(other.folder / JOURNAL, kept.folder / JOURNAL)
    kept.correct([1], {"date": "2026-03-03"})
    faults(kept, repair=True)
    holds_both(kept.folder)
    assert kept.get(1).date == "2026-03-03"


def test_histories_of_one_length_are_told_apart(kept):
    other = copy_of(kept)
    for archive, day in ((kept, "2026-02-01"), (other, "2026-02-02")):
        archive.correct([2], {"date": day})
        archive.correct([1], {"1.trump": "pik"})
    assert (kept.folder / JOURNAL).stat().st_size == (other.folder / JOURNAL).stat().st_size
    shutil.copy(other.folder / JOURNAL, kept.folder / JOURNAL)
    assert faults(kept, repair=True) == [("conflicted_copy", True), ("questions", True)]


def test_a_journal_that_is_merely_ahead_is_no_conflict(kept):
    other = copy_of(kept)
    other.correct([2], {"date": "2026-02-02"})
    shutil.copy(other.folder / JOURNAL, kept.folder / JOURNAL)
    assert (state(kept.folder), faults(kept)) == (state(other.folder), [])


@pytest.mark.parametrize(
    "name",
    [
        "journal (Ola's conflicted copy 2026-03-14).txt",
        "journal.sync-conflict-20260314-190102-ABCDEFG.txt",
        "archive-LAPTOP.sqlite",
    ],
)
def test_a_conflicted_copy_is_mentioned_until_it_is_joined(kept, other, name):
    shutil.copy(other.folder / (JOURNAL if name.endswith("txt") else DATABASE), kept.folder / name)
    assert (name in run("list").stderr, faults(kept)) == (True, [("conflicted_copy", False)])
    joining.join(kept, kept.folder / name)
    holds_both(kept.folder)
    assert (kept.unjoined(), (kept.folder / name).exists()) == ([], True)


def test_a_file_that_only_has_such_a_name_is_no_conflicted_copy(kept):
    (kept.folder / "journal of the club.txt").write_text("We met on Friday.")
    assert faults(kept) == []


@pytest.mark.parametrize("way", ["restore", "join"])
def test_a_backup_that_is_made_meanwhile_holds_both_histories(kept, other, way, tmp_path):
    shutil.copy(other.folder / JOURNAL, kept.folder / "journal (conflicted copy).txt")
    made, new = back_up(kept, tmp_path / "copy.zip"), Archive(tmp_path / "new")
    if way == "restore":
        backup.restore(new.folder, made)
        assert faults(new, repair=True) == [("conflicted_copy", True)]
    else:
        joining.join(new, made)
    holds_both(new.folder)
