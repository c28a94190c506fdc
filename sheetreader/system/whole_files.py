"""Writes a file whole or not at all, on Windows and on network shares too."""

import errno
import os
import secrets
import time
from collections.abc import Callable, Iterable
from pathlib import Path

PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds between tries
_CANNOT_SYNC_FOLDERS = (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS, errno.EBADF, errno.EACCES, errno.EPERM)


def _patiently(action: Callable[[], object]) -> None:
    """Windows refuses to rename or delete a file while anything has it open, as a virus scanner does with a new one."""
    for pause in PAUSES:
        try:
            action()
            return
        except PermissionError:
            time.sleep(pause)
    action()


def discard(path: Path) -> bool:
    """Delete a file if the system allows it. Says whether it is gone."""
    try:
        _patiently(lambda: path.unlink(missing_ok=True))
    except OSError:
        return False
    return True


def move(source: Path, target: Path) -> None:
    """Rename a file, over `target` if there is one."""
    _patiently(lambda: source.replace(target))


def _sync_folder(path: Path) -> None:
    """So that a new name, too, survives a power cut. Windows and some network shares have no way to."""
    if os.name != "posix":
        return
    try:
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC_FOLDERS:
            raise


def write_whole(path: Path, chunks: Iterable[bytes], scratch: Path | None = None, mode: int = 0o666) -> None:
    """`scratch` is a folder on the same disk for the unfinished file; by default the file's own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = (scratch or path.parent) / f".{secrets.token_hex(8)}.part"
    try:
        with open(part, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        move(part, path)
    except BaseException:
        discard(part)
        raise
    _sync_folder(path.parent)
