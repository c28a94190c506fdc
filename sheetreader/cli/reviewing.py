"""The commands that answer open questions."""

import sys
from typing import Annotated, Literal

import typer

from sheetreader.cli import common as c
from sheetreader.cli.sheets import print_sheet

app = typer.Typer()


@app.command()
def review(
    lang: c.Lang,
    sheets: Annotated[list[int] | None, typer.Argument(metavar="[ID...]", help="By default, all.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Walk through the open doubts. Without a terminal, list them."""
    from sheetreader.cli import dialogue
    from sheetreader.reports.questions import needs_a_look

    archive = c.open_archive(folder)
    sheets = sheets or [each.id for each in archive.sheets() if each.doubts or needs_a_look(each)]
    if as_json or not sys.stdin.isatty():
        dialogue.list_questions(archive, sheets, as_json, lang)
    else:
        dialogue.ask_questions(archive, sheets, lang)


@app.command()
def settle(
    sheet: c.SheetId,
    answer: Annotated[Literal["same", "different"], typer.Argument()],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Say whether a possible duplicate is the same sheet."""

    from sheetreader.archive import merge_and_undo

    archive = c.open_archive(folder)
    print_sheet(archive, archive.change(merge_and_undo.settle, sheet, answer == "same"), as_json, lang)
