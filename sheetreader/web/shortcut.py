"""A file on the desktop that starts the page with a double-click."""

import re
import shlex
from collections.abc import Sequence


def _desktop_entry_word(word: str) -> str:
    """Quoted as the Desktop Entry Specification asks: once as an argument, once as a string."""
    quoted = '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
    return quoted.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")


def shortcut(platform: str, title: str, command: Sequence[str]) -> tuple[str, bytes]:
    """The file's name and content for a `sys.platform`."""
    if platform == "win32":
        line = " ".join('"' + word.replace("%", "%%") + '"' for word in command)
        return f"{title}.cmd", f"@echo off\r\nchcp 65001 >nul\r\n{line}\r\nif errorlevel 1 pause\r\n".encode()
    if platform == "darwin":
        return f"{title}.command", f"#!/bin/sh\nexec {shlex.join(command)}\n".encode()
    line = " ".join(map(_desktop_entry_word, command))
    entry = f"[Desktop Entry]\nType=Application\nName={title}\nExec={line}\nIcon=camera-photo\nTerminal=true\n"
    return "sheetreader.desktop", entry.encode()
