"""The players: whom reading expects, and names that are confirmed, changed or merged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sheetreader.archive import summary
from sheetreader.archive.entries import record
from sheetreader.archive.records import Summary
from sheetreader.archive.register import Kind, Register, Renaming
from sheetreader.archive.spellings import every, members, spread, waiting
from sheetreader.errors import ArchiveError, InputError
from sheetreader.league.standings import standings
from sheetreader.model import names
from sheetreader.rules.corrections import checked_name
from sheetreader.storage.store import Store

MOST_OFFERS = 8


@dataclass(frozen=True)
class Career:
    """A player's figures over all seasons."""

    name: str
    sheets: int = 0
    won: int = 0
    pkt: int = 0


@dataclass(frozen=True)
class Preview:
    """What a renaming would do."""

    one: Career
    after: Career
    other: Career | None = None  # who has the new name already: then it is a merge
    together: tuple[int, ...] = ()  # the sheets on which the two played each other

    @property
    def old(self) -> str:
        return self.one.name

    @property
    def new(self) -> str:
        return self.after.name


def offered(store: Store) -> list[str]:
    """Names to tap instead of typing: who played last, then who has not played yet."""
    sheets = sorted(summary.read(store), key=lambda sheet: -sheet.id)
    expected = [member.name for member in every(store) if member.expected]
    lately = [name for sheet in sheets for pair in sheet.pairs for name in pair if name and name in expected]
    return list(dict.fromkeys([*lately, *expected]))[:MOST_OFFERS]


def confirm(store: Store, places: Iterable[tuple[int, str]], name: str) -> None:
    """Give one name to those of these places that still wait for one, and to no others."""
    name = checked_name(name)
    waits = {place for each in waiting(summary.read(store)) for place in each.places}
    for sheet, address in sorted(waits.intersection(places)):
        record(store, sheet, {address: name})


def enrol(store: Store, people: Sequence[str]) -> list[str]:
    """Put people on the roster. Returns their names as the archive spells them."""
    return [_enrol(store, checked_name(name)) for name in people]


def _enrol(store: Store, name: str) -> str:
    register = Register.of(store)
    person = register.person(name) or name
    member = next((each for each in every(store) if each.name == person), None)
    if member and names.key(person) != names.key(name):
        raise InputError("name_merged", {"name": name, "person": person})
    if member is None:
        spread(store, name)
        unused = [(str(Kind.APART), name, "")] if person != name else []  # an old spelling that no sheet holds
        store.state(*unused, (Kind.ENROL, name, ""))
        return name
    if not member.expected:
        store.state((Kind.ENROL, person, ""))
    return person


def _person(register: Register, name: str) -> str:
    if person := register.people.get(names.key(name)):
        return person
    raise ArchiveError("no_player", {"name": name})


def retire(store: Store, people: Sequence[str]) -> list[str]:
    """Take people off the roster. Their sheets and their place in the standings stay."""
    found = [_person(Register.of(store), name) for name in people]
    store.state(*((Kind.RETIRE, person, "") for person in found))
    return found


def _sets_apart(register: Register, old: str, new: str) -> bool:
    return names.key(old) == names.key(new) != names.key(_person(register, old))


def _career(name: str, people: set[str], sheets: Sequence[Summary]) -> Career:
    own = [sheet for sheet in sheets if people & sheet.everyone]
    players = [each for each in standings(own).players if each.player in people]
    return Career(name, len(own), sum(each.won for each in players), sum(each.pkt for each in players))


def preview(store: Store, old: str, new: str) -> Preview:
    register, sheets, new = Register.of(store), summary.read(store), checked_name(new)
    if _sets_apart(register, old, new):
        return Preview(Career(old), Career(new))
    person, other = _person(register, old), register.person(new) or new
    one = _career(person, {person}, sheets)
    if other == person or all(member.name != other for member in members(register, sheets)):
        return Preview(one, replace(one, name=new))
    together = sorted(sheet.id for sheet in sheets if any(set(pair) == {person, other} for pair in sheet.pairs))
    return Preview(one, _career(other, {person, other}, sheets), _career(other, {other}, sheets), tuple(together))


def rename(store: Store, old: str, new: str) -> Preview:
    """Call a player by another name; if someone has that name, the two become one. A spelling that was merged
    into someone else is set apart again by renaming it to itself."""
    change = preview(store, old, new)
    if _sets_apart(Register.of(store), old, new):
        store.state((Kind.APART, change.new, ""))
    elif change.old != change.new:
        store.state((Kind.RENAME, change.old, change.new))
    return change


def _builds_on(later: Renaming, earlier: Renaming) -> bool:
    """Whether the later one would come to mean something else without the earlier."""
    takes_the_old_name = names.key(later.new) == names.key(earlier.old)
    needs_the_new_name = not earlier.merged and names.key(earlier.new) in (names.key(later.old), names.key(later.new))
    return takes_the_old_name or needs_the_new_name


def undo(store: Store, act: int | None = None) -> Renaming | None:
    """Take back the renaming with this number, or the last one. Returns None if there is no such renaming."""
    renamings = [each for each in Register.of(store).renamings if act in (None, each.act)]
    if not renamings:
        return None
    for later in Register.of(store).renamings:
        if later.act > renamings[-1].act and _builds_on(later, renamings[-1]):
            raise InputError("renamed_since", {"old": later.old, "new": later.new})
    store.retract(renamings[-1].act)
    return renamings[-1]
