"""Puts read photos into the archive so that each sheet counts once."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from sheetreader.archive import codec
from sheetreader.archive.originals import content_name
from sheetreader.archive.store import Store
from sheetreader.errors import ArchiveError, UnreadableError
from sheetreader.model import names
from sheetreader.model.reading import ROLES, Quad, Reading
from sheetreader.model.sheet import Sheet
from sheetreader.photo.pages import Page
from sheetreader.rules import corrections
from sheetreader.rules.check import check
from sheetreader.season import likeness, register, roster
from sheetreader.season import stored as records
from sheetreader.season.library import Archive
from sheetreader.season.stored import Stored
from sheetreader.system import batch

Result = Literal["added", "duplicate", "updated", "possible_duplicate", "unreadable"]


@dataclass(frozen=True)
class Outcome:
    result: Result
    id: int | None = None
    error: UnreadableError | None = None


@dataclass(frozen=True)
class Shot:
    """One page of one file, read."""

    photo: str  # its name in the archive
    page: int
    source: str
    reading: Reading
    corners: Quad | None = None


def _flaws(reading: Reading) -> int:
    hidden = sum(ink.hidden for row in reading.rows for ink in row.cells)
    return 10 * len(set(reading.troubles) - {"no_tesseract"}) + hidden


def _shows_more(new: Reading, old: Reading) -> bool:
    """More rows or more of Razem filled in, or the same without the old photo's flaws."""

    def filled(reading: Reading) -> tuple[int, int, int]:
        sheet = check(reading, corrections.settings_of({}))
        deals = [deal for deal in sheet.rows if any(cell.value for cell in deal.cells)]
        return len(deals), sum(any(deal.points) for deal in deals[-1:]), sum(len(cell.parts) for cell in sheet.razem)

    mine, theirs = filled(new), filled(old)
    if mine[0] != theirs[0] or _flaws(new) == _flaws(old):
        return mine > theirs and (mine[:2] > theirs[:2] or all(ink.guesses[0][1] > 0.9 for ink in old.razem))
    return _flaws(new) < _flaws(old)


def _texts(reading: Reading) -> dict[str, str]:
    cells = {
        f"{row.number}.{ROLES[i % 3]}.{i // 3 + 1}": ink.text for row in reading.rows for i, ink in enumerate(row.cells)
    }
    return cells | {f"razem.pkt.{side}": ink.text for side, ink in enumerate(reading.razem, 1)}


def _switch(db: Store, old: Stored, shot: int, reading: Reading) -> None:
    """Show a sheet by a newer photo. Corrections carry over, except where new writing has come since."""
    before, after, played = _texts(old.reading), _texts(reading), {deal.row for deal in old.sheet.deals}
    for address, text in old.said.items():
        rewritten = before.get(address) != after.get(address) and after.get(address, "") not in ("", text)
        open_end = address.startswith("razem") or corrections.row_of(address) not in played
        if address.startswith("seen.") or (rewritten and open_end):
            db.execute("UPDATE corrections SET undone = 1 WHERE sheet = ? AND address = ?", [old.id, address])
    for side, (was, name) in enumerate(zip(old.sheet.players, reading.names, strict=True), 1):
        if was and not name.text and f"name.{side}" not in old.said:
            records.say(db, old.id, f"name.{side}", was, "import")
    db.execute("UPDATE sheets SET shot = ? WHERE id = ?", [shot, old.id])


def _fill_in(db: Store, sheet: int, said: Mapping[str, str]) -> None:
    """What is said at an import never replaces what was said before."""
    known = records.said_of(db, sheet)
    for address, text in said.items():
        if address not in known:
            records.say(db, sheet, address, text, "import")


def _twin(db: Store, sheet: Sheet, reading: Reading, but: int = 0) -> tuple[Stored, bool] | None:
    query = """SELECT id, fingerprint FROM sheets JOIN derived ON sheet = id
               WHERE NOT removed AND id != ? ORDER BY duplicate_of IS NOT NULL, id"""
    rows = db.execute(query, [but]).fetchall()
    match = likeness.best_match(likeness.fingerprint(sheet), [row["fingerprint"] for row in rows], shifts=True)
    if match is None:
        return None
    other = records.load(db, rows[match.index]["id"])
    pairs = zip(reading.names, other.reading.names, strict=True)
    person = register.load(db).person
    strangers = all(a.text and b.text and person(a.text) != person(b.text) for a, b in pairs)
    return other, match.sure and not strangers


def _stored_before(db: Store, photo: str, page: int, said: Mapping[str, str]) -> Outcome | None:
    query = "SELECT sheet, removed FROM shots JOIN sheets ON sheets.id = sheet WHERE photo = ? AND page = ?"
    if not (row := db.execute(query, [photo, page]).fetchone()):
        return None
    sheet, result = row["sheet"], Outcome("duplicate", row["sheet"])
    if row["removed"]:
        stored = records.load(db, sheet, removed_too=True)
        twin = _twin(db, stored.sheet, stored.reading, but=sheet)
        db.execute("UPDATE sheets SET removed = 0, duplicate_of = ? WHERE id = ?", [twin and twin[0].id, sheet])
        db.executemany("UPDATE corrections SET undone = 1 WHERE sheet = ? AND address = ?", [(sheet, a) for a in said])
        result = Outcome("possible_duplicate" if twin else "added", sheet)
    if row["removed"] or said.keys() - records.said_of(db, sheet).keys():
        _fill_in(db, sheet, said)
        records.derive(db, sheet)
    return result


def store(db: Store, shot: Shot, said: Mapping[str, str]) -> Outcome:
    """Record a shot whose photo is in the archive already."""
    if before := _stored_before(db, shot.photo, shot.page, said):
        return before
    twin, same = _twin(db, check(shot.reading, corrections.settings_of(said)), shot.reading) or (None, False)
    result: Result = "duplicate" if same else "possible_duplicate" if twin else "added"
    sheet = (
        twin.id
        if twin and same
        else db.execute("INSERT INTO sheets (duplicate_of) VALUES (?)", [twin and twin.id]).lastrowid
    )
    values = (
        sheet,
        shot.photo,
        shot.page,
        names.printable(shot.source),
        records.now(),
        shot.corners and json.dumps(shot.corners),
    )
    number = db.execute("INSERT INTO shots VALUES (NULL, ?, ?, ?, ?, ?, ?)", values).lastrowid
    assert sheet and number
    db.execute("INSERT INTO readings VALUES (?, ?, ?)", [number, shot.reading.model, codec.dumps(shot.reading)])
    if not (twin and same):
        db.execute("UPDATE sheets SET shot = ? WHERE id = ?", [number, sheet])
    elif _shows_more(shot.reading, twin.reading):
        _switch(db, twin, number, shot.reading)
        result = "updated"
    _fill_in(db, sheet, said)
    records.derive(db, sheet)
    return Outcome(result, sheet)


def settle(archive: Archive, sheet: int, same: bool) -> int:
    """Answer whether a possible duplicate is one. Returns the sheet that remains."""
    with archive.transaction(write=True) as db:
        copy = records.load(db, sheet)
        if copy.duplicate_of is None:
            raise ArchiveError("not_in_question", {"id": sheet})
        db.execute("UPDATE sheets SET duplicate_of = NULL WHERE id = ?", [sheet])
        if not same:
            return sheet
        first = records.load(db, copy.duplicate_of)
        keep, drop = (copy, first) if _shows_more(copy.reading, first.reading) else (first, copy)
        aligned = "top_unseen" not in copy.reading.troubles + first.reading.troubles
        said = {
            a: t
            for a, t in drop.said.items()
            if not a.startswith(("seen.", "razem.", "continues")) and (aligned or not corrections.row_of(a))
        }
        _fill_in(db, keep.id, said)
        db.execute("UPDATE sheets SET removed = 1, duplicate_of = ? WHERE id = ?", [keep.id, drop.id])
        db.execute("UPDATE sheets SET duplicate_of = ? WHERE duplicate_of = ?", [keep.id, drop.id])
        db.execute(
            "UPDATE corrections SET text = ? WHERE address = 'continues' AND text = ?", [str(keep.id), str(drop.id)]
        )
        for row in db.execute(
            "SELECT sheet FROM derived WHERE continues = ? OR sheet IN (?, ?)", [drop.id, drop.id, keep.id]
        ).fetchall():
            records.derive(db, row["sheet"])
        return keep.id


def read_shot(place: tuple[Page, Quad | None], known: Sequence[str]) -> Reading:
    from sheetreader.reader import read_page

    return read_page(place[0], known, place[1])


def add(archive: Archive, path: Path, shot: Shot, said: Mapping[str, str]) -> Outcome:
    """The photo is safe on disk before the database names it."""
    try:
        archive.originals.keep(path, shot.photo)
    except UnreadableError as error:
        return Outcome("unreadable", error=error)
    with archive.transaction(write=True) as db:
        return store(db, shot, said)


def add_known(archive: Archive, page: Page, photo: str, said: Mapping[str, str]) -> Outcome | None:
    """The outcome for a page whose bytes are stored already; it need not be read."""
    with archive.transaction(write=True) as db:
        outcome = _stored_before(db, photo, page.number, said)
    if outcome:
        archive.originals.keep(page.path, photo)  # mends an archive that was copied without its photos
    return outcome


def import_pages(
    archive: Archive,
    pages: Sequence[tuple[Page, Mapping[str, str]]],
    known: Sequence[str] = (),
    jobs: int | None = None,
) -> Iterator[Outcome]:
    """Read and store pages, each with what the user says of it. Every outcome is committed before it is given."""
    photos = {path: batch.attempt(content_name, path) for path in dict.fromkeys(page.path for page, _ in pages)}
    with archive.transaction() as db:
        seen = {(row["photo"], row["page"]) for row in db.execute("SELECT photo, page FROM shots")}
    fresh = [isinstance(photos[p.path], str) and (photos[p.path], p.number) not in seen for p, _ in pages]
    places = [(page, None) for (page, _), new in zip(pages, fresh, strict=True) if new]
    readings = batch.run(partial(read_shot, known=[*roster.known(archive), *known]), places, jobs)
    for (page, said), new in zip(pages, fresh, strict=True):
        photo = photos[page.path]
        reading = next(readings) if new else None
        if isinstance(photo, UnreadableError):
            yield Outcome("unreadable", error=photo)
        elif isinstance(reading, UnreadableError):
            yield Outcome("unreadable", error=reading)
        elif reading:
            yield add(archive, page.path, Shot(photo, page.number, page.path.name, reading), said)
        else:
            yield add_known(archive, page, photo, said) or Outcome("duplicate")


def reread(archive: Archive, sheets: Sequence[int], jobs: int | None = None) -> Iterator[UnreadableError | None]:
    """Read stored photos again. Corrections stay; so does the old reading, if the new one has other rows."""
    query = "SELECT shots.* FROM sheets JOIN shots ON shots.id = shot WHERE sheets.id = ?"
    with archive.transaction() as db:
        rows = [db.execute(query, [records.load(db, sheet).id]).fetchone() for sheet in sheets]
    places = [
        (Page(archive.originals.path(r["photo"]), r["page"]), r["corners"] and codec.quad(json.loads(r["corners"])))
        for r in rows
    ]
    for row, reading in zip(
        rows, batch.run(partial(read_shot, known=roster.known(archive)), places, jobs), strict=True
    ):
        if isinstance(reading, UnreadableError):
            yield reading
            continue
        with archive.transaction(write=True) as db:
            old = records.load(db, row["sheet"], removed_too=True)
            shifted = len(old.reading.rows) != len(reading.rows) and any(map(corrections.row_of, old.said))
            if "no_tesseract" in reading.troubles:  # the box was read where Tesseract was at hand
                troubles = tuple(t for t in reading.troubles if t != "no_tesseract" or t in old.reading.troubles)
                reading = replace(reading, box=old.reading.box, box_unread=old.reading.box_unread, troubles=troubles)
            if not shifted:
                db.execute(
                    "UPDATE readings SET model = ?, reading = ? WHERE shot = ?",
                    [reading.model, codec.dumps(reading), row["id"]],
                )
                records.derive(db, row["sheet"])
        yield UnreadableError("rows_moved") if shifted else None
