"""A backup as one file, restoring one, and checking the archive."""

import datetime
import secrets
from pathlib import Path

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.archive import verifying
from sheetreader.errors import ArchiveError
from sheetreader.storage import backup, waiting
from sheetreader.storage.database import plain_errors
from sheetreader.system.whole_files import discard
from sheetreader.texts import say
from sheetreader.web.site import language, page, site, wants_json

routes = Blueprint("backup", __name__)


def _page(faults: list[verifying.Fault] | None = None) -> str:
    archive = site().archive
    count = len(archive.sheets()) if "restored" in request.args else None
    return page("backup.html", earlier=backup.earlier_states(archive.folder), faults=faults, restored=count)


@routes.get("/backup")
def show() -> Answer:
    return _page()


@routes.get("/backup.zip")
def download() -> Answer:
    name = say("backup.file", language(), day=datetime.date.today())
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(backup.packed(site().archive.folder), mimetype="application/zip", headers=headers)


@routes.post("/backup/check")
def check() -> Answer:
    return _page(list(verifying.verify(site().archive.folder, repair=True)))


def _received(token: str) -> Path:
    if not waiting.TOKEN.fullmatch(token):
        abort(404)
    return site().archive.originals.scratch() / f"{token}.part"


@routes.post("/backup/parts")
def receive() -> Answer:
    """A backup is larger than one request may be, so the page sends it in parts, each with its place in the file."""
    token, offset = request.form.get("token") or secrets.token_hex(8), request.form.get("offset", 0, int)
    path = _received(token)
    with plain_errors(site().archive.folder), path.open("ab") as file:
        if not 0 <= offset <= file.tell():
            abort(400)
        file.truncate(offset)
        request.files["backup"].save(file)
    place = url_for(".restore", token=token)
    return {"token": token, "next": place} if wants_json() else redirect(place, 303)


def _restored() -> Answer:
    site().archive.refresh()
    site().uploads.resume()
    return redirect(url_for(".show", restored=1), 303)


@routes.route("/backup/<token>", methods=["GET", "POST"])
def restore(token: str) -> Answer:
    path, archive = _received(token), site().archive
    if not path.exists():
        return redirect(url_for(".show"), 303)
    try:
        if request.method == "GET":
            return page("restore.html", contents=backup.contents(path), sheets=len(archive.sheets()))
        backup.restore(archive.folder, path)
    except ArchiveError:
        discard(path)
        raise
    discard(path)
    return _restored()


@routes.post("/backup/back")
def go_back() -> Answer:
    backup.go_back(site().archive.folder, request.form["state"])
    return _restored()
