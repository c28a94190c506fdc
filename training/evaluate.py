"""How well the shipped reader's confidence holds: `python -m training.evaluate DATA`.

DATA is the folder of handwriting, from whose held-out writers sheets of cells are generated, or an export of
confirmed cells. No rule of the game helps here.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer

from sheetreader.model.notation import parse
from sheetreader.recognition.guesses import guesses
from sheetreader.vision.warp import Image
from training import confirmed
from training.batches import TASKS, bank_of
from training.cells import number_sample
from training.hand import Hand
from training.unfamiliar import read_strips

Cells = list[tuple[Image, str]]  # of one sheet, with their texts
THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


def generated(data: Path, run: Path, sheets: int) -> Iterator[Cells]:
    bank, rng = bank_of(data, run / "glyphs", held_out=True), np.random.default_rng(6)
    for _ in range(sheets):
        hand = Hand(bank, rng)
        made = [number_sample(bank, int(rng.choice(TASKS["numbers"].widths)), rng, hand=hand) for _ in range(70)]
        yield [(sample.strip, guesses({"\n".join(sample.texts): 1.0})[0][0]) for sample in made if sample.digits]


def outcomes(cells: Cells) -> list[tuple[float, bool]]:
    """Each cell's confidence, and whether its value is right."""
    found = []
    for texts, (_, label) in zip(read_strips([strip for strip, _ in cells]), cells, strict=True):
        values = [(_value(text), p) for text, p in guesses(texts)]
        found.append((sum(p for value, p in values if value == values[0][0]), values[0][0] == _value(label)))
    return found


def _value(text: str) -> int:
    entry = parse(text)
    return (entry.value if entry else 0) or 0


def main(data: Path, run: Path = Path("runs"), sheets: int = 40) -> None:
    if data.is_dir():
        source = generated(data, run, sheets)
    else:
        by_writer = itertools.groupby(confirmed.load(data), lambda cell: cell[2])
        source = ([(strip, label) for strip, label, _ in cells] for _, cells in by_writer)
    confidence, right = np.array([each for cells in source for each in outcomes(cells)]).reshape(-1, 2).T
    print(f"{len(right)} cells, {right.mean():.1%} right\nconfidence  cells  claimed  right")
    for low, high in itertools.pairwise((0, *THRESHOLDS, 1.01)):
        if (band := (low <= confidence) & (confidence < high)).any():
            print(f"from {low:<5} {band.sum():6} {confidence[band].mean():8.1%} {right[band].mean():6.1%}")
    print("threshold  doubtful  silent")
    for threshold in THRESHOLDS:
        sure = confidence >= threshold
        print(f"{threshold:<9} {1 - sure.mean():9.1%} {(sure & (right == 0)).mean():7.2%}")


if __name__ == "__main__":
    typer.run(main)
