"""The form in which the networks see a cell. Training and reading share it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

HEIGHT = 48
MARGIN_Y = 5  # pixels kept above and below the cell, for strokes that cross its rules
MARGIN_X = 8
CELL_HEIGHT = HEIGHT - 2 * MARGIN_Y
MIN_WIDTH, MAX_WIDTH = 48, 480
STRIDE = 4  # pixels of a strip to each frame that a network gives
STROKE = 12  # pixels; fewer dark ones are a speck
FAINTEST_INK = 0.14  # share of the paper's brightness; anything paler is not amplified to full ink

# Index 0 is the CTC blank. "#" is a crossed-out number, "?" is writing that is no number.
NUMBER_ALPHABET = "_0123456789+, =-/#?"
WORD_ALPHABET = "_abcdefghijklmnopqrstuvwxyząćęłńóśźż♥♦♣♠ ?"

_PAPER_KERNEL = np.ones((11, 11), np.uint8)


@dataclass(frozen=True)
class Framing:
    """How much of a cell's surroundings a strip shows, in pixels."""

    margin_x: int
    margin_y: int
    tint: float = 0.0  # taken from the ink outside the cell, so that the network knows where the cell ends

    @property
    def cell_height(self) -> int:
        return HEIGHT - 2 * self.margin_y


NEAR = Framing(MARGIN_X, MARGIN_Y)
FAR = Framing(16, 10, tint=0.25)  # for writing that runs over the rules


def width_for(aspect: float, framing: Framing = NEAR) -> int:
    """The strip width for a cell `aspect` times as wide as high."""
    width = framing.cell_height * aspect + 2 * framing.margin_x
    return min(max(8 * round(width / 8), MIN_WIDTH), MAX_WIDTH)


def _middle(values: NDArray[np.float32]) -> float:
    """The median, without the overhead of NumPy's on so few values."""
    return float(np.partition(values.ravel(), values.size // 2)[values.size // 2])


def darkness(strip: NDArray[np.uint8]) -> NDArray[np.float32]:
    """How much darker each pixel is than the paper around it, 0 to 1; shade and shadow drop out."""
    paper = cv2.morphologyEx(cv2.blur(strip, (2, 2)), cv2.MORPH_CLOSE, _PAPER_KERNEL)
    level = cv2.blur(paper, (5, 5)).astype(np.float32) + 1
    dark = (level - strip) / level
    return np.asarray(dark - _middle(dark[::2, ::2]), np.float32)


def inside(dark: NDArray[np.float32], framing: Framing = NEAR) -> NDArray[np.float32]:
    """The pixels that are clear of the cell's rules, in one row."""
    top, left = framing.margin_y + 4, framing.margin_x + 4
    return dark[top:-top, left:-left].ravel()


def network_input(strip: NDArray[np.uint8], framing: Framing = NEAR) -> NDArray[np.float32]:
    """A grey strip (HEIGHT, width) as ink of about 1 on paper of about 0."""
    dark = darkness(strip)
    strongest = float(np.partition(inside(dark, framing), -STROKE)[-STROKE])
    ink = np.asarray(np.clip(dark / max(strongest, FAINTEST_INK), -0.3, 1.5))
    if framing.tint:
        ink -= framing.tint
        ink[framing.margin_y : -framing.margin_y, framing.margin_x : -framing.margin_x] += framing.tint
    return ink
