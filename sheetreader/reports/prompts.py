"""A question as a child can answer it: one short sentence about what is written, and buttons.

Neither the words nor the order of the buttons tell which answer would make the sheet agree.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sheetreader.archive.records import TYPED, StoredSheet
from sheetreader.archive.register import Register, Renaming
from sheetreader.league import links, roster, seasons
from sheetreader.model import facts, names
from sheetreader.model.address import (
    Address,
    CellAddress,
    NameAddress,
    RowAddress,
    RuleAddress,
    SeenAddress,
    SheetAddress,
)
from sheetreader.model.sheet import Finding, Score
from sheetreader.output import messages
from sheetreader.reports import carried_games, questions
from sheetreader.rules import corrections
from sheetreader.storage.store import Store
from sheetreader.texts import Language, catalogue, say

UNSEEN_ROW = ("row_hidden", "row_missing")


class Reply(NamedTuple):
    """A button, and the correction that it makes."""

    label: str
    address: str
    text: str


@dataclass(frozen=True)
class Prompt:
    sentence: str
    replies: list[Reply]
    where: str = ""  # on the sheet, if the sentence does not say
    field: str | None = None  # what the field for another answer begins with; None if the replies are all
    marked: int | None = None  # the place of the number in that field which a key replaces
    in_list: messages.InAList | None = None
    unseen_row: int | None = None  # that a person may type in
    merge: Renaming | None = None  # that has made both players one person
    is_question: bool = False


def _replies(address: Address, answers: questions.Answers) -> list[Reply]:
    return [Reply(label, str(address), text) for text, label in answers]


def _in_counting_order(reply: Reply) -> tuple[bool, int, str]:
    return not reply.label[:1].isdigit(), len(reply.label), reply.label


def start_reply(store: Store, stored: StoredSheet, start: Score, lang: Language) -> Reply:
    """If the pair left a game at this score, it links the two sheets, so that the game counts once."""
    score = messages.score(start)
    for link in links.of(store, stored).offers:
        if link.score == start:
            return Reply(say("prompt.on_sheet", lang, id=link.sheet.id, start=score), "continues", str(link.sheet.id))
    return Reply(say("ask.started", lang, start=score), "start", f"{start[0]} {start[1]}")


def _about_a_cell(plain: Prompt, address: CellAddress, doubt: Finding, lang: Language) -> Prompt:
    asked = replace(plain, sentence=say("prompt.cell", lang), where=plain.sentence)
    if isinstance(doubt.fact, facts.Readings) and (in_list := messages.in_a_list(address, doubt.fact)):
        key = "extra_number" if in_list.is_extra else "one_number"
        return replace(asked, sentence=say(f"prompt.{key}", lang), in_list=in_list)
    if doubt.kind == "hidden":
        asked = replace(asked, sentence=say("prompt.hidden", lang))
    return replace(asked, field="") if doubt.kind in questions.WITHOUT_A_GUESS else asked


def _asked(store: Store, stored: StoredSheet, plain: Prompt, doubt: Finding, lang: Language) -> Prompt:
    """Words of its own for each kind of doubt; a kind that has none is asked in the checker's."""
    row = f"{say('word.row', lang)} {doubt.row}" if doubt.row else ""
    if doubt.kind in UNSEEN_ROW:
        replies = [Reply(say("prompt.no_deal", lang), f"{doubt.row}.kind", "ignore")]
        return Prompt(say("prompt.unseen_row", lang), replies, row, unseen_row=doubt.row)
    match doubt.address:
        case CellAddress() as cell:
            return _about_a_cell(plain, cell, doubt, lang)
        case RowAddress(number, "kind" | "closed" | "new_game" as fact):
            replies = [reply for reply in plain.replies if not reply.text.isdigit()]  # who closed is not asked
            return Prompt(say(f"prompt.{fact}", lang), replies, f"{say('word.row', lang)} {number}")
        case RuleAddress(rule):
            key = "game_to" if rule == "game_to" else "habit" if doubt.kind == "habit" else "rule"
            return replace(plain, sentence=say(f"prompt.{key}", lang, rule=say(f"rule.{rule}", lang)))
        case SheetAddress("start") if isinstance(doubt.fact, facts.WrongTotal) and doubt.fact.start:
            from_zero = Reply(say("ask.from_zero", lang), "start", "0 0")
            replies = [start_reply(store, stored, doubt.fact.start, lang), from_zero]
            return replace(plain, sentence=say("prompt.start", lang), replies=replies)
        case SheetAddress("continues"):
            lapsed = say("prompt.link_lapsed", lang, id=stored.said["continues"])
            return replace(plain, sentence=say("prompt.start", lang), where=lapsed)
        case SeenAddress("bottom_unseen") if stored.reading.model == TYPED:
            return replace(plain, sentence=say("prompt.typed_so_far", lang))
        case SeenAddress(trouble) if f"prompt.{trouble}" in catalogue(lang):
            return replace(plain, sentence=say(f"prompt.{trouble}", lang))
    return replace(plain, sentence=messages.message(stored.sheet, doubt, lang))


def merge_behind(store: Store, name: str | None) -> Renaming | None:
    """The last merge that gave somebody this name."""
    merges = [each for each in Register.of(store).renamings if each.merged and each.new == name]
    return merges[-1] if merges else None


def _about_a_name(store: Store, stored: StoredSheet, address: NameAddress, plain: Prompt, lang: Language) -> Prompt:
    pair = stored.sheet.players_at(address.row)
    name, opponent = pair[address.player], pair[1 - address.player]
    offered = dict.fromkeys([*(reply.text for reply in plain.replies), *roster.offered(store)])
    side = say(f"ask.side_{address.player + 1}", lang)
    who = say("ask.who_from" if address.row else "ask.who", lang, side=side, row=address.row)
    replies = [Reply(each, str(address), each) for each in offered if each != opponent]
    asked = replace(plain, sentence=who, replies=replies, is_question=name is None)
    if name and opponent and names.key(name) == names.key(opponent):
        where = say("prompt.same_name", lang, name=name)
        return replace(asked, where=where, merge=merge_behind(store, name), is_question=True)
    return asked


def _answers(store: Store, stored: StoredSheet, address: Address, lang: Language) -> questions.Answers:
    match address:
        case SheetAddress("season"):
            return tuple((name, name) for name in seasons.offered(store))
        case SheetAddress("date"):
            return questions.day_answers(stored, lang)
        case SheetAddress("continues"):
            return carried_games.answers(links.of(store, stored), lang)
    return questions.answers(stored, str(address), lang)


def prompt(store: Store, stored: StoredSheet, address: Address, lang: Language) -> Prompt:
    """For any address: its open question, or else what it is called and what stands there."""
    title = questions.label(stored.sheet, str(address), lang)
    doubt, disputed = stored.sheet.doubt_at(address), str(address) in stored.rivals
    answers = questions.answers(stored, str(address), lang) if disputed else _answers(store, stored, address, lang)
    replies = _replies(address, answers)
    plain = Prompt(
        sentence=title[0].upper() + title[1:],
        replies=sorted(replies, key=_in_counting_order) if isinstance(address, CellAddress) else replies,
        field=None if corrections.choices(address) else questions.current(stored, str(address)),
        marked=questions.marked_number(doubt),
    )
    if disputed:
        return replace(plain, sentence=say("prompt.disputed", lang), where=plain.sentence, is_question=True)
    if isinstance(address, NameAddress):
        return _about_a_name(store, stored, address, plain, lang)
    return replace(_asked(store, stored, plain, doubt, lang), is_question=True) if doubt else plain
