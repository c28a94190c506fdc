"""Digits that the reader confuses in one sheet's hand.

Where it hesitates between 2 and 9 in some cells, it may be sure and wrong about a 9 in another.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from sheetreader.model.reading import Ink

CARRIES_OVER = 0.1  # of the hesitation that is seen about a digit, the share that is supposed in each place it stands
FEWEST_CELLS = 3  # in which it must be seen
LEAST, MOST = 0.002, 0.006  # probabilities: too little to matter, and as much as a mistake needs to be asked about

Confusions = dict[str, list[tuple[str, float]]]  # by the digit that was read: another, and its probability


def _differing_digits(first: str, second: str) -> tuple[str, str] | None:
    if len(first) != len(second):
        return None
    pairs = [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
    return pairs[0] if len(pairs) == 1 and "".join(pairs[0]).isdigit() else None


def confusions_in(inks: Iterable[Ink]) -> Confusions:
    seen: Counter[str] = Counter()
    hesitations: dict[tuple[str, str], list[float]] = defaultdict(list)
    for ink in inks:
        seen.update(ink.text)
        for text, p in ink.guesses[1:]:
            if p > LEAST and (pair := _differing_digits(ink.text, text)):
                hesitations[pair].append(p)
                hesitations[pair[1], pair[0]].append(p)
    found: Confusions = defaultdict(list)
    for (read, other), each in hesitations.items():
        if seen[read] and len(each) >= FEWEST_CELLS and (p := CARRIES_OVER * sum(each) / seen[read]) >= 2 * LEAST:
            found[read].append((other, min(p, MOST)))
    return dict(found)


def confusable(ink: Ink, confusions: Confusions) -> Iterator[tuple[str, float]]:
    """Texts that differ from the likeliest by one such digit, each with the probability that the guesses lack."""
    text, known = ink.text, dict(ink.guesses)
    for place, digit in enumerate(text):
        for other, p in confusions.get(digit, ()):
            changed = text[:place] + other + text[place + 1 :]
            if (lacking := p * known[text] - known.get(changed, 0)) > 0:
                yield changed, lacking
