"""The printed deal numbers, which tell when a row is missing, as in a fold of the paper."""

import itertools
from collections.abc import Sequence

from sheetreader.form.table.deal_table import DealTable, box
from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import Patch, cut
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import NUMBER_ALPHABET
from sheetreader.vision.warp import Image, Span

SURE_NUMBER = 0.7
MOST_SKIPPED = 3  # rows in one place
WITNESSES = 3  # rows that must agree on each side of a jump; at the table's ends, all that there are


def _printed(recognisers: Recognisers, gray: Image, table: DealTable, rows: Sequence[Span]) -> list[int | None]:
    end = table.numbers[0]
    patches = Patch.all_of(table.warp, [box((max(table.left, end - 2.5 * table.pitch), end), row) for row in rows])
    numbers: list[int | None] = []
    for output in recognisers.numbers.run([cut(gray, patch) for patch in patches]):
        text, p = max(ctc.search(output.frames[0], NUMBER_ALPHABET, 2).items(), key=lambda item: item[1])
        digits = text.strip(", ")
        numbers.append(int(digits) if digits.isdigit() and p > SURE_NUMBER else None)
    return numbers


def jumps(numbers: Sequence[int | None]) -> tuple[int, ...]:
    """The numbers that are skipped, where the rows on both sides say so. None is a number that was not read."""
    offsets = [(row, number - row) for row, number in enumerate(numbers, 1) if number is not None]
    skipped: list[int] = []
    for offset, group in itertools.groupby(offsets, key=lambda each: each[1]):
        rows = [row for row, _ in group]
        witnessed = len(rows) >= WITNESSES or (len(rows) >= 2 and rows[-1] == len(numbers))
        if witnessed and 0 < offset - len(skipped) <= MOST_SKIPPED:
            skipped += range(rows[0] + len(skipped), rows[0] + offset)
        elif witnessed and offset < len(skipped):  # the numbers start again, or are no deal numbers
            return ()
    return tuple(skipped)


def numbering(recognisers: Recognisers, gray: Image, table: DealTable) -> tuple[bool, tuple[int, ...]]:
    """Whether the numbers vouch that no row is missing, and else those that they skip."""
    count = len(table.rows)
    last = _printed(recognisers, gray, table, table.rows[-WITNESSES:])
    if sum(number == row for row, number in enumerate(last, count - WITNESSES + 1)) >= 2:
        return True, ()
    if not any(last) or table.header is None:
        return False, ()
    return False, jumps(_printed(recognisers, gray, table, table.rows))
