"""The players: whom reading expects, and names that are confirmed, changed or merged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sheetreader.archive import summary
from sheetreader.archive.derive import StoredSheet, derive, record
from sheetreader.archive.register import Kind, Register, Renaming
from sheetreader.archive.summary import Summary
from sheetreader.errors import ArchiveError, InputError
from sheetreader.league.standings import standings
from sheetreader.model import names
from sheetreader.model.address import NameAddress, parse_address
from sheetreader.rules.corrections import checked_name
from sheetreader.storage.store import Store
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive

MOST_OFFERS = 8


@dataclass(frozen=True)
class Member:
    name: str
    sheets: int
    spellings: list[str]  # other names that count as this one
    expected: bool  # whether reading is offered the name


@dataclass(frozen=True)
class Waiting:
    """A spelling that nobody has confirmed, and where it stands."""

    spelling: str
    places: list[tuple[int, str]]  # sheets and addresses


@dataclass(frozen=True)
class Career:
    """A player's figures over all seasons."""

    name: str
    sheets: int = 0
    won: int = 0
    pkt: int = 0

    def line(self, lang: Language) -> str:
        return say("roster.career", lang, name=self.name, sheets=self.sheets, won=self.won, pkt=self.pkt)


@dataclass(frozen=True)
class Change:
    """What a renaming does."""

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

    def lines(self, lang: Language) -> list[str]:
        if self.other is None:
            return [f"{self.old} -> {self.new}"]
        after = f"{say('roster.after', lang)} {self.after.line(lang)}"
        merging = say("roster.will_merge", lang, old=self.old, new=self.new)
        return [merging, self.one.line(lang), self.other.line(lang), after]

    def warning(self, lang: Language) -> str:
        shown = ", ".join(map(str, self.together[:MOST_OFFERS])) + ("…" if self.together[MOST_OFFERS:] else "")
        return say("roster.played_each_other", lang, old=self.old, new=self.new, sheets=shown)


def members(register: Register, sheets: Iterable[Summary]) -> list[Member]:
    """Everyone who has a sheet or was put on the roster, in the order of the alphabet."""
    played = Counter(name for sheet in sheets for name in sheet.everyone)
    enrolled = {register.people[key] for key in register.enrolled if key == names.key(register.people[key])}
    others = defaultdict(list)
    for key, person in register.people.items():
        if key != names.key(person):
            others[person].append(register.spellings.get(key, key))
    return [
        Member(name, played[name], others[name], names.key(name) not in register.retired)
        for name in sorted(played.keys() | enrolled, key=names.alphabetical)
    ]


def _members(store: Store) -> list[Member]:
    return members(Register.of(store), summary.read(store))


def every(archive: "Archive") -> list[Member]:
    with archive.transaction() as store:
        return _members(store)


def known(archive: "Archive") -> list[str]:
    """The spellings that reading matches handwriting against."""
    return [name for member in every(archive) if member.expected for name in (member.name, *member.spellings)]


def offered(archive: "Archive") -> list[str]:
    """Names to tap instead of typing: who played last, then who has not played yet."""
    sheets = sorted(archive.sheets(), key=lambda sheet: -sheet.id)
    expected = [member.name for member in every(archive) if member.expected]
    lately = [name for sheet in sheets for pair in sheet.pairs for name in pair if name and name in expected]
    return list(dict.fromkeys([*lately, *expected]))[:MOST_OFFERS]


def waiting(sheets: Iterable[Summary]) -> list[Waiting]:
    found: dict[str, Waiting] = {}
    for sheet in sheets:
        for address, spelling in sheet.spellings.items():
            found.setdefault(names.key(spelling), Waiting(spelling, [])).places.append((sheet.id, address))
    return sorted(found.values(), key=lambda each: -len(each.places))


def _is_on_no_list(store: Store, name: str, but: int | None = None) -> bool:
    from sheetreader.form.players import common_names

    register = Register.of(store)
    listed = members(register, (sheet for sheet in summary.read(store) if sheet.id != but))
    spellings = (spelling for member in listed for spelling in (member.name, *member.spellings))
    return names.key(name) not in set(map(names.key, [*spellings, *common_names()]))


def _spread(store: Store, name: str, but: int | None = None) -> None:
    """Give a name to the sheets that wait with its very spelling. This is for a name on no list only: there the
    doubt was about the spelling. Where the reader did not trust a listed name, it was about the ink."""
    sheets = [sheet for sheet in summary.read(store) if sheet.id != but]
    places = [place for each in waiting(sheets) if names.key(each.spelling) == names.key(name) for place in each.places]
    if not places or not _is_on_no_list(store, name, but):
        return
    times = Counter(sheet for sheet, _ in places)
    for sheet, address in places:
        if times[sheet] == 1:  # the same spelling twice on a sheet is two people
            record(store, sheet, {address: name}, "import")
            derive(store, sheet)


def named(store: Store, stored: StoredSheet, address: str, text: str) -> None:
    """Follow up a name that a person gives to a sheet. `stored` is the sheet as it was before."""
    place = parse_address(address)
    if not text or not isinstance(place, NameAddress):
        return
    before = Register.of(store).person(stored.sheet.players_at(place.row)[place.player])
    if before and before != text and names.key(before) == names.key(text):
        store.state((Kind.RENAME, before, text))  # only the capitals were wrong
    elif names.key(summary.waiting_spellings(stored).get(address, "")) == names.key(text):
        _spread(store, text, but=stored.id)


def confirm(archive: "Archive", places: Iterable[tuple[int, str]], name: str) -> None:
    """Give one name to those of these places that still wait for one, and to no others."""
    name = checked_name(name)
    with archive.transaction(write=True) as store:
        waits = {place for each in waiting(summary.read(store)) for place in each.places}
        for sheet, address in sorted(waits.intersection(places)):
            record(store, sheet, {address: name})
            derive(store, sheet)


def enrol(archive: "Archive", people: Sequence[str]) -> list[str]:
    """Put people on the roster. Returns their names as the archive spells them."""
    with archive.transaction(write=True) as store:
        return [_enrol(store, checked_name(name)) for name in people]


def _enrol(store: Store, name: str) -> str:
    register = Register.of(store)
    person = register.person(name) or name
    member = next((each for each in _members(store) if each.name == person), None)
    if member and names.key(person) != names.key(name):
        raise InputError("name_merged", {"name": name, "person": person})
    if member is None:
        _spread(store, name)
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


def retire(archive: "Archive", people: Sequence[str]) -> list[str]:
    """Take people off the roster. Their sheets and their place in the standings stay."""
    with archive.transaction(write=True) as store:
        found = [_person(Register.of(store), name) for name in people]
        store.state(*((Kind.RETIRE, person, "") for person in found))
        return found


def _sets_apart(register: Register, old: str, new: str) -> bool:
    return names.key(old) == names.key(new) != names.key(_person(register, old))


def _career(name: str, people: set[str], sheets: Sequence[Summary]) -> Career:
    own = [sheet for sheet in sheets if people & sheet.everyone]
    players = [each for each in standings(own).players if each.player in people]
    return Career(name, len(own), sum(each.won for each in players), sum(each.pkt for each in players))


def _change(store: Store, old: str, new: str) -> Change:
    register, sheets, new = Register.of(store), summary.read(store), checked_name(new)
    if _sets_apart(register, old, new):
        return Change(Career(old), Career(new))
    person, other = _person(register, old), register.person(new) or new
    one = _career(person, {person}, sheets)
    if other == person or all(member.name != other for member in members(register, sheets)):
        return Change(one, replace(one, name=new))
    together = sorted(sheet.id for sheet in sheets if any(set(pair) == {person, other} for pair in sheet.pairs))
    return Change(one, _career(other, {person, other}, sheets), _career(other, {other}, sheets), tuple(together))


def preview(archive: "Archive", old: str, new: str) -> Change:
    with archive.transaction() as store:
        return _change(store, old, new)


def _relink(store: Store) -> None:
    """Which side a carried score belongs to depends on who is who."""
    for listed in store.listed():
        if listed.continues:
            derive(store, listed.id)


def rename(archive: "Archive", old: str, new: str) -> Change:
    """Call a player by another name; if someone has that name, the two become one. A spelling that was merged
    into someone else is set apart again by renaming it to itself."""
    with archive.transaction(write=True) as store:
        change = _change(store, old, new)
        if _sets_apart(Register.of(store), old, new):
            store.state((Kind.APART, change.new, ""))
        elif change.old != change.new:
            store.state((Kind.RENAME, change.old, change.new))
        _relink(store)
        return change


def undo(archive: "Archive", act: int | None = None) -> Renaming | None:
    """Take back the renaming with this number, or the last one. Returns None if there is no such renaming."""
    with archive.transaction(write=True) as store:
        renamings = [each for each in Register.of(store).renamings if act in (None, each.act)]
        if not renamings:
            return None
        store.retract(renamings[-1].act)
        _relink(store)
        return renamings[-1]
