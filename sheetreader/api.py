"""The Python API. It imports lazily, so that `--help` stays quick."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from sheetreader.errors import ArgumentError, UnreadableError
from sheetreader.model.sheet import CHOICES, Players, Settings, Sheet
from sheetreader.texts import LANGUAGES, Language

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image

    from sheetreader.photo.pages import Page

    Picture = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image | NDArray[np.uint8]

HIGHEST_START = max(CHOICES["game_to"]) - 1


def _refusal(name: str, given: object, wanted: str, **details: object) -> ArgumentError:
    return ArgumentError("bad_argument", {"name": name, "given": reprlib.repr(given), "wanted": wanted, **details})


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def _is_list(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def _settings(rules: Mapping[str, int | bool], start: tuple[int, int] | None, players: Players) -> Settings:
    if not isinstance(rules, Mapping) or not set(rules) <= set(CHOICES):
        raise _refusal("rules", rules, "rules", choices=", ".join(CHOICES))
    for rule, value in rules.items():
        is_switch = isinstance(CHOICES[rule][0], bool)
        if value not in CHOICES[rule] or (isinstance(value, bool) and not is_switch):
            raise _refusal(rule, value, "rule", choices=", ".join(map(str, CHOICES[rule])))
    names = tuple(players) if _is_list(players) else ()
    if len(names) != 2 or not all(isinstance(name, str | None) for name in names):
        raise _refusal("players", players, "players")
    settings = Settings(dict(rules), players=(names[0], names[1]))
    if start is None:
        return settings
    most = rules["game_to"] - 1 if "game_to" in rules else HIGHEST_START
    score = tuple(start) if _is_list(start) else ()
    if len(score) != 2 or not all(_is_whole(points) and 0 <= points <= most for points in score):
        raise _refusal("start", start, "start", most=most)
    return replace(settings, start=(int(score[0]), int(score[1])), start_given=True)


def _image_of(array: "NDArray[np.uint8]") -> "Image":
    """From grey, or from the order of colours that OpenCV has."""
    from PIL import Image

    channels = {(): [], (1,): [0], (3,): [2, 1, 0], (4,): [2, 1, 0, 3]}.get(array.shape[2:])
    if array.dtype != "uint8" or array.ndim < 2 or channels is None or not array.size:
        raise _refusal("path", f"{array.dtype} {array.shape}", "path")
    return Image.fromarray(array[..., channels] if len(channels) > 1 else array.reshape(array.shape[:2]))


def _page(picture: "Picture", number: int) -> "Page | Image":
    import numpy as np
    from PIL.Image import Image

    from sheetreader.photo.formats import taken_in
    from sheetreader.photo.pages import Page, as_stored
    from sheetreader.photo.sources import InMemory

    if isinstance(picture, str | os.PathLike):
        return Page(as_stored(Path(picture)), number)
    if isinstance(picture, bytes | bytearray | memoryview):
        return Page(InMemory(bytes(picture)), number)
    if isinstance(picture, Image | np.ndarray):
        if number != 1:
            raise UnreadableError("no_such_page", {"page": number})
        image = picture if isinstance(picture, Image) else _image_of(picture)
        if image.width and image.height:
            return image
    else:
        with suppress(AttributeError, ValueError):  # it is no file, or a closed one
            if picture.read(0) == b"":
                with suppress(AttributeError, OSError):  # a pipe is read from where it stands
                    picture.seek(0)
                return Page(taken_in(picture), number)
    raise _refusal("path", picture, "path")


def read_sheet(
    path: "Picture",
    *,
    page: int = 1,
    rules: Mapping[str, int | bool] | None = None,
    start: tuple[int, int] | None = None,
    players: Players = (None, None),
    known: Sequence[str] = (),
) -> Sheet:
    """Read and check one photo, or one page of a PDF or TIFF.

    `path` is a path, a file's bytes, a file open for reading bytes, a Pillow image, or a uint8 array: grey, or BGR as
    OpenCV gives it. `rules` overrides the sheet's own house rules, by the field names of `HouseRules`. `start` is the
    score that the first game brings from an earlier sheet. `known` offers names to match the handwriting against.
    Raises `UnreadableError`, whose text names the cause, if the picture holds no sheet that can be read, and
    `ArgumentError` for an argument that makes no sense.
    """
    settings = _settings(rules or {}, start, players)
    if not _is_whole(page):
        raise _refusal("page", page, "page")
    offered = list(known) if _is_list(known) else None
    if offered is None or not all(isinstance(name, str) for name in offered):
        raise _refusal("known", known, "known")
    picture = _page(path, page)

    from sheetreader.reader import read_page
    from sheetreader.rules.check import check

    return check(read_page(picture, offered), settings)


def to_dict(sheet: Sheet, lang: Language = "en") -> dict[str, Any]:
    """The sheet as `read --json` prints it, with each finding's message, less `source` and `page`."""
    from sheetreader.output.json_sheet import sheet_record

    if lang not in LANGUAGES:
        raise _refusal("lang", lang, "rule", choices=", ".join(LANGUAGES))
    return sheet_record(sheet, lang)
