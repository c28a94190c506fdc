"""The archive's SQLite database, kept in step with the journal. It uses no WAL, so that a copied folder is whole."""

import errno
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sheetreader.errors import ArchiveError
from sheetreader.storage.journal import JOURNAL_NAME, Change, Journal, Row, aside, edition_of
from sheetreader.storage.schema import FORMAT, KEPT, MIGRATIONS
from sheetreader.system.whole_files import move, write_whole

FILE_NAME = "archive.sqlite"
BUSY_SECONDS = 60
_CAUSES = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
    sqlite3.SQLITE_ERROR: "damaged",  # a table or a column is gone
}


@contextmanager
def plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "unusable")
        raise ArchiveError(f"archive_{cause}", {"path": folder}) from error
    except OSError as error:
        cause = "full" if error.errno == errno.ENOSPC else "unusable"
        raise ArchiveError(f"archive_{cause}", {"path": folder}) from error


@contextmanager
def _connected(folder: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One connection for one transaction, so that threads and processes share nothing."""
    with (
        plain_errors(folder),
        closing(sqlite3.connect(folder / FILE_NAME, timeout=BUSY_SECONDS, isolation_level=None)) as db,
    ):
        db.row_factory = sqlite3.Row
        db.text_factory = lambda data: data.decode(errors="replace")  # a damaged text must not stop a whole query
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield db
        if db.in_transaction:
            db.execute("COMMIT")


def put(db: sqlite3.Connection, row: Row) -> None:
    table, values = row
    db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' for _ in values)})", values)


def kept_rows(db: sqlite3.Connection) -> Iterator[Row]:
    for table in KEPT:
        for row in db.execute(f"SELECT * FROM {table} ORDER BY id"):
            yield table, tuple(value.decode(errors="replace") if isinstance(value, bytes) else value for value in row)


def _mark(db: sqlite3.Connection) -> tuple[int, int]:
    """The edition and the length of the journal that the database agrees with."""
    edition, length = db.execute("SELECT edition, length FROM journal").fetchone()
    return edition, length


def _set_mark(db: sqlite3.Connection, journal: Journal) -> None:
    db.execute("UPDATE journal SET edition = ?, length = ?", [journal.edition(), journal.length()])


def _replay(db: sqlite3.Connection, changes: Iterable[Change | None]) -> None:
    for change in filter(None, changes):
        for row in change.rows:
            put(db, row)
        db.executemany("DELETE FROM derived WHERE sheet = ?", [(sheet,) for sheet in change.sheets])


def _replace_rows(db: sqlite3.Connection, changes: Iterable[Change | None]) -> None:
    for table in (*KEPT, "derived", "ledgers"):
        db.execute(f"DELETE FROM {table}")
    _replay(db, changes)
    # What a damaged line left dangling must not attach itself to the next sheet or reading that gets its number.
    db.execute("DELETE FROM shots WHERE sheet NOT IN (SELECT id FROM sheets)")
    db.execute("DELETE FROM readings WHERE shot NOT IN (SELECT id FROM shots)")
    db.execute("DELETE FROM entries WHERE reading NOT IN (SELECT id FROM readings) AND reading IS NOT NULL")
    db.execute("DELETE FROM entries WHERE sheet NOT IN (SELECT id FROM sheets)")


def _set_rows_aside(db: sqlite3.Connection, folder: Path, ending: str) -> None:
    if any(db.execute(f"SELECT 1 FROM {table}").fetchall() for table in KEPT):
        write_whole(aside(folder, ending), edition_of(kept_rows(db), 0))


def _write_journal(db: sqlite3.Connection, journal: Journal) -> None:
    journal.replace(kept_rows(db), max(_mark(db)[0], journal.edition()) + 1)
    _set_mark(db, journal)


def _in_step(db: sqlite3.Connection, journal: Journal) -> bool:
    return _mark(db) == (journal.edition(), journal.length())


def _catch_up(db: sqlite3.Connection, journal: Journal) -> None:
    """Whichever of the two is behind, after a crash or because someone put back an older copy, follows the other."""
    edition, length = _mark(db)
    if journal.edition() > edition:
        _set_rows_aside(db, journal.folder, JOURNAL_NAME)
        journal.cut_torn_line(0)
        _replace_rows(db, journal.changes())
    elif journal.edition() == edition and journal.length() > length:
        journal.cut_torn_line(length)
        _replay(db, journal.changes(length))
    else:
        _write_journal(db, journal)
    _set_mark(db, journal)


def _check_present(folder: Path) -> None:
    path = folder / FILE_NAME
    if not path.is_file() or not path.stat().st_size:
        raise ArchiveError("database_missing", {"path": folder})


@contextmanager
def transaction(folder: Path, write: bool = False) -> Iterator[tuple[sqlite3.Connection, Change]]:
    """A connection, and the change that the caller adds each row to that it puts."""
    journal, change = Journal(folder), Change()
    with plain_errors(folder):
        _check_present(folder)
    with _connected(folder, write) as db:
        if write and not _in_step(db, journal):
            _catch_up(db, journal)
        yield db, change
        if change.rows:
            length = journal.length()
            try:
                journal.append(change)
                _set_mark(db, journal)
                db.execute("COMMIT")
            except (OSError, sqlite3.Error):
                journal.cut(length)
                raise


def _format(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise ArchiveError("archive_newer")
    return version


def holds_sheets(folder: Path) -> bool:
    """Whether the folder has been an archive, whatever became of its database."""
    return bool(Journal(folder).length()) or any(path.is_file() for path in folder.glob("photos/*/*"))


def prepare(folder: Path, anew: bool = False) -> None:
    """Create the database, or bring it to the current format and in step with the journal, in one transaction.

    A folder that has lost its database gets a new one only if it is asked for `anew`.
    """
    journal = Journal(folder)
    with plain_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not anew and holds_sheets(folder):
            _check_present(folder)
    with _connected(folder) as db:
        if _format(db) == FORMAT and _in_step(db, journal):
            return
    with _connected(folder, write=True) as db:
        found = _format(db)
        for step in MIGRATIONS[found:]:
            for statement in step:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {FORMAT}")
        if 0 < found < FORMAT:
            _write_journal(db, journal)
        elif not _in_step(db, journal):
            _catch_up(db, journal)


def is_whole(folder: Path) -> bool:
    """Whether SQLite finds its file in order."""
    try:
        with _connected(folder) as db:
            return bool(db.execute("PRAGMA integrity_check").fetchone()[0] == "ok")
    except ArchiveError as error:
        if error.code != "archive_damaged":
            raise
        return False


def rebuild(folder: Path) -> None:
    """Make the database again from the journal. What is left of the old one is set aside."""
    with plain_errors(folder):
        for name in (FILE_NAME, f"{FILE_NAME}-journal"):
            if (folder / name).exists():
                move(folder / name, aside(folder, name))
    prepare(folder, anew=True)
    with _connected(folder, write=True) as db:
        _replace_rows(db, Journal(folder).changes())


def rewrite(folder: Path, mended: Iterable[Row] = ()) -> None:
    """Put `mended` rows into the database, and write the journal anew from it."""
    with transaction(folder, write=True) as (db, _):
        for row in mended:
            put(db, row)
            db.execute("DELETE FROM derived")
        _write_journal(db, Journal(folder))


def adopt(folder: Path, changes: Iterable[Change], ending: str) -> None:
    """Replace all that the database keeps. What it kept is set aside, under a name with this `ending`."""
    with transaction(folder, write=True) as (db, _):
        _set_rows_aside(db, folder, ending)
        _replace_rows(db, changes)
        _write_journal(db, Journal(folder))
