"""Archives with files behind their photos, their copies, and ways to damage them."""

import hashlib
import io
import shutil
import sqlite3
import zipfile
from contextlib import closing

from sheetreader.archive import importing, verifying
from sheetreader.archive.archive import Archive
from sheetreader.photo.pages import Page
from sheetreader.storage import backup
from sheetreader.storage.folder import DATABASE
from tests.support.evenings import address


def photograph(archive, reading, said=None):
    """Store a reading with a file of its own. The same reading gives the same file in any archive."""
    content = b"\xff\xd8\xff" + hashlib.sha256(repr(reading).encode()).digest() * 50
    name = f"{hashlib.sha256(content).hexdigest()}.jpg"
    archive.originals.path(name).parent.mkdir(parents=True, exist_ok=True)
    archive.originals.path(name).write_bytes(content)
    return archive.change(importing.add_photo, importing.ReadPhoto(name, 1, f"{name[:4]}.jpg", reading), said or {})


def type_in(archive, rows, said=None):
    sheet = importing.type_in(archive, {"name.1": "Dziadek", "name.2": "Zosia"} | (said or {}))
    for number, row in enumerate(rows, 1):
        archive.correct([sheet], {address(number, place): text for place, text in enumerate(row) if text})
    return sheet


def copy_of(archive, name="other"):
    return Archive(shutil.copytree(archive.folder, archive.folder.with_name(name)))


def back_up(archive, path):
    path.write_bytes(b"".join(backup.packed(archive.folder, backup.rows_of(archive.folder))))
    return path


def state(folder):
    archive = Archive(folder)
    every = [*archive.sheets(), *archive.sheets(removed=True)]
    return [(each, archive.get(each.id, removed_too=True)) for each in every]


def faults(archive, repair=False):
    return [(fault.kind, fault.mended) for fault in verifying.verify(archive.folder, repair)]


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def in_database(archive, statement):
    with closing(sqlite3.connect(archive.folder / DATABASE)) as db, db:
        db.execute(statement)


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return buffer.getvalue()


def unzipped(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def imported(archive, *paths):
    return list(importing.import_pages(archive, [(Page(path), {"season": "zima"}) for path in paths], jobs=1))
