"""How numbers are written in a cell."""

import re
from functools import lru_cache
from typing import NamedTuple

LONGEST_TEXT = 120
IN_PART = "?"  # ends a correction of which only one number was looked at
_NUMBER = "[0-9]{1,3}"
_ENTRY = re.compile(rf"({_NUMBER}(?:(?: ?[+,/] ?| ){_NUMBER})*)(?: ?= ?({_NUMBER}))?")


class Entry(NamedTuple):
    parts: tuple[int, ...] = ()
    stated: int | None = None  # the result after "="

    @property
    def value(self) -> int | None:
        return sum(self.parts) if self.parts else None


@lru_cache(4096)
def parse(text: str) -> Entry | None:
    """The numbers in `14+21=35`, `14, 21`, `14 21` or `7/3`; none in a dash. None for any other text."""
    text = " ".join(text.split())
    if text in ("", "-", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}"):
        return Entry()
    found = _ENTRY.fullmatch(text) if len(text) <= LONGEST_TEXT else None
    if not found:
        return None
    return Entry(tuple(map(int, re.findall(_NUMBER, found[1]))), int(found[2]) if found[2] else None)


def spelt(entry: Entry) -> str:
    return "+".join(map(str, entry.parts)) + ("" if entry.stated is None else f"={entry.stated}")


def joined(upper: Entry, lower: Entry) -> Entry:
    """A list and its continuation in the row below. A lone number there that is the list's sum is its result."""
    if not (upper.parts and lower.parts):
        return upper if upper.parts else lower
    if len(upper.parts) > 2 and lower == Entry((sum(upper.parts),)):
        return Entry(upper.parts, lower.value)
    return Entry(upper.parts + lower.parts, lower.stated)
