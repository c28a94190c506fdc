"""One running server to an archive, which a second start can find."""

import errno
import os
import socket
import sys
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

from sheetreader.errors import SheetReaderError

PATIENCE = 15  # seconds for the other one to name its port, or to end
_PAUSE = 0.1  # seconds
_LOCKED_BYTE = 1 << 20  # past the end, as Windows lets nobody read a locked byte, not even to copy the folder


@dataclass(frozen=True)
class Running:
    port: int
    lan: bool


class Instance:
    """A lock that the system lifts when its holder ends, in whatever way. The file names the holder's port."""

    def __init__(self, folder: Path) -> None:
        computer = zlib.crc32(socket.gethostname().encode(errors="replace"))  # two may share an archive on a NAS
        self.file = os.open(folder / f".serving-{computer:08x}", os.O_RDWR | os.O_CREAT, 0o666)

    def _lock(self) -> bool:
        try:
            if sys.platform == "win32":
                import msvcrt

                os.lseek(self.file, _LOCKED_BYTE, os.SEEK_SET)
                msvcrt.locking(self.file, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EAGAIN):
                return False  # any other error is of a disk that has no locks
        os.ftruncate(self.file, 0)
        return True

    def claim(self) -> Running | None:
        """The one that runs already; or None, and this one is it until it is closed or its process ends."""
        for _ in range(round(PATIENCE / _PAUSE)):
            if self._lock():
                return None
            time.sleep(_PAUSE)  # the holder may be about to wipe what its forerunner wrote
            os.lseek(self.file, 0, os.SEEK_SET)
            if words := os.read(self.file, 100).split():
                return Running(int(words[0]), lan=b"lan" in words)
        raise SheetReaderError("not_answering")

    def announce(self, running: Running) -> None:
        os.lseek(self.file, 0, os.SEEK_SET)
        os.write(self.file, f"{running.port} {'lan' if running.lan else 'local'}".encode())

    def withdraw(self) -> None:
        """So that a start during the last moments waits for the lock, and is not sent to a port that is closing."""
        os.ftruncate(self.file, 0)

    def close(self) -> None:
        os.close(self.file)
