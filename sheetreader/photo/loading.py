"""Decodes a page into an upright picture, no larger than needed."""

import datetime
import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, ImageOps

from sheetreader.errors import UnreadableError
from sheetreader.photo.formats import (
    DECODING_ERRORS,
    MOST_PIXELS,
    MOST_WEB_PIXELS,
    kind_of,
    open_image,
    open_pdf,
    page_count,
)
from sheetreader.photo.jpeg_end import with_end_marker
from sheetreader.photo.pages import Page
from sheetreader.photo.sources import Source

LONGEST_PDF_SIDE = 14_400  # points; the format's own limit
PDF_SIDE = 3000  # pixels along a PDF page's longer side, in which its cells' corners are given
USUAL_SIDE = 2000
DECODED_AT_ONCE = 1 << 23  # bytes; between blocks the decoder waits for the thread that loads the networks
BAND_PIXELS = 2_000_000
_TIME_TAGS = (  # each with that of its offset from UTC, which may be missing or blank
    (ExifTags.Base.DateTimeOriginal, ExifTags.Base.OffsetTimeOriginal),
    (ExifTags.Base.DateTime, ExifTags.Base.OffsetTime),
)
_SIDEWAYS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height


@dataclass(frozen=True)
class Photo:
    pixels: NDArray[np.uint8]  # uint8, grey (rows, columns) or RGB (rows, columns, 3)
    size: tuple[int, int]  # width and height of the whole upright photo, which `pixels` may be a reduction of
    taken: datetime.datetime | None = None

    @property
    def scale(self) -> float:
        return float(self.pixels.shape[1] / self.size[0])


def _plain(band: Image.Image, mode: str, white: float | None) -> Image.Image:
    """Eight bits a channel, on white where it was transparent. `white` is the brightest value of a deeper picture."""
    if white is not None:
        band = Image.fromarray((np.maximum(np.asarray(band), 0) * np.float32(255 / white)).astype(np.uint8))
    elif band.has_transparency_data:
        band = Image.alpha_composite(Image.new("RGBA", band.size, "white"), band.convert("RGBA"))
    return band if band.mode == mode else band.convert(mode)


def _reduced(image: Image.Image, mode: str, factor: int) -> Image.Image:
    """Band by band, so that a huge picture is never copied whole."""
    if image.mode == mode and not image.has_transparency_data:
        return image.reduce(factor)
    width, height = image.size
    rows = factor * max(BAND_PIXELS // (width * factor), 1)
    boxes = [(0, top, width, min(top + rows, height)) for top in range(0, height, rows)]
    white = None
    if image.mode.startswith(("I", "F")):
        white = max(1.0, *(float(np.asarray(image.crop(box)).max()) for box in boxes))
    picture = Image.new(mode, (math.ceil(width / factor), math.ceil(height / factor)))
    for box in boxes:
        picture.paste(_plain(image.crop(box), mode, white).reduce(factor), (0, box[1] // factor))
    return picture


def _exif(image: Image.Image) -> tuple[int, datetime.datetime | None]:
    orientation, taken = 1, None
    with suppress(*DECODING_ERRORS):  # a photo with broken metadata is still a photo
        exif = image.getexif()
        orientation = int(exif.get(ExifTags.Base.Orientation, 1))
        tags = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
        stamp, offset = next(((tags[time], tags.get(zone)) for time, zone in _TIME_TAGS if tags.get(time)), ("", ""))
        taken = datetime.datetime.fromisoformat(str(stamp)[:19].replace(":", "-", 2))
        taken = taken.replace(tzinfo=datetime.datetime.strptime(str(offset)[:6], "%z").tzinfo)
    return orientation, taken


def _refuse_huge(image: Image.Image) -> None:
    limit = MOST_WEB_PIXELS if image.format in ("WEBP", "AVIF") else MOST_PIXELS
    if image.width * image.height > limit:
        raise UnreadableError("too_many_pixels", {"limit": limit // 10**6})


def _refuse_raw(tiff: Image.Image) -> None:
    """Many RAW files are TIFFs whose first picture is a thumbnail, with the sensor's data in a directory beneath."""
    tags = tiff.getexif()
    is_thumbnail = tags.get(ExifTags.Base.NewSubfileType) == 1 and ExifTags.Base.SubIFDs in tags
    if is_thumbnail or ExifTags.Base.DNGVersion in tags:
        raise UnreadableError("not_an_image", {"kind": "raw"})


def _upright(image: Image.Image, size: tuple[int, int], side: int, mode: str) -> Photo:
    """`size` is that of the whole picture, of which the decoder may have given a reduction."""
    image.load()
    orientation, taken = _exif(image)  # after loading, by when Pillow has turned a TIFF and dropped its tag
    picture = _reduced(image, mode, max(max(image.size) // side, 1))
    picture.info = {}  # of the metadata, only the orientation is known to be sound
    picture.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(picture, in_place=True)
    return Photo(np.asarray(picture), size[::-1] if orientation in _SIDEWAYS else size, taken)


def _load_image(source: Source, number: int, side: int, mode: str) -> Photo:
    with open_image(source) as image:
        if image.format == "TIFF":
            _refuse_raw(image)
            image.seek(number - 1)
        _refuse_huge(image)
        size = image.size
        shrink = max(max(size) // side, 1)
        image.draft(mode, (max(size[0] // shrink, 1), max(size[1] // shrink, 1)))
        if isinstance(image, ImageFile.ImageFile):
            image.decodermaxblock = DECODED_AT_ONCE
        return _upright(image, size, side, mode)


def _load_given(image: Image.Image, side: int, mode: str) -> Photo:
    _refuse_huge(image)
    try:
        return _upright(image, image.size, side, mode)
    except (*DECODING_ERRORS, AssertionError) as error:  # Pillow asserts that the image's file is still open
        raise UnreadableError("damaged") from error


def _load_pdf(page: Page, side: int, mode: str) -> Photo:
    with open_pdf(page.path) as document:
        sheet = document[page.number - 1]
        width, height = sheet.get_size()
        if max(width, height) > LONGEST_PDF_SIDE:
            raise UnreadableError("page_too_large", {"limit": LONGEST_PDF_SIDE})
        unit = 1 / max(width, height, 1)
        picture = sheet.render(scale=unit * side * PDF_SIDE / USUAL_SIDE).to_pil().convert(mode)
    return Photo(np.asarray(picture), (math.ceil(width * unit * PDF_SIDE), math.ceil(height * unit * PDF_SIDE)))


def load(page: Page | Image.Image, side: int = USUAL_SIDE, colour: bool = False) -> Photo:
    """The page, with a longer side under twice `side` and, if the file has that many pixels, at least `side`."""
    mode = "RGB" if colour else "L"
    if isinstance(page, Image.Image):
        return _load_given(page, side, mode)
    if not 1 <= page.number <= page_count(page.path):
        raise UnreadableError("no_such_page", {"page": page.number})
    kind = kind_of(page.path)
    if kind == "pdf":
        return _load_pdf(page, side, mode)
    try:
        return _load_image(page.path, page.number, side, mode)
    except UnreadableError as error:
        if kind == "jpg" and error.code == "damaged" and (whole := with_end_marker(page.path)):
            return _load_image(whole, page.number, side, mode)
        raise
