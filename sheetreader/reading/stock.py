"""RapidOCR's recogniser (PP-OCR), which has seen real joined handwriting. Only its session is loaded."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from sheetreader.reading.networks import session
from sheetreader.vision.warp import Floats, Image

HEIGHT, STRIDE = 48, 8
NARROWEST = 216  # it learnt on lines padded with grey, and misreads short ones without that
_LETTERS = "_abcdefghijklmnopqrstuvwxyz0123456789"


@cache
def recogniser() -> tuple[Any, list[str]]:
    spec = find_spec("rapidocr")  # importing the package would take longer than reading the sheet
    assert spec and spec.origin
    model = session(max((Path(spec.origin).parent / "models").glob("*_rec_*.onnx")))
    return model, ["", *model.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _folding(alphabet: str, aliases: tuple[tuple[str, str], ...]) -> tuple[Floats, Floats]:
    """Which of the model's classes stand for which of ours."""
    ours = {char: index for index, char in enumerate(alphabet) if index} | {"": 0}
    pairs = [(i, ours.get(dict(aliases).get(char, char.lower()))) for i, char in enumerate(recogniser()[1])]
    theirs, mine = np.array([pair for pair in pairs if pair[1] is not None]).T
    return theirs, np.eye(len(alphabet), dtype=np.float32)[mine]


def frames(picture: Image, alphabet: str, aliases: tuple[tuple[str, str], ...] = ()) -> Floats:
    """Probabilities (time, class) over `alphabet`, case folded, for one line of grey writing."""
    width = max(round(picture.shape[1] * HEIGHT / picture.shape[0]), 16)
    line = cv2.resize(picture, (width, HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)
    low, high = np.quantile(line, (0.005, 0.8))
    line = np.clip((line - low) / max(high - low, 20) * 1.4 - 0.7, -1, 1)
    line = np.pad(line, ((0, 0), (0, max(NARROWEST - width, 8))))
    model = recogniser()[0]
    theirs, folding = _folding(alphabet, aliases)
    output = model.run(None, {model.get_inputs()[0].name: np.tile(line, (1, 3, 1, 1)).astype(np.float32)})[0][0]
    return np.asarray(output[: width // STRIDE + 1, theirs] @ folding)


def text(picture: Image) -> str:
    """The likeliest plain letters and digits."""
    path = frames(picture, _LETTERS).argmax(1) if picture.shape[1] > 4 else np.zeros(1, int)
    return "".join(_LETTERS[c] for c in path[(path != 0) & (np.diff(path, prepend=0) != 0)])


def legibility(picture: Image) -> float:
    """About the number of letters and digits that are read surely, up to 3."""
    seen = frames(picture, _LETTERS)
    return min(float((seen[:, 1:].max(1) ** 8)[np.diff(seen.argmax(1), prepend=0) != 0].sum()), 3)
