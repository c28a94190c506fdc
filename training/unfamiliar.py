"""What the shipped reader makes of kinds of ink that it never trained on: `python -m training.unfamiliar`.

None of them is a number, so each sure number, and each sure "empty", is a silent error.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from sheetreader.recognition.cutting import Patch
from sheetreader.recognition.looks import Texts, read_numbers
from sheetreader.recognition.recognisers import shipped
from sheetreader.recognition.strip import CELL_HEIGHT, HEIGHT, MARGIN_X, MARGIN_Y
from sheetreader.vision.warp import Image, corners
from training import contents, pencil_marks, strings
from training.camera import Rng
from training.glyphs import Bank
from training.hand import Hand
from training.scene import Canvas, photographed
from training.shapes import own_writer
from training.writing import TALL, Writing

SURE = 0.9
WIDTHS = (64, 80, 96, 160)  # of the strips
GAP = 12  # pixels between them on the page


def read_strips(strips: Sequence[Image]) -> list[Texts]:
    """Reads strips as the cells of one sheet."""
    widest = max(strip.shape[1] for strip in strips)
    page = np.vstack([np.pad(strip, ((GAP, GAP), (0, widest - strip.shape[1])), "edge") for strip in strips])
    patches = []
    for row, strip in enumerate(strips):
        width, top = strip.shape[1] - 2 * MARGIN_X, row * (HEIGHT + 2 * GAP) + GAP + MARGIN_Y
        patches.append(Patch(corners((MARGIN_X, top, MARGIN_X + width, top + CELL_HEIGHT)) - 0.5, width / CELL_HEIGHT))
    return read_numbers(shipped(), page, patches)


def is_sure_reading(texts: Texts) -> bool:
    return any(p >= SURE and "?" not in text and "#" not in text for text, p in texts.items())


def _strip(writing: Writing, canvas: Canvas, rng: Rng) -> Image:
    writing.is_tangled = True
    return photographed(Hand(Bank([(1, [own_writer(rng)])]), rng, neat=True), writing, canvas, rng)


def doodles(kind: pencil_marks.Doodle, count: int, rng: Rng) -> Iterator[Image]:
    for _ in range(count):
        canvas = Canvas(int(rng.choice(WIDTHS)))
        yield _strip(contents.drawing(kind, canvas.cell_width, rng), canvas, rng)


def real_words(path: Path, count: int, rng: Rng) -> Iterator[Image]:
    for image in rng.permutation(np.load(path)["images"])[:count]:
        canvas, tall = Canvas(int(rng.choice(WIDTHS[1:]))), TALL * rng.uniform(0.6, 0.9)
        word = strings.Number(strings.ink_of(image, on_paper=True), "?")
        scan = strings.laid(word, canvas.shape, (canvas.shape[1] / 2, canvas.shape[0] / 2), (2 * tall, tall), rng)
        yield _strip(Writing(np.zeros((0, 2), np.float32), [], 0.6 * tall, scan=scan), canvas, rng)


def main(
    words: Annotated[Path | None, typer.Option(help="An .npz whose `images` are real handwritten words")] = None,
    count: int = 100,
) -> None:
    rng = np.random.default_rng(0)
    kinds = {name: doodles(kind, count, rng) for name, kind in pencil_marks.HELD_OUT.items()}
    if words:
        kinds["real words"] = real_words(words, count, rng)
    for name, strips in kinds.items():
        print(f"{name:20} {sum(map(is_sure_reading, read_strips(list(strips))))} of {count} read as sure")


if __name__ == "__main__":
    typer.run(main)
