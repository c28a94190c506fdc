"""One running server to an archive, which a second start can find."""

import hashlib
import os
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from sheetreader.errors import SheetReaderError
from sheetreader.system.whole_files import discard, write_whole

PATIENCE = 15  # seconds for the other one to name its port, or to end
_PAUSE = 0.1  # seconds


@dataclass(frozen=True)
class Running:
    port: int
    lan: bool


class Instance:
    """A lock that the system lifts when its holder ends, in whatever way, and a file that names the holder's port.

    Both lie outside the archive, which people copy while it is served, and share between computers.
    """

    def __init__(self, folder: Path) -> None:
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:16]
        self.port_file = Path(tempfile.gettempdir(), f"sheetreader-{name}.port")
        self.lock = FileLock(self.port_file.with_suffix(".lock"))

    def claim(self) -> Running | None:
        """The one that runs already; or None, and this one is it until it is closed or its process ends."""
        for _ in range(round(PATIENCE / _PAUSE)):
            with suppress(Timeout):
                self.lock.acquire(blocking=False)
                self.withdraw()
                return None
            time.sleep(_PAUSE)  # the holder may be about to withdraw what its forerunner left
            with suppress(FileNotFoundError):
                port, reach = self.port_file.read_bytes().split()
                return Running(int(port), lan=reach == b"lan")
        raise SheetReaderError("not_answering")

    def announce(self, running: Running) -> None:
        write_whole(self.port_file, [f"{running.port} {'lan' if running.lan else 'local'}".encode()])

    def withdraw(self) -> None:
        """So that a start during the last moments waits for the lock, and is not sent to a port that is closing."""
        discard(self.port_file)

    def close(self) -> None:
        self.lock.release(force=True)
