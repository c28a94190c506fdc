"""Opens a copy of an archive to take from it: a folder, a backup's ZIP, or a journal or database alone."""

import datetime
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from sheetreader.errors import ArchiveError, UnreadableError
from sheetreader.photo.sources import BOUNDED_METHODS
from sheetreader.storage import waiting
from sheetreader.storage.examination import Examination, examine
from sheetreader.storage.folder import (
    DATABASE,
    JOURNAL,
    SQLITE_HEAD,
    conflicted_copies,
    is_named_like_a_copy,
    plain_errors,
    require_archive,
)
from sheetreader.storage.originals import NAME, Originals, chunks_of
from sheetreader.storage.rows import StoredRows, files_in, of_table
from sheetreader.storage.schema import KEPT
from sheetreader.system.whole_files import write_whole

LONGEST_JOURNAL = 1_000_000_000  # bytes; some 50,000 photos' worth
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
_NUMBERS = {"id", "sheet", "shot", "page", "act", "line", "upload", "undone"}  # the columns that hold no text
_OPTIONAL = {("shots", "photo"), ("readings", "corners"), ("entries", "reading"), ("entries", "line")}


@dataclass(frozen=True)
class _Member:
    """A file in a ZIP. Its name is never used as a path."""

    packed: zipfile.ZipFile
    info: zipfile.ZipInfo
    folder: PurePosixPath

    @contextmanager
    def open(self, mode: Literal["rb"] = "rb") -> Iterator[IO[bytes]]:
        if self.info.compress_type not in BOUNDED_METHODS:
            raise UnreadableError("zip_method")
        try:
            with self.packed.open(self.info) as file:
                yield file
        except _ZIP_ERRORS as error:
            raise UnreadableError("damaged") from error


@dataclass(frozen=True)
class Copy:
    histories: list[StoredRows]  # its own, then those of its conflicted copies
    whole: bool  # whether all of its records could be read
    made: datetime.datetime
    files: dict[str, Path | _Member]  # photos and uploads, by their names

    def bring_files(self, originals: Originals, rows: StoredRows) -> list[str]:
        """Keep the photos and uploads of these rows. Returns the names of the photos that are in neither place."""
        folder = originals.folder
        photos = [name for name in sorted(files_in(rows)) if not originals.is_sound(name)]
        tokens = [each["token"] for each in of_table(rows, "uploads") if each["token"] in self.files]
        with plain_errors(folder):
            wanted = [self.files[name] for name in (*photos, *tokens) if name in self.files]
            if sum(map(_size, wanted)) > shutil.disk_usage(folder).free:
                raise ArchiveError("archive_full")
            for token in tokens:
                with suppress(UnreadableError):
                    if not waiting.path(folder, token).exists():
                        write_whole(waiting.path(folder, token), chunks_of(self.files[token]), originals.scratch())
        return [name for name in photos if not self._bring_photo(originals, name)]

    def _bring_photo(self, originals: Originals, name: str) -> bool:
        if name not in self.files:
            return False
        try:
            originals.keep(self.files[name], name)
        except UnreadableError:
            return False
        return True


def _size(file: Path | _Member) -> int:
    return file.stat().st_size if isinstance(file, Path) else file.info.file_size


def _is_plain(rows: StoredRows) -> bool:
    """Each value is of its column's type. The name of a photo or an upload becomes a path, so it must be a hash."""
    for (table, _), values in rows.items():
        for column, value in zip(KEPT[table], values, strict=True):
            is_number = column in _NUMBERS or (table, column) == ("entries", "reading")
            is_left_out = value is None and (table, column) in _OPTIONAL
            if not (is_left_out or isinstance(value, int if is_number else str)):
                return False
    tokens = [each["token"] for each in of_table(rows, "uploads")]
    return all(map(NAME.fullmatch, files_in(rows))) and all(map(waiting.TOKEN.fullmatch, tokens))


def _copy(found: list[Examination], made: datetime.datetime, files: dict[str, Path | _Member]) -> Copy:
    legible = [each for each in found if not each.fault or each.stored or each.journal.transactions]
    histories = [rows for each in legible for rows in each.histories]
    if not histories or not all(map(_is_plain, histories)):
        raise ArchiveError("no_backup")
    return Copy(histories, not any(each.loses for each in found), made, files)


def _examined_alone(path: Path) -> Examination:
    with path.open("rb") as file:
        is_database = file.read(len(SQLITE_HEAD)) == SQLITE_HEAD
    return examine(path, None) if is_database else examine(None, path)


def _examined_with_copies(folder: Path) -> list[Examination]:
    return [examine(folder / DATABASE, folder / JOURNAL), *map(_examined_alone, conflicted_copies(folder))]


def _on_disk(path: Path) -> Copy:
    """A lone journal or database may have its photos beside it."""
    folder = path if path.is_dir() else path.parent
    if path.is_dir() or not path.exists():
        require_archive(path)
    found = _examined_with_copies(path) if path.is_dir() else [_examined_alone(path)]
    files = (*folder.glob("photos/*/*"), *folder.glob(f"{waiting.FOLDER}/*"))
    return _copy(found, datetime.datetime.fromtimestamp(path.stat().st_mtime), {file.name: file for file in files})


def _by_name(packed: zipfile.ZipFile) -> dict[str, _Member]:
    """A backup that was unpacked and zipped again lies one folder deeper. Of one name, the outermost counts."""
    paths = [(PurePosixPath(info.filename.replace("\\", "/")), info) for info in packed.infolist()]
    paths.sort(key=lambda each: -len(each[0].parts))
    return {path.name: _Member(packed, info, path.parent) for path, info in paths}


def _zipped(packed: zipfile.ZipFile) -> Copy:
    members = _by_name(packed)
    records = {name: members[name] for name in (JOURNAL, DATABASE) if name in members}
    if not records:
        raise ArchiveError("no_backup")
    main = next(iter(records.values()))
    beside = [each for name, each in members.items() if is_named_like_a_copy(name) and each.folder == main.folder]
    records |= {f"journal {number}.txt": member for number, member in enumerate(beside)}
    if sum(map(_size, records.values())) > LONGEST_JOURNAL:
        raise ArchiveError("no_backup")
    with tempfile.TemporaryDirectory() as scratch:
        folder, unpacked_whole = Path(scratch), True
        for name, member in records.items():
            with (folder / name).open("wb") as file:
                try:
                    file.writelines(chunks_of(member))
                except UnreadableError:
                    unpacked_whole = False
        found = _examined_with_copies(folder)
    copy = _copy(found, datetime.datetime(*main.info.date_time), dict(members))
    return replace(copy, whole=copy.whole and unpacked_whole)


@contextmanager
def opened(path: Path) -> Iterator[Copy]:
    """Raises ArchiveError if it is no archive of any kind. It is never changed."""
    with ExitStack() as stack:
        try:
            is_zip = path.is_file() and zipfile.is_zipfile(path)
            copy = _zipped(stack.enter_context(zipfile.ZipFile(path))) if is_zip else _on_disk(path)
        except (*_ZIP_ERRORS, FileNotFoundError, NotADirectoryError) as error:
            raise ArchiveError("no_backup") from error
        except OSError as error:
            raise UnreadableError("cannot_open", {"cause": error.strerror}) from error
        yield copy


def is_archive(path: Path) -> bool:
    """Whether a folder or a ZIP holds an archive, by the names in it alone."""
    try:
        if path.is_dir():
            return (path / DATABASE).is_file() or ((path / JOURNAL).is_file() and (path / "photos").is_dir())
        with zipfile.ZipFile(path) as packed:
            members = _by_name(packed)
            if DATABASE in members:
                return True
            return JOURNAL in members and (len(members) == 1 or any(map(NAME.fullmatch, members)))
    except (*_ZIP_ERRORS, OSError):
        return False
