"""What happens to a piece of a form on its way into a photo, with the map of the page that the photo should give."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training import camera
from training.camera import Plane, Rng
from training.page_layers import SIDE, Layers

PHOTO = 384  # pixels along each side
_YS, _XS = (axis.astype(np.float32) for axis in np.ogrid[:PHOTO, :PHOTO])
_SHAPE = PHOTO, PHOTO


def _from_a_line(rng: Rng, angle: float) -> Plane:
    """The signed distance from a line through the photo."""
    x, y = rng.uniform(0, PHOTO, 2).tolist()
    return np.asarray((_YS - y) * float(np.cos(angle)) + (_XS - x) * float(np.sin(angle)), np.float32)


def _showing_through(back: Layers, rng: Rng) -> Plane:
    """The brightness that the other side leaves, or the next page of a pad."""
    dark = 1 - back.printed ** rng.uniform(0.3, 1) * (1 - 0.7 * back.pencil)
    dark = np.roll(dark[:, ::-1] if rng.random() < 0.85 else dark, rng.integers(SIDE, size=2), (0, 1))
    turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.normal(0, 0.7), 1)
    dark = cv2.GaussianBlur(cv2.warpAffine(dark, turn, (SIDE, SIDE)), (0, 0), rng.triangular(0.8, 1.5, 3.4))
    usual_stroke = max(float(np.quantile(dark[::4, ::4], 0.99)), 0.2)
    return np.asarray(1 - np.minimum(dark / usual_stroke, 1.3) * rng.triangular(0.02, 0.13, 0.24), np.float32)


def _view(rng: Rng) -> tuple[Callable[[Plane], Plane], float]:
    """How a plane of the paper lies in the photo, and the angle of its rows."""
    angle = rng.normal(0, 0.12) if rng.random() < 0.85 else rng.uniform(-0.8, 0.8)
    step = rng.uniform(1.1, 1.65) * np.exp(rng.normal(0, 0.08, 2))  # pixels of the paper to one of the photo
    x, y = _XS - PHOTO / 2, _YS - PHOTO / 2
    depth = 1 + x * float(rng.normal(0, 2e-4)) + y * float(rng.normal(0, 3e-4))
    cos, sin, shear = float(np.cos(angle)), float(np.sin(angle)), float(rng.normal(0, 0.07))
    bend = camera.noise(rng, _SHAPE, 60) * float(rng.uniform(0, 2.5))
    across = ((x * cos - y * (sin + shear)) * float(step[0]) / depth + SIDE / 2).astype(np.float32)
    down = ((x * sin + y * cos) * float(step[1]) / depth + SIDE / 2 + bend).astype(np.float32)

    def seen(plane: Plane) -> Plane:
        soft = cv2.GaussianBlur(plane, (3, 3), 0.55)
        return np.asarray(cv2.remap(soft, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT), np.float32)

    return seen, angle


def _fold(rng: Rng, rows: float) -> Plane:
    """A crease is a soft dark line, often with a light one beside it, between two slopes of light."""
    angle = rows + rng.choice([0, 0, np.pi / 2]) + rng.normal(0, 0.04) if rng.random() < 0.75 else rng.uniform(0, 3.2)
    across = _from_a_line(rng, angle) + camera.noise(rng, _SHAPE, 30) * float(rng.uniform(0, 0.6))
    across, width = across * float(rng.choice([-1, 1])), float(rng.uniform(0.8, 3))
    crease = np.exp(-((across / width) ** 2)) * rng.uniform(0.03, 0.35)
    shine = np.exp(-((across / width + 2) ** 2)) * rng.uniform(0, 0.12)
    slope = (across > 0) * np.exp(-np.abs(across) / rng.uniform(10, 300)) * rng.uniform(0.03, 0.28)
    return np.asarray((1 - crease + shine) * (1 - slope), np.float32)


def _light(rng: Rng, rows: float) -> Plane:
    light = 1 + camera.noise(rng, _SHAPE, 60) * float(rng.uniform(0, 0.08))
    light += camera.noise(rng, _SHAPE, rng.choice([0.7, 1.5, 7])) * float(rng.uniform(0, 0.015))  # the paper's fibres
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        light *= _fold(rng, rows)
    if rng.random() < 0.4:  # a shadow
        edge = _from_a_line(rng, rng.uniform(0, 7)) + camera.noise(rng, _SHAPE, 60) * float(rng.uniform(0, 50))
        light *= 1 - float(rng.uniform(0.15, 0.65)) * (0.5 + 0.5 * np.tanh(edge / float(rng.choice([2, 5, 15, 40]))))
    if rng.random() < 0.08:  # a printer's stripe
        stripe = np.abs(_from_a_line(rng, rows + rng.choice([0, np.pi / 2]))) < rng.uniform(3, 12)
        light *= 1 - stripe * np.float32(rng.uniform(0.03, 0.12))
    if rng.random() < 0.1:  # a screen's moire
        for _ in range(2):
            waves = _from_a_line(rng, rng.uniform(0, 7)) + camera.noise(rng, _SHAPE, 60) * float(rng.uniform(0, 6))
            light *= 1 + np.sin(waves * float(np.exp(rng.uniform(-1.8, 0.8)))) * float(rng.uniform(0.02, 0.12))
    return np.asarray(light, np.float32)


def _surface(rng: Rng) -> Plane:
    """Wood, a cloth, skin or plastic."""
    kind, grain = rng.random(), camera.noise(rng, _SHAPE, rng.choice([0.7, 1.5, 7, 30])).copy()
    along = _from_a_line(rng, angle := rng.uniform(0, 7))
    if kind < 0.15:  # planks
        streaks = rng.normal(0, 1, 400)
        grain[:] = np.interp(along / rng.uniform(3, 14), np.arange(-200, 200), streaks)
    elif kind < 0.3:
        grain[:] = np.sin(along / rng.uniform(1, 6) + 3 * camera.noise(rng, _SHAPE, 30)) + grain / 2
    elif kind < 0.45:
        period = rng.uniform(1.5, 14)
        grain[:] = np.sign(np.sin(along / period)) + np.sign(np.sin(_from_a_line(rng, angle + np.pi / 2) / period))
    elif kind < 0.55:
        grain[:] = 2 * (camera.noise(rng, _SHAPE, 7) > rng.uniform(0, 1.5))
    return np.asarray(rng.uniform(0.08, 0.85) * np.exp(grain * rng.uniform(0.02, 0.25)), np.float32)


def _thing(rng: Rng, rows: float) -> tuple[Plane, Plane]:
    """Where something lies on the paper, or the paper ends, and its brightness."""
    where, kind, surface = np.zeros(_SHAPE, np.float32), rng.random(), _surface(rng)
    x, y = rng.integers(PHOTO, size=2).tolist()
    angle = rng.uniform(0, 7) if rng.random() < 0.6 else rows + rng.choice([0, np.pi / 2]) + rng.normal(0, 0.03)
    if kind < 0.35:
        edge = _from_a_line(rng, angle)
        where[:] = edge * np.sign(-edge[PHOTO // 2, PHOTO // 2]) > 0
    elif kind < 0.7:  # a pencil or a finger
        end = (np.array([x, y]) + rng.normal(0, 400) * np.array([np.cos(angle), -np.sin(angle)])).astype(int).tolist()
        cv2.line(where, (x, y), end, 1, int(np.exp(rng.uniform(2.7, 4.6))))
        depth = cv2.distanceTransform(where.astype(np.uint8), cv2.DIST_L2, 3)
        surface = (surface.mean() + surface / 4) * (0.6 + 0.3 * np.minimum(depth / rng.uniform(2, 20), 1))
    elif kind < 0.85:  # a coin or a cup
        cv2.circle(where, (x, y), int(rng.uniform(18, 120)), 1, -1)
    else:  # a card or a slip of paper
        outline = cv2.boxPoints(((x, y), rng.uniform(60, 260, 2).tolist(), -np.degrees(angle)))
        cv2.fillConvexPoly(where, outline.astype(np.int32), (1,))
        surface = surface if rng.random() < 0.5 else np.full(_SHAPE, rng.uniform(0.85, 1.12), np.float32)
    return np.asarray(cv2.GaussianBlur(where, (0, 0), rng.uniform(0.5, 2)), np.float32), surface


def _lens_and_sensor(scene: Plane, rng: Rng) -> NDArray[np.uint8]:
    image: NDArray[Any] = scene * float(rng.uniform(60, 250))
    if rng.random() < 0.12:  # a shaken hand
        kernel = np.zeros((7, 7), np.float32)
        dx, dy = rng.integers(-2, 3, 2).tolist()
        cv2.line(kernel, (3 - dx, 3 - dy), (3 + dx, 3 + dy), 1)
        image = cv2.filter2D(image, -1, kernel / kernel.sum())
    image = cv2.GaussianBlur(
        image, (0, 0), 0.3 + 1.4 * rng.random() ** 3 if rng.random() < 0.93 else rng.uniform(1.5, 3)
    )
    if rng.random() < 0.3:  # the phone's sharpening
        image = image + rng.uniform(0.3, 1.3) * (image - cv2.GaussianBlur(image, (0, 0), 1.3))
    image = image + camera.noise(rng, _SHAPE, rng.choice([0, 0.7])) * (0.3 + 4 * rng.random() ** 2)
    if rng.random() < 0.08:  # a scanner's filter
        image = (image / cv2.blur(cv2.dilate(image, np.ones((15, 15))), (31, 31)) - 0.9) * rng.uniform(300, 1800) + 255
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.triangular(35, 90, 98))]
    jpeg = cv2.imencode(".jpg", np.clip(image, 0, 255).astype(np.uint8), quality)[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), np.uint8)


def photographed(front: Layers, back: Layers, rng: Rng) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """A grey photo (PHOTO, PHOTO), and its true map (4, PHOTO, PHOTO): pencil, rule, print and cover, of 255."""
    seen, rows = _view(rng)
    paper = front.printed * _showing_through(back, rng) if rng.random() < 0.55 else front.printed
    written = seen(front.written)
    if rng.random() < 0.15:  # graphite shines
        written *= 1 - 0.5 * np.clip(camera.noise(rng, _SHAPE, 60), 0, 1)
    scene, cover = seen(paper) * (1 - written), np.zeros(_SHAPE, np.float32)
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        where, surface = _thing(rng, rows)
        shadow = np.roll(cv2.blur(where, (15, 15)), rng.integers(-9, 10, 2), (0, 1)) * float(rng.uniform(0.1, 0.5))
        scene, cover = scene * (1 - shadow) * (1 - where) + surface * where, np.maximum(cover, where)
    scene = scene * _light(rng, rows)
    if rng.random() < 0.06:  # a lamp's glare
        x, y, radius = rng.uniform((0, 0, 30), (PHOTO, PHOTO, 110)).tolist()
        glare = np.minimum(1.5 * np.exp(-(((_XS - x) ** 2 + (_YS - y) ** 2) / radius**2)), 1)
        scene, cover = scene * (1 - glare) + 1.15 * glare, np.maximum(cover, glare > 0.85)
    if rng.random() < 0.06:  # the camera's date
        stamp = np.zeros(_SHAPE, np.float32)
        date = camera.typeset(f"{rng.integers(2000, 2040)}/{rng.integers(1, 13)} 18:05", rng.uniform(16, 45), 380, rng)
        camera.paste(stamp, date, *rng.integers(PHOTO - 40, size=2).tolist())
        scene = (
            scene * (1 - cv2.dilate(stamp, np.ones((3, 3))) * float(rng.uniform(0, 0.6))) * (1 - stamp) + 1.3 * stamp
        )
    planes = [np.clip(1.5 * seen(plane), 0, 1) * (1 - cover) for plane in (front.pencil, front.rule, front.text)]
    return _lens_and_sensor(scene.astype(np.float32), rng), (255 * np.stack([*planes, cover])).astype(np.uint8)
