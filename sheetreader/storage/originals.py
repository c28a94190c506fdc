"""The photos, byte for byte, named by their content."""

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, Protocol

from sheetreader.errors import UnreadableError
from sheetreader.photo.formats import kind_of
from sheetreader.photo.sources import Source
from sheetreader.storage.folder import SET_ASIDE, aside, plain_errors
from sheetreader.system.whole_files import discard, write_whole

STALE_SECONDS = 24 * 3600
_ARRIVING = ".arriving.part"
NAME = re.compile(r"[0-9a-f]{64}\.[a-z0-9]{1,8}")


class Openable(Protocol):
    def open(self, mode: Literal["rb"]) -> AbstractContextManager[IO[bytes]]: ...


def chunks_of(path: Openable) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(1 << 20), b"")
    except OSError as error:
        raise UnreadableError("cannot_open", {"cause": error.strerror}) from error


def _digest(path: Source) -> str:
    digest = hashlib.sha256()
    for chunk in chunks_of(path):
        digest.update(chunk)
    return digest.hexdigest()


def content_name(path: Source) -> str:
    kind = kind_of(path)
    return f"{_digest(path)}.{kind}"


class Originals:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / "photos" / name[:2] / name

    def names(self) -> list[str]:
        """Of the files that are there, the oldest first."""
        paths = [path for path in self.folder.glob("photos/*/*") if NAME.fullmatch(path.name)]
        return [path.name for path in sorted(paths, key=lambda path: path.stat().st_mtime)]

    def is_sound(self, name: str) -> bool:
        try:
            return name.startswith(_digest(self.path(name)))
        except UnreadableError:
            return False

    def scratch(self) -> Path:
        """A folder for half-written files. What a killed program left there goes after a day."""
        with plain_errors(self.folder):
            (folder := self.folder / "incoming").mkdir(exist_ok=True)
            for path in folder.glob("*.part"):
                with suppress(OSError):
                    if path.stat().st_mtime < time.time() - STALE_SECONDS:
                        path.unlink()
        return folder

    def keep(self, source: Openable, name: str) -> bool:
        """Store a file, unless a sound copy is there; a damaged one is set aside. Says whether it was written."""

        def verified() -> Iterator[bytes]:
            digest = hashlib.sha256()
            for chunk in chunks_of(source):
                digest.update(chunk)
                yield chunk
            if not name.startswith(digest.hexdigest()):
                raise UnreadableError("file_changed")

        if self.is_sound(name):
            return False
        with plain_errors(self.folder):
            if self.path(name).exists():
                shutil.copyfile(self.path(name), aside(self.folder, name))
            write_whole(self.path(name), verified(), self.scratch())
        return True

    @contextmanager
    def arriving(self, names: Iterable[str]) -> Iterator[None]:
        """Around the keeping of files and the transaction that names them. If that never ends, nobody was told that
        they are stored, so they are no sign of a loss."""
        note = self.scratch() / f"{secrets.token_hex(8)}{_ARRIVING}"
        with plain_errors(self.folder):
            write_whole(note, [" ".join(names).encode()], self.scratch())
        try:
            yield
        except UnreadableError:
            discard(note)
            raise
        discard(note)

    def unaccounted(self, named: set[str]) -> list[str]:
        """The files that are not among the `named`, not arriving, and not of a state that a restore has set aside."""
        left = [name for name in self.names() if name not in named]
        for path in (*self.folder.glob(f"incoming/*{_ARRIVING}"), *self.folder.glob(f"{SET_ASIDE}/*.before-*")):
            with suppress(FileNotFoundError):
                mentioned = set(re.findall(NAME.pattern.encode(), path.read_bytes())) if left else set()
                left = [name for name in left if name.encode() not in mentioned]
        return left
