"""The trained networks, run with ONNX Runtime."""

import hashlib
import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sheetreader.reading.strip import network_input
from sheetreader.vision.warp import Floats, Image

NUMBERS = ("numbers", "numbers2")  # trained apart, so that one often doubts where the other is sure and wrong
BATCH = 4
_LOADING = threading.Lock()
_PACKAGE = Path(__file__).parents[1]
_INSTALLED = _PACKAGE / "models"
MODELS = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "models"


class Output(NamedTuple):
    """A network's view of one strip."""

    frames: Floats  # probabilities (line, time, class); a frame is four pixels wide
    upright: float  # the log-odds that the strip stands upright
    shapes: Floats  # (line, time, feature): what the ink there looks like


def session(path: Path) -> Any:
    with _LOADING:
        return _session(path)


@cache
def _session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # a pattern would be kept for every width of cell
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@cache
def version() -> str:
    """Names the weights, so that the archive can tell which model made a reading."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(MODELS.glob("*.onnx")))).hexdigest()[:12]


def run(model: str, strips: Sequence[Image]) -> list[Output]:
    by_width = defaultdict(list)
    for index, strip in enumerate(strips):
        by_width[strip.shape[1]].append(index)
    results: dict[int, Output] = {}
    for indices in by_width.values():
        for start in range(0, len(indices), BATCH):
            batch = indices[start : start + BATCH]
            inputs = np.stack([network_input(strips[index]) for index in batch])[:, None]
            outputs = session(MODELS / f"{model}.onnx").run(None, {"strips": inputs})
            results.update(zip(batch, map(Output, *outputs), strict=True))
    return [results[index] for index in range(len(strips))]
