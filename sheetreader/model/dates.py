"""Days as Polish and English speakers type them. The day comes before the month, unless the month is a word."""

import datetime
import re
import unicodedata

from sheetreader.errors import InputError

FIRST_YEAR = 1900
LEAP_YEARS_APART = 8  # at most

_MONTH_NAMES = [
    "stycznia styczen january",
    "lutego luty february",
    "marca marzec march",
    "kwietnia kwiecien april",
    "maja may",
    "czerwca czerwiec june",
    "lipca lipiec july",
    "sierpnia sierpien august",
    "wrzesnia wrzesien september",
    "pazdziernika october",
    "listopada november",
    "grudnia grudzien december",
]
_SHORTEST_NAME = 3  # letters
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii".split()
_DAYS_AGO = {"dzis": 0, "dzisiaj": 0, "today": 0, "wczoraj": 1, "yesterday": 1, "przedwczoraj": 2}
_WEEKDAYS = (
    "poniedzialek|wtorek|sroda|czwartek|piatek|sobota|niedziela|pon|wt|sr|czw|pt|sob|niedz|nd"
    "|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
)
_BEFORE = rf"(?:(?:{_WEEKDAYS})[., ]+)?(?:(?:dnia|dn\.?|the) ?)?"
_AFTER = r"(?: ?r(?:oku?)?)?\.?"
_GAP = r"[-./, ]+"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|-?go)?"
_YEAR = r"'?(?P<year>[0-9]{4}|[0-9]{2})"
_FORMS = [
    re.compile(_BEFORE + form + _AFTER)
    for form in (
        rf"(?P<year>[0-9]{{4}}){_GAP}(?P<month>[0-9]{{1,2}}){_GAP}{_DAY}",
        r"(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?P<day>[0-9]{2})",
        rf"{_DAY}{_GAP}(?P<month>[0-9]{{1,2}})(?:{_GAP}{_YEAR})?",
        rf"{_DAY}[-./, ]*(?:of )?(?P<month>[a-z]+)(?:[-./, ]*{_YEAR})?",
        rf"(?P<month>[a-z]{{3,}}){_GAP}{_DAY}(?:{_GAP}{_YEAR})?",
    )
]


def _plain(text: str) -> str:
    """Lower case, with single spaces and plain dashes, and without Polish accents, which people often leave out."""
    letters = unicodedata.normalize("NFKD", text.lower().replace("ł", "l").replace("\u2019", "'"))
    kept = ("-" if unicodedata.category(char) == "Pd" else char for char in letters if not unicodedata.combining(char))
    return " ".join("".join(kept).split())


def _month(text: str) -> int:
    if text in _ROMAN:
        return _ROMAN.index(text) + 1
    for number, spellings in enumerate(_MONTH_NAMES, 1):
        if len(text) >= _SHORTEST_NAME and any(name.startswith(text) for name in spellings.split()):
            return number
    return int(text)


def _latest(month: int, day: int, today: datetime.date) -> datetime.date:
    """The last such day that has come."""
    for year in range(today.year, today.year - LEAP_YEARS_APART - 1, -1):
        try:
            if (date := datetime.date(year, month, day)) <= today:
                return date
        except ValueError:
            continue
    raise ValueError("no year has this day")


def _year(digits: str, last: int) -> int:
    if len(digits) == 4:
        return int(digits)
    return last - (last - int(digits)) % 100


def parse_date(text: str, today: datetime.date | None = None) -> datetime.date:
    """From `2025-12-24`, `5.3.26`, `24.12`, `14 III 2026 r.`, `24 grudnia 2025`, `December 24, 2025` or `wczoraj`."""
    today = today or datetime.date.today()
    plain = _plain(text)
    if plain in _DAYS_AGO:
        return today - datetime.timedelta(_DAYS_AGO[plain])
    found = next(filter(None, (form.fullmatch(plain) for form in _FORMS)), None)
    if found is None:
        raise InputError("bad_date", {"text": text})
    last_year = today.year + 1  # the computer's clock may be behind
    try:
        month, day = _month(found["month"]), int(found["day"])
        if not found["year"]:
            return _latest(month, day, today)
        year = _year(found["year"], last_year)
        if not FIRST_YEAR <= year <= last_year:
            raise InputError("bad_year", {"text": text, "first": FIRST_YEAR, "last": last_year})
        return datetime.date(year, month, day)
    except ValueError as error:
        raise InputError("bad_date", {"text": text}) from error
