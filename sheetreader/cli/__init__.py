"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import os
import sys

import typer

from sheetreader.cli import photos, season, serving, sheets
from sheetreader.cli.common import chosen, complain
from sheetreader.errors import InputError, SheetReaderError
from sheetreader.system.interrupts import ending_promptly

app = typer.Typer(
    help="Reads, checks and archives photographed score sheets of the card game 66.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _commands in (photos, sheets, season, serving):
    app.add_typer(_commands.app)


def main() -> None:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # the work is spread over processes instead
        os.environ.setdefault(variable, "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack Polish letters
    try:
        with ending_promptly():
            app(prog_name="sheetreader")
    except SheetReaderError as error:
        complain(error.message(chosen.lang))
        sys.exit(2 if isinstance(error, InputError) else 1)
