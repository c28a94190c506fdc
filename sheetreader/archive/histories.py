"""Which shots and entries make up one paper sheet.

Nothing is ever overwritten. That two sheets are one, that a photo belongs elsewhere, which photo is shown and that a
sheet is removed are all entries, like corrections. So one undo serves them all: it takes an act's entries back.
"""

from dataclasses import dataclass
from enum import StrEnum

from sheetreader.errors import ArchiveError
from sheetreader.storage.store import Entry, Origin, ShotRecord, Store, now

ALONE = "alone"  # the value of a SHOWN entry whose photo borrows nothing from the sheet's other ones


class Key(StrEnum):
    """The keys of entries that are no addresses. The values are stored, so they never change."""

    SHOWN = "shown"  # the entry's reading is the one that the sheet is shown by
    INSERT = "insert"  # a row was added below the entry's line; line 0 is the table's top
    REMOVED = "removed"  # yes or no
    SAME_AS = "same_as"  # the sheet is part of the one with this lower number
    MAYBE = "maybe"  # it may be the same paper as this sheet
    DIFFERENT = "different"  # a person said that it is not
    TAKES = "takes"  # this shot belongs to it, wherever it was filed


class Act:
    """Writes the entries that are made in one go."""

    def __init__(self, store: Store, deed: str, origin: Origin = "person") -> None:
        self.store, self.deed, self.origin = store, deed, origin
        self.number: int | None = None

    def add(
        self,
        sheet: int,
        key: str,
        value: object = "",
        reading: int | None = None,
        line: int | None = None,
        origin: Origin | None = None,
    ) -> int:
        entry = self.store.next_entry()
        self.number = self.number or entry
        made = Entry(entry, self.number, self.deed, origin or self.origin, now(), sheet, reading, line, key, str(value))
        self.store.add_entry(made)
        return entry


@dataclass(frozen=True)
class Paper:
    id: int
    members: frozenset[int]  # its own number, and those of the sheets that became part of it
    shots: tuple[ShotRecord, ...]  # in the order of arrival
    entries: tuple[Entry, ...]  # in force, the oldest first

    def _saying(self, key: Key) -> list[Entry]:
        return [entry for entry in self.entries if entry.key == key]

    @property
    def removal(self) -> Entry | None:
        """The entry that keeps the sheet out of the season."""
        own = [entry for entry in self._saying(Key.REMOVED) if entry.sheet == self.id]
        return own[-1] if own and own[-1].value == "yes" else None

    @property
    def shown(self) -> int:
        """The reading that it is shown by."""
        chosen = [entry.reading for entry in self._saying(Key.SHOWN) if entry.reading]
        return chosen[-1] if chosen else self.shots[0].readings[-1]

    @property
    def borrows(self) -> bool:
        return all(entry.value != ALONE for entry in self._saying(Key.SHOWN)[-1:])

    def shot_of(self, reading: int) -> ShotRecord:
        return next(shot for shot in self.shots if reading in shot.readings)

    def reading_of(self, shot: ShotRecord) -> int:
        """The reading of a shot that was last chosen, or else its first: a later one may have been undone."""
        chosen = [entry.reading for entry in self._saying(Key.SHOWN) if entry.reading in shot.readings]
        return chosen[-1] if chosen and chosen[-1] else shot.readings[0]

    @property
    def last_act(self) -> list[Entry]:
        """The entries of the newest thing that a person did to it."""
        own = [entry for entry in self.entries if entry.origin == "person"]
        return [entry for entry in own if entry.act == own[-1].act]


def _own(store: Store, sheet: int, key: Key) -> list[Entry]:
    return [entry for entry in store.entries_of_sheet(sheet) if entry.key == key]


def root(store: Store, sheet: int) -> int:
    """The number under which a sheet lives on."""
    while (joined := _own(store, sheet, Key.SAME_AS)) and int(joined[-1].value) < sheet:
        sheet = int(joined[-1].value)
    return sheet


def owner(store: Store, shot: ShotRecord) -> int:
    taken = store.entries_saying(Key.TAKES, shot.id)
    return root(store, taken[-1].sheet if taken else shot.sheet)


def find(store: Store, sheet: int) -> Paper | None:
    """The paper that a number stands for, if any shot is left to it."""
    if not store.has_sheet(sheet):
        return None
    members = [root(store, sheet)]
    for member in members:
        members += [entry.sheet for entry in store.entries_saying(Key.SAME_AS, member) if entry.sheet not in members]
    entries = [entry for member in members for entry in store.entries_of_sheet(member)]
    filed = [shot for member in members for shot in store.shots_under(member)]
    taken = [store.shot(int(entry.value)) for entry in entries if entry.key == Key.TAKES]
    shots = {shot.id: shot for shot in (*filed, *taken) if shot and shot.readings and owner(store, shot) == members[0]}
    entries += [entry for shot in shots.values() for each in shot.readings for entry in store.entries_of_reading(each)]
    if not shots:
        return None
    in_order = tuple(sorted(entries, key=lambda entry: entry.id))
    return Paper(members[0], frozenset(members), tuple(shots[number] for number in sorted(shots)), in_order)


def get(store: Store, sheet: int, removed_too: bool = False) -> Paper:
    paper = find(store, sheet)
    if paper is None or (paper.removal and not removed_too):
        raise ArchiveError("no_sheet", {"id": sheet})
    return paper


def related(store: Store, paper: Paper, key: Key) -> dict[int, Entry]:
    """The other sheets that an entry with this key ties to the paper, on whichever of the two it stands."""
    found = {root(store, int(entry.value)): entry for entry in paper.entries if entry.key == key}
    for member in paper.members:
        found |= {root(store, entry.sheet): entry for entry in store.entries_saying(key, member)}
    return {sheet: entry for sheet, entry in sorted(found.items()) if sheet != paper.id}


def in_question(store: Store, paper: Paper) -> int | None:
    """The sheet that this one may be a copy of. Of two such sheets the newer waits, and is not counted."""
    suspects = related(store, paper, Key.MAYBE)
    cleared = related(store, paper, Key.DIFFERENT) if suspects else {}
    for sheet, entry in suspects.items():
        waits = entry.sheet in paper.members if entry.deed == "migrate" else sheet < paper.id
        if waits and sheet not in cleared and (other := find(store, sheet)) and not other.removal:
            return sheet
    return None
