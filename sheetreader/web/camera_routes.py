"""From the camera to a stored sheet, by way of the tray if it cannot be read."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer
from PIL import Image

from sheetreader.archive import importing
from sheetreader.errors import InputError
from sheetreader.league import seasons
from sheetreader.model.reading import Quad
from sheetreader.photo.formats import FILE_FAULTS
from sheetreader.reports import review
from sheetreader.reports.close_ups import photo
from sheetreader.rules.corrections import normalised
from sheetreader.storage.waiting import PageState, Upload, UploadedPage
from sheetreader.web.corners import corners_page
from sheetreader.web.editor_routes import NAMES, players_page
from sheetreader.web.filters import Filters
from sheetreader.web.site import language, page, picture, site, wants_json

routes = Blueprint("camera", __name__)
LATEST = 3  # sheets


@routes.get("/")
def home() -> Answer:
    filters, uploads = Filters(), site().uploads
    sheets = filters.league.everything
    return page(
        "home.html",
        unjoined=site().archive.unjoined(),
        filters=filters,
        sheets=sorted(sheets, key=lambda sheet: -sheet.id)[:LATEST],
        questions=review.count(sheets),
        queued=len(uploads.having("waiting")),
        unread=len(_pages(uploads.having("unreadable"), "unreadable")),
        has_pile=len(_pages(uploads.pile())) > 1,
    )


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


@dataclass(frozen=True)
class ListedPage:
    """A page of an upload."""

    token: str
    number: int  # from 1
    page: UploadedPage
    of_many: bool  # pages in its file

    @property
    def name(self) -> str:
        return f"{self.token}-{self.number}"


def _pages(uploads: list[Upload], state: PageState | None = None) -> list[ListedPage]:
    """Those in this state, or all that were not thrown out."""
    found = []
    for upload in uploads:
        of_many = any(each.number > 1 for each in upload.pages)
        for number, each in enumerate(upload.pages, 1):
            if each.state == state if state else each.state != "dismissed":
                found.append(ListedPage(upload.token, number, each, of_many))
    return found


def _results(uploads: list[Upload], tray: bool = False) -> Answer:
    done, trouble = sum(each.done for each in uploads), site().uploads.trouble
    if wants_json():
        pages = sum(each.page.state != "waiting" for each in _pages(uploads))
        return {"done": done, "total": len(uploads), "pages": pages, "problem": trouble and trouble.message(language())}
    sheets = site().archive.sheets()
    return page(
        "uploads.html",
        tray=tray,
        uploads=uploads,
        pages=_pages(uploads, "unreadable" if tray else None),
        done=done,
        sheets={sheet.id: sheet for sheet in sheets},
        questions=review.count(sheets),
        season=site().archive.read(seasons.current),
        has_pile=tray and bool(_pages(site().uploads.pile())),
        thrown=request.args.getlist("thrown"),
        faults=FILE_FAULTS,
        trouble=trouble,
    )


@routes.get("/uploads/<tokens>")
def progress(tokens: str) -> Answer:
    """One photo leads to its sheet, unless the `list` is asked for."""
    site().uploads.nudge()
    uploads = [_upload(token) for token in tokens.split(",")]
    pages = [each for upload in uploads for each in upload.pages]
    if len(uploads) == len(pages) == 1 and pages[0].sheet and not (wants_json() or "list" in request.args):
        only, meant = pages[0], uploads[0].onto if pages[0].result == "added" else None
        return redirect(url_for("sheet.show", sheet=only.sheet, result=only.result, since=only.replaced, meant=meant))
    return _results(uploads)


@routes.get("/uploads")
def pile() -> Answer:
    site().uploads.nudge()
    return _results(site().uploads.pile())


@routes.get("/tray")
def tray() -> Answer:
    return _results(site().uploads.having("unreadable")[::-1], tray=True)


def _to_the_list(**more: Any) -> Answer:
    return redirect(url_for(".pile" if request.form.get("list") == "pile" else ".tray", **more), 303)


@routes.post("/tray/<any(dismiss, keep):action>")
def treat_many(action: str) -> Answer:
    """Of the pages that the form names, and of none that came since."""
    names = request.form.getlist("page")
    for token, _, number in (name.partition("-") for name in names):
        if not number.isdecimal():
            abort(400)
        state: PageState = "dismissed" if action == "dismiss" else "unreadable"
        site().uploads.put(_upload(token, int(number)), int(number) - 1, state)
    return _to_the_list(thrown=names if action == "dismiss" else None)


@routes.get("/uploads/<token>/<int:number>.jpg")
def unread_photo(token: str, number: int) -> Answer:
    pixels = photo(site().uploads.page(_upload(token, number), number - 1)).pixels
    return picture(Image.fromarray(pixels), 480 if "small" in request.args else 1600)


@routes.route("/uploads/<token>/<int:number>/corners", methods=["GET", "POST"])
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
def treat(token: str, number: int, action: str) -> Answer:
    """What can be done with a page in the tray."""
    each, uploads = _upload(token, number), site().uploads
    if action == "type":
        return redirect(url_for("sheet.editor.players", sheet=uploads.type_in(each, number - 1)), 303)
    if action == "again":
        uploads.put(each, number - 1, "waiting")
        return redirect(url_for(".progress", tokens=token), 303)
    uploads.put(each, number - 1, "dismissed" if action == "dismiss" else "unreadable")
    return _to_the_list(thrown=f"{token}-{number}" if action == "dismiss" else None)
