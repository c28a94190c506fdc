"""Processes and files, with the faults of Windows and of network shares imitated."""

import errno
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from sheetreader.system import whole_files
from tests.support.helpers import ROOT

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has neither process groups nor a folder's fsync")

SLOW_BATCH = """
import sys, time
from sheetreader.system import desktop, interrupts

with interrupts.ending_promptly():
    try:
        for _ in desktop.in_processes(time.sleep, [0, 600, 600, 600], 2):
            print("working", flush=True)
    finally:
        print("tidying", flush=True)
        time.sleep(int(sys.argv[1]))
"""


@posix_only
@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_ends_a_batch_at_once_and_in_silence(presses):
    tidying_takes = "600" if presses == 2 else "0"
    with subprocess.Popen(
        [sys.executable, "-c", SLOW_BATCH, tidying_takes],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=ROOT,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        try:
            for line in (b"working\n", b"tidying\n")[:presses]:
                assert program.stdout.readline() == line
                os.killpg(program.pid, signal.SIGINT)  # as a terminal does
            assert program.communicate(timeout=60)[1] == b""  # the pipe ends when the last worker does
        finally:
            program.kill()
    assert program.returncode == 130


def failing_on_folders(code):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(code, os.strerror(code))

    return fsync


@posix_only
def test_a_share_that_cannot_sync_a_folder_is_written_to(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing_on_folders(errno.EINVAL))
    whole_files.write_whole(tmp_path / "a", [b"66"])
    assert (tmp_path / "a").read_bytes() == b"66"


@posix_only
def test_a_failing_disk_is_not_taken_for_a_share(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing_on_folders(errno.EIO))
    with pytest.raises(OSError, match="Input/output"):
        whole_files.write_whole(tmp_path / "a", [b"66"])


def held_open(monkeypatch, method, times):
    real, left = getattr(Path, method), iter(range(times))

    def refusing(*arguments, **options):
        if next(left, None) is not None:
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        return real(*arguments, **options)

    monkeypatch.setattr(Path, method, refusing)
    monkeypatch.setattr(whole_files, "PAUSES", (0, 0, 0))


def test_a_file_that_is_open_for_a_moment_is_replaced_after_it(tmp_path, monkeypatch):
    held_open(monkeypatch, "replace", 3)
    whole_files.write_whole(tmp_path / "a", [b"66"])
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", b"66")]


@pytest.mark.parametrize(("refusals", "gone"), [(3, True), (99, False)])
def test_a_refused_delete_is_no_error(refusals, gone, tmp_path, monkeypatch):
    (tmp_path / "a").touch()
    held_open(monkeypatch, "unlink", refusals)
    assert whole_files.discard(tmp_path / "a") == gone != (tmp_path / "a").exists()
