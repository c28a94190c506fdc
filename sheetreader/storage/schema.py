"""The database's tables, format by format."""

import sqlite3

from sheetreader.errors import ArchiveError

# What cannot be made again from the rest, with its columns. The journal holds every row of these tables.
KEPT = {
    "sheets": ("id",),
    "shots": ("id", "sheet", "photo", "page", "source", "added"),
    "readings": ("id", "shot", "corners", "reading"),
    "entries": ("id", "act", "deed", "origin", "made", "sheet", "reading", "line", "key", "value", "undone"),
    "statements": ("id", "act", "kind", "key", "value", "made", "undone"),
    "uploads": ("id", "token", "name", "received", "details"),
    "upload_pages": ("id", "upload", "state", "details"),
}
DERIVED = ("derived", "ledgers")  # a sheet's figures for lists, and its deals for exports

_FORMAT_1 = (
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
    "CREATE TABLE readings (shot INTEGER PRIMARY KEY REFERENCES shots, model TEXT NOT NULL, reading TEXT NOT NULL)",
    """CREATE TABLE corrections (
        id INTEGER PRIMARY KEY,
        sheet INTEGER NOT NULL REFERENCES sheets,
        address TEXT NOT NULL,
        text TEXT NOT NULL,
        made TEXT NOT NULL,
        origin TEXT NOT NULL CHECK (origin IN ('import', 'person')),
        undone INTEGER NOT NULL DEFAULT 0)""",
    "CREATE TABLE players (key TEXT PRIMARY KEY, spelling TEXT NOT NULL, name TEXT NOT NULL)",
    """CREATE TABLE derived (
        sheet INTEGER PRIMARY KEY REFERENCES sheets,
        checker TEXT NOT NULL,
        continues INTEGER,
        summary TEXT NOT NULL,
        fingerprint BLOB NOT NULL)""",
)

_TABLES_2 = (
    "CREATE TABLE sheets (id INTEGER PRIMARY KEY)",
    """CREATE TABLE shots (
        id INTEGER PRIMARY KEY,
        sheet INTEGER NOT NULL,
        photo TEXT,
        page INTEGER NOT NULL,
        source TEXT NOT NULL,
        added TEXT NOT NULL,
        UNIQUE (photo, page))""",
    "CREATE TABLE readings (id INTEGER PRIMARY KEY, shot INTEGER NOT NULL, corners TEXT, reading TEXT NOT NULL)",
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        act INTEGER NOT NULL,
        deed TEXT NOT NULL,
        origin TEXT NOT NULL,
        made TEXT NOT NULL,
        sheet INTEGER NOT NULL,
        reading INTEGER,
        line INTEGER,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE statements (
        id INTEGER PRIMARY KEY,
        act INTEGER NOT NULL,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        made TEXT NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE uploads (
        id INTEGER PRIMARY KEY,
        token TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        received TEXT NOT NULL,
        details TEXT NOT NULL)""",
    """CREATE TABLE upload_pages (
        id INTEGER PRIMARY KEY,
        upload INTEGER NOT NULL,
        state TEXT NOT NULL,
        details TEXT NOT NULL)""",
    """CREATE TABLE derived (
        sheet INTEGER PRIMARY KEY,
        checker TEXT NOT NULL,
        removed INTEGER,
        duplicate_of INTEGER,
        continues INTEGER,
        summary TEXT,
        fingerprint BLOB)""",
    "CREATE TABLE ledgers (sheet INTEGER PRIMARY KEY, ledger TEXT NOT NULL)",
    "CREATE TABLE journal (edition INTEGER NOT NULL, length INTEGER NOT NULL)",
    "INSERT INTO journal VALUES (0, 0)",
)

# Each sheet keeps the photo that showed it, alone, so that it counts as it did. Its corrections were about that photo.
_ROWS_2 = (
    "INSERT INTO sheets SELECT id FROM old_sheets",
    "INSERT INTO shots SELECT id, sheet, photo, page, source, added FROM old_shots",
    """INSERT INTO readings SELECT id, id, corners, coalesce(reading, '')
        FROM old_shots LEFT JOIN old_readings ON shot = id""",
    """INSERT INTO entries
        SELECT c.id, c.id, 'correct', origin, made, sheet,
            CASE WHEN address GLOB '[1-9]*' OR address GLOB 'razem.*' OR address GLOB 'seen.*' THEN shot END,
            CASE WHEN address GLOB '[1-9]*' THEN CAST(address AS INTEGER) END,
            address, text, undone
        FROM corrections AS c JOIN old_sheets AS s ON s.id = sheet""",
    """INSERT INTO entries (act, deed, origin, made, sheet, reading, key, value)
        SELECT 0, 'migrate', 'program', '', id, shot, 'shown', 'alone' FROM old_sheets""",
    """INSERT INTO entries (act, deed, origin, made, sheet, key, value)
        SELECT 0, 'migrate', 'program', '', id, 'removed', 'yes' FROM old_sheets WHERE removed""",
    """INSERT INTO entries (act, deed, origin, made, sheet, key, value)
        SELECT 0, 'migrate', 'program', '', id, 'maybe', duplicate_of FROM old_sheets WHERE duplicate_of""",
    """INSERT INTO statements (act, kind, key, value, made)
        SELECT rowid, 'player', spelling, name, '' FROM players ORDER BY rowid""",
)

_FORMAT_2 = (
    "DROP TABLE derived",
    *(f"ALTER TABLE {table} RENAME TO old_{table}" for table in ("sheets", "shots", "readings")),
    *_TABLES_2,
    *_ROWS_2,
    *(f"DROP TABLE {table}" for table in ("corrections", "players", "old_readings", "old_shots", "old_sheets")),
    "CREATE INDEX shots_of_sheet ON shots (sheet)",
    "CREATE INDEX readings_of_shot ON readings (shot)",
    "CREATE INDEX entries_of_sheet ON entries (sheet)",
    "CREATE INDEX entries_of_reading ON entries (reading)",
    "CREATE INDEX entries_by_value ON entries (key, value)",
    "CREATE INDEX pages_of_upload ON upload_pages (upload)",
    "CREATE INDEX derived_by_continues ON derived (continues)",
)

_FORMAT_3 = (
    "DROP TABLE journal",
    "CREATE TABLE journal (id INTEGER PRIMARY KEY, head TEXT NOT NULL, length INTEGER NOT NULL)",
    "DELETE FROM derived",
    "ALTER TABLE derived ADD COLUMN checksum INTEGER",
)

# Step N leads from format N to N + 1. A released step never changes, and each format has a frozen archive in tests/.
MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
FORMAT = len(MIGRATIONS)


def format_of(db: sqlite3.Connection) -> int:
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise ArchiveError("archive_newer")
    return found


def migrate(db: sqlite3.Connection) -> int:
    """Returns the format that it had, which is 0 for a new database."""
    found = format_of(db)
    for step in MIGRATIONS[found:]:
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT}")
    return found
