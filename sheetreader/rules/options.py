"""The readings of one cell, weighed by what people write in its column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple

from sheetreader.model.notation import Entry, parse
from sheetreader.model.reading import Column, Ink, Role, Row
from sheetreader.model.sheet import HouseRules
from sheetreader.rules.confusions import Confusions, confusable, confusions_in
from sheetreader.rules.deal import ALL_CARDS, BONUS, TRICK_VALUES, is_running

Use = Role | Literal["total"]  # a total stands under pkt, in Razem or in a row of its own

ODD = 0.03  # the weight of what is rare in a column; it is never 0, so that clear ink wins
SEVEN_IN_PKT = 0.05  # a Polish 1 has a long upstroke, and some have a foot
NOT_ROUND = 0.1  # a wrong meld is 30 or 50, hardly 23
UNLISTED_FITS = 0.05  # the chance that a reading which the recogniser did not list would fit the row
MURKY = 0.02  # where the reader hesitates this much, whatever is usual in the column may stand there
RATHER_USUAL = 0.1  # ... with this share of its hesitation
MEANT = 0.9  # of what looks crossed out, this much is
FAINTEST = 1e-6  # beside a cell's likeliest reading; a fainter one cannot matter
USUAL: dict[Use, tuple[str, ...]] = {"pkt": ("1", "2", "3", ""), "meld": ("20", "40", "")}
OCZKA = Column(0, "oczka"), Column(1, "oczka")
PKT = Column(0, "pkt"), Column(1, "pkt")
_STROKES = re.compile(r"1(?:[ ,/]*1){1,3}")
_DEAL_POINTS = re.compile(rf"[123]|{_STROKES.pattern}")


class Option(NamedTuple):
    text: str
    entry: Entry
    ink: float  # its probability by the ink alone
    weight: float  # ... and given the column


class Options(NamedTuple):
    listed: list[Option]  # the heaviest first; their weights sum to 1
    unlisted: float  # the weight, beside them, of the readings that nobody thought of
    usual: float  # how much of the ink is something that people write in this column


@dataclass(frozen=True)
class Manner:
    """How this sheet is kept."""

    rules: HouseRules
    tallies: bool = False  # game points are strokes
    with_oczka: float = 1.0  # the share of its deals that have oczka
    confusions: Confusions = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Sequence[Row], rules: HouseRules) -> "Manner":
        points = {row.number: [row.ink(c).text for c in PKT if row.ink(c).text.strip("0-")] for row in rows}
        scored = [row for row in rows if len(points[row.number]) == 1 and _DEAL_POINTS.fullmatch(points[row.number][0])]
        texts = [points[row.number][0] for row in scored]
        strokes = sum(bool(_STROKES.fullmatch(text)) for text in texts)
        with_oczka = sum(any(row.ink(column).inked for column in OCZKA) for row in scored)
        tallies = strokes > texts.count("2") + texts.count("3")
        confusions = confusions_in(ink for row in rows for ink in row.cells if ink.numeric)
        return cls(rules, tallies, with_oczka / len(scored) if scored else 0.0, confusions)


def _plausibility(entry: Entry, use: Use, rules: HouseRules) -> float:
    """What `judge` calls a mistake has a prior of its own, on top of this."""
    parts = entry.parts
    if use == "pkt":
        far_too_many = sum(parts) > 4 and not rules.running_pkt  # a slip is mostly off by one
        odd = ODD ** ((len(parts) > 1) + (entry.stated is not None) + far_too_many)
        return odd * (SEVEN_IN_PKT if far_too_many and parts == (7,) else 1)
    if use == "meld":
        return ODD if len(parts) > 1 and 0 in parts else NOT_ROUND if any(part % 10 for part in parts) else 1
    if use == "total":
        return ODD ** sum(part > (13 if len(parts) > 1 else 66) for part in parts)
    if len(parts) > 1 and not is_running(entry, rules):
        return (ODD * 1.5) ** sum(part not in TRICK_VALUES for part in parts) * ODD ** max(parts.count(0) - 2, 0)
    value = max(parts, default=0)
    return ODD if value == 1 or value > ALL_CARDS + BONUS else 0.2 if value > 95 else 1


@lru_cache(1 << 14)
def _reading(text: str, use: Use, running_pkt: bool, running_lists: bool) -> tuple[Entry, float] | None:
    entry, rules = parse(text), HouseRules(running_pkt=running_pkt, running_lists=running_lists)
    return None if entry is None else (entry, _plausibility(entry, use, rules))


def options(ink: Ink, use: Use, manner: Manner) -> Options:
    rules, rest, least = manner.rules, ink.unexplained, FAINTEST * ink.guesses[0][1]
    guesses = [guess for guess in ink.guesses if guess[1] > least]
    if use == "pkt" and ink.crossed_out > MURKY:  # the rest of the row tells whether it was rather traced over
        guesses.append(("", MEANT * ink.crossed_out))
        rest -= MEANT * ink.crossed_out
    if (hesitation := 1 - max(p for _, p in guesses)) > MURKY and use in USUAL:
        guesses += [(text, hesitation * RATHER_USUAL / len(USUAL[use])) for text in USUAL[use]]
    if manner.confusions and not ink.confirmed:
        guesses += confusable(ink, manner.confusions)
    may_be_strokes = use == "pkt" and not (ink.confirmed or rules.running_pkt)
    found: dict[str, tuple[Entry, float, float]] = {}
    total = 0.0
    for text, p in guesses:
        weight = p
        if may_be_strokes and _STROKES.fullmatch(text):
            text, weight = str(text.count("1")), p if manner.tallies else p * ODD
        if reading := _reading(text, use, rules.running_pkt, rules.running_lists):
            entry, plausibility = reading
            _, same_ink, same_weight = found.get(text, (entry, 0.0, 0.0))
            found[text] = entry, p + same_ink, weight * plausibility + same_weight
            total += weight * plausibility
    if not total:
        return Options([Option("", Entry(), FAINTEST, 1.0)], 1 / FAINTEST, 0.0)
    listed = [Option(text, entry, p, weight / total) for text, (entry, p, weight) in found.items()]
    listed.sort(key=attrgetter("weight"), reverse=True)
    return Options(listed, UNLISTED_FITS * rest / max(1 - rest, FAINTEST), total)
