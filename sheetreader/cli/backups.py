"""The commands that keep the archive safe."""

from pathlib import Path
from typing import Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.errors import ArchiveError, SheetReaderError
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
    from sheetreader.reports.safekeeping import fault_text

    sound = True
    for fault in verifying.verify(c.archive_folder(folder), repair):
        sound &= fault.mended
        if as_json:
            found = {"kind": fault.kind, "id": fault.sheet, "photo": fault.file, "mended": fault.mended}
            c.print_json(found | {"message": fault_text(fault, lang)})
        else:
            c.tell(fault_text(fault, lang))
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
    from sheetreader.archive import verifying
    from sheetreader.reports.safekeeping import fault_text
    from sheetreader.storage.backup import packed, rows_of
    from sheetreader.system.whole_files import write_whole

    place = c.archive_folder(folder)
    faults, rows = list(verifying.verify(place)), rows_of(place)
    for fault in faults:
        c.complain(fault_text(fault, lang))
    if out.exists() and (faults or not rows):  # it may be the only good copy
        raise ArchiveError("backup_kept_unsound" if faults else "backup_kept_empty", {"path": out, "folder": place})
    try:
        write_whole(out, packed(place, rows))
    except OSError as error:
        raise SheetReaderError("cannot_write", {"path": out, "cause": error.strerror}) from error
    c.print_json({"written": str(out)}) if as_json else c.tell(say("report.written", lang, path=out))
    if faults:
        raise ArchiveError("backup_unsound")


@app.command("restore-backup")
def restore_backup(
    lang: c.Lang,
    file: Annotated[Path | None, typer.Argument(help="A ZIP that `backup` or the page made.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to before the last restore.")] = False,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Put the archive back as a backup has it. What it holds now is set aside."""
    from sheetreader.storage import backup

    if undo == (file is not None):
        raise typer.BadParameter("give a backup's file, or --undo")
    place = c.archive_folder(folder)
    lost = backup.restore(place, file) if file else backup.go_back(place)
    count = len(c.open_archive(folder).sheets())
    c.print_json({"sheets": count}) if as_json else c.tell(say("backup.restored", lang, count=count))
    if lost:
        c.complain(say("notice.lost_photos", lang, about=[len(lost)]))


@app.command()
def join(
    other: Annotated[Path, typer.Argument(help="Another archive's folder, a backup, or a conflicted copy.")],
    lang: c.Lang,
    folder: c.Folder = None,
    as_json: c.AsJson = False,
) -> None:
    """Add what another archive holds, with its corrections. Each sheet counts once."""
    from sheetreader.archive import joining
    from sheetreader.reports.safekeeping import joined_lines, joined_warnings

    joined = joining.join(c.open_archive(folder, mention_copies=False), other)
    if as_json:
        c.print_json({key: sorted(getattr(joined, key)) for key in ("added", "changed", "asking")})
    for line in (*joined_lines(joined, lang), *[say("archive.review_hint", lang)] * bool(joined.asking)):
        (c.complain if as_json else c.tell)(line)
    for line in joined_warnings(joined, lang):
        c.complain(line)
    raise typer.Exit(0 if joined.whole else 1)
