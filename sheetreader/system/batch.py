"""Runs one job on many pages, a process to a core, and gives the results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from sheetreader.errors import UnreadableError

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_JOBS = 8  # by default; each takes some 300 MB


def attempt(job: Callable[[Item], Result], item: Item) -> Result | UnreadableError:
    """One photo's failure, of whatever kind, must not cost the others."""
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


def _start_worker() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _pool(size: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start_worker)  # no session may cross a fork


def _alone(job: Callable[[Item], Result], item: Item) -> Result | UnreadableError:
    with _pool(1) as pool:
        try:
            return pool.submit(attempt, job, item).result()
        except BrokenProcessPool:
            return UnreadableError("crashed")


def run(
    job: Callable[[Item], Result], items: Sequence[Item], jobs: int | None = None
) -> Iterator[Result | UnreadableError]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    size = min(jobs or min(cores, MOST_JOBS), len(items))
    if size <= 1:
        yield from (attempt(job, item) for item in items)
        return
    done = 0
    while done < len(items):
        pool, waiting = _pool(size), deque[Future[Result | UnreadableError]]()
        try:
            while done < len(items):
                waiting.extend(pool.submit(attempt, job, item) for item in items[done + len(waiting) : done + 3 * size])
                yield waiting.popleft().result()
                done += 1
        except BrokenProcessPool:  # the next item may not be the one that killed its worker
            yield _alone(job, items[done])
            done += 1
        finally:
            pool.shutdown(cancel_futures=True)
