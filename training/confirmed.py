"""Cells that people confirmed, as `sheetreader export cells.npz` writes them."""

import re
from pathlib import Path

import numpy as np

from sheetreader.recognition import ctc
from sheetreader.recognition.recognisers import shipped
from sheetreader.recognition.strip import NUMBER_ALPHABET
from sheetreader.vision.warp import Image
from training.cells import Sample

LEAST_FIT = 1e-9


def load(path: Path) -> list[tuple[Image, str, str]]:
    """Each cell's strip, label and writer."""
    with np.load(path) as data:
        fields = zip(data["images"], data["widths"], data["labels"], data["writers"], strict=True)
        return [(np.ascontiguousarray(image[:, :width]), str(text), str(by)) for image, width, text, by in fields]


def _as_written(strip: Image, label: str) -> Sample | None:
    """A typed label has no line breaks or cross-outs, and perhaps other signs: the shipped model places them."""
    label = "".join(char for char in re.sub(r" ?([+,=/]) ?", r"\1", label) if char in NUMBER_ALPHABET[1:])
    texts = {re.sub("[+, /]", sign, label) for sign in "+, /"} | {label, f"#{label}", f"{label}#"}
    ways = [(text[:at].strip(), text[at:].strip()) for text in sorted(texts) for at in range(bool(text), len(text) + 1)]
    fits = np.prod(
        [
            ctc.likelihoods(frames, [[NUMBER_ALPHABET.index(char) for char in way[line]] for way in ways])
            for line, frames in enumerate(shipped().numbers.run([strip])[0].frames)
        ],
        axis=0,
    )
    lines = [[(char, 0.0, 0.0) for char in line] for line in ways[int(fits.argmax())] if line]
    return Sample(strip, lines or [[]], placed=False) if fits.max() > LEAST_FIT else None


def samples(path: Path) -> list[Sample]:
    return [sample for strip, label, _ in load(path) if (sample := _as_written(strip, label))]
