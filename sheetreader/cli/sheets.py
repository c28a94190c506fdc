"""The commands that put sheets into the archive and correct them."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sheetreader.cli import common as c
from sheetreader.cli.photos import title_of
from sheetreader.errors import ArchiveError
from sheetreader.model import names
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.season.library import Archive

app = typer.Typer()
SheetIds = Annotated[list[int], typer.Argument(metavar="ID...")]
Date = Annotated[str | None, typer.Option(help="The day played, such as 24.12.2025 or 2025-12-24.")]
NewSeason = Annotated[str | None, typer.Option(help="The season's name.", show_default="the folder's name, on import")]


def _dated(date: str | None, season: str | None) -> dict[str, str]:
    from sheetreader.rules.corrections import normalised

    return dict(normalised(address, text) for address, text in (("date", date), ("season", season)) if text is not None)


@app.command("import")
def import_(
    context: typer.Context,
    paths: c.Paths,
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
    date: Date = None,
    season: NewSeason = None,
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
    """Read photos and store them in the archive."""
    from sheetreader.photo.pages import pages_of
    from sheetreader.season import folders, register
    from sheetreader.season.intake import import_pages
    from sheetreader.season.questions import needs_a_look

    said, archive = c.given(context) | _dated(date, season), c.open_archive(folder)
    own = archive.folder.resolve()
    pages = [
        page for page in pages_of(paths) if page.path in paths or own / "photos" not in page.path.resolve().parents
    ]
    with archive.transaction() as store:
        places = [(page, folders.said_by(page.folders, register.load(store)) | said) for page in pages]
    counts, touched, failures = Counter[str](), set(), []
    outcomes = c.with_progress(import_pages(archive, places, known or [], jobs), len(pages), lang)
    for page, outcome in zip(pages, outcomes, strict=True):
        counts[outcome.result] += 1
        touched.add(outcome.id)
        error = {"error": outcome.error.message(lang)} if outcome.error else {}
        failures += [f"{title_of(page, lang)}: {text}" for text in error.values()]
        if as_json:
            c.print_json(
                {"id": outcome.id, "source": str(page.path), "page": page.number, "result": outcome.result} | error
            )
        elif not error:
            c.tell(f"{title_of(page, lang)}: {say(f'archive.{outcome.result}', lang, id=outcome.id)}")
    look = sum(sheet.id in touched and needs_a_look(sheet) for sheet in archive.sheets())
    totals = {result: counts[result] for result in ("updated", "duplicate", "unreadable")}
    summary = say("archive.summary", lang, added=counts["added"] + counts["possible_duplicate"], look=look, **totals)
    for line in (summary, *[say("archive.review_hint", lang)] * bool(look)):
        (c.complain if as_json else c.tell)(line)
    for line in failures:
        c.complain(line)
    raise typer.Exit(int(bool(failures)))


def _show(archive: "Archive", sheet: int, as_json: bool, lang: Language) -> None:
    from sheetreader.export import stored_record

    stored = archive.get(sheet)
    if as_json:
        c.print_json(stored_record(archive, stored, lang))
    else:
        from sheetreader.output.terminal import report

        title = ", ".join(
            filter(None, (f"{say('word.sheet', lang)} {sheet}", stored.date, stored.season, stored.source))
        )
        c.show(report(stored.sheet, title, lang))


@app.command()
def show(sheet: c.SheetId, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Show a stored sheet, with its corrections."""
    _show(c.open_archive(folder), sheet, as_json, lang)


@app.command()
def correct(
    sheet: c.SheetId,
    cell: Annotated[
        str,
        typer.Argument(
            help="Such as 4.pkt.2, razem.pkt.1, 4.closed, 4.new_game, name.1, date, rule.game_to or continues."
        ),
    ],
    text: Annotated[str, typer.Argument(help='What is written there; "" for nothing.')],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Say what stands in a cell, and check the sheet again."""
    archive = c.open_archive(folder)
    archive.correct([sheet], {cell: text})
    _show(archive, sheet, as_json, lang)


@app.command()
def undo(
    sheet: c.SheetId,
    lang: c.Lang,
    cell: Annotated[str | None, typer.Argument(help="Undo this cell's last correction instead.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Take back a sheet's last correction."""
    archive = c.open_archive(folder)
    last = archive.last_correction(archive.get(sheet).id, cell and names.key(cell))
    if last is None:
        raise ArchiveError("no_correction", {"id": sheet})
    archive.undo(sheet, last[0])
    _show(archive, sheet, as_json, lang)


@app.command("set")
def set_(
    lang: c.Lang,
    sheets: Annotated[list[int] | None, typer.Argument(metavar="[ID...]")] = None,
    in_season: Annotated[str | None, typer.Option(help="Change every sheet of this season.")] = None,
    date: Date = None,
    season: NewSeason = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Change the day or the season of many sheets at once."""
    if not (said := _dated(date, season)) or not (sheets or in_season is not None):
        raise typer.BadParameter("name sheets or --in-season, and give --date or --season")
    archive = c.open_archive(folder)
    chosen = sorted(
        {*(sheets or []), *(each.id for each in (archive.sheets(in_season) if in_season is not None else []))}
    )
    archive.correct(chosen, said)
    c.print_json({"changed": chosen}) if as_json else c.tell(say("archive.changed", lang, count=len(chosen)))


def _set_removed(sheets: list[int], result: str, folder: Path | None, as_json: bool, lang: Language) -> None:
    c.open_archive(folder).set_removed(sheets, result == "removed")
    for sheet in sheets:
        c.print_json({"id": sheet, "result": result}) if as_json else c.tell(say(f"archive.{result}", lang, id=sheet))


@app.command()
def remove(sheets: SheetIds, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Take sheets out of the season; `restore` brings them back."""
    _set_removed(sheets, "removed", folder, as_json, lang)


@app.command()
def restore(sheets: SheetIds, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Bring removed sheets back."""
    _set_removed(sheets, "restored", folder, as_json, lang)


@app.command()
def settle(
    sheet: c.SheetId,
    answer: Annotated[Literal["same", "different"], typer.Argument()],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Say whether a possible duplicate is the same sheet."""
    from sheetreader.season import intake

    archive = c.open_archive(folder)
    _show(archive, intake.settle(archive, sheet, answer == "same"), as_json, lang)


@app.command()
def reread(
    lang: c.Lang,
    sheets: Annotated[list[int] | None, typer.Argument(metavar="[ID...]", help="By default, all.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
    jobs: c.Jobs = None,
) -> None:
    """Read stored photos again with the current model; corrections stay."""
    from sheetreader.season import intake

    archive, failed = c.open_archive(folder), False
    sheets = sheets or [each.id for each in archive.sheets()]
    for sheet, error in zip(
        sheets, c.with_progress(intake.reread(archive, sheets, jobs), len(sheets), lang), strict=True
    ):
        failed |= error is not None
        text = error.message(lang) if error else say("archive.reread", lang)
        if as_json:
            c.print_json(
                {"id": sheet, "result": "unreadable", "error": text} if error else {"id": sheet, "result": "reread"}
            )
        else:
            (c.complain if error else c.tell)(f"{say('word.sheet', lang)} {sheet}: {text}")
    raise typer.Exit(int(failed))


@app.command()
def review(
    lang: c.Lang,
    sheets: Annotated[list[int] | None, typer.Argument(metavar="[ID...]", help="By default, all.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Walk through the open doubts. Without a terminal, list them."""
    from sheetreader.cli import reviewing
    from sheetreader.season.questions import needs_a_look

    archive = c.open_archive(folder)
    sheets = sheets or [each.id for each in archive.sheets() if needs_a_look(each)]
    if as_json or not sys.stdin.isatty():
        reviewing.list_questions(archive, sheets, as_json, lang)
    else:
        reviewing.ask_questions(archive, sheets, lang)
