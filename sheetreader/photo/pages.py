"""Finds the pages behind the paths that a user gives."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sheetreader.errors import UnreadableError
from sheetreader.photo.formats import kind_of, page_count

ENDINGS = set(".jpg .jpeg .jpe .jfif .mpo .png .heic .heif .hif .webp .avif .tif .tiff .bmp .pdf".split())


@dataclass(frozen=True)
class Page:
    path: Path
    number: int = 1


def _is_photo(path: Path) -> bool:
    try:
        return not path.name.startswith(".") and (path.suffix.lower() in ENDINGS or bool(kind_of(path)))
    except UnreadableError:
        return False


def _in_natural_order(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]


def _photos_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted((f for f in folders if not f.startswith(".") and f != "__MACOSX"), key=_in_natural_order)
        yield from filter(_is_photo, (Path(parent, name) for name in sorted(names, key=_in_natural_order)))


def as_stored(path: Path) -> Path:
    """The path in the Unicode spelling that the disk has, if that differs from the typed one."""
    spellings = [path, *(Path(unicodedata.normalize(form, str(path))) for form in ("NFC", "NFD"))]
    return next(filter(os.path.exists, spellings), path)


def pages_of(paths: Iterable[Path]) -> Iterator[Page]:
    """Every page, in order. A file that cannot be opened counts as one page, whose reading then names the cause."""
    for given in map(as_stored, paths):
        for path in (list(_photos_in(given)) if os.path.isdir(given) else []) or [given]:
            try:
                count = page_count(path)
            except UnreadableError:
                count = 1
            yield from (Page(path, number + 1) for number in range(max(count, 1)))
