"""Groups the headings that were read into the two players' blocks, and fills in those that were not."""

import itertools
from collections.abc import Sequence

import numpy as np

from sheetreader.form.table.headings import Heading
from sheetreader.model.reading import ROLES, Role
from sheetreader.vision.warp import Box

SAME_PLACE = 0.7  # pitches, of one heading over both players, which a hand may write anywhere in its cell

Block = tuple[Heading, ...]  # one player's three headings, from left to right


def _shifted(heading: Heading, by: float) -> Heading:
    return Heading(heading.role, (heading.span[0] + by, heading.span[1] + by))


def _completed(
    left: Sequence[Heading], right: Sequence[Heading], words: Sequence[Box], pitch: float
) -> tuple[Block, Block] | None:
    """Both players' headings, where one that was not read stands as it does for the other player."""
    ours, theirs = ({heading.role: heading for heading in block} for block in (left, right))
    shifts = [theirs[role].middle - ours[role].middle for role in ours.keys() & theirs.keys()]
    if len(ours) < len(left) or len(theirs) < len(right) or not shifts or np.ptp(shifts) > 2 * SAME_PLACE * pitch:
        return None
    shift = float(np.median(shifts))
    ours = {role: _shifted(heading, -shift) for role, heading in theirs.items()} | ours
    if len(ours) == 2 and len(shifts) == 2:
        ours |= _third(ours, shift, words, pitch)
    theirs = {role: _shifted(heading, shift) for role, heading in ours.items()} | theirs
    first, second = (tuple(sorted(block.values(), key=lambda heading: heading.span)) for block in (ours, theirs))
    in_line = (*first, *second)
    apart = all(a.middle + 0.5 * pitch < b.middle for a, b in itertools.pairwise(in_line))
    alike = [heading.role for heading in first] == [heading.role for heading in second]
    usual = first[0].role == "oczka" or len(left) + len(right) == 2 * len(ROLES)  # else a block may be cut amiss
    return (first, second) if len(first) == len(ROLES) and apart and alike and usual else None


def _third(known: dict[Role, Heading], shift: float, words: Sequence[Box], pitch: float) -> dict[Role, Heading]:
    """The heading that was read for neither player: the word that both have where that heading usually stands."""
    role = next(role for role in ROLES if role not in known)
    first, last = sorted(heading.span for heading in known.values())
    places = [(last[1] - shift, first[0]), (first[1], last[0]), (last[1], first[0] + shift)]
    for start, end in (places[ROLES.index(role)], *places[1:]):
        for left, _, right, _ in sorted(words, key=lambda word: word[0] - word[2]):
            again = any(abs(word[0] - left - shift) < SAME_PLACE * pitch for word in words)
            if start < left and right < end and again and right - left > 0.25 * pitch:
                return {role: Heading(role, (left, right))}
    return {}


def blocks_of(headings: Sequence[Heading], words: Sequence[Box], pitch: float) -> list[tuple[Block, Block]]:
    """The two players' headings in each table that this line runs through."""
    found, start = [], 0
    sizes = sorted(itertools.product((3, 2, 1), repeat=2), key=lambda size: -sum(size))
    while start < len(headings):
        for ours, theirs in sizes:
            middle, end = start + ours, start + ours + theirs
            if (
                end <= len(headings)
                and ours + theirs > 3
                and (both := _completed(headings[start:middle], headings[middle:end], words, pitch))
            ):
                found.append(both)
                start = end - 1
                break
        start += 1
    return found
