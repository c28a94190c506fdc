"""One table from a sheet's photos and all that people said about them.

A correction is tied to a row of the reading that the person was looking at. To show the sheet by another reading, the
two are lined up by their content, and the correction goes to the row that is the same, unless it was written in since.
Nothing is moved for good, so the outcome does not depend on the order of events.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sheetreader.archive.records import TYPED, History, Key, Place, Preference
from sheetreader.matching import cell_changes
from sheetreader.matching.alignment import Glance, Pair, RowGlance, TableGlance, align, likeness_of
from sheetreader.model.address import Address, CellAddress, NameAddress, RowAddress, SeenAddress, parse_address
from sheetreader.model.reading import COLUMNS, Ink, Reading, Row
from sheetreader.storage.records import Entry

NOTHING = Ink((("", 1.0),))
UNSEEN = Ink((("", 1.0),), hidden=True)
LEAST_OVERLAP = 6.0  # log-odds; two photos that share less lend each other no rows
_NOT_ABOUT_THE_PHOTO = ("unknown_habit", "removed_elsewhere")  # doubts that stay accepted on another photo


@dataclass(frozen=True)
class Composed:
    reading: Reading  # the machine's, uncorrected, with the rows that were added or borrowed
    places: tuple[Place, ...]  # of each row
    stacks: dict[str, list[Entry]]  # all that was said at each address of that reading, the weakest first
    entries: dict[str, Entry]  # of those, the ones in force
    rivals: dict[str, tuple[str, ...]]  # as in StoredSheet


@dataclass
class _Row:
    place: Place
    seen: Row | None  # None for a row that no photo shows
    stacks: dict[Address, list[Entry]] = field(default_factory=dict)  # by addresses in row 1, the oldest first
    contradicted: dict[int, str] = field(default_factory=dict)  # what the photo shows instead, by entries' ids

    def hear(self, address: Address, *entries: Entry) -> None:
        self.stacks[address] = sorted((*self.stacks.get(address, ()), *entries), key=lambda entry: entry.id)

    @property
    def said(self) -> dict[Address, Entry]:
        return {address: stack[-1] for address, stack in self.stacks.items()}

    @property
    def vouched(self) -> bool:
        """Whether a person has made sure that the row is on the paper."""
        typed = any(isinstance(address, CellAddress) and entry.value for address, entry in self.said.items())
        kind = self.said.get(RowAddress(1, "kind"))
        return self.place.line < 0 or (typed and not (kind and kind.value == "ignore"))

    def line(self, blurred: bool) -> RowGlance:
        cells, said = [], self.said
        for column in COLUMNS:
            if entry := said.get(CellAddress(1, column)):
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


def _pass_on(gone: _Row, kept: _Row, can_overrule: bool) -> None:
    """What was said of a row on one photo, to the same row on another, unless it was written in since."""
    for address, entry in gone.said.items():
        if can_overrule and kept.seen:
            if cell_changes.rewritten(address, entry.value, gone.seen, kept.seen):
                continue
            if isinstance(address, CellAddress):
                then, now = gone.seen.ink(address.column) if gone.seen else None, kept.seen.ink(address.column)
                if cell_changes.contradicts_typed(entry.value, then, now):
                    kept.contradicted[entry.id] = now.text
        kept.hear(address, *gone.stacks[address])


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
            _pass_on(gone, kept, can_overrule)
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


def _razem_then_and_now(
    entry: Entry, history: History, readings: Mapping[int, Reading], shown: int
) -> tuple[Ink | None, Ink] | None:
    """The cell of Razem that an entry is about, on its own photo and on the shown one, if that is another."""
    address, then, now = parse_address(entry.key), readings.get(entry.reading or 0), readings[shown]
    if not (entry.reading and isinstance(address, CellAddress) and then and now.razem):
        return None
    if "blurred" in now.troubles or now.model == TYPED or history.photo_of(entry.reading) == history.photo_of(shown):
        return None
    side = address.column.player
    return then.razem[side] if then.razem and then.model != TYPED else None, now.razem[side]


def _is_of_another_photo(entry: Entry, shown: int) -> bool:
    """Whether it accepts a doubt that the shown photo need not raise."""
    address = parse_address(entry.key)
    is_doubt = isinstance(address, SeenAddress) and address.trouble not in _NOT_ABOUT_THE_PHOTO
    return is_doubt and entry.reading not in (None, shown)


def _about_no_row(history: History) -> list[Entry]:
    """The weakest first. What came with the import of a sheet that became part of this one only fills gaps."""
    found = [entry for entry in history.entries if entry.line is None and parse_address(entry.key)]
    return sorted(found, key=lambda entry: entry.origin == "person" or entry.sheet == history.id)


def in_force(stack: Sequence[Entry], preferences: Sequence[Preference]) -> list[Entry]:
    """The entry that counts at one address, then those that dispute it. It is the last, unless a join ruled on that."""
    by_id = {entry.id: entry for entry in stack}
    here = [each for each in preferences if each.kept in by_id and each.other in by_id]
    on_top = [each for each in here if stack[-1].id in (each.kept, each.other)]
    if not on_top:
        return [stack[-1]]
    kept = by_id[on_top[-1].kept]
    disputes = [each for each in here if each.disputed and kept.id in (each.kept, each.other)]
    others = [by_id[number] for each in disputes for number in (each.kept, each.other)]
    return [kept, *(entry for entry in others if entry.value != kept.value)]


def _composed(
    history: History,
    reading: Reading,
    places: tuple[Place, ...],
    stacks: dict[str, list[Entry]],
    contradicted: Mapping[int, str],
) -> Composed:
    entries, rivals = {}, {}
    for address, stack in stacks.items():
        entries[address], *others = in_force(stack, history.preferences)
        texts = [entry.value for entry in others]
        texts += [contradicted[stack[-1].id]] if stack[-1].id in contradicted else []
        if texts:
            rivals[address] = tuple(dict.fromkeys(texts))
    return Composed(reading, places, stacks, entries, rivals)


def without_photos(history: History, reading: Reading) -> Composed:
    """For a sheet whose readings cannot be used: only what was said of it as a whole."""
    stacks: dict[str, list[Entry]] = {}
    for entry in _about_no_row(history):
        if entry.reading is None:
            stacks.setdefault(entry.key, []).append(entry)
    return _composed(history, reading, (), stacks, {})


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
    stacks: dict[str, list[Entry]] = {}
    contradicted = {number: text for row in rows for number, text in row.contradicted.items()}
    for entry in _about_no_row(history):
        inks = _razem_then_and_now(entry, history, readings, shown)
        if inks and cell_changes.contradicts_typed(entry.value, *inks):
            contradicted[entry.id] = inks[1].text
        if not (_is_of_another_photo(entry, shown) or (inks and cell_changes.cell_rewritten(entry.value, *inks))):
            stacks.setdefault(entry.key, []).append(entry)
    if not reading.razem and any(isinstance(parse_address(address), CellAddress) for address in stacks):
        reading = replace(reading, razem=(UNSEEN, UNSEEN))
    made = []
    for number, row in enumerate(rows, 1):
        stacks |= {str(_in_row(address, number)): stack for address, stack in row.stacks.items()}
        seen = row.seen or empty_row(number)
        made.append(replace(seen if row.place.reading == shown else cell_changes.without_place(seen), number=number))
    places = tuple(row.place for row in rows)
    return _composed(history, replace(reading, rows=tuple(made)), places, stacks, contradicted)
