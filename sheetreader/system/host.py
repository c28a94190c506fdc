"""What the surroundings lend to reading, the archive and the page, which start no thread or process of their own.

The command line lends threads and processes (`system/desktop.py`). A browser has neither, and lends its own way to
run a network.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")


class Session(Protocol):
    """A loaded network: as much of ONNX Runtime's `InferenceSession` as reading uses."""

    def run(self, output_names: None, input_feed: Mapping[str, Any], /) -> list[Any]: ...

    def get_modelmeta(self) -> Any: ...


class Beside(Protocol):
    def __call__(self, work: Callable[[], Result], /) -> Callable[[], Result]:
        """Begin `work`. Returns a function that waits for its result."""


@dataclass
class Host:
    thread: Beside | None = None
    processes: Callable[[Callable[[Any], Any], Sequence[Any], int | None], Iterator[Any]] | None = None  # `batch.run`
    open_network: Callable[[Path | bytes], Session] | None = None  # in place of ONNX Runtime
    lacking: frozenset[str] = frozenset()  # the kinds of file, of `signatures.READABLE`, that it has no decoder for


host = Host()
