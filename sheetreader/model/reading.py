"""What the ink on one sheet may say. No rule of the game has touched it; the archive stores it as it is."""

from dataclasses import dataclass, field
from functools import cached_property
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
OCZKA = Column(0, "oczka"), Column(1, "oczka")
PKT = Column(0, "pkt"), Column(1, "pkt")


@dataclass(frozen=True)
class Ink:
    """A cell's possible texts with their probabilities, likeliest first. What they lack of 1 is "something else"."""

    guesses: tuple[tuple[str, float], ...]
    quad: Quad = ()
    hidden: bool = False  # covered, or outside the photo
    confirmed: bool = False  # a person typed it
    no_number: float = 0.0  # the probability that the ink is a word, a doodle or a scribble
    crossed_out: float = 0.0  # ... that nothing but crossed-out writing stands there
    open_end: float = 0.0  # ... that a list ends with a sign, and so goes on
    open_start: float = 0.0  # ... that it begins with one

    @property
    def text(self) -> str:
        return self.guesses[0][0]

    @cached_property
    def blank(self) -> float:
        """The probability that the cell is empty, or holds a dash."""
        return sum(p for text, p in self.guesses if not text[:1].isdigit())

    @cached_property
    def unexplained(self) -> float:
        """The probability that the ink is none of the guesses."""
        return max(1 - sum(p for _, p in self.guesses), 0.0)

    @property
    def typed(self) -> bool:
        """Whether a person vouches for all of it, and not only for one number of a list."""
        return self.confirmed and not self.unexplained

    @property
    def inked(self) -> bool:
        return self.blank < 0.5

    @property
    def numeric(self) -> bool:
        """Whether the likeliest guess is a number."""
        return self.text[:1].isdigit()


@dataclass(frozen=True)
class Note:
    """A cell of the notes column."""

    trump: str | None = None
    closed: float = 0.0  # the probability that it holds a "Z"
    initials: dict[str, float] = field(default_factory=dict)  # lower-case letters after the Z
    quad: Quad = ()
    hidden: bool = False


@dataclass(frozen=True)
class Name:
    text: str | None = None  # None unless sure
    initial: str | None = None  # may be sure when the whole name is not
    quad: Quad = ()
    spelling: str | None = None  # of a name that is not sure, for a person to confirm


@dataclass(frozen=True)
class Day:
    """What stands after "Data:", in ISO spelling."""

    text: str | None = None  # None unless sure
    guesses: tuple[str, ...] = ()  # for a person to confirm, likeliest first
    quad: Quad = ()


@dataclass(frozen=True)
class Marks:
    """Ink that belongs to a row and to none of its cells. The figures are probabilities."""

    struck: float = 0.0  # strokes run through its writing, or cross it out while it is unused
    line_above: float = 0.0  # someone drew a line across the table between it and the row before
    drawing: float = 0.0  # a doodle or a remark runs through it, heedless of the cells
    total_word: float = 0.0  # it holds a word such as "razem"
    names: tuple[Name, ...] = ()  # none, or what stands in each player's columns


@dataclass(frozen=True)
class Row:
    number: int
    cells: tuple[Ink, ...]  # in the order of COLUMNS
    note: Note = Note()
    marks: Marks = Marks()
    missing: bool = False  # the printed deal numbers skip it, as in a fold; its cells are hidden

    def ink(self, column: Column) -> Ink:
        return self.cells[COLUMNS.index(column)]


@dataclass(frozen=True)
class Reading:
    rows: tuple[Row, ...]  # every printed deal row
    razem: tuple[Ink, ...] = ()  # none, or one for each player
    names: tuple[Name, ...] = (Name(), Name())
    box: dict[str, int | bool] = field(default_factory=dict)  # house rules marked on the sheet
    box_unread: tuple[str, ...] = ()  # house rules that may be marked, but could not be read
    troubles: tuple[str, ...] = ()  # of the photo: top_unseen, bottom_unseen, notes_unseen, blurred
    size: tuple[int, int] = (0, 0)  # the photo's width and height
    taken: str | None = None  # the day of the photo, in ISO spelling
    model: str = ""
    taken_at: str | None = None  # the photo's day and time by the camera's clock, in ISO spelling
    day: Day = Day()
    box_quad: Quad = ()  # where the house rules stand
    numbered: bool = False  # whether printed deal numbers show that no row is lost in a fold
    rule_quads: tuple[tuple[str, Quad], ...] = ()  # the line of each house rule that was found in the box
