"""The rows as they are shown, each with its mistakes, doubts and notes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sheetreader.model.address import CellAddress, RowAddress
from sheetreader.model.facts import Points, Sign, UnsureKind
from sheetreader.model.reading import COLUMNS, ROLES, Column, Name, Row
from sheetreader.model.sheet import Cell, Deal, Finding, RowKind, Settings
from sheetreader.rules.findings import cells as shown_cells
from sheetreader.rules.findings.claims import Claim
from sheetreader.rules.game.deal import Written, closer, pinned_to
from sheetreader.rules.inference.posterior import Case
from sheetreader.rules.inference.rows import crossed_out

SURE_CLOSING = 0.85
NOTICED = 0.3  # the probability from which a mark is named as the reason for a question
SOME_INITIAL = 0.3  # the probability of any letter after the "Z"
INITIAL_ODDS, LEAST_INITIAL = 5, 0.002  # for one player's letter against the other's, and its least probability
NAMELESS = 0.3  # of the other letters, the share that may be the initial of a player whose name was not read

Shown = tuple[list[Deal], list[Finding]]  # the rows of one hypothesis


def row_of(row: Row, kind: RowKind, cells: Mapping[CellAddress, Cell]) -> Deal:
    """A row that scores nothing. The cells that are not given stand as they were read."""

    def cell(column: Column) -> Cell:
        place = CellAddress(row.number, column)
        return cells.get(place) or shown_cells.plain_cell(place, row.ink(column))

    oczka, meld, pkt = ((cell(Column(0, role)), cell(Column(1, role))) for role in ROLES)
    trump = row.note.trump if kind in ("deal", "continued") else None
    return Deal(row.number, oczka, meld, pkt, trump, False, None, (0, 0), (0, 0), row.note.quad, kind)


def _named_closer(rows: Sequence[Row], names: Sequence[Name], settings: Settings) -> int | None:
    """By a person's word, or by the initial after the "Z"."""
    for row in rows:
        if row.number in settings.closers:
            return settings.closers[row.number]
    initials = max((row.note for row in rows), key=lambda note: note.closed).initials
    letters = [(name.text or name.initial or name.spelling or "")[:1].lower() for name in names]
    total = sum(initials.values())
    known = [initials.get(letter, 0.0) for letter in letters]
    scores = [p if letter else NAMELESS * (total - sum(known)) for letter, p in zip(letters, known, strict=True)]
    if total > SOME_INITIAL and max(scores) > INITIAL_ODDS * min(scores) + LEAST_INITIAL:
        return int(scores[1] > scores[0])
    return None


def _pinned(finding: Finding, deal: Written, cells: Mapping[CellAddress, Cell], row: int) -> Finding:
    """The finding in the deal's first row, pointing at the last of its column's cells that has writing."""
    column = pinned_to(finding, deal)
    written = [place for place, cell in cells.items() if place.column == column and cell.parts]
    address = written[-1] if written else column and CellAddress(row, column)
    return Finding.of(finding.kind, finding.severity, row, address, finding.fact)


def _about_the_closing(claim: Claim, rows: Sequence[Row], closed: bool) -> list[Finding]:
    address = RowAddress(claim.row, "closed")
    if claim.question and claim.question.address == address:
        return [Finding.of("unsure_closing", "doubt", claim.row, address, decides=claim.question.decides)]
    deals = [(case.p, case.assignment.deal) for case in claim.cases if case.assignment.deal]
    sure = sum(p for p, deal in deals if deal.closed == closed) >= SURE_CLOSING * sum(p for p, _ in deals)
    z = max(row.note.closed for row in rows)
    if sure and (z if closed else 1 - z) >= shown_cells.CLOSE_INK and not rows[0].note.hidden:
        return []
    return [Finding.of("unsure_closing", "doubt", claim.row, address)]


def _judgement(claim: Claim, deal: Written, cells: dict[CellAddress, Cell]) -> list[Finding]:
    """What the rules find in a deal, as far as it does not rest on a guess.

    A point that nobody wrote is a question about the winner's pkt, until a person says that nothing is there.
    """
    found = []
    for finding in (_pinned(each, deal, cells, claim.row) for each in claim.shown.assignment.findings):
        place = finding.address
        if not (claim.stated if finding.severity == "mistake" else claim.settled):
            continue
        if finding.kind == "points_missing" and isinstance(place, CellAddress):
            if cells[place].confirmed:
                finding = replace(finding, kind="points_unwritten", severity="note")
            else:
                finding, cells[place] = replace(finding, decides="score"), replace(cells[place], doubtful=True)
        found.append(finding)
    return found


def _one_for_the_hidden(findings: list[Finding], row: Row, settings: Settings) -> list[Finding]:
    """A row most of which cannot be seen is asked about as a whole, until a person has begun on it."""
    hidden = [finding for finding in findings if finding.kind == "hidden"]
    if len(hidden) <= len(COLUMNS) / 2 or _is_begun(row, settings):
        return findings
    return [finding for finding in findings if finding not in hidden] + [_unseen(row)]


def _is_begun(row: Row, settings: Settings) -> bool:
    return row.number in settings.kinds or any(ink.confirmed for ink in row.cells)


def _unseen(row: Row) -> Finding:
    kind = "row_missing" if row.missing else "row_hidden"
    return Finding.of(kind, "doubt", row.number, RowAddress(row.number, "kind"), decides="score")


def _show_deal(claims: Sequence[Claim], rows: Sequence[Row], names: Sequence[Name], settings: Settings) -> Shown:
    claim, cells = claims[0], shown_cells.cells_of(claims)
    deal = claim.shown.assignment.deal
    assert deal is not None
    findings = _judgement(claim, deal, cells)
    pointed_at = {finding.address for finding in findings if finding.severity == "doubt"}
    findings += [doubt for doubt in shown_cells.doubts(claims, cells) if doubt.address not in pointed_at]
    findings += _about_the_closing(claim, rows, deal.closed)

    expected = [f.fact.expected for f in findings if f.severity == "mistake" and isinstance(f.fact, Points)]
    by_rules = next(filter(None, expected), deal.points)
    put_right = claim.row in settings.put_right and by_rules != deal.points
    named = _named_closer(rows, names, settings) if deal.closed else None
    inferred = closer(deal._replace(points=by_rules), claim.shown.assumptions.rules) if deal.closed else None
    first, *below = (row_of(row, "continued", cells) for row in rows)
    first = replace(
        first,
        kind="deal",
        goes_on=bool(below),
        trump=next((row.note.trump for row in rows if row.note.trump), None),
        closed=deal.closed,
        closed_by=inferred if named is None else named,
        closer_inferred=named is None and inferred is not None,
        points=by_rules if put_right else deal.points,
        points_by_rules=by_rules,
        replaced_points=deal.points if put_right else None,
    )
    return [first, *below], _one_for_the_hidden(findings, rows[0], settings)


def _show_empty(claims: Sequence[Claim], rows: Sequence[Row], settings: Settings) -> Shown:
    """Specks are not shown as numbers. A "Z" is, if a person typed it ahead of them."""
    cells = shown_cells.cells_of(claims)
    doubts = [doubt for doubt in shown_cells.doubts(claims, cells) if doubt.decisive]
    asked = {doubt.address for doubt in doubts}
    cells = {place: replace(cell, doubtful=place in asked) for place, cell in cells.items()}
    for row in rows:
        hidden = [place for column in COLUMNS if row.ink(column).hidden and (place := CellAddress(row.number, column))]
        if len(hidden) > 1 and not _is_begun(row, settings):
            doubts = [_unseen(row)]
        else:
            doubts += [Finding.of("hidden", "doubt", row.number, p, decides="score") for p in hidden if p not in asked]
    shown = [
        replace(row_of(row, "deal", cells), closed=row.note.closed == 1, closed_by=settings.closers.get(row.number))
        for row in rows
    ]
    return shown, doubts


def _sign(row: Row) -> Sign:
    """What, to the eye, makes a row no deal."""
    if max(row.marks.struck, crossed_out(row)) > NOTICED:
        return "struck"
    if row.marks.drawing > NOTICED:
        return "drawing"
    return "no_numbers" if any(ink.unexplained > NOTICED for ink in row.cells) else "none"


def show(claims: Sequence[Claim], rows: Sequence[Row], names: Sequence[Name], settings: Settings) -> Shown:
    """The rows of one hypothesis, with a claim for each. Whether a total adds up is left to `totals`."""
    hypothesis, row = claims[0].shown.hypothesis, rows[0]
    if hypothesis.kind == "total":
        cells = shown_cells.cells_of(claims)
        return [row_of(row, "total", cells)], shown_cells.doubts(claims, cells)
    if hypothesis.kind == "deal":
        if hypothesis.points is not None and hypothesis.places:
            return _show_deal(claims, rows, names, settings)
        return _show_empty(claims, rows, settings)
    notes = []
    if hypothesis.kind == "ignore" and row.number not in settings.kinds and any(ink.inked for ink in row.cells):
        kind = "struck_row" if _sign(row) == "struck" else "remark"
        notes.append(Finding.of(kind, "note", row.number, RowAddress(row.number, "kind")))
    return [row_of(row, hypothesis.kind, {})], notes


def _kind_in(case: Case, row: int) -> RowKind:
    """What a case makes of a row. One that it does not reach begins something of its own."""
    if row == case.hypothesis.rows[0]:
        return case.hypothesis.kind
    return "continued" if row in case.hypothesis.rows else "deal"


def about_a_kind(claim: Claim, rows: Sequence[Row], settings: Settings) -> Finding | None:
    """The claim's question, if it is what a row is. New players are always asked about."""
    shown, question = claim.shown, claim.question
    if question and isinstance(question.address, RowAddress) and question.address.fact == "kind":
        number, stake = question.address.row, question.decides
        kinds = _kind_in(shown, number), _kind_in(question.rival, number)
    elif shown.hypothesis.kind == "players" and claim.row not in settings.kinds:
        number, stake, kinds = claim.row, "score", ("players", "players")
    else:
        return None
    supposed, row = kinds[1] if kinds[0] == "deal" else kinds[0], rows[number - 1]
    left, right = (name.text or name.spelling for name in row.marks.names or (Name(), Name()))
    fact = UnsureKind(supposed, max(len(claim.step.before.scores), 1), _sign(row), (left, right))
    owner = min(shown.hypothesis.rows[0], number - 1) if supposed == "continued" else number
    return Finding.of("unsure_kind", "doubt", owner, RowAddress(number, "kind"), fact, stake)
