"""The archive's records: a sheet's history, the sheet as it counts now, and its summary for lists."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from sheetreader.model.reading import Reading
from sheetreader.model.sheet import Players, Score, Sheet
from sheetreader.storage.records import Entry, StoredPhoto

ALONE = "alone"  # the value of a SHOWN entry whose photo borrows nothing from the sheet's other ones
TYPED = "typed"  # the `model` of a reading that no photo gave
DAMAGED = "damaged_reading"  # the trouble of a sheet whose stored reading cannot be used
Counting = Literal["written", "rules"]


class Key(StrEnum):
    """The keys of entries that are no addresses. The values are stored, so they never change."""

    SHOWN = "shown"  # the entry's reading is the one that the sheet is shown by
    INSERT = "insert"  # a row was added below the entry's line; line 0 is the table's top
    REMOVED = "removed"  # yes or no
    SAME_AS = "same_as"  # the sheet is one with this sheet, and the lower of their numbers lives on
    MAYBE = "maybe"  # it may be the same paper as this sheet
    DIFFERENT = "different"  # a person said that it is not
    TAKES = "takes"  # this photo belongs to it, wherever it was filed
    ABOUT = "about"  # the mistakes that the players' decision in the same act is about
    # Two entries about one place were made in two archives. The value is their ids, and the first is in force.
    PREFERRED = "preferred"
    DISPUTED = "disputed"  # ... until a person says which is right


class Preference(NamedTuple):
    """What a PREFERRED or DISPUTED entry says of two entries, by their ids."""

    kept: int
    other: int
    disputed: bool


@dataclass(frozen=True)
class History:
    """All the photos and entries of one sheet."""

    id: int
    members: frozenset[int]  # its own number, and those of the sheets that became part of it
    photos: tuple[StoredPhoto, ...]  # in the order of arrival
    entries: tuple[Entry, ...]  # in force, the oldest first

    def _saying(self, key: Key) -> list[Entry]:
        return [entry for entry in self.entries if entry.key == key]

    @property
    def removal(self) -> Entry | None:
        """The entry that keeps the sheet out of the season."""
        return next((entry for entry in self._saying(Key.REMOVED)[-1:] if entry.value == "yes"), None)

    @property
    def disputed_removal(self) -> Entry | None:
        """The entry that keeps it in, although it was removed in one of two archives that were joined."""
        said = self._saying(Key.REMOVED)
        return said[-1] if said[1:] and said[-1].deed == Key.DISPUTED else None

    @cached_property
    def preferences(self) -> list[Preference]:
        """In the order in which they were made, which is the same in every archive that has them."""
        found = sorted((*self._saying(Key.PREFERRED), *self._saying(Key.DISPUTED)), key=lambda entry: entry.made)
        pairs = [(entry.value.split(), entry.key == Key.DISPUTED) for entry in found]
        return [Preference(int(kept), int(other), disputed) for (kept, other), disputed in pairs]

    @property
    def shown(self) -> int:
        """The reading that it is shown by."""
        chosen = [entry.reading for entry in self._saying(Key.SHOWN) if entry.reading]
        return chosen[-1] if chosen else self.photos[0].readings[-1]

    @property
    def borrows(self) -> bool:
        return all(entry.value != ALONE for entry in self._saying(Key.SHOWN)[-1:])

    @property
    def files(self) -> list[str]:
        return [photo.file for photo in self.photos if photo.file]

    def photo_of(self, reading: int) -> StoredPhoto:
        return next(photo for photo in self.photos if reading in photo.readings)

    def reading_of(self, photo: StoredPhoto) -> int:
        """The reading of a photo that was last chosen, or else its first: a later one may have been undone."""
        chosen = [entry.reading for entry in self._saying(Key.SHOWN) if entry.reading in photo.readings]
        return chosen[-1] if chosen and chosen[-1] else photo.readings[0]

    @property
    def last_act(self) -> list[Entry]:
        """The entries of the newest thing that a person did to it."""
        own = [entry for entry in self.entries if entry.origin == "person"]
        return [entry for entry in own if entry.act == own[-1].act]


class Place(NamedTuple):
    """Where a row of the composed table comes from."""

    reading: int
    line: int  # as in Entry


@dataclass(frozen=True)
class StoredSheet:
    """A sheet as it counts now: its photos made one table, corrected and checked."""

    id: int
    sheet: Sheet
    reading: Reading  # the machine's, uncorrected, with the rows that were added or borrowed
    said: dict[str, str]  # the corrections in force, by address
    photo: str | None  # None for a sheet that was typed in
    page: int
    source: str
    removed: bool
    duplicate_of: int | None
    season: str | None
    date: str | None
    history: History
    shown: int  # the reading
    entries: dict[str, Entry]  # behind `said`
    rivals: dict[str, tuple[str, ...]]  # what else may be right at an address of `said`, until a person says
    places: tuple[Place, ...]  # of each row
    fingerprint: bytes
    lapse: str | None  # why the `continues` in `said` does not hold, as an error's code

    @property
    def damaged(self) -> bool:
        return DAMAGED in self.reading.troubles


class Tally(NamedTuple):
    """What one player did in some deals."""

    deals_won: int
    pkt: int
    melds: int
    closed: int
    closed_failed: int
    closed_inferred: int  # of `closed`, those that no initial and no person gave to this player


class Play(NamedTuple):
    """A game, or as much of it as stands on one sheet. Its pairs are lists, as JSON gives them."""

    players: Players
    score: Sequence[int]  # with what was carried over
    winner: int | None
    goes_on: bool  # it is the sheet's last game, and nobody has the points that end it
    deals: int
    tallies: Sequence[Sequence[int]]  # each side's figures, in the order of Tally's fields

    @property
    def start(self) -> Score:
        """The score that was carried over."""
        left, right = (score - Tally(*tally).pkt for score, tally in zip(self.score, self.tallies, strict=True))
        return left, right


@dataclass(frozen=True)
class Summary:
    id: int
    date: str | None
    season: str | None
    photographed: str | None
    players: list[str | None]
    pairs: list[Players]  # the sheet's own players, then those who took over
    games: list[list[int]]  # the scores as written
    status: str
    verdict: str
    doubts: int
    questions: int  # those of the doubts that can change a score or a finding
    spellings: Mapping[str, str]  # of names that wait to be confirmed, by their addresses
    game_to: int
    continues: int | None  # if that link holds
    claimed: str  # when it was said to continue a sheet
    lapse: str | None
    duplicate_of: int | None
    removed: bool
    packed: tuple[str, str] = field(repr=False)  # the plays under each counting; a list has no need to unpack them

    def plays(self, counting: Counting) -> list[Play]:
        written, by_rules = self.packed
        text = by_rules if counting == "rules" and by_rules else written
        return [Play(self.pairs[pair], *rest) for pair, *rest in json.loads(text)]

    def unfinished(self, counting: Counting = "written") -> Play | None:
        """The game that another sheet may go on with."""
        plays = self.plays(counting)
        return plays[-1] if plays and plays[-1].goes_on and not self.removed else None

    @property
    def everyone(self) -> set[str]:
        return {name for pair in self.pairs for name in pair if name}

    @property
    def unnamed(self) -> bool:
        return any(None in pair for pair in self.pairs)


class LinkClaim(NamedTuple):
    """That a sheet continues an earlier one's unfinished game."""

    sheet: int
    earlier: int
    made: str


class Misfit(NamedTuple):
    """Why a claim does not hold, as an error's code and details."""

    code: str
    details: dict[str, object]


class Notice(NamedTuple):
    """Something that a person should know of a change that was made. `kind` names its text."""

    kind: str
    about: tuple[str, ...]
