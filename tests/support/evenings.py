"""Made-up photos of one paper sheet at several moments, for the tests of the archive."""

from dataclasses import replace
from functools import cache

from sheetreader.league.standings import standings
from tests.support.helpers import ink, reading
from training.pages import evening

ROWS = 14
PKT = (2, 5)  # places in a row


@cache
def _open_deals(seed):
    """Those that nobody closed, and that somebody won."""
    rows = [row[:6] for row in evening(seed, 2 * ROWS + 10).rows if "Z" not in row[6]]
    return [row for row in rows if any(row[place] not in ("", "0", "-") for place in PKT)]


def written(seed, deals=10, pkt_only=False):
    """Rightly played deals, as lists of six texts."""
    rows = _open_deals(seed)[:deals]
    return [[text if at in PKT or not pkt_only else "" for at, text in enumerate(row)] for row in rows]


def shot(rows, at=None, cut=(0, ROWS), fold=None, razem=("", ""), **more):
    """A photo of the rows on a sheet of ROWS, taken `at` some minute. It may be `cut`, or lose a row in a `fold`."""
    table = [*rows, *[[""] * 6] * (ROWS - len(rows))]
    seen = [row for number, row in list(enumerate(table, 1))[slice(*cut)] if number != fold]
    troubles = [name for name, lacks in (("top_unseen", cut[0] > 0), ("bottom_unseen", cut[1] < ROWS)) if lacks]
    more["troubles"] = (*troubles, *more.get("troubles", ()))
    taken_at = None if at is None else f"2026-03-14T19:{at:02}:00"
    return reading(seen, razem if cut[1] == ROWS else (), taken_at=taken_at, **more)


def with_cell(rows, row, place, text):
    """`row` counts from 1. `text` may be texts with their probabilities."""
    changed = [list(each) for each in rows]
    changed[row - 1][place] = text
    return changed


def winner_of(rows, row):
    """The place of the pkt in a row."""
    return next(place for place in PKT if rows[row - 1][place] not in ("", "0", "-"))


def with_mistake(rows, row):
    place = winner_of(rows, row)
    return with_cell(rows, row, place, "3" if rows[row - 1][place] == "1" else "1")


def with_hidden_row(photo, row):
    unseen = replace(ink(""), hidden=True)
    rows = [replace(each, cells=(unseen,) * 6, missing=True) if each.number == row else each for each in photo.rows]
    return replace(photo, rows=tuple(rows))


def address(row, place):
    return f"{row}.{('oczka', 'meld', 'pkt')[place % 3]}.{place // 3 + 1}"


def texts(stored):
    """The written rows of a stored sheet."""
    return [[cell.text for cell in deal.cells] for deal in stored.sheet.deals]


def counted(archive):
    """How many sheets and how many deals the standings count."""
    table = standings(archive.sheets())
    return table.sheets, sum(player.figures["deals"] for player in table.players) // 2
