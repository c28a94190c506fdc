"""The players: their list, their pages, and changes of name."""

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue as Answer

from sheetreader.archive import spellings
from sheetreader.errors import ArchiveError, InputError
from sheetreader.league import days, roster
from sheetreader.reports import renamings
from sheetreader.texts import say
from sheetreader.web.filters import Filters, kept_link
from sheetreader.web.saving import back
from sheetreader.web.site import language, page, site

routes = Blueprint("roster", __name__)
LATEST_SHEETS, MOST_WAITING = 4, 6


def _players_page(problem: str | None = None) -> str:
    filters, action, done = Filters(), request.args.get("done"), None
    league = filters.league
    if action in ("add", "remove", "rename", "undo"):
        done = say(f"roster.done_{action}", league.lang, name=request.args.get("name", ""))
    return page(
        "players.html",
        filters=filters,
        members=spellings.members(league.register, league.everything),
        waiting=spellings.waiting(league.everything)[:MOST_WAITING],
        renamings=league.register.renamings[::-1],
        done=done,
        problem=problem,
    )


def _done(action: str, name: str | None = None) -> Answer:
    return redirect(kept_link("season.roster.players", done=action, name=name), 303)


@routes.get("/players")
def players() -> Answer:
    return _players_page()


@routes.get("/player")
def player() -> Answer:
    filters, asked = Filters(), request.args.get("name", "")
    league = filters.league
    name = league.register.person(asked)
    member = next((each for each in spellings.members(league.register, league.everything) if each.name == name), None)
    if member is None:
        raise ArchiveError("no_player", {"name": asked})
    standing = next((each for each in league.table.players if each.player == name), None)
    sheets = days.latest_first([sheet for sheet in league.sheets if name in sheet.everyone])
    return page("player.html", filters=filters, member=member, standing=standing, sheets=sheets[:LATEST_SHEETS])


def rename() -> Answer:
    """A new name is taken at once; the page's form asks to be shown a merge first."""
    archive, old, new = site().archive, request.form["old"], request.form["new"]
    if "ask" in request.form and archive.read(roster.preview, old, new).other:
        return redirect(kept_link("season.roster.merge", old=old, new=new), 303)
    return _done("rename", archive.change(roster.rename, old, new).new)


@routes.get("/players/merge")
def merge() -> Answer:
    change = site().archive.read(roster.preview, request.args["old"], request.args["new"])
    if change.other is None:
        return redirect(kept_link(".players"))
    return page("merge.html", filters=Filters(), change=change, warning=renamings.warning(change, language()))


@routes.post("/players/undo/<int(max=1000000000):act>")
def undo(act: int) -> Answer:
    site().archive.change(roster.undo, act)
    if sheet := request.form.get("sheet", None, int):  # where the merge showed itself to be wrong
        return back(sheet)
    return _done("undo")


@routes.post("/players/add")
def enrol() -> Answer:
    try:
        return _done("add", *site().archive.change(roster.enrol, [request.form["name"]]))
    except InputError as error:
        return _players_page(error.message(language())), 400


@routes.post("/players/remove")
def retire() -> Answer:
    return _done("remove", *site().archive.change(roster.retire, [request.form["name"]]))


@routes.post("/players/confirm")
def confirm() -> Answer:
    ticked = request.form.getlist("sheet", _place)
    try:
        if not ticked:
            raise InputError("nothing_ticked")
        site().archive.change(roster.confirm, ticked, request.form["name"])
    except InputError as error:
        return _players_page(error.message(language())), 400
    return _done("add", request.form["name"])


def _place(text: str) -> tuple[int, str]:
    """From "12 name.1"."""
    sheet, address = text.split()
    return int(sheet), address
