"""Options and printing that the commands share."""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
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
MOST_NAMED = 100  # skipped files; the rest are counted


@dataclass
class _Chosen:
    lang: Language = "en"


chosen = _Chosen()  # for the one handler of errors, which runs after the command has ended


def _remember(lang: Language) -> Language:
    chosen.lang = lang
    return lang


Paths = Annotated[list[Path], typer.Argument(help="Photos, PDF scans, ZIPs or folders.", readable=False)]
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
Players = Annotated[
    tuple[str, str] | None, typer.Option(metavar="LEFT RIGHT", help="The players, whatever the sheet says.")
]
Known = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A name to match the handwriting against; repeatable.")
]
Start = Annotated[
    tuple[int, int] | None,
    typer.Option(metavar="A B", help="The score that the first game brings from an earlier sheet."),
]
GameTo = Annotated[Literal["7", "11"] | None, typer.Option("--to", help="The points that win a game.")]
Penalty = Annotated[
    int | None, typer.Option("--penalty", min=1, max=3, help="The game points that a false call costs.")
]
Bonus = Annotated[bool | None, typer.Option("--last-trick-bonus/--no-last-trick-bonus", help="The last trick adds 10.")]
Nine = Annotated[
    bool | None, typer.Option("--nine-exchange/--no-nine-exchange", help="The trump nine may be exchanged.")
]
MeldTrick = Annotated[
    bool | None, typer.Option("--meld-needs-trick/--no-meld-needs-trick", help="A meld counts only after a trick.")
]
Closing = Annotated[bool | None, typer.Option("--closing/--no-closing", help="The stock may be closed.")]
RunningPkt = Annotated[bool | None, typer.Option("--running-pkt/--no-running-pkt", help="pkt holds running totals.")]
RunningLists = Annotated[
    bool | None, typer.Option("--running-lists/--no-running-lists", help="Trick lists hold running totals.")
]
MeldsIn = Annotated[
    bool | None, typer.Option("--melds-in-oczka/--no-melds-in-oczka", help="Melds are counted into oczka.")
]


def given(context: typer.Context) -> dict[str, str]:
    """The rule, player and start options of a command, as corrections by their addresses."""
    from sheetreader.model.sheet import CHOICES
    from sheetreader.rules.corrections import normalised

    options = context.params
    typed = {f"rule.{rule}": str(options[rule]) for rule in CHOICES if options[rule] is not None}
    typed |= {f"name.{side}": name for side, name in enumerate(options["players"] or (), 1)}
    typed |= {"start": " ".join(map(str, options["start"]))} if options["start"] else {}
    return dict(normalised(address, text) for address, text in typed.items())


def archive_folder(folder: Path | None) -> Path:
    import platformdirs

    return folder.expanduser() if folder else platformdirs.user_data_path("sheetreader", appauthor=False)


def open_archive(folder: Path | None) -> "Archive":
    from sheetreader.archive.archive import Archive

    return Archive(archive_folder(folder))


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def tell(text: str) -> None:
    print(names.printable(text), flush=True)


def complain(text: str) -> None:
    print(names.printable(text), file=sys.stderr, flush=True)


def find_pages(paths: Iterable[Path], lang: Language, leave_out: Iterable[Path] = ()) -> list["Page"]:
    """The pages behind `paths`. What was skipped is named on stderr."""
    from sheetreader.photo import pages

    found = pages.find_pages(paths, leave_out)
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
