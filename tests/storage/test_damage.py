"""An archive for decades: damage and repair."""

import pytest

from sheetreader.archive import verifying
from sheetreader.archive.archive import Archive
from sheetreader.errors import ArchiveError
from sheetreader.storage import journal
from sheetreader.storage.folder import DATABASE, JOURNAL
from sheetreader.storage.journal import Transaction
from tests.support.archives import faults, files_of, imported, in_database, overwrite, state
from tests.support.client import client_of
from tests.support.helpers import lines, run


def without_line(path, index):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:index] + lines[index + 1 :]))


DAMAGES = {
    "database_missing": lambda a: (a.folder / DATABASE).unlink(),
    "database_missing, as an empty file": lambda a: (a.folder / DATABASE).write_bytes(b""),
    "database_damaged": lambda a: (a.folder / DATABASE).write_bytes(b"no database" * 99),
    "database_damaged, in the middle": lambda a: overwrite(a.folder / DATABASE, 5 * 4096, b"\7" * 60_000),
    "database_damaged, by a table": lambda a: in_database(a, "DROP TABLE entries"),
    "database_differs": lambda a: in_database(a, "UPDATE entries SET value = 'clubs' WHERE value = 'spades'"),
    "database_differs, by a row": lambda a: in_database(a, "DELETE FROM entries WHERE key = 'date'"),
    "database_differs, by a reading": lambda a: in_database(a, "UPDATE readings SET reading = x'ff00' WHERE id = 1"),
    "database_differs, by a sheet's figures": lambda a: in_database(a, "UPDATE derived SET removed = 0"),
    "database_damaged, by bytes that are no text": lambda a: in_database(
        a, "UPDATE entries SET value = CAST(x'ff' AS TEXT) WHERE key = 'date'"
    ),
    "journal_damaged, by a missing line": lambda a: without_line(a.folder / JOURNAL, 3),
    "journal_damaged": lambda a: overwrite(a.folder / JOURNAL, 900, b"\0\0\0"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_is_found_and_mended_with_nothing_lost(kept, damage):
    before, kind = state(kept.folder), damage.split(",")[0]
    assert faults(kept) == []
    DAMAGES[damage](kept)
    assert faults(kept)[0] == faults(kept)[0] == (kind, False)
    assert faults(kept, repair=True) == [(kind, True)]
    assert (faults(kept), state(kept.folder)) == ([], before)


def test_a_lost_database_is_an_error_and_the_command_mends_it(kept):
    (kept.folder / DATABASE).unlink()
    with pytest.raises(ArchiveError, match="verify --repair"):
        kept.sheets()
    assert [run(*command).returncode for command in (["list"], ["verify"], ["verify", "--repair"])] == [1, 1, 0]
    assert [sheet["date"] for sheet in lines("list")] == [None, "2026-01-02"]


@pytest.mark.parametrize("name", [DATABASE, JOURNAL])
def test_an_older_copy_of_either_file_loses_nothing(kept, name):
    older = (kept.folder / name).read_bytes()
    kept.correct([2], {"name.1": "Tata"})
    before = state(kept.folder)
    (kept.folder / name).write_bytes(older)
    assert (state(kept.folder), faults(kept)) == (before, [])


def test_a_line_that_was_cut_short_or_never_committed(kept):
    before = state(kept.folder)
    with (kept.folder / JOURNAL).open("ab") as file:
        file.write(b'0000 {"rows":[["she')
    assert (state(kept.folder), faults(kept)) == (before, [])
    path, row = kept.folder / JOURNAL, (99, 99, "correct", "person", "", 2, None, None, "season", "lato", 0)
    journal.append(path, Transaction({("entries", 99): row}, {2}, after=journal.read(path).head))
    kept.correct([1], {"season": "lato"})
    assert (len(kept.sheets("lato")), faults(kept)) == (2, [])


def test_with_both_files_lost_the_photos_are_read_anew(kept):
    for name in (DATABASE, JOURNAL):
        (kept.folder / name).unlink()
    assert faults(kept, repair=True) == [
        ("database_missing", True),
        ("said_lost", True),
        *[("photo_unfiled", True)] * 3,
    ]
    assert len(kept.sheets()) == 3


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: overwrite(path, 99, b"\0")])
def test_an_original_mends_its_copy(kept, originals, damage):
    damage(kept.page(kept.get(2)).path)
    assert [(fault.sheet, fault.source, fault.mended) for fault in verifying.verify(kept.folder, True)] == [
        (2, "2.jpg", False)
    ]
    assert [outcome.mended for outcome in imported(kept, *originals[:2])] == [False, True]
    assert faults(kept) == []


def test_a_damaged_reading_blocks_nothing_else_and_is_read_again_when_no_copy_is_left(kept, tmp_path):
    before = state(kept.folder)
    in_database(kept, "UPDATE readings SET reading = '{\"rows\": 7' WHERE id = 1")
    in_database(kept, "DELETE FROM derived")
    (kept.folder / JOURNAL).unlink()
    assert [(each.id, each.status) for each in Archive(kept.folder).sheets()] == [(2, "ok"), (1, "review")]
    assert "verify --repair" in run("show", 1).stderr
    client = client_of(kept)
    assert {client.get(path).status_code for path in ("/", "/sheets/1", "/export.json", "/export.csv")} == {200}
    assert faults(kept, repair=True) == [("reading_damaged", True)]
    assert state(kept.folder) == before


@pytest.mark.parametrize("damage", ["database_damaged", "database_differs", "journal_damaged"])
def test_a_repair_keeps_what_it_replaces(kept, damage):
    DAMAGES[damage](kept)
    replaced = (kept.folder / (JOURNAL if damage.startswith("journal") else DATABASE)).read_bytes()
    faults(kept, repair=True)
    assert replaced in files_of(kept.folder / "set-aside").values()


def test_a_repair_says_that_it_could_not_save_a_lost_line(kept):
    without_line(kept.folder / JOURNAL, 3)
    (kept.folder / DATABASE).unlink()
    assert faults(kept, repair=True) == [("database_missing", True), ("said_lost", True)]
    assert [each.date for each in kept.sheets()] == [None, None]


def test_a_photo_without_a_sheet_is_named_and_stays_if_it_cannot_be_read(kept, monkeypatch):
    stray = kept.originals.path(f"{'9e' * 32}.jpg")
    stray.parent.mkdir(exist_ok=True)
    stray.write_bytes(b"a letter")
    assert faults(kept) == faults(kept, repair=True) == [("photo_unfiled", False)]
    assert (str(stray) in run("verify").stdout, stray.read_bytes()) == (True, b"a letter")


def test_a_journal_with_other_line_ends_is_the_same_journal(kept):
    before, path = state(kept.folder), kept.folder / JOURNAL
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert (state(kept.folder), faults(kept)) == (before, [])


def test_a_mistyped_folder_is_not_called_sound(tmp_path):
    done = run("verify", "--archive", tmp_path / "mistyped")
    assert (done.returncode, "no archive" in done.stderr, (tmp_path / "mistyped").exists()) == (1, True, False)


def test_a_damaged_summary_is_a_plain_error_until_it_is_mended(kept):
    in_database(kept, "UPDATE derived SET summary = 'x' WHERE sheet = 1")
    with pytest.raises(ArchiveError, match="verify --repair"):
        kept.sheets()
    assert (faults(kept, repair=True), len(kept.sheets())) == ([("database_differs", True)], 2)
