"""Checks that a file is of a readable format and within the limits, and opens it."""

import os
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from sheetreader.errors import UnreadableError
from sheetreader.photo.signatures import ENDINGS, HEAD_BYTES, RAW_ENDINGS, READABLE, kind_by_head
from sheetreader.photo.sources import InMemory, Source, Zipped, members, seekable, size_of
from sheetreader.system.host import host

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MOST_BYTES = 300_000_000
MOST_PAGES = 500
MOST_PIXELS = 260_000_000
MOST_WEB_PIXELS = 70_000_000  # in WebP and AVIF, whose decoders hold several copies of the whole picture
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
FILE_FAULTS = frozenset(  # the codes that are about the file, and not about what the picture shows
    "missing no_photos cannot_open empty not_an_image damaged locked too_many_bytes too_many_pixels too_many_pages"
    " no_decoder page_too_large no_such_page zip_locked zip_method zip_too_many zip_too_large zip_no_photos".split()
)
_PDFIUM = threading.RLock()  # it must never be entered by two threads


def head_of(source: Source) -> bytes:
    try:
        if isinstance(source, Path) and not source.is_file():
            if not source.is_dir():
                raise UnreadableError("missing")
            os.scandir(source).close()  # raises if the folder is closed to this user
            raise UnreadableError("no_photos")
        with source.open("rb") as file:
            return file.read(HEAD_BYTES)
    except OSError as error:
        raise UnreadableError("cannot_open", {"cause": error.strerror}) from error


def taken_in(file: IO[bytes]) -> InMemory:
    """An open file's content; of one that is too large, only enough to refuse it."""
    try:
        return InMemory(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise UnreadableError("cannot_open", {"cause": error.strerror or error}) from error


def _holds_photos(packed: Path | InMemory) -> bool:
    return any(member.suffix.lower() in ENDINGS for member in members(packed))


def kind_of(source: Source) -> str:
    """The file's format by its content, as its usual ending. Any other file is refused, by its kind if that shows."""
    head = head_of(source)
    kind = kind_by_head(head)
    if kind == "tif" and source.suffix.lower() in RAW_ENDINGS:
        kind = "raw"
    if kind == "zip" and not isinstance(source, Zipped) and not _holds_photos(source):
        raise UnreadableError("zip_no_photos")
    if kind is not None and kind not in READABLE:
        raise UnreadableError("not_an_image", {"kind": kind})
    if size_of(source) > MOST_BYTES:
        raise UnreadableError("too_many_bytes", {"limit": MOST_BYTES // 10**6})
    if kind is None:
        raise UnreadableError("not_an_image" if head else "empty")
    if kind in host.lacking:
        raise UnreadableError("no_decoder", {"kind": kind.upper()})
    return kind


@contextmanager
def open_pdf(source: Source) -> Iterator[Any]:
    import pypdfium2

    with _PDFIUM, seekable(source) as file:
        try:
            document = pypdfium2.PdfDocument(file)
            try:
                yield document
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            raise UnreadableError("locked" if "password" in str(error).lower() else "damaged") from error


@contextmanager
def open_image(source: Source) -> Iterator["Picture"]:
    from PIL import Image

    if kind_of(source) == "heic":
        import pillow_heif

        pillow_heif.register_heif_opener(thumbnails=False)
    if Image.MAX_IMAGE_PIXELS is not None:  # Pillow's own limit would refuse a 200 MP phone photo
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS)
    try:  # given a path, Pillow would map a turned TIFF into memory with its sides swapped
        with warnings.catch_warnings(action="ignore"), seekable(source) as file, Image.open(file) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise UnreadableError("too_many_pixels", {"limit": MOST_PIXELS // 10**6}) from error
    except DECODING_ERRORS as error:
        raise UnreadableError("damaged") from error


def page_count(source: Source) -> int:
    kind, count = kind_of(source), 1
    if kind == "pdf":
        with open_pdf(source) as document:
            count = len(document)
    elif kind == "tif":
        with open_image(source) as image:
            count = getattr(image, "n_frames", 1)
    if count > MOST_PAGES:
        raise UnreadableError("too_many_pages", {"limit": MOST_PAGES})
    return count
