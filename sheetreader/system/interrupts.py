"""Ctrl+C: the first asks the program to stop, and the second stops it."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

INTERRUPTED = 130  # the exit code that shells give to Ctrl+C
_SHOW_CURSOR = b"\x1b[?25h\n"  # a progress bar hides it


def _second(*_: object) -> None:
    with suppress(OSError):
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR)
    os._exit(INTERRUPTED)


def _first(*_: object) -> None:
    signal.signal(signal.SIGINT, _second)
    raise KeyboardInterrupt


def leave(code: int) -> NoReturn:
    """Without waiting for threads whose work nobody wants any more."""
    with suppress(OSError, ValueError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)


@contextmanager
def ending_promptly() -> Iterator[None]:
    """For the main thread of a program all of whose writes are whole or not at all."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a job in the background ignores Ctrl+C
        signal.signal(signal.SIGINT, _first)
    try:
        yield
    except KeyboardInterrupt:
        leave(INTERRUPTED)
    except SystemExit as ending:
        if signal.getsignal(signal.SIGINT) is _second:
            leave(ending.code if isinstance(ending.code, int) else INTERRUPTED)
        raise
