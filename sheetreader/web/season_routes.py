"""The seasons, their sheets, their league tables and the downloads."""

import io

from flask import Blueprint, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.errors import InputError, SheetReaderError
from sheetreader.export import Export, writer
from sheetreader.league import days, seasons
from sheetreader.league.selection import Selection
from sheetreader.model.dates import parse_date
from sheetreader.reports import changes
from sheetreader.reports.chart import chart
from sheetreader.reports.league import League
from sheetreader.texts import say
from sheetreader.web import roster_routes
from sheetreader.web.filters import NO_SEASON, Filters, kept_link, selection
from sheetreader.web.site import language, page, site

routes = Blueprint("season", __name__)
routes.register_blueprint(roster_routes.routes)
routes.post("/players")(roster_routes.rename)
PAGE_SIZE, TICKING_PAGE_SIZE = 24, 200  # sheets


def _sheets_page(filters: Filters, moving: bool, problem: str | None = None) -> str:
    found, lang = days.latest_first(filters.sheets), language()
    start, size = max(request.args.get("start", 0, int), 0), TICKING_PAGE_SIZE if moving else PAGE_SIZE
    targets = [("", say("moving.choose", lang))]
    targets += [(season.name, season.name) for season in filters.league.seasons if not season.closed]
    targets += [(NO_SEASON, say("filter.no_season", lang))]
    counts = {key: request.args.get(key, type=int) for key in ("moved", "dated")}
    return page(
        "sheets.html",
        filters=filters,
        evenings=days.evenings(found[start : start + size]),
        total=len(found),
        photographed=sum(bool(sheet.photographed and not sheet.date) for sheet in found),
        newer=max(start - size, 0) if start else None,
        older=start + size if found[start + size :] else None,
        moving=int(moving),
        targets=targets,
        removed=len(site().archive.sheets(removed=True)),
        done=next((say(f"moving.{key}", lang, count=count) for key, count in counts.items() if count), None),
        problem=problem,
    )


@routes.get("/sheets")
def sheets() -> Answer:
    filters = Filters()
    return _sheets_page(filters, moving="move" in request.args), filters.status


def _ticked(filters: Filters) -> list[int]:
    """The box for all reaches the sheets on other pages of the list too, but never overrules single ticks."""
    ticks, shown = request.form.getlist("sheet", int), request.form.get("shown", 0, int)
    if "everything" in request.form and len(ticks) in (0, shown):
        return [sheet.id for sheet in filters.sheets]
    if not ticks:
        raise InputError("nothing_ticked")
    return ticks


def _done(**counts: int) -> Answer:
    shown = request.args.get("season")
    if shown and not site().archive.sheets(shown):
        shown = request.form.get("to")  # the list would be empty: follow the sheets
    return redirect(kept_link(".sheets", season=shown, **counts), 303)


def _set_day(filters: Filters, ticked: list[int], day: str) -> Answer:
    """The box for all reaches sheets that nobody has looked at, so then it asks before it replaces their days."""
    dated = [each for each in filters.league.everything if each.id in ticked and each.date not in (None, day)]
    if dated and "everything" in request.form:
        return page("other_days.html", filters=filters, ticked=ticked, dated=dated, day=day)
    chosen = sorted(set(ticked) - {each.id for each in dated}) if request.form.get("replace") == "no" else ticked
    site().archive.correct(chosen, {"date": day})
    return _done(dated=len(chosen))


def _change_ticked(filters: Filters) -> Answer:
    archive, form = site().archive, request.form
    if form["action"] == "photo_days":
        return _done(dated=archive.change(days.take_photo_days, filters.sheets))
    ticked = _ticked(filters)
    if form["action"] == "move" and form.get("to"):
        archive.change(seasons.move, ticked, form["to"])
        return _done(moved=len(ticked))
    if form.get("day"):  # Enter in this field presses the first button
        return _set_day(filters, ticked, parse_date(form["day"]).isoformat())
    raise InputError("no_target" if form["action"] == "move" else "no_day")


@routes.post("/sheets/move")
def move() -> Answer:
    if (shown := request.args.get("season")) and not site().archive.sheets(shown):  # they have all gone since
        return _done()
    filters = Filters()
    try:
        if filters.problem:
            raise filters.problem
        return _change_ticked(filters)
    except InputError as error:
        return _sheets_page(filters, moving=True, problem=error.message(language())), 400


@routes.get("/standings")
def ranking() -> Answer:
    filters = Filters()
    return page("standings.html", filters=filters, chart=chart), filters.status


def _seasons_page(problem: str | None = None) -> str:
    league = League(site().archive, Selection(season=""), language())
    action, name, done = request.args.get("done"), request.args.get("name", ""), None
    if action in seasons.ACTIONS:
        done = changes.season_done(action, name, league.lang)
    loose = len(league.sheets)
    return page("seasons.html", seasons=league.seasons, loose=loose, no_season=NO_SEASON, done=done, problem=problem)


@routes.get("/seasons", endpoint="seasons")
def every_season() -> Answer:
    return _seasons_page()


@routes.post("/seasons/<any(start, choose, rename, close, reopen, remove):action>")
def change_season(action: str) -> Answer:
    name = request.form["name"]
    try:
        name = site().archive.change(seasons.change, action, name, request.form.get("new", ""))
    except SheetReaderError as error:
        return _seasons_page(error.message(language())), 400
    return redirect(url_for(".seasons", done=action, name=name), 303)


@routes.get("/export.<any(csv, xlsx, json, html, pdf):ending>")
def export(ending: str) -> Answer:
    chosen = Export(site().archive, selection(), language())
    content = writer(f".{ending}")(chosen)
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"{chosen.file_stem}.{ending}")


@routes.get("/blank.pdf")
def blank() -> Answer:
    from sheetreader.output.blank import draw_blank

    content = draw_blank(language(), "bw" not in request.args)[0]
    return send_file(io.BytesIO(content), as_attachment=True, download_name="66.pdf")
