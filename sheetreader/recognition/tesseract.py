"""The second reader of print: the Tesseract program, if it is installed."""

import os
import shutil
from dataclasses import dataclass

from PIL.Image import fromarray

from sheetreader.vision.warp import Box, Image

TIMEOUT = 10  # seconds
_LANGUAGES = ("pol", "eng")  # the first for which it has data
_OPTIONS = "--oem 1 --psm 11 -c tessedit_create_tsv=1 -c tessedit_do_invert=0 -c load_system_dawg=0 -c load_freq_dawg=0"
_USUAL_FOLDERS = (
    r"%ProgramFiles%\Tesseract-OCR", r"%ProgramFiles(x86)%\Tesseract-OCR", r"%LOCALAPPDATA%\Programs\Tesseract-OCR",
    r"%LOCALAPPDATA%\Tesseract-OCR", "/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin",
)  # fmt: skip


@dataclass(frozen=True)
class Word:
    text: str
    box: Box


def program() -> str | None:
    """Where Tesseract is. SHEETREADER_TESSERACT overrides the search."""
    if (named := os.environ.get("SHEETREADER_TESSERACT")) is not None:
        return shutil.which(named)
    return shutil.which("tesseract") or shutil.which(
        "tesseract", path=os.pathsep.join(map(os.path.expandvars, _USUAL_FOLDERS))
    )


def _words_in(table: str) -> list[Word]:
    """From the program's tab-separated output, whose rows end with left, top, width, height, confidence and text."""
    found = []
    for row in table.splitlines()[1:]:
        *_, left, top, width, height, _, text = row.split("\t")
        if text.strip():
            x, y = int(left), int(top)
            found.append(Word(text.strip(), (x, y, x + int(width), y + int(height))))
    return found


def words(image: Image) -> list[Word] | None:
    """The words in black-on-white print; None if Tesseract is missing or fails in any way."""
    if (command := program()) is None:
        return None
    import pytesseract

    picture = fromarray(image)
    picture.format = "BMP"  # pytesseract would spend a tenth of the call on compressing a PNG
    os.environ["OMP_THREAD_LIMIT"] = "1"
    pytesseract.pytesseract.tesseract_cmd = command
    # pytesseract's calls for the version and the languages have no timeout, and show a console window on Windows.
    for language in _LANGUAGES:
        try:
            return _words_in(pytesseract.run_and_get_output(picture, "tsv", language, _OPTIONS, timeout=TIMEOUT))
        except (pytesseract.TesseractError, UnicodeError):  # it names missing data in the console's encoding
            continue
        except (RuntimeError, OSError, ValueError):  # a timeout, no output, or output that is no table
            break
    return None
