"""From a network's frames, (time, classes) probabilities with the blank first, to texts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sheetreader.vision.warp import Floats

NEGLIGIBLE = 2e-4  # of the likeliest text's probability


def best_path(frames: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The classes that the likeliest class of each frame spells, and the frame at which each begins."""
    path = frames.argmax(1)
    times = np.flatnonzero((path != 0) & (np.diff(path, prepend=0) != 0))
    return path[times], times


def search(frames: Floats, alphabet: Sequence[str], width: int = 16) -> dict[str, float]:
    """The likeliest texts with their probabilities, by prefix beam search."""
    beams = [("", 1.0, 0.0)]  # a text's probability with a blank at its end, and with its last character
    quiet = frames[:, 0] > 1 - NEGLIGIBLE
    kept = frames[~(quiet & np.concatenate([[True], quiet[:-1]]))]
    options: list[list[tuple[float, str]]] = [[] for _ in kept]
    for time, index in np.argwhere(kept[:, 1:] > NEGLIGIBLE / 2).tolist():
        options[time].append((float(kept[time, index + 1]), alphabet[index + 1]))
    for blank, chars, peak in zip(kept[:, 0].tolist(), options, kept.max(1, initial=0).tolist(), strict=True):
        if not chars:
            beams = [(text, (ended + running) * blank, 0.0) for text, ended, running in beams]
            continue
        chars.sort(reverse=True)
        least = (beams[0][1] + beams[0][2]) * peak * NEGLIGIBLE / 2
        after = {text: [(ended + running) * blank, 0.0] for text, ended, running in beams}
        for text, ended, running in beams:
            for p, char in chars:
                if (onward := (ended + running) * p) < least:
                    break
                if text[-1:] == char:
                    after[text][1] += running * p
                    onward = ended * p
                after.setdefault(text + char, [0.0, 0.0])[1] += onward
        best = sorted(((a + b, text, a, b) for text, (a, b) in after.items() if a + b > least), reverse=True)
        beams = [beam[1:] for beam in best[:width]] or beams[:1]
    return {text: ended + running for text, ended, running in beams}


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
