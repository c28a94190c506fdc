"""The season: its sheets, the standings and the downloads."""

import io

from flask import Blueprint, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.export import Season, writer
from sheetreader.season import roster
from sheetreader.season.questions import needs_a_look
from sheetreader.season.standings import standings
from sheetreader.season.summary import Counting
from sheetreader.web.site import language, page, site

routes = Blueprint("season", __name__)
PAGE_SIZE = 24


def _season() -> str | None:
    return request.args.get("season") or None


def _counting() -> Counting:
    return "rules" if request.args.get("counting") == "rules" else "written"


def _choices() -> dict[str, list[str]]:
    everything = site().archive.sheets()
    return {
        "seasons": sorted({sheet.season for sheet in everything if sheet.season}),
        "players": sorted({name for sheet in everything for name in sheet.players if name}),
    }


@routes.get("/sheets")
def sheets() -> Answer:
    player, status = request.args.get("player"), request.args.get("status")
    found = [
        sheet
        for sheet in reversed(site().archive.sheets(_season(), removed=status == "removed"))
        if (not player or player in sheet.players)
        and (needs_a_look(sheet) if status == "review" else status not in ("ok", "mistakes") or status == sheet.status)
    ]
    start = max(request.args.get("start", 0, int), 0)
    filters = {"season": _season(), "player": player, "status": status}
    more = url_for(".sheets", start=start + PAGE_SIZE, **filters) if len(found) > start + PAGE_SIZE else None  # type: ignore[arg-type]
    return page("sheets.html", sheets=found[start : start + PAGE_SIZE], more=more, **_choices())


@routes.get("/standings")
def ranking() -> Answer:
    return page("standings.html", table=standings(site().archive.sheets(_season()), _counting()), **_choices())


@routes.post("/players")
def rename() -> Answer:
    roster.rename(site().archive, request.form["old"], request.form["new"])
    return redirect(url_for(".ranking"), 303)


@routes.get("/export.<any(csv, xlsx, json, html):ending>")
def export(ending: str) -> Answer:
    content = writer(f".{ending}")(Season(site().archive, _season(), _counting(), language()))
    return send_file(io.BytesIO(content), as_attachment=True, download_name=f"66.{ending}")


@routes.get("/blank.pdf")
def blank() -> Answer:
    from sheetreader.output.blank import draw_blank

    return send_file(
        io.BytesIO(draw_blank(language(), "bw" not in request.args)[0]), as_attachment=True, download_name="66.pdf"
    )
