"""From the camera to a stored sheet, and pairing a phone."""

import cv2
import numpy as np
import segno
from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer
from PIL import Image

from sheetreader.photo.pages import Page
from sheetreader.season import seasons
from sheetreader.season.questions import needs_a_look
from sheetreader.texts import LANGUAGES
from sheetreader.web.guard import COOKIE_SECONDS
from sheetreader.web.network import phone_urls
from sheetreader.web.site import page, photo, picture, site
from sheetreader.web.uploads import Upload

routes = Blueprint("camera", __name__)
MOST_UPLOAD = 100_000_000
CORNERS_CANNOT_HELP = ("too_small", "too_many", "page_too", "not_an", "empty", "damaged", "locked", "archive")


@routes.get("/")
def home() -> Answer:
    sheets = site().archive.sheets()
    latest = sorted(sheets, key=lambda sheet: -sheet.id)[:4]
    return page("home.html", sheets=latest, waiting=sum(map(needs_a_look, sheets)), most=MOST_UPLOAD)


@routes.post("/uploads")
def upload() -> Answer:
    said = seasons.for_uploads(site().archive)
    files = [file for file in request.files.getlist("photo") if file.filename]
    tokens = [site().uploads.receive(file.stream, file.filename or "", said).token for file in files]
    if request.accept_mimetypes.best == "application/json":
        return {"tokens": tokens}
    return redirect(url_for(".progress", tokens=",".join(tokens)) if tokens else url_for(".home"), 303)


def _upload(token: str) -> Upload:
    return site().uploads.all.get(token) or abort(404)


@routes.get("/uploads/<tokens>")
def progress(tokens: str) -> Answer:
    uploads = [_upload(token) for token in tokens.split(",")]
    done, outcomes = sum(each.done for each in uploads), [outcome for each in uploads for outcome in each.outcomes]
    if request.accept_mimetypes.best == "application/json":
        return {"done": done, "total": len(uploads)}
    if done == len(uploads) == len(outcomes) == 1 and outcomes[0].id:
        return redirect(url_for("sheet.show", sheet=outcomes[0].id, result=outcomes[0].result))
    statuses = {sheet.id: sheet.status for sheet in site().archive.sheets()}
    return page(
        "uploads.html", uploads=uploads, done=done, statuses=statuses, hopeless=CORNERS_CANNOT_HELP, most=MOST_UPLOAD
    )


@routes.get("/uploads/<token>/<int:number>.jpg")
def unread_photo(token: str, number: int) -> Answer:
    return picture(Image.fromarray(photo(Page(_upload(token).path, number)).pixels), 1100)


@routes.route("/uploads/<token>/<int:number>/corners", methods=["GET", "POST"])
def corners(token: str, number: int) -> Answer:
    each = _upload(token)
    width, height = photo(Page(each.path, number)).size
    if request.method == "POST":
        shares = np.array([[request.form.get(f"{axis}{i}", np.nan, float) for axis in "xy"] for i in range(4)])
        points = (np.clip(np.nan_to_num(shares), 0, 1) * (width, height)).astype(np.float32)
        hull = cv2.convexHull(points).reshape(-1, 2)
        if len(hull) == 4 and cv2.contourArea(hull) > 0.02 * width * height:
            site().uploads.retry(each, number, tuple((x, y) for x, y in hull.tolist()))
            return redirect(url_for(".progress", tokens=token), 303)
    return page("corners.html", token=token, number=number, again=request.method == "POST")


@routes.get("/connect")
def connect() -> Answer:
    guard = site().guard
    addresses = phone_urls(request.environ["SERVER_PORT"], guard.secret()) if guard.lan else []
    codes = [segno.make(a).svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None) for a in addresses]
    return page("connect.html", codes=list(zip(addresses, codes, strict=True)))


@routes.post("/connect")
def renew() -> Answer:
    site().guard.secret(renew=True)
    return site().guard.paired(url_for(".connect"))


@routes.get("/language/<lang>")
def choose_language(lang: str) -> Answer:
    referrer = request.referrer or ""
    response = redirect(referrer if referrer.startswith(request.host_url) else url_for(".home"))
    response.set_cookie("lang", lang if lang in LANGUAGES else "", COOKIE_SECONDS, samesite="Lax")
    return response
