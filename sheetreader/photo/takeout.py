"""The folders that Google Takeout makes of its own, beside a person's albums."""

import re
import unicodedata
from collections.abc import Sequence

_PHOTOS = re.compile(r"google (photos|fotos?)|zdjęcia google")
_BIN = re.compile(r"kosz|trash|bin")
_YEAR = re.compile(r"(photos from|zdjęcia z) (roku )?[0-9]{4}( r\.?| roku)?")
_ARCHIVED = re.compile(r"archive|archiwum")


def _plain(folders: Sequence[str]) -> list[str]:
    return [unicodedata.normalize("NFKC", folder).casefold() for folder in folders]


def _is_in_takeout(folders: Sequence[str]) -> bool:
    """Of the last folder, which Takeout puts right beneath its own for photos."""
    return "takeout" in folders[-3:-1] or any(map(_PHOTOS.fullmatch, folders[-2:-1]))


def is_bin(folders: Sequence[str]) -> bool:
    """Whether the last of these, the outermost first, holds the photos that a person has thrown out."""
    plain = _plain(folders)
    return bool(_is_in_takeout(plain) and _BIN.fullmatch(plain[-1]))


def is_no_album(folders: Sequence[str]) -> bool:
    """Whether the last of these holds photos by their year, or those that were put out of sight."""
    plain = _plain(folders)
    return bool(plain and (_YEAR.fullmatch(plain[-1]) or (_is_in_takeout(plain) and _ARCHIVED.fullmatch(plain[-1]))))
