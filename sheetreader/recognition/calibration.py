"""Mends two habits of the number network's confidence, which one temperature cannot.

Its generated cells are more cluttered than paper is, so it too often sees a sign more or fewer. And it has met each of
its digits many times, so a stranger's digit misleads it more often than it thinks.
"""

from collections import defaultdict

# The powers to which probabilities are raised. models/README.md says on which writers they were fitted.
OF_A_PATTERN = 1.3  # how many signs there are, and of which kind
OF_ITS_DIGITS = 0.85

_AS_PATTERN = str.maketrans("123456789", "000000000")


def calibrated(texts: dict[str, float]) -> dict[str, float]:
    """What the texts lack of 1 counts as one more pattern. Ink that is probably nothing stays as doubtful as it is."""
    if texts.get("", 0) > 0.5:
        return texts
    patterns: dict[str, dict[str, float]] = defaultdict(dict)
    for text, p in texts.items():
        if p > 0:
            patterns[text.translate(_AS_PATTERN)][text] = p
    weights = {pattern: sum(alike.values()) ** OF_A_PATTERN for pattern, alike in patterns.items()}
    whole = sum(weights.values()) + max(1 - sum(texts.values()), 0) ** OF_A_PATTERN
    found: dict[str, float] = {}
    for pattern, alike in patterns.items():
        share = weights[pattern] / whole / sum(p**OF_ITS_DIGITS for p in alike.values())
        found |= {text: share * p**OF_ITS_DIGITS for text, p in alike.items()}
    return found
