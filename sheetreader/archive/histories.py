"""Which photos and entries make up one sheet.

Nothing is ever overwritten. That two sheets are one, that a photo belongs elsewhere, which photo is shown and that a
sheet is removed are all entries, like corrections. So one undo serves them all: it takes an act's entries back.
"""

from sheetreader.archive.records import History, Key
from sheetreader.errors import ArchiveError
from sheetreader.storage.records import Entry, StoredPhoto
from sheetreader.storage.store import Store


def _members(store: Store, sheet: int) -> list[int]:
    """The numbers that are one sheet with this one, and itself."""
    members = [sheet]
    for member in members:
        tied = [int(entry.value) for entry in store.entries_of_sheet(member) if entry.key == Key.SAME_AS]
        tied += [entry.sheet for entry in store.entries_saying(Key.SAME_AS, member)]
        members += sorted(set(tied).difference(members))
    return sorted(members)


def root(store: Store, sheet: int) -> int:
    """The number under which a sheet lives on."""
    return _members(store, sheet)[0]


def owner(store: Store, photo: StoredPhoto) -> int:
    taken = store.entries_saying(Key.TAKES, photo.id)
    return root(store, taken[-1].sheet if taken else photo.sheet)


def find(store: Store, sheet: int) -> History | None:
    """The history that a number stands for, if any photo is left to it."""
    if not store.has_sheet(sheet):
        return None
    members = _members(store, sheet)
    entries = [entry for member in members for entry in store.entries_of_sheet(member)]
    filed = [photo for member in members for photo in store.photos_under(member)]
    taken = [store.photo(int(entry.value)) for entry in entries if entry.key == Key.TAKES]
    photos = {
        photo.id: photo for photo in (*filed, *taken) if photo and photo.readings and owner(store, photo) == members[0]
    }
    entries += [
        entry for photo in photos.values() for each in photo.readings for entry in store.entries_of_reading(each)
    ]
    if not photos:
        return None
    in_order = tuple(sorted(entries, key=lambda entry: entry.id))
    return History(members[0], frozenset(members), tuple(photos[number] for number in sorted(photos)), in_order)


def get(store: Store, sheet: int, removed_too: bool = False) -> History:
    history = find(store, sheet)
    if history is None or (history.removal and not removed_too):
        raise ArchiveError("no_sheet", {"id": sheet})
    return history


def related(store: Store, history: History, key: Key) -> dict[int, Entry]:
    """The other sheets that an entry with this key ties to this one, on whichever of the two it stands."""
    found = {root(store, int(entry.value)): entry for entry in history.entries if entry.key == key}
    for member in history.members:
        found |= {root(store, entry.sheet): entry for entry in store.entries_saying(key, member)}
    return {sheet: entry for sheet, entry in sorted(found.items()) if sheet != history.id}


def in_question(store: Store, history: History) -> int | None:
    """The sheet that this one may be a copy of. Of two such sheets the newer waits, and is not counted."""
    suspects = related(store, history, Key.MAYBE)
    cleared = related(store, history, Key.DIFFERENT) if suspects else {}
    for sheet, entry in suspects.items():
        waits = entry.sheet in history.members if entry.deed == "migrate" else sheet < history.id
        if waits and sheet not in cleared and (other := find(store, sheet)) and not other.removal:
            return sheet
    return None
