"""The columns of the deal table. Headings give their roles and anchor them; rules, shading and writing bound them."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sheetreader.form.headings import Heading
from sheetreader.model.reading import ROLES, Column, Role
from sheetreader.vision.profiles import Line
from sheetreader.vision.warp import Box, Floats, Span

# Lengths are in pitches of the rows.
SAME_PLACE = 0.7  # of one heading over both players, which a hand may write anywhere in its cell
SAME_RULE = 0.3  # of one rule in both players' columns
PADDING = 0.15  # between a rule and a heading that is set against it
OUTER_REACH = 4.0  # from the outer headings to the rules beside them
SIGNIFICANT = 0.5  # of the strongest line between two headings
DOUBLE_RULE = 0.3
MOST_RULES = 13
MOST_MISFIT = 3.5  # of columns that are told by their widths alone

Block = tuple[Heading, ...]  # one player's three headings, from left to right
Columns = dict[Column, Span]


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

    def nearest(self, x: float) -> Line | None:
        near = [line for line in self.lines if abs(line.at - x) < SAME_RULE * self.pitch]
        return max(near, key=lambda line: line.strength / (3 + abs(line.at - x)), default=None)


def _seen_edge(evidence: Evidence, start: float, end: float, shift: float) -> float | None:
    """The first line from `start` towards `end` that counts. One that the other player has too counts for more."""
    between = [line for line in evidence.lines if min(start, end) <= line.at <= max(start, end)]
    weights = {}
    for line in between:
        twin = evidence.nearest(line.at + shift)
        weights[line.at] = min(line.strength, twin.strength) + 0.3 * line.strength if twin else 0.3 * line.strength
    counting = [at for at, weight in weights.items() if weight >= SIGNIFICANT * max(weights.values())]
    return min(counting, key=lambda at: abs(at - start), default=None)


def _implied_edges(block: Block, shift: float, seen: Sequence[float | None], evidence: Evidence) -> Floats:
    """A block's four edges, if its headings are centred, or set left or right: whichever fits what is seen."""
    padding = PADDING * evidence.pitch
    middles = [heading.middle for heading in block]
    starts = [heading.span[0] - padding for heading in block]
    ends = [heading.span[1] + padding for heading in block]
    ways = [[*starts, starts[0] + shift], [ends[-1] - shift, *ends]]
    anchors = [(0, middles[0] - middles[1] + middles[2] - shift / 2)]
    for index, x in [*anchors, *((index, x) for index, x in enumerate(seen) if x is not None)]:
        centred = [x] * 4
        for after in range(index + 1, 4):
            centred[after] = 2 * middles[after - 1] - centred[after - 1]
        for before in range(index - 1, -1, -1):
            centred[before] = 2 * middles[before] - centred[before + 1]
        ways.append(centred)

    def misfit(edges: list[float]) -> float:
        strays = sum(min(abs(x - at) / evidence.pitch, 1) for x, at in zip(edges, seen, strict=True) if at is not None)
        cuts = sum(not a - 2 < h.span[0] < h.span[1] < b + 2 for h, a, b in zip(block, edges, edges[1:], strict=False))
        return strays + cuts + 2 * sum(evidence.ink_at(x) + evidence.ink_at(x + shift) for x in edges)

    return np.array(min(reversed(ways), key=misfit))


def _clear_of_ink(x: float, evidence: Evidence) -> float:
    """An edge that is not printed lies where the least writing crosses it."""
    moves = np.linspace(-1, 1, 21)
    return x + 0.3 * evidence.pitch * float(
        min(moves, key=lambda move: evidence.ink_at(x + 0.3 * evidence.pitch * move) + 0.08 * abs(move))
    )


def columns_under(blocks: tuple[Block, Block], evidence: Evidence) -> Columns:
    shift = float(np.median([b.middle - a.middle for a, b in zip(*blocks, strict=True)]))
    spans = [heading.span for block in blocks for heading in block]
    ends_before = [max(spans[2][1] - shift, spans[0][0] - OUTER_REACH * evidence.pitch), *(end for _, end in spans)]
    starts_after = [*(start for start, _ in spans[1:]), spans[3][0] + shift]
    slack = 0.08 * evidence.pitch  # a heading's ends are known only to half a letter
    columns = {}
    for player, block in enumerate(blocks):
        twin = -shift if player else shift
        own = range(3 * player, 3 * player + 3)
        lefts = [_seen_edge(evidence, spans[i][0] + slack, ends_before[i] - slack, twin) for i in own]
        rights = [_seen_edge(evidence, spans[i][1] - slack, starts_after[i] + slack, twin) for i in own]
        implied = _implied_edges(block, shift, [*lefts, rights[-1]], evidence)
        for index, (heading, left, right) in enumerate(zip(block, lefts, rights, strict=True)):
            columns[Column(player, heading.role)] = (
                _clear_of_ink(implied[index], evidence) if left is None else left,
                _clear_of_ink(implied[index + 1], evidence) if right is None else right,
            )
    return columns


def _misfit(left: Floats, right: Floats, pitch: float) -> float:
    """How badly two runs of four rules pass for a wide column and two narrower ones, twice; 0 is perfect."""
    a, b = np.diff(left), np.diff(right)
    first, second, third = (a + b) / 2
    if min(second, third) < 0.7 * pitch or first < 2 * pitch or right[0] - left[3] > third:
        return np.inf
    unlike = np.abs(a - b) / (a + b + pitch)
    return float(25 * unlike.sum() + 8 * max(np.log(max(second, third) / first), 0))


def _strongest(lines: Sequence[Line], apart: float) -> Floats:
    """Where the strongest lines stand. A double rule, or one that a shaking hand doubled, is one."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.strength):
        if group := next((group for group in groups if abs(group[0].at - line.at) < apart), None):
            group.append(line)
        elif len(groups) < MOST_RULES and (len(groups) < 6 or line.strength > SIGNIFICANT * groups[5][0].strength):
            groups.append([line])
    return np.sort([np.average([line.at for line in g], weights=[line.strength**2 for line in g]) for g in groups])


def columns_by_width(evidence: Evidence, headings: Sequence[Heading]) -> Columns | None:
    """Where too few headings can be read: twice the same three ruled columns. A fold or a drawn line may add a rule."""
    inside = [line for line in evidence.lines if evidence.across[0] - 10 < line.at < evidence.across[1] + 10]
    xs = _strongest(inside, DOUBLE_RULE * evidence.pitch)
    fours = [list(run) for run in itertools.combinations(range(len(xs)), 4) if run[3] - run[0] <= 4]
    fits = []
    for first, second in itertools.product(fours, fours):
        if 0 <= second[0] - first[3] <= 1:
            unused = second[3] - first[0] - 6 + max(first[0] - 1, 0) + max(len(xs) - second[3] - 2, 0)
            fits.append((_misfit(xs[first], xs[second], evidence.pitch) + 0.8 * unused, first, second))
    misfit, first, second = min(fits, default=(np.inf, [], []))
    if misfit > MOST_MISFIT:
        return None
    spans = [list(itertools.pairwise(xs[edges].tolist())) for edges in (first, second)]
    widths = np.diff(xs[first])

    def agreement(order: tuple[Role, ...]) -> float:
        named = sum(
            a < h.middle < b and h.role == role
            for h in headings
            for own in spans
            for role, (a, b) in zip(order, own, strict=True)
        )
        narrow_pkt = widths[order.index("pkt")] < 0.9 * widths[order.index("meld")]
        return float(named + 0.4 * (order == ROLES) + 0.3 * narrow_pkt + 0.5 * (order[0] == "oczka"))

    order = max(itertools.permutations(ROLES), key=agreement)
    return {Column(player, role): span for player in (0, 1) for role, span in zip(order, spans[player], strict=True)}
