"""Reads cells with a network, looking more than once at those that are not plain."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sheetreader.recognition import ctc, voice
from sheetreader.recognition.calibration import calibrated
from sheetreader.recognition.cutting import (
    Patch,
    close_round,
    cut,
    cut_plane,
    framed,
    is_squared,
    marked,
    pieces,
    spills,
    without_squares,
)
from sheetreader.recognition.hand import Hands
from sheetreader.recognition.networks import Network, Output
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import FAR, NEAR, NUMBER_ALPHABET, STRIDE, WORD_ALPHABET, Framing
from sheetreader.vision.page_map import Plane
from sheetreader.vision.warp import Floats, Image, Span

Texts = dict[str, float]  # as the network spells them, "#" and "?" included, with their probabilities

SURELY_BARE, SURELY_MARKED = 0.1, 0.6  # by the map of the page; between them a cell may be either
PLAIN = 0.995  # a first look at numbers that is this sure gets no second
PLAIN_WORD = 0.97
AGREED = 0.98  # pooled looks that are this sure need no other voice
STRUCK = 0.005  # with this much probability of a strike-out, a line of squared paper is suspected
VETO = 0.002
NEAR_A_SIGN = 4  # pixels of a strip, between a piece of writing and the place of a sign that was read for it
INCOMPLETE = 0.5  # the weight that is left to readings which leave a piece of writing out
_RUNS = re.compile(r"([?#])(?:\n?\1)+")  # a long word or strike-out may be spelt with several signs


class Look(NamedTuple):
    stretch: float = 1.0
    zoom: float = 1.0
    framing: Framing = NEAR


# The looks after the first: at a cell whose writing keeps within its rules, and at one whose does not.
NEAR_LOOKS = Look(1.15, 1.15), Look(0.88, 0.9)
FAR_LOOKS = Look(framing=FAR), Look(1.2, framing=FAR), Look(1.15, 1.15)


class _Cell(NamedTuple):
    patch: Patch
    strip: Image
    marks: Image | None  # the same strip of the map, if there is one

    @classmethod
    def of(cls, gray: Image, written: Plane | None, patch: Patch) -> "_Cell":
        if not written:
            return cls(patch, cut(gray, patch), None)
        patch = framed(written, patch)
        return cls(patch, cut(gray, patch), cut_plane(written, patch))


def spell(frames: Floats, alphabet: str) -> Texts:
    """The texts of a cell, with its two lines joined by a newline."""
    first, second = (ctc.search(line, alphabet) for line in frames)
    texts: Texts = defaultdict(float)
    for top, p in first.items():
        for bottom, q in second.items():
            if p * q > ctc.NEGLIGIBLE / 2:
                texts[_RUNS.sub(r"\1", f"{top}\n{bottom}".strip())] += p * q
    return texts


def _pooled(views: list[Texts]) -> Texts:
    """The geometric mean, in which no one view can rule a text out."""
    texts = dict.fromkeys(text for view in views for text in view)
    means = {t: math.prod(view.get(t, 0) + VETO for view in views) ** (1 / len(views)) - VETO for t in texts}
    scale = sum(sum(view.values()) for view in views) / len(views) / (sum(means.values()) or 1)
    return {text: mean * scale for text, mean in means.items()}


def _surest(texts: Texts) -> float:
    return max(texts.values(), default=0)


def _chances(written: Plane | None, patches: Sequence[Patch]) -> dict[int, float]:
    """For the cells that may hold writing, the probability that they do. Without a map, all do."""
    marks = [marked(written, patch) if written else 1.0 for patch in patches]
    return {
        index: min((mark - SURELY_BARE) / (SURELY_MARKED - SURELY_BARE), 1)
        for index, mark in enumerate(marks)
        if mark > SURELY_BARE
    }


def _or_nothing(texts: Texts, chance: float) -> Texts:
    """What is read in a cell that holds writing with this probability."""
    if chance == 1:
        return texts
    return {text: p * chance for text, p in texts.items()} | {"": texts.get("", 0) * chance + 1 - chance}


def _leaves_out(frames: Floats, writing: Sequence[Span]) -> bool:
    """Whether there is a piece of writing at which nothing was read."""
    places = STRIDE * (np.flatnonzero(frames[:, :, 0].min(0) < 0.5) + 0.5)
    return any(not ((left - NEAR_A_SIGN < places) & (places < right + NEAR_A_SIGN)).any() for left, right in writing)


def _look(network: Network, gray: Image, patch: Patch, look: Look, on_squares: bool = False) -> Output:
    strip = cut(gray, patch, *look)
    return network.run([without_squares(strip, look.framing) if on_squares else strip], look.framing)[0]


def read_words(recognisers: Recognisers, gray: Image, patches: Sequence[Patch], written: Plane) -> list[Texts]:
    chances, found = _chances(written, patches), [{"": 1.0} for _ in patches]
    for index, first in zip(chances, recognisers.words.run([cut(gray, patches[i]) for i in chances]), strict=True):
        texts = spell(first.frames, WORD_ALPHABET)
        if _surest(texts) < PLAIN_WORD:
            others = [_look(recognisers.words, gray, patches[index], look) for look in NEAR_LOOKS]
            texts = _pooled([texts, *(spell(other.frames, WORD_ALPHABET) for other in others)])
        found[index] = _or_nothing(texts, chances[index])
    return found


def _pooled_looks(network: Network, gray: Image, cell: _Cell, first: Output, lean: Callable[[Output], Floats]) -> Texts:
    """More looks are spent only on a cell that is not plain yet. `lean` gives a look's frames by the sheet's hand."""
    texts = spell(first.frames, NUMBER_ALPHABET)
    runs_over = cell.marks is not None and spills(cell.marks)
    on_squares = sum(p for text, p in texts.items() if "#" in text) > STRUCK and is_squared(cell.strip)
    if _surest(texts) >= PLAIN and not runs_over and not on_squares:
        return texts
    looks = [_look(network, gray, cell.patch, Look(), on_squares) if on_squares else first]
    looks += [_look(network, gray, cell.patch, look, on_squares) for look in (FAR_LOOKS if runs_over else NEAR_LOOKS)]
    return _pooled([spell(lean(look), NUMBER_ALPHABET) for look in looks])


def read_numbers(
    recognisers: Recognisers,
    gray: Image,
    patches: Sequence[Patch],
    written: Plane | None = None,
    writers: Sequence[int] = (),
) -> list[Texts]:
    """The cells of one sheet belong in one call, where they tell of each other's hand. `writers` says whose each cell
    probably is."""
    network, chances, found = recognisers.numbers, _chances(written, patches), [{"": 1.0} for _ in patches]
    cells = {index: _Cell.of(gray, written, patches[index]) for index in chances}
    outputs = dict(zip(cells, network.run([cell.strip for cell in cells.values()]), strict=True))
    hands = Hands(outputs, writers or [0] * len(patches))
    for index, cell in cells.items():
        texts = _pooled_looks(network, gray, cell, outputs[index], partial(hands.frames, cell=index))
        if cell.marks is not None and _surest(texts) < AGREED and voice.can_help(texts):
            texts = voice.weighed(texts, voice.heard(recognisers.printed, close_round(gray, cell.marks, cell.patch)))
        texts = calibrated(texts)
        if cell.marks is not None and _leaves_out(outputs[index].frames, pieces(cell.marks)):
            texts = {text: p if "#" in text or "?" in text else p * INCOMPLETE for text, p in texts.items()}
        found[index] = _or_nothing(texts, chances[index])
    return found
