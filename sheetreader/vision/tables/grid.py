"""Ruled tables in a photo."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sheetreader.vision.tables import lines
from sheetreader.vision.tables.flat import in_photo, straightened
from sheetreader.vision.tables.lines import Rule
from sheetreader.vision.tables.perspective import FLAT_SIDE, Seed, crossing_seeds
from sheetreader.vision.tables.segments import connected
from sheetreader.vision.warp import Box, Floats, Image, Warp, bounds

REACH = 7  # flat pixels by which a rule may stop short of one that it meets
VIEW_MARGIN = 110
NARROWEST_CELL = 13
LONG_LEVEL, LONG_UPRIGHT = 250, 150  # flat pixels
CROSSING, IN_LINE = 3, 4  # flat pixels
EVEN = 0.55  # of a rule's own usual strength, down to which it counts as showing
FADED = 0.35  # of the strength of the rules beside it
LONG_SHARE = 0.55  # of the longest rule beside it
UNBROKEN = 0.95  # the least share of its length in which a short rule shows
END_SHARE = 0.2  # of a cell, by which such a rule may miss the one that it ends on
MOST_SEEDS = 8
MASK_SIDE = 1000
SEARCH_SIDES = (1100, 1800, 750)  # the usual one; then for a far or pale table, and for a blurred one


@dataclass(frozen=True)
class Table:
    """Rules in the flat frame of `warp`, each direction in order."""

    warp: Warp
    level: tuple[Rule, ...]
    upright: tuple[Rule, ...]

    @property
    def box(self) -> Box:
        return self.upright[0].at, self.level[0].at, self.upright[-1].at, self.level[-1].at

    def quarter_turned(self) -> "Table":
        level = tuple(replace(rule, at=-rule.at) for rule in reversed(self.upright))
        upright = tuple(replace(rule, start=-rule.end, end=-rule.start) for rule in self.level)
        return Table(self.warp.quarter_turned(), level, upright)

    def cells(self) -> Iterator[tuple[int, int, Box]]:
        """Row, column and box of each cell, row by row. A merged cell comes once."""
        rows = [(a.at + b.at) / 2 for a, b in zip(self.level, self.level[1:], strict=False) if b.at - a.at > 5]
        columns = [(a.at + b.at) / 2 for a, b in zip(self.upright, self.upright[1:], strict=False) if b.at - a.at > 5]
        found: dict[Box, tuple[float, float]] = {}
        for y in rows:
            for x in columns:
                sides, ends = _around(self.upright, x, y), _around(self.level, y, x)
                if sides and ends and min(sides[1] - sides[0], ends[1] - ends[0]) >= NARROWEST_CELL:
                    found.setdefault((sides[0], ends[0], sides[1], ends[1]), (y, x))
        rows, columns = (sorted({place[axis] for place in found.values()}) for axis in (0, 1))
        for box, (y, x) in found.items():
            yield rows.index(y), columns.index(x), box


def _around(rules: tuple[Rule, ...], at: float, along: float) -> tuple[float, float] | None:
    passing = [rule.at for rule in rules if rule.start < along < rule.end]
    before, after = [p for p in passing if p < at], [p for p in passing if p > at]
    return (before[-1], after[0]) if before and after else None


def _meetings(level: list[Rule], upright: list[Rule]) -> Floats:
    def spans(rules: list[Rule], others: list[Rule]) -> Floats:
        at = np.array([other.at for other in others])
        within = [(rule.start - REACH < at) & (at < rule.end + REACH) for rule in rules]
        return np.array(within, bool).reshape(len(rules), len(at))

    return np.asarray(spans(level, upright) & spans(upright, level).T, bool)


def _ruled(level: list[Rule], upright: list[Rule]) -> tuple[list[Rule], list[Rule]]:
    """Drop lone strokes of handwriting: a rule meets three others, or two and is long."""

    def meeting(rules: list[Rule], counts: Floats, long: float) -> list[Rule]:
        return [
            rule for rule, count in zip(rules, counts, strict=True) if count > 2 or (count == 2 and rule.length > long)
        ]

    for _ in range(3):
        meet = _meetings(level, upright)
        level, upright = meeting(level, meet.sum(1), LONG_LEVEL), meeting(upright, meet.sum(0), LONG_UPRIGHT)
    return level, upright


def _unbroken(rule: Rule, others: list[Rule], strength: Floats) -> float:
    """The share of a rule's length in which it shows, away from the rules that cross it."""
    row, along = round(rule.at), np.arange(int(rule.start), int(rule.end))
    shown = strength[max(row - 1, 0) : row + 2, along].max(0)
    clear = np.abs(along[:, None] - [other.at for other in others]).min(1) > CROSSING
    return float(np.mean(shown[clear] > EVEN * np.quantile(shown, 0.7))) if clear.any() else 1


def _printed(rules: list[Rule], others: list[Rule], strength: Floats) -> list[Rule]:
    """Drop digits and words that stand one under another. Their line is broken, and ends anywhere; a short printed
    rule is whole, and runs from one rule to another."""
    longest, usual = max(rule.length for rule in rules), np.median([rule.strength for rule in rules])
    crossing = np.unique([other.at for other in others])
    reach = min(REACH, END_SHARE * np.quantile(np.diff(crossing, prepend=-np.inf), 0.6, method="lower") + 1)

    def is_printed(rule: Rule) -> bool:
        if sum(other.length for other in rules if abs(other.at - rule.at) < IN_LINE) > LONG_SHARE * longest:
            return True
        bounded = all(np.abs(crossing - end).min() <= reach for end in (rule.start, rule.end))
        return bounded and rule.strength > FADED * usual and _unbroken(rule, others, strength) >= UNBROKEN

    return list(filter(is_printed, rules))


def _with_pale_rules(rules: list[Rule], others: list[Rule], strength: Floats) -> list[Rule]:
    """Add the rules that are too pale or too overwritten to follow, but show along most of the table's width."""
    start, end = int(np.median([r.start for r in rules])), int(np.median([r.end for r in rules]))
    top, bottom = int(np.median([r.start for r in others])), int(np.median([r.end for r in others]))
    if end - start < 200 or bottom - top < 20:
        return rules
    part = strength[max(top - 4, 0) : bottom + 5, start:end]
    part = cv2.resize(part, (part.shape[1] // 6, len(part)), interpolation=cv2.INTER_AREA)
    profile = np.quantile(cv2.dilate(part, np.ones((2, 1), np.uint8)), 0.25, axis=1).astype(np.float32)[:, None]
    floor = cv2.erode(profile, np.ones((13, 1), np.uint8))
    peaks = (profile >= cv2.dilate(profile, np.ones((13, 1), np.uint8))) & (profile > 2 * floor + lines.FAINTEST_RULE)
    for row in np.flatnonzero(peaks):
        at = max(top - 4, 0) + row - 0.5
        near = [rule for rule in rules if abs(rule.at - at) < 5 and rule.start < end and rule.end > start]
        if not any(rule.start < start + REACH and rule.end > end - REACH for rule in near):
            span = min([start, *(rule.start for rule in near)]), max([end, *(rule.end for rule in near)])
            rules = [rule for rule in rules if rule not in near] + [Rule(float(at), *span, float(profile[row, 0]))]
    return sorted(rules, key=lambda rule: rule.at)


def _with_open_sides(rules: list[Rule], others: list[Rule]) -> list[Rule]:
    """Close a table that has no border, or that leaves the photo, where most of the crossing rules end."""
    first, last = (float(np.median([getattr(rule, end) for rule in others])) for end in ("start", "end"))
    span = others[0].at, others[-1].at
    before = [Rule(first, *span, 0)] if first < rules[0].at - NARROWEST_CELL else []
    after = [Rule(last, *span, 0)] if last > rules[-1].at + NARROWEST_CELL else []
    return before + rules + after


def _tables_at(ruled: Image, warp: Warp, box: Box) -> list[Table]:
    flat = straightened(ruled, warp, box, VIEW_MARGIN)
    warp, box, view, inside = flat.warp, flat.box, flat.picture, in_photo(flat, ruled.shape)
    strengths = lines.response(view) * inside, lines.response(cv2.transpose(view)) * cv2.transpose(inside)
    found = [lines.find_rules(strength) for strength in strengths]
    all_level, all_upright = _ruled(*found)
    meet, count = _meetings(all_level, all_upright), len(all_level)
    links = np.block([[np.zeros((count, count), bool), meet], [meet.T, np.zeros((len(all_upright),) * 2, bool)]])
    tables = []
    for group in connected(links):
        level, upright = (
            [all_level[i] for i in group if i < count],
            [all_upright[i - count] for i in group if i >= count],
        )
        if level and upright:
            level, upright = _printed(level, upright, strengths[0]), _printed(upright, level, strengths[1])
        if min(len(level), len(upright)) < 3:
            continue
        level = _with_pale_rules(level, upright, strengths[0])
        upright = _with_pale_rules(upright, level, strengths[1])
        level, upright = _with_open_sides(level, upright), _with_open_sides(upright, level)
        tables.append(Table(warp, _moved(level, box[1], box[0]), _moved(upright, box[0], box[1])))
    return sorted(tables, key=lambda table: -len(table.level) * len(table.upright))


def _moved(rules: list[Rule], across: float, along: float) -> tuple[Rule, ...]:
    return tuple(Rule(rule.at + across, rule.start + along, rule.end + along, rule.strength) for rule in rules)


def _rule_points(table: Table) -> Floats:
    """Points along every rule, (rule, point, 2), in the photo."""
    level = [np.linspace((rule.start, rule.at), (rule.end, rule.at), 12) for rule in table.level]
    upright = [np.linspace((rule.at, rule.start), (rule.at, rule.end), 12) for rule in table.upright]
    return table.warp.to_photo(level + upright)


def _explained(points: Floats, tables: list[Table], shape: tuple[int, ...]) -> bool:
    """Whether a fair share of these points lie on known rules. Lying inside a table is not enough: a sheet may
    lie on a checked cloth."""
    shrink = MASK_SIDE / max(shape)
    mask = np.zeros((MASK_SIDE + 1, MASK_SIDE + 1), np.uint8)
    for table in tables:
        cv2.polylines(mask, list(np.rint(_rule_points(table) * shrink).astype(np.int32)), False, 1, 2)
    x, y = np.clip(np.rint(points.reshape(-1, 2) * shrink), 0, MASK_SIDE).astype(int).T
    return bool(mask[y, x].mean() > 0.45)


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def tables_of(ruled: Image, seed: Seed) -> list[Table]:
    """The tables at a seed. The seed may be a mere part of its table, so the view widens until the table fits."""
    warp, box = seed.warp, seed.box
    for _ in range(4):
        tables = [table for table in _tables_at(ruled, warp, box) if _overlap(table.box, box)]
        if not tables:
            break
        level, upright = (np.array([(r.start, r.end) for r in rules]) for rules in (tables[0].level, tables[0].upright))
        reach = np.array(
            [*np.quantile(level, (0.3, 0.7), axis=0).diagonal(), *np.quantile(upright, (0.3, 0.7), axis=0).diagonal()]
        )
        beyond = np.maximum((reach[[0, 2, 1, 3]] - box) * [-1, -1, 1, 1], 0)
        if beyond.max() < 0.6 * VIEW_MARGIN:
            break
        wider = box + np.where(beyond > 0.9 * VIEW_MARGIN, 2 * beyond, beyond) * [-1, -1, 1, 1]
        shrink = min(FLAT_SIDE / np.sqrt((wider[2:] - wider[:2]).prod()), 1)
        warp, box = Warp(warp.perspective @ np.diag([1 / shrink, 1 / shrink, 1])), bounds(wider * shrink)
    return tables


def find_tables(ruled: Image, least_crossings: int = 9, side: int = SEARCH_SIDES[0]) -> Iterator[Table]:
    """Every ruled table, the larger first."""
    found: list[Table] = []
    for seed in crossing_seeds(ruled, side)[:MOST_SEEDS]:
        if seed.weight >= least_crossings and not _explained(seed.points, found, ruled.shape):
            for table in tables_of(ruled, seed):
                if not _explained(_rule_points(table), found, ruled.shape):
                    found.append(table)
                    yield table
