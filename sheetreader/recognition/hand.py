"""A sheet has one hand or two: an unclear digit is compared with the clear ones elsewhere on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sheetreader.recognition.networks import Output
from sheetreader.vision.runs import runs
from sheetreader.vision.warp import Floats

DIGITS = np.s_[1:11]  # among the classes
PRESENT = 0.02  # a frame with less probability of a digit belongs to none
SHARPNESS = 20.0  # how fast a digit's say falls with its cosine distance
STRANGER = 0.65  # the similarity at which a digit counts as much as having no example at all
WEIGHT = 1.0  # the power to which that say is raised
OTHER_HAND = 0.3  # of its say, for a digit in the other player's columns: one person often keeps both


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


class Hands:
    """`writers` tells for each cell's number whose it probably is."""

    def __init__(self, cells: Mapping[int, Output], writers: Sequence[int]) -> None:
        spots = [(cell, spot) for cell, output in cells.items() for spot in _spots(output)]
        self.cells, self.writers = np.array([cell for cell, _ in spots], int), np.array(writers)
        self.votes = np.array([spot.odds for _, spot in spots]).T.copy() ** 2
        self.shapes = np.array([spot.shape for _, spot in spots])

    def frames(self, output: Output, cell: int) -> Floats:
        """The frames of a cell, with each digit leaning to what the like shapes in the other cells were read as."""
        frames = output.frames.copy()
        trust = np.where(self.writers[self.cells] == self.writers[cell], 1, OTHER_HAND) * (self.cells != cell)
        for spot in _spots(output) if len(self.cells) else ():
            say = np.exp(SHARPNESS * (self.shapes @ spot.shape - STRANGER)) * trust
            support = 1 + (say * self.votes).max(1)
            digits = frames[spot.line, spot.frames, DIGITS]
            leaning = digits * support**WEIGHT
            digits[:] = leaning * digits.sum(1, keepdims=True) / leaning.sum(1, keepdims=True)
        return frames
