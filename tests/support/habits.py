"""Simulated evenings as the reader would see them: kept with the players' habits, and read with honest doubts."""

import random
from dataclasses import dataclass, field

from sheetreader.model.reading import Ink, Marks, Name, Note, Reading, Row
from sheetreader.model.sheet import HouseRules
from training import simulator

HABITS = ("totals", "struck", "overflow", "lines", "remarks", "tallies", "pkt_only", "players", "gaps")
WORD = Ink((("", 1e-4),), no_number=0.99)
CROSSED_OUT = Ink((("", 0.01),), crossed_out=0.98)
EMPTY = ["", "", "", "", "", ""]


@dataclass
class Evening:
    reading: Reading
    games: list[tuple[int, int]]
    deals: list[int]  # their rows
    slips: set[int] = field(default_factory=set)  # rows with a planted mistake


def _misread(rng, text, noise):
    """A calibrated reading: the true text is the less likely one as often as the odds say."""
    if not isinstance(text, str):
        return text
    digits = [place for place, char in enumerate(text) if char.isdigit()]
    ink = text.removesuffix("+")
    if not digits or rng.random() > noise:
        return Ink(((ink, 0.9999 if digits else 1.0),), open_end=float(ink != text))
    place = rng.choice(digits)
    other = ink[:place] + rng.choice([digit for digit in "0123456789" if digit != ink[place]]) + ink[place + 1 :]
    p = rng.choice((0.4, 0.2, 0.05, 0.01, 0.002))
    first, second = (other, ink) if rng.random() < p else (ink, other)
    return Ink(((first, 1 - p), (second, p)), open_end=float(ink != text))


def _over_two_rows(rng, cells):
    upper, lower, sign = list(cells), list(EMPTY), rng.choice(("+", ""))
    for oczka in (0, 3):
        if len(tricks := cells[oczka].split("+")) > 5:
            upper[oczka], lower[oczka] = "+".join(tricks[:5]) + sign, "+".join(tricks[5:])
    if lower == EMPTY:
        return [cells]
    if rng.random() < 0.5:
        for column in (1, 2, 4, 5):
            upper[column], lower[column] = "", upper[column]
    return [upper, lower]


def _slipped(cells, deal):
    """The row with its points of the wrong size, where nothing excuses that."""
    winner = int(deal.points[1] > 0)
    loser = sum(deal.tricks[1 - winner]) + sum(deal.melds[1 - winner])
    if deal.ending != "won" or deal.closer is not None or not 0 < sum(deal.tricks[1 - winner]) <= loser < 56:
        return None
    return [str(3 - max(deal.points)) if column == 3 * winner + 2 else text for column, text in enumerate(cells)]


def evening(seed, habits=(), noise=0.0, slips=0.0, length=20):
    rng, game_to = random.Random(seed), 7
    rows, games, deals, slipped, score, line, tied = [], [], [], set(), None, 0.0, False

    def write(cells, note=None, **marks):
        nonlocal line
        inks = tuple(_misread(rng, text, noise) for text in cells)
        rows.append(Row(len(rows) + 1, inks, note or Note(), Marks(line_above=line, **marks)))
        line = 0.0

    while len(rows) < length:
        deal = simulator.play(rng, HouseRules())
        cells = simulator.written(deal, lists="overflow" in habits)
        if "struck" in habits and rng.random() < 0.1:
            write([CROSSED_OUT if text and rng.random() < 0.6 else text for text in cells], struck=0.999)
            continue
        if "pkt_only" in habits:
            if not any(deal.points):
                continue
            cells = [text if column in (2, 5) else "" for column, text in enumerate(cells)]
        elif rng.random() < slips and not tied and (wrong := _slipped(cells, deal)):
            cells = wrong
            slipped.add(len(rows) + 1)
        tied = not any(deal.points)
        score = tuple(int(cells[c] or 0) + before for c, before in zip((2, 5), score or (0, 0), strict=True))
        if "tallies" in habits:
            cells = ["1" * int(text or 0) if column in (2, 5) else text for column, text in enumerate(cells)]
        deals.append(len(rows) + 1)
        for index, part in enumerate(_over_two_rows(rng, cells) if "overflow" in habits else [cells]):
            write(part, Note(deal.trump, float(deal.closer is not None)) if index == 0 else None)
        if max(score) < game_to and not ("lines" in habits and rng.random() < 0.06):
            continue
        games.append(score)
        line = 0.999 if "lines" in habits else 0.0
        if "totals" in habits:
            write([rng.choice((WORD, "")), "", str(score[0]), "", "", str(score[1])])
        if "gaps" in habits:
            write(EMPTY)
        if "remarks" in habits:
            write(rng.choice(([WORD, *EMPTY[1:]], ["", "", "", "14, 0", WORD, "1"])), drawing=0.999)
        if "players" in habits:
            write([WORD, "", "", WORD, "", ""], names=(Name("Tata"), Name("Kuba")))
        score = None
    games += [score] if score else []
    sides = list(zip(*games, strict=True))
    razem = rng.choice((["", ""], [str(sum(side)) for side in sides], [", ".join(map(str, side)) for side in sides]))
    inks, names = tuple(_misread(rng, text, noise) for text in razem), (Name("Dziadek"), Name("Zosia"))
    return Evening(Reading(tuple(rows), inks, names, box={"game_to": game_to}), games, deals, slipped)
