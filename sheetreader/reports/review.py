"""One queue over all sheets, of what can change the standings or a finding; and the doubts that cannot."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sheetreader.archive.derive import checked
from sheetreader.archive.records import StoredSheet, Summary
from sheetreader.league.links import Link, Links
from sheetreader.model.address import CellAddress, NameAddress
from sheetreader.model.notation import parse
from sheetreader.model.sheet import Players, Sheet
from sheetreader.reports.questions import WITHOUT_A_GUESS
from sheetreader.rules import corrections

DUPLICATE = "duplicate"  # in place of an address: is it the same paper as another sheet?


@dataclass(frozen=True)
class DoubtfulCell:
    sheet: int
    address: str
    text: str | None  # None where there is no reading to agree with


def _sides_to_name(pair: Players) -> list[int]:
    """Nobody gets the games of a side without a name, and one player cannot be on both."""
    missing = [side for side, name in enumerate(pair) if name is None]
    return missing or ([1] if pair[0] == pair[1] else [])


def count(sheets: Iterable[Summary]) -> int:
    """How many questions wait."""

    def of_sheet(sheet: Summary) -> int:
        names = sum(len(_sides_to_name(pair)) for pair in sheet.pairs) if sheet.games else 0
        return 1 if sheet.duplicate_of else sheet.questions + names

    return sum(map(of_sheet, sheets))


def addresses(stored: StoredSheet) -> list[str]:
    """Of a sheet's questions, in the order of asking."""
    if stored.duplicate_of:
        return [DUPLICATE]
    sheet = stored.sheet
    rows_of_names: dict[Players, int | None] = {sheet.players: None} if sheet.games else {}
    for takeover in sheet.takeovers:
        if any(game.players == takeover.players for game in (*sheet.games, *sheet.games_by_rules)):
            rows_of_names.setdefault(takeover.players, takeover.row)
    names = [str(NameAddress(side, row)) for pair, row in rows_of_names.items() for side in _sides_to_name(pair)]
    return list(dict.fromkeys([*(doubt.cell for doubt in sheet.questions if doubt.cell), *names]))


def doubtful_cells(stored: StoredSheet) -> Iterator[DoubtfulCell]:
    """Those that can change nothing but their own number."""
    for doubt in stored.sheet.minor_doubts:
        if isinstance(doubt.address, CellAddress) and (cell := stored.sheet.cells.get(str(doubt.address))):
            is_read = doubt.kind not in WITHOUT_A_GUESS and parse(cell.text) is not None
            yield DoubtfulCell(stored.id, cell.address, cell.text if is_read else None)


def _troubles(sheet: Sheet) -> int:
    return len(sheet.mistakes) + len(sheet.questions)


def likely_continued(stored: StoredSheet, links: Links, is_full: bool) -> Link | None:
    """The unfinished game that this sheet may take up, if that is worth asking.

    It is when the sheet agrees better with that start. If it agrees just as well, there must be a reason to have
    changed sheets in the middle of a game: the evening is the same, or the earlier one `is_full` and no Razem tells.
    """
    if (link := links.suggested) is None:
        return None
    said = stored.said | {"start": f"{link.score[0]} {link.score[1]}"}
    carried = checked(corrections.corrected(stored.reading, said), corrections.settings_of(said))
    gain = _troubles(stored.sheet) - _troubles(carried)
    same_evening = stored.date is not None and stored.date == link.sheet.date
    has_a_reason = same_evening or (is_full and not any(cell.parts for cell in stored.sheet.razem))
    return link if gain > 0 or (gain == 0 and has_a_reason) else None
