"""A name that one sheet of a batch gave for sure may settle the same name on another."""

from collections.abc import Iterable

from sheetreader.model import names
from sheetreader.season import roster
from sheetreader.season.library import Archive
from sheetreader.season.rereading import reread


def at_new_names(archive: Archive, known_before: Iterable[str], jobs: int | None = None) -> None:
    """Read those sheets again that wait with a spelling which has joined the roster since `known_before`. They are
    then read as if they had come last; a name that is still unsure stays a question."""
    learnt = set(map(names.key, roster.known(archive))) - set(map(names.key, known_before))
    waiting = (each for each in roster.waiting(archive.sheets()) if names.key(each.spelling) in learnt)
    if sheets := sorted({sheet for each in waiting for sheet, _ in each.places}):
        for _ in reread(archive, sheets, jobs):
            pass  # a photo that cannot be read again keeps its reading
