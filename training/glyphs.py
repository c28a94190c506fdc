"""Real writers' characters as point sets, grouped by writer, with whole writers kept out."""

import gzip
import json
import pickle
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]  # (N, 2) as (x, y), y downwards

# How often a hand is drawn from each file. All allow commercial use; models/README.md gives their licences.
SOURCES = {
    "swiss_digits": 1.3, "polish_bhmsds": 0.6, "unipen": 2.0, "pendigits": 2.0, "paper_european": 3.0,
    "paper_mnist": 1.3, "paper_teenagers": 1.3, "paper_numbers_writers": 0.4, "paper_numbers_unsorted": 0.8,
    "detexify_suits": 0.0,
}  # fmt: skip
HELD_OUT_ONE_IN = 10
RUN_LENGTH = 60  # files without writer ids keep their writers in runs, so they are split by runs
HARD_GLYPHS = 1200  # kept for each digit
MOST_MISSES = 4  # a glyph that is missed more often may be mislabelled
TRACE_SIZE = 72  # pixels along a glyph's longer side, one point each


@dataclass(frozen=True)
class Glyph:
    """One character, with its top left corner at 0 and its longer side 1."""

    spine: Points  # the pen's path
    width: float
    height: float
    body: Points | None = None  # a scan's every second inked pixel

    @property
    def blotted(self) -> bool:
        """So thick that its loops are filled and its spine is another digit's."""
        return self.body is not None and 2 * len(self.body) > 11 * len(self.spine)

    @property
    def has_core(self) -> bool:
        """A stroke runs through its very middle."""
        middle = np.array([self.width, self.height]) / 2
        return bool((np.abs(self.spine - middle) < 0.22 * middle).all(1).any())


Writer = dict[str, list[Glyph]]


def glyph_from(spine: Points, body: Points | None = None) -> Glyph:
    """Scale point sets into a glyph."""
    low = spine.min(0)
    size = spine.max(0) - low
    scale = max(float(size.max()), 1e-3)
    return Glyph(
        ((spine - low) / scale).astype(np.float32),
        float(size[0] / scale),
        float(size[1] / scale),
        None if body is None else ((body - low) / scale).astype(np.float16),
    )


def trace(path: Points, step: float) -> Points:
    """Points `step` apart along a polyline."""
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])
    at = np.linspace(0, along[-1], int(along[-1] / step) + 2)
    return np.stack([np.interp(at, along, path[:, 0]), np.interp(at, along, path[:, 1])], 1).astype(np.float32)


def from_scan(image: NDArray[np.uint8]) -> Glyph | None:
    """The glyph in a scanned character, or None if it is a blot or in crumbs."""
    from skimage.morphology import skeletonize

    on_paper = np.median(image) > 127
    ink = np.clip(np.median(image) - image, 0, 255) if on_paper else image.astype(float)
    if on_paper:  # these scans hold pieces of their form's frame
        ink[:, (ink > 25).mean(0) > 0.85] = 0
        ink[(ink > 25).mean(1) > 0.6] = 0
    ys, xs = np.nonzero(ink > 0.3 * ink.max())
    if len(ys) < 8:
        return None
    zoom = min(TRACE_SIZE / (max(np.ptp(ys), np.ptp(xs)) + 1), 5)
    ink = np.pad(ink[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1], 2).astype(np.float32)
    ink = cv2.GaussianBlur(cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC), (0, 0), 0.9)
    local_peak = cv2.dilate(ink, np.ones((9, 9), np.uint8))
    mask = ((ink > 0.58 * local_peak) & (ink > 0.17 * ink.max())).astype(np.uint8)
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask)
    keep = 1 + np.flatnonzero(stats[1:, 4] > 0.07 * stats[1:, 4].max())
    solid = np.isin(parts, keep)
    spine = np.argwhere(skeletonize(solid))[:, ::-1].astype(np.float32)
    if len(keep) > 3 or len(spine) < 25 or solid.sum() / len(spine) > 15:
        return None
    return glyph_from(spine, np.argwhere(solid)[::2, ::-1].astype(np.float32))


def _characters(folder: Path, source: str) -> Iterator[tuple[str, str, Glyph | None]]:
    strokes = folder / f"{source}.jsonl.gz"
    if strokes.exists():
        with gzip.open(strokes, "rt", encoding="utf-8") as lines:
            for item in map(json.loads, lines):
                paths = [trace(np.array(s, np.float32).reshape(-1, 2), 255 / TRACE_SIZE) for s in item["strokes"]]
                yield item["label"], item["writer"], glyph_from(np.concatenate(paths))
    else:
        data = np.load(folder / f"{source}.npz")
        for image, label, writer in zip(data["images"], data["labels"], data["writers"], strict=True):
            yield str(label), str(writer), from_scan(image)


def load_source(folder: Path, source: str, cache: Path) -> dict[str, Writer]:
    """One file's glyphs by writer. Tracing scans is slow, so the result is kept in `cache`."""
    cached = cache / f"{source}.pickle"
    if not cached.exists():
        writers: dict[str, Writer] = defaultdict(dict)
        seen: dict[str, int] = defaultdict(int)
        for label, writer, glyph in _characters(folder, source):
            run = seen[label] // (4 if source == "detexify_suits" else RUN_LENGTH)
            seen[label] += 1
            flat_digit = glyph is not None and label.isalnum() and glyph.height < 0.4
            if glyph is not None and not flat_digit:
                writers[writer or f"{source}:{run}"].setdefault(label, []).append(glyph)
        cache.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(pickle.dumps(dict(writers)))
    loaded: dict[str, Writer] = pickle.loads(cached.read_bytes())
    return loaded


class Bank:
    """Writers to draw hands from, and a pool for the characters that a writer lacks."""

    def __init__(self, weighted: list[tuple[float, list[Writer]]]) -> None:
        self.writers: list[Writer] = []
        self.pool: Writer = defaultdict(list)
        weights: list[float] = []
        for weight, writers in weighted:
            sizes = [(sum(len(w.get(digit, ())) for digit in "0123456789") + 1) ** 0.8 for w in writers]
            weights += [weight * size / sum(sizes) for size in sizes]
            self.writers += writers
            for writer in writers:
                for label, glyphs in writer.items():
                    self.pool[label] += glyphs
        self.cumulative = np.cumsum(weights) / sum(weights)
        self.hard: dict[str, deque[Glyph]] = defaultdict(lambda: deque(maxlen=HARD_GLYPHS))
        self._misses: Counter[int] = Counter()

    def missed(self, label: str, glyph: Glyph) -> None:
        """The network misread this glyph, so hands will borrow it for a while."""
        self._misses[id(glyph)] += 1
        if self._misses[id(glyph)] <= MOST_MISSES:
            self.hard[label].append(glyph)

    def writer(self, rng: np.random.Generator) -> Writer:
        return self.writers[int(np.searchsorted(self.cumulative, rng.random()))]


def _usable(label: str, glyphs: list[Glyph]) -> list[Glyph]:
    """A scanned 0 with a stroke through its middle may be a 1 in a ring."""
    if label == "0":
        glyphs = [glyph for glyph in glyphs if not glyph.has_core]
    return [glyph for glyph in glyphs if not glyph.blotted] or glyphs


def is_held_out(writer: str) -> bool:
    return zlib.crc32(writer.encode()) % HELD_OUT_ONE_IN == 0


def split_writers(folder: Path, cache: Path, held_out: bool) -> list[tuple[float, list[Writer]]]:
    """The training writers of each source, or the held-out ones."""
    return [
        (
            weight,
            [
                {label: _usable(label, glyphs) for label, glyphs in writer.items()}
                for name, writer in load_source(folder, source, cache).items()
                if is_held_out(name) == held_out
            ],
        )
        for source, weight in SOURCES.items()
    ]
