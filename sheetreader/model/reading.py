"""What the ink on one sheet may say. No rule of the game has touched it; the archive stores it as it is."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Point = tuple[float, float]
Quad = tuple[Point, ...]  # four corners in the upright photo's pixels, clockwise from the cell's top left
Role = Literal["oczka", "meld", "pkt"]
ROLES: tuple[Role, ...] = ("oczka", "meld", "pkt")
SUITS = {"hearts": "♥", "diamonds": "♦", "clubs": "♣", "spades": "♠"}


class Column(NamedTuple):
    """A column of numbers, by its meaning. Where it is printed is the form's business."""

    player: int  # 0 is the left one
    role: Role


COLUMNS = tuple(Column(player, role) for player in (0, 1) for role in ROLES)  # the order of a row's cells


@dataclass(frozen=True)
class Ink:
    """A cell's possible texts with their probabilities, likeliest first. What they lack of 1 is "something else"."""

    guesses: tuple[tuple[str, float], ...]
    quad: Quad = ()
    hidden: bool = False  # covered, or outside the photo
    confirmed: bool = False  # a person typed it

    @property
    def text(self) -> str:
        return self.guesses[0][0]


@dataclass(frozen=True)
class Note:
    """A cell of the notes column."""

    trump: str | None = None
    closed: float = 0.0  # the probability that it holds a "Z"
    initials: dict[str, float] = field(default_factory=dict)  # lower-case letters after the Z
    quad: Quad = ()
    hidden: bool = False


@dataclass(frozen=True)
class Row:
    number: int
    cells: tuple[Ink, ...]  # in the order of COLUMNS
    note: Note = Note()

    def ink(self, column: Column) -> Ink:
        return self.cells[COLUMNS.index(column)]


@dataclass(frozen=True)
class Name:
    text: str | None = None  # None unless sure
    initial: str | None = None  # may be sure when the whole name is not
    quad: Quad = ()


@dataclass(frozen=True)
class Reading:
    rows: tuple[Row, ...]  # every printed deal row
    razem: tuple[Ink, ...] = ()  # none, or one for each player
    names: tuple[Name, ...] = (Name(), Name())
    box: dict[str, int | bool] = field(default_factory=dict)  # house rules marked on the sheet
    box_unread: tuple[str, ...] = ()  # house rules that may be marked, but could not be read
    troubles: tuple[str, ...] = ()  # of the photo: top_unseen, bottom_unseen, notes_unseen, blurred, no_tesseract
    size: tuple[int, int] = (0, 0)  # the photo's width and height
    taken: str | None = None  # the day of the photo, in ISO spelling
    model: str = ""
