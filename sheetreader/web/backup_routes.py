"""A backup as one file, restoring or joining one, and checking the archive."""

import datetime
import secrets
from collections.abc import Sequence
from pathlib import Path

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.archive import joining, verifying
from sheetreader.archive.records import Notice
from sheetreader.errors import ArchiveError
from sheetreader.reports import review
from sheetreader.reports.safekeeping import fault_text, joined_lines, joined_warnings
from sheetreader.storage import backup, waiting
from sheetreader.storage.folder import plain_errors
from sheetreader.system.whole_files import discard
from sheetreader.texts import say
from sheetreader.web.site import language, page, site, wants_json

routes = Blueprint("backup", __name__)


def _page(done: Sequence[str] = (), sound: bool = True, heading: str | None = None) -> str:
    """With a report of what was `done`, if anything was, and then the way to the questions that it may have left."""
    archive = site().archive
    count = len(archive.sheets()) if "restored" in request.args else None
    earlier = backup.earlier_states(archive.folder)
    report = {"done": done, "sound": sound, "heading": heading, "asked": review.count(archive.sheets()) if done else 0}
    return page("backup.html", earlier=earlier, restored=count, **report)


@routes.get("/backup")
def show() -> Answer:
    return _page()


@routes.get("/backup.zip")
def download() -> Answer:
    """A download cannot show a warning, so faults are told by the file's name, and on the next page."""
    folder = site().archive.folder
    sound = next(verifying.verify(folder), None) is None
    if not sound:
        site().notices.append(Notice("unsound_backup", ()))
    name = say("backup.file" if sound else "backup.unsound_file", language(), day=datetime.date.today())
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(backup.packed(folder, backup.rows_of(folder)), mimetype="application/zip", headers=headers)


@routes.post("/backup/check")
def check() -> Answer:
    faults, lang = list(verifying.verify(site().archive.folder, repair=True)), language()
    sound = all(fault.mended for fault in faults)
    heading = say("verify.sound" if sound else "verify.unsound", lang)
    return _page([fault_text(fault, lang) for fault in faults], sound, heading)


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


def _restored(lost_photos: Sequence[str]) -> Answer:
    if lost_photos:
        site().notices.append(Notice("lost_photos", (str(len(lost_photos)),)))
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
        lost_photos = backup.restore(archive.folder, path)
    except ArchiveError:
        discard(path)
        raise
    discard(path)
    return _restored(lost_photos)


@routes.post("/backup/<token>/join")
def join(token: str) -> Answer:
    path, lang = _received(token), language()
    if not path.exists():
        return redirect(url_for(".show"), 303)
    try:
        joined = joining.join(site().archive, path)
    finally:
        discard(path)
    site().uploads.resume()
    warnings = joined_warnings(joined, lang)
    return _page([*joined_lines(joined, lang), *warnings], not (warnings or joined.asking), say("join.joined", lang))


@routes.post("/backup/back")
def go_back() -> Answer:
    return _restored(backup.go_back(site().archive.folder, request.form["state"]))
