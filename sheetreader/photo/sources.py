"""Where a photo's bytes are: in a file, in memory, or in a member of a ZIP, which is never unpacked."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from sheetreader.errors import UnreadableError

MOST_MEMBERS = 10_000
MOST_UNPACKED_BYTES = 4_000_000_000
LONGEST_DIRECTORY = 500 * MOST_MEMBERS  # bytes in a ZIP's list of its members
_ENCRYPTED = 0x1  # among a member's flags
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile inflates the others without a bound
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, UnicodeDecodeError, NotImplementedError)


@dataclass(frozen=True)
class InMemory:
    """A file's content, with as much of `Path` as reading needs."""

    content: bytes = field(repr=False)
    name = "-"  # as the command line calls its standard input
    stem = "stdin"
    suffix = ""

    def __str__(self) -> str:
        return self.name

    def open(self, mode: Literal["rb"] = "rb") -> IO[bytes]:
        return io.BytesIO(self.content)


@dataclass(frozen=True)
class Zipped:
    """A file in a ZIP, with as much of `Path` as reading needs. Its name is only ever shown."""

    file: Path | InMemory
    parts: tuple[str, ...]  # its folders in the ZIP, then its name
    offset: int  # tells two members of one name apart
    info: zipfile.ZipInfo = field(compare=False, repr=False)
    encoding: str = field(compare=False)  # of the ZIP's names

    def __str__(self) -> str:
        return "/".join((str(self.file), *self.parts))

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def stem(self) -> str:
        """Fit to be part of a file's name on any system."""
        return "".join("_" if char in '<>:"|?*' or char < " " else char for char in PurePosixPath(self.name).stem)[:100]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    @contextmanager
    def open(self, mode: Literal["rb"] = "rb") -> Iterator[IO[bytes]]:
        if self.info.flag_bits & _ENCRYPTED:
            raise UnreadableError("zip_locked")
        if self.info.compress_type not in BOUNDED_METHODS:
            raise UnreadableError("zip_method")
        try:
            version = self.file.stat().st_mtime_ns if isinstance(self.file, Path) else 0
            with _kept_open(self.file, self.encoding, version).open(self.info) as member:
                yield member
        except _ZIP_ERRORS as error:
            raise UnreadableError("damaged") from error


Source = Path | InMemory | Zipped


@lru_cache(1)
def _kept_open(file: Path | InMemory, encoding: str, _version: int) -> zipfile.ZipFile:
    """So that a ZIP's directory is not parsed again for each of its photos."""
    return zipfile.ZipFile(file if isinstance(file, Path) else file.open(), metadata_encoding=encoding)


def close_zip() -> None:
    """Windows deletes no file that is open."""
    _kept_open.cache_clear()


def size_of(source: Source) -> int:
    if isinstance(source, Path):
        return source.stat().st_size
    return source.info.file_size if isinstance(source, Zipped) else len(source.content)


@contextmanager
def seekable(source: Source) -> Iterator[IO[bytes]]:
    """For decoders that jump about in a file, which a packed stream would start again for each time."""
    with source.open("rb") as file:
        yield io.BytesIO(file.read()) if isinstance(source, Zipped) else file


class _ShortReads(io.BufferedReader):
    """`ZipFile` asks for the directory in one read, so a million members are refused before they are parsed."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > LONGEST_DIRECTORY:
            raise UnreadableError("zip_too_many", {"limit": MOST_MEMBERS})
        return super().read(size)


def _parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    return tuple(part for part in info.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")) or ("?",)


def _listed(file: Path | InMemory, encoding: str) -> list[Zipped]:
    with _ShortReads(file.open("rb")) as opened, zipfile.ZipFile(opened, metadata_encoding=encoding) as packed:  # type: ignore[arg-type]
        infos = [info for info in packed.infolist() if not info.filename.endswith(("/", "\\"))]
    return [Zipped(file, _parts(info), info.header_offset, info, encoding) for info in infos]


def members(file: Path | InMemory) -> list[Zipped]:
    """The files in a ZIP that is within the limits."""
    try:
        try:
            found = _listed(file, "utf-8")  # macOS writes it without saying so
        except UnicodeDecodeError:
            found = _listed(file, "cp852")  # a Polish Windows writes its console's code page
    except (*_ZIP_ERRORS, OSError, ValueError) as error:
        raise UnreadableError("damaged") from error
    if len(found) > MOST_MEMBERS:
        raise UnreadableError("zip_too_many", {"limit": MOST_MEMBERS})
    if sum(map(size_of, found)) > MOST_UNPACKED_BYTES:
        raise UnreadableError("zip_too_large", {"limit": MOST_UNPACKED_BYTES // 10**9})
    return found
