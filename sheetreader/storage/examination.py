"""What a database and a journal hold between them. Nothing is changed by looking."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sheetreader.errors import ArchiveError
from sheetreader.storage import journal
from sheetreader.storage.folder import has_content, plain_errors
from sheetreader.storage.journal import Journal
from sheetreader.storage.rows import StoredRows, adds_to, connected, filled_up
from sheetreader.storage.schema import DERIVED, KEPT, migrate

BUSY_SECONDS = 60


@dataclass(frozen=True)
class Examination:
    journal: Journal
    stored: StoredRows  # the database's, as far as they can be read
    head: str = ""  # the id of the last transaction that the database has
    fault: str | None = None  # "database_missing" or "database_damaged"

    @cached_property
    def shared(self) -> int | None:
        """How many of the journal's transactions the database has, if the journal is of its history."""
        return self.journal.count_to(self.head)

    @cached_property
    def histories(self) -> list[StoredRows]:
        """One, as a rule. If the two files were changed apart, the database's and then the journal's.

        The journal has checksums and the database has none, so within one history a whole journal is right.
        """
        written, stored = self.journal.rows(), self.stored
        database_adds = self.shared is None and adds_to(stored, written)
        if self.journal.whole and not database_adds:
            return [connected(written)]
        if database_adds and not self.fault and adds_to(written, stored):
            return [connected(stored), connected(written)]
        return [connected(filled_up(written, stored))]

    @property
    def database_differs(self) -> bool:
        """Whether rows have changed in the database that the journal knows of no change to."""
        if self.fault or self.shared is None:
            return False
        written = self.journal.rows(self.shared)
        return self.stored != connected(written if self.journal.whole else filled_up(written, self.stored))

    @property
    def loses(self) -> bool:
        """Whether something may be in neither file."""
        journal_lacks = not self.journal.whole or self.journal.torn or not self.journal.transactions
        return bool(self.fault) and journal_lacks


def connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)


def read_rows(db: sqlite3.Connection, rows: StoredRows) -> StoredRows:
    """Into `rows`, which keeps those that were read before any error. A reading that is no text becomes empty."""
    for table in KEPT:
        for row in map(tuple, db.execute(f"SELECT * FROM {table} ORDER BY id")):
            if table == "readings" and not isinstance(row[-1], str):
                row = *row[:-1], ""
            if any(isinstance(value, bytes) for value in row):
                raise sqlite3.DatabaseError(table)
            rows[table, row[0]] = row
    return rows


def examine(database: Path | None, journal_file: Path | None) -> Examination:
    """A database of an older format is brought up to date in memory."""
    folder = (database or journal_file or Path()).parent
    stored, head, written = StoredRows(), "", None
    try:
        with plain_errors(folder):
            if database is None or not has_content(database):
                return Examination(journal.read(journal_file), stored, fault="database_missing")
            with closing(connect(database)) as on_disk, closing(connect(":memory:")) as db:
                on_disk.execute("BEGIN")
                on_disk.execute("SELECT count(*) FROM sqlite_master").fetchone()  # from here on nobody commits
                written = journal.read(journal_file)
                on_disk.backup(db)
                on_disk.execute("ROLLBACK")
                migrate(db)
                head = db.execute("SELECT coalesce(max(head), '') FROM journal").fetchone()[0]
                read_rows(db, stored)
                for table in DERIVED:
                    db.execute(f"SELECT * FROM {table}").fetchall()
                is_whole = db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    except ArchiveError as error:
        if error.code != "archive_damaged":
            raise
        is_whole = False
    with plain_errors(folder):
        return Examination(
            written or journal.read(journal_file), stored, head, None if is_whole else "database_damaged"
        )
