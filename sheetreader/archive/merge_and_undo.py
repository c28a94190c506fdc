"""Acts that decide what counts as a sheet: merging, parting, removing, restoring and undoing."""

from collections.abc import Iterable

from sheetreader.archive import duplicates, histories, invariants, retakes, spellings
from sheetreader.archive.derive import SEASON, load
from sheetreader.archive.entries import Act
from sheetreader.archive.records import History, Key
from sheetreader.errors import ArchiveError
from sheetreader.rules import corrections
from sheetreader.storage.records import Entry
from sheetreader.storage.store import Store


def merge(act: Act, one: History, other: History) -> int:
    """Make two sheets one, under the older number."""
    older, newer = sorted((one, other), key=lambda history: history.id)
    act.add(newer.id, Key.SAME_AS, older.id)
    joined = histories.get(act.store, older.id)
    first, second = sorted((older.shown, newer.shown), key=lambda reading: joined.photo_of(reading).id)
    act.add(older.id, Key.SHOWN, reading=retakes.better(act.store, joined, first, second).reading)
    return older.id


def settle(store: Store, sheet: int, same: bool) -> int:
    """Answer whether a possible duplicate is one. Returns the sheet that remains."""
    history = histories.get(store, sheet)
    other = histories.in_question(store, history)
    if other is None:
        raise ArchiveError("not_in_question", {"id": sheet})
    if same:
        return merge(Act(store, "same"), history, histories.get(store, other))
    act = Act(store, "different")
    act.add(history.id, Key.DIFFERENT, other)
    return history.id


def remove(store: Store, sheet: int) -> int:
    history = histories.get(store, sheet, removed_too=True)
    if not history.removal:
        act = Act(store, "remove")
        act.add(history.id, Key.REMOVED, "yes")
    return history.id


def bring_back(act: Act, history: History) -> int:
    """Count a removed sheet again. If it was surely photographed anew meanwhile, the two become one."""
    store, removal = act.store, history.removal
    if removal is None:
        return history.id
    if act.origin == "person":
        act.add(history.id, Key.REMOVED, "no")
    else:
        store.undo_entries(entry for entry in history.entries if entry.key == Key.REMOVED)
    stored = load(store, history.id)
    match = None if stored.duplicate_of else duplicates.Search(store).like_stored(stored)
    other = histories.get(store, match.id) if match and match.sure else None
    if other and all(entry.id > removal.id for entry in other.entries):
        return merge(act, stored.history, other)
    return history.id


def restore(store: Store, sheet: int) -> int:
    return bring_back(Act(store, "restore"), histories.get(store, sheet, removed_too=True))


def _photo(history: History, number: int) -> int:
    if not 0 < number <= len(history.photos):
        raise ArchiveError("no_shot", {"id": history.id, "number": number, "count": len(history.photos)})
    return number - 1


def choose(store: Store, sheet: int, number: int) -> None:
    """Show a sheet by its photo with this number, from 1 in the order of arrival."""
    history = histories.get(store, sheet)
    reading = history.reading_of(history.photos[_photo(history, number)])
    if reading != history.shown:
        Act(store, "choose").add(history.id, Key.SHOWN, reading=reading)


def separate(store: Store, sheet: int, number: int) -> int:
    """Make a sheet of its own from a photo that was taken for this one, with what was said about its rows."""
    stored = load(store, sheet)
    photo = stored.history.photos[_photo(stored.history, number)]
    if len(stored.history.photos) == 1:
        raise ArchiveError("only_shot", {"id": stored.id})
    new, act = store.add_sheet(), Act(store, "separate")
    act.add(new, Key.TAKES, photo.id)
    act.add(new, Key.DIFFERENT, stored.id)
    act.add(new, "season", stored.season or "", origin="import")
    return new


def _take_back(store: Store, history: History, entries: list[Entry]) -> int:
    """Returns the sheet that the person will want to see."""
    photos = [store.photo(int(entry.value)) for entry in entries if entry.key == Key.TAKES]
    moves = [entry.id for entry in entries if entry.key == SEASON]
    # Format 2 renamed a season by saying it again of each sheet, which would keep an undone move in force.
    repeats = [e for e in history.entries if e.key == SEASON and e.origin != "person" and moves and e.id > max(moves)]
    store.undo_entries([*entries, *repeats])
    spellings.take_back(store, entries)
    owners = [histories.owner(store, photo) for photo in photos if photo]
    parted = [entry.sheet for entry in entries if entry.key == Key.SAME_AS and entry.deed == "same"]
    return histories.root(store, next(iter(owners + parted), history.id))


def undo(store: Store, sheet: int, act: int | None = None) -> int:
    """Take back the last thing that a person did to a sheet. If `act` is given and is not that, nothing happens, so a
    page that is out of date undoes nothing by mistake."""
    history = histories.get(store, sheet, removed_too=True)
    last = history.last_act
    if act is not None and (not last or last[0].act != act):
        return history.id
    if history.removal and history.removal not in last:
        raise ArchiveError("no_sheet", {"id": sheet})
    if not last:
        raise ArchiveError("no_correction", {"id": sheet})
    return _take_back(store, history, store.entries_of_act(last[0].act))


def undo_at(store: Store, sheet: int, address: str, entry: int | None = None) -> int:
    """Take back the correction that is in force at an address; if `entry` is given, only if it is that one."""
    stored = load(store, sheet)
    found = stored.entries.get(str(corrections.typed_address(address)))
    if entry is not None and (found is None or found.id != entry):
        return stored.id
    if found is None:
        raise ArchiveError("no_correction", {"id": sheet})
    return _take_back(store, stored.history, [found])


def set_removed(store: Store, sheets: Iterable[int], removed: bool) -> list[int]:
    """Returns each sheet's number: one that is restored may become part of another."""
    left = []
    for sheet in sheets:
        left.append((remove if removed else restore)(store, sheet))
        invariants.settle(store)  # the next may be the same as this one
    return left
