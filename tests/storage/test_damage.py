"""An archive for decades: damage, repair and backups."""

import io
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from sheetreader.archive import editing, importing, merge_and_undo, verifying
from sheetreader.archive.archive import Archive
from sheetreader.errors import ArchiveError
from sheetreader.league import roster
from sheetreader.photo.pages import Page
from sheetreader.storage import backup, database
from sheetreader.storage.journal import JOURNAL_NAME, Change, Journal, edition_of
from tests.support.client import JSON, client_of
from tests.support.evenings import shot, written
from tests.support.helpers import lines, run


@pytest.fixture
def originals(tmp_path, monkeypatch):
    """Three files that read as three sheets."""
    paths = [tmp_path / f"{seed}.jpg" for seed in (1, 2, 3)]
    for seed, path in enumerate(paths, 1):
        path.write_bytes(b"\xff\xd8\xff" + bytes([seed]) * 5000)
    monkeypatch.setattr(importing, "read_photo", lambda place, known: shot(written(place[0].path.read_bytes()[-1])))
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0}, raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    return paths


def imported(archive, *paths):
    return list(importing.import_pages(archive, [(Page(path), {"season": "zima"}) for path in paths], jobs=1))


@pytest.fixture
def kept(archive, originals):
    imported(archive, *originals)
    archive.correct([1], {"date": "2026-01-02", "2.trump": "pik"})
    archive.change(editing.add_row, 1, 1)
    archive.correct([2], {"1.trump": "kier"})
    archive.change(merge_and_undo.undo, 2)
    archive.change(merge_and_undo.set_removed, [3], True)
    archive.change(roster.rename, "Zosia", "Zofia")
    return archive


def state(folder):
    archive = Archive(folder)
    every = [*archive.sheets(), *archive.sheets(removed=True)]
    return [(each, archive.get(each.id, removed_too=True)) for each in every]


def faults(archive, repair=False):
    return [(fault.kind, fault.mended) for fault in verifying.verify(archive.folder, repair)]


def in_database(archive, statement):
    with closing(sqlite3.connect(archive.folder / database.FILE_NAME)) as db, db:
        db.execute(statement)


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


DAMAGES = {
    "database_missing": lambda a: (a.folder / database.FILE_NAME).unlink(),
    "database_missing, as an empty file": lambda a: (a.folder / database.FILE_NAME).write_bytes(b""),
    "database_damaged": lambda a: (a.folder / database.FILE_NAME).write_bytes(b"no database" * 99),
    "database_damaged, in the middle": lambda a: overwrite(a.folder / database.FILE_NAME, 5 * 4096, b"\7" * 60_000),
    "database_damaged, by a table": lambda a: in_database(a, "DROP TABLE entries"),
    "database_differs": lambda a: in_database(a, "UPDATE entries SET value = 'clubs' WHERE value = 'spades'"),
    "database_differs, by a row": lambda a: in_database(a, "DELETE FROM entries WHERE key = 'date'"),
    "database_differs, by a reading": lambda a: in_database(a, "UPDATE readings SET reading = x'ff00' WHERE id = 1"),
    "journal_damaged": lambda a: overwrite(a.folder / JOURNAL_NAME, 900, b"\0\0\0"),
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
    (kept.folder / database.FILE_NAME).unlink()
    with pytest.raises(ArchiveError, match="verify --repair"):
        kept.sheets()
    assert [run(*command).returncode for command in (["list"], ["verify"], ["verify", "--repair"])] == [1, 1, 0]
    assert [sheet["date"] for sheet in lines("list")] == [None, "2026-01-02"]


@pytest.mark.parametrize("name", [database.FILE_NAME, JOURNAL_NAME])
def test_an_older_copy_of_either_file_loses_nothing(kept, name):
    older = (kept.folder / name).read_bytes()
    kept.correct([2], {"name.1": "Tata"})
    before = state(kept.folder)
    (kept.folder / name).write_bytes(older)
    assert (state(kept.folder), faults(kept)) == (before, [])


def test_a_line_that_was_cut_short_or_never_committed(kept):
    before = state(kept.folder)
    with (kept.folder / JOURNAL_NAME).open("ab") as file:
        file.write(b'0000 {"rows":[["she')
    assert (state(kept.folder), faults(kept)) == (before, [])
    Journal(kept.folder).append(
        Change([("entries", (99, 99, "correct", "person", "", 2, None, None, "season", "lato", 0))], {2})
    )
    kept.correct([1], {"season": "lato"})
    assert (len(kept.sheets("lato")), faults(kept)) == (2, [])


def test_with_both_files_lost_the_photos_are_read_anew(kept):
    for name in (database.FILE_NAME, JOURNAL_NAME):
        (kept.folder / name).unlink()
    assert faults(kept, repair=True) == [("database_missing", True), ("said_lost", True)]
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
    (kept.folder / JOURNAL_NAME).unlink()
    assert [(each.id, each.status) for each in Archive(kept.folder).sheets()] == [(2, "ok"), (1, "review")]
    assert "verify --repair" in run("show", 1).stderr
    client = client_of(kept)
    assert {client.get(path).status_code for path in ("/", "/sheets/1", "/export.json", "/export.csv")} == {200}
    assert faults(kept, repair=True) == [("reading_damaged", True)]
    assert state(kept.folder) == before


def test_a_backup_from_the_page_restores_elsewhere_in_parts(kept, tmp_path):
    packed = client_of(kept).get("/backup.zip").data
    other = Archive(tmp_path / "other")
    client, answer = client_of(other), {"token": ""}
    for offset in (0, 9000, 9000):  # the second is sent again
        part = io.BytesIO(packed[offset:] if offset else packed[:9000])
        form = {"token": answer["token"], "offset": offset, "backup": (part, "blob")}
        answer = client.post("/backup/parts", data=form, headers=JSON).json
    assert "Photos in it: 3" in client.get(answer["next"]).text
    assert other.sheets() == []
    assert "Sheets in the archive: 2" in client.post(answer["next"], follow_redirects=True).text
    assert (state(other.folder), faults(other)) == (state(kept.folder), [])


def test_restoring_can_be_undone_and_works_without_a_database(kept, tmp_path):
    run("backup", tmp_path / "copy.zip")
    backed_up = state(kept.folder)
    kept.change(merge_and_undo.set_removed, [1], True)
    later = state(kept.folder)
    shutil.rmtree(kept.folder / "photos")
    (kept.folder / database.FILE_NAME).unlink()
    assert lines("restore-backup", tmp_path / "copy.zip") == [{"sheets": 2}]
    assert (state(kept.folder), faults(kept)) == (backed_up, [])
    run("restore-backup", "--undo")
    assert state(kept.folder) == later


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        b"a letter",
        zipped({"a.jpg": "a photo"}),
        zipped({JOURNAL_NAME: "a diary"}),
        zipped({JOURNAL_NAME: b"".join(edition_of([("shots", (1, 1, "../elsewhere.jpg", 1, "", ""))], 0))}),
    ],
    ids=["text", "photos", "another journal", "a path for a photo"],
)
def test_what_is_no_backup_changes_nothing(kept, tmp_path, content):
    before = state(kept.folder)
    (tmp_path / "copy.zip").write_bytes(content)
    with pytest.raises(ArchiveError, match="no backup"):
        backup.restore(kept.folder, tmp_path / "copy.zip")
    assert state(kept.folder) == before
