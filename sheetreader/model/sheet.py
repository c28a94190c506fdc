"""A checked sheet. Pairs are (left player, right player)."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from sheetreader.model.address import Address, CellAddress, SeenAddress, parse_address
from sheetreader.model.facts import Fact, Points, WrongSum, WrongTotal
from sheetreader.model.notation import Entry, joined, spelt
from sheetreader.model.reading import COLUMNS, Column, Day, Quad
from sheetreader.model.terms import Players as Players
from sheetreader.model.terms import RowKind as RowKind
from sheetreader.model.terms import Score as Score
from sheetreader.model.terms import Totals as Totals

Stake = Literal["score", "finding"]
Severity = Literal["mistake", "doubt", "note"]
Status = Literal["ok", "review", "mistakes"]
Verdict = Literal["ok", "empty", "partial", "review", "mistakes"]  # only "ok" is green
ROW_KINDS: tuple[RowKind, ...] = ("deal", "total", "continued", "ignore", "players")

RULE_CHOICES: dict[str, tuple[int | bool, ...]] = {
    "game_to": (7, 11),
    "false_call_penalty": (1, 2, 3),
    "last_trick_bonus": (True, False),
    "nine_exchange": (True, False),
    "meld_needs_trick": (True, False),
    "closing": (True, False),
}
HABITS = ("running_pkt", "running_lists", "melds_in_oczka")
CHOICES = RULE_CHOICES | dict.fromkeys(HABITS, (True, False))


@dataclass(frozen=True)
class HouseRules:
    """The rules that a sheet is checked under, and the players' habits in keeping score."""

    game_to: int = 7
    false_call_penalty: int = 2
    last_trick_bonus: bool = True
    nine_exchange: bool | None = None  # these three never turn a row into a mistake, so they need no default
    meld_needs_trick: bool | None = None
    closing: bool | None = None
    running_pkt: bool = False
    running_lists: bool = False
    melds_in_oczka: bool = False


@dataclass(frozen=True)
class Settings:
    """What the user says about a sheet; it outranks the photo."""

    rules: dict[str, Any] = field(default_factory=dict)  # by the field names of HouseRules
    start: Score = (0, 0)
    players: tuple[str | None, str | None] = (None, None)
    new_games: frozenset[int] = frozenset()  # rows at which a game begins, whatever the score
    closers: dict[int, int] = field(default_factory=dict)  # by row
    accepted: frozenset[str] = frozenset()  # doubts about the whole sheet that someone has looked into
    kinds: dict[int, RowKind] = field(default_factory=dict)  # by row
    row_names: dict[tuple[int, int], str] = field(default_factory=dict)  # new players, by their row and side
    same_games: frozenset[int] = frozenset()  # rows at which no game begins, though a line is drawn above
    start_given: bool = False  # whether someone said what `start` is, even 0 : 0
    start_by_rules: Score | None = None  # where the earlier sheet's mistakes change `start`
    closings: frozenset[int] = frozenset()  # rows of which someone said whether they hold a "Z"
    denied: frozenset[str] = frozenset()  # doubts about the whole sheet that someone has called groundless
    put_right: frozenset[int | None] = frozenset()  # rows whose mistakes the players have settled; None is Razem

    def __post_init__(self) -> None:
        for rule, value in self.rules.items():
            if value not in CHOICES.get(rule, ()):
                raise ValueError(f"no such house rule: {rule}={value!r}")


@dataclass(frozen=True)
class Cell:
    address: str  # such as "4.pkt.2" or "razem.pkt.1"
    text: str
    value: int | None
    parts: tuple[int, ...]
    stated: int | None
    confidence: float
    doubtful: bool
    alternatives: tuple[str, ...]  # other texts that the ink allows, likeliest first
    quad: Quad
    confirmed: bool

    def continued(self, below: "Cell") -> "Cell":
        """This cell and the one in which its writing goes on, as one."""
        entry = joined(Entry(self.parts, self.stated), Entry(below.parts, below.stated))
        main = self if self.parts or not (below.parts or below.text) else below
        text = spelt(entry) if self.parts and below.parts else main.text
        return replace(
            main,
            text=text,
            value=entry.value,
            parts=entry.parts,
            stated=entry.stated,
            confidence=self.confidence * below.confidence,
            doubtful=self.doubtful or below.doubtful,
            alternatives=main.alternatives if text == main.text else (),
            confirmed=self.confirmed and below.confirmed,
        )


@dataclass(frozen=True)
class Deal:
    """A row of the table, or a deal that runs over several."""

    row: int
    oczka: tuple[Cell, Cell]
    meld: tuple[Cell, Cell]
    pkt: tuple[Cell, Cell]
    trump: str | None
    closed: bool
    closed_by: int | None
    points: Score  # that count: as written, unless put right; not the cells' values where these are running totals
    points_by_rules: Score
    note_quad: Quad
    kind: RowKind = "deal"
    goes_on: bool = False  # in the row below
    closer_inferred: bool = False  # `closed_by` follows from the points, as no initial or person says who closed
    replaced_points: Score | None = None  # as written, where the players have put `points` right

    def cell(self, column: Column) -> Cell:
        pair: tuple[Cell, Cell] = getattr(self, column.role)
        return pair[column.player]

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """In the order of COLUMNS."""
        return tuple(map(self.cell, COLUMNS))

    def continued(self, below: "Deal") -> "Deal":
        def pair(mine: tuple[Cell, Cell], theirs: tuple[Cell, Cell]) -> tuple[Cell, Cell]:
            return mine[0].continued(theirs[0]), mine[1].continued(theirs[1])

        oczka, meld, pkt = pair(self.oczka, below.oczka), pair(self.meld, below.meld), pair(self.pkt, below.pkt)
        return replace(self, oczka=oczka, meld=meld, pkt=pkt)

    @property
    def put_right(self) -> bool:
        return self.replaced_points is not None

    @property
    def written_points(self) -> Score:
        return self.replaced_points or self.points

    @property
    def played(self) -> bool:
        return self.kind == "deal" and (self.goes_on or any(cell.parts for cell in self.cells))


@dataclass(frozen=True)
class Game:
    rows: tuple[int, ...]
    pkt: Score
    winner: int | None
    players: Players | None = None  # where others than the sheet's own took over


@dataclass(frozen=True)
class Takeover:
    """A row of names: other players go on from it."""

    row: int
    players: Players
    spellings: Players = (None, None)  # of names that are not sure, for a person to confirm


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: Severity
    row: int | None = None
    cell: str | None = None  # the address to correct or confirm, as its text
    details: dict[str, Any] = field(default_factory=dict)  # the fields of `fact`, for callers
    fact: Fact | None = None  # what its message needs
    decides: Stake | None = None  # of a doubt: the most that its answer can change, beyond one number
    rows: tuple[int, ...] = ()  # of a note that is said once for many
    put_right: bool = False  # of a note: it was a mistake, and the players have settled it

    @classmethod
    def of(
        cls,
        kind: str,
        severity: Severity,
        row: int | None = None,
        address: Address | None = None,
        fact: Fact | None = None,
        decides: Stake | None = None,
    ) -> "Finding":
        cell = None if address is None else str(address)
        return cls(kind, severity, row, cell, dict(vars(fact)) if fact else {}, fact, decides)

    @property
    def address(self) -> Address | None:
        return parse_address(self.cell) if self.cell else None

    @property
    def decisive(self) -> bool:
        return self.decides is not None

    @property
    def can_be_put_right(self) -> bool:
        """Whether it is or was a mistake, and the rules tell what should count instead."""
        known = self.fact.expected if isinstance(self.fact, Points) else isinstance(self.fact, WrongSum | WrongTotal)
        return (self.severity == "mistake" or self.put_right) and bool(known)


def urgency(finding: Finding) -> tuple[int, bool, bool]:
    """A key that puts first what can change a score, then a finding. In each, the photo comes first and the cells
    last, as the wider answer may settle the narrower doubts."""
    stake, address = ("score", "finding", None).index(finding.decides), finding.address
    return stake, not isinstance(address, SeenAddress), isinstance(address, CellAddress)


@dataclass(frozen=True)
class Sheet:
    players: tuple[str | None, str | None]
    house_rules: HouseRules
    rule_sources: dict[str, str]  # user, box, table or default
    start: Score
    rows: tuple[Deal, ...]  # every printed row with its own cells, empty ones too
    games: tuple[Game, ...]
    games_by_rules: tuple[Game, ...]
    razem: tuple[Cell, ...]  # as written: none, or one for each player
    findings: tuple[Finding, ...]
    name_quads: tuple[Quad, ...] = ()
    size: tuple[int, int] = (0, 0)  # of the photo
    gaps: tuple[Finding, ...] = ()  # what was not seen or could not be checked, even if a person accepted that
    takeovers: tuple[Takeover, ...] = ()
    spellings: Players = (None, None)  # of names that are not sure, for a person to confirm
    day: Day = Day()  # as read after "Data:"

    @property
    def complete(self) -> bool:
        return not self.gaps

    @cached_property
    def deals(self) -> tuple[Deal, ...]:
        """The deals that were played. One that runs over several rows comes once, with all its parts."""
        deals: list[Deal] = []
        for row in self.rows:
            if row.kind == "continued" and deals:
                deals[-1] = deals[-1].continued(row)
            elif row.played:
                deals.append(row)
        return tuple(deals)

    def players_at(self, row: int | None) -> Players:
        """Who played the deal in a row."""
        later = [takeover.players for takeover in self.takeovers if row and takeover.row <= row]
        return later[-1] if later else self.players

    def players_of(self, game: Game) -> Players:
        return game.players or self.players

    @property
    def total(self) -> Score:
        """Each player's game points as written, whatever was put right since."""
        return sum(row.written_points[0] for row in self.rows), sum(row.written_points[1] for row in self.rows)

    @cached_property
    def cells(self) -> dict[str, Cell]:
        return {cell.address: cell for cell in (*(cell for row in self.rows for cell in row.cells), *self.razem)}

    @property
    def status(self) -> Status:
        severities = {finding.severity for finding in self.findings}
        return "mistakes" if "mistake" in severities else "review" if "doubt" in severities else "ok"

    @property
    def mistakes(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "mistake")

    @property
    def questions(self) -> tuple[Finding, ...]:
        """The open questions: doubts whose answer can change a score or a finding, in the order to ask them."""
        return tuple(sorted((finding for finding in self.findings if finding.decisive), key=urgency))

    def doubt_at(self, address: Address | str) -> Finding | None:
        return next((each for each in self.findings if each.severity == "doubt" and each.cell == str(address)), None)

    @property
    def minor_doubts(self) -> tuple[Finding, ...]:
        """Doubts on which nothing depends but the number or the mark itself."""
        return tuple(finding for finding in self.findings if finding.severity == "doubt" and not finding.decisive)

    @property
    def verdict(self) -> Verdict:
        """Green is earned by deals, all of them checked, with no mistake and no open question."""
        if self.mistakes:
            return "mistakes"
        if self.questions:
            return "review"
        return "partial" if not self.complete else "ok" if self.deals else "empty"

    @property
    def certain(self) -> bool:
        """Whether the games' scores stay as they are, whatever the answers to the open questions."""
        return not any(finding.decides == "score" for finding in (*self.findings, *self.gaps))
