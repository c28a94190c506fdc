"""The commands that list and change the players."""

import sys
from typing import Annotated, Literal

import typer

from sheetreader.cli import common as c
from sheetreader.errors import ArchiveError, InputError
from sheetreader.texts import say

app = typer.Typer()


@app.command("players")
def list_players(lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """List the players, whose names reading expects."""
    from sheetreader.archive import spellings

    members = c.open_archive(folder).read(spellings.every)
    if as_json:
        for each in members:
            c.print_json(
                {"player": each.name, "sheets": each.sheets, "spellings": each.spellings, "expected": each.expected}
            )
    elif members:
        keys = ("standings.player", "web.sheets", "roster.spellings", "word.status")
        retired = say("roster.retired", lang)
        rows = (
            (each.name, each.sheets, ", ".join(each.spellings), None if each.expected else retired) for each in members
        )
        c.print_table([say(key, lang) for key in keys], rows)
    else:
        c.tell(say("roster.empty", lang))


@app.command("player")
def change_players(
    action: Annotated[Literal["add", "remove", "undo"], typer.Argument()],
    lang: c.Lang,
    people: Annotated[list[str] | None, typer.Argument(metavar="[NAME...]")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Put players on the roster, take them off it, or undo the last renaming or merge."""
    from sheetreader.league import roster

    if (action == "undo") == bool(people):
        raise InputError("player_words")
    archive = c.open_archive(folder)
    if people:
        for name in archive.change(roster.enrol, people) if action == "add" else archive.change(roster.retire, people):
            if as_json:
                c.print_json({"player": name, "action": action})
            else:
                c.tell(say(f"roster.done_{action}", lang, name=name))
    elif not (undone := archive.change(roster.undo)):
        raise ArchiveError("no_renaming")
    elif as_json:
        c.print_json({"old": undone.old, "new": undone.new, "action": action})
    else:
        c.tell(say("roster.undone", lang, old=undone.old, new=undone.new))


@app.command()
def rename(
    old: str,
    new: str,
    lang: c.Lang,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would happen.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Merge without asking.")] = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Rename a player. If NEW is another player, the two are merged."""
    from sheetreader.league import roster
    from sheetreader.reports import renamings

    archive = c.open_archive(folder)
    change = archive.read(roster.preview, old, new)
    if not as_json:
        for line in renamings.lines(change, lang):
            c.tell(line)
    if change.together:
        c.complain(renamings.warning(change, lang))
    wanted = not dry_run
    if wanted and change.other and not (yes or as_json) and sys.stdin.isatty():
        wanted = typer.prompt(say("roster.prompt", lang)).strip().lower() in ("t", "tak", "y", "yes")
    if wanted:
        archive.change(roster.rename, old, new)
    if as_json:
        merge = {"merge": change.other is not None, "played_each_other": change.together}
        c.print_json({"old": old, "new": new, **merge, "done": wanted})
    elif change.other or not wanted:
        c.tell(say("roster.undo_hint" if wanted else "roster.unchanged", lang))
