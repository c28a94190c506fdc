"""Games that go on from one sheet to another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from sheetreader.archive import summary
from sheetreader.archive.register import Register
from sheetreader.archive.summary import Counting, Play, Summary
from sheetreader.errors import ArchiveError, InputError
from sheetreader.model.sheet import Players, Score, Settings
from sheetreader.output.day_words import day_in_figures
from sheetreader.storage.store import Store
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive
    from sheetreader.archive.derive import StoredSheet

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

    def lines(self, sheet: int, lang: Language) -> list[str]:
        """For the terminal."""
        lines = [
            f"{say(key, lang, id=link.sheet.id)}. {say('links.score', lang)} {link.score[0]}:{link.score[1]}."
            for key, link in (("links.from", self.earlier), ("links.to", self.later))
            if link
        ]
        if self.suggested:
            lines.append(say("links.hint", lang, id=sheet, other=self.suggested.sheet.id))
        return lines


@dataclass(frozen=True)
class WholeGame:
    """A game with all its deals, on however many sheets."""

    sheets: tuple[Summary, ...]
    number: int  # among the games of its last sheet, from 1
    last: Play
    deals: int
    start: Score  # what it brought from before its first sheet


def _swapped(mine: Sequence[str | None], theirs: Players) -> bool:
    left, right = mine
    return (left is not None and left == theirs[1]) or (right is not None and right == theirs[0])


def _may_be(mine: Sequence[str | None], theirs: Players) -> bool:
    """Whether two pairs are one, as far as their names are known."""
    facing = theirs[::-1] if _swapped(mine, theirs) else theirs
    return all(a is None or b is None or a == b for a, b in zip(mine, facing, strict=True))


def _as_seen_by(players: Sequence[str | None], theirs: Players, score: Sequence[int]) -> Score:
    """The players may have changed sides between the sheets."""
    return (score[1], score[0]) if _swapped(players, theirs) else (score[0], score[1])


def _brought(players: Sequence[str | None], earlier: Summary | None, counting: Counting = "written") -> Score:
    play = earlier and earlier.unfinished(counting)
    return _as_seen_by(players, play.players, play.score) if play else (0, 0)


def carried(store: Store, settings: Settings, players: Players, earlier: int) -> Settings:
    """The settings of a sheet that continues the `earlier` one."""
    before = next(iter(summary.read(store, [earlier])), None)
    people = Register.of(store).pair(players)
    return replace(
        settings,
        start=_brought(people, before, "written"),
        start_by_rules=_brought(people, before, "rules"),
        start_given=True,
    )


def _leads_to(sheet: int, start: int, continues: dict[int, int | None]) -> bool:
    seen: set[int] = set()
    at: int | None = start
    while at is not None and at != sheet and at not in seen:
        seen.add(at)
        at = continues.get(at)
    return at == sheet


def refuse_misfit(store: Store, stored: "StoredSheet", earlier: int) -> None:
    """Raise an error that says why `stored` cannot continue the `earlier` sheet, if it cannot."""
    listed = store.listed()
    if all(each.id != earlier or each.removed for each in listed):
        raise ArchiveError("no_sheet", {"id": earlier})
    if _leads_to(stored.id, earlier, {each.id: each.continues for each in listed}):
        raise InputError("circular")
    (before,) = summary.read(store, [earlier])
    play, players = before.unfinished(), Register.of(store).pair(stored.sheet.players)
    theirs = play.players if play else before.pairs[-1]
    if not _may_be(players, theirs):
        raise InputError("link_strangers", {"id": earlier, "players": " - ".join(name or "?" for name in theirs)})
    if play is None:
        raise InputError("link_finished", {"id": earlier})
    if before.duplicate_of:
        raise InputError("link_unsettled", {"id": earlier})
    for each in listed:
        if each.continues == earlier and each.id != stored.id and not each.removed:
            raise InputError("link_taken", {"id": earlier, "other": each.id})


def _is_before(other: Summary, sheet: Summary) -> bool:
    if other.date and sheet.date and other.date != sheet.date:
        return other.date < sheet.date
    return other.id < sheet.id


def _offers(sheet: Summary, sheets: Sequence[Summary]) -> list[Link]:
    continues = {each.id: each.continues for each in sheets}
    taken = {each.continues for each in sheets if each.id != sheet.id}
    found = []
    for other in reversed(sheets):
        if other.id in taken or other.duplicate_of or not any(_may_be(sheet.players, pair) for pair in other.pairs):
            continue
        play = other.unfinished()
        if play and _may_be(sheet.players, play.players) and not _leads_to(sheet.id, other.id, continues):
            found.append(Link(other, _as_seen_by(sheet.players, play.players, play.score)))
    return sorted(found, key=lambda link: not _is_before(link.sheet, sheet))


def _suggested(sheet: Summary, sheets: Sequence[Summary], offers: Iterable[Link]) -> Link | None:
    """A game is taken up on the pair's next sheet or never, so only their last sheet before this one counts."""
    if None in sheet.players:
        return None
    pair = set(sheet.players)
    theirs = [each for each in sheets if _is_before(each, sheet) and any(set(p) == pair for p in each.pairs)]
    last = max(theirs, key=lambda each: (each.date or sheet.date or "9999", each.id), default=None)
    return next((link for link in offers if link.sheet is last and any(link.score)), None)


def of(archive: "Archive", stored: "StoredSheet") -> Links:
    sheets = archive.sheets()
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
        later=Link(after, _brought(sheet.pairs[-1], sheet)) if after else None,
        offers=offers[:MOST_OFFERS],
        suggested=None if settled else _suggested(sheet, sheets, offers),
    )


def label(link: Link, lang: Language) -> str:
    """Such as "Kartka 3 · 14.03.2026 · Dziadek 4 : 2 Zosia", by that sheet's own sides."""
    parts = [f"{say('word.sheet', lang)} {link.sheet.id}", day_in_figures(link.sheet.date, lang)]
    if play := link.sheet.unfinished():
        parts.append(f"{play.players[0] or '?'} {play.score[0]} : {play.score[1]} {play.players[1] or '?'}")
    return " · ".join(filter(None, parts))


def answers(archive: "Archive", stored: "StoredSheet", lang: Language) -> tuple[tuple[str, str], ...]:
    """What the address `continues` may take, and how it reads."""
    offers = [(str(link.sheet.id), label(link, lang)) for link in of(archive, stored).offers]
    return (*offers, ("", say("links.none", lang)))


def _successors(sheets: Sequence[Summary], counting: Counting) -> dict[int, Summary]:
    """The sheet on which each sheet's last game goes on, with the same players and from the same score."""
    by_id, found = {sheet.id: sheet for sheet in sheets}, dict[int, Summary]()
    for sheet in sheets:
        earlier, plays = by_id.get(sheet.continues or 0), sheet.plays(counting)
        if earlier and plays and (left := earlier.unfinished(counting)):
            first = plays[0]
            if first.players in (left.players, left.players[::-1]) and first.start == _brought(
                first.players, earlier, counting
            ):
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
                start = _as_seen_by(play.players, part.players, part.start)
                game = replace(game, sheets=(earlier, *game.sheets), deals=game.deals + part.deals, start=start)
                is_first = len(earlier.plays(counting)) == 1
            yield game
