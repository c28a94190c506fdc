"""The commands that show a season."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sheetreader.cli import club
from sheetreader.cli import common as c
from sheetreader.cli.listing import print_table
from sheetreader.errors import ArchiveError
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.summary import Summary
    from sheetreader.reports.league import League, Selection

app = typer.Typer()
app.add_typer(club.app)
ByRules = Annotated[
    bool, typer.Option("--by-rules/--as-written", help="Which game points count, where the two differ.")
]
Since = Annotated[str | None, typer.Option("--from", metavar="DAY", help="Only sheets of this day or later.")]
Until = Annotated[str | None, typer.Option(metavar="DAY", help="Only sheets of this day or earlier.")]
_LISTED = ("id", "date", "players", "status", "season", "photographed", "doubts", "games", "continues", "duplicate_of")


def _selection(season: str | None, since: str | None, until: str | None, by_rules: bool = False) -> "Selection":
    from sheetreader.reports.league import Selection

    return Selection.typed(season, since, until, "rules" if by_rules else "written")


def _league(folder: Path | None, selection: "Selection", lang: Language) -> "League":
    from sheetreader.reports.league import League

    return League(c.open_archive(folder), selection, lang)


def _is_missing(league: "League") -> bool:
    """A season that does not exist is no failure, as it has no sheets to show; but those that do are named."""
    try:
        league.require_season()
    except ArchiveError as error:
        c.complain(error.message(league.lang))
        return True
    return False


def _by_evening(sheets: Sequence["Summary"], lang: Language) -> Iterator[Sequence[object]]:
    for index, sheet in enumerate(sheets):
        if index and sheet.date != sheets[index - 1].date:
            yield [None] * 6
        players = ", ".join(" - ".join(name or "?" for name in pair) for pair in sheet.pairs)
        games = ", ".join(f"{left}:{right}" for left, right in sheet.games)
        status = say(f"status.{'possible_duplicate' if sheet.duplicate_of else sheet.verdict}", lang)
        yield sheet.id, sheet.date, sheet.season, players, games, status


@app.command("list")
def list_(
    lang: c.Lang,
    season: c.Season = None,
    since: Since = None,
    until: Until = None,
    removed: Annotated[bool, typer.Option("--removed", help="List the removed sheets instead.")] = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """List the stored sheets."""
    league = _league(folder, _selection(season, since, until), lang)
    sheets = league.selection.of(league.archive.sheets(removed=True)) if removed else league.sheets
    if not sheets and _is_missing(league):
        return
    if as_json:
        for sheet in sheets:
            c.print_json({field: getattr(sheet, field) for field in (*_LISTED, "verdict")})
    elif sheets:
        headings = [say(f"word.{key}", lang) for key in ("sheet", "date", "season", "players", "games", "status")]
        print_table(headings, _by_evening(sheets, lang))
    else:
        c.tell(say("filter.nothing" if league.everything else "archive.empty", lang))


@app.command()
def standings(
    lang: c.Lang,
    season: c.Season = None,
    since: Since = None,
    until: Until = None,
    by_rules: ByRules = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Rank the players."""
    from sheetreader.league.standings import MORE_FIGURES

    league = _league(folder, _selection(season, since, until, by_rules), lang)
    if _is_missing(league):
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
    print_table([say(f"standings.{key}", lang) for key in keys], rows)
    duels = [f"{one} - {other}  {won} : {lost}" for one, other, won, lost in table.duels()]
    sections = {"word.head_to_head": duels, "league.closers": [each.player for each in table.closers()]}
    for title, lines in sections.items():
        if lines:
            for line in ("", say(title, lang), *lines):
                c.tell(line)
    for line in ("", say("league.tie_breaks", lang), *table.footnotes(lang)):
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
    since: Since = None,
    until: Until = None,
    by_rules: ByRules = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Write the season to a file."""
    from sheetreader.export import Export, writer

    write, selection = writer(out.suffix), _selection(season, since, until, by_rules)
    c.write_file(out, write(Export(c.open_archive(folder), selection, lang)))
    if as_json:
        c.print_json({"written": str(out)})
    else:
        c.tell(say("report.written", lang, path=out))
