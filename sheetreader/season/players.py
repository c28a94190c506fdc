"""Who is who among the names on the sheets."""

from sqlite3 import Connection

from sheetreader.model import names


def person(db: Connection, name: str | None) -> str | None:
    """The name under which the archive knows this spelling."""
    row = db.execute("SELECT name FROM players WHERE key = ?", [names.key(name)]).fetchone() if name else None
    return row["name"] if row else name
