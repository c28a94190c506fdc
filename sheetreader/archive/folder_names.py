"""What the folders that hold a photo say of its season and its day."""

import re
from collections.abc import Sequence

from sheetreader.archive.register import Register
from sheetreader.errors import InputError
from sheetreader.model import names
from sheetreader.model.dates import parse_date
from sheetreader.photo import takeout
from sheetreader.rules.corrections import LONGEST_NAME

# A whole day, with its year, that is no part of a longer number. Words may stand around it.
_DAY = re.compile(
    r"""(?<![0-9]) (?<![0-9][-._])
    (?: (?P<year>(?:19|20)[0-9]{2}) (?P<sign>[-._ ]?) (?P<month>[01][0-9]) (?P=sign) (?P<day>[0-3][0-9])
      | [0-9]{4} [-._] [0-9]{1,2} [-._] [0-9]{1,2}
      | [0-9]{1,2} [-._] [0-9]{1,2} [-._] (?:[0-9]{4}|[0-9]{2})
      | [0-9]{1,2} [-._ ]+ (?:[^\W\d_]+|[0-9]{1,2}) [-._ ]+ [0-9]{4} )
    (?![0-9])""",
    re.VERBOSE,
)


def day_named(folder: str) -> str | None:
    """The day in a name such as `2026-03-07`, `14.03.2026` or `2026-04-04 wieczór`. Two days name none."""
    days = set()
    for found in _DAY.finditer(names.tidy(folder)):
        text = "-".join(found.group("year", "month", "day")) if found["year"] else found[0].replace("_", "-")
        try:
            days.add(parse_date(text).isoformat())
        except InputError:
            continue
    return days.pop() if len(days) == 1 else None


def said_by(folders: Sequence[str], register: Register) -> dict[str, str]:
    """From the folders' names, outermost first. The innermost is the season, unless it is a day: then the one above
    it is. The folder of a season that was renamed still leads to that season. A folder of Takeout's own leaves
    the season open, as the same photo may come again in an album."""
    if takeout.is_no_album(folders):
        return {}
    said, above = {}, list(folders)
    if above and (day := day_named(above[-1])):
        said["date"] = day
        above.pop()
    season = names.tidy(above[-1])[:LONGEST_NAME].strip() if above else ""
    said["season"] = register.former_seasons.get(names.key(season), season)
    return said
