"""Puts the web page together."""

from flask import Flask
from werkzeug.exceptions import HTTPException

from sheetreader.errors import InputError, SheetReaderError
from sheetreader.output.html import STATIC
from sheetreader.season.library import Archive
from sheetreader.texts import Language, say
from sheetreader.web import camera_routes, season_routes, sheet_routes
from sheetreader.web.guard import Guard, harden
from sheetreader.web.site import Site, language, page
from sheetreader.web.uploads import Uploads


def _refused(error: HTTPException) -> tuple[str, int]:
    code = error.code or 500
    if code == 413:
        text = say("error.too_many_bytes", language(), limit=camera_routes.MOST_UPLOAD // 10**6)
    else:
        text = say(f"web.http_{code if code in (403, 404) else 'other'}", language())
    return page("forbidden.html" if code == 403 else "error.html", message=text), code


def _failed(error: SheetReaderError) -> tuple[str, int]:
    code = 404 if error.code in ("no_sheet", "bad_address") else 400 if isinstance(error, InputError) else 409
    return page("error.html", message=error.message(language())), code


def create_app(archive: Archive, guard: Guard, lang: Language) -> Flask:
    app = Flask(__name__, static_folder=STATIC)
    app.config["MAX_CONTENT_LENGTH"] = camera_routes.MOST_UPLOAD
    app.extensions["sheetreader"] = Site(archive, Uploads(archive), guard, lang)
    app.before_request(guard.admit)
    app.after_request(harden)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(SheetReaderError, _failed)
    for module in (camera_routes, sheet_routes, season_routes):
        app.register_blueprint(module.routes)
    return app
