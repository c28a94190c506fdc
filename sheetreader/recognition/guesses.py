"""From what the network spells to the numbers that a cell may hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from sheetreader.model.notation import Entry, parse
from sheetreader.model.reading import Ink
from sheetreader.recognition.looks import Texts

MOST_GUESSES = 12
MISSHAPEN = 0.1  # the weight of a text with a sign too many or too few
NEW_STYLE = 0.1  # how many cells' worth a way of listing has before it is seen on the sheet


def _style(spelt: str) -> frozenset[str]:
    """The signs between a text's numbers."""
    return frozenset(re.findall(r"(?<=\d)[+,/]|(?<=\d) (?=\d)", spelt))


def in_one_style(cells: Sequence[Texts]) -> list[Texts]:
    """People list alike throughout a column: among plain totals "2 5" is rather 25, and among commas "+" is rare."""
    styles = [_style(max(texts, key=texts.__getitem__, default="")) for texts in cells]
    written = sum(any(map(str.isdigit, max(texts, key=texts.__getitem__, default=""))) for texts in cells)
    seen, styled = Counter(sign for style in styles for sign in style), []
    for texts, own in zip(cells, styles, strict=True):
        usual = {
            sign: min((seen[sign] - (sign in own) + NEW_STYLE) / (0.3 * written + NEW_STYLE), 1) for sign in "+,/ "
        }
        weights = {text: p * min((usual[sign] for sign in _style(text)), default=1) for text, p in texts.items()}
        scale = sum(texts.values()) / (sum(weights.values()) or 1)
        styled.append({text: weight * scale for text, weight in weights.items()})
    return styled


@lru_cache(4096)
def _tidy(spelt: str) -> tuple[str, float]:
    """A text without its cross-outs and stray signs, and how far to trust it."""
    if spelt.strip("\n #") == "" and "#" in spelt:  # crossed out, or traced over twice
        return "", 0.01
    text = re.sub(r"(?<=\d)#+(?=\d)", " ", spelt)
    text = re.sub(r"#+[+, /]?|[+, ]#+(?![+, /\d])", "", text).strip()
    text = re.sub(r"([+,=/])\n\1?|\n([+,=/])", r"\1\2", text).replace("\n", " ")
    tidy = re.sub(r"[+,=/ ]+", lambda signs: min(signs[0], key="=+,/ ".index), text).strip("+,=/ ")
    goes_on = tidy in (text.removesuffix("+"), text.removesuffix(","), text.removeprefix("+")) and any(_style(tidy))
    kinds = len(set(re.sub(r"[\d=\n#-]", "", spelt)))
    padded = bool(re.search(r"\b0\d", tidy))
    return tidy.replace(",", ", "), (1 if tidy == text or goes_on else MISSHAPEN) * MISSHAPEN ** (
        max(kinds - 1, 0) + 2 * padded
    )


def guesses(spellings: Texts) -> tuple[tuple[str, float], ...]:
    """The numbers that a cell may hold. What is left of the probability is for texts that are no numbers."""
    by_entry: dict[Entry, Texts] = defaultdict(lambda: defaultdict(float))
    other = max(1 - sum(spellings.values()), 0) * MISSHAPEN
    for spelt, p in spellings.items():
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


def ink_of(spellings: Texts) -> Ink:
    """A cell's guesses, with what else its spellings tell."""
    found = guesses(spellings)
    rest = max(1 - sum(p for _, p in found), 0)
    words = sum(p for spelt, p in spellings.items() if "?" in spelt)
    crossed_out = sum(p for spelt, p in spellings.items() if "#" in spelt and not spelt.strip("\n #-+,"))
    return Ink(
        found,
        no_number=min(words, rest),
        crossed_out=min(crossed_out, rest),
        open_end=sum(p for spelt, p in spellings.items() if re.search(r"\d ?[+,=]$", spelt)),
        open_start=sum(p for spelt, p in spellings.items() if re.match(r"[+=] ?\d", spelt)),
    )
