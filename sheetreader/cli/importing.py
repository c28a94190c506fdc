"""The command that puts photos into the archive."""

from collections import Counter
from typing import TYPE_CHECKING

import typer

from sheetreader.cli import common as c
from sheetreader.cli.rule_options import with_rule_options
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive
    from sheetreader.archive.importing import Outcome
    from sheetreader.photo.pages import Page

app = typer.Typer()


@app.command("import")
@with_rule_options
def import_(
    paths: c.Paths,
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
    date: c.Date = None,
    season: c.NewSeason = None,
    jobs: c.Jobs = None,
    known: c.Known = None,
    *,
    said: dict[str, str],
) -> None:
    """Read photos and store them in the archive."""
    from sheetreader.archive import folder_names, rereading, spellings
    from sheetreader.archive.importing import import_pages, with_archives_as_one
    from sheetreader.archive.register import Register
    from sheetreader.reports.questions import needs_a_look

    said, archive = said | c.dated(date, season), c.open_archive(folder)
    pages = c.find_pages(paths, lang, leave_out=[archive.folder / name for name in ("photos", "waiting", "incoming")])
    pages = with_archives_as_one(pages)
    people = archive.read(Register.of)
    places = [(page, folder_names.said_by(page.folders, people) | said) for page in pages]
    counts, touched, failures = Counter[str](), set(), []
    known_before = archive.read(spellings.known)
    outcomes = c.with_progress(import_pages(archive, places, known or [], jobs), len(pages), lang)
    for page, outcome in zip(pages, outcomes, strict=True):
        counts[outcome.result] += 1
        touched.add(outcome.id)
        if outcome.error:
            failures.append(f"{c.title_of(page, lang)}: {outcome.error.message(lang)}")
        _report(archive, page, outcome, as_json, lang)
    rereading.at_new_names(archive, known_before, jobs)
    sheets = archive.sheets()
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
    line = f"{c.title_of(page, lang)}: {say(f'archive.{key or outcome.result}', lang, id=outcome.id)}"
    (c.complain if as_json else c.tell)(line)
    for sentence in [say("archive.mended", lang), *told] if outcome.mended else told:
        c.tell(f"  {sentence}")
