"""The commands that type in and correct one sheet."""

from pathlib import Path
from typing import Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.cli.rule_options import with_rule_options
from sheetreader.cli.sheets import print_sheet

app = typer.Typer()


@app.command()
@with_rule_options
def new(
    lang: c.Lang,
    photo: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A photo that could not be read, to keep beside it.")
    ] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
    date: c.Date = None,
    season: c.NewSeason = None,
    *,
    said: dict[str, str],
) -> None:
    """Start an empty sheet, to type in with `correct`."""
    from sheetreader.archive import importing
    from sheetreader.league import seasons
    from sheetreader.photo.pages import pages_of

    said, archive = said | c.dated(date, season), c.open_archive(folder)
    page = next(pages_of([photo])) if photo else None
    sheet = importing.type_in(archive, archive.read(seasons.for_uploads) | said, page, page.path.name if page else "")
    print_sheet(archive, sheet, as_json, lang)


@app.command()
def correct(
    sheet: c.SheetId,
    cell: Annotated[
        str,
        typer.Argument(help="Such as 4.pkt.2, razem.pkt.1, 4.kind, 4.closed, name.1, date, rule.game_to or continues."),
    ],
    text: Annotated[str, typer.Argument(help='What is written there; - or "" for nothing.')],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Say what stands in a cell, and check the sheet again."""
    archive = c.open_archive(folder)
    archive.correct([sheet], {cell: text})
    print_sheet(archive, sheet, as_json, lang)


@app.command()
def insert(
    sheet: c.SheetId,
    lang: c.Lang,
    row: Annotated[
        int | None,
        typer.Argument(help="The number that it gets; the rows from there on move down. By default, the last."),
    ] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Add an empty row to a sheet."""
    from sheetreader.archive import editing

    archive = c.open_archive(folder)
    archive.change(editing.add_row, sheet, row)
    print_sheet(archive, sheet, as_json, lang)


@app.command()
def swap(sheet: c.SheetId, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Put each player's name over the other's columns."""
    from sheetreader.archive import editing

    archive = c.open_archive(folder)
    archive.change(editing.swap_players, sheet)
    print_sheet(archive, sheet, as_json, lang)


@app.command()
def undo(
    sheet: c.SheetId,
    lang: c.Lang,
    cell: Annotated[str | None, typer.Argument(help="Undo this cell's last correction instead.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Take back the last thing that a person did to a sheet."""
    from sheetreader.archive import merge_and_undo

    archive = c.open_archive(folder)
    left = archive.change(merge_and_undo.undo_at, sheet, cell) if cell else archive.change(merge_and_undo.undo, sheet)
    print_sheet(archive, left, as_json, lang, removed_too=True)
