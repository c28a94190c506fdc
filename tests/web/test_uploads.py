"""An accepted photo is never lost."""

import datetime
import io
import re
import zipfile
from pathlib import Path
from unittest import mock

import pytest
from PIL import Image

from sheetreader.archive import importing, merge_and_undo
from sheetreader.errors import UnreadableError
from sheetreader.league import seasons
from sheetreader.web import uploads
from tests.support.client import client_of, outcome
from tests.support.evenings import shot, with_mistake, written

UNREADABLE, MENDED = 0, 99  # widths of pictures; any other is the seed of a sheet


def picture(width):
    Image.new("L", (100 + width, 100), 200).save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()


def read_photo(place, known):
    page, corners = place
    with page.path.open("rb") as file:
        width = Image.open(file).width - 100
    if width == UNREADABLE and not corners:
        raise UnreadableError("no_table")
    return shot(written(1) if width == MENDED else with_mistake(written(width), 3))


@pytest.fixture(autouse=True)
def _made_up_readings(monkeypatch):
    monkeypatch.setattr(importing, "read_photo", read_photo)
    monkeypatch.setattr(uploads, "_warm_up", lambda: None)


def send(client, content, name="a.jpg", to="/uploads"):
    return client.post(to, data={"photo": (io.BytesIO(content), name)}).location


def stopped_before_reading(archive, monkeypatch):
    client = client_of(archive)
    monkeypatch.setattr(client.application.extensions["sheetreader"].uploads, "_enqueue", lambda token: None)
    return client


def test_the_queue_outlives_the_server_with_its_seasons_names_and_results(archive, monkeypatch):
    archive.change(seasons.start, "Zima")
    first = stopped_before_reading(archive, monkeypatch)
    places = [send(first, picture(width), name) for width, name in ((1, "święta.jpg"), (UNREADABLE, "stół.jpg"))]
    assert "still being read: 2" in first.get("/").text
    archive.change(seasons.start, "Lato")
    second = client_of(archive)
    assert outcome(second, places[0]).request.path == "/sheets/1"
    assert (archive.get(1).season, archive.get(1).source) == ("Zima", "święta.jpg")
    outcome(second, places[1])
    assert "stół.jpg" in client_of(archive).get(places[1]).text


def test_an_unreadable_photo_waits_in_the_tray_until_it_is_thrown_out(archive):
    client = client_of(archive)
    outcome(client, place := send(client, picture(UNREADABLE)))
    client = client_of(archive)
    assert "not read: 1" in client.get("/").text
    assert client.get(f"{place}/1.jpg").mimetype == "image/jpeg"
    assert "Thrown out" in client.post(f"{place}/1/dismiss", follow_redirects=True).text
    assert "not read" not in client.get("/").text
    assert "Point out the table" in client.post(f"{place}/1/keep", follow_redirects=True).text


@pytest.mark.parametrize("way", ["corners", "type"])
def test_the_tray_is_no_dead_end(archive, way):
    client = client_of(archive)
    outcome(client, place := send(client, picture(UNREADABLE)))
    corners = {"x0": 0.1, "y0": 0.2, "x1": 0.9, "y1": 0.2, "x2": 0.9, "y2": 0.8, "x3": 0.1, "y3": 0.8}
    for _ in range(2):
        assert client.post(f"{place}/1/{way}", data=corners).status_code == 303
    assert outcome(client, place).request.path == "/sheets/1"
    assert (len(archive.sheets()), "not read" in client.get("/").text) == (1, False)
    assert archive.page(archive.get(1)).path.read_bytes() == picture(UNREADABLE)


def test_a_retake_says_what_changed_and_another_sheet_says_that_it_is_one(archive):
    client = client_of(archive)
    outcome(client, send(client, picture(1)))
    page = outcome(client, send(client, picture(MENDED), to="/uploads?sheet=1")).text
    assert "Row 3: now" in page and "Everything adds up" in page
    assert "another sheet than sheet 1" in outcome(client, send(client, picture(2), to="/uploads?sheet=1")).text


def test_a_zip_gives_each_of_its_photos_and_names_the_rest(archive):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
        for name, content in {
            "a.jpg": picture(1),
            "b.jpg": picture(UNREADABLE),
            "c.jpg": picture(2),
            "d.txt": "d",
        }.items():
            packed.writestr(f"luty/{name}", content)
    client = client_of(archive)
    page = outcome(client, place := send(client, buffer.getvalue(), "zima.zip")).text
    assert ([archive.get(sheet).source for sheet in (1, 2)], "luty/d.txt" in page) == (["a.jpg", "c.jpg"], True)
    client.post(f"{place}/2/type")
    assert archive.get(3).source == "b.jpg"


def test_a_zip_is_listed_once(archive, monkeypatch):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
        for width in (1, 2, 3):
            packed.writestr(f"{width}.jpg", picture(width))
    monkeypatch.setattr(uploads, "find_pages", listing := mock.Mock(wraps=uploads.find_pages))
    client = client_of(archive)
    outcome(client, send(client, buffer.getvalue(), "zima.zip"))
    assert (len(archive.sheets()), listing.call_count) == (3, 1)


def test_a_file_that_cannot_be_deleted_is_not_stored_twice(archive, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(Path, "unlink", refuse)
    monkeypatch.setattr("sheetreader.system.whole_files.PAUSES", ())
    client = client_of(archive)
    outcome(client, place := send(client, picture(1)))
    archive.change(merge_and_undo.set_removed, [1], True)
    outcome(client_of(archive), place)
    assert (archive.sheets(), len(archive.get(1, removed_too=True).history.photos)) == ([], 1)


def test_a_photo_that_keeps_killing_the_server_goes_to_the_tray(archive, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(uploads.Uploads, "_enqueue", lambda *_: None)
        place = send(client_of(archive), picture(1))
        for _ in range(uploads.MOST_RESTARTS):
            client_of(archive)
    client = client_of(archive)
    assert (outcome(client, place).request.path, archive.sheets()) == (place, [])
    client.post(f"{place}/1/again")
    assert outcome(client, place).request.path == "/sheets/1"


def test_what_format_1_left_on_its_way_in_is_read(archive, monkeypatch):
    monkeypatch.setattr(uploads, "discard", lambda path: None)
    (archive.originals.scratch() / "0123456789abcdef.waiting").write_bytes(picture(1))
    client = client_of(archive)
    (path,) = (archive.folder / "waiting").iterdir()
    assert outcome(client, f"/uploads/{path.name}").request.path == "/sheets/1"


def test_a_photo_that_was_sent_twice_lies_in_the_tray_once(archive):
    client = client_of(archive)
    for name in ("a.jpg", "b.jpg"):
        outcome(client, send(client, picture(UNREADABLE), name))
    tray = client.get("/tray").text
    assert ("a.jpg" in tray, "b.jpg" in tray, "not read: 1" in client.get("/").text) == (False, True, True)


def test_a_pile_ends_at_a_long_pause(archive, monkeypatch):
    client = client_of(archive)
    for width, minutes_ago in ((1, 90), (2, 25), (3, 10)):
        sent = datetime.datetime.now(datetime.UTC) - datetime.timedelta(minutes=minutes_ago)
        monkeypatch.setattr(uploads, "now", sent.isoformat)
        outcome(client, send(client, picture(width), f"{width}.jpg"))
    assert re.findall(r"(\d)\.jpg:", client.get("/uploads").text) == ["2", "3"]
    assert [("Photos sent lately" in client.get(f"/sheets/{sheet}").text) for sheet in (1, 2)] == [False, True]
