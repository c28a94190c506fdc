"""What a finding rests on: the figures that its message needs. Callers read them as `Finding.details`."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from sheetreader.model.reading import Role
from sheetreader.model.terms import Players, RowKind, Score, Totals

Why = Literal["has_33", "under_33", "no_trick", "nobody", "nobody_closed", "both", "too_many"]
Sign = Literal["struck", "no_numbers", "drawing", "none"]  # what speaks for a row being no deal


class Count(NamedTuple):
    """What a player has towards 66."""

    oczka: int
    meld: int = 0
    bonus: int = 0  # for the last trick, where it is not written in

    @property
    def total(self) -> int:
        return self.oczka + self.meld + self.bonus


@dataclass(frozen=True)
class Points:
    """The game points of a deal, as written and as due."""

    written: Score
    why: Why
    held: tuple[Count, Count] = (Count(0), Count(0))
    expected: Score | None = None  # None where the row does not show who should score
    penalty: int | None = None


@dataclass(frozen=True)
class WrongSum:
    player: int
    column: Role
    parts: tuple[int, ...]
    stated: int


@dataclass(frozen=True)
class TooManyOczka:
    oczka: Score
    bonus: bool  # whether the last trick could have added 10


@dataclass(frozen=True)
class OddMelds:
    melds: tuple[int, ...]


@dataclass(frozen=True)
class OddTrick:
    player: int
    number: int


@dataclass(frozen=True)
class WrongTotal:
    written: Totals
    due: Totals
    start: Score | None = None  # a score from an earlier sheet that would make it right


@dataclass(frozen=True)
class Readings:
    """What a doubtful cell may say."""

    texts: tuple[str, ...]  # the one that is shown, and perhaps another of a different value
    marked: int | None = None  # the place in a list of the one number in which they differ, or that one lacks


@dataclass(frozen=True)
class UnsureKind:
    supposed: RowKind  # the question is whether the row is this; never "deal"
    game: int = 0  # the number of the game that it would be the total of
    sign: Sign = "none"
    names: Players = (None, None)


@dataclass(frozen=True)
class Rule:
    rule: str


@dataclass(frozen=True)
class Habit:
    habit: str


@dataclass(frozen=True)
class FailingRows:
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Results:
    games: tuple[Score, ...]


Fact = (
    Points | WrongSum | TooManyOczka | OddMelds | OddTrick | WrongTotal | Readings | UnsureKind | Rule | Habit
    | FailingRows | Results
)  # fmt: skip
