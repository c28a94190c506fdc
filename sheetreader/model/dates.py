"""Days as Polish and English speakers type them."""

import datetime
import re

from sheetreader.errors import InputError

_MONTHS = "sty lut mar kwi maj cze lip sie wrz pa[zź] lis gru".split()
_ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii".split()
_ISO = re.compile(r"(?P<year>[0-9]{4})[-./](?P<month>[0-9]{1,2})[-./](?P<day>[0-9]{1,2})")
_POLISH = re.compile(
    r"(?P<day>[0-9]{1,2})[-./ ]+(?P<month>[0-9]{1,2}|[^\W\d]+)[-./ ]+(?P<year>[0-9]{4})(?: ?r(?:\.|oku)?)?"
)


def _month(text: str) -> int:
    for number, (polish, english, roman) in enumerate(zip(_MONTHS, _ENGLISH, _ROMAN, strict=True), 1):
        if re.match(f"{polish}|{english}|{roman}$", text):
            return number
    return int(text)


def parse_date(text: str) -> datetime.date:
    """From `2025-12-24`, `24.12.2025`, `24 XII 2025` or `24 grudnia 2025 r.`"""
    plain = " ".join(text.lower().split())
    try:
        if found := _ISO.fullmatch(plain) or _POLISH.fullmatch(plain):
            return datetime.date(int(found["year"]), _month(found["month"]), int(found["day"]))
    except ValueError:
        pass
    raise InputError("bad_date", {"text": text})
