"""What every route needs."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from flask import Response, current_app, request, url_for
from PIL.Image import Image

from sheetreader.archive.archive import Archive
from sheetreader.output import html
from sheetreader.output.pictures import jpeg
from sheetreader.texts import LANGUAGES, Language
from sheetreader.web.guard import Guard
from sheetreader.web.uploads import Uploads

MOST_UPLOAD = 100_000_000  # bytes in one request


@dataclass(frozen=True)
class Site:
    archive: Archive
    uploads: Uploads
    guard: Guard
    lang: Language  # for a browser that asks for neither
    saved_forms: dict[str, dict[str, str]] = field(default_factory=dict)  # the latest forms' edits, by their tokens


def site() -> Site:
    found: Site = current_app.extensions["sheetreader"]
    return found


def language() -> Language:
    wanted = request.cookies.get("lang") or request.accept_languages.best_match(LANGUAGES)
    return next((lang for lang in LANGUAGES if lang == wanted), site().lang)


def wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def tour() -> dict[str, Any]:
    """The part of an address that leads back to the queue of questions, or to its grid, for one who is there."""
    place = {"review.ask": "1", "review.cells": "cells"}.get(request.endpoint or "") or request.args.get("review")
    if not place:
        return {}
    return {"review": place, "only": request.args.get("only", None, int), "skip": request.args.getlist("skip")}


def page(template: str, **values: Any) -> str:
    usual = {"url": url_for, "request": request, "most": MOST_UPLOAD, "form_token": secrets.token_hex(8)}
    return html.render(template, language(), tour=tour(), **usual | values)


def picture(image: Image, widest: int = 1600) -> Response:
    return Response(jpeg(image, widest), mimetype="image/jpeg")
