"""The commands that show how a season stands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.errors import ArchiveError
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.league.selection import Selection
    from sheetreader.reports.league import League

app = typer.Typer()
ByRules = Annotated[
    bool, typer.Option("--by-rules/--as-written", help="Which game points count, where the two differ.")
]


def selection_of(season: str | None, since: str | None, until: str | None, by_rules: bool = False) -> "Selection":
    from sheetreader.league.selection import Selection

    return Selection.typed(season, since, until, "rules" if by_rules else "written")


def league_of(folder: Path | None, selection: "Selection", lang: Language) -> "League":
    from sheetreader.reports.league import League

    return League(c.open_archive(folder), selection, lang)


def is_missing(league: "League") -> bool:
    """A season that does not exist is no failure, as it has no sheets to show; but those that do are named."""
    try:
        league.require_season()
    except ArchiveError as error:
        c.complain(error.message(league.lang))
        return True
    return False


@app.command()
def standings(
    lang: c.Lang,
    season: c.Season = None,
    since: c.Since = None,
    until: c.Until = None,
    by_rules: ByRules = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Rank the players."""
    from sheetreader.league.standings import MORE_FIGURES

    league = league_of(folder, selection_of(season, since, until, by_rules), lang)
    if is_missing(league):
        return
    table = league.table
    if as_json:
        for record in table.records():
            c.print_json(record)
        return
    c.tell(" | ".join([league.title, *league.facts]))
    c.tell("")
    keys = ("place", "player", "games", "won", "lost", "share", "pkt", *MORE_FIGURES)
    rows = (
        [each.place, each.player, each.games, each.won, each.lost, each.percent, each.pkt]
        + [each.figures[figure] for figure in MORE_FIGURES]
        for each in table.players
    )
    c.print_table([say(f"standings.{key}", lang) for key in keys], rows)
    duels = [f"{one} - {other}  {won} : {lost}" for one, other, won, lost in table.duels()]
    closers = [*(each.player for each in table.closers()), league.about_closers] if table.players else []
    sections = {"word.head_to_head": duels, "league.closers": closers}
    for title, lines in sections.items():
        if lines:
            for line in ("", say(title, lang), *lines):
                c.tell(line)
    for line in ("", say("league.tie_breaks", lang), *league.footnotes):
        c.tell(line)


@app.command()
def export(
    out: Annotated[
        Path,
        typer.Argument(
            help="Its ending picks the form: .pdf for the league table, .xlsx, .csv, .json, .html for the album, "
            "or .npz for confirmed cells."
        ),
    ],
    lang: c.Lang,
    season: c.Season = None,
    since: c.Since = None,
    until: c.Until = None,
    by_rules: ByRules = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Write the season to a file."""
    from sheetreader.export import Export, writer

    write, selection = writer(out.suffix), selection_of(season, since, until, by_rules)
    c.write_file(out, write(Export(c.open_archive(folder), selection, lang)))
    if as_json:
        c.print_json({"written": str(out)})
    else:
        c.tell(say("report.written", lang, path=out))
