"""One sheet inside a transaction: its reading, its corrections, and what is derived from the two."""

import datetime
import json
from dataclasses import dataclass, replace
from sqlite3 import Connection

from sheetreader import __version__
from sheetreader.archive import codec
from sheetreader.errors import ArchiveError
from sheetreader.model import names
from sheetreader.model.reading import Reading
from sheetreader.model.sheet import Sheet
from sheetreader.rules import corrections
from sheetreader.rules.check import check
from sheetreader.season import likeness, summary
from sheetreader.season.links import carried_over
from sheetreader.season.players import person

LARGEST_ID = 2**62


@dataclass(frozen=True)
class Stored:
    id: int
    sheet: Sheet
    reading: Reading  # the machine's, uncorrected
    said: dict[str, str]  # the corrections in force, by address
    photo: str
    page: int
    source: str
    removed: bool
    duplicate_of: int | None

    @property
    def date(self) -> str | None:
        return self.said.get("date") or None

    @property
    def season(self) -> str | None:
        return self.said.get("season") or None


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")


def said_of(db: Connection, sheet: int) -> dict[str, str]:
    rows = db.execute("SELECT address, text FROM corrections WHERE sheet = ? AND NOT undone ORDER BY id", [sheet])
    return {row["address"]: row["text"] for row in rows}


def say(db: Connection, sheet: int, address: str, text: str, origin: str = "person") -> None:
    values = sheet, address, text, now(), origin
    db.execute("INSERT INTO corrections (sheet, address, text, made, origin) VALUES (?, ?, ?, ?, ?)", values)


def load(db: Connection, sheet: int, removed_too: bool = False) -> Stored:
    query = """SELECT * FROM sheets JOIN shots ON shots.id = sheets.shot JOIN readings ON readings.shot = shots.id
               WHERE sheets.id = ?"""
    row = db.execute(query, [sheet]).fetchone() if 0 < sheet < LARGEST_ID else None
    if row is None or (row["removed"] and not removed_too):
        raise ArchiveError("no_sheet", {"id": sheet})
    reading, said = codec.loads(row["reading"]), said_of(db, sheet)
    seen, settings = corrections.corrected(reading, said), corrections.settings_of(said)
    if said.get("continues"):
        players = [person(db, given or name.text) for given, name in zip(settings.players, seen.names, strict=True)]
        settings = replace(settings, start=carried_over(db, said["continues"], players))
    checked = check(seen, settings)
    return Stored(
        sheet,
        checked,
        reading,
        said,
        row["photo"],
        row["page"],
        row["source"],
        bool(row["removed"]),
        row["duplicate_of"],
    )


def with_people(db: Connection, stored: Stored) -> Stored:
    left, right = (person(db, name) for name in stored.sheet.players)
    return replace(stored, sheet=replace(stored.sheet, players=(left, right)))


def derive(db: Connection, sheet: int) -> None:
    """Check a sheet again, and the sheets that continue it."""
    waiting, done = [sheet], set()
    while waiting:
        stored = load(db, waiting.pop(), removed_too=True)
        done.add(stored.id)
        games, figures = stored.sheet.games, summary.figures(stored.sheet, stored.said, stored.reading.taken)
        figures["unfinished"] = games[-1].pkt if games and games[-1].winner is None and not stored.removed else None
        values = (
            stored.id,
            __version__,
            stored.said.get("continues") or None,
            json.dumps(figures),
            likeness.fingerprint(stored.sheet),
        )
        db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?, ?)", values)
        db.executemany(
            "INSERT OR IGNORE INTO players VALUES (?, ?, ?)", [(names.key(n), n, n) for n in stored.sheet.players if n]
        )
        later = db.execute("SELECT sheet FROM derived WHERE continues = ?", [stored.id])
        waiting += [row["sheet"] for row in later if row["sheet"] not in done]
