"""Everything that can be asked of the database inside one transaction."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple


@dataclass(frozen=True)
class Statement:
    """Something said about the whole archive, such as a player's new name. Its meaning is the caller's business."""

    act: int  # what was said in one go shares this number, and is undone together
    kind: str
    key: str
    value: str
    made: str  # in UTC, in ISO spelling


class Listed(NamedTuple):
    """A sheet as lists need it."""

    id: int
    removed: bool
    duplicate_of: int | None  # the sheet that it may be a copy of, while nobody has said
    continues: int | None
    summary: str


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")


class Store:
    def __init__(self, db: Connection) -> None:
        self.db, self.execute, self.executemany = db, db.execute, db.executemany

    def statements(self, *kinds: str) -> list[Statement]:
        """Those in force, oldest first: of these kinds, or all."""
        query = "SELECT act, kind, key, value, made FROM statements WHERE NOT undone ORDER BY id"
        return [Statement(*row) for row in self.db.execute(query) if not kinds or row["kind"] in kinds]

    def state(self, *said: tuple[str, str, str]) -> int:
        """Record (kind, key, value)s as one act, and return its number."""
        act: int = self.db.execute("SELECT coalesce(max(act), 0) + 1 FROM statements").fetchone()[0]
        query = "INSERT INTO statements (act, kind, key, value, made) VALUES (?, ?, ?, ?, ?)"
        self.db.executemany(query, [(act, *each, now()) for each in said])
        return act

    def retract(self, act: int) -> None:
        """Undo an act of `state`. Doing so twice changes nothing."""
        self.db.execute("UPDATE statements SET undone = 1 WHERE act = ?", [act])

    def listed(self, only: Iterable[int] | None = None) -> list[Listed]:
        """Every sheet by its number, removed ones too; or `only` these."""
        query = "SELECT id, removed, duplicate_of, continues, summary FROM sheets JOIN derived ON sheet = id"
        if only is None:
            rows = self.db.execute(f"{query} ORDER BY id").fetchall()
        else:
            rows = [row for sheet in only for row in self.db.execute(f"{query} WHERE id = ?", [sheet])]
        return [Listed(row[0], bool(row[1]), *row[2:]) for row in rows]

    def ledgers(self) -> dict[int, str]:
        """Each sheet's deals as exports need them, by the sheet's number."""
        return {row["sheet"]: row["ledger"] for row in self.db.execute("SELECT sheet, ledger FROM ledgers")}
