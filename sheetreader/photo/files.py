"""Finds the pages behind the paths that a user gives."""

import os
import re
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sheetreader.errors import UnreadableError

MOST_BYTES = 300_000_000
MOST_PAGES = 500
ENDINGS = set(".jpg .jpeg .jpe .jfif .mpo .png .heic .heif .hif .webp .avif .tif .tiff .bmp .pdf".split())
_SIGNATURES = {
    rb"\xff\xd8\xff": "jpg",
    rb"\x89PNG": "png",
    rb"II[*+]\x00|MM\x00[*+]": "tif",
    rb"RIFF....WEBP": "webp",
    rb"....ftypavi[fs]": "avif",
    rb"....ftyp(?:he[iv].|m[is]f1)": "heic",
    rb"BM....\x00\x00": "bmp",
    rb".{0,1000}?%PDF-": "pdf",
}
_PDFIUM = threading.RLock()  # it must never be entered by two threads


@dataclass(frozen=True)
class Page:
    path: Path
    number: int = 1


def _head(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UnreadableError("no_photos" if path.is_dir() else "missing")
        if path.stat().st_size > MOST_BYTES:
            raise UnreadableError("too_many_bytes", {"limit": MOST_BYTES // 10**6})
        with path.open("rb") as file:
            return file.read(1024)
    except OSError as error:
        raise UnreadableError("cannot_open", {"cause": error.strerror}) from error


def kind_of(path: Path) -> str:
    """The file's format by its content, as its usual ending."""
    head = _head(path)
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    raise UnreadableError("not_an_image" if head else "empty")


@contextmanager
def open_pdf(path: Path) -> Iterator[Any]:
    import pypdfium2

    with _PDFIUM, path.open("rb") as file:
        try:
            document = pypdfium2.PdfDocument(file)
            try:
                yield document
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            raise UnreadableError("locked" if "password" in str(error).lower() else "damaged") from error


def page_count(path: Path) -> int:
    kind, count = kind_of(path), 1
    if kind == "pdf":
        with open_pdf(path) as document:
            count = len(document)
    elif kind == "tif":
        from sheetreader.photo.loading import open_image

        with open_image(path) as image:
            count = getattr(image, "n_frames", 1)
    if count > MOST_PAGES:
        raise UnreadableError("too_many_pages", {"limit": MOST_PAGES})
    return count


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
