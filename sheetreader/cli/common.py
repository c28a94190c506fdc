"""Options and printing that the commands share."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer

from sheetreader.errors import SheetReaderError
from sheetreader.model import names
from sheetreader.texts import Language, say, system_language

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive
    from sheetreader.photo.pages import Page

Item = TypeVar("Item")
STANDARD_INPUT = Path("-")
MOST_NAMED = 100  # skipped files; the rest are counted


@dataclass
class _Chosen:
    lang: Language = "en"


chosen = _Chosen()  # for the one handler of errors, which runs after the command has ended


def _remember(lang: Language) -> Language:
    chosen.lang = lang
    return lang


Paths = Annotated[
    list[Path],
    typer.Argument(help="Photos, PDF scans, ZIPs or folders; - is a file on standard input.", readable=False),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Lang = Annotated[
    Literal["pl", "en"],
    typer.Option(
        default_factory=system_language, callback=_remember, help="The language.", show_default="the system's"
    ),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=60, help="How many photos to read at once.", show_default="one a core")
]
Folder = Annotated[
    Path | None,
    typer.Option(
        "--archive", envvar="SHEETREADER_ARCHIVE", help="The archive's folder.", show_default="your data folder"
    ),
]
SheetId = Annotated[int, typer.Argument(metavar="ID", help="The sheet's number in `list`.")]
Season = Annotated[str | None, typer.Option(help="Only this season.")]
Known = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A name to match the handwriting against; repeatable.")
]
Date = Annotated[str | None, typer.Option(help="The day played, such as 24.12.2025 or 2025-12-24.")]
NewSeason = Annotated[str | None, typer.Option(help="The season's name.", show_default="the folder's name, on import")]
Since = Annotated[str | None, typer.Option("--from", metavar="DAY", help="Only sheets of this day or later.")]
Until = Annotated[str | None, typer.Option(metavar="DAY", help="Only sheets of this day or earlier.")]


def dated(date: str | None, season: str | None) -> dict[str, str]:
    from sheetreader.rules.corrections import normalised

    return dict(normalised(address, text) for address, text in (("date", date), ("season", season)) if text is not None)


def archive_folder(folder: Path | None) -> Path:
    import platformdirs

    return folder.expanduser() if folder else platformdirs.user_data_path("sheetreader", appauthor=False)


def open_archive(folder: Path | None, mention_copies: bool = True) -> "Archive":
    """Its notices go to stderr, each once."""
    from sheetreader.archive.archive import Archive
    from sheetreader.archive.records import Notice

    @cache
    def notify(notice: Notice) -> None:
        from sheetreader.reports.changes import notice_text

        complain(notice_text(notice, chosen.lang))

    archive = Archive(archive_folder(folder), notify)
    for path in archive.unjoined() if mention_copies else ():
        notify(Notice("conflicted_copy", (str(path),)))
    return archive


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def tell(text: str) -> None:
    print(names.printable(text), flush=True)


def complain(text: str) -> None:
    print(names.printable(text), file=sys.stderr, flush=True)


def title_of(page: "Page", lang: Language) -> str:
    source = names.printable(str(page.path))
    return source if page.number == 1 else say("report.page", lang, source=source, page=page.number)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Laid out by hand: Rich needs seconds for thousands of rows."""
    lines = [list(headings), *(["" if value is None else str(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    padded = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    print("\n".join(map(names.printable, padded)), flush=True)


def find_pages(paths: Iterable[Path], lang: Language, leave_out: Iterable[Path] = ()) -> list["Page"]:
    """The pages behind `paths`. What was skipped is named on stderr."""
    from sheetreader.photo import pages
    from sheetreader.photo.formats import taken_in

    given = [taken_in(sys.stdin.buffer) if path == STANDARD_INPUT else path for path in paths]
    found = pages.find_pages(given, leave_out)
    for skipped in found.skipped[:MOST_NAMED]:
        complain(say("files.skipped", lang, source=skipped.source, kind=say(f"kind.{skipped.kind or 'unknown'}", lang)))
    if len(found.skipped) > MOST_NAMED:
        complain(say("files.skipped_more", lang, count=len(found.skipped) - MOST_NAMED))
    return found.pages


def show(renderable: Any) -> None:
    from rich.console import Console

    Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 120).print(renderable)


def with_progress(items: Iterable[Item], total: int, lang: Language) -> Iterator[Item]:
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
        yield from progress.track(items, total, description=say("report.reading", lang))


def write_file(path: Path, content: bytes) -> None:
    from sheetreader.system.whole_files import write_whole

    try:
        write_whole(path, [content])
    except OSError as error:
        raise SheetReaderError("cannot_write", {"path": path, "cause": error.strerror}) from error
