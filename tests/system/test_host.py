"""The page as a browser would run it: with no thread, process or socket, and with a network runner of its own."""

import subprocess
import sys

from tests.support.helpers import ROOT, SAMPLES

IN_A_BROWSER = """
import sys, threading
from pathlib import Path
import flask, onnxruntime, segno, PIL.Image  # libraries, which import what they like
PIL.Image.init()

for module in ("onnxruntime", "multiprocessing", "concurrent.futures", "subprocess", "socket", "pytesseract", "ifaddr"):
    sys.modules[module] = None
threading.Thread.start = None

from sheetreader.archive.archive import Archive
from sheetreader.system.host import host
from sheetreader.web.app import create_app
from sheetreader.web.guard import Guard

host.open_network = onnxruntime.InferenceSession
folder, photo = map(Path, sys.argv[1:])
client = create_app(Archive(folder), Guard(folder, lan=False), "en").test_client()
page = client.post("/uploads", data={"photo": photo.open("rb")}, follow_redirects=True)
print(page.request.path, Archive(folder).get(1).sheet.status)
print({client.get(path).status_code for path in ("/", "/standings", "/connect", "/sheets/1/overlay.jpg")})
"""


def test_a_photo_goes_from_the_page_to_its_verdict(tmp_path):
    command = [sys.executable, "-c", IN_A_BROWSER, tmp_path / "archive", SAMPLES / "mistake.jpg"]
    assert subprocess.check_output(command, text=True, cwd=ROOT).splitlines() == ["/sheets/1 mistakes", "{200}"]
