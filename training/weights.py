"""Loads exported weights back into a network, so that training can go on from a shipped model."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from training.network import Recogniser

WEIGHT_RMS = 0.04  # usual in training; before a batch norm the scale sets only how fast a weight learns


@torch.no_grad()
def load_exported(network: Recogniser, path: Path, inputs: Iterable[Tensor]) -> None:
    """The export folded each batch norm into its convolution; `inputs` give the statistics to part them again."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            values, scale = stored[node.input[0]], stored[node.input[1]]
            stored[node.output[0]] = values * scale.reshape(-1, *[1] * (values.ndim - 1))
    network.load_state_dict({name.removeprefix("network."): value for name, value in stored.items()}, strict=False)
    pairs: dict[Any, Any] = {}  # each convolution with its norm
    for node in graph.node:
        if node.op_type == "Conv" and node.input[1].startswith("onnx::"):
            names = node.name.split("/")[2:-1]
            block = network.get_submodule(
                next(n for n in names[::-1] if n.split(".")[0] == names[0].split(".")[0])[:-2]
            )
            assert isinstance(block, nn.Sequential)
            conv, norm = block[0], block[1]
            conv.get_parameter("weight").copy_(stored[node.input[1]])
            norm.get_parameter("bias").copy_(stored[node.input[2]])
            pairs[conv] = norm
    outputs: dict[nn.Module, list[Tensor]] = {conv: [] for conv in pairs}
    hooks = [
        conv.register_forward_hook(lambda m, _, y: outputs[m].append(torch.stack([y, y * y]).mean((1, 3, 4))))
        for conv in pairs
    ]
    network.eval()
    for batch in inputs:
        network(batch)
    network.train()
    for hook, (conv, norm) in zip(hooks, pairs.items(), strict=True):
        hook.remove()
        mean, square = torch.stack(outputs[conv]).mean(0)
        deviation = (square - mean**2).clamp(min=1e-8).sqrt()
        scale = WEIGHT_RMS / conv.weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6)
        conv.weight.mul_(scale[:, None, None, None])
        norm.running_mean.copy_(mean * scale)
        norm.running_var.copy_((deviation * scale) ** 2)
        norm.weight.copy_(deviation)
        norm.bias.add_(mean)
