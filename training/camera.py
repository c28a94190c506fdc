"""What pencil, a printed grid and a phone camera do to writing. On a canvas a cell is `ZOOM` times its usual size."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import cv2
import font_source_sans_pro
import numpy as np
import reportlab
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from sheetreader.recognition.strip import HEIGHT
from training.glyphs import Points

ZOOM = 2
Plane = NDArray[np.float32]
Rng = np.random.Generator


@cache
def _noise(sigma: float) -> Plane:
    field: NDArray[Any] = np.random.default_rng(0).normal(0, 1, (700, 1600)).astype(np.float32)
    field = cv2.GaussianBlur(field, (0, 0), sigma) if sigma else field
    return np.asarray(field / field.std(), np.float32)


def noise(rng: Rng, shape: tuple[int, ...], sigma: float) -> Plane:
    """Noise of deviation 1 whose grain is `sigma` pixels."""
    field = _noise(sigma)
    if shape[0] >= field.shape[0] or shape[1] >= field.shape[1]:
        return np.tile(field, (shape[0] // field.shape[0] + 1, shape[1] // field.shape[1] + 1))[: shape[0], : shape[1]]
    y, x = rng.integers(field.shape[0] - shape[0]), rng.integers(field.shape[1] - shape[1])
    return field[y : y + shape[0], x : x + shape[1]]


def ink(points: Points, shape: tuple[int, int], radius: float, rng: Rng, pencil: bool) -> Plane:
    """How much of each pixel a pen of `radius` covers along `points`, 0 to 1."""
    x, y = np.rint(points).astype(int).T
    inside = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
    canvas = np.ones(shape, np.uint8)
    canvas[y[inside], x[inside]] = 0
    pressure = noise(rng, shape, 7) * np.float32(rng.triangular(0.02, 0.06, 0.28))
    cover = np.clip(radius * (1 + pressure) + 0.5 - cv2.distanceTransform(canvas, cv2.DIST_L2, 3), 0, 1)
    grain = noise(rng, shape, 0.7) * np.float32(rng.uniform(0.05, 0.3) if pencil else 0.03)
    return np.asarray(cover * np.clip(0.85 + pressure + grain, 0.15, 1.15), np.float32)


@cache
def _fonts() -> list[ImageFont.FreeTypeFont]:
    files = sorted((Path(font_source_sans_pro.__file__).parent / "files").glob("*.ttf"))
    files += sorted((Path(reportlab.__file__).parent / "fonts").glob("Vera*.ttf"))
    files += sorted((Path(reportlab.__file__).parent / "fonts").glob("_e*.pfb"))  # serif faces
    return [ImageFont.truetype(file, 48) for file in files if "Light" not in file.name]


@cache
def _suits() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(reportlab.__file__).parent / "fonts" / "sy______.pfb", 48)


@lru_cache(4096)
def _typeset(text: str, face: int) -> Plane:
    font = _suits() if text in "♥♦♣♠" else _fonts()[face]
    left, top, right, bottom = (int(edge) for edge in font.getbbox(text))
    image = Image.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(image).text((1 - left, 1 - top), text, 255, font)
    return np.asarray(image, np.float32) / np.float32(255)


def typeset(text: str, height: float, widest: float, rng: Rng, face: int | None = None) -> Plane:
    """Printed text of at most this height and width; in any face, unless one is named by a number."""
    image = _typeset(text, int(rng.integers(len(_fonts())) if face is None else face % len(_fonts())))
    scale = min(height / image.shape[0], widest / image.shape[1])
    size = max(int(image.shape[1] * scale), 1), max(int(image.shape[0] * scale), 1)
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.float32)


def paste(canvas: Plane, patch: Plane, x: int, y: int) -> None:
    region = canvas[y : y + patch.shape[0], x : x + patch.shape[1]]
    np.maximum(region, patch[: region.shape[0], : region.shape[1]], out=region)


def _rounded_boxes(rules: NDArray[np.uint8], corner: tuple[int, int], tone: float, weight: int, rng: Rng) -> None:
    """Each cell as a box of its own with round corners, and the edges of the boxes around it."""
    height, width = rules.shape
    pitch = np.array([width - 2 * corner[0], height - 2 * corner[1]])
    radius, inset = rng.uniform(2, 18), rng.uniform(0, 7)
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False) + np.pi / 24
    way = np.stack([np.cos(angles), np.sin(angles)], 1)
    centre = rng.normal((width / 2, height / 2), 1.5)
    outline = centre + way * radius + np.sign(way) * (pitch / 2 - inset - radius)
    gap = rng.choice([0, 2 * (4 - inset)]) if inset < 3 else 0
    step = pitch + gap
    boxes = [np.rint((outline + step * (x, y)) * 8).astype(np.int32) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    cv2.polylines(rules, boxes, True, tone, min(weight, 3), cv2.LINE_AA, 3)


def _squares(shape: tuple[int, int], rng: Rng) -> Plane:
    """The brightness of squared paper."""
    pitch, paper = rng.uniform(24, 60), np.ones(shape, np.float32)
    tone, weight = rng.uniform(0.72, 0.95), rng.integers(1, 3)
    for lines in (paper, paper.T):
        for at in np.arange(rng.uniform(0, pitch), len(lines), pitch).astype(int):
            lines[at : at + weight] = tone
    return paper


def _hatching(shape: tuple[int, int], rng: Rng) -> Plane:
    """The brightness of a cell that is shaded with slanting lines."""
    across = np.add.outer(np.arange(shape[0]) * rng.choice([-1, 1]), np.arange(shape[1])) % rng.integers(7, 22)
    return np.where(across < rng.integers(2, 5), np.float32(rng.uniform(0.68, 0.92)), np.float32(1))


def ruled_paper(
    shape: tuple[int, int], corner: tuple[int, int], rng: Rng, absent: float, gentle: bool = False
) -> Plane:
    """The brightness of paper with a cell's four rules, each left out with probability `absent`. Some designs have
    no upright rules, dotted rules, separate boxes or squared paper."""
    height, width = shape
    rules = np.zeros(shape, np.uint8)
    ground = rng.random()
    paper = (
        _squares(shape, rng)
        if ground < 0.05
        else _hatching(shape, rng)
        if ground < 0.08
        else np.ones(shape, np.float32)
    )
    tone, weight = rng.uniform(40, 255), rng.choice([1, 1, 1, 2, 2, 3] if gentle else [1, 1, 2, 2, 3, 4, 6])
    off = rng.uniform(0.3, 1.6) if rng.random() < 0.8 else 3.0  # how well the grid was found
    sides = [(0, corner[1]), (0, height - corner[1]), (1, corner[0]), (1, width - corner[0])]
    design = rng.random()
    if design < 0.05:
        _rounded_boxes(rules, corner, tone, int(weight), rng)
        sides = []
    elif design < 0.11:
        sides = sides[:2]
    for side, (axis, place) in enumerate(sides):
        if rng.random() < absent:
            continue
        at, tilt = place + rng.normal(0, off), rng.normal(0, off / 2)
        heavy = rng.random() < 0.2
        outward = 1 if side % 2 else -1
        for shift in (0, outward * rng.uniform(5, 10))[: 1 + (rng.random() < 0.06)]:
            ends = np.array([[0, at + shift - tilt], [shape[1 - axis], at + shift + tilt]])[:, :: -1 if axis else 1]
            thickness = int(weight + heavy * rng.integers(1, 4))
            cv2.polylines(rules, [np.rint(ends * 8).astype(np.int32)], False, 240 if heavy else tone, thickness, 16, 3)
        if rng.random() < 0.14:  # a shaded or coloured neighbour, or this cell shaded
            beyond = np.s_[max(int(at), 0) :] if (side % 2) ^ (rng.random() < 0.3) else np.s_[: max(int(at), 0)]
            outer = (beyond.start is not None) == bool(side % 2)
            (paper.T if axis else paper)[beyond] *= rng.uniform((0.5 if gentle else 0.15) if outer else 0.75, 0.95)
    if design > 0.94:
        period = rng.integers(5, 18)
        rules[np.add.outer(np.arange(height), np.arange(width)) % period >= period * rng.uniform(0.35, 0.7)] = 0
    return np.asarray(paper * (1 - rules.astype(np.float32) / 280), np.float32)


def photograph(scene: Plane, rng: Rng, text_height: float, contrast: float, gentle: bool = False) -> NDArray[np.uint8]:
    """A strip from a canvas. Blur and noise are bounded by the writing's size and contrast, so it stays legible.
    `gentle` is for ink that is tangled, or has been through a camera once already."""
    height, width = scene.shape
    light = 1 + noise(rng, scene.shape, 30) * np.float32(rng.uniform(0, 0.05))
    if rng.random() < 0.15:  # the edge of a shadow
        across = np.arange(width)[None] - rng.uniform(0, width) + rng.normal() * np.arange(height)[:, None]
        light = light * (1 - rng.uniform(0.2, 0.55) * (0.5 + 0.5 * np.tanh(across / rng.choice([-25, -6, 6, 25]))))
    image: NDArray[Any] = (scene * light * rng.uniform(110 if gentle else 80, 245)).astype(np.float32)
    harshness = rng.random() ** (3 if text_height > 36 else 6) * (0.35 if gentle else 1)
    if rng.random() < 0.16 and harshness < 0.3:  # a shaken hand
        reach, angle = text_height * rng.uniform(0.03, 0.12 if gentle else 0.22), rng.uniform(0, np.pi)
        dx, dy = round(reach * np.cos(angle)), round(reach * np.sin(angle))
        kernel = np.zeros((2 * dy + 1, 2 * abs(dx) + 1), np.float32)
        cv2.line(kernel, (abs(dx) - dx, 0), (abs(dx) + dx, 2 * dy), 1)
        image = cv2.filter2D(image, -1, kernel / kernel.sum())
    image = cv2.GaussianBlur(image, (0, 0), 0.4 + harshness * text_height * 0.06 * rng.random())
    scale = float(
        np.clip(rng.uniform(10 + 21 * (1 - harshness) ** 2, 14 + 25 * (1 - harshness)) / text_height, 0.2, 0.8)
    )
    image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.25:  # the phone's sharpening
        image = image + rng.uniform(0.3, 1.2) * (image - cv2.GaussianBlur(image, (0, 0), 1.2))
    grain = min(rng.uniform(0.3, 7), float(image.mean()) * contrast * min(text_height * scale, 24) / 330)
    shot = np.clip(image + grain * noise(rng, image.shape, (0, 0.7)[rng.integers(2)]), 0, 255).astype(np.uint8)
    if rng.random() < 0.6:
        jpeg = cv2.imencode(".jpg", shot, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(int(50 + 35 * harshness), 96))])[
            1
        ]
        shot = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), np.uint8)
    resampling = cv2.INTER_AREA if scale > HEIGHT / height else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(shot, (round(width * HEIGHT / height), HEIGHT), interpolation=resampling), np.uint8)
