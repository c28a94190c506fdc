"""Reads cells of numbers, looking more than once at those that are not plain."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sheetreader.notation import Entry, parse
from sheetreader.reading import ctc, networks
from sheetreader.reading.cutting import BLANK, Patch, cut, strength
from sheetreader.reading.strip import NUMBER_ALPHABET
from sheetreader.vision.warp import Floats, Image

Texts = dict[str, float]

PLAIN = 0.995  # a first look this sure gets no second
OTHER_LOOKS = ((1.25, 1.0, 0.0), (0.85, 0.88, 0.0))  # stretch, zoom, drop
MOST_GUESSES = 12
MISSHAPEN = 0.2  # the weight of a text with a sign too many or too few


@dataclass(frozen=True)
class Look:
    texts: Texts  # as the network spells them, "#" and "?" included
    strength: float  # of the ink


def spell(frames: Floats, alphabet: str, width: int = 20) -> Texts:
    """The texts of a cell, with its two lines joined by a newline."""
    first, second = (ctc.search(line, alphabet, width) for line in frames)
    texts: Texts = defaultdict(float)
    for top, p in first.items():
        for bottom, q in second.items():
            if p * q > ctc.NEGLIGIBLE / 10:
                texts[f"{top}\n{bottom}".strip()] += p * q
    return texts


def looks(gray: Image, patches: Sequence[Patch], model: str = "numbers", alphabet: str = NUMBER_ALPHABET) -> list[Look]:
    strips = [cut(gray, patch) for patch in patches]
    strengths = [strength(strip) for strip in strips]
    inked = [index for index, ink in enumerate(strengths) if ink > BLANK]
    seen = {
        i: [spell(frames, alphabet)]
        for i, (frames, _) in zip(inked, networks.run(model, [strips[i] for i in inked]), strict=True)
    }
    unsure = [index for index in inked if max(seen[index][0].values(), default=0) < PLAIN]
    for view in OTHER_LOOKS:
        for index, (frames, _) in zip(
            unsure, networks.run(model, [cut(gray, patches[i], *view) for i in unsure]), strict=True
        ):
            seen[index].append(spell(frames, alphabet))
    return [Look(_pooled(seen[i]) if i in seen else {"": 1.0}, ink) for i, ink in enumerate(strengths)]


def _pooled(views: list[Texts]) -> Texts:
    pooled: Texts = defaultdict(float)
    for texts in views:
        for text, p in texts.items():
            pooled[text] += p / len(views)
    return pooled


def _tidy(spelt: str) -> tuple[str, float]:
    """A text without its cross-outs and stray signs, and how far to trust it."""
    if spelt.strip("\n #") == "" and "#" in spelt:  # crossed out, or traced over twice
        return "", 0.01
    text = re.sub(r"(?<=\d)#+(?=\d)", " ", spelt)
    text = re.sub(r"#+[+, /]?|[+, ]#+(?![+, /\d])", "", text).strip()
    text = re.sub(r"([+,=/])\n\1?|\n([+,=/])", r"\1\2", text).replace("\n", " ")
    tidy = re.sub(r"[+,=/ ]+", lambda signs: min(signs[0], key="=+,/ ".index), text).strip("+,=/ ")
    kinds = len(set(re.sub(r"[\d=\n#-]", "", spelt)))
    padded = bool(re.search(r"\b0\d", tidy))
    return tidy.replace(",", ", "), (1 if tidy == text else MISSHAPEN) * MISSHAPEN ** (max(kinds - 1, 0) + 2 * padded)


def guesses(look: Look) -> tuple[tuple[str, float], ...]:
    """The numbers that a cell may hold. What is left of the probability is for texts that are no numbers."""
    by_entry: dict[Entry, Texts] = defaultdict(lambda: defaultdict(float))
    other = max(1 - sum(look.texts.values()), 0) * MISSHAPEN
    for spelt, p in look.texts.items():
        text, trust = _tidy(spelt)
        if (entry := parse(text)) is not None:
            by_entry[entry][text] += p * trust
        if "?" in spelt or (not text and "#" in spelt):
            other += p
        elif entry is None:
            other += p * MISSHAPEN
    found = [(max(texts, key=texts.__getitem__), sum(texts.values())) for texts in by_entry.values()] or [("", 1e-4)]
    total = other + sum(p for _, p in found)
    return tuple((text, max(p / total, 1e-9)) for text, p in sorted(found, key=lambda guess: -guess[1])[:MOST_GUESSES])
