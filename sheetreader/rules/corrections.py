"""What people say about a sheet, as an address and a text; docs/archive.md lists the addresses."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from sheetreader.errors import InputError
from sheetreader.model import names, notation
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
from sheetreader.model.dates import parse_date
from sheetreader.model.reading import COLUMNS, SUITS, Column, Ink, Name, Reading, Row
from sheetreader.model.sheet import CHOICES, ROW_KINDS, RowKind, Settings

LONGEST_NAME = 60
YES_NO = ("yes", "no")
TYPED_IN = "typed"  # of a part that the photo does not show: all of it has been typed in
NOTHING = "-"  # for shells that drop an empty argument
REST_OF_A_LIST = 0.8  # the probability that a list is right, where a person has looked at one of its numbers
_ROW_CHOICES: dict[str, tuple[str, ...]] = {
    "trump": (*SUITS, ""),
    "closed": ("no", "yes", "1", "2"),
    "new_game": YES_NO,
    "kind": ROW_KINDS,
    "put_right": YES_NO,
}
_SYNONYMS = {
    "tak": "yes",
    "true": "yes",
    "nie": "no",
    "false": "no",
    "kier": "hearts",
    "karo": "diamonds",
    "trefl": "clubs",
    "pik": "spades",
    "rozdanie": "deal",
    "suma": "total",
    "dalej": "continued",
    "pomiń": "ignore",
    "gracze": "players",
} | {symbol: suit for suit, symbol in SUITS.items()}


def _parsed(address: Address | str) -> Address | None:
    return parse_address(address) if isinstance(address, str) else address


def choices(address: Address | str) -> tuple[str, ...]:
    """The texts that an address takes, if they are few."""
    match _parsed(address):
        case RowAddress(_, fact):
            return _ROW_CHOICES[fact]
        case RuleAddress(rule) if rule in CHOICES:
            return YES_NO if CHOICES[rule][0] is True else tuple(map(str, CHOICES[rule]))
        case SeenAddress("top_unseen" | "bottom_unseen"):
            return (*YES_NO, TYPED_IN)
        case SeenAddress() | SheetAddress("razem.put_right"):
            return YES_NO
    return ()


def row_of(address: Address | str) -> int | None:
    place = _parsed(address)
    return place.row if isinstance(place, CellAddress | RowAddress | NameAddress) else None


def is_about_the_photo(address: Address) -> bool:
    """Whether what is said there may be untrue of another photo of the sheet."""
    return isinstance(address, CellAddress | RowAddress | SeenAddress) or row_of(address) is not None


def checked_name(text: str) -> str:
    if not 0 < len(names.tidy(text)) <= LONGEST_NAME:
        raise InputError("bad_name", {"limit": LONGEST_NAME})
    return names.tidy(text)


def typed_address(text: str) -> Address:
    """An address as a person types it. Raises InputError if it is none."""
    text = text.strip().lower().replace("meld..", "meld.")
    address = parse_address(text)
    if address is None or (isinstance(address, RuleAddress) and address.rule not in CHOICES):
        raise InputError("bad_address", {"address": text[:LONGEST_NAME]})
    return address


def _checked_text(address: Address, text: str) -> str:
    match address:
        case CellAddress():
            if notation.parse(text.removesuffix(notation.IN_PART) or text) is None:
                raise InputError("bad_numbers", {"text": text[: notation.LONGEST_TEXT]})
            return text
        case NameAddress() | SheetAddress("season"):
            return text and checked_name(text)
        case SheetAddress("date"):
            return text and parse_date(text).isoformat()
        case SheetAddress("start"):
            if not (found := re.fullmatch(r"(10|[0-9])[ :,/]+(10|[0-9])", text or "0 0")):
                raise InputError("bad_start")
            return " ".join(found.groups())
        case SheetAddress("continues"):
            if not re.fullmatch("[0-9]{0,9}", text):
                raise InputError("no_sheet", {"id": text[:LONGEST_NAME]})
            return text
    allowed, choice = choices(address), _SYNONYMS.get(text.lower(), text.lower())
    if choice not in allowed:
        raise InputError("bad_choice", {"text": choice[:LONGEST_NAME], "choices": ", ".join(filter(None, allowed))})
    return choice


def normalised(address: str, text: str) -> tuple[str, str]:
    """A correction in the spelling in which it is stored. Raises InputError if it is none."""
    place = typed_address(address)
    text = names.tidy(text)
    if text == NOTHING and not isinstance(place, CellAddress):  # in a cell it is the dash that people write
        text = ""
    return str(place), _checked_text(place, text)


def _statements(said: Mapping[str, str]) -> Iterator[tuple[Address, str]]:
    for text_of_address, text in said.items():
        if address := parse_address(text_of_address):
            yield address, text


def settings_of(said: Mapping[str, str]) -> Settings:
    rules: dict[str, int | bool] = {}
    players: list[str | None] = [None, None]
    start, start_given = (0, 0), False
    new_games, same_games, closings, put_right = set[int](), set[int](), set[int](), set[int | None]()
    accepted, denied = set[str](), set[str]()
    closers: dict[int, int] = {}
    kinds: dict[int, RowKind] = {}
    row_names: dict[tuple[int, int], str] = {}
    for address, text in _statements(said):
        match address:
            case RuleAddress(rule):
                rules[rule] = int(text) if text.isdigit() else text == "yes"
            case NameAddress(player, None):
                players[player] = text or None
            case NameAddress(player, int(row)) if text:
                row_names[row, player] = text
            case RowAddress(row, "new_game"):
                (new_games if text == "yes" else same_games).add(row)
            case RowAddress(row, "closed"):
                closings.add(row)
                if text.isdigit():
                    closers[row] = int(text) - 1
            case RowAddress(row, "put_right") if text == "yes":
                put_right.add(row)
            case SheetAddress("razem.put_right") if text == "yes":
                put_right.add(None)
            case RowAddress(row, "kind"):
                kinds[row] = next(kind for kind in ROW_KINDS if kind == text)
            case SeenAddress(trouble) if text in YES_NO:
                (accepted if text == "yes" else denied).add(trouble)
            case SheetAddress("start"):
                left, right = text.split()
                start, start_given = (int(left), int(right)), True
            case SheetAddress("continues") if text:
                start_given = True
    return Settings(
        rules=rules,
        start=start,
        players=(players[0], players[1]),
        new_games=frozenset(new_games),
        closers=closers,
        accepted=frozenset(accepted),
        kinds=kinds,
        row_names=row_names,
        same_games=frozenset(same_games),
        start_given=start_given,
        closings=frozenset(closings),
        denied=frozenset(denied),
        put_right=frozenset(put_right),
    )


def _ink(ink: Ink, text: str | None) -> Ink:
    if text is None:
        return ink
    sure = REST_OF_A_LIST if text.endswith(notation.IN_PART) else 1.0
    return Ink(((text.removesuffix(notation.IN_PART), sure),), ink.quad, confirmed=True)


def _name(name: Name, text: str | None) -> Name:
    """A name that was typed reaches the rules through the settings; one that was rubbed out ends here."""
    return replace(name, text=None, spelling=None) if text == "" else name


def _row(row: Row, said: Mapping[str, str]) -> Row:
    number = row.number
    cells = tuple(_ink(row.ink(column), said.get(str(CellAddress(number, column)))) for column in COLUMNS)
    note = replace(row.note, trump=said.get(str(RowAddress(number, "trump")), row.note.trump) or None)
    if closed := said.get(str(RowAddress(number, "closed"))):
        note = replace(note, closed=float(closed != "no"), hidden=False)
    row_names = tuple(
        _name(name, said.get(str(NameAddress(player, number)))) for player, name in enumerate(row.marks.names)
    )
    missing = row.missing and all(ink.hidden for ink in cells)
    return replace(row, cells=cells, note=note, marks=replace(row.marks, names=row_names), missing=missing)


def _razem(reading: Reading, said: Mapping[str, str]) -> tuple[Ink, ...]:
    """To say what stands in Razem adds that row to a sheet on which none was found."""
    texts = [said.get(str(CellAddress(None, Column(player, "pkt")))) for player in (0, 1)]
    if not reading.razem and texts == [None, None]:
        return ()
    unseen = Ink((("", 1.0),), hidden=True)
    return tuple(map(_ink, reading.razem or (unseen, unseen), texts))


def corrected(reading: Reading, said: Mapping[str, str]) -> Reading:
    """The reading with people's word in place of the machine's. Who types Razem has typed the table's bottom."""
    razem = _razem(reading, said)
    typed_in = {trouble for trouble in reading.troubles if said.get(str(SeenAddress(trouble))) == TYPED_IN}
    if razem and all(ink.confirmed for ink in razem):
        typed_in.add("bottom_unseen")
    return replace(
        reading,
        rows=tuple(_row(row, said) for row in reading.rows),
        razem=razem,
        troubles=tuple(trouble for trouble in reading.troubles if trouble not in typed_in),
        names=tuple(_name(name, said.get(str(NameAddress(player)))) for player, name in enumerate(reading.names)),
    )
