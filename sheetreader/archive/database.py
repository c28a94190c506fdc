"""The archive's SQLite database. It keeps the default journal, so that a copied folder is always whole."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sheetreader.errors import ArchiveError

FILE_NAME = "archive.sqlite"
BUSY_SECONDS = 60

# Step N leads from format N to N + 1. A released step never changes, and each format has a frozen archive in tests/.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE sheets (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            shot INTEGER REFERENCES shots,
            removed INTEGER NOT NULL DEFAULT 0,
            duplicate_of INTEGER REFERENCES sheets)""",
        """CREATE TABLE shots (
            id INTEGER PRIMARY KEY,
            sheet INTEGER NOT NULL REFERENCES sheets,
            photo TEXT NOT NULL,
            page INTEGER NOT NULL,
            source TEXT NOT NULL,
            added TEXT NOT NULL,
            corners TEXT,
            UNIQUE (photo, page))""",
        "CREATE INDEX shots_of_sheet ON shots (sheet)",
        """CREATE TABLE readings (
            shot INTEGER PRIMARY KEY REFERENCES shots,
            model TEXT NOT NULL,
            reading TEXT NOT NULL)""",
        """CREATE TABLE corrections (
            id INTEGER PRIMARY KEY,
            sheet INTEGER NOT NULL REFERENCES sheets,
            address TEXT NOT NULL,
            text TEXT NOT NULL,
            made TEXT NOT NULL,
            origin TEXT NOT NULL CHECK (origin IN ('import', 'person')),
            undone INTEGER NOT NULL DEFAULT 0)""",
        "CREATE INDEX corrections_of_sheet ON corrections (sheet)",
        "CREATE TABLE players (key TEXT PRIMARY KEY, spelling TEXT NOT NULL, name TEXT NOT NULL)",
        """CREATE TABLE derived (
            sheet INTEGER PRIMARY KEY REFERENCES sheets,
            checker TEXT NOT NULL,
            continues INTEGER,
            summary TEXT NOT NULL,
            fingerprint BLOB NOT NULL)""",
        "CREATE INDEX derived_by_continues ON derived (continues)",
    ),
    (
        """CREATE TABLE statements (
            id INTEGER PRIMARY KEY,
            act INTEGER NOT NULL,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            value TEXT NOT NULL,
            made TEXT NOT NULL,
            undone INTEGER NOT NULL DEFAULT 0)""",
        """INSERT INTO statements (act, kind, key, value, made)
            SELECT rowid, 'player', spelling, name, '' FROM players ORDER BY rowid""",
        "CREATE TABLE ledgers (sheet INTEGER PRIMARY KEY REFERENCES sheets, ledger TEXT NOT NULL)",
    ),
)


@contextmanager
def plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        causes = {
            sqlite3.SQLITE_FULL: "full",
            sqlite3.SQLITE_BUSY: "busy",
            sqlite3.SQLITE_CORRUPT: "damaged",
            sqlite3.SQLITE_NOTADB: "damaged",
        }
        raise ArchiveError(
            f"archive_{causes.get(error.sqlite_errorcode & 0xFF, 'unusable')}", {"path": folder}
        ) from error
    except OSError as error:
        raise ArchiveError(
            "archive_full" if error.errno == errno.ENOSPC else "archive_unusable", {"path": folder}
        ) from error


@contextmanager
def transaction(folder: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One connection for one transaction, so that threads and processes share nothing."""
    with plain_errors(folder), closing(sqlite3.connect(folder / FILE_NAME, BUSY_SECONDS, isolation_level=None)) as db:
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield db
        db.execute("COMMIT")


def _format(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise ArchiveError("archive_newer")
    return version


def migrate(folder: Path) -> None:
    """Create the database, or bring it to the current format in one transaction."""
    with plain_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with transaction(folder) as db:
        if _format(db) == len(MIGRATIONS):
            return
    with transaction(folder, write=True) as db:
        for step in MIGRATIONS[_format(db) :]:
            for statement in step:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
