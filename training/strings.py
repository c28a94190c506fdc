"""Real numbers, each written in one go on paper, as ink that can be laid into a generated cell."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from training import camera, glyphs
from training.camera import Plane, Rng

# How often a number is drawn from each file.
SOURCES = {"strings_notaries": 1.0, "unipen_strings": 0.8}
LONGEST = 5  # characters; a longer number is illegible in a cell
MOST_MISSES = 3  # a number that is missed more often may be mislabelled


@dataclass
class Number:
    ink: NDArray[np.uint8]  # 0 on paper, 255 in the darkest stroke
    text: str
    misses: int = 0


def ink_of(image: NDArray[np.uint8], on_paper: bool) -> NDArray[np.uint8]:
    dark = np.clip(1 - image / np.quantile(image, 0.6), 0, 1) if on_paper else np.pad(image, ((0, 0), (6, 6))) / 255
    return np.asarray(255 * np.minimum(dark / max(np.quantile(dark[6:-6, 6:-6], 0.99), 0.02), 1), np.uint8)


def load_source(folder: Path, source: str) -> list[Number]:
    with np.load(folder / f"{source}.npz") as data:
        fields = zip(data["images"], data["widths"], data["labels"], data["writers"], strict=True)
    on_paper = source.startswith("strings_")
    return [
        Number(ink_of(image[:, :width], on_paper), str(label))
        for image, width, label, writer in fields
        if len(label) <= LONGEST and not glyphs.is_held_out(str(writer))
    ]


class Shelf:
    """Real numbers to draw from. Those that the network misread come back sooner."""

    def __init__(self, folder: Path) -> None:
        self.files = [load_source(folder, source) for source in SOURCES]
        self.cumulative = np.cumsum(list(SOURCES.values())) / sum(SOURCES.values())
        self.hard: list[Number] = []

    def missed(self, number: Number) -> None:
        number.misses += 1
        if number.misses <= MOST_MISSES:
            self.hard.append(number)

    def draw(self, rng: Rng) -> Number:
        if len(self.hard) > 300 and rng.random() < 0.2:
            return self.hard.pop(rng.integers(len(self.hard)))
        numbers = self.files[int(np.searchsorted(self.cumulative, rng.random()))]
        return numbers[rng.integers(len(numbers))]


def laid(
    number: Number, shape: tuple[int, int], centre: tuple[float, float], size: tuple[float, float], rng: Rng
) -> Plane:
    """The number's ink on a canvas, `size` wide and high, as another hand with another pen might have left it."""
    height, width = number.ink.shape
    slant, tilt = rng.normal(0, 0.2), rng.normal(0, 0.05)
    x = np.arange(shape[1], dtype=np.float32)[None] - np.float32(centre[0])
    y = np.arange(shape[0], dtype=np.float32)[:, None] - np.float32(centre[1])
    bend = np.float32(rng.uniform(0.3, 1.4))
    from_x = (x - np.float32(slant) * y) * np.float32(width / size[0]) + bend * camera.noise(rng, shape, 11)
    from_y = (y + np.float32(tilt) * x) * np.float32(height / size[1]) + bend * camera.noise(rng, shape, 11)
    ink = cv2.remap(number.ink, from_x + width / 2, from_y + height / 2, cv2.INTER_LINEAR)
    pen = rng.random()
    if pen < 0.3:
        ink = (cv2.erode if pen < 0.17 else cv2.dilate)(ink, np.ones((2, 2), np.uint8))
    return np.asarray((ink / np.float32(255)) ** np.float32(np.exp(rng.normal(0.05, 0.22))), np.float32)
