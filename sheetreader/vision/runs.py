"""Stretches in a row of flags."""

import numpy as np

from sheetreader.vision.warp import Image


def runs(flags: Image, bridge: float = 0) -> list[tuple[int, int]]:
    """The start and end of each stretch of set flags, across gaps of up to `bridge`."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    found: list[tuple[int, int]] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        is_bridged = found and start - found[-1][1] <= bridge
        found.append((found.pop()[0] if is_bridged else start, end))
    return found
