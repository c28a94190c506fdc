"""Folders and ZIPs as people have them."""

import io
import json
import os
import pickle
import zipfile

import numpy as np
import pytest
from PIL import Image

from sheetreader.cli import common
from sheetreader.errors import UnreadableError
from sheetreader.photo import formats, sources
from sheetreader.photo.loading import load
from sheetreader.photo.pages import Page, Skipped, find_pages
from tests.support.helpers import SAMPLES, run

VIDEO = b"\0\0\0\x18ftypmp42" + bytes(20)


def picture(grey=200, form="JPEG", **options):
    Image.new("L", (40, 30), grey).save(buffer := io.BytesIO(), form, **options)
    return buffer.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return buffer.getvalue()


def lay_out(top, files):
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content)
    return top


def names(found, top):
    return [str(page.path).removeprefix(f"{top}{os.sep}").replace(os.sep, "/") for page in found.pages]


def refusal(page):
    with pytest.raises(UnreadableError) as caught:
        load(page)
    return caught.value


CLUTTER = {
    "10.jpg": picture(),
    "2.jpg": picture(),
    "luty/no ending": picture(),
    "._2.jpg": b"x",
    "Thumbs.db": b"x",
    "@eaDir/2.jpg/SYNOPHOTO_THUMB_XL.jpg": picture(),
    "luty/.@__thumb/default2.jpg": picture(),
    "#recycle/old.jpg": picture(),
    "__MACOSX/2.jpg": b"x",
    "Thumbnails/2.jpg": picture(),
    "film.mp4": VIDEO,
    "lista.docx": zipped({"[Content_Types].xml": "", "word/media/image1.jpeg": picture()}),
}


@pytest.mark.parametrize("packed", [False, True])
def test_clutter_is_left_out_and_what_a_person_put_there_is_named(packed, tmp_path):
    top = lay_out(tmp_path, {"Zima.zip": zipped(CLUTTER)}) / "Zima.zip" if packed else lay_out(tmp_path, CLUTTER)
    found = find_pages([top])
    assert names(found, top) == ["2.jpg", "10.jpg", "luty/no ending"]
    assert not any(page.named for page in found.pages)
    assert {(os.path.basename(each.source), each.kind) for each in found.skipped} == {
        ("Thumbnails", "thumbnails"),
        ("film.mp4", "video"),
        ("lista.docx", "office"),
    }


def test_skipped_files_are_named_on_stderr(tmp_path, capsys):
    lay_out(tmp_path, {"a.jpg": picture(), "film.mp4": VIDEO})
    assert common.find_pages([tmp_path], "pl") == [Page(tmp_path / "a.jpg")]
    assert capsys.readouterr() == ("", f"Pominięto {tmp_path / 'film.mp4'}: film.\n")


def test_linked_folders_are_read_once_and_loops_end(tmp_path):
    lay_out(tmp_path, {"top/zima/a.jpg": picture(), "nas/b.jpg": picture(), "private.jpg": picture()})
    top = tmp_path / "top"
    links = {"lato": tmp_path / "nas", "latest": top / "zima", "zima/back": top, "up": tmp_path, "gone": top / "x"}
    for name, target in links.items():
        (top / name).symlink_to(target)
    (top / "self").symlink_to(top / "self")
    found = find_pages([top])
    assert names(found, top) == ["zima/a.jpg", "lato/b.jpg"]
    assert [page.folders[-1] for page in found.pages] == ["zima", "lato"]
    assert {(os.path.basename(each.source), each.kind) for each in found.skipped} == {
        ("up", "loop"),
        ("gone", "broken_link"),
        ("self", "broken_link"),
    }


def test_a_folder_that_cannot_be_opened_is_a_failure(tmp_path, monkeypatch):
    lay_out(tmp_path, {"closed/a.jpg": picture(), "b.jpg": picture()})

    def guarded(function):
        def call(path):
            if os.path.basename(path) == "closed":
                raise PermissionError(13, "Permission denied")
            return function(path)

        return call

    monkeypatch.setattr(os, "listdir", guarded(os.listdir))
    monkeypatch.setattr(os, "scandir", guarded(os.scandir))
    photo, closed = find_pages([tmp_path]).pages
    assert photo == Page(tmp_path / "b.jpg")
    assert "Permission denied" in str(refusal(closed))


def test_a_folder_that_is_left_out_is_entered_only_if_given(tmp_path):
    lay_out(tmp_path, {"archive/a.jpg": picture(), "b.jpg": picture()})
    assert names(find_pages([tmp_path], [tmp_path / "archive"]), tmp_path) == ["b.jpg"]
    assert names(find_pages([tmp_path / "archive"], [tmp_path / "archive"]), tmp_path) == ["archive/a.jpg"]


def test_a_zips_pages_have_their_own_pixels_and_folders(tmp_path):
    scan = picture(50, "PDF", save_all=True, append_images=[Image.new("L", (40, 30), 100)])
    lay_out(tmp_path, {"Zima.zip": zipped({"a.png": picture(10, "PNG"), "luty/skan.pdf": scan}), "x.zip": zipped({})})
    found = find_pages([tmp_path])
    pages = pickle.loads(pickle.dumps(found.pages))
    assert pages == found.pages
    assert [(page.folders[-1], page.number, np.median(load(page, 100).pixels)) for page in pages] == [
        ("Zima", 1, 10),
        ("luty", 1, 50),
        ("luty", 2, 100),
    ]
    assert found.skipped == [Skipped(str(tmp_path / "x.zip"), "zip_no_photos")]


@pytest.mark.parametrize("encoding", ["cp852", "utf-8"])
def test_polish_names_in_a_zip_that_does_not_name_their_encoding(encoding, tmp_path):
    name = "Święta\\żółć.jpg".encode(encoding)
    stand_in = "x" * len(name)
    lay_out(tmp_path, {"a.zip": zipped({stand_in: picture()}).replace(stand_in.encode(), name)})
    assert names(find_pages([tmp_path]), tmp_path) == ["a.zip/Święta/żółć.jpg"]


def test_a_zip_is_read_and_writes_nothing_by_its_own_names(tmp_path):
    lay_out(tmp_path, {"in/a.zip": zipped({"../../c:up.jpg": (SAMPLES / "totals.jpg").read_bytes()})})
    done = run("read", tmp_path / "in/a.zip", "--json", "--overlay", tmp_path / "out")
    assert json.loads(done.stdout)["status"] == "ok"
    assert sorted(path.name for path in tmp_path.rglob("*.*")) == ["a.zip", "c_up.overlay.jpg"]


def patched(content, offset, value):
    """The ZIP with a field of its first member's directory entry changed."""
    at = content.index(b"PK\x01\x02") + offset
    return content[:at] + value + content[at + len(value) :]


ONE = zipped({"a.jpg": picture()})
BAD_ZIPS = [
    ("zip_no_photos", zipped({"a.txt": "x"})),
    ("zip_no_photos", zipped({"inner.zip": ONE})),
    ("zip_locked", patched(ONE, 8, b"\x01")),
    ("zip_method", zipped({"a.jpg": picture()}, zipfile.ZIP_BZIP2)),
    ("zip_too_large", patched(ONE, 24, (sources.MOST_UNPACKED_BYTES + 1).to_bytes(4, "little"))),
    ("too_many_bytes", patched(ONE, 24, (formats.MOST_BYTES + 1).to_bytes(4, "little"))),
    ("damaged", ONE[:-30]),
    ("damaged", patched(ONE, 16, b"????")),
    ("damaged", patched(ONE, 24, b"\x10\0\0\0")),
]


@pytest.mark.parametrize(("code", "content"), BAD_ZIPS, ids=[code for code, _ in BAD_ZIPS])
def test_bad_zips_are_refused_with_their_cause(code, content, tmp_path):
    (page,) = find_pages([lay_out(tmp_path, {"a.zip": content}) / "a.zip"]).pages
    assert refusal(page).code == code
    assert code in formats.FILE_FAULTS


@pytest.mark.parametrize("limit", ["MOST_MEMBERS", "LONGEST_DIRECTORY"])
def test_a_zip_of_too_many_files_is_refused(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, limit, 99)
    lay_out(tmp_path, {"a.zip": zipped({f"{number}.jpg": b"" for number in range(100)})})
    assert [refusal(page).code for page in find_pages([tmp_path]).pages] == ["zip_too_many"]


@pytest.mark.parametrize(
    ("content", "english", "polish"),
    [
        (VIDEO, "a video", "film"),
        (picture(form="GIF"), "GIF picture, which cannot be read. Save it as a JPEG", "GIF"),
        (CLUTTER["lista.docx"], "Word", "Word"),
        (b"Rar!\x1a\x07\0", "RAR file, which cannot be read. Unpack it", "rozpakuj"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "web page", "strona internetowa"),
        (b"\0\1\2\3", "not a photo", "nie jest zdjęcie"),
    ],
    ids=range(6),
)
def test_a_refused_file_is_named_by_its_kind(content, english, polish, tmp_path):
    error = refusal(Page(lay_out(tmp_path, {"a.jpg": content}) / "a.jpg"))
    assert error.code == "not_an_image"
    assert english in error.message("en") and polish in error.message("pl")
