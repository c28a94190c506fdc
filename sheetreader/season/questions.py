"""What a person is asked about a stored sheet."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sheetreader.model.reading import Quad
from sheetreader.model.sheet import CHOICES, RULE_CHOICES, Sheet
from sheetreader.output import messages
from sheetreader.rules import corrections
from sheetreader.season.stored import Stored
from sheetreader.season.summary import Summary
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from PIL.Image import Image

    from sheetreader.photo.loading import Photo

CLOSE_UP_ROW = 130  # pixels


@dataclass(frozen=True)
class Question:
    address: str
    text: str
    answers: tuple[tuple[str, str], ...]  # what would be stored, and how it reads


def needs_a_look(sheet: Summary) -> bool:
    return bool(sheet.doubts or sheet.duplicate_of or None in sheet.players)


def label(sheet: Sheet, address: str, lang: Language) -> str:
    """What an address is called."""
    head, _, tail = address.partition(".")
    if corrections.holds_numbers(address):
        row = say("word.razem", lang) if head == "razem" else f"{say('word.row', lang)} {head}"
        return f"{row}: {messages.place(sheet, address, lang)}"
    if head.isdigit():
        return f"{say('word.row', lang)} {head}: {say(f'ask.{tail}', lang)}"
    return say({"rule": address, "name": f"word.player_{tail}", "seen": "ask.seen"}.get(head, f"ask.{head}"), lang)


def current(stored: Stored, address: str) -> str:
    """What stands at an address now, spelt as a correction."""
    sheet, (head, _, tail) = stored.sheet, address.partition(".")
    if address in sheet.cells:
        return sheet.cells[address].text
    if head == "name":
        return sheet.players[int(tail) - 1] or ""
    if head == "rule":
        value = getattr(sheet.house_rules, tail)
        return "" if value is None else corrections.normalised(address, str(value))[1]
    if tail == "trump":
        return sheet.rows[int(head) - 1].trump or ""
    if tail == "closed":
        deal = sheet.rows[int(head) - 1]
        return "no" if not deal.closed else "yes" if deal.closed_by is None else str(deal.closed_by + 1)
    return stored.said.get(address, "no" if tail == "new_game" else "")


def answers(stored: Stored, address: str, lang: Language) -> tuple[tuple[str, str], ...]:
    sheet, (head, _, tail) = stored.sheet, address.partition(".")
    if cell := sheet.cells.get(address):
        usual = (
            {"pkt": ("1", "2", "3", ""), "meld": ("20", "40", "")}.get(address.split(".")[1], ())
            if head != "razem"
            else ()
        )
        texts = dict.fromkeys((cell.text, *cell.alternatives[: 2 if cell.doubtful else 0], *usual))
        return tuple((text, messages.shown(text, lang)) for text in texts)
    allowed = corrections.choices(address)
    if head == "rule":
        return tuple(
            (text, messages.rule_value(tail, value, lang)) for text, value in zip(allowed, CHOICES[tail], strict=True)
        )
    if head == "seen":
        return (("yes", say("ask.accept", lang)),)
    return tuple(
        (
            text,
            f"Z: {messages.player(sheet, int(text) - 1, lang)}"
            if text.isdigit()
            else say(f"word.{text or 'nothing'}", lang),
        )
        for text in allowed
    )


def open_questions(stored: Stored, lang: Language) -> list[Question]:
    """The doubts, those about the whole sheet first, as their answers may settle the others; then missing names."""
    sheet = stored.sheet
    doubts = sorted(
        (f for f in sheet.findings if f.severity == "doubt" and f.cell), key=lambda f: f.cell in sheet.cells
    )
    asked = {finding.cell or "": messages.message(sheet, finding, lang) for finding in doubts}
    for side, name in enumerate(sheet.players, 1):
        if name is None and f"name.{side}" not in stored.said:
            asked[f"name.{side}"] = say("archive.who", lang, side=say(f"archive.side_{side}", lang))
    return [Question(address, text, answers(stored, address, lang)) for address, text in asked.items()]


def picture(photo: "Photo", sheet: Sheet, address: str, in_row: bool = False) -> "Image":
    """The part of the photo that an address is about."""
    from sheetreader.output.pictures import Straightened

    head, _, tail = address.partition(".")
    row = sheet.rows[int(head) - 1] if head.isdigit() else None
    quad: Quad = ()
    if address in sheet.cells:
        quad = sheet.cells[address].quad
    elif row:
        quad = row.note_quad or row.pkt[1].quad
    elif head == "name":
        quad = sheet.name_quads[int(tail) - 1]
    if quad and in_row:
        around = [cell.quad for cell in (row or sheet.rows[-1 if head == "razem" else 0]).cells]
        return Straightened(photo, sheet).close_up(quad, around + ([row.note_quad] if row else []))
    if quad:
        return Straightened(photo, sheet, CLOSE_UP_ROW).close_up(quad)
    view = Straightened(photo, sheet)
    return view.picture(view.house_rules if head == "rule" and tail in RULE_CHOICES else view.whole)
