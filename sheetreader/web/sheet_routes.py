"""One sheet: its verdict, its photos, and whether it counts."""

import hashlib
from contextlib import suppress

from flask import Blueprint, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Answer
from PIL import Image

from sheetreader.archive import merge_and_undo, rereading
from sheetreader.archive.records import StoredSheet
from sheetreader.errors import UnreadableError
from sheetreader.league import links
from sheetreader.league.links import Link, Links
from sheetreader.model.reading import Quad
from sheetreader.model.sheet import CHOICES, Score
from sheetreader.output import messages, pictures
from sheetreader.output.day_words import day_in_words
from sheetreader.output.postcard import ScoreLine, postcard
from sheetreader.photo.loading import load
from sheetreader.reports import changes, close_ups, prompts, questions, review, verdict
from sheetreader.reports.typing_in import layout, openings
from sheetreader.rules import corrections
from sheetreader.texts import say
from sheetreader.web import editor_routes
from sheetreader.web.corners import corners_page
from sheetreader.web.saving import back, having
from sheetreader.web.site import language, page, picture, site

routes = Blueprint("sheet", __name__, url_prefix="/sheets/<int:sheet>")
routes.register_blueprint(editor_routes.routes)
routes.add_url_rule("/edit/<address>", "edit", editor_routes.edit, methods=["GET", "POST"])
FACTS = ("name.1", "name.2", "date", "season", "start", "continues")
THUMBNAIL, SMALL = 240, 480  # pixels across


def _news(stored: StoredSheet) -> list[str]:
    """What the photo that led here has changed."""
    lang, result, since = language(), request.args.get("result"), request.args.get("since", None, int)
    if meant := request.args.get("meant", None, int):
        return [say("news.another", lang, id=meant)] if meant != stored.id else []
    if since is None:
        return [say("news.duplicate", lang)] if result == "duplicate" else []
    lines = changes.lines(stored.sheet, site().archive.changes(stored, since), lang) or [say("news.same", lang)]
    headline = {"updated": "news.updated", "duplicate": "news.clearer"}.get(result or "")
    return [say(headline, lang), *lines] if headline else lines


def _likely_continued(stored: StoredSheet, linked: Links) -> Link | None:
    if linked.suggested is None:
        return None
    earlier = site().archive.get(linked.suggested.sheet.id)
    return review.likely_continued(stored, linked, is_full=openings(earlier).last_written == len(earlier.sheet.rows))


def _is_of_the_pile(stored: StoredSheet) -> bool:
    sheets = [each.sheet for upload in site().uploads.pile() for each in upload.pages if each.state != "dismissed"]
    return len(sheets) > 1 and stored.id in sheets


@routes.get("")
def show(sheet: int) -> Answer:
    archive, lang = site().archive, language()
    stored = archive.get(sheet, removed_too=True)
    if stored.id != sheet:
        return redirect(url_for(".show", sheet=stored.id))
    linked, mistakes = archive.read(links.of, stored), verdict.mistakes(stored.sheet, stored.said, lang)
    return page(
        "gone.html" if stored.removed or stored.damaged else "sheet.html",
        stored=stored,
        board=verdict.scoreboard(stored.sheet, lang),
        mistakes=mistakes,
        ways_out={m.row: archive.read(prompts.start_reply, stored, m.start, lang) for m in mistakes if m.start},
        inked={m.row for m in mistakes if close_ups.spot(archive, stored, corrections.typed_address(m.cell))},
        asked=len(review.addresses(stored)),
        asked_elsewhere=review.count(each for each in archive.sheets() if each.id != sheet),
        doubtful_cells=len(list(review.doubtful_cells(stored))),
        linked=linked,
        continued=_likely_continued(stored, linked),
        days=questions.day_answers(stored, lang),
        news=_news(stored),
        of_the_pile=_is_of_the_pile(stored),
        borrowed=messages.rows_text(changes.borrowed_rows(stored)),
        last_act=changes.last_act(stored, lang),
        waiting_duplicate=archive.waiting_duplicate(stored),
        photo_lost=stored.photo is not None and not archive.originals.path(stored.photo).exists(),
        openings=openings(stored),
        layout=layout(stored),
        questions=questions,
        facts=FACTS,
        rules=CHOICES,
    )


@routes.get("/review", endpoint="review")
def own_questions(sheet: int) -> Answer:
    skipped = [f"{sheet}:{address}" for address in request.args.getlist("skip")]
    return redirect(url_for("review.ask", only=site().archive.get(sheet).id, skip=skipped))


@routes.get("/result")
def result(sheet: int) -> Answer:
    return page("result.html", stored=site().archive.get(sheet))


def _score_line(game: verdict.GameScore, score: Score, beside: str) -> ScoreLine:
    remarks = [say("report.unfinished", language())] if game.winner is None else []
    if game.written and game.written != score:
        remarks.append(f"{say(f'score.{beside}', language())} {messages.score(game.written)}")
    return ScoreLine(game.names, score, game.winner, " · ".join(remarks))


@routes.get("/result.jpg")
def result_picture(sheet: int) -> Answer:
    stored, lang, table = site().archive.get(sheet), language(), None
    if close_ups.has_table(stored):
        with suppress(UnreadableError):  # the score is worth sending without its photo
            table = pictures.Straightened(close_ups.photo(site().archive.page(stored)), stored.sheet).written_part()
    board = verdict.scoreboard(stored.sheet, lang)
    lines = [_score_line(game, game.score, board.beside) for game in board.games if game.score]
    footer = messages.verdict(stored.sheet, lang) if stored.sheet.certain else say("score.unsure", lang)
    if board.differs and stored.sheet.certain:
        footer = say("score.by_rules", lang)
    day = day_in_words(stored.date, lang) if stored.date else ""
    return picture(postcard(say("league.game", lang), day, lines, footer, table))


@routes.post("/undo/<int(max=1000000000):correction>")
def undo(sheet: int, correction: int) -> Answer:
    """Of an act; or with `address`, of the one correction there."""
    archive, address = site().archive, request.form.get("address")
    left = (
        archive.change(merge_and_undo.undo_at, sheet, address, correction)
        if address
        else archive.change(merge_and_undo.undo, sheet, correction)
    )
    return back(left, request.form.get("row", None, int), "undone")


@routes.post("/<any(remove, restore):action>")
def remove(sheet: int, action: str) -> Answer:
    return back(site().archive.change(merge_and_undo.set_removed, [sheet], action == "remove")[0])


@routes.post("/settle/<any(same, different):answer>")
def settle(sheet: int, answer: str) -> Answer:
    """An answer to a question that is no longer the open one changes nothing."""
    other = site().archive.get(sheet).duplicate_of
    if other is None or request.form.get("other", other, int) != other:
        return back(sheet)
    return back(site().archive.change(merge_and_undo.settle, sheet, answer == "same"), done="saved")


@routes.get("/photos")
def photos(sheet: int) -> Answer:
    stored = site().archive.get(sheet)
    return page("photos.html", stored=stored, photos=site().archive.photos_taken(stored))


@routes.post("/photos/<int:number>/<any(use, separate):action>")
def choose(sheet: int, number: int, action: str) -> Answer:
    archive = site().archive
    if action == "separate":
        return back(archive.change(merge_and_undo.separate, sheet, number))
    before = archive.get(sheet).shown
    archive.change(merge_and_undo.choose, sheet, number)
    return redirect(url_for(".show", sheet=sheet, since=before), 303)


def _table_corners(stored: StoredSheet) -> Quad | None:
    """Those that a person gave before, or else about where the reader found them."""
    with site().archive.transaction() as store:
        given = store.corners(stored.shown)
    if given or not close_ups.has_table(stored):
        return given
    return pictures.Straightened(close_ups.photo(site().archive.page(stored)), stored.sheet).outline


@routes.route("/corners", methods=["GET", "POST"])
def corners(sheet: int) -> Answer:
    archive = site().archive
    stored = archive.get(sheet)

    def read(quad: Quad) -> Answer:
        rereading.point_out(archive, sheet, quad)
        return redirect(url_for(".show", sheet=sheet, since=stored.shown), 303)

    size, shown = close_ups.photo(archive.page(stored)).size, url_for(".whole_photo", sheet=sheet)
    return corners_page(shown, url_for(".show", sheet=sheet), size, _table_corners(stored), read)


@routes.get("/photo.jpg")
@routes.get("/photos/<int:number>.jpg")
def whole_photo(sheet: int, number: int | None = None) -> Answer:
    stored = site().archive.get(sheet, removed_too=True)
    if number is not None and not 0 < number <= len(stored.history.photos):
        abort(404)
    photo = stored.history.photos[number - 1] if number else stored.history.photo_of(stored.shown)
    if photo.file is None:
        return picture(pictures.stand_in())
    if "small" in request.args:
        return picture(Image.fromarray(load(site().archive.page(photo), 2 * SMALL, colour=True).pixels), SMALL)
    return picture(Image.fromarray(close_ups.photo(site().archive.page(photo)).pixels))


@routes.get("/overlay.jpg")
def overlay_picture(sheet: int) -> Answer:
    stored = site().archive.get(sheet, removed_too=True)
    if not close_ups.has_table(stored):
        return whole_photo(sheet)
    return picture(pictures.overlay(close_ups.photo(site().archive.page(stored)), stored.sheet))


def _thumbnail(stored: StoredSheet) -> Image.Image:
    try:
        photo = load(site().archive.page(stored), SMALL, colour=True)
    except UnreadableError:
        return pictures.stand_in()
    if not close_ups.has_table(stored):
        return Image.fromarray(photo.pixels)
    view = pictures.Straightened(photo, stored.sheet, 18)
    return view.picture(view.whole)


@routes.get("/thumbnail.jpg")
def thumbnail(sheet: int) -> Answer:
    stored = site().archive.get(sheet, removed_too=True)
    version = hashlib.sha256(f"{stored.photo} {stored.page} {stored.shown}".encode()).hexdigest()[:16]
    if version in request.if_none_match:
        return "", 304
    response = picture(_thumbnail(stored), THUMBNAIL)
    response.set_etag(version)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@routes.get("/close-up/<address>")
def close_up(sheet: int, address: str) -> Answer:
    stored = having(sheet, corrections.typed_address(address))
    found = close_ups.close_up(
        site().archive, stored, address, language(), "row" in request.args, "wrong" in request.args
    )
    return picture(found) if found else overlay_picture(sheet)


@routes.get("/original")
def original(sheet: int) -> Answer:
    stored = site().archive.get(sheet, removed_too=True)
    path = site().archive.originals.path(stored.photo) if stored.photo else None
    if path is None or not path.exists():
        abort(404)
    return send_file(path.resolve(), as_attachment=True, download_name=f"sheet-{sheet}{path.suffix}")
