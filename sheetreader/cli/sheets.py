"""The commands that show stored sheets, and say which of them count."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.cli.standings import is_missing, league_of, selection_of
from sheetreader.errors import ArchiveError
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive
    from sheetreader.archive.records import Summary

app = typer.Typer()
SheetIds = Annotated[list[int], typer.Argument(metavar="ID...")]
_LISTED = ("id", "date", "players", "status", "season", "photographed", "doubts", "games", "continues", "duplicate_of")


def _by_evening(sheets: Sequence["Summary"], lang: Language) -> Iterator[Sequence[object]]:
    for index, sheet in enumerate(sheets):
        if index and sheet.date != sheets[index - 1].date:
            yield [None] * 6
        players = ", ".join(" - ".join(name or "?" for name in pair) for pair in sheet.pairs)
        games = ", ".join(f"{left}:{right}" for left, right in sheet.games)
        status = say(f"status.{'possible_duplicate' if sheet.duplicate_of else sheet.verdict}", lang)
        yield sheet.id, sheet.date, sheet.season, players, games, status


@app.command("list")
def list_(
    lang: c.Lang,
    season: c.Season = None,
    since: c.Since = None,
    until: c.Until = None,
    removed: Annotated[bool, typer.Option("--removed", help="List the removed sheets instead.")] = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """List the stored sheets."""
    league = league_of(folder, selection_of(season, since, until), lang)
    sheets = league.selection.of(league.archive.sheets(removed=True)) if removed else league.sheets
    if not sheets and is_missing(league):
        return
    if as_json:
        for sheet in sheets:
            c.print_json({field: getattr(sheet, field) for field in (*_LISTED, "verdict")})
    elif sheets:
        headings = [say(f"word.{key}", lang) for key in ("sheet", "date", "season", "players", "games", "status")]
        c.print_table(headings, _by_evening(sheets, lang))
    else:
        c.tell(say("filter.nothing" if league.everything else "archive.empty", lang))


def print_sheet(archive: "Archive", sheet: int, as_json: bool, lang: Language, removed_too: bool = False) -> None:
    from sheetreader.export import stored_record

    stored = archive.get(sheet, removed_too)
    if stored.damaged:
        raise ArchiveError("damaged_reading", {"id": stored.id})
    if as_json:
        c.print_json(stored_record(stored, lang))
    else:
        from sheetreader.league import links
        from sheetreader.output.terminal import report
        from sheetreader.reports import carried_games

        about = f"{say('word.sheet', lang)} {stored.id}", stored.date, stored.season, stored.source
        c.show(report(stored.sheet, ", ".join(filter(None, about)), lang))
        for line in carried_games.lines(archive.read(links.of, stored), stored.id, lang):
            c.tell(line)
    if stored.removed:
        c.complain(say("archive.removed", lang, id=stored.id))
    elif stored.duplicate_of:
        c.complain(say("archive.in_question", lang, id=stored.id, other=stored.duplicate_of))


@app.command()
def show(sheet: c.SheetId, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Show a stored sheet, with its corrections."""
    print_sheet(c.open_archive(folder), sheet, as_json, lang)


@app.command("links")
def list_links(sheet: c.SheetId, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Show the sheets that share a game with this one, and the unfinished games that it may continue."""
    from sheetreader.league import links
    from sheetreader.reports import carried_games

    archive = c.open_archive(folder)
    found = archive.read(links.of, archive.get(sheet))
    if as_json:
        c.print_json({"id": sheet} | found.record())
        return
    for line in carried_games.lines(found, sheet, lang):
        c.tell(line)
    if found.offers and not found.earlier:
        for line in (say("links.offers", lang), *(carried_games.label(offer, lang) for offer in found.offers)):
            c.tell(line)
    elif not (found.earlier or found.later):
        c.tell(say("links.no_offers", lang))


@app.command("set")
def set_(
    lang: c.Lang,
    sheets: Annotated[list[int] | None, typer.Argument(metavar="[ID...]")] = None,
    in_season: Annotated[str | None, typer.Option(help="Change every sheet of this season.")] = None,
    date: c.Date = None,
    season: c.NewSeason = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Change the day or the season of many sheets at once."""
    if not (said := c.dated(date, season)) or not (sheets or in_season is not None):
        raise typer.BadParameter("name sheets or --in-season, and give --date or --season")
    from sheetreader.league import seasons

    archive = c.open_archive(folder)
    if in_season and not seasons.find(found := archive.read(seasons.every), in_season):
        raise seasons.missing(found, in_season)
    chosen = sorted(
        {*(sheets or []), *(each.id for each in (archive.sheets(in_season) if in_season is not None else []))}
    )
    archive.correct(chosen, said)
    c.print_json({"changed": chosen}) if as_json else c.tell(say("archive.changed", lang, count=len(chosen)))


def _set_removed(sheets: list[int], result: str, folder: Path | None, as_json: bool, lang: Language) -> None:
    from sheetreader.archive import merge_and_undo

    archive = c.open_archive(folder)
    counted = {each.id for each in archive.sheets() if not each.duplicate_of}
    for sheet, left in zip(
        sheets, archive.change(merge_and_undo.set_removed, sheets, result == "removed"), strict=True
    ):
        joined = counted & archive.get(left, removed_too=True).history.members - {sheet} if result == "restored" else ()
        if as_json:
            c.print_json({"id": left, "result": result})
        elif joined:
            c.tell(say("archive.joined", lang, id=sheet, other=min(joined), left=left))
        else:
            c.tell(say(f"archive.{result}", lang, id=left))
    for each in archive.sheets():
        if each.duplicate_of and (each.id in counted or each.id in sheets):
            c.complain(say("archive.in_question", lang, id=each.id, other=each.duplicate_of))


@app.command()
def remove(sheets: SheetIds, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Take sheets out of the season; `restore` brings them back."""
    _set_removed(sheets, "removed", folder, as_json, lang)


@app.command()
def restore(sheets: SheetIds, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Bring removed sheets back."""
    _set_removed(sheets, "restored", folder, as_json, lang)
