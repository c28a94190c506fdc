"""A backup can be trusted, and restoring one loses nothing."""

import io
import shutil

import pytest

from sheetreader.archive import importing, joining, merge_and_undo
from sheetreader.archive.archive import Archive
from sheetreader.errors import ArchiveError
from sheetreader.storage import backup, journal
from sheetreader.storage.folder import DATABASE, JOURNAL
from tests.support.archives import back_up, faults, in_database, overwrite, state, unzipped, zipped
from tests.support.client import JSON, client_of
from tests.support.helpers import lines, run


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
    (kept.folder / DATABASE).unlink()
    assert lines("restore-backup", tmp_path / "copy.zip") == [{"sheets": 2}]
    assert (state(kept.folder), faults(kept)) == (backed_up, [])
    run("restore-backup", "--undo")
    assert state(kept.folder) == later


ELSEWHERE = {("shots", 1): (1, 1, "../elsewhere.jpg", 1, "", ""), ("readings", 1): (1, 1, None, "{}")}


@pytest.mark.parametrize(
    "content",
    [
        b"a letter",
        zipped({"a.jpg": "a photo"}),
        zipped({JOURNAL: "a diary"}),
        zipped({JOURNAL: b"".join(journal.lines_of(ELSEWHERE))}),
    ],
    ids=["text", "photos", "another journal", "a path for a photo"],
)
def test_what_is_no_backup_changes_nothing(kept, tmp_path, content):
    before = state(kept.folder)
    (tmp_path / "copy.zip").write_bytes(content)
    with pytest.raises(ArchiveError, match="no backup"):
        backup.restore(kept.folder, tmp_path / "copy.zip")
    assert state(kept.folder) == before


def restored(path, folder):
    lost = backup.restore(folder, path)
    return Archive(folder), lost


@pytest.mark.parametrize("exists", [False, True])
def test_a_mistyped_archive_does_not_replace_a_good_backup(kept, tmp_path, exists):
    good = back_up(kept, tmp_path / "precious.zip").read_bytes()
    if exists:
        Archive(tmp_path / "mistyped")
    assert run("backup", tmp_path / "precious.zip", "--archive", tmp_path / "mistyped").returncode == 1
    assert (tmp_path / "precious.zip").read_bytes() == good


def test_a_changed_row_is_named_and_the_backup_holds_the_true_one(kept, tmp_path):
    before = state(kept.folder)
    in_database(kept, "UPDATE entries SET value = 'clubs' WHERE value = 'spades'")
    done = run("backup", tmp_path / "copy.zip")
    assert (done.returncode, "records are damaged" in done.stderr) == (1, True)
    assert state(restored(tmp_path / "copy.zip", tmp_path / "other")[0].folder) == before


def test_a_damaged_photo_is_named_and_replaces_no_backup(kept, tmp_path):
    good = back_up(kept, tmp_path / "precious.zip").read_bytes()
    overwrite(kept.page(kept.get(2)).path, 99, b"\0")
    done = run("backup", tmp_path / "precious.zip")
    assert (done.returncode, "2.jpg is damaged" in done.stderr) == (1, True)
    assert (tmp_path / "precious.zip").read_bytes() == good


def test_one_damaged_photo_in_a_backup_costs_that_photo_alone(kept, tmp_path):
    path, photo = back_up(kept, tmp_path / "copy.zip"), kept.get(2).photo
    overwrite(path, path.read_bytes().index(b"\2" * 5000), b"\0")
    other, lost = restored(path, tmp_path / "other")
    assert (lost, faults(other), state(other.folder)) == ([photo], [("photo_missing", False)], state(kept.folder))


def test_a_backup_that_was_unpacked_and_zipped_again(kept, tmp_path):
    members = unzipped(back_up(kept, tmp_path / "copy.zip"))
    again = {f"Kopia/{name}": content for name, content in members.items()} | {"__MACOSX/Kopia/._journal.txt": "x"}
    (tmp_path / "again.zip").write_bytes(zipped(again))
    other, _ = restored(tmp_path / "again.zip", tmp_path / "other")
    assert (state(other.folder), faults(other)) == (state(kept.folder), [])


def test_a_backup_with_a_damaged_record_is_not_restored_but_can_be_joined(kept, tmp_path):
    members = unzipped(back_up(kept, tmp_path / "copy.zip"))
    members[JOURNAL] = members[JOURNAL].replace(b"2026-01-02", b"2026-01-03")
    (path := tmp_path / "damaged.zip").write_bytes(zipped(members))
    with pytest.raises(ArchiveError, match="sheetreader join"):
        backup.restore(kept.folder, path)
    other = Archive(tmp_path / "other")
    assert (joining.join(other, path).whole, [each.date for each in other.sheets()]) == (False, [None, None])


def test_undoing_gets_past_two_restores_and_keeps_what_came_after_them(kept, tmp_path):
    path, states = back_up(kept, tmp_path / "copy.zip"), []
    for day in ("2026-02-01", "2026-02-02", "2026-02-03"):
        if states:
            backup.restore(kept.folder, path)
        kept.correct([2], {"date": day})
        states.append(state(kept.folder))
    for earlier in (states[1], states[0]):
        backup.go_back(kept.folder)
        assert state(kept.folder) == earlier
    with pytest.raises(ArchiveError, match="no restore"):
        backup.go_back(kept.folder)
    backup.go_back(kept.folder, list(backup.earlier_states(kept.folder))[-1])
    assert state(kept.folder) == states[2]


def test_a_restore_gives_no_number_to_a_second_sheet(kept, tmp_path):
    path = back_up(kept, tmp_path / "copy.zip")
    assert importing.type_in(kept, {}) == 4
    backup.restore(kept.folder, path)
    assert (importing.type_in(kept, {}), faults(kept)) == (5, [])
    with pytest.raises(ArchiveError, match="no sheet 4"):
        kept.change(merge_and_undo.remove, 4)
