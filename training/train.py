"""Trains a recogniser: `python -m training.train numbers DATA`. A stopped run resumes from its checkpoint."""

import copy
import itertools
import math
import time
import zlib
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import torch
import typer
from torch import Tensor
from torch.nn import functional

from sheetreader.recognition.strip import FAR, NEAR, NUMBER_ALPHABET, WORD_ALPHABET, network_input
from training import confirmed, glyphs, strings
from training.camera import Rng
from training.cells import Sample, number_sample, real_sample, word_sample
from training.network import ROWS, STRIDE, Recogniser
from training.shapes import own_writer
from training.weights import load_exported

PIXELS_PER_BATCH = 3600  # of strip width
REAL_SHARE = (48, 56, 80, 96, 130), (0.2, 0.45, 0.45, 0.25, 0.03)  # of the cells, by strip width
FAR_SHARE = (48, 56, 96, 144, 168), (0.0, 0.22, 0.3, 0.15, 0.0)  # likewise
MISSED = 0.3  # the loss of a real number that is worth showing again
REPEATED = 0.1, 2.0  # a generated cell with a loss in this range is shown once more
WAITING = 60  # cells of its width that are missed before it is
IGNORED = -100
ILLEGIBLE = 4.0  # the loss of a line beyond which it counts less and less: nobody could read some generated cells
FREEZE_NORMS_AT = 0.6  # of the full rate
FAST_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()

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
    "numbers": Task(NUMBER_ALPHABET, 2, 128, (48, 56, 64, 64, 72, 72, 80, 88, 96, 120, 144, 160, 176, 192, 224)),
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


def shelf_of(data: Path, non_commercial: bool, unclear_licence: bool, held_out: bool) -> strings.Shelf | None:
    sources = strings.NON_COMMERCIAL_SOURCES if non_commercial else {}
    sources = sources | (strings.UNCLEAR_LICENCE_SOURCES if unclear_licence else {})
    return strings.Shelf(data, sources, held_out) if sources else None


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


def _with_confirmed(source: Iterator[list[Sample]], real: list[Sample], rng: Rng) -> Iterator[list[Sample]]:
    """Each batch with two real cells of about its width."""
    for batch in source:
        size = batch[0].strip.shape[::-1]
        alike = [sample for sample in real if 0.8 < sample.strip.shape[1] / size[0] < 1.25]
        chosen = [alike[index] for index in rng.permutation(len(alike))[:2]]
        yield batch + [replace(sample, strip=np.asarray(cv2.resize(sample.strip, size), np.uint8)) for sample in chosen]


def inputs_of(batch: list[Sample]) -> Tensor:
    strips = torch.from_numpy(np.stack([network_input(sample.strip, sample.framing) for sample in batch]))
    return strips[:, None].contiguous(memory_format=torch.channels_last)


def _places(batch: list[Sample], task: Task) -> tuple[Tensor, Tensor]:
    """Targets for the class map and the attention: what stands where."""
    columns = batch[0].strip.shape[1] // STRIDE
    classes = np.zeros((len(batch), ROWS, columns), np.int64)
    rows = np.full((len(batch), task.lines, columns), IGNORED, np.int64)
    for i, sample in enumerate(batch):
        if not (sample.upright and sample.placed) or sample.texts in (["?"], ["#"]):
            classes[i] = IGNORED
            continue
        rows[i, len(sample.lines) :] = ROWS
        centres = [
            (line, char, min(max(int(x / STRIDE), 0), columns - 1), min(max(int(y / 8), 0), ROWS - 1))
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
            at = int(x / STRIDE)
            if frames[line, max(at - 2, 0) : at + 3, task.alphabet.index(char)].sum() < 0.75:
                bank.missed(char, glyph)


def cell_losses(logits: Tensor, batch: list[Sample], task: Task) -> Tensor:
    """Each label's negative log-likelihood, (cell, line). A line of "?" or "#" alone may be spelt with any number of
    them, and the decimal mark of a real number, which is not always written, may be read or not."""
    frames = logits.log_softmax(3)
    optional = [i for i, sample in enumerate(batch) if sample.real and "," in sample.real.text]
    if optional:
        frames = frames.clone()
        frames[optional, :, :, 0] = frames[optional][..., [0, task.alphabet.index(",")]].logsumexp(3)
    frames = frames.flatten(0, 1)
    labels = [text for sample in batch for text in [*sample.texts, "", ""][: task.lines]]
    losses = _ctc(frames, [[task.alphabet.index(char) for char in label] for label in labels])
    for sign in "?#":
        if lines := [i for i, label in enumerate(labels) if label == sign]:
            allowed = frames[lines][..., [0, task.alphabet.index(sign)]].double()
            nothing_else = allowed.logsumexp(2).sum(1)
            silence = (allowed[..., 0].sum(1) - nothing_else).clamp(max=-1e-12)
            losses = losses.index_put(
                (torch.tensor(lines),), -(nothing_else + torch.log(-torch.expm1(silence))).float()
            )
    return losses.view(len(batch), task.lines).clamp(min=0)


def _ctc(frames: Tensor, labels: list[list[int]]) -> Tensor:
    """PyTorch's gradient of the CTC loss is right only for frames straight from a softmax, so these get one more,
    and what it takes away is added back."""
    losses = functional.ctc_loss(
        frames.log_softmax(2).transpose(0, 1),
        torch.tensor([index for label in labels for index in label], dtype=torch.long),
        torch.full((len(labels),), frames.shape[1]),
        torch.tensor([len(label) for label in labels]),
        reduction="none",
        zero_infinity=True,
    )
    return losses - frames.logsumexp(2).sum(1)


def _loss(network: Recogniser, batch: list[Sample], task: Task, guidance: float) -> tuple[Tensor, Tensor, Tensor]:
    """What to minimise, each cell's own loss, and the logits."""
    with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT16):
        outputs = network(inputs_of(batch))
    logits, upright, _, class_map, attention = (output.float() for output in outputs)
    is_upright = torch.tensor([sample.upright for sample in batch])
    losses = cell_losses(logits, batch, task) * is_upright[:, None]
    ctc = ILLEGIBLE * torch.log1p(losses / ILLEGIBLE).sum()
    classes, rows = _places(batch, task)
    weight = torch.ones(len(task.alphabet))
    weight[0] = 0.1
    guides = functional.cross_entropy(class_map, classes, weight, reduction="sum")
    guides = guides + 0.2 * functional.cross_entropy(attention.transpose(1, 2), rows, reduction="sum")
    turn = functional.binary_cross_entropy_with_logits(upright, is_upright.float(), reduction="sum")
    return (ctc + guidance * guides + 0.3 * turn) / 100, losses.detach().sum(1), logits


@torch.no_grad()
def lines_right(network: Recogniser, held_out: list[list[Sample]], task: Task) -> float:
    """The share of cells whose label gets more than half of the probability."""
    network = copy.deepcopy(network).eval()
    losses = torch.cat([cell_losses(network(inputs_of(batch))[0], batch, task).sum(1) for batch in held_out])
    return float((losses < math.log(2)).float().mean())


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
    unclear_licence: Annotated[bool, typer.Option(help="Also from real numbers with no clear licence")] = False,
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
    unseen = bank_of(data, run / "glyphs", True, held_out=True)
    held_out = list(itertools.islice(batches(model, unseen, np.random.default_rng(1)), 30))
    shelf = shelf_of(data, non_commercial, unclear_licence, held_out=False) if model == "numbers" else None
    bank = bank_of(data, run / "glyphs", non_commercial, held_out=False)
    rng, real = np.random.default_rng([seed, done]), confirmed.samples(cells) if cells else []
    again: Missed = defaultdict(deque)
    source = _with_confirmed(batches(model, bank, rng, 0.04, shelf, again), real, rng)
    if start and not done:
        load_exported(network, start, map(inputs_of, itertools.islice(source, 15)))
    if start:
        network.eval()  # its norms are frozen already
    losses, began = [], time.monotonic()
    for step, batch in zip(range(done + 1, steps + 1), source, strict=False):
        left = min(1, (steps - step + 1) / cooldown)
        if network.training and left < FREEZE_NORMS_AT:
            _freeze_norms(network, batches(model, bank, np.random.default_rng(3)))
        loss, by_cell, logits = _loss(network, batch, task, guidance=0.1 if start else max(0.1, 1 - step / 3000))
        _note_misses(bank, batch, logits, task)
        for sample, cell_loss in zip(batch, by_cell.tolist(), strict=True):
            if shelf and sample.real and cell_loss > MISSED:
                shelf.missed(sample.real)
            elif not sample.is_repeat and REPEATED[0] < cell_loss < REPEATED[1]:
                again[sample.strip.shape[1]].append(sample)
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / 50, left)
            optimiser.step()
        losses.append(float(by_cell.mean()))
        if step % 100 == 0 or step == steps:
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
