"""The rows of the likeliest story as they are shown, each with its mistakes, questions and notes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sheetreader.model.address import CellAddress, RowAddress, RuleAddress
from sheetreader.model.facts import Points, Rule, UnsureKind
from sheetreader.model.reading import COLUMNS, ROLES, Column, Name, Row
from sheetreader.model.sheet import CHOICES, Cell, Deal, Finding, RowKind, Takeover
from sheetreader.rules import doubts, house, structure
from sheetreader.rules.context import Context
from sheetreader.rules.deal import Written, failed_closer, pinned_to
from sheetreader.rules.kinds import Take, sign_of
from sheetreader.rules.story import Story
from sheetreader.rules.weighing import Weighed, World

SURE_CLOSING = 0.85
UNSEEN = ("hidden", "row_hidden", "row_missing")
_ABOUT_A_CELL = ("unsure_cell", "illegible", "crossed_out", "hidden")

Shown = tuple[list[Deal], list[Finding]]  # the rows of one take


def row_of(row: Row, kind: RowKind, cells: Mapping[Column, Cell]) -> Deal:
    """A row that scores nothing. The cells that are not given stand as they were read."""
    shown = {c: cells.get(c) or doubts.plain_cell(CellAddress(row.number, c), row.ink(c)) for c in COLUMNS}
    oczka, meld, pkt = ((shown[Column(0, role)], shown[Column(1, role)]) for role in ROLES)
    trump = row.note.trump if kind in ("deal", "continued") else None
    return Deal(row.number, oczka, meld, pkt, trump, False, None, (0, 0), (0, 0), row.note.quad, kind)


def _closer(context: Context, rows: Sequence[Row], deal: Written, names: Sequence[Name]) -> int | None:
    for row in rows:
        if row.number in context.settings.closers:
            return context.settings.closers[row.number]
    initials = max((row.note for row in rows), key=lambda note: note.closed).initials
    letters = [(name.text or name.initial or name.spelling or "")[:1].lower() for name in names]
    total = sum(initials.values())
    known = [initials.get(letter, 0.0) for letter in letters]
    scores = [p if letter else 0.3 * (total - sum(known)) for letter, p in zip(letters, known, strict=True)]
    if total > 0.3 and max(scores) > 5 * min(scores) + 0.002:
        return int(scores[1] > scores[0])
    return failed_closer(deal, context.rules)


def _excusing_rule(context: Context, deal: Written) -> str | None:
    """A house rule that is still open and that would make the row right."""
    for rule in context.open_rules:
        for value in CHOICES[rule]:
            if not house.wrong_under(deal, context.rules, **{rule: value}):
                return rule
    return None


def _pinned(finding: Finding, weighed: Weighed, shown: World) -> Finding:
    """The finding in the deal's first row, pointing at the last of its column's cells that has writing."""
    assert shown.deal is not None
    column, first = pinned_to(finding, shown.deal), weighed.places[0].row
    picks = zip(weighed.places, shown.picks, strict=True)
    written = [place for place, pick in picks if place.column == column and pick.entry.parts]
    address = written[-1] if written else column and CellAddress(first, column)
    return Finding.of(finding.kind, finding.severity, first, address, finding.fact)


def _with_missing_points(findings: list[Finding], cells: list[Cell]) -> tuple[list[Finding], list[Cell]]:
    """A point that nobody wrote is a question about the winner's pkt, until a person says that nothing is there."""
    missing = next((finding for finding in findings if finding.kind == "points_missing"), None)
    if missing is None:
        return findings, cells
    rest = [finding for finding in findings if finding is not missing]
    if any(cell.confirmed and cell.address == missing.cell for cell in cells):
        return [*rest, replace(missing, kind="points_unwritten", severity="note")], cells
    cells = [replace(cell, doubtful=True) if cell.address == missing.cell else cell for cell in cells]
    return [*rest, replace(missing, decides="score")], cells


def _closing_unsure(take: Take, weighed: Weighed, closed: bool) -> bool:
    z = max(row.note.closed for row in take.rows)
    agreeing = weighed.share(lambda world: world.deal is not None and world.deal.closed == closed)
    return agreeing < SURE_CLOSING or (z if closed else 1 - z) < doubts.CLOSE_INK or take.rows[0].note.hidden


def _judged(context: Context, take: Take, weighed: Weighed, shown: World) -> tuple[list[Finding], list[Cell]]:
    """A mistake is stated only if it stands under every reading and house rule that is still open."""
    deal, number, cells = shown.deal, take.rows[0].number, doubts.cells_of(weighed, shown)
    assert deal is not None
    findings = [_pinned(finding, weighed, shown) for finding in shown.findings]
    hidden, closing_unsure = any(ink.hidden for ink in weighed.inks), _closing_unsure(take, weighed, deal.closed)
    stands = shown.wrong and not hidden
    if stands and ((other := doubts.rival(weighed, shown)) or doubts.murky(weighed, shown)):
        closing_unsure |= other is not None and other.deal is not None and other.deal.closed != deal.closed
        cells = doubts.with_suspects(cells, weighed, other)
        stands = not (closing_unsure or any(cell.doubtful for cell in cells))
    if stands and (rule := _excusing_rule(context, deal)):
        findings.append(Finding.of("unsure_rule", "doubt", number, RuleAddress(rule), Rule(rule), "finding"))
        stands = False
    if stands:
        weighed = doubts.given_the_mistake(weighed, shown)
        cells = doubts.cells_of(weighed, shown)
    else:
        findings = [finding for finding in findings if finding.severity != "mistake"]
    asked = doubts.questions(weighed, shown, cells)
    if any(question.kind != "unsure_cell" for question in asked):  # whatever was found rests on a guess
        findings = [finding for finding in findings if finding.kind == "unsure_rule"]
    findings, cells = _with_missing_points(findings, cells)
    pointed_at = {finding.address for finding in findings if finding.severity == "doubt"}
    findings += [question for question in asked if question.address not in pointed_at]
    if closing_unsure:
        matters = shown.wrong or weighed.share(lambda world: world.wrong) > doubts.OPEN
        address = RowAddress(number, "closed")
        findings.append(Finding.of("unsure_closing", "doubt", number, address, decides="finding" if matters else None))
    return findings, cells


def _informed(story: Story, weighed: Weighed) -> Weighed:
    """A deal's readings, given what the totals say about its points."""
    factors = {take.points: p / take.weight for take, p in story.belief.items() if take.weighed is weighed}
    usual = max(factors.values())
    if min(factors.values()) > 0.999 * usual:
        return weighed
    return weighed.informed(lambda world: factors.get(world.points, 0) / usual + 1e-9)


def _show_deal(context: Context, take: Take, names: Sequence[Name]) -> Shown:
    assert take.weighed is not None
    weighed = _informed(context.story, take.weighed)
    shown = doubts.choose(weighed)
    assert shown.deal is not None
    findings, cells = _judged(context, take, weighed, shown)
    by_row: dict[int | None, dict[Column, Cell]] = defaultdict(dict)
    for place, cell in zip(weighed.places, cells, strict=True):
        by_row[place.row][place.column] = cell
    first, *below = (row_of(row, "continued", by_row[row.number]) for row in take.rows)
    due = [f.fact.expected for f in findings if f.severity == "mistake" and isinstance(f.fact, Points)]
    first = replace(
        first,
        kind="deal",
        goes_on=bool(below),
        trump=next((row.note.trump for row in take.rows if row.note.trump), None),
        closed=shown.deal.closed,
        closed_by=_closer(context, take.rows, shown.deal, names) if shown.deal.closed else None,
        points=shown.points,
        points_by_rules=next(filter(None, due), shown.points),
    )
    return [first, *below], findings


def _empty_row(context: Context, row: Row) -> Deal:
    """Specks in it are not shown as numbers. A "Z" is, if a person typed it ahead of them."""
    specks = [column for column in COLUMNS if row.ink(column).numeric]
    nothing = {
        c: doubts.plain_cell(CellAddress(row.number, c), replace(row.ink(c), guesses=(("", 1.0),))) for c in specks
    }
    closer = context.settings.closers.get(row.number)
    return replace(row_of(row, "deal", nothing), closed=row.note.closed == 1, closed_by=closer)


def _show_unplayed(context: Context, take: Take) -> Shown:
    """A row that scores nothing. One that cannot be seen is one question, until a person says that it is a deal."""
    row, findings = take.rows[0], []
    address, said = RowAddress(row.number, "kind"), context.settings.kinds.get(row.number)
    hidden = [CellAddress(row.number, column) for column in COLUMNS if row.ink(column).hidden]
    if said is None and len(hidden) > 1 and not any(ink.confirmed for ink in row.cells):
        findings = [
            Finding.of("row_missing" if row.missing else "row_hidden", "doubt", row.number, address, None, "score")
        ]
    elif take.kind == "deal":
        findings = [Finding.of("hidden", "doubt", row.number, place, None, "score") for place in hidden]
    elif take.kind == "ignore" and said is None and any(ink.inked for ink in row.cells):
        findings = [Finding.of("struck_row" if sign_of(row) == "struck" else "remark", "note", row.number, address)]
    return [_empty_row(context, r) if take.kind == "deal" else row_of(r, take.kind, {}) for r in take.rows], findings


def named(read: Sequence[Name], given: Sequence[str | None]) -> list[Name]:
    """A person's word outranks the photo."""
    return [Name(text) if text else name for name, text in zip(read, given, strict=True)]


def pair_of(row: int, names: Sequence[Name]) -> Takeover:
    left, right = names
    spellings = None if left.text else left.spelling, None if right.text else right.spelling
    return Takeover(row, (left.text, right.text), spellings)


def _awaiting(findings: list[Finding], questions: Sequence[Finding]) -> list[Finding]:
    """Nothing else is said of a row until it is known what it is. Where only the joining of two rows is unsure, the
    questions about their cells stand either way."""
    joined, unknown = set(), set()
    for question in questions:
        assert isinstance(question.address, RowAddress) and isinstance(question.fact, UnsureKind)
        if question.fact.supposed == "continued":
            joined |= {question.row, question.address.row}
        else:
            unknown.add(question.row)
    return [f for f in findings if f.row not in unknown and (f.row not in joined or f.kind in _ABOUT_A_CELL)]


def show_rows(context: Context, names: Sequence[Name]) -> tuple[list[Deal], list[Finding], list[Takeover]]:
    """Every row but for the numbers of totals, what was found in them, and the new players."""
    rows, findings, questions, takeovers = [], [], [], []
    accused_above = False
    for step in context.story.steps:
        take, first = step.take, step.take.rows[0]
        if take.kind == "players":
            given = [context.settings.row_names.get((first.number, side)) for side in (0, 1)]
            names = named(first.marks.names or (Name(), Name()), given)
            takeovers.append(pair_of(first.number, names))
        shown, found = _show_deal(context, take, names) if take.played else _show_unplayed(context, take)
        rows += shown
        findings += found
        accused = any(finding.severity == "mistake" for finding in found)
        if not any(finding.kind in ("row_hidden", "row_missing") for finding in found):
            questions += structure.unsure_kinds(context, step, accused, accused_above)
        accused_above = accused
    return rows, _awaiting(findings, questions) + questions, takeovers
