"""Adds another archive's rows to this one's, each under a number of this archive, and none twice.

Rows are known across archives by what they hold: a photo by its file, an entry or a statement by the moment at which
it was made. So it does not matter whether the two archives were ever one, or how often they have been joined.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from sheetreader.archive import histories
from sheetreader.archive.records import Key
from sheetreader.archive.register import Kind
from sheetreader.storage.records import Statement
from sheetreader.storage.rows import StoredRows, of_table
from sheetreader.storage.store import Store

ByColumn = dict[str, Any]  # a row, by its columns' names
_NAMING_A_SHEET = (Key.SAME_AS, Key.MAYBE, Key.DIFFERENT, "continues")
_NAMING_ENTRIES = (Key.PREFERRED, Key.DISPUTED)


@dataclass
class Taken:
    """Everything is numbered as it is here."""

    own_sheets: set[int] = field(default_factory=set)  # with entries that the other archive did not know
    new_sheets: list[int] = field(default_factory=list)
    new_entries: set[int] = field(default_factory=set)
    shared_entries: set[int] = field(default_factory=set)  # that both had
    changed_sheets: set[int] = field(default_factory=set)  # that got an entry, or had one undone
    new_statements: list[Statement] = field(default_factory=list)  # in force
    own_statements: list[Statement] = field(default_factory=list)  # in force, and unknown to the other

    def is_own(self, entry: int) -> bool:
        """Whether the other archive did not know of it."""
        return entry not in self.new_entries and entry not in self.shared_entries


class _Matcher:
    """Finds the row here that another is. Rows that are alike are paired off in their order."""

    def __init__(self, mine: Iterable[ByColumn], identity: Callable[[ByColumn], Hashable]) -> None:
        self._alike, self._asked = defaultdict[Hashable, list[ByColumn]](list), Counter[Hashable]()
        for row in mine:
            self._alike[identity(row)].append(row)

    def take(self, identity: Hashable) -> ByColumn | None:
        place = self._asked[identity]
        self._asked[identity] += 1
        return next(iter(self._alike[identity][place : place + 1]), None)

    def left(self) -> list[ByColumn]:
        rows = (row for identity, alike in self._alike.items() for row in alike[self._asked[identity] :])
        return sorted(rows, key=lambda row: row["id"])


def _photo_identity(rows: StoredRows) -> Callable[[ByColumn], Hashable]:
    """A typed sheet has no file. Format 2 gives its beginning to the second only, so what was said with it counts."""
    said = defaultdict(set)
    for entry in of_table(rows, "entries"):
        if entry["origin"] == "import" and entry["key"] != Key.SHOWN:
            said[entry["sheet"], entry["made"]].add((entry["key"], entry["value"]))

    def identity(photo: ByColumn) -> Hashable:
        if photo["photo"]:
            return photo["photo"], photo["page"]
        return photo["added"], frozenset(said[photo["sheet"], photo["added"]])

    return identity


def _reading_identity(reading: ByColumn) -> Hashable:
    return reading["shot"], reading["corners"], reading["reading"]


def _entry_identity(entry: ByColumn) -> Hashable:
    if "." in entry["made"]:  # to the microsecond, as since format 3
        return entry["made"], entry["key"]
    place = (entry["reading"], entry["line"]) if entry["reading"] else entry["sheet"]
    return entry["made"], entry["key"], entry["deed"], place, entry["value"]


def _statement_identity(statement: ByColumn) -> Hashable:
    return statement["made"], statement["kind"], statement["key"], statement["value"]


def _statement(row: ByColumn) -> Statement:
    return Statement(row["act"], row["kind"], row["key"], row["value"], row["made"])


class _Taking:
    """Each dictionary leads from the other archive's numbers to this one's."""

    def __init__(self, store: Store, theirs: StoredRows) -> None:
        self.store, self.mine, self.theirs, self.taken = store, store.rows(), theirs, Taken()
        self.sheets: dict[int, int] = {}
        self.photos: dict[int, int] = {}
        self.readings: dict[int, int] = {}
        self.entries: dict[int, int] = {}

    def _add(self, table: str, row: ByColumn, **numbers: object) -> int:
        return self.store.put(table, **row | {"id": None} | numbers)

    def _owner(self, photo: int) -> int:
        found = self.store.photo(photo)
        assert found
        return histories.owner(self.store, found)

    def _find_photos(self) -> None:
        """A sheet is the one here that has its photo. A photo that both archives got by copying says most."""
        matcher = _Matcher(of_table(self.mine, "shots"), _photo_identity(self.mine))
        identity = _photo_identity(self.theirs)
        pairs = [(photo, known) for photo in of_table(self.theirs, "shots") if (known := matcher.take(identity(photo)))]
        self.photos = {photo["id"]: known["id"] for photo, known in pairs}
        for photo, known in pairs:
            if photo["added"] == known["added"]:
                self.sheets.setdefault(photo["sheet"], known["sheet"])
        for photo, known in pairs:
            if photo["sheet"] not in self.sheets:
                self.sheets[photo["sheet"]] = self._owner(known["id"])

    def _find_separated_sheets(self) -> None:
        """A sheet that was made by setting a photo apart is the one that has that photo apart here."""
        mine = {
            (each["made"], each["value"]): each for each in of_table(self.mine, "entries") if each["key"] == Key.TAKES
        }
        for entry in of_table(self.theirs, "entries"):
            photo = self.photos.get(int(entry["value"])) if entry["key"] == Key.TAKES else None
            if photo is None:
                continue
            parted_from = self.sheets[self.theirs["shots", int(entry["value"])][1]]
            if known := mine.get((entry["made"], str(photo))):
                self.sheets.setdefault(entry["sheet"], known["sheet"])
            elif not entry["undone"] and self._owner(photo) != histories.root(self.store, parted_from):
                self.sheets.setdefault(entry["sheet"], self._owner(photo))

    def take_sheets_and_photos(self) -> None:
        self._find_photos()
        self._find_separated_sheets()
        photos = of_table(self.theirs, "shots")
        used = {each["sheet"] for each in (*photos, *of_table(self.theirs, "entries"))}
        for sheet in sorted(used - self.sheets.keys()):
            self.sheets[sheet] = self.store.put("sheets", id=max(sheet, self.store.next_id("sheets")))
            self.taken.new_sheets.append(self.sheets[sheet])
        for photo in photos:
            if photo["id"] not in self.photos:
                self.photos[photo["id"]] = self._add("shots", photo, sheet=self.sheets[photo["sheet"]])
        matcher = _Matcher(of_table(self.mine, "readings"), _reading_identity)
        for reading in of_table(self.theirs, "readings"):
            row = reading | {"shot": self.photos[reading["shot"]]}
            known = matcher.take(_reading_identity(row))
            self.readings[reading["id"]] = known["id"] if known else self._add("readings", row)

    def _translated(self, entry: ByColumn) -> ByColumn:
        """Raises KeyError if it names something that the other archive has lost."""
        key, value, line = entry["key"], entry["value"], entry["line"]
        if key in _NAMING_A_SHEET and value:
            value = str(self.sheets[int(value)])
        elif key == Key.TAKES:
            value = str(self.photos[int(value)])
        elif key in _NAMING_ENTRIES:
            value = " ".join(str(self.entries[int(number)]) for number in value.split())
        return entry | {
            "sheet": self.sheets[entry["sheet"]],
            "reading": entry["reading"] and self.readings[entry["reading"]],
            "line": -self.entries[-line] if line and line < 0 else line,
            "value": value,
        }

    def take_entries(self) -> None:
        mine, theirs = of_table(self.mine, "entries"), of_table(self.theirs, "entries")
        matcher, acts = _Matcher(mine, _entry_identity), dict[int, int]()
        their_inserts = {each["made"] for each in theirs if each["key"] == Key.INSERT}
        own_inserts = (e for e in mine if e["key"] == Key.INSERT and not e["undone"] and e["made"] not in their_inserts)
        # A row that was added at one place in both archives is one row.
        inserts = _Matcher(own_inserts, lambda entry: (entry["reading"], entry["line"]))
        for entry in theirs:
            try:
                row = self._translated(entry)
            except KeyError:
                continue
            known = matcher.take(_entry_identity(row))
            if not known and row["key"] == Key.INSERT and not row["undone"]:
                known = inserts.take((row["reading"], row["line"]))
            if known:
                self.entries[entry["id"]] = known["id"]
                self.taken.shared_entries.add(known["id"])
                if row["undone"] and not known["undone"]:
                    self.store.put("entries", **known | {"undone": 1})
                    self.taken.changed_sheets.add(known["sheet"])
            else:
                act = acts.setdefault(entry["act"], self.store.next_id("entries"))
                self.entries[entry["id"]] = self._add("entries", row, act=act)
                self.taken.new_entries.add(self.entries[entry["id"]])
                self.taken.changed_sheets.add(row["sheet"])
        self.taken.own_sheets = {entry["sheet"] for entry in matcher.left()}

    def take_statements(self) -> None:
        matcher = _Matcher(of_table(self.mine, "statements"), _statement_identity)
        acts, next_act = dict[int, int](), self.store.next_statement_act()
        for statement in of_table(self.theirs, "statements"):
            known = matcher.take(_statement_identity(statement))
            if known and statement["undone"] and not known["undone"]:
                self.store.put("statements", **known | {"undone": 1})
            elif not known and statement["kind"] != Kind.JOINED:
                row = statement | {"act": acts.setdefault(statement["act"], next_act + len(acts))}
                self._add("statements", row)
                self.taken.new_statements += [] if row["undone"] else [_statement(row)]
        self.taken.own_statements = [_statement(row) for row in matcher.left() if not row["undone"]]

    def take_uploads(self) -> None:
        """Those that are not sheets yet go into the queue here."""
        tokens = {upload["token"] for upload in of_table(self.mine, "uploads")}
        pages = of_table(self.theirs, "upload_pages")
        opened = {page["upload"] for page in pages}
        open_ = {page["upload"] for page in pages if page["state"] in ("waiting", "unreadable")}
        for upload in of_table(self.theirs, "uploads"):
            if upload["token"] not in tokens and (upload["id"] in open_ or upload["id"] not in opened):
                details = json.loads(upload["details"])
                details |= {"onto": self.sheets.get(details["onto"]), "restarts": 0}
                self._add("uploads", upload, details=json.dumps(details))


def take_rows(store: Store, theirs: StoredRows) -> Taken:
    taking = _Taking(store, theirs)
    taking.take_sheets_and_photos()
    taking.take_entries()
    taking.take_statements()
    taking.take_uploads()
    return taking.taken
