"""The archive's SQLite database, kept in step with the journal. It uses no WAL, so that a copied folder is whole.

A transaction is in the journal before the database commits. Whenever the database's last transaction is not the
journal's last, the two are compared before anything is written.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sheetreader.errors import ArchiveError
from sheetreader.storage import journal
from sheetreader.storage.examination import Examination, connect, examine, read_rows
from sheetreader.storage.folder import (
    DATABASE,
    JOURNAL,
    aside,
    has_content,
    has_held_sheets,
    new_conflicted_copy,
    plain_errors,
)
from sheetreader.storage.journal import Transaction
from sheetreader.storage.rows import StoredRows
from sheetreader.storage.schema import DERIVED, FORMAT, KEPT, format_of, migrate
from sheetreader.system.whole_files import move, write_whole

_FILES = (DATABASE, f"{DATABASE}-journal")  # the second is SQLite's own, left by a crash


@contextmanager
def _connected(folder: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One connection for one transaction, so that threads and processes share nothing."""
    with plain_errors(folder), closing(connect(folder / DATABASE)) as db:
        db.row_factory = sqlite3.Row
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield db
        if db.in_transaction:
            db.execute("COMMIT")


def put(db: sqlite3.Connection, rows: StoredRows) -> None:
    for (table, _), values in rows.items():
        db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' for _ in values)})", values)


def _mark(db: sqlite3.Connection) -> tuple[str, int]:
    """The id of the database's last transaction, and the journal's length after it."""
    head, length = db.execute("SELECT head, length FROM journal").fetchone() or ("", -1)
    return head, length


def _set_mark(db: sqlite3.Connection, folder: Path, head: str) -> None:
    db.execute("INSERT OR REPLACE INTO journal VALUES (1, ?, ?)", [head, journal.length(folder / JOURNAL)])


def _in_step(db: sqlite3.Connection, folder: Path) -> bool:
    return journal.ends_at(folder / JOURNAL, *_mark(db))


def _take(db: sqlite3.Connection, folder: Path, found: Examination, rows: StoredRows) -> None:
    """Make both files hold these rows. The old journal is set aside, and a second history is left to be joined."""
    for other in found.histories[1:]:
        write_whole(new_conflicted_copy(folder), journal.lines_of(other))
    if has_content(folder / JOURNAL):
        shutil.copyfile(folder / JOURNAL, aside(folder, JOURNAL))
    if rows != found.stored or found.fault:
        for table in (*KEPT, *DERIVED):
            db.execute(f"DELETE FROM {table}")
        put(db, rows)
    head = journal.new_id()
    write_whole(folder / JOURNAL, journal.lines_of(rows, head))
    _set_mark(db, folder, head)


def _examined(db: sqlite3.Connection, folder: Path) -> Examination:
    return Examination(journal.read(folder / JOURNAL), read_rows(db, {}), _mark(db)[0])


def _catch_up(db: sqlite3.Connection, folder: Path) -> None:
    """After a crash, a migration, or a file that someone or some sync program put here."""
    found = _examined(db, folder)
    if found.shared is None:
        _take(db, folder, found, found.histories[0])
        return
    for transaction in found.journal.transactions[found.shared :]:
        put(db, transaction.rows)
        db.executemany("DELETE FROM derived WHERE sheet = ?", [(sheet,) for sheet in transaction.sheets])
    if found.journal.torn:
        found = _examined(db, folder)
        _take(db, folder, found, found.histories[0])
    elif journal.ends_at(path := folder / JOURNAL, found.journal.head, journal.length(path)):
        _set_mark(db, folder, found.journal.head)
    else:  # its last line is damaged, and stays for `verify` to find
        journal.append(path, closing_line := Transaction(after=found.journal.head))
        _set_mark(db, folder, closing_line.id)


def _check_present(folder: Path) -> None:
    if not has_content(folder / DATABASE):
        raise ArchiveError("database_missing", {"path": folder})


@contextmanager
def transaction(folder: Path, write: bool = False) -> Iterator[tuple[sqlite3.Connection, Transaction]]:
    """A connection, and the journal's next line, to which the caller adds each row that it puts."""
    path, written = folder / JOURNAL, Transaction()
    with plain_errors(folder):
        _check_present(folder)
    with _connected(folder, write) as db:
        while write and not _in_step(db, folder):
            _catch_up(db, folder)
            db.execute("COMMIT")  # the journal may be a new file now, whatever becomes of the caller's change
            db.execute("BEGIN IMMEDIATE")
        yield db, written
        if written.rows:
            written.after, length = _mark(db)
            try:
                journal.append(path, written)
                _set_mark(db, folder, written.id)
                db.execute("COMMIT")
            except (OSError, sqlite3.Error):
                if journal.length(path) > length:
                    os.truncate(path, length)
                raise


def prepare(folder: Path) -> None:
    """Create the database, or bring it to the current format and in step with the journal, in one transaction."""
    with plain_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if has_held_sheets(folder):
            _check_present(folder)
    with _connected(folder) as db:
        if format_of(db) == FORMAT and _in_step(db, folder):
            return
    with _connected(folder, write=True) as db:
        if migrate(db) == 0 and not has_content(folder / JOURNAL):
            _set_mark(db, folder, "")
        elif not _in_step(db, folder):
            _catch_up(db, folder)


def copy(folder: Path, target: Path) -> None:
    """The database and the journal, to work on where the folder cannot be written."""
    with plain_errors(folder):
        for name in (*_FILES, JOURNAL):
            if (folder / name).exists():
                shutil.copyfile(folder / name, target / name)


def rewrite(folder: Path, choose: Callable[[StoredRows], StoredRows] = dict) -> None:
    """Make both files anew from the best that they hold, or from what `choose` makes of that.

    A database that is damaged, or differs from the journal, is set aside first.
    """
    found = examine(folder / DATABASE, folder / JOURNAL)
    with plain_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for path in [folder / name for name in _FILES if has_content(folder / name)]:
            if found.fault:
                move(path, aside(folder, path.name))
            elif found.database_differs:
                shutil.copyfile(path, aside(folder, path.name))
    with _connected(folder, write=True) as db:
        migrate(db)
        if not found.fault:
            found = _examined(db, folder)  # others may have written meanwhile
        _take(db, folder, found, choose(found.histories[0]))
