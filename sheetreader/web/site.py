"""What every route needs."""

import re
import secrets
from dataclasses import dataclass, field
from typing import Any

from flask import Response, current_app, request, url_for
from PIL.Image import Image

from sheetreader.archive.archive import Archive
from sheetreader.archive.records import Notice
from sheetreader.errors import ArchiveError
from sheetreader.output import html
from sheetreader.output.pictures import jpeg
from sheetreader.reports.changes import notice_text
from sheetreader.storage.backup import restores
from sheetreader.texts import LANGUAGES, Language
from sheetreader.web import once
from sheetreader.web.guard import Guard
from sheetreader.web.uploads import Uploads

MOST_UPLOAD = 100_000_000  # bytes in one request
_FORM_TOKEN = re.compile("(?P<restores>[0-9a-f]{4})[0-9a-f]{16}")


@dataclass(frozen=True)
class Site:
    archive: Archive
    uploads: Uploads
    guard: Guard
    lang: Language  # for a browser that asks for neither
    saved_forms: dict[str, dict[str, str]] = field(default_factory=dict)  # the latest forms' edits, by their tokens
    notices: list[Notice] = field(default_factory=list)  # for the next page that is shown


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


def _notices() -> list[str]:
    """Each is shown once."""
    waiting = site().notices
    return [notice_text(notice, language()) for notice in dict.fromkeys(waiting.pop(0) for _ in list(waiting))]


def _form_token() -> str:
    """Random, after the number of restores so far."""
    return f"{restores(site().archive.folder):04x}{secrets.token_hex(8)}"


def refuse_a_form_of_another_archive() -> None:
    """After a restore, a number on a page that was left open may be another sheet's."""
    found = _FORM_TOKEN.fullmatch(request.form.get(once.FIELD, ""))
    if found and int(found["restores"], 16) != restores(site().archive.folder):
        raise ArchiveError("restored_since")


def page(template: str, **values: Any) -> str:
    usual = {"url": url_for, "request": request, "most": MOST_UPLOAD, "form_token": _form_token(), "notices": _notices}
    return html.render(template, language(), tour=tour(), **usual | values)


def picture(image: Image, widest: int = 1600) -> Response:
    return Response(jpeg(image, widest), mimetype="image/jpeg")
