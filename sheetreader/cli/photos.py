"""The commands that store nothing: read, cells and blank."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sheetreader.cli import common as c
from sheetreader.errors import UnreadableError
from sheetreader.model import names
from sheetreader.model.sheet import Settings, Sheet
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.form.any_table import TableCell
    from sheetreader.photo.pages import Page

app = typer.Typer()


def title_of(page: "Page", lang: Language) -> str:
    source = names.printable(str(page.path))
    return source if page.number == 1 else say("report.page", lang, source=source, page=page.number)


def _head(page: "Page") -> dict[str, Any]:
    from sheetreader.output.json_sheet import FORMAT

    return {"format": FORMAT, "source": str(page.path), "page": page.number}


def _refuse(page: "Page", error: UnreadableError, as_json: bool, lang: Language) -> None:
    c.complain(f"{title_of(page, lang)}: {error.message(lang)}")
    if as_json:
        c.print_json(_head(page) | {"status": "unreadable", "error": error.message(lang), "cause": error.code})


def _read(page: "Page", settings: Settings, known: list[str], draw: bool) -> tuple[Sheet, bytes]:
    from sheetreader.reader import read_page
    from sheetreader.rules.check import check

    sheet = check(read_page(page, known), settings)
    if not draw:
        return sheet, b""
    from sheetreader.output.pictures import jpeg, overlay
    from sheetreader.photo.loading import load

    return sheet, jpeg(overlay(load(page, colour=True), sheet))


def _overlay_names(pages: list["Page"]) -> Iterator[str]:
    """A name for each page's picture, never the same twice."""
    seen: dict[str, int] = {}
    for page in pages:
        stem = page.path.stem + f"-page{page.number}" * (page.number > 1)
        count = seen[stem.casefold()] = seen.get(stem.casefold(), 0) + 1
        yield f"{stem}.overlay{count if count > 1 else ''}.jpg"


@app.command()
def read(
    context: typer.Context,
    paths: c.Paths,
    lang: c.Lang,
    as_json: c.AsJson = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 3 if a sheet holds a mistake or a doubt.")
    ] = False,
    overlay: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each photo with its readings here.")] = None,
    jobs: c.Jobs = None,
    players: c.Players = None,
    known: c.Known = None,
    start: c.Start = None,
    game_to: c.GameTo = None,
    false_call_penalty: c.Penalty = None,
    last_trick_bonus: c.Bonus = None,
    nine_exchange: c.Nine = None,
    meld_needs_trick: c.MeldTrick = None,
    closing: c.Closing = None,
    running_pkt: c.RunningPkt = None,
    running_lists: c.RunningLists = None,
    melds_in_oczka: c.MeldsIn = None,
) -> None:
    """Read and check photos of score sheets."""
    from sheetreader.output.json_sheet import sheet_record
    from sheetreader.photo.pages import pages_of
    from sheetreader.rules.corrections import settings_of
    from sheetreader.system import batch

    job = partial(_read, settings=settings_of(c.given(context)), known=known or [], draw=overlay is not None)
    pages, failed, faulty = list(pages_of(paths)), False, False
    results = c.with_progress(batch.run(job, pages, jobs), len(pages), lang)
    for page, name, result in zip(pages, _overlay_names(pages), results, strict=True):
        if isinstance(result, UnreadableError):
            _refuse(page, result, as_json, lang)
            failed = True
            continue
        sheet, picture = result
        faulty |= sheet.status != "ok"
        if as_json:
            c.print_json(_head(page) | sheet_record(sheet, lang))
        else:
            from sheetreader.output.terminal import report

            c.show(report(sheet, title_of(page, lang), lang))
        if overlay:
            c.write_file(overlay / name, picture)
    raise typer.Exit(1 if failed else 3 if strict and faulty else 0)


def _show_tables(found: list["TableCell"], lang: Language) -> None:
    from rich.table import Table

    for number in sorted({cell.table for cell in found}):
        texts = {(x.row, x.column): x.text.rstrip("?") + "?" * x.doubtful for x in found if x.table == number}
        table = Table(title=say("report.table", lang, number=number + 1), show_header=False)
        for row in sorted({row for row, _ in texts}):
            table.add_row(*(texts.get((row, column), "") for column in sorted({column for _, column in texts})))
        c.show(table)


@app.command()
def cells(paths: c.Paths, lang: c.Lang, as_json: c.AsJson = False, jobs: c.Jobs = None) -> None:
    """Read the numbers in any ruled table, without the rules of 66."""
    from sheetreader.photo.pages import pages_of
    from sheetreader.reader import read_tables
    from sheetreader.system import batch

    pages, failed = list(pages_of(paths)), False
    for page, result in zip(pages, c.with_progress(batch.run(read_tables, pages, jobs), len(pages), lang), strict=True):
        if isinstance(result, UnreadableError):
            _refuse(page, result, as_json, lang)
            failed = True
        elif as_json:
            c.print_json(_head(page) | {"cells": [asdict(x) | {"confidence": round(x.confidence, 4)} for x in result]})
        else:
            c.tell(title_of(page, lang))
            _show_tables(result, lang)
    raise typer.Exit(int(failed))


@app.command()
def blank(
    out: Annotated[Path, typer.Argument(metavar="OUT.pdf")],
    lang: c.Lang,
    bw: Annotated[bool, typer.Option("--bw", help="In black and white.")] = False,
) -> None:
    """Make a sheet to print."""
    from sheetreader.output.blank import draw_blank

    c.write_file(out, draw_blank(lang, colour=not bw)[0])
    c.tell(say("report.written", lang, path=out))
