"""From a network's frames, (time, classes) probabilities with the blank first, to texts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sheetreader.vision.warp import Floats

NEGLIGIBLE = 2e-5


def search(frames: Floats, alphabet: Sequence[str], width: int = 16) -> dict[str, float]:
    """The likeliest texts with their probabilities, by prefix beam search."""
    beams = {"": (1.0, 0.0)}  # ending in a blank, and in the last character
    quiet = frames[:, 0] > 1 - 2 * NEGLIGIBLE
    for frame in frames[~(quiet & np.concatenate([[True], quiet[:-1]]))]:
        options = [(alphabet[i + 1], float(frame[i + 1])) for i in np.flatnonzero(frame[1:] > NEGLIGIBLE)]
        blank = float(frame[0])
        after: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, (ended, running) in beams.items():
            after[text][0] += (ended + running) * blank
            for char, p in options:
                if text.endswith(char):
                    after[text][1] += running * p
                    after[text + char][1] += ended * p
                else:
                    after[text + char][1] += (ended + running) * p
        best = sorted(after.items(), key=lambda item: -item[1][0] - item[1][1])[:width]
        least = sum(best[0][1]) * NEGLIGIBLE / 4
        beams = {text: (ended, running) for text, (ended, running) in best if ended + running > least}
    return {text: ended + running for text, (ended, running) in beams.items()}


def likelihoods(frames: Floats, labels: Sequence[Sequence[int]]) -> Floats:
    """The exact probability of each sequence of classes."""
    lengths = np.array([len(label) for label in labels])
    states = np.zeros((len(labels), 2 * lengths.max() + 3), int)  # two spare states in front, for the shifts
    for row, label in zip(states, labels, strict=True):
        row[3 : 3 + 2 * len(label) : 2] = label
    may_skip = (states[:, 2:] != 0) & (states[:, 2:] != states[:, :-2])
    alpha = np.zeros(states.shape)
    alpha[:, 2] = 1
    quiet = frames[:, 0] > 0.9999
    for frame in frames[~(quiet & np.concatenate([[False], quiet[:-1]]))]:
        alpha[:, 2:] = (alpha[:, 2:] + alpha[:, 1:-1] + alpha[:, :-2] * may_skip) * frame[states[:, 2:]]
    rows = np.arange(len(labels))
    return np.asarray(alpha[rows, 2 * lengths + 2] + alpha[rows, 2 * lengths + 1])
