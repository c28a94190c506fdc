"""One sheet: its verdict, its pictures and its corrections."""

from flask import Blueprint, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.errors import SheetReaderError
from sheetreader.model.sheet import CHOICES
from sheetreader.output.pictures import Straightened, overlay
from sheetreader.photo.loading import load
from sheetreader.rules import corrections
from sheetreader.season import intake, questions
from sheetreader.season.stored import Stored
from sheetreader.web.site import language, page, photo, picture, site

routes = Blueprint("sheet", __name__, url_prefix="/sheets/<int:sheet>")
_TYPED = ("name.1", "name.2", "date", "season", "start", "continues")


def _back(sheet: int, anchor: str | None = None) -> Answer:
    return redirect(url_for(".show", sheet=sheet, _anchor=anchor), 303)


def _having(sheet: int, address: str) -> Stored:
    stored = site().archive.get(sheet)
    known = address in stored.sheet.cells or address in _TYPED or corrections.choices(address)
    if not known or (corrections.row_of(address) or 0) > len(stored.sheet.rows):
        abort(404)
    return stored


@routes.get("")
def show(sheet: int) -> Answer:
    archive, lang = site().archive, language()
    stored = archive.get(sheet, removed_too=True)
    asked, last = questions.open_questions(stored, lang), archive.last_correction(sheet)
    return page("sheet.html", stored=stored, asked=asked, last=last, questions=questions, typed=_TYPED, rules=CHOICES)


@routes.get("/review")
def review(sheet: int) -> Answer:
    skipped = request.args.getlist("skip")
    asked = [q for q in questions.open_questions(site().archive.get(sheet), language()) if q.address not in skipped]
    return (
        redirect(url_for(".edit", sheet=sheet, address=asked[0].address, review=1, skip=skipped))
        if asked
        else _back(sheet)
    )


@routes.route("/edit/<address>", methods=["GET", "POST"])
def edit(sheet: int, address: str) -> Answer:
    archive, lang, stored, problem = site().archive, language(), _having(sheet, address), None
    skipped = request.args.getlist("skip")
    if request.method == "POST":
        try:
            archive.correct([sheet], {address: request.form["text"]})
            return (
                redirect(url_for(".review", sheet=sheet, skip=skipped), 303)
                if "review" in request.args
                else _back(sheet)
            )
        except SheetReaderError as error:
            problem = error.message(lang)
    asked = {q.address: q for q in questions.open_questions(stored, lang) if q.address not in skipped}
    answers = questions.answers(stored, address, lang)
    if address.startswith("name."):
        players = dict.fromkeys(name for each in reversed(archive.sheets()) for name in each.players if name)
        answers = tuple((name, name) for name in list(players)[:6])
    return page(
        "edit.html",
        stored=stored,
        address=address,
        title=questions.label(stored.sheet, address, lang),
        question=asked.get(address),
        left=len(asked),
        skipped=skipped,
        answers=answers,
        current=request.form.get("text", questions.current(stored, address)),
        typed=not corrections.choices(address),
        numbers=corrections.holds_numbers(address),
        last=archive.last_correction(sheet, address),
        problem=problem,
    ), 400 if problem else 200


@routes.get("/rows/<int:number>")
def row(sheet: int, number: int) -> Answer:
    return page("row.html", stored=_having(sheet, f"{number}.trump"), number=number, questions=questions)


@routes.post("/undo/<int(max=1000000000):correction>")
def undo(sheet: int, correction: int) -> Answer:
    site().archive.undo(sheet, correction)
    return _back(sheet)


@routes.post("/<any(remove, restore):action>")
def remove(sheet: int, action: str) -> Answer:
    site().archive.set_removed([sheet], action == "remove")
    return _back(sheet)


@routes.post("/settle/<any(same, different):answer>")
def settle(sheet: int, answer: str) -> Answer:
    return _back(intake.settle(site().archive, sheet, answer == "same"))


@routes.get("/overlay.jpg")
def overlay_picture(sheet: int) -> Answer:
    stored = site().archive.get(sheet, removed_too=True)
    return picture(overlay(photo(site().archive.page(stored)), stored.sheet))


@routes.get("/thumbnail.jpg")
def thumbnail(sheet: int) -> Answer:
    stored = site().archive.get(sheet, removed_too=True)
    if stored.photo in request.if_none_match:
        return "", 304
    view = Straightened(load(site().archive.page(stored), 480, colour=True), stored.sheet, 18)
    response = picture(view.picture(view.whole), 240)
    response.set_etag(stored.photo)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@routes.get("/close-up/<address>")
def close_up(sheet: int, address: str) -> Answer:
    stored = _having(sheet, address)
    return picture(questions.picture(photo(site().archive.page(stored)), stored.sheet, address, "row" in request.args))


@routes.get("/original")
def original(sheet: int) -> Answer:
    path = site().archive.page(site().archive.get(sheet, removed_too=True)).path
    return (
        send_file(path.resolve(), as_attachment=True, download_name=f"sheet-{sheet}{path.suffix}")
        if path.exists()
        else abort(404)
    )
