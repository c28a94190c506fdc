"""One table from a sheet's photos and all that people said about them.

A correction is tied to a row of the reading that the person was looking at. To show the sheet by another reading, the
two are lined up by their content, and the correction goes to the row that is the same, unless it was written in since.
Nothing is moved for good, so the outcome does not depend on the order of events.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sheetreader.archive.records import TYPED, History, Key, Place
from sheetreader.matching import cell_changes
from sheetreader.matching.alignment import Glance, Pair, RowGlance, TableGlance, align, likeness_of
from sheetreader.model.address import Address, CellAddress, NameAddress, RowAddress, SeenAddress, parse_address
from sheetreader.model.reading import COLUMNS, Ink, Reading, Row
from sheetreader.storage.records import Entry

NOTHING = Ink((("", 1.0),))
UNSEEN = Ink((("", 1.0),), hidden=True)
LEAST_OVERLAP = 6.0  # log-odds; two photos that share less lend each other no rows
_ABOUT_THE_PLAYERS = ("unknown_habit",)  # doubts that stay accepted on another photo


@dataclass(frozen=True)
class Composed:
    reading: Reading  # the machine's, uncorrected, with the rows that were added or borrowed
    entries: dict[str, Entry]  # the corrections in force, by their addresses in that reading
    places: tuple[Place, ...]  # of each row


@dataclass
class _Row:
    place: Place
    seen: Row | None  # None for a row that no photo shows
    said: dict[Address, Entry] = field(default_factory=dict)  # by addresses in row 1

    def hear(self, address: Address, entry: Entry) -> None:
        if address not in self.said or self.said[address].id < entry.id:
            self.said[address] = entry

    @property
    def vouched(self) -> bool:
        """Whether a person has made sure that the row is on the paper."""
        typed = any(isinstance(address, CellAddress) and entry.value for address, entry in self.said.items())
        kind = self.said.get(RowAddress(1, "kind"))
        return self.place.line < 0 or (typed and not (kind and kind.value == "ignore"))

    def line(self, blurred: bool) -> RowGlance:
        cells = []
        for column in COLUMNS:
            if entry := self.said.get(CellAddress(1, column)):
                cells.append(Glance(cell_changes.value_of(entry.value), sure=True))
            else:
                cell = cell_changes.glance(self.seen.ink(column)) if self.seen else Glance(None)
                cells.append(Glance(cell.value or None) if blurred else cell)
        return RowGlance(tuple(cells), added=self.place.line < 0)


def empty_row(number: int) -> Row:
    return Row(number, tuple(NOTHING for _ in COLUMNS))


def _in_row(address: Address, row: int) -> Address:
    return replace(address, row=row) if isinstance(address, CellAddress | RowAddress | NameAddress) else address


def _rows_of(number: int, reading: Reading, entries: Sequence[Entry]) -> list[_Row]:
    """A reading's rows with those that were added to it, and with what was said of each."""
    rows = [_Row(Place(number, row.number), None if reading.model == TYPED else row) for row in reading.rows]
    for entry in entries:
        lines = [0, *(row.place.line for row in rows)]
        if entry.key == Key.INSERT:
            at = lines.index(entry.line) if entry.line is not None and entry.line in lines else len(rows)
            rows.insert(at, _Row(Place(number, -entry.id), None))
        elif entry.line and entry.line in lines and (address := parse_address(entry.key)):
            rows[lines.index(entry.line) - 1].hear(_in_row(address, 1), entry)
    return rows


def _table(rows: Sequence[_Row], reading: Reading) -> TableGlance:
    return TableGlance([row.line("blurred" in reading.troubles) for row in rows], "top_unseen" in reading.troubles)


def table_of(reading: Reading) -> TableGlance:
    return _table(_rows_of(0, reading, ()), reading)


def _lent(pairs: Sequence[Pair], theirs: TableGlance, mine: TableGlance, shown: Reading) -> set[int]:
    """The written rows of another photo that the shown one lacks: beyond its edge, or in a fold."""
    scores = {
        at: likeness_of(theirs.lines[i], mine.lines[j])
        for at, (i, j) in enumerate(pairs)
        if i is not None and j is not None
    }
    if sum(max(score, 0) for score in scores.values()) < LEAST_OVERLAP:
        return set()
    first = 0 if "top_unseen" in shown.troubles else min(scores)
    last = len(pairs) if "bottom_unseen" in shown.troubles else max(scores) + 1
    return {
        i
        for i, j in pairs[first:last]
        if i is not None and theirs.lines[i].written and (j is None or _is_unseen(mine.lines[j]))
    }


def _is_unseen(line: RowGlance) -> bool:
    return not line.added and all(cell.value is None for cell in line.cells)


def _joined(
    mine: list[_Row], shown: Reading, theirs: list[_Row], other: Reading, lends: bool, same_photo: bool
) -> list[_Row]:
    """The shown rows, with what was said of another reading's, and with those of its rows that belong here too."""
    their_table, my_table = _table(theirs, other), _table(mine, shown)
    pairs = align(their_table, my_table)
    lent = _lent(pairs, their_table, my_table, shown) if lends and shown.model != TYPED else set()
    can_overrule = not same_photo and "blurred" not in shown.troubles
    rows: list[_Row] = []
    for i, j in pairs:
        if i is not None and j is not None:
            kept, gone = (theirs[i], mine[j]) if i in lent else (mine[j], theirs[i])
            for address, entry in gone.said.items():
                if not (
                    can_overrule and kept.seen and cell_changes.rewritten(address, entry.value, gone.seen, kept.seen)
                ):
                    kept.hear(address, entry)
            rows.append(kept)
        elif j is not None:
            rows.append(mine[j])
        elif i is not None and (i in lent or theirs[i].vouched):
            rows.append(theirs[i])
    return rows


def _margins_filled(reading: Reading, other: Reading) -> Reading:
    """What this photo does not show of the names, the day, the house rules and Razem, from another."""
    names = tuple(
        mine if mine.text or not theirs.text else replace(theirs, quad=mine.quad)
        for mine, theirs in zip(reading.names, other.names, strict=True)
    )
    box_unseen = not (reading.box or reading.box_quad)
    box = {rule: value for rule, value in other.box.items() if box_unseen or rule in reading.box_unread} | reading.box
    unread = other.box_unread if box_unseen and other.box else reading.box_unread
    cut_off = "bottom_unseen" in reading.troubles and not reading.razem
    return replace(
        reading,
        names=names,
        day=reading.day if reading.day.text or not other.day.text else replace(other.day, quad=reading.day.quad),
        box=box,
        box_unread=tuple(rule for rule in unread if rule not in box),
        razem=tuple(replace(ink, quad=()) for ink in other.razem) if cut_off else reading.razem,
    )


def _holds_here(entry: Entry, address: Address, history: History, readings: Mapping[int, Reading], shown: int) -> bool:
    """Of an entry about no row."""
    if entry.reading is None or entry.reading == shown:
        return True
    if isinstance(address, SeenAddress):
        return address.trouble in _ABOUT_THE_PLAYERS
    then, now = readings.get(entry.reading), readings[shown]
    if not isinstance(address, CellAddress) or not then or not now.razem or "blurred" in now.troubles:
        return True
    if now.model == TYPED or history.photo_of(entry.reading) == history.photo_of(shown):
        return True
    side = address.column.player
    seen = then.razem[side] if then.razem and then.model != TYPED else None
    return not cell_changes.cell_rewritten(entry.value, seen, now.razem[side])


def about_no_row(history: History) -> list[tuple[Address, Entry]]:
    """The weakest first. What came with the import of a sheet that joined this one only fills gaps."""
    found = [(parse_address(entry.key), entry) for entry in history.entries if entry.line is None]
    found.sort(key=lambda each: each[1].origin == "person" or each[1].sheet == history.id)
    return [(address, entry) for address, entry in found if address]


def compose(history: History, readings: Mapping[int, Reading], shown: int, borrows: bool) -> Composed:
    """`readings` are those of the paper that are not damaged."""
    reading = base = readings[shown]
    entries_of = {number: [entry for entry in history.entries if entry.reading == number] for number in readings}
    lenders = {history.reading_of(photo) for photo in history.photos if borrows and shown not in photo.readings}
    rows = _rows_of(shown, base, entries_of[shown])
    for number in sorted(readings.keys() - {shown}, reverse=True):
        other = readings[number]
        lends = number in lenders and other.model != TYPED and "blurred" not in other.troubles
        if lends or any(entry.line is not None for entry in entries_of[number]):
            same_photo = history.photo_of(number) == history.photo_of(shown)
            rows = _joined(rows, base, _rows_of(number, other, entries_of[number]), other, lends, same_photo)
        if lends:
            reading = _margins_filled(reading, other)
    entries = {
        entry.key: entry
        for address, entry in about_no_row(history)
        if _holds_here(entry, address, history, readings, shown)
    }
    if not reading.razem and any(isinstance(parse_address(address), CellAddress) for address in entries):
        reading = replace(reading, razem=(UNSEEN, UNSEEN))
    made = []
    for number, row in enumerate(rows, 1):
        entries |= {str(_in_row(address, number)): entry for address, entry in row.said.items()}
        seen = row.seen or empty_row(number)
        made.append(replace(seen if row.place.reading == shown else cell_changes.without_place(seen), number=number))
    return Composed(replace(reading, rows=tuple(made)), entries, tuple(row.place for row in rows))
