"""Puts the web page together."""

import threading
from pathlib import PurePosixPath

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from sheetreader.archive.archive import Archive
from sheetreader.archive.records import Notice
from sheetreader.errors import InputError, SheetReaderError
from sheetreader.output.html import STATIC
from sheetreader.texts import Language, say
from sheetreader.web import (
    backup_routes,
    camera_routes,
    once,
    program_routes,
    review_routes,
    season_routes,
    sheet_routes,
)
from sheetreader.web.guard import Guard, harden
from sheetreader.web.site import MOST_UPLOAD, Site, language, page, refuse_a_form_of_another_archive
from sheetreader.web.uploads import Uploads

_NOT_FOUND = ("no_sheet", "bad_address", "no_season", "no_player")
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png"}


def _typed(response: Response) -> Response:
    """Flask would ask the Windows registry, where a script may be plain text, which a browser then refuses."""
    if request.endpoint == "static" and response.status_code < 300:
        response.mimetype = _TYPES.get(PurePosixPath(request.path).suffix, response.mimetype or "text/plain")
    return response


def _refuse_oversize() -> None:
    """Whatever the route: the server has not read such a body."""
    if (request.content_length or 0) > MOST_UPLOAD:
        abort(413)


def _refused(error: HTTPException) -> tuple[str, int]:
    code = error.code or 500
    if code == 413:
        text = say("error.too_many_bytes", language(), limit=MOST_UPLOAD // 10**6)
    else:
        text = say(f"web.http_{code if code in (403, 404) else 'other'}", language())
    return page("forbidden.html" if code == 403 else "error.html", message=text), code


def _failed(error: SheetReaderError) -> tuple[str, int]:
    code = 404 if error.code in _NOT_FOUND else 400 if isinstance(error, InputError) else 409
    return page("error.html", message=error.message(language())), code


def create_app(archive: Archive, guard: Guard, lang: Language) -> Flask:
    app = Flask(__name__, static_folder=STATIC)
    app.config["MAX_CONTENT_LENGTH"] = MOST_UPLOAD
    notices: list[Notice] = []
    archive.notify = notices.append
    app.extensions["sheetreader"] = Site(archive, Uploads(archive), guard, lang, notices=notices)
    app.extensions[program_routes.QUITTING] = threading.Event()
    app.before_request(once.Once().answer_a_repeat)  # first: a form that changed the secret has the old one
    app.teardown_request(once.let_repeats_through)
    app.before_request(guard.admit)
    app.before_request(_refuse_oversize)
    for module in (sheet_routes, review_routes, season_routes):
        app.before_request_funcs[module.routes.name].append(refuse_a_form_of_another_archive)
    for finish in (harden, guard.pair, _typed, once.remember_the_answer):
        app.after_request(finish)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(SheetReaderError, _failed)
    for module in (program_routes, camera_routes, sheet_routes, review_routes, season_routes, backup_routes):
        app.register_blueprint(module.routes)
    return app
