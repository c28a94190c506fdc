"""The small types that sheets and findings share. Pairs are (left player, right player)."""

from typing import Literal

Score = tuple[int, int]
Totals = tuple[tuple[int, ...], tuple[int, ...]]  # each player's numbers in Razem, or in a row of totals
Players = tuple[str | None, str | None]
RowKind = Literal["deal", "total", "continued", "ignore", "players"]
