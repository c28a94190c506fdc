"""The command that makes a sheet to print."""

from pathlib import Path
from typing import Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.texts import say

app = typer.Typer()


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
