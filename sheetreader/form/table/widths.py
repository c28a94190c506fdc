"""The columns of a ruled table whose headings cannot be read, told by their widths."""

import itertools
from collections.abc import Sequence

import numpy as np

from sheetreader.form.table.columns import Columns, Evidence
from sheetreader.form.table.headings import Heading
from sheetreader.model.reading import ROLES, Column, Role
from sheetreader.vision.tables.profiles import Line
from sheetreader.vision.warp import Floats

# Lengths are in pitches of the rows.
NARROWEST = 0.7  # of the columns
NARROWEST_OCZKA = 2.2
DOUBLE_RULE = 0.3
WIDER = 1.25  # oczka against the narrowest column, where no heading tells them apart
FAINT_RULE = 0.5  # of the strength of the sixth strongest
MOST_RULES = 13
MOST_MISFIT = 3.5  # of columns that are told by their widths alone


def _misfit(left: Floats, right: Floats, pitch: float) -> float:
    """How badly two runs of four rules pass for a wide column and two narrower ones, twice; 0 is perfect."""
    a, b = np.diff(left), np.diff(right)
    first, second, third = (a + b) / 2
    if min(second, third) < NARROWEST * pitch or right[0] - left[3] > third:
        return np.inf
    unlike = np.abs(a - b) / (a + b + pitch)
    return float(25 * unlike.sum() + 8 * max(np.log(max(second, third) / first), 0))


def _strongest(lines: Sequence[Line], apart: float) -> Floats:
    """Where the strongest lines stand. A double rule, or one that a shaking hand doubled, is one."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.strength):
        if group := next((group for group in groups if abs(group[0].at - line.at) < apart), None):
            group.append(line)
        elif len(groups) < MOST_RULES and (len(groups) < 6 or line.strength > FAINT_RULE * groups[5][0].strength):
            groups.append([line])
    return np.sort([np.average([line.at for line in g], weights=[line.strength**2 for line in g]) for g in groups])


def columns_by_width(evidence: Evidence, headings: Sequence[Heading]) -> Columns | None:
    """Where too few headings can be read: twice the same three ruled columns. A fold or a drawn line may add a rule."""
    open_sides = [x for x in evidence.across if evidence.nearest(x) is None]
    xs = np.sort([*open_sides, *_strongest(evidence.lines, DOUBLE_RULE * evidence.pitch)])
    fours = [list(run) for run in itertools.combinations(range(len(xs)), 4) if run[3] - run[0] <= 4]
    fits = []
    for first, second in itertools.product(fours, fours):
        if 0 <= second[0] - first[3] <= 1 and second[3] - first[0] <= 7 + (second[0] > first[3]):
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

    telling = widths[0] > WIDER * min(widths[1:]) and widths[0] > NARROWEST_OCZKA * evidence.pitch
    if not telling and len(headings) < 2:
        return None
    order = max(itertools.permutations(ROLES), key=agreement)
    return {Column(player, role): span for player in (0, 1) for role, span in zip(order, spans[player], strict=True)}
