"""Games that go on from one sheet to another."""

import json
from sqlite3 import Connection

from sheetreader.model.sheet import Score
from sheetreader.season.players import person


def carried_over(db: Connection, earlier: str, players: list[str | None]) -> Score:
    """The unfinished game of the sheet that this one continues; the players may have swapped sides."""
    row = db.execute("SELECT summary FROM derived WHERE sheet = ?", [earlier]).fetchone()
    before = json.loads(row["summary"]) if row else {}
    left, right = before.get("unfinished") or (0, 0)
    theirs = [person(db, name) for name in before.get("players", (None, None))]
    swapped = any(name and name == other for name, other in zip(players, theirs[::-1], strict=True))
    return (right, left) if swapped else (left, right)
