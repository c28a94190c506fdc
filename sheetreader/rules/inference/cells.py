"""The readings of one cell, weighed by its ink and by what people write in its column."""

import re
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple

from sheetreader.model.notation import Entry, parse
from sheetreader.model.reading import OCZKA, PKT, Ink, Note, Reading, Role
from sheetreader.model.sheet import HouseRules
from sheetreader.rules.game.deal import ALL_CARDS, BONUS, TRICK_VALUES, USUAL, is_running
from sheetreader.rules.inference.confusions import Confusions, confusable, confusions_in

Use = Role | Literal["total"]  # a total stands under pkt, in Razem or in a row of its own

# How usual a text is in its column. None is 0, so that clear ink wins.
ODD = 0.03
ODD_TRICK = 0.15  # for each number in a list that no trick is worth
SEVEN_IN_PKT = 0.05  # a Polish 1 has a long upstroke, and some have a foot
HIGH_MELD, NOT_ROUND = 0.3, 0.02  # a wrong meld is 30, seldom 70, hardly 23
USUAL_OCZKA, RARE_OCZKA = range(10, 96), 0.25  # and 0 is as usual as these
HIGHEST_GAME, HIGHEST_TOTAL = 13, 66  # game points

# How far the ink is trusted: the probability that a cell holds none of the recogniser's guesses, whatever it claims.
MISREAD, MISREAD_IF_BLURRED, MISREAD_IF_HIDDEN = 3e-4, 0.1, 0.9
MISSED_POINTS = 0.006  # the same for a pkt that looks empty: a faint stroke is easily lost
UNREAD_FITS = 0.04  # the share of such readings that fits the rest of the row, or the games
UNREAD_IS_USUAL = 0.05  # ... that is any one of the usual texts of pkt or meld.
HESITATION_IS_USUAL = 0.01  # the same for the reader's hesitation between its guesses
MUDDLE_FITS = 0.04  # per probability of its third and later guesses: readings that it did not think of, and that fit
MEANT = 0.9  # of the game points that look crossed out, this share is
RUN_TOGETHER = 0.1  # the totals of two games are written with no gap, as 77 for 7 and 7
USUAL_Z = 0.15  # the probability of a "Z" where the notes tell nothing
MURKY_NOTES = 0.15  # the reader's mean hesitation about a "Z" at which they tell nothing

_STROKES = re.compile(r"1(?:[ ,/]*1){1,3}")
_DEAL_POINTS = re.compile(rf"[123]|{_STROKES.pattern}")
_RUNNING_POINTS = ("", *map(str, range(1, HIGHEST_GAME + 1)))


class Candidate(NamedTuple):
    text: str | None  # None for whatever the recogniser did not think of
    entry: Entry
    ink: float  # its probability by the ink alone
    weight: float  # ... times how usual it is


UNREAD = Candidate(None, Entry(), 0.0, 0.0)


@dataclass(frozen=True)
class Hand:
    """What the whole sheet shows about how it is written, and how well it can be read."""

    tallies: bool  # game points are strokes
    with_oczka: float  # the share of its deals that have oczka
    confusions: Confusions
    blurred: bool
    murky_notes: float  # from 0 to 1: how far other marks in the notes, such as ringed suits, pass for a "Z"

    @classmethod
    def of(cls, reading: Reading) -> "Hand":
        points, with_oczka = [], 0
        for row in reading.rows:
            texts = [row.ink(column).text for column in PKT if row.ink(column).text.strip("0-")]
            if len(texts) == 1 and _DEAL_POINTS.fullmatch(texts[0]):
                points += texts
                with_oczka += any(row.ink(column).inked for column in OCZKA)
        strokes = sum(bool(_STROKES.fullmatch(text)) for text in points)
        hesitations = [min(row.note.closed, 1 - row.note.closed) for row in reading.rows] or [0.0]
        return cls(
            tallies=strokes > points.count("2") + points.count("3"),
            with_oczka=with_oczka / len(points) if points else 0.0,
            confusions=confusions_in(ink for row in reading.rows for ink in row.cells if ink.numeric),
            blurred="blurred" in reading.troubles,
            murky_notes=min(sum(hesitations) / len(hesitations) / MURKY_NOTES, 1) ** 2,
        )

    def closed(self, note: Note) -> float:
        """The probability of a "Z"."""
        z = note.closed - self.murky_notes * max(note.closed - USUAL_Z, 0)
        return max(z, USUAL_Z) if note.hidden else z


def _usual_oczka(entry: Entry, running_lists: bool) -> float:
    parts = entry.parts
    if len(parts) > 1 and not is_running(entry, running_lists):
        third_pair_of_nines = max(parts.count(0) - 2, 0)
        return ODD_TRICK ** sum(part not in TRICK_VALUES for part in parts) * ODD**third_pair_of_nines
    value = max(parts, default=0)
    if value == 1 or value > ALL_CARDS + BONUS:
        return ODD
    return 1 if value in USUAL_OCZKA or not value or len(parts) > 1 else RARE_OCZKA


@lru_cache(1 << 14)
def _usual(entry: Entry, use: Use, running: bool) -> float:
    """`running` says that the column holds running totals. A mistake has a prior of its own, on top of this."""
    parts = entry.parts
    if use == "oczka":
        return _usual_oczka(entry, running)
    if use == "meld":
        if any(part % 10 for part in parts) or (len(parts) > 1 and 0 in parts):
            return NOT_ROUND
        return HIGH_MELD if any(part > 40 and part != 60 for part in parts) else 1
    if use == "total":
        return ODD ** sum(part > (HIGHEST_GAME if len(parts) > 1 else HIGHEST_TOTAL) for part in parts)
    far_too_many = sum(parts) > 4 and not running  # a slip is mostly off by one
    oddities = (len(parts) > 1) + (entry.stated is not None) + far_too_many
    return ODD**oddities * (SEVEN_IN_PKT if far_too_many and parts == (7,) else 1)


def _guesses(ink: Ink, use: Use, hand: Hand) -> tuple[list[tuple[str, float]], float]:
    """The recogniser's guesses as far as they are trusted, those that it overlooks, and the probability of the rest."""
    if ink.confirmed:
        return list(ink.guesses), ink.unexplained
    if ink.hidden:
        misread = MISREAD_IF_HIDDEN
    elif ink.inked:
        misread = MISREAD_IF_BLURRED if hand.blurred else MISREAD
    else:
        misread = MISSED_POINTS if use == "pkt" else MISREAD
    guesses = [(text, p * (1 - misread)) for text, p in ink.guesses]
    rest = misread + ink.unexplained * (1 - misread)
    if use == "pkt" and ink.crossed_out:  # the rest of the row tells whether it was rather traced over
        crossed_out = min(MEANT * ink.crossed_out, rest - MISREAD)
        guesses.append(("", crossed_out))
        rest -= crossed_out
    if use == "total":
        guesses += [(" ".join(text), p * RUN_TOGETHER) for text, p in guesses if text.isdigit() and len(text) > 1]
    return [*guesses, *confusable(ink, hand.confusions)], rest


def candidates(ink: Ink, use: Use, hand: Hand, rules: HouseRules) -> list[Candidate]:
    """The heaviest first. In pkt and meld. what was not read is spread over the usual texts; elsewhere it stays one."""
    running = rules.running_pkt if use == "pkt" else rules.running_lists
    guesses, rest = _guesses(ink, use, hand)
    usual = _RUNNING_POINTS if use == "pkt" and running else USUAL.get(use, ())
    hesitation = max(1 - ink.guesses[0][1] - ink.unexplained, 0)
    guesses += [(text, rest * UNREAD_IS_USUAL + hesitation * HESITATION_IS_USUAL) for text in usual]
    found: dict[str, Candidate] = {}
    for text, p in guesses:
        weight = p
        if use == "pkt" and not (running or ink.confirmed) and _STROKES.fullmatch(text):
            text, weight = str(text.count("1")), p if hand.tallies else p * ODD
        if p > 0 and (entry := parse(text)) is not None:
            same = found.get(text) or Candidate(text, entry, 0.0, 0.0)
            found[text] = Candidate(text, entry, same.ink + p, same.weight + weight * _usual(entry, use, running))
    muddle = sum(p for _, p in ink.guesses[2:])
    weight = rest * UNREAD_FITS + muddle * MUDDLE_FITS
    unread = [UNREAD._replace(ink=rest, weight=weight)] if rest and not usual else []
    return sorted([*found.values(), *unread], key=attrgetter("weight"), reverse=True)
