"""The few figures of a sheet that lists and standings need, so that neither has to check it again."""

import json
from collections.abc import Sequence

from sheetreader.archive.records import Counting, Play, StoredSheet, Summary, Tally
from sheetreader.archive.register import Register
from sheetreader.errors import ArchiveError
from sheetreader.model.address import NameAddress
from sheetreader.model.sheet import Deal, Game, Score, Sheet
from sheetreader.storage.records import Listed
from sheetreader.storage.store import Store


def points_of(deal: Deal, counting: Counting) -> Score:
    return deal.points if counting == "written" else deal.points_by_rules


def games_of(sheet: Sheet, counting: Counting) -> tuple[Game, ...]:
    return sheet.games if counting == "written" else sheet.games_by_rules


def _tally(deals: Sequence[Deal], side: int, counting: Counting) -> Tally:
    points = [points_of(deal, counting) for deal in deals]
    closings = [score for deal, score in zip(deals, points, strict=True) if deal.closed_by == side]
    return Tally(
        deals_won=sum(score[side] > score[1 - side] for score in points),
        pkt=sum(score[side] for score in points),
        melds=sum(deal.meld[side].value or 0 for deal in deals),
        closed=len(closings),
        closed_failed=sum(score[side] < score[1 - side] for score in closings),
        closed_inferred=sum(deal.closed_by == side and deal.closer_inferred for deal in deals),
    )


def _plays(sheet: Sheet, counting: Counting) -> list[Play]:
    games, plays = games_of(sheet, counting), []
    for game in games:
        deals = [deal for deal in sheet.deals if deal.row in game.rows]
        goes_on = game is games[-1] and max(game.pkt) < sheet.house_rules.game_to
        tallies = [_tally(deals, side, counting) for side in (0, 1)]
        plays.append(Play(sheet.players_of(game), game.pkt, game.winner, goes_on, len(deals), tallies))
    return plays


def waiting_spellings(stored: StoredSheet) -> dict[str, str]:
    """The reader's guesses at the names that nobody has given, by their addresses."""
    sheet = stored.sheet
    places = [(None, sheet.players, sheet.spellings), *((t.row, t.players, t.spellings) for t in sheet.takeovers)]
    return {
        str(NameAddress(side, row)): spelling
        for row, players, spellings in places
        for side, spelling in enumerate(spellings)
        if spelling and players[side] is None and str(NameAddress(side, row)) not in stored.said
    }


def dumps(stored: StoredSheet) -> str:
    """Three lines: what lists need, the plays as written, and the plays by the rules if they differ."""
    sheet = stored.sheet
    written, rules = _plays(sheet, "written"), _plays(sheet, "rules")
    pairs = list(dict.fromkeys([sheet.players, *(play.players for play in (*written, *rules))]))
    season, claim = stored.entries.get("season"), stored.entries.get("continues")
    figures = {
        "date": stored.date,
        "season": season and [season.value, season.made],
        "game_to": sheet.house_rules.game_to,
        "claim": claim and [claim.made, stored.lapse],
        "photographed": stored.reading.taken,
        "pairs": pairs,
        "games": [game.pkt for game in sheet.games],
        "status": sheet.status,
        "verdict": sheet.verdict,
        "doubts": sum(finding.severity == "doubt" for finding in sheet.findings),
        "questions": len(sheet.questions),
        "spellings": waiting_spellings(stored),
    }

    def packed(plays: Sequence[Play]) -> str:
        return json.dumps([(pairs.index(players), *rest) for players, *rest in plays], separators=(",", ":"))

    return "\n".join([json.dumps(figures), packed(written), "" if rules == written else packed(rules)])


def loaded(listed: Listed, register: Register) -> Summary:
    head, written, by_rules = listed.summary.split("\n")
    figures = json.loads(head)
    pairs = [register.pair(pair) for pair in figures["pairs"]]
    claimed, lapse = figures["claim"] or ("", None)
    return Summary(
        id=listed.id,
        date=figures["date"],
        season=figures["season"] and register.season(register.renamed_since(*figures["season"])),
        photographed=figures["photographed"],
        players=list(pairs[0]),
        pairs=pairs,
        games=figures["games"],
        status=figures["status"],
        verdict=figures["verdict"],
        doubts=figures["doubts"],
        questions=figures["questions"],
        spellings=figures["spellings"],
        game_to=figures["game_to"],
        continues=None if lapse else listed.continues,
        claimed=claimed,
        lapse=lapse,
        duplicate_of=listed.duplicate_of,
        removed=listed.removed,
        packed=(written, by_rules),
    )


def read(store: Store, only: Sequence[int] | None = None, removed: bool | None = False) -> list[Summary]:
    """Summaries in the order of play, those without a day first: of the sheets that count, of the `removed` ones,
    or with None of both."""
    register = Register.of(store)
    try:
        found = [loaded(listed, register) for listed in store.listed(only) if removed in (None, listed.removed)]
    except (ValueError, KeyError) as error:
        raise ArchiveError("figures_damaged") from error
    return sorted(found, key=lambda sheet: (sheet.date or "", sheet.id))
