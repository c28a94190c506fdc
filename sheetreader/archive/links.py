"""Whether a sheet can go on with another's unfinished game, and the score that it then brings."""

from collections.abc import Sequence
from dataclasses import replace

from sheetreader.archive import summary
from sheetreader.archive.records import Counting, StoredSheet, Summary
from sheetreader.archive.register import Register
from sheetreader.errors import ArchiveError, InputError
from sheetreader.model.sheet import Players, Score, Settings
from sheetreader.storage.store import Store


def _swapped(mine: Sequence[str | None], theirs: Players) -> bool:
    left, right = mine
    return (left is not None and left == theirs[1]) or (right is not None and right == theirs[0])


def may_be(mine: Sequence[str | None], theirs: Players) -> bool:
    """Whether two pairs are one, as far as their names are known."""
    facing = theirs[::-1] if _swapped(mine, theirs) else theirs
    return all(a is None or b is None or a == b for a, b in zip(mine, facing, strict=True))


def as_seen_by(players: Sequence[str | None], theirs: Players, score: Sequence[int]) -> Score:
    """The players may have changed sides between the sheets."""
    return (score[1], score[0]) if _swapped(players, theirs) else (score[0], score[1])


def brought(players: Sequence[str | None], earlier: Summary | None, counting: Counting = "written") -> Score:
    play = earlier and earlier.unfinished(counting)
    return as_seen_by(players, play.players, play.score) if play else (0, 0)


def carried(store: Store, settings: Settings, players: Players, earlier: int) -> Settings:
    """The settings of a sheet that continues the `earlier` one."""
    before = next(iter(summary.read(store, [earlier])), None)
    people = Register.of(store).pair(players)
    return replace(
        settings,
        start=brought(people, before, "written"),
        start_by_rules=brought(people, before, "rules"),
        start_given=True,
    )


def leads_to(sheet: int, start: int, continues: dict[int, int | None]) -> bool:
    seen: set[int] = set()
    at: int | None = start
    while at is not None and at != sheet and at not in seen:
        seen.add(at)
        at = continues.get(at)
    return at == sheet


def refuse_misfit(store: Store, stored: StoredSheet, earlier: int) -> None:
    """Raise an error that says why `stored` cannot continue the `earlier` sheet, if it cannot."""
    listed = store.listed()
    if all(each.id != earlier or each.removed for each in listed):
        raise ArchiveError("no_sheet", {"id": earlier})
    if leads_to(stored.id, earlier, {each.id: each.continues for each in listed}):
        raise InputError("circular")
    (before,) = summary.read(store, [earlier])
    play, players = before.unfinished(), Register.of(store).pair(stored.sheet.players)
    theirs = play.players if play else before.pairs[-1]
    if not may_be(players, theirs):
        raise InputError("link_strangers", {"id": earlier, "players": " - ".join(name or "?" for name in theirs)})
    if play is None:
        raise InputError("link_finished", {"id": earlier})
    if before.duplicate_of:
        raise InputError("link_unsettled", {"id": earlier})
    for each in listed:
        if each.continues == earlier and each.id != stored.id and not each.removed:
            raise InputError("link_taken", {"id": earlier, "other": each.id})
