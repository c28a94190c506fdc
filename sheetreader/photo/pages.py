"""Finds the pages behind the paths that a user gives: files, folders, linked folders and ZIPs."""

import os
import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sheetreader.errors import UnreadableError
from sheetreader.photo import takeout
from sheetreader.photo.formats import head_of, page_count
from sheetreader.photo.signatures import ENDINGS, RAW_ENDINGS, READABLE, kind_by_head
from sheetreader.photo.sources import InMemory, Source, Zipped, members

# What systems and NAS boxes keep for themselves. It is left out in silence.
_HOUSEKEEPING = re.compile(
    r"\..*|__macosx|@eadir|@__thumb|[#@]recycle|#snapshot|@recently-snapshot|\$recycle\.bin|system volume information"
    r"|lost\+found|(eh)?thumbs\.db|desktop\.ini|picasa\.ini|zbthumbnail\.info|synophoto_thumb.*|.*:zone\.identifier",
    re.IGNORECASE | re.DOTALL,
)
# What galleries call their folders of small copies. A person might too, so these are named as skipped.
_THUMBNAILS = re.compile(r"_*(thumbs?|thumbnails?|miniatury|miniaturki)", re.IGNORECASE)


@dataclass(frozen=True)
class Page:
    path: Source
    number: int = 1
    named: bool = field(default=True, compare=False)  # given by the user, and not found in a folder or a ZIP

    @property
    def folders(self) -> tuple[str, ...]:
        """The names of the folders that hold it, the outermost first. A ZIP counts as one, and links keep theirs."""
        return _folders(self.path)


def _folders(source: Source) -> tuple[str, ...]:
    if isinstance(source, Zipped):
        named = [source.file.stem] if isinstance(source.file, Path) else []
        return (*_folders(source.file), *named, *source.parts[:-1])
    return Path(os.path.abspath(source)).parts[1:-1] if isinstance(source, Path) else ()


@dataclass(frozen=True)
class Skipped:
    source: str
    kind: str | None  # named in the texts, as `kind.NAME`


@dataclass
class Found:
    pages: list[Page] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def _in_natural_order(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]


def _kind(source: Source) -> str | None:
    if source.suffix.lower() in RAW_ENDINGS:
        return "raw"
    try:
        return kind_by_head(head_of(source))
    except UnreadableError:
        return "broken_link" if isinstance(source, Path) and not os.path.exists(source) else None


def _add_pages(found: Found, source: Source, named: bool) -> None:
    """A file that cannot be opened counts as one page, whose reading then names the cause."""
    try:
        count = page_count(source)
    except UnreadableError:
        count = 1
    found.pages.extend(Page(source, number + 1, named) for number in range(max(count, 1)))


def _add_zip(found: Found, path: Path | InMemory, named: bool) -> None:
    try:
        inside = members(path)
    except UnreadableError:
        found.pages.append(Page(path, named=named))
        return
    before = len(found.pages)
    left_out = set()
    for member in sorted(inside, key=lambda member: [_in_natural_order(part) for part in member.parts]):
        if any(map(_HOUSEKEEPING.fullmatch, member.parts)):
            continue
        if any(map(_THUMBNAILS.fullmatch, member.parts[:-1])):
            left_out.add((str(member).removesuffix(f"/{member.name}"), "thumbnails"))
        elif takeout.is_bin(_folders(member)):
            left_out.add((str(member).removesuffix(f"/{member.name}"), "bin"))
        else:
            _add_found(found, member)
    found.skipped.extend(Skipped(*each) for each in sorted(left_out))
    if len(found.pages) == before and not named:
        found.skipped.append(Skipped(str(path), "zip_no_photos"))


def _add_found(found: Found, source: Source) -> None:
    """A file that the user did not name is a photo if its ending or its content says so."""
    kind = _kind(source)
    if kind == "zip" and isinstance(source, Path):
        _add_zip(found, source, named=False)
    elif kind in READABLE or source.suffix.lower() in ENDINGS:
        _add_pages(found, source, named=False)
    else:
        found.skipped.append(Skipped(str(source), kind))


def _add_folder(found: Found, top: Path, leave_out: set[Path]) -> None:
    """Each folder once. Links come last, so that a folder that is reached both ways goes by its own name."""
    seen, above = set(leave_out), Path(os.path.realpath(top)).parents
    waiting = deque([top])
    while waiting:
        folder = waiting.popleft()
        real = Path(os.path.realpath(folder))
        if real in seen:
            continue
        seen.add(real)
        if real in above:
            found.skipped.append(Skipped(str(folder), "loop"))
            continue
        try:
            names = sorted(os.listdir(folder), key=_in_natural_order)
        except OSError:
            found.pages.append(Page(folder, named=False))
            continue
        subfolders = []
        for path in (folder / name for name in names if not _HOUSEKEEPING.fullmatch(name)):
            if not os.path.isdir(path):
                _add_found(found, path)
            elif _THUMBNAILS.fullmatch(path.name):
                found.skipped.append(Skipped(str(path), "thumbnails"))
            elif takeout.is_bin((*_folders(path), path.name)):
                found.skipped.append(Skipped(str(path), "bin"))
            elif path.is_symlink():
                waiting.append(path)
            else:
                subfolders.append(path)
        waiting.extendleft(reversed(subfolders))


def as_stored(path: Path) -> Path:
    """The path in the Unicode spelling that the disk has, if that differs from the typed one."""
    spellings = [path, *(Path(unicodedata.normalize(form, str(path))) for form in ("NFC", "NFD"))]
    return next(filter(os.path.exists, spellings), path)


def find_pages(paths: Iterable[Path | InMemory], leave_out: Iterable[Path] = ()) -> Found:
    """Every page, in order, and what else lay there. The folders in `leave_out` are entered only if they are given."""
    found = Found()
    closed = {Path(os.path.realpath(folder)) for folder in leave_out}
    for path in paths:
        given, before = as_stored(path) if isinstance(path, Path) else path, len(found.pages)
        if isinstance(given, Path) and os.path.isdir(given):
            _add_folder(found, given, closed - {Path(os.path.realpath(given))})
        elif _kind(given) == "zip":
            _add_zip(found, given, named=True)
        if len(found.pages) == before:
            _add_pages(found, given, named=True)
    return found


def pages_of(paths: Iterable[Path]) -> Iterator[Page]:
    return iter(find_pages(paths).pages)
