"""Plain tables for the terminal."""

from collections.abc import Iterable, Sequence

from sheetreader.cli import common as c


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Laid out by hand: Rich needs seconds for thousands of rows."""
    lines = [list(headings), *(["" if value is None else str(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in [lines[0], ["-" * width for width in widths], *lines[1:]]:
        c.tell("  ".join(text.ljust(width) for text, width in zip(line, widths, strict=True)).rstrip())
