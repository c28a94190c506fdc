"""What runs in the browser besides the product: its page as one call for each request, and its networks."""

import gc
import importlib
import io
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal
from urllib.parse import urlsplit

import numpy as np
from flask import Flask, abort, request
from werkzeug.test import EnvironBuilder
from werkzeug.wrappers import Response

from sheetreader.archive.archive import Archive
from sheetreader.archive.records import Summary
from sheetreader.recognition.recognisers import shipped
from sheetreader.reports import close_ups
from sheetreader.storage.folder import plain_errors
from sheetreader.system.host import host
from sheetreader.web.app import create_app
from sheetreader.web.guard import Guard
from sheetreader.web.site import Site

LACKING = frozenset("avif heic pdf tif webp".split())  # kinds of file for which the app has no decoder
FOR_A_COMPUTER = ("program.connect", "program.ask_to_renew", "program.renew", "program.quit_program")
ORIGIN = "http://localhost"  # as the page knows itself; all its links are without it
PASSED_ON = ("accept", "content-type", "cookie", "if-none-match")
ENOUGH_TO_LOSE = 5  # sheets that are in no backup
ONNX_TYPES = {1: "float32", 2: "uint8", 3: "int8", 6: "int32", 7: "int64", 9: "bool"}
ONNX_NUMBERS = {name: number for number, name in ONNX_TYPES.items()}


class Network:
    """A `host.Session` on networks.js. The build writes the outputs' names and the metadata beside the model."""

    def __init__(self, runner: Any, pause: Callable[[], None], source: Path | bytes) -> None:
        assert isinstance(source, Path)
        self.runner, self.pause = runner, pause
        self.handle = runner.open(source.stat().st_size, lambda memory: memory.assign(source.read_bytes()))
        self.about = json.loads(source.with_suffix(".json").read_bytes())

    def get_modelmeta(self) -> Any:
        return SimpleNamespace(custom_metadata_map=self.about["metadata"])

    def run(self, _output_names: None, input_feed: Mapping[str, Any], /) -> list[Any]:
        outputs = []

        def fill(name: str, memory: Any) -> None:
            memory.assign(np.ascontiguousarray(input_feed[name]).reshape(-1).view(np.uint8))

        def receive(kind: int, shape: Any, content: Callable[[int], Any]) -> None:
            outputs.append(array := np.empty(tuple(shape), ONNX_TYPES[kind]))
            content(array.nbytes).assign_to(array.reshape(-1).view(np.uint8))

        self.pause()
        feed = [(name, ONNX_NUMBERS[each.dtype.name], each.shape, each.nbytes) for name, each in input_feed.items()]
        self.runner.run(self.handle, feed, fill, self.about["outputs"], receive)
        return outputs


class Backups:
    """Which sheets came after the last backup that was shared or saved."""

    def __init__(self, archive: Archive) -> None:
        self.archive, self.note = archive, archive.folder / "last-backed-up"

    def kept(self) -> str:
        with plain_errors(self.archive.folder):
            self.note.write_text(str(max((sheet.id for sheet in self.archive.sheets()), default=0)), encoding="ascii")
        return ""

    def at_risk(self, sheets: Iterable[Summary]) -> int:
        """How many, once they are enough for a reminder."""
        last = int(self.note.read_bytes() or 0) if self.note.exists() else 0
        count = sum(sheet.id > last for sheet in sheets)
        return count if count >= ENOUGH_TO_LOSE else 0


def _hide_what_needs_a_computer() -> None:
    if request.endpoint in FOR_A_COMPUTER:
        abort(404)


class Bridge:
    def __init__(self, folder: Path) -> None:
        archive = Archive(folder)
        self.backups = Backups(archive)
        self.app: Flask = create_app(archive, Guard(folder, lan=False), "pl")
        self.app.before_request(_hide_what_needs_a_computer)
        self.app.post("/backup/kept")(self.backups.kept)
        self.site: Site = self.app.extensions["sheetreader"]
        self.site.uploads.takes_nudges = False

    def respond(self, method: str, root: str, url: str, headers: Mapping[str, str], body: bytes = b"") -> Response:
        """`root` is the path under which the pages are."""
        address, given = urlsplit(url), {name.lower(): value for name, value in headers.items()}
        passed = {name: given[name] for name in PASSED_ON if name in given}
        if referrer := given.get("referer"):
            passed["referer"] = urlsplit(referrer)._replace(scheme="http", netloc="localhost").geturl()
        asked = EnvironBuilder(
            address.path.removeprefix(root),
            ORIGIN + root,
            address.query,
            method,
            io.BytesIO(body),
            headers=passed.items(),
            environ_overrides={"sheetreader.phone": self.backups},
        )
        response = Response.from_app(self.app, asked.get_environ())
        if response.location:
            response.location = response.location.removeprefix(ORIGIN)
        policy = response.headers["Content-Security-Policy"]
        response.headers["Content-Security-Policy"] = policy.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
        return response

    def answer(self, asked: str, body: Any, collect: Callable[[bytes], None]) -> str:
        """For worker.js: the request and the answer's head are JSON, and the answer's body goes to `collect`."""
        with closing(self.respond(**json.loads(asked), body=body.to_bytes() if body else b"")) as response:
            for chunk in response.iter_encoded():
                collect(chunk)
        return json.dumps({"status": response.status_code, "headers": dict(response.headers)})

    def work(self) -> Literal["idle", "more", "stuck"]:
        """Reads the next upload, if one waits."""
        if self.site.uploads.having("waiting"):
            close_ups.photo.cache_clear()  # wasm's memory never shrinks, so reading takes the room of these pictures
        if not self.site.uploads.read_next():
            return "idle"
        return "stuck" if self.site.uploads.trouble else "more"


def start(folder: str, runner: Any, turn: Callable[[], Any]) -> Bridge:
    from pyodide.ffi import can_run_sync, run_sync

    def pause() -> None:
        if can_run_sync():
            run_sync(turn())

    host.open_network = lambda source: Network(runner, pause, source)
    host.lacking = LACKING
    importlib.import_module("sheetreader.reader")
    shipped().load()
    gc.freeze()
    return Bridge(Path(folder))
