"""The commands about a stored sheet's photos."""

import datetime
from typing import Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.cli.sheets import print_sheet
from sheetreader.texts import say

app = typer.Typer()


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
    from sheetreader.archive import merge_and_undo

    if use is not None and separate is not None:
        raise typer.BadParameter("give --use or --separate, not both")
    archive = c.open_archive(folder)
    if use is not None:
        archive.change(merge_and_undo.choose, sheet, use)
    if separate is not None:
        c.complain(say("archive.separated", lang, id=archive.change(merge_and_undo.separate, sheet, separate)))
    stored = archive.get(sheet)
    for number, (photo, taken) in enumerate(archive.photos_taken(stored), 1):
        shown, path = stored.shown in photo.readings, photo.file and str(archive.originals.path(photo.file))
        if as_json:
            added = datetime.datetime.fromisoformat(photo.added).isoformat(timespec="seconds")
            about = {"id": stored.id, "number": number, "source": photo.source, "page": photo.page, "photo": photo.file}
            c.print_json(about | {"path": path, "taken": taken, "added": added, "shown": shown})
        else:
            words = photo.source, taken, path or say("archive.typed", lang), shown and say("archive.shown", lang)
            c.tell(f"{number}. {', '.join(word for word in words if word)}")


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
    print_sheet(archive, sheet, as_json, lang)


@app.command()
def reread(
    lang: c.Lang,
    sheets: Annotated[list[int] | None, typer.Argument(metavar="[ID...]", help="By default, all.")] = None,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
    jobs: c.Jobs = None,
) -> None:
    """Read stored photos again with the current model; corrections stay."""
    from sheetreader.archive import rereading

    archive, failed = c.open_archive(folder), False
    sheets = sheets or [each.id for each in archive.sheets()]
    for sheet, error in zip(
        sheets, c.with_progress(rereading.reread(archive, sheets, jobs), len(sheets), lang), strict=True
    ):
        failed |= error is not None
        text = error.message(lang) if error else say("archive.reread", lang)
        if as_json:
            c.print_json(
                {"id": sheet, "result": "unreadable", "error": text} if error else {"id": sheet, "result": "reread"}
            )
        else:
            (c.complain if error else c.tell)(f"{say('word.sheet', lang)} {sheet}: {text}")
    raise typer.Exit(int(failed))
