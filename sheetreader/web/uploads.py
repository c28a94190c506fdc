"""Uploaded files, from their arrival to their outcome. They are read in the background."""

import secrets
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from sheetreader.archive.database import plain_errors
from sheetreader.archive.originals import content_name
from sheetreader.errors import SheetReaderError, UnreadableError
from sheetreader.model import names
from sheetreader.model.reading import Quad
from sheetreader.photo.pages import Page, pages_of
from sheetreader.season import intake, roster
from sheetreader.season.intake import Outcome, Shot
from sheetreader.season.library import Archive
from sheetreader.system import batch
from sheetreader.system.writing import write_whole

READERS = 2
MOST_REMEMBERED = 2000


@dataclass
class Upload:
    token: str
    name: str  # only ever shown; the file is named by the token
    path: Path
    said: Mapping[str, str]
    outcomes: list[Outcome] = field(default_factory=list)  # page by page
    done: bool = False


def _warm_up() -> None:
    from sheetreader.reader import load_recognisers

    load_recognisers()


class Uploads:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.pool = archive, ThreadPoolExecutor(READERS)
        self.all: dict[str, Upload] = {}
        self.pool.submit(_warm_up)
        for path in sorted((archive.folder / "incoming").glob("*.waiting")):  # left by a server that was stopped
            path.touch()
            self._start(Upload(path.stem, "", path, {}))

    def _start(self, upload: Upload) -> Upload:
        self.all[upload.token] = upload
        for token in list(self.all)[:-MOST_REMEMBERED]:
            self.all.pop(token, None)
        self.pool.submit(self._read, upload)
        return upload

    def receive(self, stream: IO[bytes], name: str, said: Mapping[str, str]) -> Upload:
        token = secrets.token_hex(8)
        path = self.archive.originals.scratch() / f"{token}.waiting"
        with plain_errors(self.archive.folder):
            write_whole(path, iter(lambda: stream.read(1 << 20), b""))
        return self._start(Upload(token, names.tidy(name)[-120:], path, said))

    def retry(self, upload: Upload, page: int, corners: Quad) -> None:
        upload.done = False
        self.pool.submit(self._read, upload, {page: corners})

    def _store(self, page: Page, upload: Upload, corners: Quad | None) -> Outcome:
        try:
            photo = content_name(page.path)
            if known := intake.add_known(self.archive, page, photo, upload.said):
                return known
            reading = intake.read_shot((page, corners), roster.known(self.archive))
            return intake.add(
                self.archive, page.path, Shot(photo, page.number, upload.name, reading, corners), upload.said
            )
        except SheetReaderError as error:
            raise UnreadableError(error.code, error.details) from error

    def _read(self, upload: Upload, only: Mapping[int, Quad] | None = None) -> None:
        try:
            for page in pages_of([upload.path]):
                if only is None or page.number in only:
                    result = batch.attempt(
                        partial(self._store, upload=upload, corners=(only or {}).get(page.number)), page
                    )
                    outcome = Outcome("unreadable", error=result) if isinstance(result, UnreadableError) else result
                    upload.outcomes[page.number - 1 : page.number] = [outcome]
            if any(outcome.error for outcome in upload.outcomes):  # kept for a day, to point out the corners
                upload.path = upload.path.replace(upload.path.with_suffix(".unread"))
            else:
                upload.path.unlink()
        finally:
            upload.done = True
