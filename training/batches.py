"""What each network learns from: batches of cells of one width."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from sheetreader.recognition.strip import FAR, NEAR, NUMBER_ALPHABET, STRIDE, WORD_ALPHABET, network_input
from training import glyphs, strings
from training.camera import Rng
from training.cells import Sample, number_sample, real_sample, word_sample
from training.network import Recogniser
from training.shapes import own_writer, quick_writer

PIXELS_PER_BATCH = 3600  # of strip width
REAL_SHARE = (48, 56, 80, 96, 130), (0.02, 0.08, 0.12, 0.12, 0.02)  # of the cells, by strip width
FAR_SHARE = (48, 56, 96, 144, 168), (0.0, 0.22, 0.3, 0.15, 0.0)  # likewise
MISSED = 0.3  # the loss of a real number that is worth showing again
REPEATED = 0.02, 5.0  # a generated cell with a loss in this range is shown once more
WAITING = 300  # cells of its width that are missed before it is

Missed = dict[int, deque[Sample]]  # by width


@dataclass(frozen=True)
class Task:
    alphabet: str
    lines: int
    channels: int
    widths: tuple[int, ...]

    def network(self) -> Recogniser:
        return Recogniser(len(self.alphabet), self.lines, self.channels)


TASKS = {
    "numbers": Task(NUMBER_ALPHABET, 2, 128, (48, 56, 64, 64, 72, 80, 88, 96, 104, 120, 120, 144, 160, 176, 208)),
    "words": Task(WORD_ALPHABET, 2, 128, (88, 96, 104, 120, 136, 152, 216)),
}


def bank_of(data: Path, cache: Path, held_out: bool) -> glyphs.Bank:
    writers = glyphs.split_writers(data, cache, held_out)
    if not held_out:
        rng = np.random.default_rng(0)
        writers.append((0.7, [own_writer(rng, rng.uniform(0.2, 0.55)) for _ in range(12)]))
        writers.append((3.0, [quick_writer(rng, rng.uniform(0.15, 0.45)) for _ in range(600)]))
    return glyphs.Bank(writers)


def batches(
    model: str,
    bank: glyphs.Bank,
    rng: Rng,
    turned: float = 0.0,
    shelf: strings.Shelf | None = None,
    again: Missed | None = None,
) -> Iterator[list[Sample]]:
    def sample(width: int) -> Sample:
        if again and len(again[width]) > WAITING:
            return replace(again[width].popleft(), is_repeat=True)
        if model == "words":
            return word_sample(bank, width, rng)
        framing = FAR if rng.random() < np.interp(width, *FAR_SHARE) else NEAR
        if shelf and rng.random() < np.interp(width, *REAL_SHARE):
            return real_sample(bank, shelf, width, rng, framing)
        return number_sample(bank, width, rng, turned if width < 130 else 0, framing=framing)

    while True:
        for width in rng.permutation(TASKS[model].widths).tolist():
            yield [sample(width) for _ in range(PIXELS_PER_BATCH // width)]


def with_confirmed(source: Iterator[list[Sample]], real: list[Sample], rng: Rng) -> Iterator[list[Sample]]:
    """Each batch with two real cells of about its width."""
    for batch in source:
        size = batch[0].strip.shape[::-1]
        alike = [sample for sample in real if 0.8 < sample.strip.shape[1] / size[0] < 1.25]
        chosen = [alike[index] for index in rng.permutation(len(alike))[:2]]
        yield batch + [replace(sample, strip=np.asarray(cv2.resize(sample.strip, size), np.uint8)) for sample in chosen]


def inputs_of(batch: list[Sample]) -> Tensor:
    strips = torch.from_numpy(np.stack([network_input(sample.strip, sample.framing) for sample in batch]))
    return strips[:, None].contiguous(memory_format=torch.channels_last)


def note_missed_glyphs(bank: glyphs.Bank, batch: list[Sample], logits: Tensor, task: Task) -> None:
    for sample, frames in zip(batch, logits.detach().softmax(3).numpy(), strict=True):
        marks = [(line, char, x) for line, each in enumerate(sample.lines) for char, x, _ in each if char.isdigit()]
        for (line, char, x), glyph in zip(marks, sample.digits, strict=False):
            at = int(x / STRIDE)
            if frames[line, max(at - 2, 0) : at + 3, task.alphabet.index(char)].sum() < 0.75:
                bank.missed(char, glyph)


def note_missed_cells(batch: list[Sample], losses: list[float], shelf: strings.Shelf | None, again: Missed) -> None:
    for sample, loss in zip(batch, losses, strict=True):
        if shelf and sample.real:
            if loss > MISSED:
                shelf.missed(sample.real)
        elif not sample.is_repeat and REPEATED[0] < loss < REPEATED[1]:
            again[sample.strip.shape[1]].append(sample)
