"""Finds the stored sheet that another may be the same paper as. Scores are log-odds for one paper against two."""

import datetime
import math
from collections.abc import Collection
from dataclasses import dataclass

from sheetreader.archive.derive import load
from sheetreader.archive.register import Register
from sheetreader.matching import fingerprints
from sheetreader.matching.fingerprints import Likeness
from sheetreader.model.reading import Reading
from sheetreader.storage.store import Store

SAME = 20.0
WORTH_ASKING = 12.0  # from the numbers alone, whoever the players seem to be
WORTH_ASKING_OF_ONE = 2.5  # with all else that is known, if a single sheet is stored; among more, chance gives more
LEAST_EVIDENCE = 1.5  # one pkt that agrees, and nothing that differs
SAME_PLAYERS = 3.0
OTHER_PLAYERS = -4.0  # a name may be misread
SAME_EVENING = 4.0
OTHER_DAY = -3.0
EVENING = datetime.timedelta(hours=8)
ROWS_PER_CONFLICT = 5  # one sheet may have been mended in one row, and in one more for each of these
MOST_LOOKED_AT = 4


@dataclass(frozen=True)
class Candidate:
    """What is known of a sheet that is being looked for."""

    fingerprint: bytes
    reading: Reading
    players: tuple[str | None, str | None]
    date: str | None


@dataclass(frozen=True)
class Match:
    id: int
    sure: bool
    evidence: float
    typed: bool


def _same_evening(one: Reading, other: Reading) -> bool:
    if not (one.taken_at and other.taken_at):
        return False
    mine, theirs = (datetime.datetime.fromisoformat(each.taken_at or "").replace(tzinfo=None) for each in (one, other))
    return abs(mine - theirs) <= EVENING


def _judged(store: Store, new: Candidate, sheet: int, alike: Likeness, among: int) -> Match | None:
    other, people = load(store, sheet), Register.of(store)
    pairs = list(zip(people.pair(new.players), people.pair(other.sheet.players), strict=True))
    written = zip(
        *(people.pair(name.text for name in each.names) for each in (new.reading, other.reading)), strict=True
    )
    other_names_written = all(mine and theirs and mine != theirs for mine, theirs in written)
    strangers = any(mine and theirs and mine != theirs for mine, theirs in pairs)
    odds = alike.evidence
    odds += SAME_PLAYERS if all(mine and mine == theirs for mine, theirs in pairs) else 0
    odds += SAME_EVENING if _same_evening(new.reading, other.reading) else 0
    odds += OTHER_DAY if new.date and other.date and new.date != other.date else 0
    odds += OTHER_PLAYERS if strangers else 0
    if alike.evidence < WORTH_ASKING and odds < WORTH_ASKING_OF_ONE + math.log(among):
        return None
    in_keeping = alike.conflicts <= 1 + alike.compared // ROWS_PER_CONFLICT and not alike.diverged
    sure = max(odds, alike.evidence) >= SAME and in_keeping and not other_names_written
    return Match(sheet, sure, alike.evidence, typed=other.photo is None)


def find(store: Store, new: Candidate, but: Collection[int] = (), before: bytes | None = None) -> Match | None:
    """Given the fingerprint that the sheet had `before`, a likeness that was plain even then is passed over."""
    from sheetreader.matching.shortlist import shortlist  # lists start quicker without NumPy

    stored = {sheet: print_ for sheet, print_ in store.fingerprints().items() if sheet not in but}
    alike = {}
    for sheet in shortlist(new.fingerprint, stored):
        now = fingerprints.compare(new.fingerprint, stored[sheet])
        then = fingerprints.compare(before, stored[sheet]).evidence if before else 0.0
        if now.evidence >= LEAST_EVIDENCE and then < min(now.evidence, SAME):
            alike[sheet] = now
    likeliest = sorted(alike, key=lambda sheet: -alike[sheet].evidence)[:MOST_LOOKED_AT]
    matches = [_judged(store, new, sheet, alike[sheet], len(stored)) for sheet in likeliest]
    return max(filter(None, matches), key=lambda match: (match.sure, match.evidence, -match.id), default=None)
