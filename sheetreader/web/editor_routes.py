"""The pages on which a sheet is corrected or typed in: one cell, a whole row, Razem, the players."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.archive import editing
from sheetreader.archive.records import TYPED, StoredSheet
from sheetreader.errors import ArchiveError, InputError
from sheetreader.league import links, roster, seasons
from sheetreader.model.address import Address, CellAddress, NameAddress, RowAddress, SheetAddress
from sheetreader.model.reading import COLUMNS, Column
from sheetreader.reports import carried_games, close_ups, questions
from sheetreader.rules import corrections
from sheetreader.web.once import once
from sheetreader.web.site import language, page, site

routes = Blueprint("editor", __name__)
RAZEM = tuple(CellAddress(None, Column(player, "pkt")) for player in (0, 1))
NAMES = NameAddress(0), NameAddress(1)
RAZEM_ROW = 0  # in links, for the row that has no number
_UNTOUCHED = {"closed": "no", "kind": "deal"}  # what a row that is being added holds


@dataclass(frozen=True)
class Ways:
    """What can be typed in where the photo fails."""

    next_row: int | None  # of a sheet that is typed in, or whose bottom is cut off
    top: bool
    unseen_rows: list[int]
    layout: str  # changes whenever a row's number may have come to mean another row


def ways_on(stored: StoredSheet) -> Ways:
    sheet, gaps = stored.sheet, {gap.kind for gap in stored.sheet.gaps}
    hidden = {row.number for row in stored.reading.rows if all(ink.hidden for ink in row.cells)}
    untouched = [deal.row for deal in sheet.rows if deal.kind == "deal" and not any(c.confirmed for c in deal.cells)]
    unseen = [row for row in untouched if row in hidden]
    written = [deal.row for deal in sheet.rows if deal.row not in unseen and any(cell.text for cell in deal.cells)]
    next_row = max(written, default=0) + 1
    open_ended = stored.reading.model == TYPED or "bottom_unseen" in gaps
    return Ways(
        next_row=next_row if open_ended and next_row <= editing.last_row(stored) else None,
        top="top_unseen" in gaps,
        unseen_rows=[row for row in unseen if row < next_row or not open_ended],
        layout=hashlib.sha256(repr(stored.places).encode()).hexdigest()[:12],
    )


def back(sheet: int, row: int | None = None, done: Literal["saved", "undone"] | None = None) -> Answer:
    """To the sheet's page, at the row that was being worked on."""
    anchor = None if row is None else f"row-{row}"
    return redirect(url_for("sheet.show", sheet=sheet, done=done, row=row, _anchor=anchor), 303)


def having(sheet: int, address: Address) -> StoredSheet:
    stored = site().archive.get(sheet)
    if not editing.fits(stored, address):
        abort(404)
    return stored


def _save(stored: StoredSheet, said: Mapping[str, str]) -> str | None:
    """Returns the reason why not, if there is one."""
    try:
        about_rows = any(corrections.row_of(address) for address in said)
        if about_rows and request.form.get("layout", ways_on(stored).layout) != ways_on(stored).layout:
            raise InputError("sheet_changed")
        site().archive.correct([stored.id], said)
    except (InputError, ArchiveError) as error:
        return error.message(language())
    return None


def _answers(stored: StoredSheet, address: Address) -> questions.Answers:
    archive, lang = site().archive, language()
    asked = questions.answers(stored, str(address), lang)
    match address:
        case NameAddress():
            return tuple(dict.fromkeys([*asked, *((name, name) for name in archive.read(roster.offered))]))
        case SheetAddress("season"):
            return tuple((name, name) for name in archive.read(seasons.offered))
        case SheetAddress("date"):
            return questions.day_answers(stored, lang)
        case SheetAddress("continues"):
            return carried_games.answers(archive.read(links.of, stored), lang)
    return asked


def _row_to_return_to(address: Address) -> int | None:
    return RAZEM_ROW if address in RAZEM else corrections.row_of(address)


def _has_close_up(stored: StoredSheet, address: Address) -> bool:
    return close_ups.spot(site().archive, stored, address) is not None


@once
def edit(sheet: int, address: str) -> Answer:
    place, lang = corrections.typed_address(address), language()
    stored, address, problem = having(sheet, place), str(place), None
    skipped, row = request.args.getlist("skip"), _row_to_return_to(place)
    if request.method == "POST" and not (problem := _save(stored, {address: request.form["text"]})):
        if "review" in request.args:
            return redirect(url_for("sheet.review", sheet=sheet, skip=skipped), 303)
        return back(sheet, row, "saved")
    asked = {q.address: q for q in questions.open_questions(stored, lang) if q.address not in skipped}
    return page(
        "edit.html",
        stored=stored,
        address=address,
        place=place,
        row=row,
        title=questions.label(stored.sheet, address, lang),
        question=asked.get(address),
        left=len(asked),
        skipped=skipped,
        answers=_answers(stored, place),
        current=request.form.get("text", questions.current(stored, address)),
        typed=not corrections.choices(place),
        numbers=isinstance(place, CellAddress),
        topic="name" if isinstance(place, NameAddress) else place.fact if isinstance(place, SheetAddress) else None,
        seen=_has_close_up(stored, place),
        ways=ways_on(stored),
        last=stored.entries.get(address),
        problem=problem,
    ), 400 if problem else 200


def _standing(stored: StoredSheet, addresses: list[Address]) -> dict[str, str]:
    """What stands at each of the addresses."""
    found = {}
    for address in addresses:
        untouched = _UNTOUCHED.get(address.fact, "") if isinstance(address, RowAddress) else ""
        found[str(address)] = questions.current(stored, str(address)) or untouched
    return found


def _changed(stored: StoredSheet, standing: Mapping[str, str]) -> dict[str, str]:
    """What the form has otherwise than the sheet. Where the photo shows nothing, an empty field is an answer too."""
    sent = {address: request.form[address].strip() for address in standing if address in request.form}
    changed = {address: text for address, text in sent.items() if text != standing[address]}
    if changed or "next" not in request.form:  # to leaf past a row says nothing of it
        changed |= {at: text for at, text in sent.items() if _is_hidden(stored, corrections.typed_address(at))}
    return changed


def _is_hidden(stored: StoredSheet, address: Address) -> bool:
    if (corrections.row_of(address) or 0) > len(stored.reading.rows):
        return False
    match address:
        case CellAddress(int(row), column):
            return stored.reading.rows[row - 1].ink(column).hidden
        case RowAddress(row, "closed"):
            return stored.reading.rows[row - 1].note.hidden
    return False


@routes.route("/rows/<int:number>", methods=["GET", "POST"])
@once
def row(sheet: int, number: int) -> Answer:
    kind = RowAddress(number, "kind")
    stored, problem = having(sheet, kind) if number else abort(404), None
    cells: list[Address] = [CellAddress(number, column) for column in COLUMNS]
    standing = _standing(stored, [*cells, RowAddress(number, "closed"), RowAddress(number, "trump"), kind])
    exists = number <= len(stored.sheet.rows)
    if request.method == "POST":
        said = _changed(stored, standing)
        if not (problem := _save(stored, said)):
            if "next" in request.form and (said or exists) and number < editing.MOST_ROWS:
                return redirect(url_for(".row", sheet=sheet, number=number + 1, after=number), 303)
            return back(sheet, number if said or exists else number - 1, "saved" if said else None)
    before = request.args.get("after", None, int)
    return page(
        "row.html",
        stored=stored,
        number=number,
        exists=exists,
        values=standing | {key: text for key, text in request.form.items() if key in standing},
        about_the_last=[f for f in stored.sheet.findings if before and f.row == before and f.severity != "note"],
        seen=_has_close_up(stored, kind),
        ways=ways_on(stored),
        questions=questions,
        problem=problem,
    ), 400 if problem else 200


@routes.post("/rows")
@once
def insert(sheet: int) -> Answer:
    stored = site().archive.get(sheet)
    if request.form.get("layout", ways_on(stored).layout) != ways_on(stored).layout:
        raise InputError("sheet_changed")
    number = site().archive.change(editing.add_row, sheet, request.form.get("at", None, int))
    return redirect(url_for(".row", sheet=sheet, number=number), 303)


@routes.route("/razem", methods=["GET", "POST"])
@once
def razem(sheet: int) -> Answer:
    """Both cells at once, empty ones too: to save them says that the sheet ends here."""
    stored, problem = site().archive.get(sheet), None
    values = {address: request.form.get(address, text) for address, text in _standing(stored, [*RAZEM]).items()}
    if request.method == "POST" and not (problem := _save(stored, values)):
        return back(sheet, done="saved")
    seen = _has_close_up(stored, RAZEM[0])
    return page("razem.html", stored=stored, values=values, seen=seen, problem=problem), 400 if problem else 200


@routes.route("/players", methods=["GET", "POST"])
@once
def players(sheet: int) -> Answer:
    """The first step in typing a sheet in beside its photo."""
    stored, problem = site().archive.get(sheet), None
    standing = _standing(stored, [*NAMES])
    if request.method == "POST" and not (problem := _save(stored, _changed(stored, standing))):
        return redirect(url_for(".row", sheet=sheet, number=ways_on(stored).next_row or 1), 303)
    values = {address: request.form.get(address, text) for address, text in standing.items()}
    return players_page(stored, values, problem)


def players_page(stored: StoredSheet | None, values: Mapping[str, str], problem: str | None) -> Answer:
    known, status = site().archive.read(roster.offered), 400 if problem else 200
    return page("players_form.html", stored=stored, values=values, known=known, problem=problem), status


@routes.post("/swap")
@once
def swap(sheet: int) -> Answer:
    site().archive.change(editing.swap_players, sheet)
    return back(sheet, done="saved")
