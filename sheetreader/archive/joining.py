"""Takes in what another archive holds, so that each sheet counts once and nothing that was said in either is lost."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sheetreader.archive import disagreements, duplicates, histories, invariants, merge_and_undo, summary
from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import load
from sheetreader.archive.entries import Act
from sheetreader.archive.records import History, Key, Notice
from sheetreader.archive.register import Kind
from sheetreader.archive.taking_rows import Taken, take_rows
from sheetreader.errors import ArchiveError
from sheetreader.storage import copies
from sheetreader.storage.folder import plain_errors, signature
from sheetreader.storage.rows import StoredRows, files_in
from sheetreader.storage.store import Store


@dataclass
class Joined:
    """Sheets are given by their numbers here."""

    added: set[int] = field(default_factory=set)
    changed: set[int] = field(default_factory=set)
    asking: set[int] = field(default_factory=set)  # those of both that have a question for a person now
    notices: list[Notice] = field(default_factory=list)
    whole: bool = True  # whether all of the other's records could be read


def _count_once(store: Store, taken: Taken) -> None:
    """A sheet may have been photographed for each archive. Within either, the sheets have been compared before."""
    own = {histories.root(store, sheet) for sheet in taken.own_sheets}
    search = duplicates.Search(store, among=own)
    for listed in store.listed(taken.new_sheets) if own else ():
        if listed.removed or listed.duplicate_of:
            continue
        stored, act = load(store, listed.id), Act(store, "join", "import")
        match = search.like_stored(stored)
        if match and match.sure:
            sheet = merge_and_undo.merge(act, histories.get(store, match.id), stored.history)
            disagreements.about_corrections(store, sheet, taken)
        elif match:
            act.add(stored.id, Key.MAYBE, match.id, origin="program")


def _sheets_of(store: Store, numbers: Iterable[int]) -> list[History]:
    found = filter(None, (histories.find(store, number) for number in sorted(numbers)))
    return list({history.id: history for history in found}.values())


def _join_rows(store: Store, theirs: StoredRows, joined: Joined) -> None:
    before = {each.id: each for each in store.listed()}
    try:
        taken = take_rows(store, theirs)
    except ValueError as error:  # a database without its journal may hold anything where a number belongs
        raise ArchiveError("no_backup") from error
    joined.notices += disagreements.about_players_and_seasons(store, taken)
    disagreements.follow_renamed_seasons(store, taken)
    disagreements.about_sameness(store, taken)
    for history in _sheets_of(store, taken.changed_sheets):
        was_removed = all(before[member].removed for member in history.members if member in before)
        disagreements.about_sheet(store, history.id, taken, was_removed)
    invariants.settle(store, compared=set(taken.new_sheets))
    _count_once(store, taken)
    invariants.settle(store, compared=set(taken.new_sheets))
    for history in _sheets_of(store, taken.changed_sheets):
        (joined.changed if history.members & before.keys() else joined.added).add(history.id)


def join(archive: Archive, other: Path) -> Joined:
    """`other` is an archive's folder, a backup, or a conflicted copy. It is not changed."""
    unjoined = [path for path in archive.unjoined() if other.resolve() in (path.resolve(), path.resolve().parent)]
    with plain_errors(archive.folder):
        signatures = [(str(Kind.JOINED), signature(path), "") for path in unjoined]
    with copies.opened(other) as copy, archive.originals.arriving(set().union(*map(files_in, copy.histories))):
        joined = Joined(whole=copy.whole)
        if lost := {name for rows in copy.histories for name in copy.bring_files(archive.originals, rows)}:
            joined.notices.append(Notice("lost_photos", (str(len(lost)),)))
        with archive.transaction(write=True) as store:
            for rows in copy.histories:
                _join_rows(store, rows, joined)
            store.state(*signatures)
            joined.changed -= joined.added
            sheets = summary.read(store, sorted(joined.added | joined.changed))
            joined.asking = {sheet.id for sheet in sheets if sheet.questions or sheet.duplicate_of}
    return joined
