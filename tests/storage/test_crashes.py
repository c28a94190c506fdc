"""Imports that are killed, or that run side by side."""

import hashlib
import itertools
import json
import pickle
import subprocess
import sys

from sheetreader.archive import importing, verifying
from sheetreader.archive.archive import Archive
from sheetreader.photo.pages import Page
from tests.support.helpers import COMMAND, ROOT, SAMPLES, lines, reading
from training.pages import evening

# An import that dies at its Nth step: a chosen SQL statement, or a call that opens, syncs or renames a file.
DYING = """
import os, pickle, sqlite3, sys
from pathlib import Path
from sheetreader.archive import importing
from sheetreader.archive.archive import Archive

folder, left, (pages, readings) = Path(sys.argv[1]), int(sys.argv[2]), pickle.load(sys.stdin.buffer)

def step():
    global left
    left -= 1
    if left == 0:
        os._exit(9)

def after(call):
    return lambda *args, **options: (call(*args, **options), step())[0]

def connect(*args, plain=sqlite3.connect, **options):
    db = plain(*args, **options)
    writing = "INSERT OR REPLACE INTO readings", "UPDATE", "COMMIT", "PRAGMA user_version ="
    db.set_trace_callback(lambda sql: sql.startswith(writing) and step())
    return db

sqlite3.connect, os.open, os.fsync, os.replace = connect, after(os.open), after(os.fsync), after(os.replace)
importing.batch.attempt = lambda job, item: job(item)
importing.read_photo = lambda place, known: readings[place[0]]
for outcome in importing.import_pages(Archive(folder), pages, jobs=1):
    print(outcome.id, flush=True)
"""


def sound_sheets(folder):
    archive = Archive(folder)
    assert list(verifying.verify(folder)) == []
    with archive.transaction() as store:
        query = "SELECT count(*) FROM {}"
        counts = [store.db.execute(query.format(table)).fetchone()[0] for table in ("sheets", "shots", "readings")]
    for path in (folder / "photos").rglob("*.*"):
        assert hashlib.sha256(path.read_bytes()).hexdigest() == path.stem
    sheets = [archive.get(each.id) for each in archive.sheets()]
    assert counts[0] == len(sheets) and counts[1] == counts[2]
    assert all(archive.page(stored).path.is_file() and stored.season == "zima" for stored in sheets)
    return [len(stored.sheet.deals) for stored in sheets]


def test_an_import_killed_at_any_step_loses_nothing_and_the_same_command_finishes(tmp_path, monkeypatch):
    rows = [row[:6] for row in evening(1, 9).rows]
    readings = {}
    for index, written in enumerate((rows[:5] + ["|||||"] * 4, rows)):
        (path := tmp_path / f"{index}.jpg").write_bytes(b"\xff\xd8\xff" + bytes([index]) * 5000)
        readings[Page(path)] = reading(written)
    pages = [(page, {"season": "zima"}) for page in readings]
    monkeypatch.setattr(importing, "read_photo", lambda place, known: readings[place[0]])
    for step in itertools.count(1):
        folder = tmp_path / f"killed-{step}"
        command = [sys.executable, "-c", DYING, folder, str(step)]
        done = subprocess.run(command, input=pickle.dumps((pages, readings)), capture_output=True, cwd=ROOT)
        assert done.returncode in (0, 9), done.stderr.decode()
        assert sound_sheets(folder) in [[], [5], [9]][len(done.stdout.split()) :]
        list(importing.import_pages(Archive(folder), pages, jobs=1))
        assert sound_sheets(folder) == [9]
        if done.returncode == 0:
            break
    assert step > 20


def test_the_command_killed_among_its_workers(tmp_path):
    arguments = ["import", str(SAMPLES), "--season", "zima", "--jobs", "2"]
    with subprocess.Popen([*COMMAND, *arguments, "--json"], stdout=subprocess.PIPE, cwd=ROOT) as process:
        process.stdout.readline()
        process.kill()
        process.stdout.read()  # ends only when the workers have gone too
    assert sound_sheets(tmp_path / "archive")[0] == 9
    assert lines(*arguments)[0]["result"] == "duplicate"
    assert sound_sheets(tmp_path / "archive") == [9, 14, 12]


def test_two_imports_at_once_store_each_sheet_once(tmp_path):
    command = [*COMMAND, "import", SAMPLES, "--season", "zima", "--jobs", "1", "--json"]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) for _ in range(2)]
    results = [json.loads(line)["result"] for process in both for line in process.communicate()[0].splitlines()]
    assert sorted(results) == ["added"] * 3 + ["duplicate"] * 3
    assert sound_sheets(tmp_path / "archive") == [9, 14, 12]
