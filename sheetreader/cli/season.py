"""The commands that show the season."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.texts import say

app = typer.Typer()
ByRules = Annotated[
    bool, typer.Option("--by-rules/--as-written", help="Which game points count, where the two differ.")
]


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Laid out by hand: Rich needs seconds for thousands of rows."""
    lines = [list(headings), *(["" if value is None else str(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in [lines[0], ["-" * width for width in widths], *lines[1:]]:
        c.tell("  ".join(text.ljust(width) for text, width in zip(line, widths, strict=True)).rstrip())


@app.command("list")
def list_(
    lang: c.Lang,
    season: c.Season = None,
    removed: Annotated[bool, typer.Option("--removed", help="List the removed sheets instead.")] = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """List the stored sheets."""
    sheets = c.open_archive(folder).sheets(season, removed)
    if as_json:
        fields = (
            "id",
            "date",
            "players",
            "status",
            "season",
            "photographed",
            "doubts",
            "games",
            "continues",
            "duplicate_of",
        )
        for sheet in sheets:
            c.print_json({field: getattr(sheet, field) for field in fields})
    elif sheets:
        rows = (
            (
                s.id,
                s.date,
                s.season,
                " - ".join(name or "?" for name in s.players),
                ", ".join(f"{a}:{b}" for a, b in s.games),
                say(f"status.{'possible_duplicate' if s.duplicate_of else s.status}", lang),
            )
            for s in sheets
        )
        _table([say(f"word.{key}", lang) for key in ("sheet", "date", "season", "players", "games", "status")], rows)
    else:
        c.tell(say("archive.empty", lang))


@app.command()
def standings(
    lang: c.Lang, season: c.Season = None, by_rules: ByRules = False, folder: c.Folder = None, as_json: c.AsJson = False
) -> None:
    """Rank the players."""
    from sheetreader.season import standings as ranking

    table = ranking.standings(c.open_archive(folder).sheets(season), "rules" if by_rules else "written")
    if as_json:
        for record in table.records():
            c.print_json(record)
        return
    keys = "player", *ranking.FIGURES
    _table(
        [say(f"standings.{key}", lang) for key in keys], ([record[key] for key in keys] for record in table.records())
    )
    duels = [f"{a} - {b}  {won} : {lost}" for a, b, won, lost in table.duels()]
    for line in (*(["", say("word.head_to_head", lang), *duels] if duels else []), "", *table.footnotes(lang)):
        c.tell(line)


@app.command()
def rename(old: str, new: str, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Rename a player. If NEW is another player, the two are merged."""
    from sheetreader.season import roster

    roster.rename(c.open_archive(folder), old, new)
    c.print_json({"old": old, "new": new}) if as_json else c.tell(f"{old} -> {new}")


@app.command()
def export(
    out: Annotated[
        Path, typer.Argument(help="Its ending picks the form: .csv, .xlsx, .json, .html, or .npz for confirmed cells.")
    ],
    lang: c.Lang,
    season: c.Season = None,
    by_rules: ByRules = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Write the season to a file."""
    from sheetreader.export import Season, writer

    write = writer(out.suffix)
    c.write_file(out, write(Season(c.open_archive(folder), season, "rules" if by_rules else "written", lang)))
    c.print_json({"written": str(out)}) if as_json else c.tell(say("report.written", lang, path=out))
