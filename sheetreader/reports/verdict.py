"""A checked sheet as its players are shown it: the score first, then a card for each mistake."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise, zip_longest
from typing import Literal

from sheetreader.model import facts
from sheetreader.model.sheet import Finding, Game, Score, Sheet
from sheetreader.output import messages
from sheetreader.texts import Language, say

Names = tuple[str, str]


@dataclass(frozen=True)
class GameScore:
    names: Names
    score: Score | None  # by the rules; None for a game that only the paper has
    written: Score | None  # None for a game that the paper lacks
    winner: int | None


@dataclass(frozen=True)
class Scoreboard:
    names: Names
    games: list[GameScore]
    start: Score | None  # what the first game brought from an earlier sheet, and so includes
    total: GameScore | None  # of several games between one pair
    beside: Literal["written", "counted"] = "written"  # what the other score is, once some mistakes were put right

    @property
    def differs(self) -> bool:
        return any(game.score != game.written for game in self.games)


@dataclass(frozen=True)
class Mistake:
    """All that is wrong in one row, or in Razem."""

    row: int | None
    cell: str  # the address that is marked on the photo
    sentences: list[str]
    reasons: list[str]
    decision: str  # the address of what the players decide
    decided: str  # "yes" if they put it right, "no" if they left it, else ""
    can_be_put_right: bool
    start: Score | None  # a score from an earlier sheet that would make it right


def names_at(sheet: Sheet, row: int | None, lang: Language) -> Names:
    """A spelling that nobody has confirmed gets a question mark."""
    later = [takeover for takeover in sheet.takeovers if row and takeover.row <= row]
    spellings = later[-1].spellings if later else sheet.spellings
    left, right = (
        name or (spelling and f"{spelling}?") or say(f"word.player_{side}", lang)
        for side, name, spelling in zip((1, 2), sheet.players_at(row), spellings, strict=True)
    )
    return left, right


def _sum(scores: Sequence[Score]) -> Score:
    return sum(left for left, _ in scores), sum(right for _, right in scores)


def _carried(sheet: Sheet, first: Game) -> Score | None:
    here = _sum([deal.points_by_rules for deal in sheet.deals if deal.row in first.rows])
    start = first.pkt[0] - here[0], first.pkt[1] - here[1]
    return start if any(start) else None


def _is_amended(sheet: Sheet) -> bool:
    """Whether its games are no longer those of the paper."""
    return any(deal.put_right for deal in sheet.deals)


def scoreboard(sheet: Sheet, lang: Language) -> Scoreboard:
    games = []
    for due, written in zip_longest(sheet.games_by_rules, sheet.games):
        names = names_at(sheet, (due or written).rows[0], lang)
        score, winner = (due.pkt, due.winner) if due else (None, None)
        games.append(GameScore(names, score, written.pkt if written else None, winner))
    if not games:
        return Scoreboard(names_at(sheet, None, lang), [], None, None)
    total = None
    if len(games) > 1 and len({game.names for game in games}) == 1:
        sums = [_sum([game.pkt for game in each]) for each in (sheet.games_by_rules, sheet.games)]
        total = GameScore(games[0].names, sums[0], sums[1], None)
    start = _carried(sheet, sheet.games_by_rules[0])
    return Scoreboard(games[0].names, games, start, total, "counted" if _is_amended(sheet) else "written")


def _sentence(sheet: Sheet, finding: Finding, lang: Language) -> str:
    match finding.fact:
        case facts.Points(written=written, expected=(left, right)) if left or right:
            name = names_at(sheet, finding.row, lang)[right > left]
            points = say("count.points_one" if left + right == 1 else "count.points_few", lang, number=left + right)
            return say("mistake.points", lang, name=name, points=points, written=messages.score(written))
        case facts.Points(written=written):
            return say("mistake.odd_points", lang, written=messages.score(written))
        case facts.WrongSum(parts=parts, stated=stated):
            return say("mistake.sum", lang, sum=sum(parts), stated=stated)
        case facts.TooManyOczka(oczka=oczka):
            return say("mistake.oczka", lang, sum=sum(oczka))
        case facts.OddMelds():
            return say("mistake.melds", lang)
        case facts.WrongTotal(written=as_written, due=due):
            return say("mistake.total", lang, written=messages.totals(as_written), due=messages.totals(due))
    return messages.message(sheet, finding, lang)


def _step_by_step(numbers: Sequence[int]) -> list[str]:
    return [f"{before} + {after - before} = {after}" for before, after in pairwise(accumulate(numbers))]


def _added(numbers: Sequence[int]) -> str:
    return f"{' + '.join(map(str, numbers))} = {sum(numbers)}" if len(numbers) > 1 else str(sum(numbers))


def _pkt_added_up(sheet: Sheet, above: int | None, lang: Language) -> Iterator[str]:
    """Each player's pkt column as it is written: game by game, then the games together."""
    games = [game for game in sheet.games if above is None or game.rows[0] < above]
    for side, name in enumerate(names_at(sheet, above, lang)):
        sums = []
        for number, game in enumerate(games, 1):
            cells = [deal.pkt[side].value or 0 for deal in sheet.deals if deal.row in game.rows]
            points = list(filter(None, [sheet.start[side] if number == 1 else 0, *cells]))
            sums.append(sum(points))
            yield say("mistake.in_game", lang, name=name, number=number, sum=_added(points))
        if len(sums) > 1 and above is None:
            yield say("mistake.in_all", lang, name=name, sum=_added(sums))


def _reasons(sheet: Sheet, finding: Finding, lang: Language) -> list[str]:
    match finding.fact:
        case facts.WrongSum(parts=parts) if len(parts) > 1:
            return _step_by_step(parts)
        case facts.WrongTotal() if not (sheet.house_rules.running_pkt or _is_amended(sheet)):
            return list(_pkt_added_up(sheet, finding.row, lang))
    return [messages.message(sheet, finding, lang)]


def mistakes(sheet: Sheet, said: Mapping[str, str], lang: Language) -> list[Mistake]:
    """Those that were put right too."""
    found = [finding for finding in sheet.findings if finding.severity == "mistake" or finding.put_right]
    cards = []
    for row, group in groupby(sorted(found, key=lambda each: (each.row is None, each.row)), lambda each: each.row):
        findings, decision = list(group), f"{row or 'razem'}.put_right"
        totals = [finding.fact for finding in findings if isinstance(finding.fact, facts.WrongTotal)]
        is_left = said.get(decision) == "no"
        card = Mistake(
            row=row,
            cell=findings[0].cell or f"{row or 'razem'}.pkt.1",
            sentences=[_sentence(sheet, finding, lang) for finding in findings],
            reasons=[reason for finding in findings for reason in _reasons(sheet, finding, lang)],
            decision=decision,
            decided="yes" if any(finding.put_right for finding in findings) else "no" if is_left else "",
            can_be_put_right=any(finding.can_be_put_right for finding in findings),
            start=totals[0].start if totals else None,
        )
        cards.append(card)
    return cards
