"""The photos, byte for byte, named by their content."""

import hashlib
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sheetreader.errors import UnreadableError
from sheetreader.photo.formats import kind_of
from sheetreader.photo.sources import Source
from sheetreader.storage.database import plain_errors
from sheetreader.system.whole_files import write_whole

STALE_SECONDS = 24 * 3600
NAME = re.compile(r"[0-9a-f]{64}\.[a-z0-9]{1,8}")


def _chunks(path: Source) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(1 << 20), b"")
    except OSError as error:
        raise UnreadableError("cannot_open", {"cause": error.strerror}) from error


def _digest(path: Source) -> str:
    digest = hashlib.sha256()
    for chunk in _chunks(path):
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

    def keep(self, source: Source, name: str) -> bool:
        """Store a file, unless a sound copy is there. Says whether it was written."""

        def verified() -> Iterator[bytes]:
            digest = hashlib.sha256()
            for chunk in _chunks(source):
                digest.update(chunk)
                yield chunk
            if not name.startswith(digest.hexdigest()):
                raise UnreadableError("file_changed")

        if self.is_sound(name):
            return False
        with plain_errors(self.folder):
            write_whole(self.path(name), verified(), self.scratch())
        return True
