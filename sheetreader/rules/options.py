"""The readings of one cell, weighed by what people write in its column."""

from dataclasses import dataclass

from sheetreader.model.notation import Entry, parse
from sheetreader.model.reading import Ink
from sheetreader.model.sheet import HouseRules
from sheetreader.rules.deal import ALL_CARDS, BONUS, TRICK_VALUES, is_running

ODD = 0.03  # the weight of what is rare in a column; it is never 0, so that clear ink wins
SEVEN_IN_PKT = 0.2  # a Polish 1 has a long upstroke, and some have a foot


@dataclass(frozen=True)
class Option:
    text: str
    entry: Entry
    ink: float  # its probability by the ink alone
    weight: float  # ... and given the column


def _plausibility(entry: Entry, column: str, rules: HouseRules) -> float:
    """What `judge` calls a mistake has a prior of its own, on top of this."""
    parts = entry.parts
    if column == "pkt":
        far_too_many = (entry.value or 0) > 4 and not rules.running_pkt  # a slip is mostly off by one
        odd = ODD ** ((len(parts) > 1) + (entry.stated is not None) + far_too_many)
        return odd * (SEVEN_IN_PKT if far_too_many and parts == (7,) else 1)
    if column == "meld":
        return ODD if len(parts) > 1 and 0 in parts else 1
    if column == "razem":
        return ODD ** sum(part > (13 if len(parts) > 1 else 66) for part in parts)
    if len(parts) > 1 and not is_running(entry, rules):
        return (ODD * 1.5) ** sum(part not in TRICK_VALUES for part in parts) * ODD ** max(parts.count(0) - 2, 0)
    value = max(parts, default=0)
    return ODD if value == 1 or value > ALL_CARDS + BONUS else 0.2 if value > 95 else 1


def options(ink: Ink, column: str, rules: HouseRules) -> tuple[list[Option], float]:
    """The cell's options, the heaviest first and summing to 1, and the odds that it is none of them."""
    parsed = [(text, entry, p) for text, p in ink.guesses if (entry := parse(text)) is not None]
    weights = [p * _plausibility(entry, column, rules) for _, entry, p in parsed]
    found = [Option(*each, weight / sum(weights)) for each, weight in zip(parsed, weights, strict=True)]
    known = sum(option.ink for option in found)
    return sorted(found, key=lambda option: -option.weight), max(1 - known, 0) / known
