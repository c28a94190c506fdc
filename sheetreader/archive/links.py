"""Whether a sheet goes on with another's unfinished game, and the score that it then brings.

`continues` is a claim. It holds only while it fits, so no later change to either sheet, however it comes about, can
leave a game that is continued twice, by other players, or in a circle. A claim that has lapsed is a question.
"""

from collections.abc import Sequence
from dataclasses import replace

from sheetreader.archive import summary
from sheetreader.archive.records import Counting, LinkClaim, Misfit, Summary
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


def carried(settings: Settings, people: Players, earlier: Summary) -> Settings:
    """The settings of a sheet that continues the `earlier` one."""
    return replace(settings, start=brought(people, earlier), start_by_rules=brought(people, earlier, "rules"))


def circle(store: Store, sheet: int, earlier: int | None) -> list[int]:
    """The other sheets whose claims lead from `earlier` back to this one, if they do."""
    passed: dict[int, None] = {}
    at = earlier if store.continuing(sheet) else None
    while at is not None and at != sheet and at not in passed:
        passed[at] = None
        at = next((each.continues for each in store.listed([at]) if not each.removed), None)
    return list(passed) if at == sheet else []


def _is_newer(other: Summary, claim: LinkClaim) -> bool:
    return (other.claimed, other.id) > (claim.made, claim.sheet)


def misfit(store: Store, claim: LinkClaim, people: Players, earlier: Summary | None) -> Misfit | None:
    """Why a claim does not hold. Of claims that exclude each other, the oldest gives way."""
    about: dict[str, object] = {"id": claim.earlier}
    if earlier is None:
        return Misfit("no_sheet", about)
    others = summary.read(store, circle(store, claim.sheet, claim.earlier))
    if others and all(_is_newer(other, claim) for other in others):
        return Misfit("circular", about)
    play = earlier.unfinished()
    theirs = play.players if play else earlier.pairs[-1]
    if not may_be(people, theirs):
        return Misfit("link_strangers", about | {"players": " - ".join(name or "?" for name in theirs)})
    if play is None:
        return Misfit("link_finished", about)
    if earlier.duplicate_of:
        return Misfit("link_unsettled", about)
    return None


def taken(store: Store, claim: LinkClaim) -> Misfit | None:
    """For a claim that fits in itself: whether another sheet has the better one to that game."""
    for rival in summary.read(store, store.continuing(claim.earlier)):
        fits = rival.lapse in (None, "link_taken") and not rival.duplicate_of
        if rival.id != claim.sheet and fits and _is_newer(rival, claim):
            return Misfit("link_taken", {"id": claim.earlier, "other": rival.id})
    return None
