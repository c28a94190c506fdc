"""The photos, byte for byte, named by their content."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sheetreader.archive.database import plain_errors
from sheetreader.errors import UnreadableError
from sheetreader.photo.formats import kind_of
from sheetreader.system.writing import write_whole

STALE_SECONDS = 24 * 3600


def _chunks(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(1 << 20), b"")
    except OSError as error:
        raise UnreadableError("cannot_open", {"cause": error.strerror}) from error


def content_name(path: Path) -> str:
    kind, digest = kind_of(path), hashlib.sha256()
    for chunk in _chunks(path):
        digest.update(chunk)
    return f"{digest.hexdigest()}.{kind}"


class Originals:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / "photos" / name[:2] / name

    def scratch(self) -> Path:
        """A folder for files on their way in. What a killed import left there goes after a day."""
        with plain_errors(self.folder):
            (folder := self.folder / "incoming").mkdir(exist_ok=True)
            for path in folder.iterdir():
                with suppress(OSError):
                    if path.stat().st_mtime < time.time() - STALE_SECONDS:
                        path.unlink()
        return folder

    def keep(self, source: Path, name: str) -> None:
        def verified() -> Iterator[bytes]:
            digest = hashlib.sha256()
            for chunk in _chunks(source):
                digest.update(chunk)
                yield chunk
            if not name.startswith(digest.hexdigest()):
                raise UnreadableError("file_changed")

        if not self.path(name).exists():
            with plain_errors(self.folder):
                write_whole(self.path(name), verified(), self.scratch())
