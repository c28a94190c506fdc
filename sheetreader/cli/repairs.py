"""The commands that type in and correct one sheet."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.errors import ArchiveError
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive

app = typer.Typer()
Date = Annotated[str | None, typer.Option(help="The day played, such as 24.12.2025 or 2025-12-24.")]
NewSeason = Annotated[str | None, typer.Option(help="The season's name.", show_default="the folder's name, on import")]


def dated(date: str | None, season: str | None) -> dict[str, str]:
    from sheetreader.rules.corrections import normalised

    return dict(normalised(address, text) for address, text in (("date", date), ("season", season)) if text is not None)


def show(archive: "Archive", sheet: int, as_json: bool, lang: Language, removed_too: bool = False) -> None:
    from sheetreader.export import stored_record

    stored = archive.get(sheet, removed_too)
    if stored.damaged:
        raise ArchiveError("damaged_reading", {"id": stored.id})
    if as_json:
        c.print_json(stored_record(archive, stored, lang))
    else:
        from sheetreader.league import links
        from sheetreader.output.terminal import report

        about = f"{say('word.sheet', lang)} {stored.id}", stored.date, stored.season, stored.source
        c.show(report(stored.sheet, ", ".join(filter(None, about)), lang))
        for line in links.of(archive, stored).lines(stored.id, lang):
            c.tell(line)
    if stored.removed:
        c.complain(say("archive.removed", lang, id=stored.id))
    elif stored.duplicate_of:
        c.complain(say("archive.in_question", lang, id=stored.id, other=stored.duplicate_of))


@app.command()
def new(
    context: typer.Context,
    lang: c.Lang,
    photo: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A photo that could not be read, to keep beside it.")
    ] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
    date: Date = None,
    season: NewSeason = None,
    players: c.Players = None,
    start: c.Start = None,
    game_to: c.GameTo = None,
    false_call_penalty: c.Penalty = None,
    last_trick_bonus: c.Bonus = None,
    nine_exchange: c.Nine = None,
    meld_needs_trick: c.MeldTrick = None,
    closing: c.Closing = None,
    running_pkt: c.RunningPkt = None,
    running_lists: c.RunningLists = None,
    melds_in_oczka: c.MeldsIn = None,
) -> None:
    """Start an empty sheet, to type in with `correct`."""
    from sheetreader.archive import importing
    from sheetreader.league import seasons
    from sheetreader.photo.pages import pages_of

    said, archive = c.given(context) | dated(date, season), c.open_archive(folder)
    page = next(pages_of([photo])) if photo else None
    sheet = importing.type_in(archive, seasons.for_uploads(archive) | said, page, page.path.name if page else "")
    show(archive, sheet, as_json, lang)


@app.command()
def correct(
    sheet: c.SheetId,
    cell: Annotated[
        str,
        typer.Argument(help="Such as 4.pkt.2, razem.pkt.1, 4.kind, 4.closed, name.1, date, rule.game_to or continues."),
    ],
    text: Annotated[str, typer.Argument(help='What is written there; - or "" for nothing.')],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Say what stands in a cell, and check the sheet again."""
    archive = c.open_archive(folder)
    archive.correct([sheet], {cell: text})
    show(archive, sheet, as_json, lang)


@app.command()
def insert(
    sheet: c.SheetId,
    lang: c.Lang,
    row: Annotated[
        int | None,
        typer.Argument(help="The number that it gets; the rows from there on move down. By default, the last."),
    ] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Add an empty row to a sheet."""
    archive = c.open_archive(folder)
    archive.add_row(sheet, row)
    show(archive, sheet, as_json, lang)


@app.command()
def swap(sheet: c.SheetId, lang: c.Lang, folder: c.Folder = None, as_json: c.AsJson = False) -> None:
    """Put each player's name over the other's columns."""
    archive = c.open_archive(folder)
    archive.swap_players(sheet)
    show(archive, sheet, as_json, lang)


@app.command()
def corners(
    sheet: c.SheetId,
    points: Annotated[
        tuple[float, float, float, float, float, float, float, float],
        typer.Argument(metavar="X Y X Y X Y X Y", help="The table's four corners, in the upright photo's pixels."),
    ],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Point out the table on a stored sheet's photo, and read it again."""
    from sheetreader.archive import rereading
    from sheetreader.photo.loading import load

    archive = c.open_archive(folder)
    size = load(archive.page(archive.get(sheet)), side=256).size
    rereading.point_out(archive, sheet, rereading.outline(list(zip(points[::2], points[1::2], strict=True)), size))
    show(archive, sheet, as_json, lang)


@app.command()
def photos(
    sheet: c.SheetId,
    lang: c.Lang,
    use: Annotated[int | None, typer.Option(metavar="N", help="Go by this photo.")] = None,
    separate: Annotated[
        int | None, typer.Option(metavar="N", help="This photo is of another sheet: make it one of its own.")
    ] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """List a sheet's photos, or choose one."""
    if use is not None and separate is not None:
        raise typer.BadParameter("give --use or --separate, not both")
    archive = c.open_archive(folder)
    if use is not None:
        archive.choose(sheet, use)
    if separate is not None:
        c.complain(say("archive.separated", lang, id=archive.separate(sheet, separate)))
    stored = archive.get(sheet)
    for number, (shot, taken) in enumerate(archive.shots(stored), 1):
        shown, path = stored.shown in shot.readings, shot.photo and str(archive.originals.path(shot.photo))
        if as_json:
            about = {"id": stored.id, "number": number, "source": shot.source, "page": shot.page, "photo": shot.photo}
            c.print_json(about | {"path": path, "taken": taken, "added": shot.added, "shown": shown})
        else:
            words = shot.source, taken, path or say("archive.typed", lang), shown and say("archive.shown", lang)
            c.tell(f"{number}. {', '.join(word for word in words if word)}")


@app.command()
def undo(
    sheet: c.SheetId,
    lang: c.Lang,
    cell: Annotated[str | None, typer.Argument(help="Undo this cell's last correction instead.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Take back the last thing that a person did to a sheet."""
    archive = c.open_archive(folder)
    show(archive, archive.undo_at(sheet, cell) if cell else archive.undo(sheet), as_json, lang, removed_too=True)
