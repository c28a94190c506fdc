"""Reads and checks photographed score sheets of the card game 66.

The names in `__all__` are the whole public API; the modules beneath are internal.
"""

from sheetreader.api import read_sheet, to_dict
from sheetreader.errors import ArgumentError, SheetReaderError, UnreadableError
from sheetreader.model.sheet import Cell, Deal, Finding, Game, HouseRules, Sheet

__version__ = "1.0.0"
__all__ = [
    "ArgumentError", "Cell", "Deal", "Finding", "Game", "HouseRules", "Sheet", "SheetReaderError", "UnreadableError",
    "read_sheet", "to_dict",
]  # fmt: skip
