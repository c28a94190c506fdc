import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

from PIL import Image

from sheetreader import read_sheet
from sheetreader.archive import duplicates, importing
from sheetreader.model.notation import parse
from sheetreader.model.reading import Ink, Marks, Name, Note, Reading, Row
from sheetreader.model.sheet import Settings
from sheetreader.output import messages
from sheetreader.rules import corrections
from sheetreader.rules.check import check
from training.pages import evening

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples"
SCRIPT = evening(1, 8)
COMMAND = [sys.executable, "-m", "sheetreader"]


def run(*arguments, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", errors="replace", cwd=ROOT, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def lines(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]


def save(pixels, path):
    Image.fromarray(pixels).save(path, quality=88)
    return path


def read(pixels, folder, **options):
    return read_sheet(save(pixels, folder / "photo.jpg"), **options)


def values(sheet):
    return [[cell.value or 0 for cell in deal.cells] for deal in sheet.deals]


def truth(script):
    return [[parse(text).value or 0 for text in row[:6]] for row in script.rows]


def ink(cell):
    """From a text, or from texts with their probabilities."""
    return cell if isinstance(cell, Ink) else Ink(tuple(cell.items()) if isinstance(cell, dict) else ((cell, 1.0),))


def reading(rows, razem=("", ""), names=("Dziadek", "Zosia"), **more):
    """A row is six cells in a list or between bars, and perhaps its notes."""
    made = []
    for number, row in enumerate(rows, 1):
        cells = [*(row.split("|") if isinstance(row, str) else row), ""]
        note = cells[6] if isinstance(cells[6], Note) else Note(closed=float("Z" in cells[6]))
        made.append(Row(number, tuple(map(ink, cells[:6])), note))
    return Reading(tuple(made), tuple(map(ink, razem)), tuple(map(Name, names)), **more)


def checked(rows, razem=("", ""), start=(0, 0), **rules):
    return check(reading(rows, razem), Settings(rules, start))


def sheet_of(rows, razem=("", ""), marks=None, said=None, **more):
    """`marks` are by row, and `said` are corrections."""
    seen = reading(rows, razem, **more)
    seen = replace(seen, rows=tuple(replace(row, marks=(marks or {}).get(row.number, Marks())) for row in seen.rows))
    return check(corrections.corrected(seen, said or {}), corrections.settings_of(said or {}))


def told(sheet, lang="pl"):
    return [messages.message(sheet, finding, lang) for finding in sheet.findings]


def kinds(sheet, severity):
    return [(finding.kind, finding.row) for finding in sheet.findings if finding.severity == severity]


def put(archive, sheet_reading, said=None, apart=False):
    """Store a reading as if it came from a new photo; with `apart`, as a new sheet, whichever it resembles."""
    with archive.transaction(write=True) as store:
        number = len(store.photos())
        shot = importing.ReadPhoto(f"{number:064}.jpg", 1, f"{number}.jpg", sheet_reading)
        if not apart:
            return importing.add_photo(store, shot, said or {})
        with mock.patch.object(duplicates.Search, "like", return_value=None):
            return importing.add_photo(store, shot, said or {})
