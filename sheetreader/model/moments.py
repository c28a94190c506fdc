"""When a photo was taken: a day and a time in ISO spelling, with its offset from UTC if the camera gave one.
It may also be a day alone."""

import datetime
import re

# As cameras and messengers name files: IMG_20260307_201503, "WhatsApp Image 2026-03-07 at 8.15.03 PM",
# signal-2026-03-07-201503, or IMG-20260307-WA0001, which gives the day alone.
_IN_A_NAME = re.compile(
    r"""(?<![0-9]) (?P<year>20[0-9]{2}) (?P<sign>[-._]?) (?P<month>[01][0-9]) (?P=sign) (?P<day>[0-3][0-9])
    (?: (?:[-_T ,]{0,2} | \s[a-z]{1,2}\s) (?P<hour>[0-2]?[0-9]) (?P<gap>[-._:]?) (?P<minute>[0-5][0-9]) (?P=gap)
        (?P<second>[0-5][0-9]) (?:\s?(?P<half>[AP])M)?
      | (?![0-9]) )""",
    re.VERBOSE,
)


def seconds_between(first: str, second: str) -> int:
    """Negative if `second` is the earlier. Unless both have an offset, their clocks are taken to be in one zone."""
    start, end = map(datetime.datetime.fromisoformat, (first, second))
    if "T" not in first or "T" not in second:
        return round((end.date() - start.date()).total_seconds())
    if start.tzinfo is None or end.tzinfo is None:
        start, end = start.replace(tzinfo=None), end.replace(tzinfo=None)
    return round((end - start).total_seconds())


def moment_in(file_name: str) -> str | None:
    """What a file's name says of when it was made or sent."""
    if not (found := _IN_A_NAME.search(file_name)):
        return None
    try:
        day = datetime.date(*map(int, found.group("year", "month", "day")))
        if not found["hour"]:
            return day.isoformat()
        hour, minute, second = map(int, found.group("hour", "minute", "second"))
        if found["half"]:
            hour = hour % 12 + (12 if found["half"] == "P" else 0)
        return datetime.datetime.combine(day, datetime.time(hour, minute, second)).isoformat()
    except ValueError:
        return None
