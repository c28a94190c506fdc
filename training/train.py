"""Trains a recogniser: `python -m training.train numbers DATA`. A stopped run resumes from its checkpoint."""

import itertools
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

from training import confirmed, strings
from training.batches import (
    TASKS,
    Missed,
    bank_of,
    batches,
    inputs_of,
    note_missed_cells,
    note_missed_glyphs,
    with_confirmed,
)
from training.cells import Sample
from training.loss import lines_right, loss_of
from training.network import Recogniser
from training.optimisers import optimisers_for, resume, save
from training.weights import load_exported

FREEZE_NORMS_AT = 0.6  # of the full rate


@torch.no_grad()
def _freeze_norms(network: Recogniser, source: Iterator[list[Sample]]) -> None:
    """A batch holds one width of cell, so its statistics are not those that reading will use: finish on the latter."""
    torch.optim.swa_utils.update_bn((inputs_of(batch) for batch in itertools.islice(source, 60)), network)
    network.eval()


def _borrow_layers(network: Recogniser, checkpoint: Path) -> None:
    """There are few letters to learn from, and the strokes of digits are much the same."""
    own, trained = network.state_dict(), torch.load(checkpoint)["network"]
    network.load_state_dict({name: each for name, each in trained.items() if each.shape == own[name].shape}, False)


def main(
    model: Annotated[str, typer.Argument(help="numbers or words")],
    data: Annotated[Path, typer.Argument(help="The folder of handwriting files; see models/README.md")],
    run: Annotated[Path, typer.Option(help="Where checkpoints and traced glyphs are kept")] = Path("runs"),
    steps: int = 38_000,
    cooldown: Annotated[int, typer.Option(help="The last steps, over which the rate falls to zero")] = 10_000,
    rate: float = 2e-3,
    start: Annotated[Path | None, typer.Option(help="An exported model to go on from")] = None,
    cells: Annotated[Path | None, typer.Option(help="Confirmed cells from `sheetreader export`, for numbers")] = None,
    threads: int = 1,
) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    seed = zlib.crc32(model.encode())
    torch.manual_seed(seed)
    task, checkpoint = TASKS[model], run / f"{model}.pt"
    network = task.network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimisers = optimisers_for(network, last=[network.frames, network.centres])
    if model == "words" and (run / "numbers.pt").exists():
        _borrow_layers(network, run / "numbers.pt")
    done = resume(checkpoint, network, optimisers)
    unseen = bank_of(data, run / "glyphs", held_out=True)
    held_out = list(itertools.islice(batches(model, unseen, np.random.default_rng(1)), 30))
    shelf = strings.Shelf(data) if model == "numbers" else None
    bank = bank_of(data, run / "glyphs", held_out=False)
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
        if step % 200 == 0 or step == steps:
            save(checkpoint, network, optimisers, step)
        if step % 1000 == 0 or step == steps:
            right = lines_right(network, held_out, task)
            print(
                f"step {step}  loss {np.mean(losses):.4f}  held out {right:.4f}  {time.monotonic() - began:.0f} s",
                flush=True,
            )
            losses = []


if __name__ == "__main__":
    typer.run(main)
