"""Renders the templates that the web page and the album share. Everything is escaped."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2

from sheetreader.model.reading import ROLES, SUITS
from sheetreader.output import messages
from sheetreader.output.day_words import day_in_figures, day_in_words
from sheetreader.texts import Language, say

STATIC = Path(__file__).parents[1] / "static"


def stylesheet() -> str:
    return "".join((STATIC / name).read_text(encoding="utf-8") for name in ("style.css", "season.css"))


@cache
def _environment(lang: Language) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sheetreader"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "lang": lang,
        "messages": messages,
        "ROLES": ROLES,
        "SUITS": SUITS,
        "zip": zip,
    }
    environment.globals["t"] = lambda key, /, **values: say(key, lang, **values)
    environment.filters["day"] = partial(day_in_figures, lang=lang)
    environment.filters["day_in_words"] = partial(day_in_words, lang=lang)
    return environment


def render(template: str, lang: Language, **values: Any) -> str:
    return _environment(lang).get_template(template).render(values)
