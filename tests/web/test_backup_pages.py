"""Joining, backups and the archive's notices on the page."""

import html
import io
import re
import shutil

from sheetreader.archive.archive import Archive
from sheetreader.league import seasons
from sheetreader.storage import backup
from sheetreader.storage.folder import JOURNAL
from tests.support.archives import back_up, copy_of, photograph
from tests.support.client import client_of, outcome, send
from tests.support.evenings import shot, written


def test_a_backup_is_joined_and_its_disagreement_is_answered_in_the_queue(archive, tmp_path):
    photograph(archive, shot(written(1)))
    other, client = copy_of(archive), client_of(archive)
    photograph(other, shot(written(2)))
    archive.correct([1], {"date": "2026-01-02"})
    other.correct([1], {"date": "2026-01-03"})
    packed = io.BytesIO(back_up(other, tmp_path / "copy.zip").read_bytes())
    choice = client.post("/backup/parts", data={"backup": (packed, "copy.zip")}, follow_redirects=True).text
    done = client.post(re.search(r'action="([^"]*/join)"', choice)[1]).text
    assert "Sheets added: 1. Changed: 1." in done and "Sheets with questions: 1." in done and 'href="/review"' in done
    asked = client.get("/review", follow_redirects=True).text
    assert all(word in asked for word in ("Which is right?", 'value="2026-01-02"', 'value="2026-01-03"'))
    client.post("/sheets/1/edit/date", data={"text": "2026-01-03"})
    assert (archive.get(1).date, archive.get(1).rivals) == ("2026-01-03", {})


def test_a_backup_among_the_photos_points_to_joining(archive, tmp_path):
    photograph(other := Archive(tmp_path / "other"), shot(written(1)))
    client = client_of(archive)
    assert "This is an archive" in outcome(client, send(client, back_up(other, tmp_path / "copy.zip"), "a.zip")).text


def test_home_tells_of_another_history_until_it_is_taken_in(archive):
    photograph(archive, shot(written(1)))
    other, client = copy_of(archive), client_of(archive)
    other.correct([1], {"date": "2026-01-03"})
    shutil.copy(other.folder / JOURNAL, archive.folder / "journal (1).txt")
    assert "two computers" in client.get("/").text
    client.post("/backup/check")
    assert ("two computers" in client.get("/").text, archive.get(1).date) == (False, "2026-01-03")


def test_a_page_from_before_a_restore_changes_no_other_sheet(archive, tmp_path):
    photograph(archive, shot(written(1)))
    photograph(other := Archive(tmp_path / "other"), shot(written(2)))
    client = client_of(archive)
    token = re.search(r'name="once" value="([^"]*)"', client.get("/sheets/1").text)[1]
    backup.restore(archive.folder, back_up(other, tmp_path / "copy.zip"))
    assert "restored from a backup" in client.post("/sheets/1/remove", data={"once": token}).text
    assert len(Archive(archive.folder).sheets()) == 1


def test_a_download_with_a_photo_missing_says_so(archive):
    photograph(archive, shot(written(1)))
    archive.page(archive.get(1)).path.unlink()
    client = client_of(archive)
    assert "with-faults" in client.get("/backup.zip").headers["Content-Disposition"]
    assert "may lack something" in client.get("/backup").text


def test_a_change_to_a_closed_season_is_told_once(archive):
    photograph(archive, shot(written(1)), {"season": "Zima"})
    archive.change(seasons.close, "Zima")
    client, notice = client_of(archive), 'The season "Zima" is closed, yet'
    assert notice in html.unescape(client.post("/sheets/1/remove", follow_redirects=True).text)
    assert notice not in html.unescape(client.get("/").text)
