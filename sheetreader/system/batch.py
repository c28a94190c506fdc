"""Runs one job on many pages, and gives the results in order."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from sheetreader.errors import UnreadableError
from sheetreader.system.host import host

Item = TypeVar("Item")
Result = TypeVar("Result")
YOUNG_OBJECTS = 100_000  # between two searches for garbage; reading and lists make many small objects and few cycles


def attempt(job: Callable[[Item], Result], item: Item) -> Result | UnreadableError:
    """One photo's failure, of whatever kind, must not cost the others."""
    gc.set_threshold(YOUNG_OBJECTS)
    import cv2

    cv2.setNumThreads(1)
    try:
        return job(item)
    except UnreadableError as error:
        return error.with_traceback(None)
    except Exception as error:
        if os.environ.get("SHEETREADER_DEBUG"):
            raise
        return UnreadableError("internal", {"cause": " ".join(repr(error).split())[:200]})


def run(
    job: Callable[[Item], Result], items: Sequence[Item], jobs: int | None = None
) -> Iterator[Result | UnreadableError]:
    """In `jobs` processes, by default one to a core, if the host lends any. A job only reads: it may be killed."""
    if host.processes:
        return host.processes(job, items, jobs)
    return (attempt(job, item) for item in items)
