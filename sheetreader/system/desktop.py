"""The threads and processes that a computer lends: see `host.py`."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from multiprocessing import resource_tracker

from sheetreader.errors import UnreadableError
from sheetreader.system.batch import Item, Result, attempt
from sheetreader.system.host import host

MOST_JOBS = 8  # by default; each takes some 300 MB
AHEAD = 3  # items a worker may be ahead of the result that is awaited
WAIT_SECONDS = 0.25  # on Windows, Ctrl+C does not end a wait without a limit


def lend() -> None:
    host.thread, host.processes = in_a_thread, in_processes


def _awaited(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], WAIT_SECONDS)
    return future.result()


def in_a_thread(work: Callable[[], Result]) -> Callable[[], Result]:
    future = Future[Result]()

    def do() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=do).start()
    return lambda: _awaited(future)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _become_a_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """A process that starts meanwhile inherits the mask, so Ctrl+C cannot catch it before it is ready."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its start would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _pooled(job: Callable[[Item], Result], items: Sequence[Item], size: int) -> Iterator[Result | UnreadableError]:
    """Raises `BrokenExecutor` if a worker dies."""
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")  # it tidies up after Ctrl+C, and would say so
    spawning = multiprocessing.get_context("spawn")  # no ONNX session may cross a fork
    pool = ProcessPoolExecutor(size, spawning, _become_a_worker)
    waiting = deque[Future[Result | UnreadableError]]()
    try:
        for done in range(len(items)):
            with _interrupts_held_back():
                for item in items[done + len(waiting) : done + AHEAD * size]:
                    waiting.append(pool.submit(attempt, job, item))
            yield _awaited(waiting.popleft())
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()


def _alone(job: Callable[[Item], Result], item: Item) -> Result | UnreadableError:
    try:
        (result,) = _pooled(job, [item], 1)
    except BrokenExecutor:
        return UnreadableError("crashed")
    return result


def in_processes(
    job: Callable[[Item], Result], items: Sequence[Item], jobs: int | None
) -> Iterator[Result | UnreadableError]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    size = min(jobs or min(cores, MOST_JOBS), len(items))
    if size <= 1:
        yield from (attempt(job, item) for item in items)
        return
    done = 0
    while done < len(items):
        try:
            for result in _pooled(job, items[done:], size):
                done += 1
                yield result
        except BrokenExecutor:  # the pool does not say whose worker died, and it may only have lacked memory
            yield _alone(job, items[done])
            done += 1
