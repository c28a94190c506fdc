"""Whether the database and the journal are whole and agree, and mending either from the other."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sheetreader.errors import ArchiveError
from sheetreader.storage import codec, database
from sheetreader.storage.journal import Journal, Row
from sheetreader.storage.schema import KEPT

_READING = KEPT["readings"].index("reading")


@dataclass(frozen=True)
class Comparison:
    journal_damaged: bool  # a line of it is, or it lacks rows of the database
    mended: list[Row]  # rows that the journal has, and that the database lacks or has wrong


def database_fault(folder: Path) -> str | None:
    """Opens the database as any command would."""
    try:
        database.prepare(folder)
        with database.transaction(folder) as (db, _):
            for table in (*KEPT, "derived", "ledgers"):
                db.execute(f"SELECT * FROM {table}").fetchone()
    except ArchiveError as error:
        if error.code not in ("database_missing", "archive_damaged"):
            raise
        return "database_missing" if error.code == "database_missing" else "database_damaged"
    return None if database.is_whole(folder) else "database_damaged"


def _is_reading(values: tuple[Any, ...]) -> bool:
    try:
        codec.loads(values[_READING])
    except codec.DamagedError:
        return False
    return True


def compare(folder: Path) -> Comparison:
    """The journal has checksums and the database has none, so a whole journal is right wherever the two differ."""
    with database.transaction(folder, write=True) as (db, _):
        changes = list(Journal(folder).changes())
        stored = {(table, values[0]): values for table, values in database.kept_rows(db)}
    written = {(table, values[0]): values for change in changes if change for table, values in change.rows}
    whole = all(changes)
    mended = [
        (table, values)
        for (table, number), values in written.items()
        if values != (found := stored.get((table, number)))
        and (whole or found is None or (table == "readings" and not _is_reading(found)))
    ]
    return Comparison(not whole or not stored.keys() <= written.keys(), mended)


def is_journal_whole(folder: Path) -> bool:
    with database.plain_errors(folder):
        journal = Journal(folder)
        return bool(journal.length()) and all(journal.changes())


def salvage(folder: Path) -> None:
    """Without a whole journal, write one from a damaged database if its rows can still be read."""
    try:
        database.rewrite(folder)
    except ArchiveError as error:
        if error.code not in ("database_missing", "archive_damaged"):
            raise
