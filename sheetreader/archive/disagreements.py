"""What two archives said of one thing, each without knowing of the other.

This archive's word stays in force. Where both are worth the same, a person is asked. All that is decided here is
written down as entries and statements, so an archive that joins this one later comes to the same result.
"""

from collections.abc import Iterable, Iterator

from sheetreader.archive import histories, retakes
from sheetreader.archive.derive import CONTINUES, SEASON, composed
from sheetreader.archive.entries import Act
from sheetreader.archive.merge_photos import in_force
from sheetreader.archive.records import History, Key, Notice
from sheetreader.archive.register import Kind, Register
from sheetreader.archive.taking_rows import Taken
from sheetreader.matching.cell_changes import value_of
from sheetreader.model import names
from sheetreader.model.address import CellAddress, parse_address
from sheetreader.storage.records import Entry, Statement
from sheetreader.storage.store import Store

_TOPICS: dict[str, str] = {  # statements on one topic about one name exclude each other
    Kind.RENAME: "player",
    Kind.SEASON_RENAME: "season",
    Kind.OPEN: "state",
    Kind.CLOSE: "state",
    Kind.DROP: "state",
    Kind.CURRENT: "current",
}


def _meaning(store: Store, entry: Entry) -> object:
    if entry.key == SEASON:
        return names.key(Register.of(store).renamed_since(entry.value, entry.made))
    if entry.key == CONTINUES:
        return entry.value and histories.root(store, int(entry.value))
    if isinstance(parse_address(entry.key), CellAddress):
        return value_of(entry.value)
    return names.key(Register.of(store).person(entry.value) or "")


def _weight(entry: Entry) -> int:
    """A person's word, then what an import was told, then an import that was told nothing."""
    return 2 if entry.origin == "person" else int(bool(entry.value))


def _rule_on(act: Act, history: History, stack: list[Entry], taken: Taken) -> None:
    """The entries at one address. Two folders' names are no disagreement about the season."""
    here = [entry for entry in stack if entry.id not in taken.new_entries]
    there = [entry for entry in stack if not taken.is_own(entry.id)]
    ours = next((each for each in in_force(here, history.preferences) if taken.is_own(each.id)), None) if here else None
    if ours is None or len(here) == len(stack):
        return
    for theirs in in_force(there, history.preferences):
        if theirs.id not in taken.new_entries or _meaning(act.store, theirs) == _meaning(act.store, ours):
            continue
        is_question = _weight(ours) == _weight(theirs) and (ours.key != SEASON or ours.origin == "person")
        kept, other = (theirs, ours) if _weight(theirs) > _weight(ours) else (ours, theirs)
        act.add(history.id, Key.DISPUTED if is_question else Key.PREFERRED, f"{kept.id} {other.id}")


def about_corrections(store: Store, sheet: int, taken: Taken) -> None:
    history, act = histories.get(store, sheet, removed_too=True), Act(store, "join", "program")
    for stack in composed(store, history, history.shown, history.borrows).stacks.values():
        _rule_on(act, history, stack, taken)


def _last(entries: Iterable[Entry], key: Key) -> Entry | None:
    return next((entry for entry in reversed(list(entries)) if entry.key == key), None)


def about_sameness(store: Store, taken: Taken) -> None:
    """If one archive was told that two sheets are the same and the other that they are not, the question is open."""
    for sheet in taken.changed_sheets:
        for entry in store.entries_of_sheet(sheet):
            if entry.id not in taken.new_entries or entry.deed not in ("same", "different") or entry.origin != "person":
                continue
            if entry.key in (Key.SAME_AS, Key.DIFFERENT):
                pair, opposite = {entry.sheet, int(entry.value)}, {Key.SAME_AS, Key.DIFFERENT} - {entry.key}
                ours = [each for one in pair for each in store.entries_of_sheet(one) if each.key in opposite]
                ours = [each for each in ours if taken.is_own(each.id) and {each.sheet, int(each.value)} == pair]
                for answer in (*ours, entry) if ours else ():
                    store.undo_entries(store.entries_of_act(answer.act))


def about_sheet(store: Store, sheet: int, taken: Taken, was_removed: bool) -> None:
    """For a sheet that has entries which the other archive did not know, and has now got some of the other's."""
    history, act = histories.get(store, sheet, removed_too=True), Act(store, "join", "program")
    own = [entry for entry in history.entries if taken.is_own(entry.id)]
    new = [entry for entry in history.entries if entry.id in taken.new_entries]
    if not own or not new:
        return
    removed_there = history.removal is not None and not was_removed
    removed_here = history.removal is None and was_removed and _last(own, Key.REMOVED)
    if removed_there or removed_here:
        Act(store, Key.DISPUTED, "program").add(history.id, Key.REMOVED, "no")
    shown = [entry.reading for entry in (_last(own, Key.SHOWN), _last(new, Key.SHOWN)) if entry and entry.reading]
    if len(set(shown)) == 2:
        act.add(history.id, Key.SHOWN, reading=retakes.better(store, history, *shown).reading)
    about_corrections(store, sheet, taken)


def _by_topic(statements: Iterable[Statement]) -> dict[tuple[str, str], Statement]:
    """The last on each."""
    found = [each for each in statements if each.kind in _TOPICS]
    return {(_TOPICS[each.kind], "" if each.kind == Kind.CURRENT else names.key(each.key)): each for each in found}


def _gist(statement: Statement) -> tuple[str, str, str]:
    return statement.kind, names.key(statement.key), statement.value


def about_players_and_seasons(store: Store, taken: Taken) -> Iterator[Notice]:
    """The other's name for a player or a season becomes another spelling of ours."""
    theirs = _by_topic(taken.new_statements)
    for topic, ours in _by_topic(taken.own_statements).items():
        other = theirs.get(topic)
        if other is None or _gist(other) == _gist(ours):
            continue
        if ours.kind == Kind.RENAME:
            store.retract(other.act)
            store.state((Kind.PLAYER, other.value, ours.value))
        elif ours.kind == Kind.SEASON_RENAME:
            store.state((Kind.SEASON_RENAME, other.value, ours.value), made=store.now(store.last_made(SEASON)))
        elif ours.kind != Kind.CURRENT or not Register.of(store).is_closed(ours.key):
            store.state((ours.kind, ours.key, ours.value))
        if ours.kind in (Kind.RENAME, Kind.SEASON_RENAME):
            yield Notice("two_names", (ours.key, ours.value, other.value))


def follow_renamed_seasons(store: Store, taken: Taken) -> None:
    """One archive renamed a season, and the other went on using its old name. Those sheets belong to it too."""
    for renamed_here, statements in ((True, taken.own_statements), (False, taken.new_statements)):
        others = taken.new_statements if renamed_here else taken.own_statements
        for renaming in (each for each in statements if each.kind == Kind.SEASON_RENAME):
            people, old = Register.of(store), names.key(renaming.key)
            uses = [each for each in store.entries_with(SEASON) if names.key(each.value) == old]
            later = [each for each in uses if people.renamed_since(each.value, each.made) == each.value]
            unaware = [each for each in later if (each.id in taken.new_entries) == renamed_here]
            started = any(each.kind in (Kind.OPEN, Kind.CURRENT) and names.key(each.key) == old for each in others)
            reused = len(unaware) < len(later) or any(
                each.kind == Kind.OPEN and names.key(each.key) == old and each.act > renaming.act for each in statements
            )
            name = people.renamed_since(renaming.value, renaming.made)
            if (unaware or started) and not reused and names.key(name) != old:
                store.state((Kind.SEASON_RENAME, renaming.key, name), made=store.now(store.last_made(SEASON)))
