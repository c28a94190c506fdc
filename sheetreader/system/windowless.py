"""A start by double-click has no console, so what goes wrong is shown in a message box."""

import ctypes
import io
import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sheetreader.texts import Language, say

LOG = "sheetreader.log"  # in the folder for temporary files
LONGEST_LOG = 1_000_000  # bytes; then it starts anew
_WARNING_ON_TOP = 0x30 | 0x10000 | 0x40000  # MB_ICONWARNING, MB_SETFOREGROUND, MB_TOPMOST


def message_box(text: str, lang: Language) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, say("web.name", lang), _WARNING_ON_TOP)


class Log(io.TextIOBase):
    """Stands in for stderr. A full disk must not hide the message that says so."""

    def __init__(self, path: Path) -> None:
        self.path, self.last_line = path, ""
        with suppress(OSError):
            if path.stat().st_size > LONGEST_LOG:
                path.unlink()

    def write(self, text: str) -> int:
        self.last_line = text.strip().rpartition("\n")[2] or self.last_line
        with suppress(OSError), self.path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(text)
        return len(text)


def warn(text: str, lang: Language) -> None:
    """On stderr, and in a box if nobody sees that."""
    print(text, file=sys.stderr, flush=True)
    if isinstance(sys.stderr, Log):
        message_box(text, lang)


@contextmanager
def failures_shown(lang: Language) -> Iterator[None]:
    sys.stdout = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115  # not to the log: it holds the secret
    sys.stderr = log = Log(Path(tempfile.gettempdir(), LOG))
    try:
        yield
    except SystemExit as ending:
        if ending.code:
            message_box(f"{say('web.cannot_start', lang)}\n\n{log.last_line}", lang)
        raise
    except Exception as error:
        log.write(traceback.format_exc())
        advice = say("web.reinstall", lang, log=log.path)
        message_box(f"{say('web.cannot_start', lang)}\n\n{type(error).__name__}: {error}\n\n{advice}", lang)
        raise SystemExit(1) from error
