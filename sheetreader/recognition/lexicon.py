"""Matches a line of handwriting against a list of words, with the project's own network and the print recogniser."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sheetreader.model.names import plain
from sheetreader.recognition import ctc, voice
from sheetreader.recognition.cutting import Patch, cut
from sheetreader.recognition.looks import read_numbers
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import MARGIN_X, WORD_ALPHABET
from sheetreader.vision.warp import Floats, Image

ALPHABET = WORD_ALPHABET
SLIP = 4e-4  # the probability of a letter that the reader does not see at all
LEAST_RATIO = 1e-9
_ALIASES = (
    ("0", "o"),
    ("5", "s"),
    ("2", "z"),
    ("1", "l"),
    ("|", "l"),
    *((c, "") for c in "._-,:'"),
)
PLAIN_NUMBER = 0.995


def transcribe(recognisers: Recognisers, gray: Image, patch: Patch) -> list[Floats]:
    """The frames of both networks."""
    strip = cut(gray, patch)
    frames = recognisers.printed.frames(strip[3:-3, MARGIN_X:-MARGIN_X], WORD_ALPHABET, _ALIASES)
    return [recognisers.words.run([strip])[0].frames[0], frames / (frames.sum(1, keepdims=True) + 1e-9)]


def _lenient(frames: Floats) -> Floats:
    """Spaces count for nothing, and a letter may have lost its accent."""
    quiet = frames[:, 0] > 0.999
    frames = frames[~(quiet & np.roll(quiet, 1) & np.roll(quiet, 2))] if not quiet.all() else frames[:1].copy()
    silent = [ALPHABET.index(" ")]
    frames[:, 0] += frames[:, silent].sum(1)
    frames[:, silent] = 0
    for accented in "ąćęłńóśźż":
        frames[:, ALPHABET.index(accented)] += 0.5 * frames[:, ALPHABET.index(plain(accented))]
    frames[:, ALPHABET.index("ł")] += 0.3 * frames[:, ALPHABET.index("t")]
    frames[:, 1:] += SLIP * (1.1 - frames[:, :1])
    frames[:, silent] = 0
    frames[:, 0] += 10 * SLIP
    return frames


@lru_cache(2048)
def _classes(word: str) -> list[int]:
    letters = "".join(char if char in ALPHABET else plain(char) for char in word.lower())
    return [ALPHABET.index(char) for char in letters if char in ALPHABET[1:] and char != " "]


def likeliest(frames: Floats) -> list[int]:
    return list(ctc.best_path(frames)[0])


def spelling(frames: Floats) -> str:
    """The likeliest text, without spaces."""
    return "".join(ALPHABET[c] for c in likeliest(_lenient(frames)))


def words_of(frames: Floats) -> list[str]:
    return "".join(ALPHABET[c] for c in likeliest(frames)).split() or [""]


def spellings(transcripts: Sequence[Floats]) -> list[str]:
    """The few likeliest texts of each reader, in letters only."""
    texts = [text for frames in transcripts for text in ctc.search(frames, ALPHABET, 5)]
    return list(dict.fromkeys("".join(filter(str.isalpha, text)) for text in texts))


def fits(transcripts: Sequence[Floats], words: Sequence[str]) -> Floats:
    """How well each word fits the ink, as a share of the likeliest text's probability."""
    labels = [_classes(word) for word in words]
    ratios = []
    for frames in map(_lenient, transcripts):
        *chances, best = ctc.likelihoods(frames, [*labels, likeliest(frames)])
        ratios.append(np.array(chances) / max(best, 1e-30))
    return np.asarray(np.exp(np.log(np.clip(ratios, LEAST_RATIO, 1)).mean(0)))


def number_fits(recognisers: Recognisers, gray: Image, patch: Patch, numbers: Sequence[str]) -> Floats:
    """How well each number fits the ink, to the number network and the print recogniser together."""
    texts = read_numbers(recognisers, gray, [patch])[0]
    if max(texts.values(), default=0) < PLAIN_NUMBER and voice.can_help(texts):
        texts = voice.weighed(texts, voice.heard(recognisers.printed, cut(gray, patch)[3:-3, MARGIN_X:-MARGIN_X]))
    return np.array([sum(p for text, p in texts.items() if re.sub(r"[#,\s]", "", text) == each) for each in numbers])
