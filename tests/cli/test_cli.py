import json
import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from sheetreader.cli import dialogue
from sheetreader.system import desktop
from tests.support.helpers import ROOT, SAMPLES, lines, put, reading, run

MISTAKE = SAMPLES / "mistake.jpg"


def test_the_json_of_a_sheet():
    done = run("read", MISTAKE, "--json", "--strict", "--to", "11", "--start", "2", "0", "--players", "Ola", "Tata")
    page = json.loads(done.stdout)
    assert done.returncode == 3
    assert [page[key] for key in ("format", "source", "page", "status", "players")] == [
        1,
        str(MISTAKE),
        1,
        "mistakes",
        ["Ola", "Tata"],
    ]
    assert (page["house_rules"]["game_to"], page["rule_sources"]["game_to"]) == (11, "user")
    assert page["games"] == [{"rows": list(range(1, 10)), "pkt": [12, 4], "winner": 0, "players": ["Ola", "Tata"]}]
    assert page["razem"]["computed"] == [10, 4]
    cell = page["deals"][5]["meld"][0]
    assert (cell["value"], cell["parts"], cell["doubtful"], len(cell["quad"])) == (40, [20, 20], False, 4)
    assert [(f["kind"], f["row"]) for f in page["findings"] if f["severity"] != "note"] == [("pkt_wrong", 3)]


def test_the_report_follows_the_locale_and_survives_a_console_without_polish_letters(tmp_path):
    done = run(
        "read", MISTAKE, "--overlay", tmp_path, env=os.environ | {"LC_ALL": "pl_PL.UTF-8", "PYTHONIOENCODING": "cp437"}
    )
    assert done.returncode == 0
    assert "Wiersz 3: w pkt jest 1:0" in done.stdout
    assert (192, 24, 24) in {
        tuple(8 * round(c / 8) for c in rgb) for _, rgb in Image.open(tmp_path / "mistake.overlay.jpg").getcolors(2**24)
    }


def test_bad_files_in_a_folder_cost_one_line_each(tmp_path):
    folder = tmp_path / "Święta u Józefa"
    folder.mkdir()
    for name in ("a.jpg", "c.JPG"):
        shutil.copy(MISTAKE, folder / name)
    for name in ("._a.jpg", ".DS_Store", "Thumbs.db"):
        (folder / name).write_bytes(b"\0\5\26\7")
    (folder / "b.jpg").touch()
    done = run("read", folder, "--json", "--strict", "--jobs", "2")
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["mistakes", "unreadable", "mistakes"]
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "b.jpg: The file is empty" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("read",),
        ("read", "a", "--to", "9"),
        ("read", "a", "--start", "-1", "50"),
        ("import", "a", "--date", "31.02.2025"),
        ("export", "a.doc"),
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    assert run(*arguments).returncode == 2


def test_help_loads_no_heavy_library():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sheetreader", "--help"], capture_output=True, text=True, cwd=ROOT
    ).stderr
    assert {line.split("|")[-1].strip() for line in imports.splitlines()} & {
        "typer",
        "numpy",
        "cv2",
        "PIL",
        "flask",
        "sqlite3",
    } == {"typer"}


def test_reading_opens_no_connection():
    program = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
from sheetreader import read_sheet
from sheetreader import to_dict
print(to_dict(read_sheet(sys.argv[1]))["status"])
"""
    assert subprocess.check_output([sys.executable, "-c", program, MISTAKE], text=True, cwd=ROOT) == "mistakes\n"


def test_a_season_by_the_command_line(tmp_path):
    def listed(**environment):
        done = run("list", "--json", env=os.environ | environment)
        return [(s["id"], s["date"], s["season"], s["status"]) for s in map(json.loads, done.stdout.splitlines())]

    (folder := tmp_path / "zima 2026").mkdir()
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2026:11:30 23:59:00"
    Image.open(MISTAKE).save(folder / "a.jpg", exif=exif, quality=92)
    done = run("import", folder, "--date", "1 stycznia 2026", env=os.environ | {"TZ": "Europe/Warsaw"})
    assert "Added: 1. Updated: 0. Duplicates: 0." in done.stdout
    assert listed(TZ="UTC") == [(1, "2026-01-01", "zima 2026", "mistakes")]
    assert lines("show", 1)[0]["photographed"] == "2026-11-30"
    assert lines("correct", 1, "3.pkt.1", "2")[0]["status"] == "ok"
    assert [(p["player"], p["pkt"]) for p in lines("standings")] == [("Dziadek", 11), ("Zosia", 4)]
    assert lines("undo", 1)[0]["status"] == "mistakes"
    run("set", "--in-season", "Zima 2026", "--season", "wiosna", "--date", "")
    assert listed() == [(1, None, "wiosna", "mistakes")]
    run("remove", 1)
    assert run("show", 1).returncode == 1
    run("restore", 1)
    run("rename", "zosia", "Zofia")
    run("export", tmp_path / "out.csv")
    assert ";Zofia;" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_review_lists_doubts_without_a_terminal_and_asks_them_with_one(archive, monkeypatch):
    put(archive, reading([["70", "", "1", {"31": 0.95, "37": 0.05}, "", ""]], names=("Dziadek", None)))
    assert [(q["cell"], q["answers"]) for q in lines("review")] == [("1.oczka.2", ["31", "37"]), ("name.2", [])]
    answers = iter(["trzy", "b", "Zosia"])
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    dialogue.ask_questions(archive, [1], "en")
    assert archive.get(1).said == {"1.oczka.2": "37", "name.2": "Zosia"}


def _dies_on_two(number):
    return os._exit(1) if number == 2 else number


def test_a_worker_that_dies_costs_only_its_own_photo():
    assert [getattr(result, "code", result) for result in desktop.in_processes(_dies_on_two, [1, 2, 3, 4], 2)] == [
        1,
        "crashed",
        3,
        4,
    ]
