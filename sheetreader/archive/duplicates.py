"""Finds the stored sheet that another may be a copy of. Scores are log-odds for one sheet against two."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING

from sheetreader.archive import histories
from sheetreader.archive.derive import load
from sheetreader.archive.records import Key, StoredSheet
from sheetreader.archive.register import Register
from sheetreader.matching import fingerprints
from sheetreader.matching.fingerprints import Likeness
from sheetreader.model import names
from sheetreader.model.moments import seconds_between
from sheetreader.model.reading import Reading
from sheetreader.storage.store import Store

if TYPE_CHECKING:
    from sheetreader.matching.shortlist import Shortlist

SAME = 20.0
WORTH_ASKING = 12.0  # from the numbers alone, whoever the players seem to be
WORTH_ASKING_OF_ONE = 2.5  # with all else that is known, if a single sheet is stored; among more, chance gives more
LEAST_EVIDENCE = 1.5  # one pkt that agrees, and nothing that differs
SAME_PLAYERS = 3.0
OTHER_PLAYERS = -4.0  # a name may be misread
SAME_EVENING = 4.0
OTHER_DAY = -3.0
EVENING = 8 * 3600  # seconds
ROWS_PER_CONFLICT = 5  # one sheet may have been mended in one row, and in one more for each of these
MOST_LOOKED_AT = 4
MISSPELT = 0.5  # the share of its letters that an unsure spelling has in common with the name, at least


@dataclass(frozen=True)
class Sought:
    """What is known of a sheet that is being looked for."""

    fingerprint: bytes
    reading: Reading
    players: tuple[str | None, str | None]
    date: str | None
    typed: bool = False  # in, without a photo

    @classmethod
    def of(cls, stored: StoredSheet) -> "Sought":
        return cls(stored.fingerprint, stored.reading, stored.sheet.players, stored.date, stored.photo is None)


@dataclass(frozen=True)
class Match:
    id: int
    sure: bool  # enough to make the two one without asking
    evidence: float
    plain: bool = False  # enough to ask about a sheet that is merely being corrected


def _same_evening(one: Reading, other: Reading) -> bool:
    return bool(one.taken_at and other.taken_at and abs(seconds_between(one.taken_at, other.taken_at)) <= EVENING)


def _names_on(sheet: Sought, people: Register) -> list[set[str]]:
    """For each side, all that it may be called: as given, as read, and as perhaps spelt."""
    sides = zip(sheet.players, sheet.reading.names, strict=True)
    known = [filter(None, (given, name.text, name.spelling)) for given, name in sides]
    return [{names.key(each) for name in side for each in (name, people.person(name) or name)} for side in known]


def _have_two_other_names(one: Sought, other: Sought, people: Register) -> bool:
    mine, theirs = _names_on(one, people), _names_on(other, people)
    if not all((*mine, *theirs)):
        return False
    unsure = {names.key(name.spelling) for each in (one, other) for name in each.reading.names if name.spelling}
    for name in set.union(*mine):
        for alike in get_close_matches(name, set.union(*theirs), cutoff=MISSPELT):
            if alike == name or unsure & {name, alike}:
                return False
    return True


class Search:
    """Among the sheets that are stored now and are not removed; or `among` some of them."""

    def __init__(self, store: Store, among: Collection[int] | None = None) -> None:
        self.store, self.among = store, among

    @cached_property
    def _fingerprints(self) -> dict[int, bytes]:
        return self.store.fingerprints(self.among)

    @cached_property
    def _shortlist(self) -> "Shortlist":
        from sheetreader.matching.shortlist import Shortlist  # lists start quicker without NumPy

        return Shortlist(self._fingerprints)

    def _judged(self, new: Sought, sheet: int, alike: Likeness, among: int) -> Match | None:
        other, people = Sought.of(load(self.store, sheet)), Register.of(self.store)
        pairs = list(zip(people.pair(new.players), people.pair(other.players), strict=True))
        same_players = all(mine and mine == theirs for mine, theirs in pairs)
        if new.typed and other.typed:
            least = WORTH_ASKING if same_players and new.date and new.date == other.date else SAME
            return Match(sheet, False, alike.evidence, plain=True) if alike.evidence >= least else None
        odds = alike.evidence
        odds += SAME_PLAYERS if same_players else 0
        odds += SAME_EVENING if _same_evening(new.reading, other.reading) else 0
        odds += OTHER_DAY if new.date and other.date and new.date != other.date else 0
        odds += OTHER_PLAYERS if any(mine and theirs and mine != theirs for mine, theirs in pairs) else 0
        if alike.evidence < WORTH_ASKING and odds < WORTH_ASKING_OF_ONE + math.log(among):
            return None
        in_keeping = alike.conflicts <= 1 + alike.compared // ROWS_PER_CONFLICT and not alike.diverged
        sure = max(odds, alike.evidence) >= SAME and in_keeping and not _have_two_other_names(new, other, people)
        return Match(sheet, sure, alike.evidence, plain=alike.evidence >= SAME)

    def like(self, new: Sought, but: Collection[int] = (), before: bytes | None = None) -> Match | None:
        """Given the fingerprint that the sheet had `before`, a likeness that was plain even then is passed over."""
        stored, alike = self._fingerprints, {}
        among = len(stored) - sum(sheet in stored for sheet in but)
        for sheet in self._shortlist.like(new.fingerprint, but) if among else ():
            now = fingerprints.compare(new.fingerprint, stored[sheet])
            then = fingerprints.compare(before, stored[sheet]).evidence if before else 0.0
            if now.evidence >= LEAST_EVIDENCE and then < min(now.evidence, SAME):
                alike[sheet] = now
        likeliest = sorted(alike, key=lambda sheet: -alike[sheet].evidence)[:MOST_LOOKED_AT]
        matches = [self._judged(new, sheet, alike[sheet], among) for sheet in likeliest]
        return max(filter(None, matches), key=lambda match: (match.sure, match.evidence, -match.id), default=None)

    def like_stored(self, stored: StoredSheet, before: bytes | None = None) -> Match | None:
        """But for the sheets about which it has been asked already."""
        asked = [histories.related(self.store, stored.history, key) for key in (Key.DIFFERENT, Key.MAYBE)]
        return self.like(Sought.of(stored), {stored.id, *asked[0], *asked[1]}, before)
