"""Reads uploaded files: in the background, or where the host lends no thread, one at each `nudge`.

The queue is in the archive, so a stopped server goes on where it was.
"""

import datetime
import filecmp
import logging
import queue
import secrets
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import IO

from sheetreader.archive import importing, rereading, spellings
from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import empty_reading
from sheetreader.archive.importing import ReadPhoto
from sheetreader.errors import ArchiveError, UnreadableError
from sheetreader.league import seasons
from sheetreader.model import names
from sheetreader.model.reading import Quad, Reading
from sheetreader.photo.pages import Found, Page, find_pages
from sheetreader.photo.sources import Zipped, close_zip
from sheetreader.storage import waiting
from sheetreader.storage.folder import plain_errors
from sheetreader.storage.originals import content_name
from sheetreader.storage.store import Store, now
from sheetreader.storage.waiting import PageState, Upload, UploadedPage
from sheetreader.system.host import host
from sheetreader.system.whole_files import discard, move, write_whole

READERS = 2
LONGEST_NAME = 120
MOST_RESTARTS = 3  # a page that was being read at each of these is taken to be their cause
RETRY_SECONDS = 5  # after the archive was busy or full
KEPT_AFTER_DISMISSAL = datetime.timedelta(days=30)
LARGEST_PILE = 200  # uploads
PAUSE_IN_A_PILE, PILE_SHOWN_FOR = datetime.timedelta(minutes=20), datetime.timedelta(hours=12)


def _warm_up() -> None:
    from sheetreader.reader import load_recognisers

    load_recognisers()


class Uploads:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.trouble: ArchiveError | None = None  # why the queue stands still
        self.takes_nudges = True  # unless the host calls `read_next` itself
        self._tokens: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._readers = 0
        self._queued: set[str] = set()
        self._listed = lru_cache(2 * READERS)(self._list)  # a ZIP is listed once, and not for each of its pages
        if host.thread:
            host.thread(_warm_up)
        self.resume()

    def resume(self) -> None:
        """Take up what an earlier run left."""
        self._listed.cache_clear()
        self._adopt_strays()
        with self.archive.transaction() as store:
            left = waiting.having(store, "waiting")
        for upload in left[:READERS]:
            with self.archive.transaction(write=True) as store:
                waiting.save(store, replace(upload, restarts=upload.restarts + 1))
        for upload in left:
            self._enqueue(upload.token)

    def _adopt_strays(self) -> None:
        """Files that no record names are read, and those that are needed no more go. Format 1 had no records."""
        folder = self.archive.folder
        with plain_errors(folder):
            for path in (*folder.glob("incoming/*.waiting"), *folder.glob("incoming/*.unread")):
                (folder / waiting.FOLDER).mkdir(exist_ok=True)
                move(path, waiting.path(folder, secrets.token_hex(8)))
            tokens = [path.name for path in folder.glob(f"{waiting.FOLDER}/*") if waiting.TOKEN.fullmatch(path.name)]
        for token in tokens:
            if upload := self.find(token):
                self._tidy(upload)
            else:
                self._record(Upload(token, "", now(), self.archive.read(seasons.for_uploads)))

    def _record(self, upload: Upload) -> None:
        with self.archive.transaction(write=True) as store:
            waiting.save(store, upload)

    def receive(self, stream: IO[bytes], name: str, said: Mapping[str, str], onto: int | None = None) -> str:
        """Once this has returned the upload's token, the file is safe."""
        token, folder = secrets.token_hex(8), self.archive.folder
        with plain_errors(folder):
            chunks = iter(lambda: stream.read(1 << 20), b"")
            write_whole(waiting.path(folder, token), chunks, self.archive.originals.scratch())
        self._record(Upload(token, names.tidy(name)[-LONGEST_NAME:], now(), said, onto))
        self._enqueue(token)
        return token

    def find(self, token: str) -> Upload | None:
        with self.archive.transaction() as store:
            return waiting.find(store, token)

    def having(self, state: PageState) -> list[Upload]:
        with self.archive.transaction() as store:
            return waiting.having(store, state)

    def pile(self) -> list[Upload]:
        """Those that were sent in the latest sitting, and any that still wait; the oldest first."""
        found, earliest = {each.token: each for each in self.having("waiting")}, None
        for upload in self.archive.read(waiting.latest, LARGEST_PILE):
            received = datetime.datetime.fromisoformat(upload.received)
            if received < (earliest or datetime.datetime.now(datetime.UTC) - PILE_SHOWN_FOR):
                break
            found[upload.token], earliest = upload, received - PAUSE_IN_A_PILE
        return sorted(found.values(), key=lambda upload: upload.id or 0)

    def _list(self, token: str) -> Found:
        found = find_pages([waiting.path(self.archive.folder, token)])
        return replace(found, pages=importing.with_archives_as_one(found.pages))

    def page(self, upload: Upload, index: int) -> Page:
        pages = self._listed(upload.token).pages
        if index >= len(pages):
            raise UnreadableError("missing")
        return replace(pages[index], named=True)

    def put(self, upload: Upload, index: int, state: PageState, corners: Quad | None = None) -> None:
        """Move a page that is no sheet to the tray, out of it, or back into the queue."""
        with self.archive.transaction(write=True) as store:
            page = (waiting.find(store, upload.token) or upload).pages[index]
            if page.state in ("filed", "waiting"):
                return
            waiting.save(store, replace(upload, restarts=0))
            waiting.save_page(store, upload, replace(page, state=state, since=now(), corners=corners or page.corners))
        if state == "waiting":
            self._enqueue(upload.token)

    def type_in(self, upload: Upload, index: int) -> int | None:
        """Make an empty sheet of a page that could not be read, with the photo beside it."""
        if upload.pages[index].state != "filed":
            page = self.page(upload, index)
            self._file(upload, upload.pages[index], page, content_name(page.path), empty_reading(to_copy=True))
        filed = self.find(upload.token) or upload
        self._tidy(filed)
        return filed.pages[index].sheet

    def _enqueue(self, token: str) -> None:
        with self._lock:
            if token not in self._queued:
                self._queued.add(token)
                self._tokens.put(token)
            if host.thread and self._readers < READERS:
                self._readers += 1
                host.thread(self._work)

    def nudge(self) -> None:
        if not host.thread and self.takes_nudges:
            self.read_next()

    def read_next(self) -> bool:
        """Without a thread. Says whether any upload waited."""
        if self._tokens.empty():
            return False
        self._take_up(self._tokens.get())
        return True

    def _next(self) -> str | None:
        with self._lock:
            if self._tokens.empty():
                self._readers -= 1
                return None
            return self._tokens.get()

    def _work(self) -> None:
        while threading.main_thread().is_alive() and (token := self._next()):
            self._take_up(token)
            if self.trouble:
                time.sleep(RETRY_SECONDS)

    def _take_up(self, token: str) -> None:
        again = False
        try:
            self._read(token)
            self.trouble = None
        except ArchiveError as error:
            self.trouble, again = error, self.archive.folder.exists()
        except Exception:
            logging.getLogger(__name__).exception("upload %s stays in the queue until the next start", token)
            return
        with self._lock:
            self._queued.discard(token)
        if again or self._is_waiting(token):  # a page may have been put back just now
            self._enqueue(token)

    def _is_waiting(self, token: str) -> bool:
        try:
            upload = self.find(token)
        except ArchiveError:
            return False
        return upload is not None and not upload.done

    def _opened(self, upload: Upload) -> None:
        found = self._listed(upload.token)
        skipped = tuple(names.printable(each.source.partition(f"{upload.token}/")[2]) for each in found.skipped)
        with self.archive.transaction(write=True) as store:
            waiting.save(store, replace(upload, skipped=skipped))
            for page in found.pages:
                name = page.path.name if isinstance(page.path, Zipped) else upload.name
                waiting.save_page(store, upload, UploadedPage(names.tidy(name)[-LONGEST_NAME:], page.number))

    def _read(self, token: str) -> None:
        known_before = self.archive.read(spellings.known)
        while (upload := self.find(token)) and not upload.done:
            if upload.pages:
                self._read_page(upload, next(at for at, page in enumerate(upload.pages) if page.state == "waiting"))
            else:
                self._opened(upload)
        if upload:
            self._tidy(upload)
        rereading.at_new_names(self.archive, known_before, jobs=1)

    def _read_page(self, upload: Upload, index: int) -> None:
        record = upload.pages[index]
        try:
            if upload.restarts > MOST_RESTARTS:
                raise UnreadableError("crashed")
            page = self.page(upload, index)
            photo = importing.name_for(page.path)
            self._file(upload, record, page, photo, self._reading(page, photo, record.corners))
        except UnreadableError as error:
            if not threading.main_thread().is_alive():  # the program is ending, and that is why it failed
                raise SystemExit from error
            with self.archive.transaction(write=True) as store:
                waiting.save(store, replace(upload, restarts=0))
                waiting.save_page(store, upload, replace(record, state="unreadable", since=now(), error=error))
                self._dismiss_copies(store, upload, index)

    def _dismiss_copies(self, store: Store, upload: Upload, index: int) -> None:
        """A file that was sent twice lies in the tray once."""
        file = waiting.path(self.archive.folder, upload.token)
        for other in waiting.having(store, "unreadable"):
            with suppress(OSError):
                theirs = waiting.path(self.archive.folder, other.token)
                is_copy = other.token != upload.token and filecmp.cmp(file, theirs, shallow=False)
                if is_copy and other.pages[index].state == "unreadable":
                    waiting.save_page(store, other, replace(other.pages[index], state="dismissed", since=now()))

    def _reading(self, page: Page, photo: str, corners: Quad | None) -> Reading:
        with self.archive.transaction() as store:
            if store.photo_at(photo, page.number):
                return empty_reading()  # it will not be stored
        return importing.read_one(self.archive, page, corners)

    def _file(self, upload: Upload, record: UploadedPage, page: Page, photo: str, reading: Reading) -> None:
        """The sheet and the page's outcome are committed together."""
        read = ReadPhoto(photo, page.number, record.name, reading, record.corners)
        with self.archive.keeping(page.path, photo) as store:
            outcome = importing.add_photo(store, read, upload.said, onto=upload.onto)
            filed = replace(record, state="filed", error=None, result=outcome.result, sheet=outcome.id)
            waiting.save_page(store, upload, replace(filed, replaced=outcome.replaced))
            if upload.restarts:
                waiting.save(store, replace(upload, restarts=0))

    def _tidy(self, upload: Upload) -> None:
        long_ago = (datetime.datetime.now(datetime.UTC) - KEPT_AFTER_DISMISSAL).isoformat()
        spent = [
            page.state == "filed" or (page.state == "dismissed" and page.since < long_ago) for page in upload.pages
        ]
        if spent and all(spent):
            close_zip()
            discard(waiting.path(self.archive.folder, upload.token))
