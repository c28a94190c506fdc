"""The queue of questions over all sheets, and the grid of the cells that are in doubt but change nothing."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.archive.records import StoredSheet, Summary
from sheetreader.reports import changes, questions, review
from sheetreader.reports.review import DoubtfulCell
from sheetreader.rules import corrections
from sheetreader.web.editor_routes import prompt_page
from sheetreader.web.filters import Filters
from sheetreader.web.site import language, page, site

routes = Blueprint("review", __name__, url_prefix="/review")
GRID = 24  # cells on one page


@dataclass(frozen=True)
class Progress:
    left: int  # questions, with this one
    skip: str  # the link past this one
    answered: StoredSheet | None  # the sheet of the last answer, which can be taken back


def _sheets() -> list[Summary]:
    """All, or the `only` one."""
    only = request.args.get("only", None, int)
    return [sheet for sheet in site().archive.sheets() if only in (None, sheet.id)]


def _questions(sheets: list[Summary]) -> Iterator[tuple[StoredSheet, str]]:
    for sheet in sheets:
        if review.count([sheet]):
            stored = site().archive.get(sheet.id)
            yield from ((stored, address) for address in review.addresses(stored))


def _doubtful_cells(sheets: list[Summary]) -> Iterator[DoubtfulCell]:
    for sheet in sheets:
        if sheet.doubts > sheet.questions and not sheet.duplicate_of:
            yield from review.doubtful_cells(site().archive.get(sheet.id))


def _last_answered() -> StoredSheet | None:
    last = request.args.get("last", None, int)
    stored = site().archive.get(last, removed_too=True) if last else None
    return stored if stored and changes.last_act(stored, language()) else None


@routes.get("")
def ask() -> Answer:
    sheets, skipped, passed = _sheets(), request.args.getlist("skip"), 0
    for stored, address in _questions(sheets):
        if (name := f"{stored.id}:{address}") in skipped:
            passed += 1
            continue
        skip = url_for(".ask", only=request.args.get("only"), skip=[*skipped, name])
        progress = Progress(max(review.count(sheets) - passed, 1), skip, _last_answered())
        if address == review.DUPLICATE:
            return page("duplicate.html", stored=stored, progress=progress)
        return prompt_page(stored, corrections.typed_address(address), progress=progress)
    if only := request.args.get("only", None, int):
        return redirect(url_for("sheet.show", sheet=only, done="saved" if "last" in request.args else None))
    return page(
        "reviewed.html",
        filters=Filters(),
        passed=passed,
        being_read=bool(site().uploads.having("waiting")),
        unread=bool(site().uploads.having("unreadable")),
        answered=_last_answered(),
        has_doubtful_cells=next(_doubtful_cells(sheets), None) is not None,
        with_mistakes=sum(sheet.verdict == "mistakes" for sheet in sheets),
    )


@routes.get("/cells")
def cells() -> Answer:
    found = list(islice(_doubtful_cells(_sheets()), GRID))
    sheets = {number: site().archive.get(number).sheet for number in {cell.sheet for cell in found}}
    labels = {cell: questions.label(sheets[cell.sheet], cell.address, language()) for cell in found}
    return page("cells.html", cells=labels, only=request.args.get("only", None, int))


@routes.post("/cells")
def confirm() -> Answer:
    """Of the readings that were shown, those that still stand and are still in doubt."""
    shown, said = set(request.form.getlist("cell")), defaultdict[int, dict[str, str]](dict)
    numbers = {cell.partition(" ")[0] for cell in shown}
    for cell in _doubtful_cells([sheet for sheet in _sheets() if str(sheet.id) in numbers]):
        if cell.text is not None and f"{cell.sheet} {cell.address} {cell.text}" in shown:
            said[cell.sheet][cell.address] = cell.text
    for sheet, readings in said.items():
        site().archive.correct([sheet], readings)
    return redirect(url_for(".cells", only=request.args.get("only")), 303)
