"""The later photo stands, and what Takeout and cameras add is no part of a season."""

import io
import zipfile
from dataclasses import replace

import pytest
from PIL import ExifTags, Image

from sheetreader.archive import folder_names, importing
from sheetreader.archive.register import Register
from sheetreader.errors import UnreadableError
from sheetreader.model.moments import moment_in
from sheetreader.photo.loading import load
from sheetreader.photo.pages import Page, find_pages
from tests.support.archives import zipped
from tests.support.evenings import shot, texts, with_mistake, written

PAPER = written(1)


@pytest.mark.parametrize(
    ("name", "moment"),
    [
        ("WhatsApp Image 2026-03-07 at 20.15.03.jpeg", "2026-03-07T20:15:03"),
        ("WhatsApp Image 2026-03-07 at 8.15.03 PM (1).jpeg", "2026-03-07T20:15:03"),
        ("Zdjęcie WhatsApp 2026-03-07 o 20.15.03_5f2a.jpg", "2026-03-07T20:15:03"),
        ("IMG_20260307_201503.jpg", "2026-03-07T20:15:03"),
        ("PXL_20260307_201503123.jpg", "2026-03-07T20:15:03"),
        ("signal-2026-03-07-20-15-03-123.jpg", "2026-03-07T20:15:03"),
        ("IMG-20260307-WA0012.jpg", "2026-03-07"),
        ("IMG_2026.jpg", None),
        ("received_120260307201503.jpeg", None),
        ("20261307_201503.jpg", None),
    ],
)
def test_the_time_in_a_name(name, moment):
    assert moment_in(name) == moment


@pytest.mark.parametrize(("offset", "zone"), [("+01:00", "+01:00"), ("   :  ", ""), (None, "")])
def test_the_offset_of_an_exif_time(tmp_path, offset, zone):
    exif = Image.Exif()
    tags = exif.get_ifd(ExifTags.IFD.Exif)
    tags[ExifTags.Base.DateTimeOriginal] = "2026:03:07 21:00:00"
    if offset:
        tags[ExifTags.Base.OffsetTimeOriginal] = offset
    Image.new("L", (8, 8)).save(tmp_path / "a.jpg", exif=exif)
    assert load(Page(tmp_path / "a.jpg")).taken.isoformat() == f"2026-03-07T21:00:00{zone}"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("wrong", "mended"),
    [
        (("a.jpg", "2026-03-07T21:00:00+01:00"), ("b.jpg", "2026-03-07T20:05:00+00:00")),
        (("a.jpg", "2026-03-07T20:00:00+01:00"), ("b.jpg", "2026-03-07T20:05:00")),
        (("WhatsApp Image 2026-03-07 at 20.15.03.jpeg", None), ("b.jpg", "2026-03-07T20:20:00")),
        (("IMG-20260306-WA0001.jpg", None), ("IMG_20260307_080000.jpg", None)),
    ],
)
def test_the_later_photo_stands(archive, wrong, mended, order):
    for rows, (name, time) in [(with_mistake(PAPER, 5), wrong), (PAPER, mended)][::order]:
        archive.change(importing.add_photo, importing.ReadPhoto(name, 1, name, replace(shot(rows), taken_at=time)), {})
    assert texts(archive.get(1)) == PAPER


@pytest.mark.parametrize("unpacked", [False, True])
def test_a_takeout_gives_its_albums_and_not_its_bin(archive, tmp_path, monkeypatch, unpacked):
    photos = {"Photos from 2026/1": 1, "Photos from 2026/4": 4, "Zima 66/1": 1, "Zima 66/2": 2, "Kosz/3": 3}
    members = {f"Takeout/Zdjęcia Google/{name}.jpg": b"\xff\xd8\xff" + bytes([seed]) for name, seed in photos.items()}
    (given := tmp_path / "takeout.zip").write_bytes(zipped(members))
    if unpacked:
        zipfile.ZipFile(io.BytesIO(zipped(members))).extractall(given := tmp_path / "unpacked")
    monkeypatch.setattr(importing, "read_photo", lambda place, known: shot(written(int(place[0].path.stem))))
    found = find_pages([given])
    list(importing.import_pages(archive, [(p, folder_names.said_by(p.folders, Register())) for p in found.pages]))
    assert [each.season for each in archive.sheets()] == ["Zima 66", None, "Zima 66"]
    assert [each.kind for each in found.skipped] == ["bin"]


def test_a_folder_called_kosz_is_a_season_outside_a_takeout(tmp_path):
    (tmp_path / "Kosz").mkdir()
    (tmp_path / "Kosz" / "a.jpg").write_bytes(b"\xff\xd8\xff")
    assert len(find_pages([tmp_path]).pages) == 1


@pytest.mark.parametrize(("name", "tags"), [("a.NEF", {}), ("upload", {ExifTags.Base.DNGVersion: b"\1\4\0\0"})])
def test_a_raw_file_is_named_as_such(tmp_path, name, tags):
    Image.new("RGB", (8, 8)).save(tmp_path / name, "TIFF", tiffinfo=tags)
    with pytest.raises(UnreadableError, match=r"RAW file.*JPEG"):
        load(Page(tmp_path / name))
