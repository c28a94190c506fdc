"""`read_sheet` takes a picture wherever it is, and refuses arguments that make no sense."""

import io
import json
import subprocess
import zipfile

import cv2
import numpy as np
import pytest
from PIL import Image

from sheetreader import ArgumentError, SheetReaderError, UnreadableError, api, read_sheet
from sheetreader.photo.loading import load
from sheetreader.photo.pages import Page
from tests.support.helpers import COMMAND, ROOT, SAMPLES, SCRIPT, truth, values


def written_to(content):
    (file := io.BytesIO()).write(content)
    return file


IN_MEMORY = {
    "bytes": lambda path: path.read_bytes(),
    "memoryview": lambda path: memoryview(path.read_bytes()),
    "file at its end": lambda path: written_to(path.read_bytes()),
    "image": lambda path: Image.open(io.BytesIO(path.read_bytes())),
    "BGR": cv2.imread,
    "BGRA": lambda path: cv2.cvtColor(cv2.imread(path), cv2.COLOR_BGR2BGRA),
}


@pytest.mark.parametrize("form", IN_MEMORY)
def test_a_picture_in_memory_has_the_files_upright_pixels(form, photo, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(photo).reduce(10).save(path := tmp_path / "a.png", exif=exif)
    given, stored = load(api._page(IN_MEMORY[form](path), 1), colour=True), load(Page(path), colour=True)
    assert given.size == stored.size
    assert np.array_equal(given.pixels, stored.pixels)


def test_a_grey_array_is_read(photo):
    assert values(read_sheet(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY))) == truth(SCRIPT)


def test_standard_input_may_be_a_zip():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        file.write(SAMPLES / "mistake.jpg", "a.jpg")
    record = json.loads(subprocess.check_output([*COMMAND, "read", "-", "--json"], input=packed.getvalue(), cwd=ROOT))
    assert (record["source"], record["status"]) == ("-/a.jpg", "mistakes")


@pytest.mark.parametrize(("content", "code"), [(b"", "empty"), (b"lista", "not_an_image"), (b"\x89PNG", "damaged")])
def test_bad_bytes_are_refused_with_their_cause(content, code):
    with pytest.raises(UnreadableError) as caught:
        read_sheet(content)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("argument", "named"),
    [
        ({"start": (-5, 40)}, "start"),
        ({"start": (1, 2, 3)}, "start"),
        ({"start": "12"}, "start"),
        ({"start": (8, 0), "rules": {"game_to": 7}}, "start"),
        ({"rules": {"game_to": 9}}, "game_to"),
        ({"rules": {"false_call_penalty": True}}, "false_call_penalty"),
        ({"rules": {"jokers": True}}, "rules"),
        ({"players": "Ola"}, "players"),
        ({"known": "Ola"}, "known"),
        ({"page": "2"}, "page"),
        ({"path": None}, "path"),
        ({"path": io.StringIO("x")}, "path"),
        ({"path": np.zeros((9, 9), float)}, "path"),
        ({"path": np.zeros((9, 9, 2), np.uint8)}, "path"),
        ({"path": np.zeros((0, 9), np.uint8)}, "path"),
    ],
)
def test_a_bad_argument_is_named(argument, named):
    with pytest.raises(ArgumentError, match=f"^{named} must be") as caught:
        read_sheet(**{"path": SAMPLES / "mistake.jpg"} | argument)
    assert isinstance(caught.value, SheetReaderError) and isinstance(caught.value, ValueError)
    assert named in caught.value.message("pl")


def test_a_start_of_nothing_is_given_too():
    assert [api._settings({}, start, (None, None)).start_given for start in (None, (0, 0))] == [False, True]
