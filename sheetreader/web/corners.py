"""The page on which a person points out a table, on a stored photo or on one that could not be read."""

import math
from collections.abc import Callable

from flask import request
from flask.typing import ResponseReturnValue as Answer

from sheetreader.archive.rereading import outline
from sheetreader.errors import InputError, UnreadableError
from sheetreader.model.reading import Point, Quad
from sheetreader.web.site import language, page

USUAL = ((0.15, 0.2), (0.85, 0.2), (0.85, 0.8), (0.15, 0.8))  # shares of the photo's width and height


def _share(name: str) -> float:
    share = request.form.get(name, 0.0, float)
    return min(max(share, 0.0), 1.0) if math.isfinite(share) else 0.0


def corners_page(
    picture: str, back: str, size: tuple[int, int], known: Quad | None, read: Callable[[Quad], Answer]
) -> Answer:
    """The handles stay where they were put: at the `known` corners at first, and through every failed try."""
    width, height = size
    shares: list[Point] = [(x / width, y / height) for x, y in known] if known else list(USUAL)
    problem = None
    if request.method == "POST":
        shares = [(_share(f"x{corner}"), _share(f"y{corner}")) for corner in range(len(USUAL))]
        try:
            return read(outline([(x * width, y * height) for x, y in shares], size))
        except (InputError, UnreadableError) as error:
            problem = error.message(language())
    return page("corners.html", picture=picture, back=back, size=size, shares=shares, problem=problem)
