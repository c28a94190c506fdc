"""The commands that keep the archive safe."""

from pathlib import Path
from typing import Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.errors import SheetReaderError
from sheetreader.texts import say

app = typer.Typer()


@app.command()
def verify(
    lang: c.Lang,
    repair: Annotated[bool, typer.Option("--repair", help="Mend what can be mended.")] = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Check the database and every photo."""
    from sheetreader.archive import verifying

    sound = True
    for fault in verifying.verify(c.archive_folder(folder), repair):
        sound &= fault.mended
        if as_json:
            found = {"kind": fault.kind, "id": fault.sheet, "photo": fault.file, "mended": fault.mended}
            c.print_json(found | {"message": fault.message(lang)})
        else:
            c.tell(fault.message(lang))
    (c.complain if as_json else c.tell)(say("verify.sound" if sound else "verify.unsound", lang))
    raise typer.Exit(0 if sound else 1)


@app.command()
def backup(
    out: Annotated[Path, typer.Argument(help="The ZIP to write.")],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Write the whole archive, photos and all, to one file."""
    from sheetreader.storage.backup import packed
    from sheetreader.system.whole_files import write_whole

    try:
        write_whole(out, packed(c.open_archive(folder).folder))
    except OSError as error:
        raise SheetReaderError("cannot_write", {"path": out, "cause": error.strerror}) from error
    c.print_json({"written": str(out)}) if as_json else c.tell(say("report.written", lang, path=out))


@app.command("restore-backup")
def restore_backup(
    lang: c.Lang,
    file: Annotated[Path | None, typer.Argument(help="A ZIP that `backup` or the page made.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to before the last restore.")] = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Put the archive back as a backup has it. What it holds now is set aside."""
    from sheetreader.storage import backup, database, soundness

    if undo == (file is not None):
        raise typer.BadParameter("give a backup's file, or --undo")
    place = c.archive_folder(folder)
    if file:
        backup.contents(file)
    if soundness.database_fault(place):
        database.rebuild(place)
    if file:
        backup.restore(place, file)
    else:
        backup.go_back(place, next(iter(backup.earlier_states(place)), ""))
    count = len(c.open_archive(folder).sheets())
    c.print_json({"sheets": count}) if as_json else c.tell(say("backup.restored", lang, count=count))
