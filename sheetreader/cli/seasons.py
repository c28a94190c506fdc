"""The commands that list and change the seasons."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from sheetreader.cli import common as c
from sheetreader.errors import InputError
from sheetreader.texts import say

app = typer.Typer()


@app.command("seasons")
def list_seasons(lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """List the seasons."""
    from sheetreader.league import seasons

    found = c.open_archive(folder).read(seasons.every)
    if as_json:
        for season in found:
            c.print_json(asdict(season))
    elif found:
        keys = ("word.season", "word.status", "web.sheets", "seasons.first", "seasons.last")
        rows = ((each.name, say(f"seasons.{each.state}", lang), each.sheets, each.first, each.last) for each in found)
        c.print_table([say(key, lang) for key in keys], rows)
    else:
        c.tell(say("seasons.none_yet", lang))


@app.command("season")
def change_season(
    action: Annotated[Literal["start", "choose", "rename", "close", "reopen", "remove"], typer.Argument()],
    name: Annotated[str, typer.Argument(help="The season's name.")],
    lang: c.Lang,
    new: Annotated[str | None, typer.Argument(help="Its new name, for rename.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Start a season, choose the one that the page's photos go to, rename, close or reopen one, or remove an empty
    one."""
    from sheetreader.league import seasons
    from sheetreader.reports import changes

    if (action == "rename") != (new is not None):
        raise InputError("season_words")
    name = c.open_archive(folder).change(seasons.change, action, name, new or "")
    if as_json:
        c.print_json({"season": name or None, "action": action})
    else:
        c.tell(changes.season_done(action, name, lang))
