"""The trained networks, run with ONNX Runtime unless the host has a runner of its own."""

import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sheetreader.recognition.strip import NEAR, Framing, network_input
from sheetreader.system.host import Session, host
from sheetreader.vision.warp import Floats, Image

BATCH = 4  # strips in one call
_STARTING = threading.Lock()


class Model:
    """An ONNX model, from a file or from its bytes. It is loaded when it is first needed."""

    def __init__(self, source: Path | bytes) -> None:
        self.source = source
        self._session: Session | None = None
        self._loading = threading.Lock()

    def session(self) -> Session:
        with self._loading:
            if self._session is None:
                self._session = (host.open_network or _single_threaded_session)(self.source)
        return self._session


@cache
def _runtime() -> Any:
    """With one pool of memory for all networks, so that the others use what the map has needed."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    kind, memory = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", kind, 0, memory), None)
    return onnxruntime


def _single_threaded_session(source: Path | bytes) -> Any:
    with _STARTING:
        onnxruntime = _runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # a pattern would be kept for every width of cell
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


class Output(NamedTuple):
    """A network's view of one strip."""

    frames: Floats  # probabilities (line, time, class); a frame is four pixels wide
    upright: float  # the log-odds that the strip stands upright
    shapes: Floats  # (line, time, feature): what the ink there looks like


class Network(Model):
    """One of the project's own recognisers of handwriting."""

    def run(self, strips: Sequence[Image], framing: Framing = NEAR) -> list[Output]:
        by_width = defaultdict(list)
        for index, strip in enumerate(strips):
            by_width[strip.shape[1]].append(index)
        results: dict[int, Output] = {}
        for indices in by_width.values():
            for start in range(0, len(indices), BATCH):
                batch = indices[start : start + BATCH]
                inputs = np.stack([network_input(strips[index], framing) for index in batch])[:, None]
                outputs = self.session().run(None, {"strips": inputs})
                results.update(zip(batch, map(Output, *outputs), strict=True))
        return [results[index] for index in range(len(strips))]
