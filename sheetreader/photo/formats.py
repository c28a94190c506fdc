"""Tells a file's format by its content, checks its limits and opens it."""

import re
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sheetreader.errors import UnreadableError

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MOST_BYTES = 300_000_000
MOST_PAGES = 500
MOST_PIXELS = 260_000_000
DECODING_ERRORS = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    TypeError,
    KeyError,
    IndexError,
    struct.error,
)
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


@contextmanager
def open_image(path: Path) -> Iterator["Picture"]:
    from PIL import Image

    if kind_of(path) == "heic":
        import pillow_heif

        pillow_heif.register_heif_opener(thumbnails=False)
    if Image.MAX_IMAGE_PIXELS is not None:  # Pillow's own limit would refuse a 200 MP phone photo
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS)
    try:  # given a path, Pillow would map a turned TIFF into memory with its sides swapped
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file, Image.open(file) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise UnreadableError("too_many_pixels", {"limit": MOST_PIXELS // 10**6}) from error
    except DECODING_ERRORS as error:
        raise UnreadableError("damaged") from error


def page_count(path: Path) -> int:
    kind, count = kind_of(path), 1
    if kind == "pdf":
        with open_pdf(path) as document:
            count = len(document)
    elif kind == "tif":
        with open_image(path) as image:
            count = getattr(image, "n_frames", 1)
    if count > MOST_PAGES:
        raise UnreadableError("too_many_pages", {"limit": MOST_PAGES})
    return count
