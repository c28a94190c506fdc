"""Whether the non-commercial sources help: `python -m training.ablation DATA`.

A small classifier of single characters stands in for the recognisers, which take hours to train. It learns with and
without those sources, and both times reads the held-out writers of all sources.
"""

import string
from pathlib import Path

import cv2
import numpy as np
import torch
import typer
from torch import Tensor, nn

from training.batches import bank_of
from training.glyphs import Bank, Glyph

CLASSES = string.digits + string.ascii_lowercase
GROUPS = {"digits": np.s_[:10], "letters": np.s_[10:]}
SIDE = 24


def _pictures(glyphs: list[Glyph], rng: np.random.Generator, distortion: float) -> Tensor:
    pictures = np.zeros((len(glyphs), 1, SIDE, SIDE), np.float32)
    for picture, glyph in zip(pictures, glyphs, strict=True):
        points = (glyph.spine - (glyph.width / 2, glyph.height / 2)) @ (np.eye(2) + rng.normal(0, distortion, (2, 2)))
        x, y = np.clip(points * 0.75 * SIDE + SIDE / 2, 0, SIDE - 1).astype(int).T
        picture[0, y, x] = 1
        picture[0] = cv2.GaussianBlur(picture[0], (3, 3), 0)
    return torch.from_numpy(pictures)


def _trained(bank: Bank, steps: int, rng: np.random.Generator) -> nn.Module:
    layers = [
        layer
        for inputs, outputs in ((1, 16), (16, 32), (32, 64))
        for layer in (nn.Conv2d(inputs, outputs, 3, padding=1), nn.MaxPool2d(2), nn.BatchNorm2d(outputs), nn.ReLU())
    ]
    network = nn.Sequential(*layers, nn.Flatten(), nn.Linear(64 * 9, len(CLASSES)))
    optimiser = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps)
    for _ in range(steps):
        labels = np.concatenate([rng.integers(10, size=44), rng.integers(10, len(CLASSES), size=20)])
        choices = [bank.writer(rng).get(CLASSES[label]) or bank.pool[CLASSES[label]] for label in labels]
        pictures = _pictures([each[rng.integers(len(each))] for each in choices], rng, 0.1)
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(pictures), torch.from_numpy(labels)).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    return network.eval()


def main(data: Path, run: Path = Path("runs"), steps: int = 2500) -> None:
    torch.set_num_threads(1)
    held_out = bank_of(data, run / "glyphs", True, held_out=True).pool
    for non_commercial in (False, True):
        torch.manual_seed(0)
        rng = np.random.default_rng(0)
        network = _trained(bank_of(data, run / "glyphs", non_commercial, held_out=False), steps, rng)
        for name, group in GROUPS.items():
            with torch.no_grad():
                wrong = torch.cat(
                    [
                        network(_pictures(held_out[char], rng, 0))[:, group].argmax(1) != label
                        for label, char in enumerate(CLASSES[group])
                    ]
                )
            print(f"non-commercial {non_commercial}: {int(wrong.sum())} of {len(wrong)} {name} wrong")


if __name__ == "__main__":
    typer.run(main)
