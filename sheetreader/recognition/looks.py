"""Reads cells with a network, looking more than once at those that are not plain."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import BLANK, Patch, cut, is_squared, spills, strength, without_squares
from sheetreader.recognition.hand import Hand
from sheetreader.recognition.networks import Network, Output
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import FAR, NEAR, NUMBER_ALPHABET, WORD_ALPHABET, Framing
from sheetreader.vision.warp import Floats, Image

Texts = dict[str, float]  # as the network spells them, "#" and "?" included, with their probabilities

PLAIN = 0.995  # a first look at numbers that is this sure gets no second
PLAIN_WORD = 0.97
OTHER_LOOKS = ((1.15, 1.15), (0.88, 0.9))  # stretch and zoom
AGREED = 0.99  # pooled looks that are this sure get no more
STRUCK = 0.005  # with this much probability of a strike-out, a line of squared paper is suspected
VETO = 0.002
_RUNS = re.compile(r"([?#])(?:\n?\1)+")  # a long word or strike-out may be spelt with several signs


class Look(NamedTuple):
    network: int  # 0 or 1
    stretch: float = 1.0
    zoom: float = 1.0
    framing: Framing = NEAR


# The looks after the first, in rounds: at a cell whose writing keeps within its rules, and at one whose does not.
NEAR_ROUNDS = ((Look(1),), (Look(0, 1.15, 1.15), Look(0, 0.88, 0.9)))
FAR_ROUNDS = ((Look(0, framing=FAR),), (Look(1), Look(0, 1.2, framing=FAR), Look(0, 1.15, 1.15)))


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


def _inked(gray: Image, patches: Sequence[Patch]) -> dict[int, Image]:
    return {i: strip for i, patch in enumerate(patches) if strength(strip := cut(gray, patch)) > BLANK}


def read_words(recognisers: Recognisers, gray: Image, patches: Sequence[Patch]) -> list[Texts]:
    strips, found = _inked(gray, patches), [{"": 1.0} for _ in patches]
    for index, first in zip(strips, recognisers.words.run(list(strips.values())), strict=True):
        found[index] = spell(first.frames, WORD_ALPHABET)
        if _surest(found[index]) < PLAIN_WORD:
            others = recognisers.words.run([cut(gray, patches[index], *view) for view in OTHER_LOOKS])
            found[index] = _pooled([found[index], *(spell(other.frames, WORD_ALPHABET) for other in others)])
    return found


def _look(network: Network, gray: Image, patch: Patch, look: Look, on_squares: bool) -> Output:
    strip = cut(gray, patch, look.stretch, look.zoom, look.framing)
    return network.run([without_squares(strip, look.framing) if on_squares else strip], look.framing)[0]


def read_numbers(recognisers: Recognisers, gray: Image, patches: Sequence[Patch]) -> list[Texts]:
    """The cells of one sheet belong in one call, where they tell of each other's hand. The first network reads them
    all; more looks, and the second network, are spent only on a cell that is not plain yet."""
    strips, found = _inked(gray, patches), [{"": 1.0} for _ in patches]
    networks = recognisers.numbers[0], recognisers.numbers[-1]
    outputs = dict(zip(strips, networks[0].run(list(strips.values())), strict=True))
    hand = Hand(list(outputs.values()))
    for cell, (index, output) in enumerate(outputs.items()):
        found[index], runs_over = spell(output.frames, NUMBER_ALPHABET), spills(strips[index])
        struck = sum(p for text, p in found[index].items() if "#" in text)
        on_squares = struck > STRUCK and is_squared(strips[index])
        if _surest(found[index]) >= PLAIN and not runs_over and not on_squares:
            continue
        first = _look(networks[0], gray, patches[index], Look(0), on_squares) if on_squares else output
        views = [spell(hand.frames(first, cell), NUMBER_ALPHABET)]
        for looks in FAR_ROUNDS if runs_over else NEAR_ROUNDS:
            for look in looks:
                other = _look(networks[look.network], gray, patches[index], look, on_squares)
                views.append(spell(other.frames if look.network else hand.frames(other, cell), NUMBER_ALPHABET))
            found[index] = _pooled(views)
            if _surest(found[index]) >= AGREED:
                break
    return found
