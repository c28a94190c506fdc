"""What a release has stored opens whole: its archives, their journals, and its backups."""

import json
import shutil
import sqlite3
from collections import Counter
from dataclasses import is_dataclass, replace
from types import UnionType
from typing import get_args, get_origin, get_type_hints

import pytest

from sheetreader.archive import derive, joining, spellings
from sheetreader.archive.archive import Archive
from sheetreader.errors import ArchiveError
from sheetreader.league import seasons
from sheetreader.league.standings import standings
from sheetreader.model.reading import Day, Marks, Note, Point, Reading
from sheetreader.storage import backup, codec, database, schema, waiting
from sheetreader.storage.folder import DATABASE, JOURNAL
from tests.support.archives import back_up, faults, files_of
from tests.support.evenings import shot, written
from tests.support.helpers import ROOT, values

FROZEN = ROOT / "tests" / "archives"
each_frozen = pytest.mark.parametrize("frozen", sorted(FROZEN.glob("format-*")), ids=lambda path: path.name)


def holds_all_of(frozen, archive):
    expected = json.loads((frozen / "expected.json").read_text(encoding="utf-8"))
    for sheet in expected["sheets"]:
        found = archive.get(sheet["id"], removed_too=True)
        assert [list(found.sheet.players), found.date, found.season, found.removed, values(found.sheet)] == [
            sheet[key] for key in ("players", "date", "season", "removed", "values")
        ]
        assert found.duplicate_of == sheet.get("duplicate_of")
        assert found.said.items() >= sheet.get("corrections", {}).items()
    assert {each.player: each.pkt for each in standings(archive.sheets()).players} == expected["pkt"]
    if "seasons" in expected:
        assert {each.name: each.state for each in archive.read(seasons.every)} == expected["seasons"]
        assert [each.name for each in archive.read(spellings.every)] == expected["roster"]
    assert Counter(kind for kind, _ in faults(archive)) == Counter(photo_missing=expected.get("photos_left_out", 0))


@each_frozen
def test_it_opens_whole_and_can_be_made_again_from_its_journal(frozen, tmp_path):
    archive = Archive(shutil.copytree(frozen, tmp_path / "copy"))
    holds_all_of(frozen, archive)
    (archive.folder / DATABASE).unlink()
    assert faults(archive, repair=True)[0] == ("database_missing", True)
    holds_all_of(frozen, archive)


@each_frozen
def test_it_can_be_joined_and_stays_as_it_is(frozen, archive, tmp_path):
    other = shutil.copytree(frozen, tmp_path / "other")
    before = files_of(other)
    joining.join(archive, other)
    holds_all_of(frozen, archive)
    assert files_of(other) == before


@each_frozen
def test_two_copies_that_were_migrated_apart_are_one_archive(frozen, tmp_path):
    one, other = (Archive(shutil.copytree(frozen, tmp_path / name)) for name in ("one", "other"))
    joined = joining.join(one, other.folder)
    assert (joined.added, joined.changed) == (set(), set())


@each_frozen
def test_on_a_read_only_disk_it_can_be_read_and_backed_up(frozen, tmp_path, monkeypatch):
    folder, connect = shutil.copytree(frozen, tmp_path / "disk"), sqlite3.connect
    before = files_of(folder)
    monkeypatch.setattr(
        database,
        "connect",
        lambda path: connect(
            f"{path.as_uri()}?mode={'ro' if path.parent == folder else 'rwc'}", uri=True, isolation_level=None
        ),
    )
    archive = Archive(folder)
    holds_all_of(frozen, archive)
    with pytest.raises(ArchiveError, match="cannot be opened or written"):
        archive.correct([1], {"date": "2026-01-02"})
    backup.restore(tmp_path / "new", back_up(archive, tmp_path / "copy.zip"))
    holds_all_of(frozen, Archive(tmp_path / "new"))
    assert files_of(folder) == before


def test_a_journal_of_format_2_alone_makes_the_archive(tmp_path):
    frozen = FROZEN / "format-2-lived-in"
    folder = shutil.copytree(frozen, tmp_path / "copy", ignore=lambda *_: [DATABASE])
    database.rewrite(folder)
    holds_all_of(frozen, Archive(folder))
    backup.go_back(folder)
    assert [Archive(folder).get(1).said["1.trump"], len(Archive(folder).sheets())] == ["diamonds", 1]


@pytest.mark.parametrize("way", ["restore", "join"])
def test_a_backup_of_format_2(archive, way):
    if way == "restore":
        backup.restore(archive.folder, FROZEN / "backup-2.zip")
    else:
        joining.join(archive, FROZEN / "backup-2.zip")
    holds_all_of(FROZEN / "format-2-lived-in", Archive(archive.folder))
    (upload,) = archive.read(waiting.having, "unreadable" if way == "restore" else "waiting")
    assert waiting.path(archive.folder, upload.token).read_bytes().startswith(b"\x89PNG")


def test_a_zipped_folder_of_format_1_is_a_backup(archive, tmp_path):
    shutil.make_archive(tmp_path / "copy", "zip", FROZEN, "format-1")
    backup.restore(archive.folder, tmp_path / "copy.zip")
    holds_all_of(FROZEN / "format-1", Archive(archive.folder))


def test_a_journal_of_a_newer_format_is_refused_untouched(archive, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("sheetreader.storage.journal.FORMAT", schema.FORMAT + 1)
        database.rewrite(archive.folder)
    newer = (archive.folder / JOURNAL).read_bytes()
    (archive.folder / DATABASE).unlink()
    with pytest.raises(ArchiveError, match="newer sheetreader"):
        faults(archive, repair=True)
    assert (archive.folder / JOURNAL).read_bytes() == newer


def test_each_format_has_a_frozen_archive():
    assert all((FROZEN / f"format-{number + 1}").is_dir() for number in range(schema.FORMAT))


def unlike_its_default(kind):
    """A value of this type in which every field, however deep, is set."""
    origin, inner = get_origin(kind), get_args(kind)
    if is_dataclass(kind):
        return kind(**{name: unlike_its_default(hint) for name, hint in get_type_hints(kind).items()})
    if origin is UnionType:
        return unlike_its_default(inner[0])
    if origin is dict:
        return {"a": unlike_its_default(inner[1])}
    if origin is tuple and inner[-1] is ...:
        return (unlike_its_default(inner[0]),) * (4 if inner[0] == Point else 2)
    if origin is tuple:
        return tuple(map(unlike_its_default, inner))
    return {str: "7", int: 3, float: 0.25, bool: True}[kind]


def test_the_codec_keeps_every_field():
    full = unlike_its_default(Reading)
    full = replace(full, rows=tuple(replace(row, cells=row.cells * 3) for row in full.rows))
    for each in (full, shot(written(1)), derive.empty_reading()):
        assert codec.loads(codec.dumps(each)) == each


# Every key of a stored reading, with the value that it has where it is left out.
STORED_DEFAULTS = {
    "Reading": {
        "razem": (), "box": {}, "box_unread": (), "troubles": (), "taken": None, "model": "", "taken_at": None,
        "box_quad": (), "rule_quads": (), "numbered": False, "day": Day(),
    },
    "Row": {"missing": False, "note": Note(), "marks": Marks()},
    "Ink": {
        "quad": (), "hidden": False, "confirmed": False, "no_number": 0, "crossed_out": 0, "open_end": 0,
        "open_start": 0,
    },
    "Note": {"trump": None, "closed": 0, "initials": {}, "quad": (), "hidden": False},
    "Marks": {"struck": 0, "line_above": 0, "drawing": 0, "total_word": 0, "names": ()},
    "Name": {"text": None, "initial": None, "quad": (), "spelling": None},
    "Day": {"text": None, "guesses": (), "quad": ()},
}  # fmt: skip


def test_a_stored_key_keeps_its_name_and_its_default():
    cells = [{"guesses": [["7", 1]]}] * 6
    found = codec.loads(json.dumps({"rows": [{"number": 1, "cells": cells}], "names": [{}, {}], "size": [3, 4]}))
    (row,) = found.rows
    for part in (found, row, row.cells[0], row.note, row.marks, found.names[0], found.day):
        assert vars(part).items() >= STORED_DEFAULTS[type(part).__name__].items()
    assert (found.size, row.number, row.cells[0].guesses) == ((3, 4), 1, (("7", 1),))


def test_a_first_reading_without_tesseract_has_its_house_rules_unread():
    found = codec.loads(codec.dumps(shot(written(1), troubles=("no_tesseract",))))
    assert (found.troubles, "game_to" in found.box_unread) == ((), True)
