"""What a person is asked about a stored sheet."""

from collections.abc import Iterator
from dataclasses import dataclass

from sheetreader.archive.records import StoredSheet, Summary
from sheetreader.league import days
from sheetreader.model import facts, names
from sheetreader.model.address import (
    Address,
    CellAddress,
    NameAddress,
    RowAddress,
    RuleAddress,
    SeenAddress,
    SheetAddress,
    parse_address,
)
from sheetreader.model.notation import IN_PART, Entry, parse
from sheetreader.model.sheet import CHOICES, ROW_KINDS, Deal, Finding, Sheet, Takeover, urgency
from sheetreader.output import messages
from sheetreader.output.day_words import day_in_figures
from sheetreader.rules import corrections
from sheetreader.rules.game.deal import USUAL
from sheetreader.texts import Language, say

OFFERED = 2  # other readings of a doubtful cell
WITHOUT_A_GUESS = ("illegible", "crossed_out", "hidden")  # kinds of doubt

Answers = tuple[tuple[str, str], ...]  # what would be stored, and how it reads


@dataclass(frozen=True)
class OpenQuestion:
    address: str
    text: str
    answers: Answers
    decisive: bool = False  # whether the answer can change a score or a finding


def needs_a_look(sheet: Summary) -> bool:
    return bool(sheet.questions or sheet.duplicate_of or sheet.unnamed)


def label(sheet: Sheet, address: str, lang: Language) -> str:
    """What an address is called."""
    row = say("word.row", lang)
    match parse_address(address):
        case CellAddress(number) as cell:
            return f"{f'{row} {number}' if number else say('word.razem', lang)}: {messages.place(sheet, cell, lang)}"
        case RowAddress(number, fact):
            return f"{row} {number}: {say(f'ask.{fact}', lang)}"
        case NameAddress(player, number):
            side = say(f"word.player_{player + 1}", lang)
            return f"{row} {number}: {side}" if number else side
        case RuleAddress(rule):
            return say(f"rule.{rule}", lang)
        case SeenAddress():
            return say("ask.seen", lang)
        case SheetAddress("razem.put_right"):
            return f"{say('word.razem', lang)}: {say('ask.put_right', lang)}"
        case SheetAddress(about):
            return say(f"ask.{about}", lang)
    return address


def _pairs(sheet: Sheet) -> dict[int | None, Takeover]:
    """Each pair of players by the row of their names, which is None for the sheet's own."""
    return {None: Takeover(0, sheet.players, sheet.spellings), **{each.row: each for each in sheet.takeovers}}


def _closing(deal: Deal) -> str:
    if not deal.closed:
        return "no"
    return "yes" if deal.closed_by is None or deal.closer_inferred else str(deal.closed_by + 1)


def current(stored: StoredSheet, address: str) -> str:
    """What stands at an address now, spelt as a correction."""
    sheet = stored.sheet
    match parse_address(address):
        case CellAddress() if address in sheet.cells:
            return sheet.cells[address].text
        case NameAddress(player, row) if pair := _pairs(sheet).get(row):
            return pair.players[player] or pair.spellings[player] or ""
        case RuleAddress(rule):
            value = getattr(sheet.house_rules, rule)
            return "" if value is None else corrections.normalised(address, str(value))[1]
        case RowAddress(row, "new_game") if address not in stored.said:
            return "yes" if any(game.rows[0] == row for game in sheet.games[1:]) else "no"
        case RowAddress(row, "trump" | "closed" | "kind" as fact) if row <= len(sheet.rows):
            deal = sheet.rows[row - 1]
            return {"trump": deal.trump or "", "closed": _closing(deal), "kind": deal.kind}[fact]
        case SheetAddress("date"):
            return stored.said.get(address, sheet.day.text or "")
    return stored.said.get(address, "")


def _about_a_list(doubt: Finding | None) -> facts.Readings | None:
    fact = doubt.fact if doubt and doubt.kind == "unsure_cell" else None
    return fact if isinstance(fact, facts.Readings) and fact.marked is not None else None


def marked_number(doubt: Finding | None) -> int | None:
    """Only a number that the shown list has can be marked in it."""
    if (fact := _about_a_list(doubt)) is None:
        return None
    shown, other = (len((parse(text) or Entry()).parts) for text in fact.texts)
    return fact.marked if shown >= other else None


def as_answered(sheet: Sheet, address: str, text: str) -> str:
    """A list in which only the number that was asked about is typed anew says nothing of its other numbers."""
    marked, typed = marked_number(sheet.doubt_at(address)), parse(text)
    if marked is None or typed is None:
        return text
    cell = sheet.cells[address]
    others = [(parts[:marked], parts[marked + 1 :]) for parts in (cell.parts, typed.parts)]
    return text.strip() + IN_PART if others[0] == others[1] and cell.stated == typed.stated else text


def _cell_answers(sheet: Sheet, address: CellAddress, lang: Language) -> Answers:
    cell, doubt = sheet.cells.get(str(address)), sheet.doubt_at(address)
    if cell is None:
        return ()
    if readings := _about_a_list(doubt):
        return tuple((text + IN_PART, label) for text, label in messages.labels_of(readings, lang).items())
    in_a_deal = address.row is not None and sheet.rows[address.row - 1].kind != "total"
    read = (cell.text, *cell.alternatives[:OFFERED]) if cell.doubtful else (cell.text,)
    if doubt and doubt.kind in WITHOUT_A_GUESS:
        read = ()
    usual = USUAL.get(address.column.role, ()) if in_a_deal else ()
    by_meaning: dict[Entry, str] = {}  # nothing, a dash and 0 are one answer, and so are 20+20 and 40
    for text in (*read, *usual) or ("",):
        entry = parse(text) or Entry()
        by_meaning.setdefault(Entry((entry.value or 0,), entry.stated) if in_a_deal else entry, text)
    return tuple((text, messages.shown(text, lang)) for text in by_meaning.values())


def _kind_answers(sheet: Sheet, address: RowAddress, lang: Language) -> Answers:
    """What the question supposes comes first."""
    doubt = sheet.doubt_at(address)
    supposed = [doubt.fact.supposed] if doubt and isinstance(doubt.fact, facts.UnsureKind) else []
    kinds = [kind for kind in dict.fromkeys((*supposed, *ROW_KINDS)) if address.row > 1 or kind != "continued"]
    return tuple((kind, say(f"kind.{kind}", lang)) for kind in kinds)


def _start_answers(sheet: Sheet, lang: Language) -> Answers:
    """The start that would make the totals right, whether it is asked about or only the way out of a mistake."""
    starts = [each.fact.start for each in sheet.findings if isinstance(each.fact, facts.WrongTotal) and each.fact.start]
    if not starts:
        return ()
    left, right = starts[0]
    started = f"{left} {right}", say("ask.started", lang, start=messages.score(starts[0]))
    return started, ("0 0", say("ask.from_zero", lang))


def _version(address: str, text: str, lang: Language) -> str:
    if text and address == "continues":
        return f"{say('word.sheet', lang)} {text}"
    return messages.shown(day_in_figures(text, lang) if address == "date" else text, lang)


def answers(stored: StoredSheet, address: str, lang: Language) -> Answers:
    """What can be said at an address with one tap."""
    sheet, allowed = stored.sheet, corrections.choices(address)
    if address in stored.rivals and not allowed:
        return tuple((text, _version(address, text, lang)) for text in (stored.said[address], *stored.rivals[address]))
    match parse_address(address):
        case CellAddress() as cell:
            return _cell_answers(sheet, cell, lang)
        case RowAddress(_, "kind") as kind:
            return _kind_answers(sheet, kind, lang)
        case SheetAddress("razem.put_right"):
            return tuple((text, say(f"word.{text}", lang)) for text in allowed)
        case RowAddress(row, _):
            closers = {str(side + 1): f"Z: {messages.player(sheet, side, lang, row)}" for side in (0, 1)}
            return tuple((text, closers.get(text) or say(f"word.{text or 'nothing'}", lang)) for text in allowed)
        case RuleAddress(rule) if allowed:
            return tuple((t, messages.rule_value(rule, v, lang)) for t, v in zip(allowed, CHOICES[rule], strict=True))
        case SeenAddress("removed_elsewhere"):
            return (("yes", say("ask.stays", lang)),)
        case SeenAddress("unknown_habit"):
            return ("yes", say("ask.own_way", lang)), ("no", say("ask.check_anyway", lang))
        case SeenAddress(trouble) if trouble != "damaged_reading":
            return (("yes", say("ask.all_rows_seen" if trouble == "missing_row" else "ask.accept", lang)),)
        case NameAddress(player, number) if (pair := _pairs(sheet).get(number)) and (name := pair.spellings[player]):
            return ((name, name),)
        case SheetAddress("continues") if stored.lapse:
            return (("", say("links.none", lang)),)
        case SheetAddress("start"):
            return _start_answers(sheet, lang)
        case SheetAddress("date") if not current(stored, address):
            return tuple((day, day_in_figures(day, lang)) for day in sheet.day.guesses)
    return ()


def _about_names(stored: StoredSheet, lang: Language) -> Iterator[tuple[Address, str]]:
    """A name that is missing or unsure, and one that stands on both sides."""
    for row, pair in _pairs(stored.sheet).items():
        if row and stored.sheet.doubt_at(RowAddress(row, "kind")):
            continue
        for side, name in enumerate(pair.players):
            address, where = NameAddress(side, row), say(f"ask.side_{side + 1}", lang)
            who = say("ask.who_from" if row else "ask.who", lang, side=where, row=row)
            if name is None and str(address) not in stored.said:
                spelling = pair.spellings[side]
                yield address, say("ask.spelling", lang, who=who, name=spelling) if spelling else who
            elif side == 1 and name and names.key(name) == names.key(pair.players[0] or ""):
                yield address, say("ask.same_name", lang, who=who, name=name)


def open_questions(stored: StoredSheet, lang: Language) -> list[OpenQuestion]:
    """The doubts, those that can change the most first; then the names and the day, which change no score."""
    sheet = stored.sheet
    asked: dict[str, OpenQuestion] = {}
    for doubt in sorted((finding for finding in sheet.findings if finding.severity == "doubt"), key=urgency):
        if doubt.cell and doubt.cell not in asked:
            text, offered = messages.message(sheet, doubt, lang), answers(stored, doubt.cell, lang)
            asked[doubt.cell] = OpenQuestion(doubt.cell, text, offered, doubt.decisive)
    others = list(_about_names(stored, lang))
    if sheet.day.guesses and not sheet.day.text and "date" not in stored.said:
        others.append((SheetAddress("date"), say("ask.day", lang)))
    return [*asked.values(), *(OpenQuestion(str(a), text, answers(stored, str(a), lang)) for a, text in others)]


def day_answers(stored: StoredSheet, lang: Language) -> Answers:
    """What the sheet may say of its day, then the day of its photo."""
    return tuple(
        (offer.day, say(f"days.from_{offer.source}", lang, day=day_in_figures(offer.day, lang)))
        for offer in days.offers(stored)
    )
