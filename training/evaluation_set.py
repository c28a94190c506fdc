"""Generated photos of random designs, each with its truth: `python -m training.evaluation_set FOLDER`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import typer
from PIL import Image

from sheetreader.form.table.deal_table import box
from sheetreader.model.notation import parse
from sheetreader.model.reading import COLUMNS, ROLES, Column
from sheetreader.model.sheet import Settings
from sheetreader.rules.game.games import split
from sheetreader.vision.warp import Box, corners
from training.designs import printed, random_design
from training.pages import evening, filled, in_photo, photographed

SIDES = (1950, 2600)  # pixels
LIST_ROOM = 36  # mm of an oczka cell in which tricks can be listed


def make(seed: int, path: Path) -> None:
    design, rng = random_design(seed), np.random.default_rng(seed)
    form = printed(design)
    columns = dict(zip(COLUMNS, form.columns, strict=False))
    lists = np.ptp(columns[Column(0, "oczka")]) > LIST_ROOM and design.row > 8.5 and rng.random() < 0.5
    script = evening(seed, int(rng.integers(design.rows // 2, design.rows + 1)), bool(lists))
    page, turns = filled(form, script, seed), int(rng.choice([0, 0, 0, 1, 2, 3]))
    size, skew = SIDES if page.shape[0] > page.shape[1] else SIDES[::-1], rng.uniform(0.01, 0.07)
    photo = cv2.GaussianBlur(photographed(page, seed, size, skew), (0, 0), rng.uniform(0.4, 1.2))
    Image.fromarray(np.rot90(photo, turns)).save(path, quality=85)

    def cell(text: str, place: Box) -> dict[str, Any]:
        quad, (width, height) = in_photo(corners(place), page, seed, size, skew), size
        for _ in range(turns):
            quad, width, height = np.stack([quad[:, 1], width - quad[:, 0]], 1), height, width
        entry = parse(text)
        assert entry is not None
        return {"text": text, "value": entry.value, "parts": entry.parts, "quad": quad.round().tolist()}

    deals = []
    for number, (row, texts) in enumerate(zip(form.rows, script.rows, strict=False), 1):
        cells = {column: cell(text, box(columns[column], row)) for column, text in zip(COLUMNS, texts, strict=False)}
        deals.append({"row": number} | {role: [cells[Column(player, role)] for player in (0, 1)] for role in ROLES})
    points = [tuple(int(texts[COLUMNS.index(Column(p, "pkt"))] or 0) for p in (0, 1)) for texts in script.rows]
    games = split([(row, (left, right)) for row, (left, right) in enumerate(points, 1)], 7, Settings())
    razem = form.razem[0][0], form.razem[-1][1]
    truth = {
        "design": asdict(design),
        "deals": deals,
        "games": [{"pkt": game.pkt, "winner": game.winner} for game in games],
        "razem": {"written": [cell(script.razem[p], box(columns[Column(p, "pkt")], razem)) for p in (0, 1)]},
        "mistakes": [],
    }
    path.with_suffix(".json").write_text(json.dumps(truth), encoding="utf-8")


def main(folder: Path, count: int = 60, first_seed: int = 0) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first_seed, first_seed + count):
        make(seed, folder / f"{seed:04}.jpg")


if __name__ == "__main__":
    typer.run(main)
