"""The recognisers that a pipeline is handed, and those that ship with the program."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sheetreader.recognition import tesseract
from sheetreader.recognition.mapper import Mapper
from sheetreader.recognition.networks import Network
from sheetreader.recognition.printed import PrintRecogniser
from sheetreader.vision.warp import Image

_PACKAGE = Path(__file__).parents[1]
_INSTALLED = _PACKAGE / "models"
MODELS = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "models"


@dataclass(frozen=True)
class Recognisers:
    mapper: Mapper
    numbers: Network
    words: Network
    printed: PrintRecogniser
    second_reader: Callable[[Image], list[tesseract.Word] | None] | None = None  # of print; it starts a program
    version: str = ""  # names the weights, so that the archive can tell which of them made a reading

    def load(self) -> None:
        """Ahead of their first use."""
        for model in (self.mapper, self.printed, self.numbers, self.words):  # in the order of need
            model.session()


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
        mapper=Mapper(MODELS / "map.onnx"),
        numbers=Network(MODELS / "numbers.onnx"),
        words=Network(MODELS / "words.onnx"),
        printed=PrintRecogniser(MODELS / "print.onnx"),
        second_reader=tesseract.words,
        version=version_of(sorted(MODELS.glob("*.onnx"))),
    )
