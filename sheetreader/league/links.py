"""Games that go on from one sheet to another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sheetreader.archive import summary
from sheetreader.archive.links import as_seen_by, brought, may_be
from sheetreader.archive.records import Counting, Play, StoredSheet, Summary
from sheetreader.model.sheet import Score
from sheetreader.storage.store import Store

MOST_OFFERS = 8


@dataclass(frozen=True)
class Link:
    """Another sheet, and the score that passes between it and this one, by this one's sides."""

    sheet: Summary
    score: Score

    def record(self) -> dict[str, Any]:
        return {"id": self.sheet.id, "date": self.sheet.date, "score": self.score}


@dataclass(frozen=True)
class Links:
    earlier: Link | None  # the sheet that this one continues
    later: Link | None  # the sheet that continues this one
    offers: list[Link]  # the same pair's unfinished games, the likeliest first
    suggested: Link | None  # the one to ask about, while nobody has said how this sheet's first game began

    def record(self) -> dict[str, Any]:
        named = {"continues": self.earlier, "continued_on": self.later, "suggested": self.suggested}
        offers = [offer.record() for offer in self.offers]
        return {**{key: link and link.record() for key, link in named.items()}, "offers": offers}


@dataclass(frozen=True)
class WholeGame:
    """A game with all its deals, on however many sheets."""

    sheets: tuple[Summary, ...]
    number: int  # among the games of its last sheet, from 1
    last: Play
    deals: int
    start: Score  # what it brought from before its first sheet


def _leads_to(sheet: int, start: int | None, continues: dict[int, int | None]) -> bool:
    while start is not None and start != sheet:
        start = continues.get(start)
    return start == sheet


def _is_before(other: Summary, sheet: Summary) -> bool:
    if other.date and sheet.date and other.date != sheet.date:
        return other.date < sheet.date
    return other.id < sheet.id


def _offers(sheet: Summary, sheets: Sequence[Summary]) -> list[Link]:
    continues = {each.id: each.continues for each in sheets}
    taken = {each.continues for each in sheets if each.id != sheet.id}
    found = []
    for other in reversed(sheets):
        if other.id in taken or other.duplicate_of or not any(may_be(sheet.players, pair) for pair in other.pairs):
            continue
        play = other.unfinished() if other.game_to == sheet.game_to else None
        if play and may_be(sheet.players, play.players) and not _leads_to(sheet.id, other.id, continues):
            found.append(Link(other, as_seen_by(sheet.players, play.players, play.score)))
    return sorted(found, key=lambda link: not _is_before(link.sheet, sheet))


def _suggested(sheet: Summary, sheets: Sequence[Summary], offers: Iterable[Link]) -> Link | None:
    """A game is taken up on the pair's next sheet or never, so only their last sheet before this one counts."""
    if None in sheet.players:
        return None
    pair = set(sheet.players)
    theirs = [each for each in sheets if _is_before(each, sheet) and any(set(p) == pair for p in each.pairs)]
    last = max(theirs, key=lambda each: (each.date or sheet.date or "9999", each.id), default=None)
    return next((link for link in offers if link.sheet is last and any(link.score)), None)


def of(store: Store, stored: StoredSheet) -> Links:
    sheets = summary.read(store)
    by_id = {each.id: each for each in sheets}
    if stored.id not in by_id:
        return Links(None, None, [], None)
    sheet = by_id[stored.id]
    before = by_id.get(sheet.continues or 0)
    after = next((each for each in sheets if each.continues == sheet.id), None)
    offers = _offers(sheet, sheets)
    settled = "continues" in stored.said or "start" in stored.said
    return Links(
        earlier=Link(before, stored.sheet.start) if before else None,
        later=Link(after, brought(sheet.pairs[-1], sheet)) if after else None,
        offers=offers[:MOST_OFFERS],
        suggested=None if settled else _suggested(sheet, sheets, offers),
    )


def _successors(sheets: Sequence[Summary], counting: Counting) -> dict[int, Summary]:
    """The sheet on which each sheet's last game goes on, with the same players and from the same score."""
    by_id, found = {sheet.id: sheet for sheet in sheets}, dict[int, Summary]()
    for sheet in sheets:
        earlier, plays = by_id.get(sheet.continues or 0), sheet.plays(counting)
        if earlier and plays and (left := earlier.unfinished(counting)):
            first = plays[0]
            is_same_pair = first.players in (left.players, left.players[::-1])
            if is_same_pair and first.start == brought(first.players, earlier, counting):
                found.setdefault(earlier.id, sheet)
    return found


def whole_games(sheets: Sequence[Summary], counting: Counting) -> Iterator[WholeGame]:
    """The games of these sheets. One that runs over several of them comes once, with the sheet where it ends."""
    successors = _successors(sheets, counting)
    predecessors = {successors[sheet.id].id: sheet for sheet in sheets if sheet.id in successors}
    for sheet in sheets:
        plays = sheet.plays(counting)
        for number, play in enumerate(plays, 1):
            if number == len(plays) and sheet.id in successors:
                continue
            game, is_first = WholeGame((sheet,), number, play, play.deals, play.start), number == 1
            while is_first and (earlier := predecessors.get(game.sheets[0].id)):
                part = earlier.plays(counting)[-1]
                start = as_seen_by(play.players, part.players, part.start)
                game = replace(game, sheets=(earlier, *game.sheets), deals=game.deals + part.deals, start=start)
                is_first = len(earlier.plays(counting)) == 1
            yield game
