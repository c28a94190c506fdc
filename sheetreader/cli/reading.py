"""The commands that read photos and store nothing: read and cells."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sheetreader.cli import common as c
from sheetreader.cli.rule_options import with_rule_options
from sheetreader.errors import UnreadableError
from sheetreader.model.sheet import Settings, Sheet
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.form.any_table import TableCell
    from sheetreader.form.table.trace import Trace
    from sheetreader.photo.pages import Page

app = typer.Typer()
OVERLAY, LAST_STAGE = "overlay", "6-verdict"  # two names of one picture
DEBUG_WIDTH = 2400  # pixels


def _head(page: "Page") -> dict[str, Any]:
    from sheetreader.output.json_sheet import FORMAT

    return {"format": FORMAT, "source": str(page.path), "page": page.number}


def _refuse(page: "Page", error: UnreadableError, as_json: bool, lang: Language) -> None:
    c.complain(f"{c.title_of(page, lang)}: {error.message(lang)}")
    if as_json:
        c.print_json(_head(page) | {"status": "unreadable", "error": error.message(lang), "cause": error.code})


@dataclass(frozen=True)
class _Job:
    """What is done with each page, in a worker."""

    settings: Settings
    known: list[str]
    overlay: bool
    debug: bool

    def __call__(self, page: "Page") -> tuple[Sheet | UnreadableError, dict[str, bytes]]:
        """The result, and its pictures by the endings of their names."""
        from sheetreader.form.table.trace import Trace
        from sheetreader.reader import read_page
        from sheetreader.rules.check import check

        trace = Trace()
        try:
            result: Sheet | UnreadableError = check(read_page(page, self.known, trace=trace), self.settings)
        except UnreadableError as error:
            result = error.with_traceback(None)
        return result, self._pictures(page, result, trace) if self.overlay or self.debug else {}

    def _pictures(self, page: "Page", result: Sheet | UnreadableError, trace: "Trace") -> dict[str, bytes]:
        from sheetreader.output.debug import stage_pictures
        from sheetreader.output.pictures import jpeg, overlay
        from sheetreader.photo.loading import load

        pictures = {name: jpeg(picture, DEBUG_WIDTH) for name, picture in stage_pictures(trace)} if self.debug else {}
        if isinstance(result, Sheet):
            pictures[OVERLAY] = jpeg(overlay(load(page, colour=True), result))
        return pictures


def _stems(pages: list["Page"]) -> Iterator[tuple[str, str]]:
    """For each page, what the names of its pictures begin and end with: never the same twice."""
    seen: dict[str, int] = {}
    for page in pages:
        stem = page.path.stem if page.number == 1 else f"{page.path.stem}-page{page.number}"
        count = seen[stem.casefold()] = seen.get(stem.casefold(), 0) + 1
        yield stem, f"{count if count > 1 else ''}.jpg"


def _save(pictures: dict[str, bytes], stem: tuple[str, str], overlay: Path | None, debug: Path | None) -> None:
    for name, picture in pictures.items():
        if overlay and name == OVERLAY:
            c.write_file(overlay / f"{stem[0]}.{name}{stem[1]}", picture)
        if debug:
            c.write_file(debug / f"{stem[0]}.{LAST_STAGE if name == OVERLAY else name}{stem[1]}", picture)


@app.command()
@with_rule_options
def read(
    paths: c.Paths,
    lang: c.Lang,
    as_json: c.AsJson = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 3 if a sheet holds a mistake or a doubt.")
    ] = False,
    overlay: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each photo with its readings here.")] = None,
    debug: Annotated[Path | None, typer.Option(metavar="DIR", help="Save a picture of each stage here.")] = None,
    jobs: c.Jobs = None,
    known: c.Known = None,
    *,
    said: dict[str, str],
) -> None:
    """Read and check photos of score sheets."""
    from sheetreader.output.json_sheet import sheet_record
    from sheetreader.rules.corrections import settings_of
    from sheetreader.system import batch

    job = _Job(settings_of(said), known or [], overlay is not None, debug is not None)
    pages, failed, faulty = c.find_pages(paths, lang), False, False
    results = c.with_progress(batch.run(job, pages, jobs), len(pages), lang)
    for page, stem, done in zip(pages, _stems(pages), results, strict=True):
        result, pictures = (done, {}) if isinstance(done, UnreadableError) else done
        if isinstance(result, UnreadableError):
            _refuse(page, result, as_json, lang)
            failed = True
        elif as_json:
            c.print_json(_head(page) | sheet_record(result, lang))
        else:
            from sheetreader.output.terminal import report

            c.show(report(result, c.title_of(page, lang), lang))
        faulty |= isinstance(result, Sheet) and result.status != "ok"
        _save(pictures, stem, overlay, debug)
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
    from sheetreader.reader import read_tables
    from sheetreader.system import batch

    pages, failed = c.find_pages(paths, lang), False
    for page, result in zip(pages, c.with_progress(batch.run(read_tables, pages, jobs), len(pages), lang), strict=True):
        if isinstance(result, UnreadableError):
            _refuse(page, result, as_json, lang)
            failed = True
        elif as_json:
            c.print_json(_head(page) | {"cells": [asdict(x) | {"confidence": round(x.confidence, 4)} for x in result]})
        else:
            c.tell(c.title_of(page, lang))
            _show_tables(result, lang)
    raise typer.Exit(int(failed))
