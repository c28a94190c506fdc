"""Backups: the whole archive as one ZIP of a journal and the photos, restoring one, and undoing that."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sheetreader.errors import ArchiveError
from sheetreader.storage import copies, database, journal, waiting
from sheetreader.storage.examination import examine
from sheetreader.storage.folder import (
    DATABASE,
    JOURNAL,
    SET_ASIDE,
    aside,
    conflicted_copies,
    new_conflicted_copy,
    plain_errors,
    signature,
)
from sheetreader.storage.originals import Originals
from sheetreader.storage.rows import StoredRows, files_in, of_table
from sheetreader.system.whole_files import move, write_whole

# The endings of the journals that are set aside
BEFORE_RESTORE = "before-restore.txt"
BEFORE_UNDO = "before-undo.txt"
_RETURNED_TO = ".returned"  # added to the name of one that the archive has gone back to


@dataclass(frozen=True)
class Overview:
    made: datetime.datetime
    photos: int
    whole: bool  # whether it can be restored


class _Pipe(io.RawIOBase):
    """Collects what zipfile writes, so that a download can begin at once."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: object) -> int:
        assert isinstance(data, bytes | bytearray | memoryview)
        self.parts.append(bytes(data))
        return len(self.parts[-1])

    def drained(self) -> bytes:
        parts, self.parts = self.parts, []
        return b"".join(parts)


def rows_of(folder: Path) -> StoredRows:
    """What a backup holds. A row that has changed in the database alone comes from the journal."""
    return examine(folder / DATABASE, folder / JOURNAL).histories[0]


def packed(folder: Path, rows: StoredRows) -> Iterator[bytes]:
    """The bytes of a backup. A conflicted copy goes with it, unless a statement says that it has been taken in."""
    mentioned = {statement["key"] for statement in of_table(rows, "statements")}
    unjoined = [path for path in conflicted_copies(folder) if signature(path) not in mentioned]
    originals, pipe = Originals(folder), _Pipe()
    photos = sorted({*(named := files_in(rows)), *originals.unaccounted(named)})
    files = [*folder.glob(f"{waiting.FOLDER}/*"), *map(originals.path, photos)]
    with zipfile.ZipFile(pipe, "w", strict_timestamps=False) as out:
        out.writestr(JOURNAL, b"".join(journal.lines_of(rows)), zipfile.ZIP_DEFLATED)
        for path in unjoined:
            out.write(path, path.name, zipfile.ZIP_DEFLATED)
        for path in files:
            try:
                out.write(path, path.relative_to(folder).as_posix())
            except FileNotFoundError:  # a lost photo, or an upload that has become a sheet meanwhile
                continue
            yield pipe.drained()
    yield pipe.drained()


def contents(path: Path) -> Overview:
    """Raises ArchiveError if the file is no backup."""
    with copies.opened(path) as copy:
        return Overview(copy.made, len(files_in(copy.histories[0])), copy.whole)


def _replace(folder: Path, path: Path, ending: str) -> list[str]:
    with copies.opened(path) as copy:
        if not copy.whole:
            raise ArchiveError("backup_damaged", {"path": path})
        rows, originals = copy.histories[0], Originals(folder)

        def keeping_numbers(present: StoredRows) -> StoredRows:
            """A number that was given out is never given to another sheet."""
            write_whole(aside(folder, ending), journal.lines_of(present))
            return {key: values for key, values in present.items() if key[0] == "sheets"} | rows

        with plain_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with originals.arriving(set().union(*map(files_in, copy.histories))):
            lost, *_ = [copy.bring_files(originals, each) for each in copy.histories]
            database.rewrite(folder, keeping_numbers)
            with plain_errors(folder):
                for other in copy.histories[1:]:
                    write_whole(new_conflicted_copy(folder), journal.lines_of(other))
    return lost


def restore(folder: Path, path: Path) -> list[str]:
    """Put the archive back as it was. What it holds now is set aside, and no photo is deleted.

    Returns the names of the photos that are damaged or missing in the backup, and that the archive lacks too.
    """
    return _replace(folder, path, BEFORE_RESTORE)


def earlier_states(folder: Path) -> dict[str, datetime.datetime]:
    """What restoring and undoing have set aside, by its name, the newest first."""
    paths = [path for ending in (BEFORE_RESTORE, BEFORE_UNDO) for path in folder.glob(f"{SET_ASIDE}/*.{ending}")]
    return {path.name: datetime.datetime.fromtimestamp(path.stat().st_mtime) for path in sorted(paths, reverse=True)}


def restores(folder: Path) -> int:
    """How often the archive was replaced as a whole. A page from before that may show other sheets."""
    return sum(1 for _ in folder.glob(f"{SET_ASIDE}/*.before-*"))


def go_back(folder: Path, name: str | None = None) -> list[str]:
    """To one of `earlier_states`; by default to before the last restore that is not undone yet."""
    states = earlier_states(folder)
    name = name or next((each for each in states if each.endswith(BEFORE_RESTORE)), "")
    if name not in states:
        raise ArchiveError("no_restore")
    path = folder / SET_ASIDE / name
    lost = _replace(folder, path, BEFORE_UNDO if name.endswith(BEFORE_RESTORE) else BEFORE_RESTORE)
    with plain_errors(folder):
        move(path, path.with_name(name + _RETURNED_TO))
    return lost
