"""The columns of the deal table. Headings give their roles and anchor them; rules, shading and writing bound them."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sheetreader.form.table.blocks import Block
from sheetreader.model.reading import Column
from sheetreader.vision.tables.profiles import Line
from sheetreader.vision.warp import Box, Floats, Span

# Lengths are in pitches of the rows.
SAME_RULE = 0.3  # of one rule in both players' columns
PADDING = 0.15  # between a rule and a heading that is set against it
OUTER_REACH = 4.0  # from the outer headings to the rules beside them
BOXES_APART = 0.5  # at most, where each cell has a frame of its own
NUMBER_WIDTH = 0.7  # of a printed deal number
HALF_LETTER = 0.14  # by which the end of a heading may be misplaced
LONE_LINE = 0.5  # the weight of a line that only one player has
CROSSED = 0.08  # with writing on this share of its length, a line counts half
SIGNIFICANT = 0.6  # of the strongest line between two headings

Columns = dict[Column, Span]


@dataclass(frozen=True)
class Evidence:
    """What parts the columns, down the rows."""

    lines: Sequence[Line]
    across: Span  # of the rows
    pitch: float
    ink: Floats  # for each x from `origin`, the share of the rows with writing there
    origin: float

    def ink_at(self, x: float) -> float:
        return float(self.ink[int(np.clip(x - self.origin, 0, len(self.ink) - 1))])

    def crossing(self, line: Line) -> float:
        """The writing on both sides of a line. On it there may be pencil anyway, if it was drawn by hand."""
        return min(self.ink_at(line.at + side * PADDING * self.pitch) for side in (-1, 1))

    def nearest(self, x: float) -> Line | None:
        """The line that best passes for one at `x`."""
        near = [line for line in self.lines if abs(line.at - x) < SAME_RULE * self.pitch]
        return max(near, key=lambda line: line.strength / (3 + abs(line.at - x)), default=None)


def _seen_edge(evidence: Evidence, start: float, end: float, shift: float) -> float | None:
    """The first line that counts between two headings. One that the other player has too counts for more, and one
    that the players write across, such as a rule of the back, for less."""
    low, high = min(start, end) - HALF_LETTER * evidence.pitch, max(start, end) + HALF_LETTER * evidence.pitch
    weights = {}
    for line in (line for line in evidence.lines if low < line.at < high):
        twin = evidence.nearest(line.at + shift)
        strength = LONE_LINE * line.strength + (min(line.strength, twin.strength) if twin else 0)
        crossing = max(evidence.crossing(each) for each in (line, twin) if each)
        weights[line.at] = strength / (1 + (crossing / CROSSED) ** 2)
    counting = [at for at, weight in weights.items() if weight >= SIGNIFICANT * max(weights.values())]
    if np.isfinite(shift):  # within one player's columns, two lines are the walls of neighbouring boxes or nothing
        heaviest = max(weights, key=weights.__getitem__, default=0)
        counting = [at for at in counting if abs(at - heaviest) < BOXES_APART * evidence.pitch]
    return min(counting, key=lambda at: abs(at - start), default=None)


def _centred(block: Block, index: int, x: float) -> list[float]:
    """The edges that put each heading in the middle of its column, given one of them."""
    edges = [x] * (len(block) + 1)
    for after in range(index + 1, len(edges)):
        edges[after] = 2 * block[after - 1].middle - edges[after - 1]
    for before in range(index - 1, -1, -1):
        edges[before] = 2 * block[before].middle - edges[before + 1]
    return edges


def _implied_edges(block: Block, shift: float, seen: Sequence[float | None], evidence: Evidence) -> list[float]:
    """The left player's four edges, if headings are centred, or set left or right: whichever fits what is seen."""
    starts = [heading.span[0] - PADDING * evidence.pitch for heading in block]
    ends = [heading.span[1] + PADDING * evidence.pitch for heading in block]
    ways = [_centred(block, index, x) for index, x in enumerate(seen) if x is not None]
    ways.append(_centred(block, 0, block[0].middle - block[1].middle + block[2].middle - shift / 2))
    ways += [[*starts, starts[0] + shift], [ends[-1] - shift, *ends]]

    def misfit(edges: list[float]) -> float:
        strays = [abs(x - at) / evidence.pitch for x, at in zip(edges, seen, strict=True) if at is not None]
        cut = [h for h, a, b in zip(block, edges, edges[1:], strict=False) if h.span[0] < a - 3 or h.span[1] > b + 3]
        crossing = sum(evidence.ink_at(x) + evidence.ink_at(x + shift) for x in edges)
        return sum(min(stray, 1) for stray in strays) + len(cut) + 2 * crossing

    return min(ways, key=misfit)


def _clear_of_ink(x: float, evidence: Evidence) -> float:
    """An edge that is not printed lies where the least writing crosses it."""
    moves = np.linspace(-SAME_RULE, SAME_RULE, 21)
    return x + evidence.pitch * float(
        min(moves, key=lambda by: evidence.ink_at(x + by * evidence.pitch) + 0.3 * abs(by))
    )


def _outer_edge(evidence: Evidence, heading: float, neighbour: float, twin: float, ruled: bool) -> float:
    """Where the other player's edge puts it, unless a rule says otherwise. In an open table a rule that is far from
    there is the frame, with the deal numbers before it."""
    if line := evidence.nearest(twin):
        return line.at
    seen = _seen_edge(evidence, heading, neighbour, np.inf) if ruled else None
    return twin if seen is None else seen


def columns_under(blocks: tuple[Block, Block], evidence: Evidence, words: Sequence[Box]) -> Columns:
    """`words` are the boxes of all the words in the header."""
    shift = float(np.median([b.middle - a.middle for a, b in zip(*blocks, strict=True)]))
    spans = [heading.span for block in blocks for heading in block]
    twins = [shift, shift, np.inf, -shift, -shift]  # of the five gaps between the headings
    gaps = [(a[1], b[0], twin) for (a, b), twin in zip(itertools.pairwise(spans), twins, strict=True)]
    for index, (a, b) in enumerate(itertools.pairwise(spans)):
        if a[1] > b[0] + PADDING * evidence.pitch:  # one was read with its neighbour as one word
            gaps[index] = sum(a) / 2, sum(b) / 2, twins[index]
        elif _seen_edge(evidence, *gaps[index]) is None:  # crowded headings may have been parted at the wrong letter
            gaps[index] = 0.7 * a[1] + 0.3 * a[0], 0.7 * b[0] + 0.3 * b[1], twins[index]
    ends = [_seen_edge(evidence, start, end, twin) for start, end, twin in gaps]
    starts = [_seen_edge(evidence, end, start, twin) for start, end, twin in gaps]
    implied = _implied_edges(blocks[0], shift, [None if starts[2] is None else starts[2] - shift, *ends[:3]], evidence)
    unseen = [*implied[1:3], (implied[3] + implied[0] + shift) / 2, *(x + shift for x in implied[1:3])]

    def filled(edges: list[float | None]) -> list[float]:
        return [_clear_of_ink(x, evidence) if seen is None else seen for seen, x in zip(edges, unseen, strict=True)]

    lefts, rights, reach = filled(starts), filled(ends), OUTER_REACH * evidence.pitch
    before = max([spans[0][0] - reach, *(word[2] for word in words if word[2] < spans[0][0] - 3)])
    after = min([spans[-1][1] + reach, *(word[0] for word in words if word[0] > spans[-1][1] + 3)])
    ruled = None not in ends
    if ruled:  # rules tell it better than headings, which a hand may write anywhere
        shift = (rights[3] - rights[0] + rights[4] - rights[1]) / 2
    first = lefts[2] - shift
    if first < before < first + NUMBER_WIDTH * evidence.pitch:  # the heading of the deal numbers reaches past it
        first = before + PADDING * evidence.pitch
    lefts.insert(0, _outer_edge(evidence, spans[0][0], before, first, ruled))
    rights.append(_outer_edge(evidence, spans[-1][1], after, rights[2] + shift, ruled))
    columns = [Column(player, heading.role) for player, block in enumerate(blocks) for heading in block]
    return dict(zip(columns, zip(lefts, rights, strict=True), strict=True))
