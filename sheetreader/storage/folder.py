"""What lies in an archive's folder, and the errors of using it."""

import datetime
import errno
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from sheetreader.errors import ArchiveError

DATABASE = "archive.sqlite"
JOURNAL = "journal.txt"
SET_ASIDE = "set-aside"
SQLITE_HEAD = b"SQLite format 3\0"
_JOURNAL_HEAD = re.compile(rb"[0-9a-f]{8} \{")
_PASSING = (".tmp", ".part", ".partial")  # the endings of downloads under way
_SAMPLE = 4096  # bytes at each end of a file; a journal's last id and a database's count of changes lie there
_CAUSES = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
    sqlite3.SQLITE_ERROR: "damaged",  # a table or a column is gone
    None: "damaged",  # a text is no UTF-8, which Python finds and not SQLite
}


@contextmanager
def plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", None)
        raise ArchiveError(f"archive_{_CAUSES.get(code and code & 0xFF, 'unusable')}", {"path": folder}) from error
    except OSError as error:
        cause = "full" if error.errno == errno.ENOSPC else "unusable"
        raise ArchiveError(f"archive_{cause}", {"path": folder}) from error


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def has_held_sheets(folder: Path) -> bool:
    """Whatever became of its database."""
    return has_content(folder / JOURNAL) or any(path.is_file() for path in folder.glob("photos/*/*"))


def require_archive(folder: Path) -> None:
    """For commands that must not take a mistyped folder for an empty archive."""
    with plain_errors(folder):
        if not ((folder / DATABASE).is_file() or has_held_sheets(folder)):
            raise ArchiveError("no_archive", {"path": folder})


def _stamp() -> str:
    return f"{datetime.datetime.now():%Y-%m-%d-%H%M%S-%f}"


def aside(folder: Path, ending: str) -> Path:
    """A new place for what is about to be replaced."""
    (folder / SET_ASIDE).mkdir(exist_ok=True)
    return folder / SET_ASIDE / f"{_stamp()}.{ending}"


def new_conflicted_copy(folder: Path) -> Path:
    return folder / f"journal (conflicted copy {_stamp()}).txt"


def _holds_records(path: Path) -> bool:
    if path.name.startswith(".") or path.name.endswith(_PASSING) or not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(len(SQLITE_HEAD))
    return head == SQLITE_HEAD or bool(_JOURNAL_HEAD.match(head))


def is_named_like_a_copy(name: str) -> bool:
    """Of the journal or the database. Each sync program adds words of its own to the name."""
    return name not in (JOURNAL, DATABASE) and (fnmatch(name, "*journal*.txt*") or fnmatch(name, "*archive*.sqlite*"))


def conflicted_copies(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if is_named_like_a_copy(path.name) and _holds_records(path))


def signature(path: Path) -> str:
    """Tells a journal or a database from any other, and from itself after a change."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(_SAMPLE)
        file.seek(max(size - _SAMPLE, 0))
        return f"{size}-{zlib.crc32(start + file.read()):08x}"
