"""Trains a recogniser: `python -m training.train numbers DATA`. A stopped run resumes from its checkpoint."""

import itertools
import math
import time
import zlib
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import torch
import typer

from training import confirmed
from training.batches import (
    TASKS,
    Missed,
    bank_of,
    batches,
    inputs_of,
    note_missed_cells,
    note_missed_glyphs,
    shelf_of,
    with_confirmed,
)
from training.cells import Sample
from training.loss import FAST_BFLOAT16, lines_right, loss_of
from training.network import Recogniser
from training.weights import load_exported

FREEZE_NORMS_AT = 0.6  # of the full rate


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
    source = with_confirmed(batches(model, bank, rng, 0.04, shelf, again), real, rng)
    if start and not done:
        load_exported(network, start, map(inputs_of, itertools.islice(source, 15)))
    if start:
        network.eval()  # its norms are frozen already
    losses, began = [], time.monotonic()
    for step, batch in zip(range(done + 1, steps + 1), source, strict=False):
        left = min(1, (steps - step + 1) / cooldown)
        if network.training and left < FREEZE_NORMS_AT:
            _freeze_norms(network, batches(model, bank, np.random.default_rng(3)))
        loss, by_cell, logits = loss_of(network, batch, task, guidance=0 if start else max(0.1, 1 - step / 3000))
        note_missed_glyphs(bank, batch, logits, task)
        note_missed_cells(batch, by_cell.tolist(), shelf, again)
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
