"""Trains a recogniser: `python -m training.train numbers DATA`. A stopped run resumes from its checkpoint."""

import copy
import itertools
import math
import time
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import torch
import typer
from torch import Tensor
from torch.nn import functional

from sheetreader.recognition.strip import NUMBER_ALPHABET, WORD_ALPHABET, network_input
from training import confirmed, glyphs
from training.camera import ZOOM, Rng
from training.cells import Sample, number_sample, word_sample
from training.network import ROWS, STRIDE, Recogniser
from training.shapes import own_writer
from training.weights import load_exported

PIXELS_PER_BATCH = 3600  # of strip width
IGNORED = -100
ILLEGIBLE = 4.0  # the loss of a line beyond which it counts less and less: nobody could read some generated cells
FREEZE_NORMS_AT = 0.6  # of the full rate
FAST_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


@dataclass(frozen=True)
class Task:
    alphabet: str
    lines: int
    channels: int
    widths: tuple[int, ...]

    def network(self) -> Recogniser:
        return Recogniser(len(self.alphabet), self.lines, self.channels)


TASKS = {
    "numbers": Task(NUMBER_ALPHABET, 2, 128, (48, 56, 64, 72, 80, 96, 104, 120, 144, 168, 184, 200, 216, 240)),
    "words": Task(WORD_ALPHABET, 2, 96, (88, 96, 104, 120, 136, 152, 216)),
}


def bank_of(data: Path, cache: Path, non_commercial: bool, held_out: bool) -> glyphs.Bank:
    sources = glyphs.OPEN_SOURCES | (glyphs.NON_COMMERCIAL_SOURCES if non_commercial else {})
    writers = glyphs.split_writers(data, sources, cache, held_out)
    if not held_out:
        rng = np.random.default_rng(0)
        own = [own_writer(rng, rng.uniform(0.2, 0.55)) for _ in range(150)]
        writers.append((0.7, own[:12]))  # all their characters join the pool; of the rest, the digits serve
        writers.append((0.7, [{label: w[label] for label in "0123456789"} for w in own[12:]]))
    return glyphs.Bank(writers)


def batches(model: str, bank: glyphs.Bank, rng: Rng, turned: float = 0.0) -> Iterator[list[Sample]]:
    while True:
        width = int(rng.choice(TASKS[model].widths))
        yield [
            number_sample(bank, width, rng, turned if width < 130 else 0)
            if model == "numbers"
            else word_sample(bank, width, rng)
            for _ in range(PIXELS_PER_BATCH // width)
        ]


def _with_confirmed(source: Iterator[list[Sample]], real: list[Sample], rng: Rng) -> Iterator[list[Sample]]:
    """Each batch with two real cells of about its width."""
    for batch in source:
        size = batch[0].strip.shape[::-1]
        alike = [sample for sample in real if 0.8 < sample.strip.shape[1] / size[0] < 1.25]
        chosen = [alike[index] for index in rng.permutation(len(alike))[:2]]
        yield batch + [replace(sample, strip=np.asarray(cv2.resize(sample.strip, size), np.uint8)) for sample in chosen]


def _ahead(source: Iterator[list[Sample]]) -> Iterator[list[Sample]]:
    """Generate the next batch while this one is learnt."""
    with ThreadPoolExecutor(1) as beside:
        coming = beside.submit(next, source)
        while True:
            batch, coming = coming.result(), beside.submit(next, source)
            yield batch


def inputs_of(batch: list[Sample]) -> Tensor:
    strips = torch.from_numpy(np.stack([network_input(sample.strip) for sample in batch]))
    return strips[:, None].contiguous(memory_format=torch.channels_last)


def _places(batch: list[Sample], task: Task) -> tuple[Tensor, Tensor]:
    """Targets for the class map and the attention: what stands where."""
    columns = batch[0].strip.shape[1] // STRIDE
    classes = np.zeros((len(batch), ROWS, columns), np.int64)
    rows = np.full((len(batch), task.lines, columns), IGNORED, np.int64)
    for i, sample in enumerate(batch):
        if not (sample.upright and sample.placed):
            classes[i] = IGNORED
            continue
        rows[i, len(sample.lines) :] = ROWS
        centres = [
            (line, char, min(max(int(x / ZOOM / STRIDE), 0), columns - 1), min(max(int(y / ZOOM / 8), 0), ROWS - 1))
            for line, marks in enumerate(sample.lines)
            for char, x, y in marks
        ]
        for _, _, x, y in centres:
            classes[i, max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2] = IGNORED
        for line, char, x, y in centres:
            classes[i, y, x] = task.alphabet.index(char)
            rows[i, line, x] = y
    return torch.from_numpy(classes), torch.from_numpy(rows)


def _note_misses(bank: glyphs.Bank, batch: list[Sample], logits: Tensor, task: Task) -> None:
    for sample, frames in zip(batch, logits.detach().softmax(3).numpy(), strict=True):
        marks = [(line, char, x) for line, each in enumerate(sample.lines) for char, x, _ in each if char.isdigit()]
        for (line, char, x), glyph in zip(marks, sample.digits, strict=False):
            at = int(x / ZOOM / STRIDE)
            if frames[line, max(at - 2, 0) : at + 3, task.alphabet.index(char)].sum() < 0.75:
                bank.missed(char, glyph)


def _loss(network: Recogniser, batch: list[Sample], task: Task, guidance: float) -> tuple[Tensor, float, Tensor]:
    with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT16):
        outputs = network(inputs_of(batch))
    logits, upright, _, class_map, attention = (output.float() for output in outputs)
    is_upright = torch.tensor([sample.upright for sample in batch])
    labels = [text for s in batch if s.upright for text in [*s.texts, "", ""][: task.lines]]
    frames = logits[is_upright].flatten(0, 1).log_softmax(2).transpose(0, 1)
    ctc = functional.ctc_loss(
        frames,
        torch.tensor([task.alphabet.index(char) for label in labels for char in label], dtype=torch.long),
        torch.full((len(labels),), len(frames)),
        torch.tensor([len(label) for label in labels]),
        reduction="none",
        zero_infinity=True,
    )
    ctc = ILLEGIBLE * torch.log1p(ctc / ILLEGIBLE).sum()
    classes, rows = _places(batch, task)
    weight = torch.ones(len(task.alphabet))
    weight[0] = 0.1
    guides = functional.cross_entropy(class_map, classes, weight, reduction="sum")
    guides = guides + 0.2 * functional.cross_entropy(attention.transpose(1, 2), rows, reduction="sum")
    turn = functional.binary_cross_entropy_with_logits(upright, is_upright.float(), reduction="sum")
    return (ctc + guidance * guides + 0.3 * turn) / 100, float(ctc.detach()) / max(sum(map(len, labels)), 1), logits


@torch.no_grad()
def lines_right(network: Recogniser, held_out: list[list[Sample]], task: Task) -> float:
    """The share of cells whose best path spells the label exactly."""
    network = copy.deepcopy(network).eval()
    right = []
    for batch in held_out:
        for sample, paths in zip(batch, network(inputs_of(batch))[0].argmax(3), strict=True):
            read = ["".join(task.alphabet[c] for c in path.unique_consecutive() if c) for path in paths]
            right.append(read == [*sample.texts, ""][: task.lines])
    return float(np.mean(right))


@torch.no_grad()
def _freeze_norms(network: Recogniser, source: Iterator[list[Sample]]) -> None:
    """A batch holds one width of cell, so its statistics are not those that reading will use: finish on the latter."""
    torch.optim.swa_utils.update_bn((inputs_of(batch) for batch in itertools.islice(source, 60)), network)
    network.eval()


def _optimisers(network: Recogniser) -> list[torch.optim.Optimizer]:
    """Muon for the hidden convolutions, AdamW for the rest."""
    hidden = [
        p for p in network.parameters() if p.ndim == 4 and min(p.shape[:2]) >= 24 and p is not network.frames.weight
    ]
    hidden = [p for p in hidden if p is not network.centres.weight]
    rest = [p for p in network.parameters() if all(p is not q for q in hidden)]
    return [Muon(hidden), torch.optim.AdamW(rest, weight_decay=0.01)]


class Muon(torch.optim.Optimizer):
    """Momentum made orthogonal by Newton-Schulz steps.

    torch.optim.Muon takes only 2-D weights and computes in bfloat16, which is slow on most CPUs.
    """

    def __init__(self, parameters: list[torch.nn.Parameter]) -> None:
        super().__init__(parameters, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        rate = self.param_groups[0]["lr"]
        for weight in self.param_groups[0]["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            x = momentum.lerp_(weight.grad, 0.05).lerp(weight.grad, 0.05).reshape(len(weight), -1)
            x = (x / (x.norm() + 1e-7)).to(torch.bfloat16 if FAST_BFLOAT16 else torch.float32)
            for _ in range(4):
                gram = x @ x.T
                x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
            weight.mul_(1 - 0.05 * rate).add_(x.reshape(weight.shape), alpha=-0.2 * rate * math.sqrt(max(x.shape)))


def main(
    model: Annotated[str, typer.Argument(help="numbers or words")],
    data: Annotated[Path, typer.Argument(help="The folder of handwriting files; see models/README.md")],
    run: Annotated[Path, typer.Option(help="Where checkpoints and traced glyphs are kept")] = Path("runs"),
    name: Annotated[str, typer.Option(help="The checkpoint's name; the model's by default")] = "",
    steps: int = 20_000,
    cooldown: Annotated[int, typer.Option(help="The last steps, over which the rate falls to zero")] = 10_000,
    rate: float = 2e-3,
    non_commercial: Annotated[bool, typer.Option(help="Also learn from the non-commercial sources")] = False,
    start: Annotated[Path | None, typer.Option(help="An exported model to go on from")] = None,
    cells: Annotated[Path | None, typer.Option(help="Confirmed cells from `sheetreader export`, for numbers")] = None,
    threads: int = 2,
) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    seed = zlib.crc32((name or model).encode())  # two networks of one task must differ
    torch.manual_seed(seed)
    task, checkpoint = TASKS[model], run / f"{name or model}.pt"
    network = task.network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimisers, done = _optimisers(network), 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        network.load_state_dict(state["network"])
        for optimiser, saved in zip(optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        done = state["step"]
    checks = batches(model, bank_of(data, run / "glyphs", True, held_out=True), np.random.default_rng(1))
    held_out = [next(checks) for _ in range(60)]
    bank = bank_of(data, run / "glyphs", non_commercial, held_out=False)
    rng, real = np.random.default_rng([seed, done]), confirmed.samples(cells) if cells else []
    source = _ahead(_with_confirmed(batches(model, bank, rng, turned=0.05), real, rng))
    if start and not done:
        load_exported(network, start, map(inputs_of, itertools.islice(source, 30)))
    losses, began = [], time.monotonic()
    for step, batch in zip(range(done + 1, steps + 1), source, strict=False):
        left = min(1, (steps - step + 1) / cooldown)
        if network.training and left < FREEZE_NORMS_AT:
            _freeze_norms(network, batches(model, bank, np.random.default_rng(3)))
        loss, per_character, logits = _loss(network, batch, task, guidance=0.1 if start else max(0.1, 1 - step / 3000))
        _note_misses(bank, batch, logits, task)
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / 50, left)
            optimiser.step()
        losses.append(per_character)
        if step % 250 == 0 or step == steps:
            state = {"network": network.state_dict(), "optimisers": [o.state_dict() for o in optimisers], "step": step}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
        if step % 500 == 0 or step == steps:
            right = lines_right(network, held_out, task)
            print(
                f"step {step}  loss {np.mean(losses):.4f}  held out {right:.4f}  {time.monotonic() - began:.0f} s",
                flush=True,
            )
            losses = []


if __name__ == "__main__":
    typer.run(main)
