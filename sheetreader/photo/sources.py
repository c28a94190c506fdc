"""Where a photo's bytes are: in a file, or in a member of a ZIP, which is never unpacked."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from sheetreader.errors import UnreadableError

MOST_MEMBERS = 10_000
MOST_UNPACKED_BYTES = 4_000_000_000
LONGEST_DIRECTORY = 500 * MOST_MEMBERS  # bytes in a ZIP's list of its members
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # a member's flags
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile inflates the others without a bound
_LOCAL_HEADER = struct.Struct("<4s22xHH")  # the signature, and the lengths of the name and of the extra field
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError)


@dataclass(frozen=True)
class Zipped:
    """A file in a ZIP, with as much of `Path` as reading needs. Its name is only ever shown."""

    file: Path
    parts: tuple[str, ...]  # its folders in the ZIP, then its name
    offset: int  # tells two members of one name apart
    info: zipfile.ZipInfo = field(compare=False, repr=False)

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
        """Goes straight to the member: `ZipFile` would parse the whole directory again for each photo."""
        if self.info.flag_bits & _ENCRYPTED:
            raise UnreadableError("zip_locked")
        if self.info.compress_type not in _BOUNDED_METHODS:
            raise UnreadableError("zip_method")
        try:
            with self.file.open(mode) as file:
                file.seek(max(self.offset, 0))
                signature, name_length, extra_length = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
                if signature != b"PK\x03\x04":
                    raise UnreadableError("damaged")
                file.seek(name_length + extra_length, io.SEEK_CUR)
                with zipfile.ZipExtFile(file, "r", self.info) as member:
                    yield member  # type: ignore[misc]
        except _ZIP_ERRORS as error:
            raise UnreadableError("damaged") from error


Source = Path | Zipped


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
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        try:
            name = name.encode("cp437").decode()  # macOS writes UTF-8 without saying so
        except UnicodeDecodeError:
            name = name.encode("cp437").decode("cp852")  # a Polish Windows writes its console's code page
        except UnicodeEncodeError:
            pass  # zipfile took the name from a Unicode extra field
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def members(path: Path) -> list[Zipped]:
    """The files in a ZIP that is within the limits."""
    try:
        with _ShortReads(io.FileIO(path)) as file, zipfile.ZipFile(file) as packed:
            infos = [info for info in packed.infolist() if not info.filename.endswith(("/", "\\"))]
    except (*_ZIP_ERRORS, OSError, ValueError, NotImplementedError) as error:
        raise UnreadableError("damaged") from error
    if len(infos) > MOST_MEMBERS:
        raise UnreadableError("zip_too_many", {"limit": MOST_MEMBERS})
    if sum(info.file_size for info in infos) > MOST_UNPACKED_BYTES:
        raise UnreadableError("zip_too_large", {"limit": MOST_UNPACKED_BYTES // 10**9})
    return [Zipped(path, _parts(info) or ("?",), info.header_offset, info) for info in infos]
