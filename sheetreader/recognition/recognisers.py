"""The recognisers that a pipeline is handed, and those that ship with the program."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from sheetreader.recognition import tesseract
from sheetreader.recognition.networks import Network
from sheetreader.recognition.printed import PrintRecogniser
from sheetreader.vision.warp import Image

PRINT_MODEL = "PP-OCRv6_rec_small.onnx"  # in the RapidOCR release that pyproject.toml pins
_PACKAGE = Path(__file__).parents[1]
_INSTALLED = _PACKAGE / "models"
MODELS = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "models"


@dataclass(frozen=True)
class Recognisers:
    numbers: tuple[Network, ...]  # trained apart, so that one often doubts where the other is sure and wrong
    words: Network
    printed: PrintRecogniser
    second_reader: Callable[[Image], list[tesseract.Word] | None] | None = None  # of print; it starts a program
    version: str = ""  # names the weights, so that the archive can tell which of them made a reading

    def load(self) -> None:
        """Ahead of their first use."""
        for model in (*self.numbers, self.words, self.printed):
            model.session()


def _print_model() -> Path:
    spec = find_spec("rapidocr")  # importing the package would take longer than reading the sheet
    assert spec and spec.origin
    return Path(spec.origin).parent / "models" / PRINT_MODEL


def version_of(files: list[Path]) -> str:
    checksum = 0
    for path in files:
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                checksum = zlib.crc32(chunk, checksum)
    return f"{checksum:08x}"


@cache
def shipped() -> Recognisers:
    return Recognisers(
        numbers=(Network(MODELS / "numbers.onnx"), Network(MODELS / "numbers2.onnx")),
        words=Network(MODELS / "words.onnx"),
        printed=PrintRecogniser(_print_model()),
        second_reader=tesseract.words,
        version=version_of([*sorted(MODELS.glob("*.onnx")), _print_model()]),
    )
