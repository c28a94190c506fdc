"""The names on the sheets: whom reading expects, and spellings that wait to be confirmed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sheetreader.archive import summary
from sheetreader.archive.entries import record
from sheetreader.archive.records import StoredSheet, Summary
from sheetreader.archive.register import Kind, Register
from sheetreader.model import names
from sheetreader.model.address import NameAddress, parse_address
from sheetreader.storage.records import Entry
from sheetreader.storage.store import Store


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


def every(store: Store) -> list[Member]:
    return members(Register.of(store), summary.read(store))


def known(store: Store) -> list[str]:
    """The spellings that reading matches handwriting against."""
    return [name for member in every(store) if member.expected for name in (member.name, *member.spellings)]


def waiting(sheets: Iterable[Summary]) -> list[Waiting]:
    found: dict[str, Waiting] = {}
    for sheet in sheets:
        for address, spelling in sheet.spellings.items():
            found.setdefault(names.key(spelling), Waiting(spelling, [])).places.append((sheet.id, address))
    return sorted(found.values(), key=lambda each: -len(each.places))


def _is_on_no_list(store: Store, name: str, but: int | None = None) -> bool:
    register = Register.of(store)
    listed = members(register, (sheet for sheet in summary.read(store) if sheet.id != but))
    spellings = (spelling for member in listed for spelling in (member.name, *member.spellings))
    return names.key(name) not in set(map(names.key, [*spellings, *names.COMMON]))


def spread(store: Store, name: str, but: int | None = None) -> None:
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


def named(store: Store, stored: StoredSheet, address: str, entry: Entry) -> None:
    """Follow up a name that a person gives to a sheet. `stored` is the sheet as it was before."""
    place, text = parse_address(address), entry.value
    if not text or not isinstance(place, NameAddress):
        return
    before = Register.of(store).person(stored.sheet.players_at(place.row)[place.player])
    if before and before != text and names.key(before) == names.key(text):
        store.state((Kind.RENAME, before, text), made=entry.made)  # only the capitals were wrong
    elif names.key(summary.waiting_spellings(stored).get(address, "")) == names.key(text):
        spread(store, text, but=stored.id)


def take_back(store: Store, entries: Iterable[Entry]) -> None:
    """The change of capitals that came with any of these entries."""
    said = {(entry.made, entry.value) for entry in entries}
    for renaming in store.statements(Kind.RENAME):
        if (renaming.made, renaming.value) in said and names.key(renaming.key) == names.key(renaming.value):
            store.retract(renaming.act)
