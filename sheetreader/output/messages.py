"""Findings and rules in words."""

from collections.abc import Iterable
from typing import Any

from sheetreader.model.sheet import HABITS, RULE_CHOICES, Deal, Finding, Game, Sheet
from sheetreader.texts import Language, say


def player(sheet: Sheet, index: int, lang: Language, row: int | None = None) -> str:
    return sheet.players_at(row)[index] or say(f"word.player_{index + 1}", lang)


def score(pair: Iterable[object]) -> str:
    return ":".join(map(str, pair))


def place(sheet: Sheet, address: str, lang: Language) -> str:
    """A cell's column and owner, such as "oczka, Dziadek"."""
    _, column, owner = address.split(".")
    return f"{say(f'word.{column}', lang)}, {player(sheet, int(owner) - 1, lang)}"


def shown(text: str, lang: Language) -> str:
    return text or say("word.nothing", lang)


def rule_value(rule: str, value: object, lang: Language) -> str:
    if rule == "meld_needs_trick" and value is not None:
        return say("word.after_trick" if value else "word.at_once", lang)
    return (
        say({True: "word.yes", False: "word.no", None: "word.unknown"}[value], lang)
        if value is None or isinstance(value, bool)
        else str(value)
    )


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
    closer = "" if deal.closed_by is None else f" ({player(sheet, deal.closed_by, lang)})"
    return " ".join(filter(None, (deal.trump and say(f"word.{deal.trump}", lang), f"Z{closer}" * deal.closed)))


def game_line(sheet: Sheet, number: int, game: Game, lang: Language) -> str:
    result = (
        say("report.unfinished", lang)
        if game.winner is None
        else say("report.winner", lang, name=player(sheet, game.winner, lang))
    )
    return say(
        "report.game", lang, number=number, first=game.rows[0], last=game.rows[-1], score=score(game.pkt), result=result
    )


def _points_wrong(sheet: Sheet, details: dict[str, Any], lang: Language) -> str:
    values = {"written": score(details["written"]), "penalty": details.get("penalty")}
    if "winner" in details:
        winner, counts = details["winner"], details["counts"]
        values |= {"winner": player(sheet, winner, lang), "loser": player(sheet, 1 - winner, lang)}
        values |= {"high": counts[winner], "low": counts[1 - winner], "expected": score(details["expected"])}
    return say(f"points.{details['why']}", lang, counts=score(details.get("counts", ())), **values)


def _body(sheet: Sheet, finding: Finding, lang: Language) -> str:
    kind, details = finding.kind, finding.details
    values = dict(details)
    if "player" in details:
        values["name"] = player(sheet, details["player"], lang)
    match kind:
        case "pkt_wrong":
            return _points_wrong(sheet, details, lang)
        case "sum_wrong":
            values |= {"list": " + ".join(map(str, details["parts"])), "sum": sum(details["parts"])}
        case "oczka_impossible":
            values |= {"list": " + ".join(map(str, details["oczka"])), "sum": sum(details["oczka"])}
            kind += "_bonus" * details["bonus"]
        case "meld_impossible":
            values["list"] = ", ".join(map(str, details["melds"]))
        case "razem_wrong" | "unsure_razem":
            values = {
                key: " : ".join("/".join(map(str, side)) or "-" for side in details[key]) for key in ("written", "due")
            }
        case "result_by_rules":
            values["games"] = ", ".join(map(score, details["games"]))
        case "habit" | "unsure_rule":
            values["rule"] = say(f"rule.{details.get('habit') or details['rule']}", lang)
        case "unknown_habit":
            values["rows"] = ", ".join(map(str, details["rows"]))
        case "unsure_cell" | "hidden":
            texts = [shown(text, lang) for text in details["texts"]]
            values = {"place": place(sheet, finding.cell or "", lang), "texts": say("word.or", lang).join(texts)}
            if kind == "unsure_cell" and details["fits"] is not None:
                kind, values["fits"] = "unsure_cell_fits", shown(details["fits"], lang)
    return say(f"finding.{kind}", lang, **values)


def message(sheet: Sheet, finding: Finding, lang: Language) -> str:
    body = _body(sheet, finding, lang)
    if finding.row:
        return f"{say('word.row', lang)} {finding.row}: {body}"
    return f"{say('word.razem', lang)}: {body}" if (finding.cell or "").startswith("razem") else body


def verdict(sheet: Sheet, lang: Language) -> str:
    return say(f"verdict.{sheet.verdict}", lang)


def verdict_lines(sheet: Sheet, lang: Language) -> list[str]:
    """What belongs under the verdict: whether the result is certain, and what was and was not checked."""
    return [message(sheet, gap, lang) for gap in sheet.gaps]
