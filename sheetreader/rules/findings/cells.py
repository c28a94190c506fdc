"""Cells as they are shown, each sure or doubtful, and what is asked about a doubtful one."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from sheetreader.model.address import CellAddress
from sheetreader.model.facts import Readings
from sheetreader.model.notation import Entry, parse
from sheetreader.model.reading import Ink
from sheetreader.model.sheet import Cell, Finding, Stake
from sheetreader.rules.findings.claims import Claim, answer
from sheetreader.rules.inference.cells import Candidate

SURE_CELL = 0.99  # docs/figures.md shows the trade-off
SURE_NUMBER = 0.97  # enough for oczka and melds that the ink itself favours, since they change no score
CLOSE_INK = 0.25  # the rules may silently pick a reading with this share of the best one's ink
ILLEGIBLE = 0.7  # with this much of its ink unexplained, a cell has no reading worth offering
MOST_ALTERNATIVES = 3


def plain_cell(place: CellAddress, ink: Ink) -> Cell:
    """A cell on which nothing depends: an empty one, or one in a row that is no deal."""
    text, p = ink.guesses[0]
    entry = parse(text) if p >= 0.5 else None
    text, entry = ("", Entry()) if entry is None else (text, entry)
    confidence = 0.0 if ink.hidden else p
    return Cell(str(place), text, entry.value, entry.parts, entry.stated, confidence, False, (), ink.quad, ink.typed)


def _alternatives(shown: str, picks: Sequence[Candidate], of_a_total: bool) -> tuple[str, ...]:
    """Those of the picks' texts that neither mean nor look the same as the shown one, or as an earlier one."""
    texts: list[str] = []
    seen: set[Hashable] = set()
    for text in (shown, *(pick.text for pick in picks if pick.text is not None)):
        keys = {answer(parse(text) or Entry(), of_a_total), ("looks", text.replace(" ", ""))}
        if not keys & seen:
            texts.append(text)
        seen |= keys
    return tuple(texts[1 : 1 + MOST_ALTERNATIVES])


def _cell(claim: Claim, index: int, beliefs: dict[Candidate, float], asked: Claim | None) -> Cell:
    """`beliefs` are in the cell's readings. `asked` is the claim whose question is about it."""
    hypothesis, pick = claim.shown.hypothesis, claim.shown.assignment.picks[index]
    place, ink, of_a_total = hypothesis.places[index], hypothesis.inks[index], hypothesis.kind == "total"
    text = pick.text if pick.text is not None else ink.text if parse(ink.text) else ""
    entry = parse(text) or Entry()
    value = answer(Entry(entry.parts), of_a_total)
    same = [each for each in beliefs if each.text is not None and answer(Entry(each.entry.parts), of_a_total) == value]
    confidence = 0.0 if ink.hidden else sum(beliefs[each] for each in same) / sum(beliefs.values())
    overruled = sum(each.ink for each in same) < CLOSE_INK * ink.guesses[0][1]
    sure = SURE_NUMBER if place.column.role != "pkt" and text == ink.text else SURE_CELL
    doubtful = asked is not None or (not ink.confirmed and (confidence < sure or overruled))
    others = sorted(beliefs, key=lambda each: (each.text != ink.text, -beliefs[each]))
    if asked and asked.question and (rival := asked.question.rival).hypothesis.places == hypothesis.places:
        others.insert(0, rival.assignment.picks[index])
    alternatives = _alternatives(text, others, of_a_total) if len(others) > 1 else ()
    return Cell(
        str(place),
        text,
        entry.value,
        entry.parts,
        entry.stated,
        confidence,
        doubtful,
        alternatives,
        ink.quad,
        ink.typed,
    )


def cells_of(claims: Sequence[Claim]) -> dict[CellAddress, Cell]:
    """The cells of a deal or of a total, from the claims of its rows. Their confidence takes its kind as given."""
    hypothesis = claims[0].shown.hypothesis
    beliefs: list[dict[Candidate, float]] = [defaultdict(float) for _ in hypothesis.places]
    for case in claims[0].cases:
        if case.hypothesis.places == hypothesis.places:
            for belief, pick in zip(beliefs, case.assignment.picks, strict=True):
                belief[pick] += case.p
    asked = {claim.question.address: claim for claim in claims if claim.question}
    places = enumerate(hypothesis.places)
    return {place: _cell(claims[0], index, beliefs[index], asked.get(place)) for index, place in places}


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


def _kind_of_doubt(ink: Ink) -> str:
    if ink.hidden:
        return "hidden"
    if ink.crossed_out > ILLEGIBLE:
        return "crossed_out"
    return "illegible" if ink.unexplained > ILLEGIBLE else "unsure_cell"


def doubts(claims: Sequence[Claim], cells: dict[CellAddress, Cell]) -> list[Finding]:
    """One for each doubtful cell; that of a deal over several rows belongs to the first.

    It is decisive if it is the row's question, or a total that cannot be seen. Of a list that a
    person has answered about in part, the whole is asked for.
    """
    hypothesis, found = claims[0].shown.hypothesis, []
    stakes = {claim.question.address: claim.question.decides for claim in claims if claim.question}
    for (place, cell), ink in zip(cells.items(), hypothesis.inks, strict=True):
        if cell.doubtful:
            needed = ink.hidden and hypothesis.kind == "total"
            stake: Stake | None = stakes.get(place, "finding" if needed else None)
            texts = (cell.text, *cell.alternatives[:1])
            fact = Readings(texts, None if ink.confirmed else _differing_number(texts))
            found.append(Finding.of(_kind_of_doubt(ink), "doubt", hypothesis.places[0].row, place, fact, stake))
    return found
