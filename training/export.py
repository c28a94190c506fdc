"""Writes a checkpoint as 8-bit ONNX, calibrated on held-out writers: `python -m training.export numbers DATA`."""

import itertools
import re
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import torch
import typer
from onnxruntime import quantization
from torch import Tensor, nn

from sheetreader.recognition.strip import HEIGHT
from training.batches import TASKS, Task, bank_of, batches, inputs_of
from training.cells import Sample
from training.loss import cell_losses, forgiving, lines_right
from training.network import Recogniser

TEMPERATURES = np.arange(0.7, 1.6, 0.05)


class _Calibrated(nn.Module):
    def __init__(self, network: Recogniser, temperature: float) -> None:
        super().__init__()
        self.network, self.temperature = network, temperature

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        logits, upright, shapes, _, _ = self.network(strips)
        return (logits / self.temperature).softmax(3), upright, shapes


@torch.no_grad()
def _losses(network: Recogniser, batch: list[Sample], task: Task) -> list[float]:
    """The loss at each temperature."""
    logits = network(inputs_of(batch))[0]
    return [float(forgiving(cell_losses(logits / temperature, batch, task))) for temperature in TEMPERATURES]


def _quantise(path: Path, examples: list[list[Sample]]) -> None:
    """The heavy convolutions in 8 bits, which nearly halves the time. Weights keep to 7 bits, as sums of full ones
    overflow on processors without VNNI."""
    inputs = ({"strips": inputs_of(batch[:4]).contiguous().numpy()} for batch in examples)
    heavy = re.compile(r"/network/(stem/stem\.[1-4]|blocks|Add(_1)?$)")
    quantization.quantize_static(
        path,
        path,
        SimpleNamespace(get_next=lambda: next(inputs, None)),
        per_channel=True,
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_quantize=[node.name for node in onnx.load(path).graph.node if heavy.match(node.name)],
    )


def main(
    model: str,
    data: Path,
    run: Path = Path("runs"),
    out: Path = Path("models"),
    checks: int = 45,
    temperature: float | None = None,
) -> None:
    task = TASKS[model]
    network = task.network().eval()
    network.load_state_dict(torch.load(run / f"{model}.pt")["network"])
    source = batches(model, bank_of(data, run / "glyphs", held_out=True), np.random.default_rng(4))
    held_out = list(itertools.islice(source, checks))
    losses = np.sum([_losses(network, batch, task) for batch in held_out], 0) / sum(map(len, held_out))
    temperature = temperature or float(TEMPERATURES[losses.argmin()])
    path = out / f"{model}.onnx"
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Calibrated(network, temperature).eval(),
            (torch.zeros(2, 1, HEIGHT, 96),),
            path,
            input_names=["strips"],
            output_names=["frames", "upright", "shapes"],
            dynamic_axes={"strips": {0: "cells", 3: "width"}},
            dynamo=False,
        )
    _quantise(path, held_out[:40])
    onnx.checker.check_model(path)
    right = lines_right(network, held_out, task)
    print(f"{path}: temperature {temperature:.2f}; held-out cells right {right:.4f}, loss a cell {losses.min():.3f}")


if __name__ == "__main__":
    typer.run(main)
