"""How the networks' weights are moved, and kept between runs."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from training.loss import FAST_BFLOAT16

NARROWEST_HIDDEN = 16  # channels
Optimisers = list[torch.optim.Optimizer]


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


def optimisers_for(network: nn.Module, last: Sequence[nn.Conv2d]) -> Optimisers:
    """Muon for the hidden convolutions, AdamW for the `last` ones and the rest."""
    hidden = [p for p in network.parameters() if p.ndim == 4 and min(p.shape[:2]) >= NARROWEST_HIDDEN]
    hidden = [p for p in hidden if all(p is not layer.weight for layer in last)]
    rest = [p for p in network.parameters() if all(p is not q for q in hidden)]
    return [Muon(hidden), torch.optim.AdamW(rest, weight_decay=0.01)]


def resume(checkpoint: Path, network: nn.Module, optimisers: Optimisers) -> int:
    """The number of steps that were made already."""
    if not checkpoint.exists():
        return 0
    state = torch.load(checkpoint)
    network.load_state_dict(state["network"])
    for optimiser, saved in zip(optimisers, state["optimisers"], strict=True):
        optimiser.load_state_dict(saved)
    return int(state["step"])


def save(checkpoint: Path, network: nn.Module, optimisers: Optimisers, step: int) -> None:
    state = {"network": network.state_dict(), "optimisers": [each.state_dict() for each in optimisers], "step": step}
    torch.save(state, checkpoint.with_suffix(".part"))
    checkpoint.with_suffix(".part").replace(checkpoint)
