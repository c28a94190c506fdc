"""One sheet inside a transaction: its reading, its corrections, and what is derived from the two."""

import datetime
from dataclasses import dataclass, replace

from sheetreader import __version__
from sheetreader.archive import codec
from sheetreader.archive.store import Store
from sheetreader.errors import ArchiveError
from sheetreader.model.reading import Reading
from sheetreader.model.sheet import Sheet
from sheetreader.rules import corrections
from sheetreader.rules.check import check
from sheetreader.season import days, ledger, likeness, links, register, summary

LARGEST_ID = 2**62
CHECKER = f"{__version__}.2"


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
        return days.day_of(self.said, self.reading)

    @property
    def season(self) -> str | None:
        return self.said.get("season") or None


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")


def said_of(db: Store, sheet: int) -> dict[str, str]:
    rows = db.execute("SELECT address, text FROM corrections WHERE sheet = ? AND NOT undone ORDER BY id", [sheet])
    return {row["address"]: row["text"] for row in rows}


def say(db: Store, sheet: int, address: str, text: str, origin: str = "person") -> None:
    values = sheet, address, text, now(), origin
    db.execute("INSERT INTO corrections (sheet, address, text, made, origin) VALUES (?, ?, ?, ?, ?)", values)


def load(db: Store, sheet: int, removed_too: bool = False) -> Stored:
    query = """SELECT * FROM sheets JOIN shots ON shots.id = sheets.shot JOIN readings ON readings.shot = shots.id
               WHERE sheets.id = ?"""
    row = db.execute(query, [sheet]).fetchone() if 0 < sheet < LARGEST_ID else None
    if row is None or (row["removed"] and not removed_too):
        raise ArchiveError("no_sheet", {"id": sheet})
    reading, said = codec.loads(row["reading"]), said_of(db, sheet)
    seen, settings = corrections.corrected(reading, said), corrections.settings_of(said)
    if said.get("continues"):
        left, right = (given or name.text for given, name in zip(settings.players, seen.names, strict=True))
        settings = links.carried(db, settings, (left, right), int(said["continues"]))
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


def with_people(db: Store, stored: Stored) -> Stored:
    people = register.load(db)
    season = {"season": people.season(stored.season) or ""} if stored.season else {}
    return replace(stored, sheet=people.applied(stored.sheet), said=stored.said | season)


def record(db: Store, sheet: int, said: dict[str, str], origin: str = "person") -> None:
    for address, text in said.items():
        say(db, sheet, address, text, origin)


def derive(db: Store, sheet: int) -> None:
    """Check a sheet again, and the sheets that continue it."""
    waiting, done = [sheet], set()
    while waiting:
        stored = load(db, waiting.pop(), removed_too=True)
        done.add(stored.id)
        values = (
            stored.id,
            CHECKER,
            stored.said.get("continues") or None,
            summary.dumps(stored),
            likeness.fingerprint(stored.sheet),
        )
        db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?, ?)", values)
        db.execute("INSERT OR REPLACE INTO ledgers VALUES (?, ?)", [stored.id, ledger.dumps(stored)])
        register.meet(db, stored)
        later = db.execute("SELECT sheet FROM derived WHERE continues = ?", [stored.id])
        waiting += [row["sheet"] for row in later if row["sheet"] not in done]
