"""From weighed readings to the ones that are shown, each either sure or doubtful."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sheetreader.model.address import CellAddress
from sheetreader.model.facts import Readings, WrongSum
from sheetreader.model.notation import Entry, parse
from sheetreader.model.reading import Column, Ink
from sheetreader.model.sheet import Cell, Finding, Stake
from sheetreader.rules.weighing import Weighed, World

SURE_CELL = 0.99  # docs/figures.md shows the trade-off
SURE_NUMBER = 0.97  # enough for oczka and melds that the ink itself favours, since they change no score
SURE_MISTAKE = 0.9
OPEN = 0.003  # a reading with this much of the shown one's ink is still open
OTHER_CHARGE = 0.05  # ... and with this much of its weight, if the row would be wrong in another way
CLEAR_INK = 0.9  # such a reading is shown even when the rules would prefer another
NO_CHANCE = 0.3  # at worse odds than these the other is shown, as a doubt
CLOSE_INK = 0.25  # the rules may silently pick a reading with this share of the best one's ink
ILLEGIBLE = 0.7  # with this much of its ink unexplained, a cell has no reading worth offering
MOST_ALTERNATIVES = 3


def choose(weighed: Weighed) -> World:
    """The heaviest world among those that keep all clear ink, unless the rest of the sheet leaves it no chance."""
    clearest = [max(option.ink for option in cell.listed) for cell in weighed.cells]

    def overrules(world: World) -> int:
        return sum(pick.ink < ink >= CLEAR_INK for pick, ink in zip(world.picks, clearest, strict=True))

    least = NO_CHANCE * weighed.best.weight
    return max((w for w in weighed.worlds if w.weight >= least), key=lambda w: (-overrules(w), w.weight))


def plain_cell(place: CellAddress, ink: Ink) -> Cell:
    """A cell on which nothing depends: an empty one, or one in a row that is no deal."""
    text, p = ink.guesses[0]
    entry = parse(text) if p >= 0.5 else None
    text, entry = ("", Entry()) if entry is None else (text, entry)
    confidence = 0.0 if ink.hidden else p
    return Cell(
        str(place), text, entry.value, entry.parts, entry.stated, confidence, False, (), ink.quad, ink.confirmed
    )


def _meaning(entry: Entry, place: CellAddress) -> object:
    """Readings that mean the same need no question: nothing and 0, or two lists of tricks with one sum."""
    if place.column.role == "pkt" and len(entry.parts) > 1:
        return entry.parts
    return sum(entry.parts)


def cells_of(weighed: Weighed, shown: World) -> list[Cell]:
    cells, total = [], sum(world.weight for world in weighed.worlds)
    for index, (pick, ink, place) in enumerate(zip(shown.picks, weighed.inks, weighed.places, strict=True)):
        options, meaning = weighed.cells[index], _meaning(pick.entry, place)
        weights: dict[str, float] = defaultdict(float)
        for world in weighed.worlds:
            weights[world.picks[index].text] += world.weight
        same = [option for option in options.listed if _meaning(option.entry, place) == meaning]
        others = [option for option in options.listed if option not in same]
        agreeing = sum(weights[option.text] for option in same)
        confidence = 0.0 if ink.hidden else agreeing / (total + options.unlisted * min(total * 20, 1))
        overruled = sum(option.ink for option in same) < CLOSE_INK * ink.guesses[0][1]
        others.sort(key=lambda option: (option.text != ink.text, -weights[option.text]))
        alternatives = tuple(option.text for option in others if weights[option.text])[:MOST_ALTERNATIVES]
        sure = SURE_NUMBER if place.column.role != "pkt" and pick.text == ink.text else SURE_CELL
        doubtful = not ink.confirmed and (confidence < sure or overruled)
        value, (parts, stated) = pick.entry.value, pick.entry
        cells.append(
            Cell(
                str(place), pick.text, value, parts, stated, confidence, doubtful, alternatives, ink.quad, ink.confirmed
            )
        )
    return cells


def rival(weighed: Weighed, shown: World) -> World | None:
    """The likeliest reading that is still open, and under which the shown mistake falls or becomes another."""
    charge, unsure = shown.charge, weighed.share(lambda world: world.wrong) < SURE_MISTAKE

    def is_open(world: World) -> bool:
        if world.wrong:
            return world.weight > OTHER_CHARGE * shown.weight and world.charge != charge
        return world.weight > OPEN * shown.weight and (unsure or world.ink > OPEN * shown.ink)

    return max(filter(is_open, weighed.worlds), key=lambda world: world.weight, default=None)


def murky(weighed: Weighed, shown: World) -> bool:
    """Whether a reading that nobody listed may well clear the shown mistake."""
    if weighed.share(lambda world: world.wrong, 0.2 * weighed.unlisted) < SURE_MISTAKE:
        return True
    # A list has too many readings to list them all, and any of them may add up.
    sums = {Column(f.fact.player, f.fact.column) for f in shown.findings if isinstance(f.fact, WrongSum)}
    picks = zip(weighed.places, shown.picks, strict=True)
    return any(place.column in sums and pick.ink < CLEAR_INK for place, pick in picks)


def given_the_mistake(weighed: Weighed, shown: World) -> Weighed:
    """Once a mistake is stated, no question offers a reading that would clear it."""
    return replace(weighed, worlds=[world for world in weighed.worlds if world.wrong or world is shown])


def with_suspects(cells: list[Cell], weighed: Weighed, other: World | None) -> list[Cell]:
    """Doubt the cells that `other` reads differently or, without it, the least legible one."""
    if other is None:
        worst = max(range(len(cells)), key=lambda index: weighed.cells[index].unlisted)
        return [replace(c, doubtful=True) if i == worst and not c.confirmed else c for i, c in enumerate(cells)]
    suspects = []
    for cell, pick in zip(cells, other.picks, strict=True):
        if (pick.entry.parts or (0,), pick.entry.stated) != (cell.parts or (0,), cell.stated):
            alternatives = tuple(dict.fromkeys((pick.text, *cell.alternatives)))[:MOST_ALTERNATIVES]
            cell = replace(cell, doubtful=True, alternatives=alternatives)
        suspects.append(cell)
    return suspects


def _differing_number(texts: Sequence[str]) -> int | None:
    """The place of the one number in which two readings of a list differ, or that only one has."""
    entries = [entry for entry in map(parse, texts) if entry is not None]
    if len(entries) != 2 or entries[0].stated != entries[1].stated:
        return None
    shorter, longer = sorted((entry.parts for entry in entries), key=len)
    if len(shorter) < 2:
        return None
    if len(shorter) == len(longer):
        places = [place for place, (a, b) in enumerate(zip(shorter, longer, strict=True)) if a != b]
        return places[0] if len(places) == 1 else None
    return next((place for place in range(len(longer)) if longer[:place] + longer[place + 1 :] == shorter), None)


def _readings(weighed: Weighed, cells: Sequence[Cell], index: int) -> Readings:
    texts = (cells[index].text, *cells[index].alternatives[:1])
    balance = dict.fromkeys(texts, 0.0)
    for world in weighed.worlds:
        others_same = all(i == index or pick.text == cells[i].text for i, pick in enumerate(world.picks))
        if others_same and (text := world.picks[index].text) in balance:
            balance[text] += -world.weight if world.wrong else world.weight
    fitting = [text for text in texts if balance[text] > 0]
    return Readings(texts, fitting[0] if len(fitting) == 1 < len(texts) else None, _differing_number(texts))


def _stake(weighed: Weighed, shown: World, index: int) -> Stake | None:
    if shown.deal is None:
        return "finding"
    if weighed.places[index].column.role == "pkt":
        return "score"
    if shown.wrong or weighed.inks[index].hidden or weighed.inks[index].unexplained > ILLEGIBLE:
        return "finding"
    value = shown.picks[index].entry.value
    matters = weighed.share(lambda world: world.wrong and world.picks[index].entry.value != value)
    return "finding" if matters > OPEN / 5 else None


def _kind_of_doubt(ink: Ink) -> str:
    if ink.hidden:
        return "hidden"
    if ink.crossed_out > ILLEGIBLE:
        return "crossed_out"
    return "illegible" if ink.unexplained > ILLEGIBLE else "unsure_cell"


def questions(weighed: Weighed, shown: World, cells: Sequence[Cell]) -> list[Finding]:
    """One doubt for each doubtful cell. That of a deal over several rows belongs to the first."""
    findings, row = [], weighed.places[0].row
    for index, (cell, ink, place) in enumerate(zip(cells, weighed.inks, weighed.places, strict=True)):
        if cell.doubtful:
            fact, stake = _readings(weighed, cells, index), _stake(weighed, shown, index)
            findings.append(Finding.of(_kind_of_doubt(ink), "doubt", row, place, fact, stake))
    return findings
