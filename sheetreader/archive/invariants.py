"""The one place that every change passes through before it is stored.

Whatever wrote the entries, be it a correction, an undo, an import or a join, afterwards
- the figures of each sheet that they bear on are derived anew, with only those links that fit;
- a sheet that has come to look like another waits for a person to say whether it is the same.
"""

from collections.abc import Collection, Iterable, Mapping

from sheetreader.archive import duplicates, histories, summary
from sheetreader.archive.derive import derive, load
from sheetreader.archive.entries import Act
from sheetreader.archive.records import Key, Summary
from sheetreader.archive.register import Kind, Register
from sheetreader.model import names
from sheetreader.storage.records import Entry, Listed
from sheetreader.storage.store import Store

_TIES = (Key.SAME_AS, Key.MAYBE, Key.DIFFERENT)  # whose values are other sheets


def _named_by(store: Store, entry: Entry) -> set[int]:
    """The sheets that an entry, written or undone, is about."""
    sheets = {entry.sheet, int(entry.value)} if entry.key in _TIES else {entry.sheet}
    if entry.key == Key.TAKES and (photo := store.photo(int(entry.value))):
        sheets |= {photo.sheet, *(taker.sheet for taker in store.entries_saying(Key.TAKES, photo.id))}
    if entry.reading and (photo := store.photo_of(entry.reading)):
        sheets.add(histories.owner(store, photo))
    return sheets


def _with_their_ties(store: Store, sheets: Iterable[int]) -> set[int]:
    """With the sheets that they are part of, and those whose questions hang on them."""
    found = set(sheets)
    for history in filter(None, [histories.find(store, sheet) for sheet in found]):
        found |= {*history.members, *histories.related(store, history, Key.MAYBE)}
    return found


def _counts(listed: Listed) -> bool:
    return not listed.removed and not listed.duplicate_of


def _ask_if_duplicate(
    store: Store, search: duplicates.Search, sheet: int, before: bytes | None, changed: Collection[int]
) -> None:
    """`before` is the fingerprint with which it has counted so far. The question is undone with what caused it."""
    stored = load(store, sheet)
    causes = [entry for entry in stored.history.entries if entry.id in changed]
    is_new_to_us = before is None or any(entry.deed == "import" for entry in causes)
    match = None if stored.duplicate_of else search.like_stored(stored, before)
    if match and (is_new_to_us or match.plain):
        act = Act(store, causes[-1].deed, "program", causes[-1].act) if causes else Act(store, "undo", "program")
        act.add(max(sheet, match.id), Key.MAYBE, min(sheet, match.id))


def settle(store: Store, compared: Collection[int] = ()) -> None:
    """Bring everything in line with the entries and statements that were written or undone since the last call.

    The sheets that have been `compared` with the stored ones already are not compared again.
    """
    while True:
        changed, kinds = store.take_changes()
        touched = _with_their_ties(store, {sheet for entry in changed for sheet in _named_by(store, entry)})
        if kinds & {Kind.RENAME, Kind.APART}:  # whether a link fits depends on who is who
            touched |= set(store.claiming())
        if not touched:
            return
        counted = store.fingerprints([each.id for each in store.listed(touched) if _counts(each)])
        derive(store, touched | {later for sheet in touched for later in store.continuing(sheet)})
        counting = store.fingerprints([each.id for each in store.listed(sorted(touched)) if _counts(each)])
        search, numbers = duplicates.Search(store), {entry.id for entry in changed}
        for sheet, fingerprint in counting.items():
            if fingerprint != counted.get(sheet) and sheet not in compared:
                _ask_if_duplicate(store, search, sheet, counted.get(sheet), numbers)


def _share_of_table(sheet: Summary | None) -> tuple[object, ...] | None:
    counts = sheet and not sheet.removed and not sheet.duplicate_of
    return (sheet.season, sheet.pairs, sheet.packed) if sheet and counts else None


def changed_seasons(store: Store, before: Mapping[int, Listed | None], among: Collection[str]) -> list[str]:
    """Those `among` the seasons, given by their keys, whose tables differ from when the sheets were as `before`."""
    if not among:
        return []
    people, now = Register.of(store), {each.id: each for each in store.listed(before)}
    seasons = set()
    for sheet, was in before.items():
        states = [listed and summary.loaded(listed, people) for listed in (was, now.get(sheet))]
        if _share_of_table(states[0]) != _share_of_table(states[1]):
            seasons |= {state.season for state in states if state and state.season and _share_of_table(state)}
    return sorted(season for season in seasons if names.key(season) in among)
