"""One sheet is mostly one hand: an unclear digit is compared with the clear ones elsewhere on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sheetreader.recognition.networks import Output
from sheetreader.vision.profiles import runs
from sheetreader.vision.warp import Floats

DIGITS = np.s_[1:11]  # among the classes
PRESENT = 0.02  # a frame with less probability of a digit belongs to none
SHARPNESS = 20.0  # how fast a digit's say falls with its cosine distance
STRANGER = 0.65  # the similarity at which a digit counts as much as having no example at all
WEIGHT = 1.2  # only the first network's looks lean, so they lean for both


@dataclass(frozen=True)
class Spot:
    """The frames of one digit."""

    line: int
    frames: slice
    odds: Floats  # the probability of each digit; they sum to about 1 if it surely is one
    shape: Floats  # of length 1


def _spots(output: Output) -> Iterator[Spot]:
    for line, frames in enumerate(output.frames):
        mass = frames[:, DIGITS].sum(1)
        for start, end in runs(mass > PRESENT):
            if (total := mass[start:end].sum()) > 0.3 and end - start <= 4:
                shape = mass[start:end] @ output.shapes[line, start:end]
                odds = frames[start:end, DIGITS].sum(0) / max(total, 1)
                yield Spot(line, np.s_[start:end], odds, shape / (np.linalg.norm(shape) + 1e-9))


class Hand:
    def __init__(self, cells: Sequence[Output]) -> None:
        spots = [(cell, spot) for cell, output in enumerate(cells) for spot in _spots(output)]
        self.cells = np.array([cell for cell, _ in spots])
        self.votes = np.array([spot.odds for _, spot in spots]).T.copy() ** 2
        self.shapes = np.array([spot.shape for _, spot in spots])

    def frames(self, output: Output, cell: int) -> Floats:
        """The frames of a cell, with each digit leaning to what the like shapes in the other cells were read as."""
        frames = output.frames.copy()
        for spot in _spots(output) if len(self.cells) else ():
            say = np.exp(SHARPNESS * (self.shapes @ spot.shape - STRANGER)) * (self.cells != cell)
            support = 1 + (say * self.votes).max(1)
            digits = frames[spot.line, spot.frames, DIGITS]
            leaning = digits * support**WEIGHT
            digits[:] = leaning * digits.sum(1, keepdims=True) / leaning.sum(1, keepdims=True)
        return frames
