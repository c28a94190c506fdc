"""From the start of an upload on loopback to the verdict's page: `python -m benchmarks.upload [FOLDER...]`."""

import http.client
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks.common import COMMAND, phone_photos, report

POLL_SECONDS = 0.12  # as the page does


def _seconds_to_verdict(server: http.client.HTTPConnection, photo: Path) -> float:
    def ask(path: str, body: bytes | None = None, **headers: str) -> http.client.HTTPResponse:
        server.request("POST" if body else "GET", path, body, headers)
        return server.getresponse()

    with photo.open("rb") as file:
        boundary, body = encode_multipart({"photo": FileStorage(file, photo.name)})
    began, as_json = time.perf_counter(), {"Accept": "application/json"}
    form = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    place = "/uploads/" + json.load(ask("/uploads", body, **as_json, **form))["tokens"][0]
    while not json.load(ask(place, None, **as_json))["done"]:
        time.sleep(POLL_SECONDS)
    (redirect := ask(place)).read()
    if b"verdict" not in ask(redirect.headers["Location"] or place).read():
        raise SystemExit(f"{photo.name} got no verdict")
    return time.perf_counter() - began


def main(sources: Annotated[list[Path] | None, typer.Argument()] = None, count: int = 14) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        photos = phone_photos(sources, count, Path(scratch, "photos"))
        command = [*COMMAND, "serve", "--port", "0", "--no-browser", "--archive", f"{scratch}/archive"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                server = http.client.HTTPConnection(urlsplit(process.stdout.readline().split()[-1]).netloc)
                time.sleep(2)  # nobody scans the code and takes a photo sooner
                seconds = [_seconds_to_verdict(server, photo) for photo in photos]
            finally:
                process.kill()
    report("a 12 MP upload to its verdict, median", statistics.median(seconds))
    report("... slowest", max(seconds))


if __name__ == "__main__":
    typer.run(main)
