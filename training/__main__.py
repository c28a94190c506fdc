"""Trains the map and both handwriting networks from nothing: `python -m training DATA`. A stopped run resumes."""

from pathlib import Path

import typer

from training import export, train, train_map

STEPS = {"numbers": 38_000, "words": 4_000}  # the words begin from the numbers' layers


def main(data: Path, run: Path = Path("runs"), out: Path = Path("models")) -> None:
    for model, steps in STEPS.items():
        train.main(model, data, run, steps, cooldown=steps // 2)
        export.main(model, data, run, out)
    train_map.main(data, run, out)


if __name__ == "__main__":
    typer.run(main)
