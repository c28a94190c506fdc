"""What a person changes on one sheet. Each call is one act, which one undo takes back."""

from collections.abc import Mapping

from sheetreader.archive import decisions, histories, spellings
from sheetreader.archive.derive import CONTINUES, load, refused_claim
from sheetreader.archive.entries import Act
from sheetreader.archive.records import TYPED, Key, Place, StoredSheet
from sheetreader.errors import ArchiveError, InputError
from sheetreader.model.address import Address, NameAddress, SeenAddress, SheetAddress
from sheetreader.rules import corrections
from sheetreader.storage.store import Store

MOST_ROWS = 60
_TROUBLES = ("top_unseen", "bottom_unseen", "notes_unseen", "blurred", "unknown_habit")  # accepted even where not asked


def last_row(stored: StoredSheet) -> int:
    """The highest row that can be typed into. Below a table that is cut off or typed in, rows are added as needed."""
    open_ended = "bottom_unseen" in stored.reading.troubles or stored.reading.model == TYPED
    return max(MOST_ROWS if open_ended else min(len(stored.places) + 1, MOST_ROWS), len(stored.places))


def fits(stored: StoredSheet, address: Address) -> bool:
    """Whether the sheet has such a place."""
    if isinstance(address, SeenAddress):
        asked = [finding.cell for finding in (*stored.sheet.findings, *stored.sheet.gaps)]
        return address.trouble in _TROUBLES or str(address) in asked or str(address) in stored.said
    return (corrections.row_of(address) or 0) <= last_row(stored)


def _editable(store: Store, sheet: int) -> StoredSheet:
    stored = load(store, sheet)
    if stored.damaged:
        raise ArchiveError("damaged_reading", {"id": stored.id})
    return stored


def _insert(act: Act, stored: StoredSheet, above: Place) -> Place:
    return Place(above.reading, -act.add(stored.id, Key.INSERT, "", *above).id)


def _is_said_already(stored: StoredSheet, address: str, text: str) -> bool:
    """And there is no question that it would answer."""
    entry = stored.entries.get(address)
    is_asked = address in stored.rivals or any(finding.cell == address for finding in stored.sheet.questions)
    return entry is not None and entry.origin == "person" and stored.said[address] == text and not is_asked


def _earlier_sheet(store: Store, stored: StoredSheet, text: str) -> str:
    earlier = histories.root(store, int(text))
    if earlier == stored.id:
        raise InputError("circular")
    return str(earlier)


def _refuse_misfit(store: Store, sheet: int) -> None:
    if misfit := refused_claim(store, load(store, sheet)):
        raise (ArchiveError if misfit.code == "no_sheet" else InputError)(*misfit)


def correct(store: Store, sheet: int, said: Mapping[str, str]) -> None:
    """Saying again what was said changes nothing."""
    typed = dict(corrections.normalised(*each) for each in said.items())
    whole_sheet_only = all(isinstance(corrections.typed_address(address), SheetAddress) for address in typed)
    stored = load(store, sheet) if whole_sheet_only else _editable(store, sheet)
    act, places = Act(store, "correct"), stored.places
    for text_of_address, text in typed.items():
        address = corrections.typed_address(text_of_address)
        if not fits(stored, address):
            raise InputError("bad_address", {"address": text_of_address})
        if text_of_address == CONTINUES and text:
            text = _earlier_sheet(store, stored, text)
        while len(places) < (corrections.row_of(address) or 0):
            places = (*places, _insert(act, stored, places[-1] if places else Place(stored.shown, 0)))
        if _is_said_already(stored, text_of_address, text):
            continue
        entry = act.say(stored.history, places, text_of_address, text)
        spellings.named(store, stored, text_of_address, entry)
        if decisions.is_decision(text_of_address):
            subject = decisions.subject(stored.sheet, text_of_address)
            act.add(stored.id, Key.ABOUT, subject, entry.reading, origin="program")
    if typed.get(CONTINUES):
        _refuse_misfit(store, stored.id)


def add_row(store: Store, sheet: int, at: int | None = None) -> int:
    """Add an empty row at the end, or so that it becomes row `at`. Returns its number."""
    stored = _editable(store, sheet)
    rows = len(stored.places)
    at = rows + 1 if at is None else at
    if not 0 < at <= rows + 1:
        raise InputError("bad_row", {"row": at, "last": rows + 1})
    if rows >= MOST_ROWS:
        raise InputError("too_many_rows", {"limit": MOST_ROWS})
    act = Act(store, "insert")
    _insert(act, stored, stored.places[at - 2] if at > 1 else Place(stored.shown, 0))
    return at


def swap_players(store: Store, sheet: int) -> None:
    """Put each name over the other's columns. One that waits to be confirmed goes as it is spelt."""
    stored = _editable(store, sheet)
    act = Act(store, "swap")
    for side, other in ((0, 1), (1, 0)):
        act.add(stored.id, str(NameAddress(side)), stored.sheet.players[other] or stored.sheet.spellings[other] or "")
