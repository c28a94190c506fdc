"""What the storage keeps, row by row."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Origin = Literal["person", "import", "program"]  # only what a person did can be undone


@dataclass(frozen=True)
class Statement:
    """Something said about the whole archive, such as a player's new name. Its meaning is the caller's business."""

    act: int  # what was said in one go shares this number, and is undone together
    kind: str
    key: str
    value: str
    made: str  # in UTC, in ISO spelling


@dataclass(frozen=True)
class Entry:
    """Something said or decided about one sheet. One that names a reading goes wherever that reading's photo goes."""

    id: int
    act: int  # the id of the first entry that was made in the same go
    deed: str  # what the whole act was, such as "correct" or "remove"
    origin: Origin
    made: str
    sheet: int
    reading: int | None
    line: int | None  # a row of that reading; or the negated id of the entry that added a row to it
    key: str
    value: str


@dataclass(frozen=True)
class StoredPhoto:
    """A page of a stored file; or, with no file, the empty table of a sheet that is typed in."""

    id: int
    sheet: int  # that it was first filed under
    file: str | None  # its name among the originals
    page: int
    source: str
    added: str
    readings: tuple[int, ...]  # the oldest first


class Listed(NamedTuple):
    """A sheet as lists need it."""

    id: int
    removed: bool
    duplicate_of: int | None  # the sheet that it may be a copy of, while nobody has said
    continues: int | None  # as claimed; whether that holds is in the summary
    summary: str
