"""What a finding points at, and what a correction is about. Callers see an address as its text, such as `4.pkt.2`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, cast, get_args

from sheetreader.model.reading import Column

RowFact = Literal["trump", "closed", "new_game", "kind", "put_right"]
SheetFact = Literal["date", "season", "start", "continues", "razem.put_right"]


@dataclass(frozen=True)
class CellAddress:
    row: int | None  # None for Razem
    column: Column

    def __str__(self) -> str:
        return f"{self.row or 'razem'}.{self.column.role}.{self.column.player + 1}"


@dataclass(frozen=True)
class RowAddress:
    row: int
    fact: RowFact

    def __str__(self) -> str:
        return f"{self.row}.{self.fact}"


@dataclass(frozen=True)
class NameAddress:
    player: int
    row: int | None = None  # from which new players go on; None for the sheet's own

    def __str__(self) -> str:
        return f"{self.row}.name.{self.player + 1}" if self.row else f"name.{self.player + 1}"


@dataclass(frozen=True)
class RuleAddress:
    rule: str

    def __str__(self) -> str:
        return f"rule.{self.rule}"


@dataclass(frozen=True)
class SeenAddress:
    """A doubt about the whole sheet, which a person can accept."""

    trouble: str

    def __str__(self) -> str:
        return f"seen.{self.trouble}"


@dataclass(frozen=True)
class SheetAddress:
    fact: SheetFact

    def __str__(self) -> str:
        return self.fact


Address = CellAddress | RowAddress | NameAddress | RuleAddress | SeenAddress | SheetAddress
_ROW = re.compile("[1-9][0-9]?")


@lru_cache(4096)
def parse_address(text: str) -> Address | None:
    match text.split("."):
        case [row, "oczka" | "meld" | "pkt" as role, "1" | "2" as player] if _ROW.fullmatch(row):
            return CellAddress(int(row), Column(int(player) - 1, role))
        case ["razem", "pkt", "1" | "2" as player]:
            return CellAddress(None, Column(int(player) - 1, "pkt"))
        case [row, fact] if _ROW.fullmatch(row) and fact in get_args(RowFact):
            return RowAddress(int(row), cast(RowFact, fact))
        case ["name", "1" | "2" as player]:
            return NameAddress(int(player) - 1)
        case [row, "name", "1" | "2" as player] if _ROW.fullmatch(row):
            return NameAddress(int(player) - 1, int(row))
        case ["rule", rule]:
            return RuleAddress(rule)
        case ["seen", trouble]:
            return SeenAddress(trouble)
    return SheetAddress(cast(SheetFact, text)) if text in get_args(SheetFact) else None
