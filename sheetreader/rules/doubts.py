"""From weighed readings to the ones that are shown, each either sure or doubtful."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sheetreader.model.reading import ROLES, Ink
from sheetreader.model.sheet import Cell, Finding
from sheetreader.rules.weighing import Weighed, World

SURE_CELL = 0.99  # docs/figures.md shows the trade-off
SURE_MISTAKE = 0.9
SURE_INK = 0.995  # of every cell that a mistake rests on, against a reading that would clear it
CLEAR_INK = 0.9  # such a reading is shown even when the rules would prefer another
NO_CHANCE = 0.1  # at worse odds than these the other is shown, as a doubt
CLOSE_INK = 0.25  # the rules may silently pick a reading with this share of the best one's ink


def choose(weighed: Weighed, inks: Sequence[Ink]) -> World:
    """The heaviest world among those that keep all clear ink, unless the rest of the sheet leaves it no chance."""

    def overrules(world: World) -> int:
        return sum(
            ink.guesses[0][1] >= CLEAR_INK and pick.text != ink.text
            for pick, ink in zip(world.picks, inks, strict=True)
        )

    least = NO_CHANCE * weighed.best.weight
    return max((w for w in weighed.worlds if w.weight >= least), key=lambda w: (-overrules(w), w.weight))


def cells_of(weighed: Weighed, shown: World, inks: Sequence[Ink], addresses: Sequence[str]) -> list[Cell]:
    cells = []
    for index, (pick, ink, address) in enumerate(zip(shown.picks, inks, addresses, strict=True)):
        value, weights, same_ink = pick.entry.value or 0, defaultdict[str, float](float), {}
        agreeing = 0.0
        for world in weighed.worlds:
            option = world.picks[index]
            weights[option.text] += world.weight
            if (option.entry.value or 0) == value:
                agreeing += world.weight
                same_ink[option.text] = option.ink
        total = sum(weights.values())
        confidence = 0.0 if ink.hidden else agreeing / (total + weighed.unlisted[index] * min(total * 20, 1))
        overruled = sum(same_ink.values()) < CLOSE_INK * ink.guesses[0][1]
        others = sorted(
            (text for text in weights if text != pick.text), key=lambda text: (text != ink.text, -weights[text])
        )
        doubtful = not ink.confirmed and (confidence < SURE_CELL or overruled)
        entry = pick.entry
        cells.append(
            Cell(
                address,
                pick.text,
                entry.value,
                entry.parts,
                entry.stated,
                confidence,
                doubtful,
                tuple(others[:3]),
                ink.quad,
                ink.confirmed,
            )
        )
    return cells


def _ink(world: World) -> float:
    return math.prod(pick.ink for pick in world.picks)


def is_sure(weighed: Weighed, shown: World) -> bool:
    """Whether the ink leaves no fair chance that the row is right, both by itself and weighed by the rules."""
    other = way_out(weighed, shown)
    if other and other.picks != shown.picks and _ink(other) > (1 - SURE_INK) * _ink(shown):
        return False
    return weighed.share(lambda world: world.wrong, 0.2 * sum(weighed.unlisted)) >= SURE_MISTAKE


def rests_on_a_doubt(weighed: Weighed, shown: World, cells: list[Cell]) -> bool:
    """Whether the answer to a question about one of these cells may well clear the mistake."""
    if other := way_out(weighed, shown):
        pairs = zip(with_sure_ink(cells, shown), other.picks, strict=True)
        changed = [(cell, pick) for cell, pick in pairs if pick.text != cell.text]
        if changed and all(cell.doubtful and pick.text in cell.alternatives[:1] for cell, pick in changed):
            return True
    # A list has too many readings to list them all, and any of them may add up.
    sums = [finding.details for finding in shown.findings if finding.kind == "sum_wrong"]
    return any(shown.picks[3 * each["player"] + ROLES.index(each["column"])].ink < CLEAR_INK for each in sums)


def with_sure_ink(cells: list[Cell], shown: World) -> list[Cell]:
    """Under a sure mistake, a cell is not doubted merely for its part in it."""
    return [
        replace(cell, doubtful=False) if pick.ink >= SURE_INK else cell
        for cell, pick in zip(cells, shown.picks, strict=True)
    ]


def way_out(weighed: Weighed, shown: World) -> World | None:
    """The likeliest other reading under which nothing is wrong."""
    right = [w for w in weighed.worlds if not w.wrong and (w.picks != shown.picks or w.deal != shown.deal)]
    best = max(right, key=lambda world: world.weight, default=None)
    return best if best and best.weight > 0.05 * sum(weighed.unlisted) else None


def with_suspects(cells: list[Cell], weighed: Weighed, other: World | None) -> list[Cell]:
    """Doubt the cells that `other` reads differently or, without it, the least legible one."""
    if other is None:
        worst = weighed.unlisted.index(max(weighed.unlisted))
        return [
            replace(cell, doubtful=True) if i == worst and not cell.confirmed else cell for i, cell in enumerate(cells)
        ]
    return [
        cell
        if pick.text == cell.text
        else replace(cell, doubtful=True, alternatives=tuple(dict.fromkeys((pick.text, *cell.alternatives)))[:3])
        for cell, pick in zip(cells, other.picks, strict=True)
    ]


def doubt_findings(cells: Sequence[Cell], inks: Sequence[Ink], row: int | None, weighed: Weighed) -> list[Finding]:
    """One doubt for each doubtful cell, saying which reading would make the row right."""
    findings = []
    for index, (cell, ink) in enumerate(zip(cells, inks, strict=True)):
        if cell.doubtful:
            texts = [cell.text, *cell.alternatives[:1]]
            balance = dict.fromkeys(texts, 0.0)
            for world in weighed.worlds:
                others_same = all(i == index or pick.text == cells[i].text for i, pick in enumerate(world.picks))
                if others_same and (text := world.picks[index].text) in balance:
                    balance[text] += -world.weight if world.wrong else world.weight
            fitting = [text for text in texts if balance[text] > 0]
            details = {"texts": texts, "fits": fitting.pop() if len(fitting) == 1 < len(texts) else None}
            findings.append(Finding("hidden" if ink.hidden else "unsure_cell", "doubt", row, cell.address, details))
    return findings
