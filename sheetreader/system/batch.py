"""Runs one job on many pages, a process to a core, and gives the results in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import resource_tracker
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from sheetreader.errors import UnreadableError

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_JOBS = 8  # by default; each takes some 300 MB
YOUNG_OBJECTS = 100_000  # between two searches for garbage; reading makes many small objects and few cycles
AHEAD = 3  # items a worker may be ahead of the result that is awaited
TRIES = 2  # a worker may have been killed for the memory that the others took
_SPAWN = multiprocessing.get_context("spawn")  # no ONNX session may cross a fork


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


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(job: Callable[[Item], Result], pipe: Any) -> None:
    """A worker's life. It answers each item with a result, and with a traceback if one is wanted."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            item = pipe.recv()
            try:
                answer: tuple[object, str] = (attempt(job, item), "")
            except Exception:
                answer = (None, traceback.format_exc())
            pipe.send(answer)


def _hold_back_interrupts() -> None:
    """A process that this thread starts inherits the mask, so Ctrl+C cannot catch it before it is ready."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # its start would lift the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


class _Worker(Generic[Item, Result]):
    """A process that starts when it is first needed, and again after it died. Unlike a pool's, it can be killed."""

    def __init__(self, job: Callable[[Item], Result]) -> None:
        self.job = job
        self.process: Any = None
        self.pipe: Any = None
        self.stopped = False
        self.changing = threading.Lock()

    def _start(self) -> None:
        with self.changing:
            if self.stopped:
                raise EOFError
            if self.process is None:
                self.pipe, far_end = _SPAWN.Pipe()
                with far_end:
                    process = _SPAWN.Process(target=_work, args=(self.job, far_end), daemon=True)
                    process.start()
                self.process = process

    def _kill(self) -> None:
        with self.changing:
            if self.process is not None:
                self.process.kill()
                self.process.join()
                self.process = None

    def stop(self) -> None:
        self.stopped = True
        self._kill()

    def do(self, item: Item) -> Result | UnreadableError:
        for _ in range(TRIES):
            try:
                self._start()
                self.pipe.send(item)
                answer: tuple[Result | UnreadableError, str] = self.pipe.recv()
            except (EOFError, OSError):
                self._kill()
                continue
            result, trace = answer
            if trace:
                raise RuntimeError(trace)
            return result
        return UnreadableError("crashed")


def _in_parallel(job: Callable[[Item], Result], items: Sequence[Item], size: int) -> Iterator[Result | UnreadableError]:
    workers = [_Worker(job) for _ in range(size)]
    idle = SimpleQueue[_Worker[Item, Result]]()
    for worker in workers:
        idle.put(worker)

    def do(item: Item) -> Result | UnreadableError:
        worker = idle.get()
        try:
            return worker.do(item)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(size, initializer=_hold_back_interrupts)
    waiting = deque[Future[Result | UnreadableError]]()
    try:
        for done in range(len(items)):
            waiting.extend(threads.submit(do, item) for item in items[done + len(waiting) : done + AHEAD * size])
            yield waiting.popleft().result()
    finally:
        for worker in workers:
            worker.stop()
        threads.shutdown(cancel_futures=True)


def run(
    job: Callable[[Item], Result], items: Sequence[Item], jobs: int | None = None
) -> Iterator[Result | UnreadableError]:
    """A job only reads: when the results are no longer wanted, it is killed wherever it is."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    size = min(jobs or min(cores, MOST_JOBS), len(items))
    if size <= 1:
        return (attempt(job, item) for item in items)
    return _in_parallel(job, items, size)
