"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import os
import sys

import typer

from sheetreader.cli import (
    backups,
    blank,
    editing,
    importing,
    photos,
    players,
    reading,
    reviewing,
    seasons,
    serving,
    sheets,
    standings,
)
from sheetreader.cli.common import chosen, complain
from sheetreader.cli.groups import Grouped
from sheetreader.errors import InputError, SheetReaderError
from sheetreader.system import batch, desktop
from sheetreader.system.interrupts import ending_promptly
from sheetreader.texts import LANGUAGES, Language, system_language

app = typer.Typer(
    help="Reads, checks and archives photographed score sheets of the card game 66.",
    cls=Grouped,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _commands in (
    reading,
    blank,
    importing,
    sheets,
    editing,
    photos,
    reviewing,
    standings,
    seasons,
    players,
    backups,
    serving,
):
    app.add_typer(_commands.app)


def _language_and_rest(words: list[str]) -> tuple[Language, list[str]]:
    """The language, ahead of parsing, as help and usage errors need it. `--lang` may stand anywhere."""
    for at, word in enumerate(words):
        if word == "--":
            break
        option = words[at : at + 2] if word == "--lang" else [word]
        for named in LANGUAGES:
            if option in (["--lang", named], [f"--lang={named}"]):
                return named, words[:at] + words[at + len(option) :]
    return system_language(), words


def _set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in an old code page, and a console may lack Polish letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def _run_in_polish() -> None:
    from sheetreader.cli import polish

    command = typer.main.get_command(app)
    polish.give_polish_help(command)
    try:
        sys.exit(command.main(prog_name="sheetreader", standalone_mode=False))
    except typer.Abort:
        sys.exit(1)
    except typer.TyperException as error:
        for line in polish.explain(error).splitlines():
            complain(line)
        sys.exit(error.exit_code)


def main() -> None:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # the work is spread over processes instead
        os.environ.setdefault(variable, "1")
    gc.set_threshold(batch.YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # a last search for garbage would only delay the exit
    _set_up_streams()
    desktop.lend()
    chosen.lang, sys.argv[1:] = _language_and_rest(sys.argv[1:])
    os.environ["LANGUAGE"] = chosen.lang  # the default of each command's own --lang
    try:
        with ending_promptly():
            if chosen.lang == "pl":
                _run_in_polish()
            else:
                app(prog_name="sheetreader")
    except SheetReaderError as error:
        complain(error.message(chosen.lang))
        sys.exit(2 if isinstance(error, InputError) else 1)
