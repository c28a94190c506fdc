import pytest

from sheetreader.archive import editing, importing, merge_and_undo
from sheetreader.league import roster
from tests.support.archives import imported
from tests.support.evenings import shot, written


@pytest.fixture
def originals(tmp_path, monkeypatch):
    """Three files that read as three sheets."""
    paths = [tmp_path / f"{seed}.jpg" for seed in (1, 2, 3)]
    for seed, path in enumerate(paths, 1):
        path.write_bytes(b"\xff\xd8\xff" + bytes([seed]) * 5000)
    monkeypatch.setattr(importing, "read_photo", lambda place, known: shot(written(place[0].path.read_bytes()[-1])))
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0}, raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    return paths


@pytest.fixture
def kept(archive, originals):
    imported(archive, *originals)
    archive.correct([1], {"date": "2026-01-02", "2.trump": "pik"})
    archive.change(editing.add_row, 1, 1)
    archive.correct([2], {"1.trump": "kier"})
    archive.change(merge_and_undo.undo, 2)
    archive.change(merge_and_undo.set_removed, [3], True)
    archive.change(roster.rename, "Zosia", "Zofia")
    return archive
