"""The commands that put sheets into the archive and say which of them count."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sheetreader.cli import common as c
from sheetreader.cli import repairs, safekeeping
from sheetreader.cli.photos import title_of
from sheetreader.cli.repairs import Date, NewSeason, dated, show
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive
    from sheetreader.archive.importing import Outcome
    from sheetreader.photo.pages import Page

app = typer.Typer()
SheetIds = Annotated[list[int], typer.Argument(metavar="ID...")]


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
    from sheetreader.archive import folder_names, rereading
    from sheetreader.archive.importing import import_pages
    from sheetreader.archive.register import Register
    from sheetreader.league import roster
    from sheetreader.reports.questions import needs_a_look

    said, archive = c.given(context) | dated(date, season), c.open_archive(folder)
    pages = c.find_pages(paths, lang, leave_out=[archive.folder / name for name in ("photos", "waiting", "incoming")])
    with archive.transaction() as store:
        people = Register.of(store)
    places = [(page, folder_names.said_by(page.folders, people) | said) for page in pages]
    counts, touched, failures = Counter[str](), set(), []
    known_before, added = roster.known(archive), set()
    outcomes = c.with_progress(import_pages(archive, places, known or [], jobs), len(pages), lang)
    for page, outcome in zip(pages, outcomes, strict=True):
        counts[outcome.result] += 1
        touched.add(outcome.id)
        if outcome.result == "added":
            added.add(outcome.id)
        if outcome.error:
            failures.append(f"{title_of(page, lang)}: {outcome.error.message(lang)}")
        _report(archive, page, outcome, as_json, lang)
    rereading.at_new_names(archive, known_before, jobs)
    sheets = archive.sheets()
    for name in sorted({each.season or "" for each in sheets if each.id in added and people.is_closed(each.season)}):
        c.complain(say("seasons.added_to_closed", lang, name=name))
    look = sum(sheet.id in touched and needs_a_look(sheet) for sheet in sheets)
    totals = {result: counts[result] for result in ("updated", "duplicate", "unreadable")}
    tell = c.complain if as_json else c.tell
    tell(say("archive.summary", lang, added=counts["added"] + counts["possible_duplicate"], look=look, **totals))
    if look:
        tell(say("archive.review_hint", lang))
    for line in failures:
        c.complain(line)
    raise typer.Exit(int(bool(failures)))


def _report(archive: "Archive", page: "Page", outcome: "Outcome", as_json: bool, lang: Language) -> None:
    """One page's line. A retake says what it changed, and the verdict after that."""
    from sheetreader.output import messages
    from sheetreader.reports import changes

    stored = archive.get(outcome.id, removed_too=True) if outcome.id and outcome.replaced else None
    changed = archive.changes(stored, outcome.replaced) if stored and outcome.replaced else []
    told = [*changes.lines(stored.sheet, changed, lang), messages.verdict(stored.sheet, lang)] if stored else []
    if as_json:
        record: dict[str, object] = {"id": outcome.id, "source": str(page.path), "page": page.number}
        record["result"] = outcome.result
        if outcome.error:
            record["error"] = outcome.error.message(lang)
        if stored:
            record["changes"] = [
                {"cell": each.now.address, "was": each.was.text if each.was else "", "now": each.now.text}
                for each in changed
            ]
            record["message"] = " ".join(told)
        c.print_json(record | {flag: True for flag in ("removed", "mended") if getattr(outcome, flag)})
    if outcome.error or (as_json and not outcome.removed):
        return
    key = "stays_removed" if outcome.removed else "clearer" if stored and outcome.result == "duplicate" else None
    line = f"{title_of(page, lang)}: {say(f'archive.{key or outcome.result}', lang, id=outcome.id)}"
    (c.complain if as_json else c.tell)(line)
    for sentence in [say("archive.mended", lang), *told] if outcome.mended else told:
        c.tell(f"  {sentence}")


@app.command("show")
def show_(sheet: c.SheetId, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Show a stored sheet, with its corrections."""
    show(c.open_archive(folder), sheet, as_json, lang)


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
    if not (said := dated(date, season)) or not (sheets or in_season is not None):
        raise typer.BadParameter("name sheets or --in-season, and give --date or --season")
    from sheetreader.league import seasons

    archive = c.open_archive(folder)
    if in_season and not seasons.find(found := seasons.every(archive), in_season):
        raise seasons.missing(found, in_season)
    chosen = sorted(
        {*(sheets or []), *(each.id for each in (archive.sheets(in_season) if in_season is not None else []))}
    )
    archive.correct(chosen, said)
    c.print_json({"changed": chosen}) if as_json else c.tell(say("archive.changed", lang, count=len(chosen)))


def _set_removed(sheets: list[int], result: str, folder: Path | None, as_json: bool, lang: Language) -> None:
    archive = c.open_archive(folder)
    counted = {each.id for each in archive.sheets() if not each.duplicate_of}
    for sheet, left in zip(sheets, archive.set_removed(sheets, result == "removed"), strict=True):
        joined = counted & archive.get(left, removed_too=True).paper.members - {sheet} if result == "restored" else ()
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


@app.command()
def settle(
    sheet: c.SheetId,
    answer: Annotated[Literal["same", "different"], typer.Argument()],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Say whether a possible duplicate is the same sheet."""
    from sheetreader.archive import importing

    archive = c.open_archive(folder)
    show(archive, importing.settle(archive, sheet, answer == "same"), as_json, lang)


@app.command()
def reread(
    lang: c.Lang,
    sheets: Annotated[list[int] | None, typer.Argument(metavar="[ID...]", help="By default, all.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
    jobs: c.Jobs = None,
) -> None:
    """Read stored photos again with the current model; corrections stay."""
    from sheetreader.archive import rereading

    archive, failed = c.open_archive(folder), False
    sheets = sheets or [each.id for each in archive.sheets()]
    for sheet, error in zip(
        sheets, c.with_progress(rereading.reread(archive, sheets, jobs), len(sheets), lang), strict=True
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
    from sheetreader.reports.questions import needs_a_look

    archive = c.open_archive(folder)
    sheets = sheets or [each.id for each in archive.sheets() if each.doubts or needs_a_look(each)]
    if as_json or not sys.stdin.isatty():
        reviewing.list_questions(archive, sheets, as_json, lang)
    else:
        reviewing.ask_questions(archive, sheets, lang)


app.add_typer(repairs.app)
app.add_typer(safekeeping.app)
