"""Uploaded files, from the moment that they are accepted until each of their pages is a sheet or is thrown out."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Row
from typing import Literal

from sheetreader.errors import UnreadableError
from sheetreader.model.reading import Quad
from sheetreader.storage.store import Store

FOLDER = "waiting"
TOKEN = re.compile("[0-9a-f]{16}")
PageState = Literal["waiting", "unreadable", "dismissed", "filed"]


@dataclass(frozen=True)
class UploadedPage:
    name: str  # only ever shown
    number: int  # in its file
    state: PageState = "waiting"
    since: str = ""
    corners: Quad | None = None
    error: UnreadableError | None = None
    result: str = ""
    sheet: int | None = None
    replaced: int | None = None
    id: int | None = None


@dataclass(frozen=True)
class Upload:
    token: str  # names the file
    name: str
    received: str
    said: Mapping[str, str] = field(default_factory=dict)
    onto: int | None = None  # the sheet that it is a retake of
    restarts: int = 0  # of the program while it was first in line
    skipped: tuple[str, ...] = ()  # files in a ZIP that are no photos
    pages: tuple[UploadedPage, ...] = ()  # none until the file has been opened
    id: int | None = None

    @property
    def done(self) -> bool:
        return bool(self.pages) and all(page.state != "waiting" for page in self.pages)


def path(folder: Path, token: str) -> Path:
    return folder / FOLDER / token


def save(store: Store, upload: Upload) -> int:
    """Without its pages."""
    details = {"said": dict(upload.said), "onto": upload.onto, "restarts": upload.restarts, "skipped": upload.skipped}
    return store.put(
        "uploads",
        id=upload.id,
        token=upload.token,
        name=upload.name,
        received=upload.received,
        details=json.dumps(details),
    )


def save_page(store: Store, upload: Upload, page: UploadedPage) -> None:
    details = {
        "name": page.name,
        "number": page.number,
        "since": page.since,
        "corners": page.corners,
        "error": page.error and [page.error.code, page.error.details],
        "result": page.result,
        "sheet": page.sheet,
        "replaced": page.replaced,
    }
    store.put("upload_pages", id=page.id, upload=upload.id, state=page.state, details=json.dumps(details, default=str))


def _page(row: Row) -> UploadedPage:
    details = json.loads(row["details"])
    return UploadedPage(
        name=details["name"],
        number=details["number"],
        state=row["state"],
        since=details["since"],
        corners=tuple((x, y) for x, y in details["corners"] or ()) or None,
        error=details["error"] and UnreadableError(*details["error"]),
        result=details["result"],
        sheet=details["sheet"],
        replaced=details["replaced"],
        id=row["id"],
    )


def _upload(store: Store, row: Row) -> Upload:
    details = json.loads(row["details"])
    pages = store.db.execute("SELECT * FROM upload_pages WHERE upload = ? ORDER BY id", [row["id"]])
    return Upload(
        token=row["token"],
        name=row["name"],
        received=row["received"],
        said=details["said"],
        onto=details["onto"],
        restarts=details["restarts"],
        skipped=tuple(details["skipped"]),
        pages=tuple(map(_page, pages)),
        id=row["id"],
    )


def find(store: Store, token: str) -> Upload | None:
    row = store.db.execute("SELECT * FROM uploads WHERE token = ?", [token]).fetchone()
    return _upload(store, row) if row and TOKEN.fullmatch(token) else None


def having(store: Store, state: PageState) -> list[Upload]:
    """The uploads with a page in this state, the oldest first. One that has not been opened is waiting."""
    query = """SELECT * FROM uploads WHERE id IN (SELECT upload FROM upload_pages WHERE state = :state)
               OR :state = 'waiting' AND id NOT IN (SELECT upload FROM upload_pages) ORDER BY id"""
    rows = store.db.execute(query, {"state": state}).fetchall()
    return [_upload(store, row) for row in rows if TOKEN.fullmatch(row["token"])]


def latest(store: Store, count: int) -> list[Upload]:
    """The newest first."""
    rows = store.db.execute("SELECT * FROM uploads ORDER BY id DESC LIMIT ?", [count]).fetchall()
    return [_upload(store, row) for row in rows if TOKEN.fullmatch(row["token"])]
