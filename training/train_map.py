"""Trains and exports the map of the page: `python -m training.train_map DATA`. A stopped run resumes."""

import time
import warnings
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
import typer
from torch import Tensor, nn
from torch.nn import functional

from sheetreader.vision.page_map import network_input
from training import page_camera, page_layers
from training.batches import bank_of
from training.camera import Rng
from training.glyphs import Bank
from training.loss import FAST_BFLOAT16
from training.optimisers import optimisers_for, resume, save

CROP, CROPS = 256, 6  # pixels along each side, and how many make a batch
KEPT = 300  # photos that crops are taken from
NEW_FORM, NEW_PHOTO = 0.35, 0.55  # chances at each step; generating them takes as long as learning from them
MARK_WEIGHT = 3.0  # of a pixel of a mark, against one of paper: to lose a mark is the worse error
LOOK_ALIKE_WEIGHT = 2.0  # added for a pixel that is dark and no such mark: show-through, a fold, print for pencil
PLANE_WEIGHTS = 2.0, 1.3, 1.3, 0.25  # pencil, rule, print, cover


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, size, stride, dilation * ((size - 1) // 2), dilation, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(True))


class Mapper(nn.Module):
    """A small U-Net. Its last layer gives each of its places four pixels of each plane."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList([
            _conv(1, 16, 6, 2),
            nn.Sequential(_conv(16, 32, 3, 2), _conv(32, 32)),
            nn.Sequential(_conv(32, 48, 3, 2), _conv(48, 48)),
            nn.Sequential(_conv(48, 64, 3, 2), _conv(64, 64)),
            nn.Sequential(_conv(64, 96, 3, 2), _conv(96, 96), _conv(96, 96, dilation=2), _conv(96, 64)),
        ])  # fmt: skip
        self.up = nn.ModuleList([_conv(64, 48), _conv(48, 32), _conv(32, 16), _conv(16, 16)])
        self.planes = nn.Conv2d(16, 16, 1)
        nn.init.constant_(self.planes.get_parameter("bias"), -2.5)

    def forward(self, features: Tensor) -> Tensor:
        """From (N, 1, H, W) to logits (N, 16, H / 2, W / 2)."""
        skips = []
        for block in self.down:
            skips.append(features := block(features))
        for block, skip in zip(self.up, skips[-2::-1], strict=True):
            features = block(functional.interpolate(features, scale_factor=2.0) + skip)
        logits: Tensor = self.planes(features)
        return logits


class _Exported(nn.Module):
    def __init__(self, network: Mapper) -> None:
        super().__init__()
        self.network = network

    def forward(self, picture: Tensor) -> Tensor:
        return functional.pixel_shuffle((255 * self.network(picture).sigmoid()).to(torch.uint8), 2)


def _batches(bank: Bank, rng: Rng) -> Iterator[tuple[Tensor, Tensor]]:
    photos: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=KEPT)
    forms = deque([page_layers.layers(bank, rng) for _ in range(2)], maxlen=12)
    while True:
        if rng.random() < NEW_FORM:
            forms.append(page_layers.layers(bank, rng))
        while len(photos) < KEPT / 5 or rng.random() < NEW_PHOTO:
            front, back = forms[-rng.integers(1, 3)], forms[rng.integers(len(forms))]
            gray, truth = page_camera.photographed(front, back, rng)
            photos.append((network_input(gray)[None], truth))
            if len(photos) < KEPT / 5:
                forms.append(page_layers.layers(bank, rng))
        crops = []
        for index in rng.integers(len(photos), size=CROPS):
            (x, y), turns = rng.integers(page_camera.PHOTO - CROP + 1, size=2), rng.choice([0, 0, 0, 1, 2, 3])
            crops.append([np.rot90(each[:, y : y + CROP, x : x + CROP], turns, (1, 2)) for each in photos[index]])
        inputs, truths = (torch.from_numpy(np.stack(each)) for each in zip(*crops, strict=True))
        truths = functional.pixel_unshuffle(truths, 2).contiguous(memory_format=torch.channels_last) / 255
        yield inputs.contiguous(memory_format=torch.channels_last), truths


def _loss(network: Mapper, inputs: Tensor, truth: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT16):
        logits = network(inputs)
    darkness = functional.avg_pool2d(-inputs, 2).clamp(0, 1)
    by_plane = torch.tensor(PLANE_WEIGHTS).repeat_interleave(4)[:, None, None]
    weights = by_plane * torch.lerp(1 + LOOK_ALIKE_WEIGHT * darkness, torch.tensor(MARK_WEIGHT), truth)
    return functional.binary_cross_entropy_with_logits(logits.float(), truth, weights)


def export(network: Mapper, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Exported(network).eval(),
            (torch.zeros(1, 1, CROP, CROP),),
            path,
            input_names=["picture"],
            output_names=["planes"],
            dynamic_axes={"picture": {2: "rows", 3: "columns"}},
            dynamo=False,
        )
    model = onnx.load(path)
    for weights in model.graph.initializer:  # rounded, they pack smaller for the phone
        if weights.data_type == onnx.TensorProto.FLOAT:
            weights.raw_data = onnx.numpy_helper.to_array(weights).astype(np.float16).astype(np.float32).tobytes()
    onnx.save(model, path)


def main(
    data: Path, run: Path = Path("runs"), out: Path = Path("models"), steps: int = 24_000, rate: float = 4e-3
) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    network, checkpoint = Mapper().to(memory_format=torch.channels_last), run / "map.pt"  # type: ignore[call-overload]
    optimisers = optimisers_for(network, last=[network.planes])
    done = resume(checkpoint, network, optimisers)
    source = _batches(bank_of(data, run / "glyphs", held_out=False), np.random.default_rng(done))
    losses, began = [], time.monotonic()
    for step, (inputs, truth) in zip(range(done + 1, steps + 1), source, strict=False):
        loss = _loss(network, inputs, truth)
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / 30, 1, 1.6 * (steps - step + 1) / steps)
            optimiser.step()
        losses.append(loss.item())
        if step % 200 == 0 or step == steps:
            save(checkpoint, network, optimisers, step)
            print(f"step {step}  loss {np.mean(losses):.4f}  {time.monotonic() - began:.0f} s", flush=True)
            losses = []
    export(network, out / "map.onnx")


if __name__ == "__main__":
    typer.run(main)
