"""Matches a line of handwriting against a list of words, with the project's own network and the print recogniser."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import Patch, cut
from sheetreader.recognition.looks import read_numbers
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import MARGIN_X, WORD_ALPHABET
from sheetreader.recognition.tesseract import plain
from sheetreader.vision.warp import Floats, Image

ALPHABET = WORD_ALPHABET + ":"
SLIP = 4e-4  # the probability of a letter that the reader does not see at all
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
DIGITS = "_0123456789"
DIGIT_ALIASES = (*zip("OoIl|ZzSs", "001112255", strict=True), *((char, "") for char in " .,_"))
PLAIN_NUMBER = 0.995
DOUBT = 1e-3  # the probability that a reader is wrong, however sure it is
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
        frames[:, ALPHABET.index(accented)] += 0.5 * frames[:, ALPHABET.index(plain(accented))]
    frames[:, ALPHABET.index("ł")] += 0.3 * frames[:, ALPHABET.index("t")]
    frames[:, 1:] += SLIP * (1.1 - frames[:, :1])
    frames[:, silent] = 0
    frames[:, 0] += 10 * SLIP
    return frames


def _classes(word: str) -> list[int]:
    letters = "".join(char if char in ALPHABET else plain(char) for char in word.lower())
    return [ALPHABET.index(char) for char in letters if char in ALPHABET[1:] and char != " "]


def likeliest(frames: Floats) -> list[int]:
    path = frames.argmax(1)
    return list(path[(path != 0) & (np.diff(path, prepend=0) != 0)])


def spelling(frames: Floats) -> tuple[str, float]:
    """The likeliest text, without spaces, and its probability."""
    lenient = _lenient(frames)
    classes = likeliest(lenient)
    return "".join(ALPHABET[c] for c in classes), float(ctc.likelihoods(lenient, [classes])[0])


def words_of(frames: Floats) -> list[str]:
    return "".join(ALPHABET[c] for c in likeliest(frames)).split() or [""]


def spellings(transcripts: Sequence[Floats]) -> list[str]:
    """The few likeliest texts of each reader, in letters only."""
    texts = [text for frames in transcripts for text in ctc.search(frames, ALPHABET, 5)]
    return list(dict.fromkeys("".join(filter(str.isalpha, text)) for text in texts))


def fits(transcripts: Sequence[Floats], words: Sequence[str]) -> Floats:
    """How well each word fits the ink, as a share of the likeliest text's probability."""
    labels = [_classes(word) for word in words]
    ratios = [ctc.likelihoods(_lenient(frames), labels) / max(spelling(frames)[1], 1e-30) for frames in transcripts]
    return np.asarray(np.exp(np.log(np.clip(ratios, LEAST_RATIO, 1)).mean(0)))


def number_fits(recognisers: Recognisers, gray: Image, patch: Patch, numbers: Sequence[str]) -> Floats:
    """How well each number fits the ink, to the number network and the print recogniser together."""
    own: dict[str, float] = defaultdict(float)
    for text, p in read_numbers(recognisers, gray, [patch])[0].items():
        own[re.sub(r"[#,\s]", "", text)] += p
    if max(own.get(number, 0) for number in numbers) > PLAIN_NUMBER:
        return np.array([own.get(number, 0) for number in numbers])
    frames = recognisers.printed.frames(cut(gray, patch)[3:-3, MARGIN_X:-MARGIN_X], DIGITS, DIGIT_ALIASES)
    printed = ctc.likelihoods(frames, [[DIGITS.index(digit) for digit in number] for number in numbers])
    return np.asarray(np.sqrt((printed + DOUBT) * (np.array([own.get(number, 0) for number in numbers]) + DOUBT)))
