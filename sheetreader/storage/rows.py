"""All the rows that an archive keeps, as plain values, and how two such sets compare."""

import json
from typing import Any

from sheetreader.storage.schema import KEPT

Values = tuple[Any, ...]  # of a row's columns in KEPT; the first is its id
StoredRows = dict[tuple[str, int], Values]  # by table and id

# A row never changes, with two exceptions: these are marked as undone in their last column, once and for all,
_UNDOABLE = ("entries", "statements")
# and these follow an upload's progress in all but their first two columns.
_QUEUE = ("uploads", "upload_pages")


def of_table(rows: StoredRows, table: str) -> list[dict[str, Any]]:
    """Each by its columns' names, the oldest first."""
    found = sorted(values for (name, _), values in rows.items() if name == table)
    return [dict(zip(KEPT[table], values, strict=True)) for values in found]


def files_in(rows: StoredRows) -> set[str]:
    """The names of the photos' files."""
    return {photo["photo"] for photo in of_table(rows, "shots") if photo["photo"]}


def _is_same_row(table: str, one: Values, other: Values) -> bool:
    """Whether the two are one row, perhaps at different times."""
    lasting = slice(2) if table in _QUEUE else slice(-1) if table in _UNDOABLE else slice(None)
    return one[lasting] == other[lasting]


def _is_legible(table: str, values: Values) -> bool:
    try:
        return table != "readings" or isinstance(json.loads(values[-1]), dict)
    except ValueError:
        return False


def adds_to(one: StoredRows, other: StoredRows) -> bool:
    """Whether anything would be lost if `other` took the place of `one`."""
    for (table, number), values in one.items():
        known = other.get((table, number))
        if known is None or (not _is_same_row(table, values, known) and _is_legible(table, values)):
            return True
        if table in _UNDOABLE and values[-1] and not known[-1]:
            return True
    return False


def filled_up(trusted: StoredRows, spare: StoredRows) -> StoredRows:
    """The `trusted` rows, with those that they lack, and those that `spare` has in a later state."""
    rows = spare | trusted
    for (table, number), values in spare.items():
        found = rows[table, number]
        is_later = table in _QUEUE or (table in _UNDOABLE and values[-1])
        if found != values and ((is_later and _is_same_row(table, found, values)) or not _is_legible(table, found)):
            rows[table, number] = values
    return rows


def connected(rows: StoredRows) -> StoredRows:
    """Without what hangs on a lost row, as that would attach itself to the next row that gets the lost one's id."""
    photos = {photo["id"]: photo for photo in of_table(rows, "shots")}
    readings = {each["id"]: each["shot"] for each in of_table(rows, "readings") if each["shot"] in photos}
    entries = {
        each["id"]: each for each in of_table(rows, "entries") if each["reading"] is None or each["reading"] in readings
    }
    wanted = {"shots": set(readings.values()), "readings": readings.keys(), "entries": entries.keys()}
    kept = {key: values for key, values in rows.items() if key[0] not in wanted or key[1] in wanted[key[0]]}
    return kept | {("sheets", each["sheet"]): (each["sheet"],) for each in (*photos.values(), *entries.values())}
