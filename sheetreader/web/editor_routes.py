"""The pages on which a sheet is corrected or typed in: one cell, a whole row, Razem, the players."""

from collections.abc import Mapping

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.archive import decisions, editing
from sheetreader.archive.records import StoredSheet
from sheetreader.archive.register import Register
from sheetreader.league import roster
from sheetreader.model.address import Address, CellAddress, NameAddress, RowAddress, SheetAddress
from sheetreader.model.notation import parse
from sheetreader.model.reading import COLUMNS, Column
from sheetreader.reports import close_ups, prompts, questions, verdict
from sheetreader.reports.typing_in import layout, openings
from sheetreader.rules import corrections
from sheetreader.texts import say
from sheetreader.web.saving import Done, Fields, back, having, refuse_moved_rows, save, save_one
from sheetreader.web.site import language, page, site, tour

routes = Blueprint("editor", __name__)
RAZEM = tuple(CellAddress(None, Column(player, "pkt")) for player in (0, 1))
NAMES = NameAddress(0), NameAddress(1)
RAZEM_ROW = 0  # in links, for the row that has no number


def _form_page(template: str, stored: StoredSheet, about: Address, problem: str | None, **values: object) -> Answer:
    seen = close_ups.spot(site().archive, stored, about) is not None
    usual = {"stored": stored, "openings": openings(stored), "layout": layout(stored), "seen": seen}
    return page(template, problem=problem, **usual, **values), 400 if problem else 200


def prompt_page(stored: StoredSheet, place: Address, problem: str | None = None, **more: object) -> Answer:
    return _form_page(
        "prompt.html",
        stored,
        place,
        problem,
        prompt=site().archive.read(prompts.prompt, stored, place, language()),
        address=str(place),
        row=corrections.row_of(place),
        numbers=isinstance(place, CellAddress),
        topic="name" if isinstance(place, NameAddress) else place.fact if isinstance(place, SheetAddress) else None,
        standing=questions.current(stored, str(place)),
        correction=stored.entries.get(str(place)),
        **{"progress": None} | more,
    )


def _merged_away(stored: StoredSheet, place: Address, name: str) -> str | None:
    """Why a name would not settle who plays: a merge has made it the opponent's."""
    if not isinstance(place, NameAddress):
        return None
    opponent = stored.sheet.players_at(place.row)[1 - place.player]
    person = site().archive.read(Register.of).person(name.strip())
    if person and person == opponent and site().archive.read(prompts.merge_behind, person):
        return say("error.name_merged", language(), name=name, person=person)
    return None


def edit(sheet: int, address: str) -> Answer:
    place = corrections.typed_address(address)
    stored = having(sheet, place)
    if request.method == "GET":
        return prompt_page(stored, place)
    text = questions.as_answered(stored.sheet, str(place), request.form["text"])
    if problem := _merged_away(stored, place, text) or save_one(stored, str(place), text):
        return prompt_page(stored, place, problem)
    if decisions.is_decision(str(place)):  # the score at the top has changed, and the card has its own undo
        return back(sheet)
    return back(sheet, RAZEM_ROW if place in RAZEM else corrections.row_of(place), "saved")


def _vouched_for(fields: Fields, number: int, leaving: bool) -> list[str]:
    """To save a row is to say that its cells stand so on the paper. One who is `leaving` it empty says nothing."""
    cells, rows = [str(CellAddress(number, column)) for column in COLUMNS], fields.stored.reading.rows
    if fields.values[str(RowAddress(number, "kind"))] in ("ignore", "players"):
        return []
    is_hidden = number <= len(rows) and any(ink.hidden for ink in rows[number - 1].cells)
    in_doubt = any(f.row == number and f.severity == "doubt" for f in fields.stored.sheet.findings)
    if not any(fields.values[cell] for cell in cells) and (leaving or not (is_hidden or in_doubt)):
        return []
    note_unseen = number <= len(rows) and rows[number - 1].note.hidden
    readable = [cell for cell in cells if parse(fields.standing[cell]) is not None]
    return [*readable, str(RowAddress(number, "closed"))] if note_unseen else readable


def _to_row(sheet: int, number: int, after: int | None = None) -> Answer:
    return redirect(url_for(".row", sheet=sheet, number=number, after=after, **tour()), 303)


def _after_row(fields: Fields, number: int, then: str, saved: bool) -> Answer:
    """Every button of a row's form saves it first."""
    sheet, exists = fields.stored.id, saved or number <= len(fields.stored.sheet.rows)
    if then == "razem":
        return redirect(url_for(".razem", sheet=sheet, **tour()), 303)
    if then == "previous" and number > 1:
        return _to_row(sheet, number - 1)
    if then == "next" and exists and number < editing.MOST_ROWS:
        return _to_row(sheet, number + 1, after=number)
    if then in ("above", "below") and exists:
        at = number + 1 if then == "below" else number
        return _to_row(sheet, site().archive.change(editing.add_row, sheet, at))
    done: Done | None = "merged" if fields.stale else "saved" if saved else None
    return back(sheet, number if exists else number - 1, done)


@routes.route("/rows/<int:number>", methods=["GET", "POST"])
def row(sheet: int, number: int) -> Answer:
    kind = RowAddress(number, "kind")
    stored, problem = having(sheet, kind) if number else abort(404), None
    cells: list[Address] = [CellAddress(number, column) for column in COLUMNS]
    notes = [RowAddress(number, "closed"), RowAddress(number, "trump"), RowAddress(number, "new_game"), kind]
    fields = Fields.sent(stored, [*cells, *notes])
    if request.method == "POST":
        then = "next" if "next" in request.form else request.form.get("then", "")
        vouched = _vouched_for(fields, number, leaving=bool(then))
        if not (problem := fields.save(vouched)):
            return _after_row(fields, number, then, saved=bool(vouched or fields.edits))
    before = request.args.get("after", None, int)
    slips = [card for card in verdict.mistakes(stored.sheet, stored.said, language()) if not card.decided]
    return _form_page(
        "row.html",
        stored,
        kind,
        problem,
        number=number,
        fields=fields,
        slip_above=next((card for card in slips if before and card.row == before), None),
        questions=questions,
    )


@routes.post("/rows")
def insert(sheet: int) -> Answer:
    refuse_moved_rows(site().archive.get(sheet))
    return _to_row(sheet, site().archive.change(editing.add_row, sheet, request.form.get("at", None, int)))


def _save_razem(fields: Fields) -> str | None:
    """Razem ends a sheet whose bottom is unseen. An empty one proves nothing, so that takes typed rows and a word."""
    stored = fields.stored
    if any(fields.values.values()) or not openings(stored).bottom:
        return fields.save(confirmed=fields.standing)
    if "ends" not in request.form:
        return say("editor.razem_or_end", language())
    last_deal_is_typed = any(all(cell.confirmed for cell in deal.cells) for deal in stored.sheet.deals[-1:])
    if last_deal_is_typed:
        return fields.save(confirmed=fields.standing)
    return save(stored, {"seen.bottom_unseen": "yes"})


@routes.route("/razem", methods=["GET", "POST"])
def razem(sheet: int) -> Answer:
    fields, problem = Fields.sent(site().archive.get(sheet), RAZEM), None
    if request.method == "POST" and not (problem := _save_razem(fields)):
        return back(sheet, done="merged" if fields.stale else "saved")
    return _form_page("razem.html", fields.stored, RAZEM[0], problem, fields=fields)


@routes.route("/players", methods=["GET", "POST"])
def players(sheet: int) -> Answer:
    """The first step in typing a sheet in beside its photo."""
    fields, problem = Fields.sent(site().archive.get(sheet), NAMES), None
    if request.method == "POST" and not (problem := fields.save()):
        return _to_row(sheet, openings(fields.stored).next_row or 1)
    return players_page(fields.stored, fields.values, problem)


def players_page(stored: StoredSheet | None, values: Mapping[str, str], problem: str | None) -> Answer:
    known, status = site().archive.read(roster.offered), 400 if problem else 200
    return page("players_form.html", stored=stored, values=values, known=known, problem=problem), status


@routes.post("/swap")
def swap(sheet: int) -> Answer:
    site().archive.change(editing.swap_players, sheet)
    return back(sheet, done="saved")
