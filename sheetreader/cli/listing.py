"""Plain tables for the terminal."""

from collections.abc import Iterable, Sequence

from sheetreader.model import names


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Laid out by hand: Rich needs seconds for thousands of rows."""
    lines = [list(headings), *(["" if value is None else str(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    padded = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    print("\n".join(map(names.printable, padded)), flush=True)
