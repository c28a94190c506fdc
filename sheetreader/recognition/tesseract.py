"""Printed words, through the Tesseract program if it is installed."""

import os
import shutil
import unicodedata
from dataclasses import dataclass
from functools import cache

from PIL.Image import fromarray

from sheetreader.vision.warp import Box, Image

TIMEOUT = 30  # seconds
_USUAL_FOLDERS = (
    r"%ProgramFiles%\Tesseract-OCR", r"%ProgramFiles(x86)%\Tesseract-OCR", r"%LOCALAPPDATA%\Programs\Tesseract-OCR",
    r"%LOCALAPPDATA%\Tesseract-OCR", "/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin",
)  # fmt: skip


@dataclass(frozen=True)
class Word:
    text: str
    box: Box


def plain(text: str) -> str:
    """Lower-case letters and digits without accents, so that English language data serves too."""
    return "".join(c for c in unicodedata.normalize("NFD", text.lower().replace("ł", "l")) if c.isalnum())


def program() -> str | None:
    """Where Tesseract is. SHEETREADER_TESSERACT overrides the search."""
    if (named := os.environ.get("SHEETREADER_TESSERACT")) is not None:
        return shutil.which(named)
    return shutil.which("tesseract") or shutil.which(
        "tesseract", path=os.pathsep.join(map(os.path.expandvars, _USUAL_FOLDERS))
    )


@cache
def _language(command: str) -> str:
    import pytesseract

    return "pol" if "pol" in pytesseract.get_languages() else "eng"


def words(image: Image) -> list[Word] | None:
    """The words in black-on-white print; None if Tesseract is missing or fails."""
    if (command := program()) is None:
        return None
    import pytesseract

    picture = fromarray(image)
    picture.format = "BMP"  # pytesseract would spend a tenth of the call on compressing a PNG
    os.environ["OMP_THREAD_LIMIT"] = "1"
    pytesseract.pytesseract.tesseract_cmd = command
    try:
        config = "--oem 1 --psm 11 -c tessedit_do_invert=0 -c load_system_dawg=0 -c load_freq_dawg=0"
        data = pytesseract.image_to_data(picture, _language(command), config, output_type="dict", timeout=TIMEOUT)
    except (RuntimeError, OSError, UnicodeError):
        return None
    fields = (data.get(key, []) for key in ("text", "left", "top", "width", "height"))
    return [Word(str(t), (x, y, x + w, y + h)) for t, x, y, w, h in zip(*fields, strict=False) if str(t).strip()]
