"""What people say about a sheet, as an address and a text; docs/commands.md lists the addresses."""

import re
from collections.abc import Mapping
from dataclasses import replace

from sheetreader.errors import InputError
from sheetreader.model import names, notation
from sheetreader.model.dates import parse_date
from sheetreader.model.reading import ROLES, SUITS, Ink, Reading, Row
from sheetreader.model.sheet import CHOICES, Settings

LONGEST_NAME = 60
YES_NO = ("yes", "no")
_ROW = "[1-9][0-9]?"
_NUMBERS = re.compile(rf"({_ROW}\.(oczka|meld|pkt)|razem\.pkt)\.[12]")
_SYNONYMS = {
    "tak": "yes",
    "true": "yes",
    "nie": "no",
    "false": "no",
    "kier": "hearts",
    "karo": "diamonds",
    "trefl": "clubs",
    "pik": "spades",
}
_SYNONYMS |= {symbol: suit for suit, symbol in SUITS.items()}
_FIXED = {
    rf"{_ROW}\.trump": (*SUITS, ""),
    rf"{_ROW}\.closed": ("no", "yes", "1", "2"),
    rf"{_ROW}\.new_game": YES_NO,
    r"seen\.(top_unseen|bottom_unseen|notes_unseen|blurred|unknown_habit)": YES_NO,
} | {rf"rule\.{rule}": YES_NO if values[0] is True else tuple(map(str, values)) for rule, values in CHOICES.items()}


def choices(address: str) -> tuple[str, ...]:
    """The texts that an address takes, if they are few."""
    return next((texts for pattern, texts in _FIXED.items() if re.fullmatch(pattern, address)), ())


def holds_numbers(address: str) -> bool:
    return bool(_NUMBERS.fullmatch(address))


def checked_name(text: str) -> str:
    if not 0 < len(names.tidy(text)) <= LONGEST_NAME:
        raise InputError("bad_name", {"limit": LONGEST_NAME})
    return names.tidy(text)


def normalised(address: str, text: str) -> tuple[str, str]:
    """A correction in the spelling in which it is stored. Raises InputError if it is none."""
    address, text = address.strip().lower().replace("meld..", "meld."), names.tidy(text)
    if holds_numbers(address):
        if notation.parse(text) is None:
            raise InputError("bad_numbers", {"text": text[: notation.LONGEST_TEXT]})
    elif allowed := choices(address):
        if (text := _SYNONYMS.get(text.lower(), text.lower())) not in allowed:
            raise InputError("bad_choice", {"text": text[:LONGEST_NAME], "choices": ", ".join(filter(None, allowed))})
    elif address in ("name.1", "name.2", "season"):
        text = text and checked_name(text)
    elif address == "date":
        text = text and parse_date(text).isoformat()
    elif address == "start":
        if not (found := re.fullmatch(r"(10|[0-9])[ :,/]+(10|[0-9])", text or "0 0")):
            raise InputError("bad_start")
        text = " ".join(found.groups())
    elif address == "continues":
        if not re.fullmatch("[0-9]{0,9}", text):
            raise InputError("no_sheet", {"id": text[:LONGEST_NAME]})
    else:
        raise InputError("bad_address", {"address": address[:LONGEST_NAME]})
    return address, text


def row_of(address: str) -> int | None:
    return int(found[1]) if (found := re.match(rf"({_ROW})\.", address)) else None


def settings_of(said: Mapping[str, str]) -> Settings:
    rules = {
        a.removeprefix("rule."): int(t) if t.isdigit() else t == "yes" for a, t in said.items() if a.startswith("rule.")
    }
    left, right = map(int, said.get("start", "0 0").split())
    return Settings(
        rules,
        (left, right),
        (said.get("name.1") or None, said.get("name.2") or None),
        frozenset(row_of(a) or 0 for a, text in said.items() if a.endswith(".new_game") and text == "yes"),
        {row_of(a) or 0: int(text) - 1 for a, text in said.items() if a.endswith(".closed") and text.isdigit()},
        frozenset(a.removeprefix("seen.") for a, text in said.items() if a.startswith("seen.") and text == "yes"),
    )


def _ink(ink: Ink, text: str | None) -> Ink:
    return ink if text is None else Ink(((text, 1.0),), ink.quad, confirmed=True)


def _row(row: Row, said: Mapping[str, str]) -> Row:
    texts = (said.get(f"{row.number}.{column}.{player}") for player in (1, 2) for column in ROLES)
    note = replace(row.note, trump=said.get(f"{row.number}.trump", row.note.trump) or None)
    if closed := said.get(f"{row.number}.closed"):
        note = replace(note, closed=float(closed != "no"), hidden=False)
    return replace(row, cells=tuple(map(_ink, row.cells, texts)), note=note)


def corrected(reading: Reading, said: Mapping[str, str]) -> Reading:
    """The reading with people's word in place of the machine's."""
    return replace(
        reading,
        rows=tuple(_row(row, said) for row in reading.rows),
        razem=tuple(_ink(ink, said.get(f"razem.pkt.{player}")) for player, ink in enumerate(reading.razem, 1)),
        names=tuple(
            replace(n, text=None) if said.get(f"name.{p}") == "" else n for p, n in enumerate(reading.names, 1)
        ),
    )
