"""What every route needs."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flask import Response, current_app, request, url_for
from PIL.Image import Image

from sheetreader.output import html
from sheetreader.output.pictures import jpeg
from sheetreader.photo.loading import Photo, load
from sheetreader.photo.pages import Page
from sheetreader.season.library import Archive
from sheetreader.texts import LANGUAGES, Language
from sheetreader.web.guard import Guard
from sheetreader.web.uploads import Uploads


@dataclass(frozen=True)
class Site:
    archive: Archive
    uploads: Uploads
    guard: Guard
    lang: Language  # for a browser that asks for neither


def site() -> Site:
    found: Site = current_app.extensions["sheetreader"]
    return found


def language() -> Language:
    wanted = request.cookies.get("lang") or request.accept_languages.best_match(LANGUAGES)
    return next((lang for lang in LANGUAGES if lang == wanted), site().lang)


def page(template: str, **values: Any) -> str:
    return html.render(template, language(), url=url_for, request=request, **values)


@lru_cache(4)
def photo(place: Page) -> Photo:
    return load(place, colour=True)


def picture(image: Image, widest: int = 1600) -> Response:
    return Response(jpeg(image, widest), mimetype="image/jpeg")
