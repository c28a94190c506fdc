"""Every spelling of a file gives the clean photo's numbers, and every bad one a plain refusal."""

import io
import struct
import unicodedata
import zlib

import numpy as np
import pillow_heif
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from sheetreader import UnreadableError, read_sheet
from sheetreader.photo import formats, loading
from sheetreader.photo.loading import load
from sheetreader.photo.pages import Page, pages_of
from tests.support.helpers import SCRIPT, save, truth, values

T = Image.Transpose
STORED_AS = {
    2: T.FLIP_LEFT_RIGHT,
    3: T.ROTATE_180,
    4: T.FLIP_TOP_BOTTOM,
    5: T.TRANSPOSE,
    6: T.ROTATE_90,
    7: T.TRANSVERSE,
    8: T.ROTATE_270,
}


def oriented(image, path, orientation, **options):
    exif = Image.Exif()
    exif[0x0112] = orientation
    (image.transpose(STORED_AS[orientation]) if orientation in STORED_AS else image).save(path, exif=exif, **options)


@pytest.mark.parametrize("ending", ["jpg", "tif", "png", "webp"])
@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation_loads_upright(orientation, ending, photo, tmp_path):
    small = Image.fromarray(photo).convert("L").reduce(10)
    oriented(small, tmp_path / f"a.{ending}", orientation)
    loaded = load(Page(tmp_path / f"a.{ending}"))
    assert loaded.size == small.size
    assert np.abs(loaded.pixels.astype(int) - small).mean() < 5


def pdf(image, path, size=(595, 793), **options):
    canvas = Canvas(str(path), size, **options)
    image.save(buffer := io.BytesIO(), "JPEG", quality=90)
    canvas.drawImage(ImageReader(buffer), 0, 0, *size)
    canvas.save()


def rotated_pdf(image, path):
    pdf(image.transpose(T.ROTATE_90), path, (793, 595))
    document = pypdfium2.PdfDocument(path.read_bytes())
    document[0].set_rotation(90)
    document.save(path)


def see_through(image, path):
    black = Image.new("RGBA", image.size)
    black.putalpha(image.convert("L").point(lambda grey: 255 - grey))
    black.save(path, compress_level=1)


FORMS = {
    "exif.JPG": lambda image, path: oriented(image, path, 6),
    "heic_named.jpg": lambda image, path: pillow_heif.from_pillow(image).save(
        path, quality=70, enc_params={"preset": "ultrafast"}
    ),
    "a.webp": lambda image, path: image.save(path, quality=85),
    "a.avif": lambda image, path: oriented(image, path, 8, speed=10),
    "portrait.jpg": lambda image, path: image.save(path, "MPO", save_all=True, append_images=[image.reduce(8)]),
    "cmyk.jpg": lambda image, path: image.convert("CMYK").save(path),
    "grey.jpeg": lambda image, path: image.convert("L").save(path, progressive=True),
    "16bit.png": lambda image, path: Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257).save(
        path, compress_level=1
    ),
    "alpha.png": see_through,
    "Józef i Staś 1": lambda image, path: image.save(path, "JPEG"),
    "large_page.pdf": lambda image, path: pdf(image.resize((3000, 4000)), path, (3000, 4000)),
    "rotated.pdf": rotated_pdf,
}


@pytest.mark.parametrize("name", FORMS)
def test_file_forms(name, photo, tmp_path):
    FORMS[name](Image.fromarray(photo), tmp_path / name)
    assert values(read_sheet(tmp_path / name)) == truth(SCRIPT)


@pytest.mark.parametrize("dither", [Image.Dither.NONE, Image.Dither.FLOYDSTEINBERG])
def test_one_bit_scans(dither, page, tmp_path):
    grey = Image.fromarray(page).convert("L")
    (grey if dither else grey.point(lambda level: 255 * (level > 200))).convert("1", dither=dither).save(
        tmp_path / "a.tif", compression="group4"
    )
    assert values(read_sheet(tmp_path / "a.tif")) == truth(SCRIPT)


def test_a_200_megapixel_photo_is_read_and_its_quads_are_in_its_pixels(photo, tmp_path):
    Image.fromarray(photo).convert("L").resize((12240, 16320), Image.Resampling.BILINEAR).save(tmp_path / "big.jpg")
    big, clean = read_sheet(tmp_path / "big.jpg"), read_sheet(save(photo, tmp_path / "clean.jpg"))
    assert values(big) == truth(SCRIPT)
    assert np.array(big.razem[1].quad) / 8.16 == pytest.approx(np.array(clean.razem[1].quad), abs=3)


@pytest.mark.parametrize("ending", ["tiff", "pdf"])
def test_many_pages(ending, photo, tmp_path):
    path = tmp_path / f"a.{ending}"
    Image.new("RGB", (600, 800), "white").save(path, save_all=True, append_images=[Image.fromarray(photo)])
    assert [page.number for page in pages_of([path])] == [1, 2]
    assert values(read_sheet(path, page=2)) == truth(SCRIPT)


def test_a_decomposed_name_opens_by_its_composed_spelling(tmp_path):
    (tmp_path / unicodedata.normalize("NFD", "Józef.jpg")).write_bytes(b"\xff\xd8\xff")
    assert next(pages_of([tmp_path / "Józef.jpg"])).path.exists()


def huge_png(path):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", 20_000, 20_000, 8, 0, 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b""))


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(formats.MOST_BYTES + 1)


def long_pdf(path):
    document = pypdfium2.PdfDocument.new()
    for _ in range(formats.MOST_PAGES + 1):
        document.new_page(10, 10)
    document.save(path)


def cut_off(path, form):
    Image.effect_noise((300, 300), 50).save(buffer := io.BytesIO(), form)
    path.write_bytes(buffer.getvalue()[:9000])


DOT = Image.new("RGB", (1, 1), "white")
BAD = [
    ("missing", lambda path: None),
    ("empty", lambda path: path.touch()),
    ("no_photos", lambda path: path.mkdir()),
    ("not_an_image", lambda path: path.write_text("lista zakupów", encoding="utf-8")),
    ("damaged", lambda path: cut_off(path, "JPEG")),
    ("damaged", lambda path: cut_off(path, "PNG")),
    ("damaged", lambda path: cut_off(path, "TIFF")),
    ("damaged", lambda path: cut_off(path, "PDF")),
    ("locked", lambda path: pdf(DOT, path, encrypt="tajne")),
    ("page_too_large", lambda path: pdf(DOT, path, (20_000, 20_000))),
    ("too_many_pixels", huge_png),
    ("too_many_bytes", huge_file),
    ("too_many_pages", long_pdf),
    ("no_table", lambda path: DOT.save(path)),
    ("no_table", lambda path: DOT.resize((9000, 3)).save(path)),
    ("no_table", lambda path: Image.effect_noise((900, 1200), 80).save(path)),
    ("too_dark", lambda path: Image.new("L", (900, 1200), 8).save(path)),
]


@pytest.mark.parametrize(("code", "make"), BAD)
def test_bad_files_are_refused_with_their_cause(code, make, tmp_path):
    make(tmp_path / "a.jpg")
    with pytest.raises(UnreadableError) as caught:
        read_sheet(tmp_path / "a.jpg")
    assert caught.value.code == code
    assert "\n" not in caught.value.message("pl") + caught.value.message("en")


JPEGS = [{}, {"progressive": True}, {"optimize": True, "subsampling": 0}, {"restart_marker_blocks": 1}]


def small_jpeg(photo, **options):
    Image.fromarray(photo).reduce(6).save(buffer := io.BytesIO(), "JPEG", **options)
    return buffer.getvalue()


@pytest.mark.parametrize("options", JPEGS)
@pytest.mark.parametrize("lost", [1, 2])
def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(lost, options, photo, tmp_path):
    (tmp_path / "whole.jpg").write_bytes(whole := small_jpeg(photo, **options))
    (tmp_path / "a.jpg").write_bytes(whole[:-lost])
    assert np.array_equal(load(Page(tmp_path / "a.jpg")).pixels, load(Page(tmp_path / "whole.jpg")).pixels)


@pytest.mark.parametrize("options", JPEGS)
@pytest.mark.parametrize("padded", [False, True])
def test_a_jpeg_that_lacks_more_is_damaged(padded, options, photo, tmp_path):
    whole = small_jpeg(photo, **options)
    for length in range(len(whole) - 40, 100, -len(whole) // 23):
        (tmp_path / "a.jpg").write_bytes(whole[:length].ljust(len(whole) if padded else 0, b"\0"))
        with pytest.raises(UnreadableError, match="cut off"):
            load(Page(tmp_path / "a.jpg"))


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "P", "I;16", "1"])
def test_a_large_picture_is_converted_in_bands_to_the_same_pixels(mode, photo, tmp_path, monkeypatch):
    small = Image.fromarray(photo).reduce(7)
    (small.convert("L") if mode == "I;16" else small).convert(mode).save(tmp_path / "a.png")
    whole = load(Page(tmp_path / "a.png"), side=90)
    monkeypatch.setattr(loading, "BAND_PIXELS", 3000)
    assert np.array_equal(load(Page(tmp_path / "a.png"), side=90).pixels, whole.pixels)
