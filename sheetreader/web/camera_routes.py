"""From the camera to a stored sheet, by way of the tray if it cannot be read."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer
from PIL import Image

from sheetreader.archive import importing
from sheetreader.errors import InputError
from sheetreader.league import seasons
from sheetreader.model.reading import Quad
from sheetreader.photo.formats import FILE_FAULTS
from sheetreader.reports.close_ups import photo
from sheetreader.reports.questions import needs_a_look
from sheetreader.rules.corrections import normalised
from sheetreader.storage.waiting import Upload
from sheetreader.texts import say
from sheetreader.web import backup_routes
from sheetreader.web.corners import corners_page
from sheetreader.web.editor_routes import NAMES, players_page
from sheetreader.web.once import once
from sheetreader.web.site import MOST_UPLOAD, language, page, picture, site, wants_json

__all__ = ["MOST_UPLOAD", "routes"]
routes = Blueprint("camera", __name__)
routes.register_blueprint(backup_routes.routes)
LATEST = 4


@routes.get("/")
def home() -> Answer:
    sheets, uploads = site().archive.sheets(), site().uploads
    return page(
        "home.html",
        sheets=sorted(sheets, key=lambda sheet: -sheet.id)[:LATEST],
        waiting=sum(map(needs_a_look, sheets)),
        queued=[upload.token for upload in uploads.having("waiting")],
        unread=sum(each.state == "unreadable" for upload in uploads.having("unreadable") for each in upload.pages),
    )


@routes.get("/ping")
def ping() -> Answer:
    """Gives an open page the words to say when this stops answering."""
    return {"offline": say("web.offline", language())}


@routes.post("/uploads")
def upload() -> Answer:
    """With `sheet`, the photos are retakes of that one."""
    said, onto = site().archive.read(seasons.for_uploads), request.args.get("sheet", None, int)
    files = [file for file in request.files.getlist("photo") if file.filename]
    tokens = [site().uploads.receive(file.stream, file.filename or "", said, onto) for file in files]
    if wants_json():
        return {"tokens": tokens}
    return redirect(url_for(".progress", tokens=",".join(tokens)) if tokens else url_for(".home"), 303)


@routes.route("/new", methods=["GET", "POST"])
@once
def new() -> Answer:
    """A sheet to type in, which comes to be only once its players are given or left out."""
    archive, problem = site().archive, None
    values = {str(address): request.form.get(str(address), "") for address in NAMES}
    if request.method == "POST":
        try:
            players = dict(normalised(address, name) for address, name in values.items() if name.strip())
        except InputError as error:
            problem = error.message(language())
        else:
            sheet = importing.type_in(archive, archive.read(seasons.for_uploads) | players)
            return redirect(url_for("sheet.editor.row", sheet=sheet, number=1), 303)
    return players_page(None, values, problem)


def _upload(token: str, number: int | None = None) -> Upload:
    """`number` counts an upload's pages from 1."""
    found = site().uploads.find(token)
    if found is None or (number is not None and not 0 < number <= len(found.pages)):
        abort(404)
    return found


def _results(uploads: list[Upload], tray: bool = False) -> str:
    sheets = {sheet.id: sheet for sheet in site().archive.sheets()}
    done, trouble = sum(each.done for each in uploads), site().uploads.trouble
    return page(
        "uploads.html", uploads=uploads, done=done, sheets=sheets, faults=FILE_FAULTS, tray=tray, trouble=trouble
    )


@routes.get("/uploads/<tokens>")
def progress(tokens: str) -> Answer:
    site().uploads.nudge()
    uploads = [_upload(token) for token in tokens.split(",")]
    if wants_json():
        trouble = site().uploads.trouble
        problem = trouble and trouble.message(language())
        return {"done": sum(each.done for each in uploads), "total": len(uploads), "problem": problem}
    pages = [each for upload in uploads for each in upload.pages]
    if len(uploads) == len(pages) == 1 and pages[0].sheet:
        only, meant = pages[0], uploads[0].onto if pages[0].result == "added" else None
        return redirect(url_for("sheet.show", sheet=only.sheet, result=only.result, since=only.replaced, meant=meant))
    return _results(uploads)


@routes.get("/tray")
def tray() -> Answer:
    """With `thrown`, also the upload from which a page was just thrown out, so that this can be undone."""
    uploads = site().uploads.having("unreadable")
    thrown = site().uploads.find(request.args.get("thrown", ""))
    if thrown and all(each.token != thrown.token for each in uploads):
        uploads = sorted([*uploads, thrown], key=lambda each: each.id or 0)
    return _results(uploads[::-1], tray=True)


@routes.get("/uploads/<token>/<int:number>.jpg")
def unread_photo(token: str, number: int) -> Answer:
    pixels = photo(site().uploads.page(_upload(token, number), number - 1)).pixels
    return picture(Image.fromarray(pixels), 480 if "small" in request.args else 1600)


@routes.route("/uploads/<token>/<int:number>/corners", methods=["GET", "POST"])
@once
def corners(token: str, number: int) -> Answer:
    each, results = _upload(token, number), url_for(".progress", tokens=token)
    if each.pages[number - 1].state in ("waiting", "filed"):
        return redirect(results, 303)

    def read(quad: Quad) -> Answer:
        site().uploads.put(each, number - 1, "waiting", quad)
        return redirect(results, 303)

    size = photo(site().uploads.page(each, number - 1)).size
    shown = url_for(".unread_photo", token=token, number=number)
    return corners_page(shown, results, size, each.pages[number - 1].corners, read)


@routes.post("/uploads/<token>/<int:number>/<any(again, dismiss, keep, type):action>")
@once
def treat(token: str, number: int, action: str) -> Answer:
    """What can be done with a page in the tray."""
    each, uploads = _upload(token, number), site().uploads
    if action == "type":
        return redirect(url_for("sheet.editor.players", sheet=uploads.type_in(each, number - 1)), 303)
    if action == "again":
        uploads.put(each, number - 1, "waiting")
        return redirect(url_for(".progress", tokens=token), 303)
    uploads.put(each, number - 1, "dismissed" if action == "dismiss" else "unreadable")
    return redirect(url_for(".tray", thrown=token if action == "dismiss" else None, _anchor=f"{token}-{number}"), 303)
