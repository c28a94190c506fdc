"""Writes entries. Nothing is checked here; `invariants` follows them up."""

from collections.abc import Mapping

from sheetreader.archive import histories
from sheetreader.archive.derive import load
from sheetreader.archive.records import History, Place
from sheetreader.rules import corrections
from sheetreader.storage.records import Entry, Origin
from sheetreader.storage.store import Store


class Act:
    """The entries that are made in one go, and that one undo takes back."""

    def __init__(self, store: Store, deed: str, origin: Origin = "person", number: int | None = None) -> None:
        self.store, self.deed, self.origin, self.number = store, deed, origin, number

    def add(
        self,
        sheet: int,
        key: str,
        value: object = "",
        reading: int | None = None,
        line: int | None = None,
        origin: Origin | None = None,
    ) -> Entry:
        number, made = self.store.next_id("entries"), self.store.now()
        self.number = self.number or number
        entry = Entry(
            number, self.number, self.deed, origin or self.origin, made, sheet, reading, line, key, str(value)
        )
        self.store.add_entry(entry)
        return entry

    def say(self, history: History, places: tuple[Place, ...], address: str, text: str) -> Entry:
        """Tie a correction to what the person sees: a row, the shown photo, or the sheet as a whole."""
        place = corrections.typed_address(address)
        if row := corrections.row_of(place):
            return self.add(history.id, address, text, *places[row - 1])
        return self.add(history.id, address, text, history.shown if corrections.is_about_the_photo(place) else None)


def record(store: Store, sheet: int, said: Mapping[str, str], origin: Origin = "person") -> None:
    """Say things about a sheet as one act."""
    about_rows = any(corrections.row_of(address) for address in said)
    places = load(store, sheet, removed_too=True).places if about_rows else ()
    history, act = histories.get(store, sheet, removed_too=True), Act(store, "correct", origin)
    for address, text in said.items():
        act.say(history, places, address, text)
