import errno
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from sheetreader.archive import derive, importing, merge_and_undo, rereading
from sheetreader.archive.archive import Archive
from sheetreader.errors import ArchiveError, InputError
from sheetreader.league import roster
from sheetreader.league.standings import standings
from sheetreader.photo.pages import Page
from sheetreader.rules.check import check
from sheetreader.storage.folder import DATABASE
from tests.support.helpers import SAMPLES, SCRIPT, put, reading, save, truth, values
from training.pages import evening, filled, own_form, photographed

EMPTY = "|||||"
WIN, LOSS = "70||3|0||", "0|||70||3"


def played(seed, deals=10, **more):
    return reading([*(row[:6] for row in evening(seed, 20).rows[:deals]), *[EMPTY] * (20 - deals)], **more)


def imported(archive, *paths):
    return [(o.result, o.id) for o in importing.import_pages(archive, [(Page(path), {}) for path in paths], jobs=1)]


def figures(archive, name, counting="written"):
    return next(each.figures for each in standings(archive.sheets(), counting).players if each.player == name)


def test_one_sheet_in_many_photos_counts_once(archive, page, photo, tmp_path):
    early = save(
        photographed(filled(own_form(), replace(SCRIPT, rows=SCRIPT.rows[:5], razem=("", "")))), tmp_path / "early.jpg"
    )
    assert imported(archive, early) == [("added", 1)]
    archive.correct([1], {"2.trump": "pik"})
    later = save(photo, tmp_path / "later.jpg")
    copies = (
        save(photographed(page, size=(900, 1200)), tmp_path / "small.jpg"),
        save(photographed(page, 4, skew=0.05), tmp_path / "angle.jpg"),
    )
    assert imported(archive, later, later, *copies) == [("updated", 1), *[("duplicate", 1)] * 3]
    found = archive.get(1)
    assert (values(found.sheet), found.sheet.rows[1].trump) == (truth(SCRIPT), "spades")
    kept = {archive.originals.path(name).read_bytes() for name in found.history.files}
    assert kept == {path.read_bytes() for path in (early, later, *copies)}
    assert imported(archive, SAMPLES / "mistake.jpg") == [("added", 2)]


def test_a_correction_is_kept_apart_and_can_be_undone(archive):
    put(archive, reading(["70||1|28||"]))
    archive.correct([1], {"1.oczka.2": "38"})
    found = archive.get(1)
    assert (found.sheet.status, found.reading.rows[0].cells[3].text) == ("ok", "28")
    archive.change(merge_and_undo.undo, 1)
    assert archive.sheets()[0].status == "mistakes"


def test_a_refused_correction_changes_no_sheet(archive):
    put(archive, played(1))
    put(archive, reading([WIN]))
    with pytest.raises(InputError):
        archive.correct([1, 2], {"5.pkt.1": "1"})
    assert archive.get(1).said == {}


def test_reading_again_keeps_corrections(archive):
    imported(archive, SAMPLES / "mistake.jpg")
    archive.correct([1], {"3.pkt.1": "2", "name.2": "Zofia"})
    with archive.transaction(write=True) as store:
        store.db.execute("UPDATE readings SET reading = replace(reading, '\"71\"', '\"17\"')")
    assert archive.get(1).sheet.cells["3.oczka.1"].value == 17
    assert list(rereading.reread(archive, [1])) == [None]
    sheet = archive.get(1).sheet
    assert ([cell.value for cell in sheet.rows[2].cells[:3]], sheet.players[1]) == ([71, None, 2], "Zofia")


def test_a_removed_sheet_comes_back_by_restore_or_by_import(archive):
    imported(archive, SAMPLES / "totals.jpg")
    archive.change(merge_and_undo.set_removed, [1], True)
    assert archive.sheets() == []
    archive.change(merge_and_undo.set_removed, [1], False)
    assert len(archive.sheets()) == 1
    archive.change(merge_and_undo.set_removed, [1], True)
    assert imported(archive, SAMPLES / "totals.jpg") == [("added", 1)]


def test_a_folder_again_undoes_nothing(archive, monkeypatch, tmp_path):
    def from_folder(season):
        pages = [(Page(path, named=False), {"season": season}) for path in readings]
        return [(each.result, each.id, each.removed) for each in importing.import_pages(archive, pages, jobs=1)]

    others = {"names": ("Ola", "Tata")}
    readings = {}
    for number, each in enumerate([played(1), played(1, **others), played(2), played(2, **others), played(3)]):
        (path := tmp_path / f"{number}.jpg").write_bytes(b"\xff\xd8\xff" + bytes([number]) * 50)
        readings[path] = each
    monkeypatch.setattr(importing, "read_photo", lambda place, known: readings[place[0].path])
    from_folder("zima")
    archive.change(merge_and_undo.settle, 2, same=True)
    archive.change(merge_and_undo.settle, 4, same=False)
    archive.correct([3], {"season": ""})
    archive.change(merge_and_undo.set_removed, [5], True)
    before = archive.sheets(), archive.sheets(removed=True)
    assert from_folder("lato") == [("duplicate", sheet, sheet == 5) for sheet in (1, 1, 3, 4, 5)]
    assert (archive.sheets(), archive.sheets(removed=True)) == before
    assert (imported(archive, path), archive.get(5).season) == ([("added", 5)], "zima")


def test_a_continued_game_counts_once_though_the_players_swap_sides(archive):
    put(archive, reading([WIN, WIN]))
    put(archive, reading(["40|||71||1"], names=("Zosia", "Dziadek")))
    archive.correct([2], {"continues": "1"})
    assert [figures(archive, "Dziadek")[key] for key in ("games", "games_won", "pkt")] == [1, 1, 7]
    archive.correct([1], {"2.pkt.1": "2"})
    assert figures(archive, "Dziadek")["games"] == 0
    with pytest.raises(InputError, match="cannot continue itself"):
        archive.correct([1], {"continues": "2"})


def test_a_new_game_may_start_at_any_row(archive):
    put(archive, reading([WIN, LOSS, LOSS, LOSS]))
    archive.correct([1], {"2.new_game": "yes"})
    assert archive.sheets()[0].games == [[3, 0], [0, 9]]


def test_spellings_are_one_player_and_players_can_be_merged(archive):
    for seed, name in enumerate(["Józef", "JÓZEF ", "jo\u0301zef", "Dziadek"]):
        put(archive, played(seed, 3), {"name.1": name})
    assert figures(archive, "Józef")["deals"] == 9
    archive.change(roster.rename, "józef", "Dziadek")
    assert figures(archive, "Dziadek")["deals"] == 12
    archive.change(roster.rename, "Józef", "Józef")
    assert figures(archive, "Dziadek")["deals"] == 3


def test_standings_as_written_and_by_the_rules(archive):
    put(
        archive,
        reading([WIN, "50|20|2|20||", "70||1|20||", "50|||40||2|Z", [{"71": 0.5, "77": 0.5}, "", "1", "40", "", ""]]),
    )
    written, by_rules = figures(archive, "Dziadek"), figures(archive, "Dziadek", "rules")
    assert dict(written) == {
        "games": 1,
        "games_won": 1,
        "deals": 5,
        "deals_won": 4,
        "pkt": 7,
        "melds": 20,
        "closed": 1,
        "closed_failed": 1,
        "closed_inferred": 1,
    }
    assert by_rules["pkt"] == 8
    table = standings(archive.sheets())
    assert (table.doubts, table.duels()) == (0, [("Dziadek", "Zosia", 1, 0)])  # 71 or 77 changes nothing


def test_closings_under_a_bare_z_count_whether_they_failed_or_not(archive):
    put(archive, reading([*["70||1|40|||Z"] * 6, *["50|||40||2|Z"] * 2]))
    counted = figures(archive, "Dziadek")
    assert (counted["closed"], counted["closed_failed"], counted["closed_inferred"]) == (8, 2, 8)
    assert standings(archive.sheets()).closers() == []


def test_a_full_disk_while_copying_stores_nothing(archive, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr("os.fsync", full)
        with pytest.raises(ArchiveError, match="disk is full"):
            imported(archive, SAMPLES / "totals.jpg")
    assert [path.name for path in archive.folder.rglob("*") if path.is_file()] == [DATABASE]
    assert imported(archive, SAMPLES / "totals.jpg") == [("added", 1)]


def test_a_full_disk_in_the_database_stores_nothing(archive):
    def store_without_room():
        with archive.transaction(write=True) as store:
            store.db.execute("PRAGMA max_page_count = 1")
            importing.add_photo(store, importing.ReadPhoto("a.jpg", 1, "a" * 200_000, played(1)), {})

    with pytest.raises(ArchiveError, match="disk is full"):
        store_without_room()
    assert (archive.sheets(), put(archive, played(1)).result) == ([], "added")


def test_a_newer_or_damaged_archive_is_refused_untouched(archive):
    path = archive.folder / DATABASE
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    for content, cause in ((path.read_bytes(), "newer sheetreader"), (b"no database" * 99, "damaged")):
        path.write_bytes(content)
        with pytest.raises(ArchiveError, match=cause):
            Archive(archive.folder)
        assert path.read_bytes() == content


def test_a_change_to_the_rules_code_makes_the_lists_stale(archive, monkeypatch):
    for _ in range(2):
        put(archive, reading(["70||1|28||"]), apart=True)
    monkeypatch.setattr("sheetreader.archive.derive.checked", lambda *told: replace(check(*told), findings=()))
    assert Archive(archive.folder).sheets()[0].status == "mistakes"
    monkeypatch.setattr(derive, "sources_checksum", lambda _: 7)
    derive.checker.cache_clear()
    monkeypatch.setattr("sheetreader.archive.archive.DERIVED_AT_ONCE", 1)
    assert Archive(archive.folder, (told := []).append).sheets()[0].status == "ok"
    assert told == [("checking_anew", ("2",))]
    derive.checker.cache_clear()


def test_a_change_at_any_depth_is_noticed_even_in_a_zipped_install(tmp_path):
    (source := tmp_path / "package" / "rules" / "deep" / "deal.py").parent.mkdir(parents=True)
    source.write_text("LEAST = 66")
    before = derive.sources_checksum(tmp_path / "package")
    with zipfile.ZipFile(shutil.make_archive(tmp_path / "zipped", "zip", tmp_path / "package")) as zipped:
        assert derive.sources_checksum(zipfile.Path(zipped)) == before
    source.write_text("LEAST = 65")
    assert derive.sources_checksum(tmp_path / "package") != before
