"""The whole archive as one ZIP: a journal, and the photos under the names that they have in the folder."""

import datetime
import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from sheetreader.errors import ArchiveError
from sheetreader.storage import database, waiting
from sheetreader.storage.journal import JOURNAL_NAME, SET_ASIDE, Change, changes_in, edition_of
from sheetreader.storage.originals import NAME, Originals
from sheetreader.storage.schema import KEPT
from sheetreader.system.whole_files import write_whole

BEFORE_RESTORE = "before-restore.txt"  # the ending of the journal that a restore sets aside
LONGEST_JOURNAL = 1_000_000_000  # bytes; some 50,000 photos' worth
CHUNK = 1 << 20
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Contents:
    made: datetime.datetime
    photos: int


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


def packed(folder: Path) -> Iterator[bytes]:
    """The bytes of a backup."""
    with database.transaction(folder) as (db, _):
        journal = b"".join(edition_of(database.kept_rows(db), 0))
    originals, pipe = Originals(folder), _Pipe()
    files = [*folder.glob(f"{waiting.FOLDER}/*"), *map(originals.path, originals.names())]
    with zipfile.ZipFile(pipe, "w", strict_timestamps=False) as out:
        out.writestr(JOURNAL_NAME, journal, zipfile.ZIP_DEFLATED)
        for path in files:
            try:
                out.write(path, path.relative_to(folder).as_posix())
            except FileNotFoundError:  # an upload that has become a sheet meanwhile
                continue
            yield pipe.drained()
    yield pipe.drained()


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as backup:
            methods = {info.compress_type for info in backup.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
            if methods or backup.getinfo(JOURNAL_NAME).file_size > LONGEST_JOURNAL:
                raise ArchiveError("no_backup")
            yield backup
    except (*_ZIP_ERRORS, FileNotFoundError, IsADirectoryError) as error:
        raise ArchiveError("no_backup") from error


def _is_plain(change: Change) -> bool:
    """A photo's name becomes a path, so it must be a hash."""
    photo = KEPT["shots"].index("photo")
    names = [values[photo] for table, values in change.rows if table == "shots" and values[photo] is not None]
    scalars = all(value is None or isinstance(value, int | str) for _, values in change.rows for value in values)
    return scalars and all(NAME.fullmatch(str(name)) for name in names)


def _whole_journal(file: IO[bytes]) -> list[Change]:
    changes = list(changes_in(file))
    if not changes or not all(change and _is_plain(change) for change in changes):
        raise ArchiveError("no_backup")
    return [change for change in changes if change]


def contents(path: Path) -> Contents:
    """Raises ArchiveError if the file is no backup."""
    with _opened(path) as backup, backup.open(JOURNAL_NAME) as file:
        rows = [row for change in _whole_journal(file) for row in change.rows]
        photo = KEPT["shots"].index("photo")
        photos = {values[photo] for table, values in rows if table == "shots"} - {None}
        return Contents(datetime.datetime(*backup.getinfo(JOURNAL_NAME).date_time), len(photos))


def _target(originals: Originals, member: str) -> Path | None:
    """Where a member belongs, unless it is there already. Its name is never used as a path."""
    name = member.rpartition("/")[2]
    if NAME.fullmatch(name):
        return None if originals.is_sound(name) else originals.path(name)
    if member == f"{waiting.FOLDER}/{name}" and waiting.TOKEN.fullmatch(name):
        return waiting.path(originals.folder, name)
    return None


def _chunks(backup: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    with backup.open(member) as file:
        yield from iter(lambda: file.read(CHUNK), b"")


def restore(folder: Path, path: Path) -> None:
    """Put the archive back as it was. What it holds now is set aside, and no photo is deleted."""
    originals = Originals(folder)
    with database.plain_errors(folder), _opened(path) as backup:
        with backup.open(JOURNAL_NAME) as file:
            changes = _whole_journal(file)
        wanted = [(member, to) for member in backup.infolist() if (to := _target(originals, member.filename))]
        if sum(member.file_size for member, _ in wanted) > shutil.disk_usage(folder).free:
            raise ArchiveError("archive_full")
        for member, target in wanted:
            write_whole(target, _chunks(backup, member), originals.scratch())
    database.adopt(folder, changes, BEFORE_RESTORE)


def earlier_states(folder: Path) -> dict[str, datetime.datetime]:
    """What restoring has set aside, by its name, the newest first."""
    paths = sorted((folder / SET_ASIDE).glob(f"*.{BEFORE_RESTORE}"), reverse=True)
    return {path.name: datetime.datetime.fromtimestamp(path.stat().st_mtime) for path in paths}


def go_back(folder: Path, name: str) -> None:
    """Undo a restore; `name` is one of `earlier_states`."""
    if name not in earlier_states(folder):
        raise ArchiveError("no_backup")
    with database.plain_errors(folder), (folder / SET_ASIDE / name).open("rb") as file:
        changes = _whole_journal(file)
    database.adopt(folder, changes, BEFORE_RESTORE)
