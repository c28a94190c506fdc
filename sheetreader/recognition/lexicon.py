"""Matches a line of handwriting against a list of words, with the project's own network and the print recogniser."""

import re
from collections.abc import Sequence

import numpy as np

from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import Patch, cut
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import MARGIN_X, WORD_ALPHABET
from sheetreader.recognition.tesseract import plain
from sheetreader.vision.warp import Floats, Image

ALPHABET = WORD_ALPHABET + ":"
LEAST_RATIO = 1e-9
_ALIASES = (
    ("0", "o"),
    ("5", "s"),
    ("2", "z"),
    ("1", "l"),
    ("|", "l"),
    ("\N{FULLWIDTH COLON}", ":"),
    *((c, "") for c in "._-,'"),
)
_LABEL = re.compile(r".*:|\s*(gra[cz]z?|player) ?[lz]|\s*(gracz|imi[eę]|name)")


def own_frames(recognisers: Recognisers, strip: Image) -> Floats:
    return np.pad(recognisers.words.run([strip])[0].frames[0], ((0, 0), (0, 1)))


def transcribe(recognisers: Recognisers, gray: Image, patch: Patch) -> list[Floats]:
    """The frames of both networks. A printed label such as "Gracz 1:", which the print recogniser reads, is cut off."""
    strip, edge = cut(gray, patch), MARGIN_X + 2
    frames = recognisers.printed.frames(strip[3:-3, edge:-edge], ALPHABET, _ALIASES)
    frames = frames / (frames.sum(1, keepdims=True) + 1e-9)
    path = frames.argmax(1)
    starts = np.flatnonzero((path != 0) & (np.diff(path, prepend=0) != 0))
    label = _LABEL.match("".join(ALPHABET[c] for c in path[starts]))
    skip = min(starts[label.end() - 1] + 1, len(frames) - 1) if label else 0
    own = own_frames(recognisers, strip)
    x = edge + skip / len(frames) * (strip.shape[1] - 2 * edge) if label else 0
    return [own[int(x / strip.shape[1] * len(own)) :], frames[skip:]]


def _lenient(frames: Floats) -> Floats:
    """Spaces count for nothing, and a letter may have lost its accent."""
    frames = frames.copy()
    silent = [ALPHABET.index(" "), ALPHABET.index(":")]
    frames[:, 0] += frames[:, silent].sum(1)
    frames[:, silent] = 0
    for accented in "ąćęłńóśźż":
        frames[:, ALPHABET.index(accented)] += 0.15 * frames[:, ALPHABET.index(plain(accented))]
    frames[:, ALPHABET.index("ł")] += 0.1 * frames[:, ALPHABET.index("t")]
    return frames


def _classes(word: str) -> list[int]:
    letters = "".join(char if char in ALPHABET else plain(char) for char in word.lower())
    return [ALPHABET.index(char) for char in letters if char in ALPHABET[1:] and char != " "]


def spelling(frames: Floats) -> tuple[str, float]:
    """The likeliest text, without spaces, and its probability."""
    return max(ctc.search(_lenient(frames), ALPHABET, 4).items(), key=lambda item: item[1], default=("", 1.0))


def fits(transcripts: Sequence[Floats], words: Sequence[str]) -> Floats:
    """How well each word fits the ink, as a share of the likeliest text's probability."""
    labels = [_classes(word) for word in words]
    ratios = [ctc.likelihoods(_lenient(frames), labels) / max(spelling(frames)[1], 1e-30) for frames in transcripts]
    return np.asarray(np.exp(np.log(np.clip(ratios, LEAST_RATIO, 1)).mean(0)))
