"""Renders the templates that the web page and the album share. Everything is escaped."""

import datetime
import math
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2

from sheetreader.model.reading import ROLES, SUITS
from sheetreader.output import messages
from sheetreader.texts import Language, say

STATIC = Path(__file__).parents[1] / "static"
CHART_WIDTH, CHART_HEIGHT = 400, 190
MOST_LINES = 6


def stylesheet() -> str:
    return (STATIC / "style.css").read_text(encoding="utf-8")


def _day(iso: str | None, lang: Language) -> str:
    return datetime.date.fromisoformat(iso).strftime("%d.%m.%Y") if iso and lang == "pl" else iso or ""


def _chart(histories: Sequence[Sequence[tuple[int, int]]], sheets: int) -> dict[str, Any]:
    """Polylines and grid lines in a CHART_WIDTH by CHART_HEIGHT frame."""
    step = math.ceil(max([1, *(len(history) for history in histories)]) / 4)

    def y(value: int) -> float:
        return round(CHART_HEIGHT * (1 - value / (4 * step)), 1)

    lines = [
        [
            (round(CHART_WIDTH * place / max([1, *(at for h in histories for at in h)]), 1), y(won))
            for place, won in [(0, 0), *((at, n) for n, at in enumerate(history, 1))]
        ]
        for history in histories[:MOST_LINES]
    ]
    return {
        "lines": lines,
        "grid": [(i * step, y(i * step)) for i in range(5)],
        "width": CHART_WIDTH,
        "height": CHART_HEIGHT,
    }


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
        "chart": _chart,
        "ROLES": ROLES,
        "SUITS": SUITS,
        "zip": zip,
    }
    environment.globals["t"] = lambda key, /, **values: say(key, lang, **values)
    environment.filters["day"] = partial(_day, lang=lang)
    return environment


def render(template: str, lang: Language, **values: Any) -> str:
    return _environment(lang).get_template(template).render(values)
