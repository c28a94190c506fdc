"""Findings and rules in words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sheetreader.model import facts
from sheetreader.model.address import CellAddress, RowAddress, parse_address
from sheetreader.model.notation import Entry, parse
from sheetreader.model.sheet import HABITS, RULE_CHOICES, Deal, Finding, Game, Sheet, Totals
from sheetreader.texts import Language, say


def player(sheet: Sheet, index: int, lang: Language, row: int | None = None) -> str:
    return sheet.players_at(row)[index] or say(f"word.player_{index + 1}", lang)


def score(pair: Iterable[object]) -> str:
    return ":".join(map(str, pair))


def place(sheet: Sheet, address: CellAddress | str, lang: Language) -> str:
    """A cell's column and owner, such as "oczka, Dziadek"."""
    cell = parse_address(address) if isinstance(address, str) else address
    assert isinstance(cell, CellAddress)
    return f"{say(f'word.{cell.column.role}', lang)}, {player(sheet, cell.column.player, lang, cell.row)}"


def shown(text: str, lang: Language) -> str:
    return text or say("word.nothing", lang)


def rule_value(rule: str, value: object, lang: Language) -> str:
    if rule == "meld_needs_trick" and value is not None:
        return say("word.after_trick" if value else "word.at_once", lang)
    if value is None:
        return say("word.unknown", lang)
    return say("word.yes" if value else "word.no", lang) if isinstance(value, bool) else str(value)


def applied_rules(sheet: Sheet, lang: Language) -> list[str]:
    """Each rule that the sheet was checked under, and where it came from."""
    values = {rule: getattr(sheet.house_rules, rule) for rule in (*RULE_CHOICES, *HABITS)}
    return [
        f"{say(f'rule.{rule}', lang)}: {rule_value(rule, value, lang)} "
        f"({say(f'source.{sheet.rule_sources[rule]}', lang)})"
        for rule, value in values.items()
        if value is not None and rule in sheet.rule_sources
    ]


def note(sheet: Sheet, deal: Deal, lang: Language) -> str:
    """What stands in a row's notes or, if it is no deal, what it is."""
    if deal.kind != "deal":
        return say(f"row_is.{deal.kind}", lang)
    words = [say(f"word.{deal.trump}", lang)] if deal.trump else []
    if deal.closed:
        words.append("Z" if deal.closed_by is None else f"Z ({player(sheet, deal.closed_by, lang, deal.row)})")
    return " ".join(words)


def game_line(sheet: Sheet, number: int, game: Game, lang: Language) -> str:
    first, last = game.rows[0], game.rows[-1]
    result = say("report.unfinished", lang)
    if game.winner is not None:
        result = say("report.winner", lang, name=player(sheet, game.winner, lang, first))
    if game.players:
        left, right = (player(sheet, side, lang, first) for side in (0, 1))
        result += say("report.between", lang, left=left, right=right)
    return say("report.game", lang, number=number, first=first, last=last, score=score(game.pkt), result=result)


def rows_text(rows: Sequence[int]) -> str:
    """Such as "1-4, 7, 9"."""
    runs: list[list[int]] = []
    for row in rows:
        if runs and runs[-1][-1] == row - 1:
            runs[-1].append(row)
        else:
            runs.append([row])
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def _plural(number: int) -> str:
    """Which of the three Polish forms goes with a number."""
    if number == 1:
        return "one"
    return "few" if number % 10 in (2, 3, 4) and number % 100 not in (12, 13, 14) else "many"


def _count(count: facts.Count, lang: Language) -> str:
    """Such as "59 + 20 z meldunku = 79 oczek": the sum begins with the number that stands in the cell."""
    total = say(f"count.{_plural(count.total)}", lang, number=count.total)
    added = [say(f"count.{key}", lang, number=n) for key, n in (("meld", count.meld), ("bonus", count.bonus)) if n]
    return f"{' + '.join((str(count.oczka), *added))} = {total}" if added else total


def totals(sides: Totals) -> str:
    """Games as people say them, "7:3, 2:7", where both sides have as many numbers."""
    left, right = sides
    if len(left) == len(right):
        return ", ".join(map(score, zip(left, right, strict=True)))
    return " : ".join("/".join(map(str, side)) or "-" for side in sides)


def _points(sheet: Sheet, finding: Finding, fact: facts.Points, lang: Language) -> str:
    winner = int(fact.expected is not None and fact.expected[1] > 0)
    return say(
        f"points.{fact.why}" if finding.kind == "pkt_wrong" else f"finding.{finding.kind}",
        lang,
        written=score(fact.written),
        expected=score(fact.expected or ()),
        winner=player(sheet, winner, lang, finding.row),
        loser=player(sheet, 1 - winner, lang, finding.row),
        high=_count(fact.held[winner], lang),
        low=_count(fact.held[1 - winner], lang),
        penalty=fact.penalty and say(f"count.points_{_plural(fact.penalty)}", lang, number=fact.penalty),
    )


def labels_of(fact: facts.Readings, lang: Language) -> dict[str, str]:
    """What each reading is called: its text, the one number in question, or whether it has that number."""
    if fact.marked is None:
        return {text: shown(text, lang) for text in fact.texts}
    lists = {text: (parse(text) or Entry()).parts for text in fact.texts}
    lengths = {len(parts) for parts in lists.values()}
    if len(lengths) == 1:
        return {text: str(parts[fact.marked]) for text, parts in lists.items()}
    return {text: say("word.yes" if len(parts) == max(lengths) else "word.no", lang) for text, parts in lists.items()}


class InAList(NamedTuple):
    """A list of numbers, one of which is asked about."""

    before: str
    asked: str
    after: str
    is_extra: bool  # the question is whether it is there at all


def in_a_list(address: CellAddress, fact: facts.Readings) -> InAList | None:
    if (marked := fact.marked) is None:
        return None
    first, second = (list(map(str, (parse(text) or Entry()).parts)) for text in fact.texts)
    longer, sign = max(first, second, key=len), ", " if address.column.role == "pkt" else " + "
    before, after = sign.join([*longer[:marked], ""]), sign.join(["", *longer[marked + 1 :]])
    return InAList(before, longer[marked], after, is_extra=len(first) != len(second))


def _readings(sheet: Sheet, address: CellAddress, fact: facts.Readings, lang: Language) -> str:
    labels, listed = labels_of(fact, lang), ""
    first, second = labels[fact.texts[0]], labels[fact.texts[-1]]
    if len(fact.texts) == 1:
        key = "unsure_one" if fact.texts[0] else "unsure_empty"
    elif in_list := in_a_list(address, fact):
        key = "unsure_extra" if in_list.is_extra else "unsure_in_list"
        listed = f"{in_list.before}[{in_list.asked}]{in_list.after}"
    elif "" in fact.texts:
        key, first = "unsure_or_empty", max(fact.texts)
    else:
        key = "unsure_cell"
    return say(f"finding.{key}", lang, place=place(sheet, address, lang), first=first, second=second, list=listed)


def _unsure_kind(fact: facts.UnsureKind, lang: Language) -> str:
    left, right = fact.names
    if fact.supposed == "players" and left and right:
        return say("unsure_kind.named", lang, left=left, right=right)
    return say(f"unsure_kind.{fact.sign if fact.supposed == 'ignore' else fact.supposed}", lang, game=fact.game)


def _body(sheet: Sheet, finding: Finding, lang: Language) -> str:
    key, values = f"finding.{finding.kind}", dict(finding.details)
    if isinstance(finding.address, CellAddress):
        values["place"] = place(sheet, finding.address, lang)
        values["name"] = player(sheet, finding.address.column.player, lang, finding.row)
    match finding.fact:
        case facts.Points() as points:
            return _points(sheet, finding, points, lang)
        case facts.Readings() as readings if finding.kind == "unsure_cell":
            assert isinstance(finding.address, CellAddress)
            return _readings(sheet, finding.address, readings, lang)
        case facts.UnsureKind() as unsure:
            return _unsure_kind(unsure, lang)
        case facts.WrongSum(parts=parts):
            values |= {"list": " + ".join(map(str, parts)), "sum": sum(parts)}
        case facts.TooManyOczka(oczka, bonus):
            values |= {"list": " + ".join(map(str, oczka)), "sum": sum(oczka)}
            key += "_bonus" if bonus else ""
        case facts.OddMelds(melds):
            values["list"] = ", ".join(map(str, melds))
            key += "_size" if any(meld % 20 for meld in melds) else ""
        case facts.WrongTotal(written, due, start):
            values |= {"written": totals(written), "due": totals(due), "start": score(start or ())}
        case facts.Results(games):
            values["games"] = ", ".join(map(score, games))
        case facts.Rule(rule) | facts.Habit(rule):
            values |= {"rule": say(f"rule.{rule}", lang), "length": sheet.house_rules.game_to}
        case facts.FailingRows(rows):
            values["rows"] = rows_text(rows)
    return say(key, lang, **values)


def message(sheet: Sheet, finding: Finding, lang: Language) -> str:
    """A finding as sentences, after the row that it is about."""
    if finding.rows:
        return f"{say('word.rows', lang)} {rows_text(finding.rows)}: {say(f'repeated.{finding.kind}', lang)}"
    body = _body(sheet, finding, lang)
    if finding.put_right:
        body += f" {say('finding.put_right', lang)}"
    elif finding.severity == "mistake" and isinstance(finding.fact, facts.WrongTotal) and finding.fact.start:
        body += f" {say('finding.way_out', lang, start=score(finding.fact.start))}"
    row = finding.row
    is_unsure = isinstance(finding.fact, facts.Readings | facts.UnsureKind)
    if is_unsure and isinstance(finding.address, CellAddress | RowAddress):
        row = finding.address.row  # which differs where a deal goes on in the row below
    if row:
        return f"{say('word.row', lang)} {row}: {body}"
    about_razem = isinstance(finding.address, CellAddress) or isinstance(finding.fact, facts.WrongTotal)
    return f"{say('word.razem', lang)}: {body}" if about_razem else body


def verdict(sheet: Sheet, lang: Language) -> str:
    return say(f"verdict.{sheet.verdict}", lang)


def verdict_lines(sheet: Sheet, lang: Language) -> list[str]:
    """What belongs under the verdict: whether the result is certain, and what was and was not checked."""
    lines = []
    if sheet.games and (sheet.questions or sheet.minor_doubts):
        lines.append(say("verdict.certain" if sheet.certain else "verdict.uncertain", lang))
    if sheet.verdict == "partial":
        skipped = {row for gap in sheet.gaps for row in gap.rows}
        checked = [deal.row for deal in sheet.deals if deal.row not in skipped]
        if checked and all(gap.kind != "blurred" for gap in sheet.gaps):
            lines.append(say("verdict.checked", lang, rows=rows_text(checked)))
    open_doubts = {finding.kind for finding in sheet.findings if finding.severity == "doubt"}
    for gap in sheet.gaps:
        if gap.kind not in open_doubts:
            lines.append(say(f"gap.{gap.kind}", lang, rows=rows_text(gap.rows)))
    return lines
