"""Common first names, and when two spellings are one person."""

import unicodedata
from functools import lru_cache
from importlib.resources import files

# Characters that print as nothing though Unicode does not class them as formatting: the grapheme joiner, Hangul
# fillers, the blank Braille cell and the variation selectors.
_BLANKS = frozenset(map(chr, (0x34F, 0x115F, 0x1160, 0x3164, 0xFFA0, 0x2800, *range(0xFE00, 0xFE10))))
COMMON = tuple((files("sheetreader.model") / "first_names.txt").read_text(encoding="utf-8").split())


def tidy(name: str) -> str:
    """Without invisible characters and spare spaces, in composed Unicode."""
    visible = (char for char in name if unicodedata.category(char) != "Cf" and char not in _BLANKS)
    spaced = "".join(" " if unicodedata.category(char) in ("Cc", "Cs", "Cn") else char for char in visible)
    return " ".join(unicodedata.normalize("NFC", spaced).split())


@lru_cache(4096)
def key(name: str) -> str:
    """The same for "Marek K." and "marek k"."""
    folded = tidy(name).casefold()
    return folded.removesuffix(".") or folded


def plain(text: str) -> str:
    """Lower-case letters and digits without accents."""
    return "".join(c for c in unicodedata.normalize("NFD", text.lower().replace("ł", "l")) if c.isalnum())


def alphabetical(name: str) -> tuple[str, ...]:
    """A sorting key that puts Ł after L and Ś after S, whatever the system's locale."""
    return tuple(
        unicodedata.normalize("NFD", char).replace("ł", "l\N{COMBINING SHORT SOLIDUS OVERLAY}") for char in key(name)
    )


def printable(text: str) -> str:
    """Without the control characters that could steer a terminal, and the bytes of a file name that are no text."""
    if text.isprintable():
        return text
    return "".join("?" if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)
