"""The seasons, their sheets, their league tables and the downloads."""

import io

from flask import Blueprint, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.errors import InputError, SheetReaderError
from sheetreader.export import Export, writer
from sheetreader.season import days
from sheetreader.season import seasons as season_list
from sheetreader.season.chart import chart
from sheetreader.season.league import League, Selection
from sheetreader.texts import say
from sheetreader.web import roster_routes
from sheetreader.web.filters import NO_SEASON, Filters, selection
from sheetreader.web.site import language, page, site

routes = Blueprint("season", __name__)
routes.register_blueprint(roster_routes.routes)
routes.post("/players")(roster_routes.rename)
PAGE_SIZE, TICKING_PAGE_SIZE = 24, 200  # sheets


def _sheets_page(filters: Filters, moving: bool, problem: str | None = None) -> str:
    found, lang = days.latest_first(filters.sheets), language()
    start, size = max(request.args.get("start", 0, int), 0), TICKING_PAGE_SIZE if moving else PAGE_SIZE
    targets = [(season.name, season.name) for season in filters.league.seasons if not season.closed]
    targets.append((NO_SEASON, say("filter.no_season", lang)))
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
        targets=sorted(targets, key=lambda target: target[0] == filters.query["season"]),
        done=next((say(f"moving.{key}", lang, count=count) for key, count in counts.items() if count), None),
        problem=problem,
    )


@routes.get("/sheets")
def sheets() -> Answer:
    return _sheets_page(Filters(), moving="move" in request.args)


@routes.post("/sheets/move")
def move() -> Answer:
    filters, archive, form = Filters(), site().archive, request.form
    ticked = [sheet.id for sheet in filters.sheets] if "everything" in form else form.getlist("sheet", int)
    try:
        if not ticked and "everything" not in form:
            raise InputError("nothing_ticked")
        if form["action"] == "photo_days":
            done = {"dated": days.take_photo_days(archive, filters.sheets)}
        elif form["action"] == "date":
            if not form["day"]:
                raise InputError("no_day")
            archive.correct(ticked, {"date": form["day"]})
            done = {"dated": len(ticked)}
        else:
            season_list.move(archive, ticked, form["to"])
            done = {"moved": len(ticked)}
    except InputError as error:
        return _sheets_page(filters, moving=True, problem=error.message(language())), 400
    shown = filters.query["season"]
    if "moved" in done and shown and not archive.sheets(shown):  # the list would be empty: follow the sheets
        return redirect(filters.link(".sheets", season=form["to"], **done), 303)
    return redirect(filters.link(".sheets", **done), 303)


@routes.get("/standings")
def ranking() -> Answer:
    return page("standings.html", filters=Filters(), chart=chart)


def _seasons_page(problem: str | None = None) -> str:
    league = League(site().archive, Selection(season=""), language())
    action, name, done = request.args.get("done"), request.args.get("name", ""), None
    if action in season_list.ACTIONS:
        done = season_list.done(action, name, league.lang)
    loose = len(league.sheets)
    return page("seasons.html", seasons=league.seasons, loose=loose, no_season=NO_SEASON, done=done, problem=problem)


@routes.get("/seasons")
def seasons() -> Answer:
    return _seasons_page()


@routes.post("/seasons/<any(start, choose, rename, close, reopen, remove):action>")
def change_season(action: str) -> Answer:
    name = request.form["name"]
    try:
        name = season_list.change(site().archive, action, name, request.form.get("new", ""))
    except SheetReaderError as error:
        removed_already = action == "remove" and error.code in ("no_season", "no_seasons")
        if not removed_already:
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
