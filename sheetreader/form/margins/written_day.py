"""Reads a handwritten day, with the number network and the print recogniser, each of which may veto the other."""

import datetime
import re
from collections import defaultdict

import numpy as np

from sheetreader.errors import InputError
from sheetreader.model.dates import parse_date
from sheetreader.recognition import ctc
from sheetreader.recognition.cutting import Patch, cut
from sheetreader.recognition.lexicon import likeliest
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.recognition.strip import MARGIN_X, NUMBER_ALPHABET
from sheetreader.vision.warp import Floats, Image

SURE = 0.98  # of both readers together
TEMPER = 0.75  # below 1, since the two often err alike
EACH = 0.5  # ... and of either alone
WORTH_OFFERING = 0.02
MOST_GUESSES = 3
NO_DAY = 0.02  # the odds of a text that is no day, or one far ahead, against one that is
YEARS_BACK = 12  # an older day, or one after next year, is never sure
_SIGNS = "_0123456789/"  # "/" is any separator
_PRINTED = "_0123456789/ abcdefghijklmnopqrstuvwxyz"
_SEPARATORS = tuple((char, "/") for char in ".,-:·\N{EN DASH}")
_LIKE_DIGITS = dict(zip("oilzsgb", "0112596", strict=True))
_DAY_FIRST = re.compile(r"/?(?P<day>\d\d?)/(?P<month>\d\d?)(/(?P<year>(20)?\d\d))?/?")
_YEAR_FIRST = re.compile(r"/?(?P<year>20\d\d)/(?P<month>\d\d?)/(?P<day>\d\d?)/?")


def _folded(frames: Floats, alphabet: str) -> Floats:
    """Over _SIGNS. A separator or a 1 may be missed, or taken for the other; a space or an "r" may be nothing."""
    folding = np.zeros((len(alphabet), len(_SIGNS)), np.float32)
    for index, char in enumerate(alphabet):
        if (sign := "/" if char in ",-" else _LIKE_DIGITS.get(char, char)) in _SIGNS:
            folding[index, _SIGNS.index(sign)] = 1
        elif char in " r?":
            folding[index, [0, -1]] = 0.7, 0.3
    one = _SIGNS.index("1")
    folding[0, [one, -1]], folding[alphabet.index("1"), -1], folding[alphabet.index("/"), one] = 0.002, 0.03, 0.03
    folding[[alphabet.index(char) for char in ",-/" if char in alphabet], 0] = 0.03
    return np.asarray(frames @ folding + 1e-5)


def _day(text: str, today: datetime.date) -> tuple[datetime.date, bool] | None:
    """The day that a text spells, and whether it names the year. Without one it is the latest such day."""
    if not (found := _DAY_FIRST.fullmatch(text) or _YEAR_FIRST.fullmatch(text)):
        return None
    month, day = int(found["month"]), int(found["day"])
    year = 2000 + int(found["year"]) % 100 if found["year"] else today.year - ((month, day) > (today.month, today.day))
    try:
        return datetime.date(year, month, day), bool(found["year"])
    except ValueError:
        return None


def _in_words(frames: Floats) -> datetime.date | None:
    """Such as "14 marca 2026" or "14 III 2026"."""
    text = "".join(_PRINTED[sign] for sign in likeliest(frames))
    found = re.search(r"(\d\d?)[ /]*([a-z]+)[ /]*(20\d\d)", text)
    try:
        return parse_date(" ".join(found.groups())) if found else None
    except InputError:
        return None


def read_day(
    recognisers: Recognisers, gray: Image, patch: Patch, today: datetime.date, taken: datetime.date | None = None
) -> tuple[list[datetime.date], bool]:
    """The days that the ink may mean, likeliest first, and whether the first is sure. One without a year is the last
    such day before the photo was `taken`."""
    strip = cut(gray, patch)
    printed = recognisers.printed.frames(strip[3:-3, MARGIN_X:-MARGIN_X], _PRINTED, _SEPARATORS)
    if worded := _in_words(printed):
        return [worded], False
    views = [_folded(recognisers.numbers.run([strip])[0].frames[0], NUMBER_ALPHABET), _folded(printed, _PRINTED)]
    texts = list(dict.fromkeys(text for frames in views for text in ctc.search(frames, _SIGNS, 24)))
    labels = [[_SIGNS.index(sign) for sign in text] for text in texts]
    meant = [_day(text, taken or today) for text in texts]
    odds = np.array([1 if day and day[0].year <= today.year + 1 else NO_DAY for day in meant])
    own, other = (ctc.likelihoods(frames, labels) + 1e-30 for frames in views)
    chances: dict[tuple[datetime.date, bool], Floats] = defaultdict(lambda: np.zeros(3))
    weights = np.stack([(own * other) ** TEMPER, own, other], 1) * odds[:, None]
    for day, shares in zip(meant, weights / weights.sum(0), strict=True):
        if day:
            chances[day] += shares
    ranked = sorted((day for day in chances if chances[day][0] > WORTH_OFFERING), key=lambda day: -chances[day][0])
    if not ranked:
        return [], False
    (best, has_year), (together, *alone) = ranked[0], chances[ranked[0]]
    plausible = has_year and today.year - YEARS_BACK <= best.year <= today.year + 1
    return [day for day, _ in ranked[:MOST_GUESSES]], bool(plausible and together > SURE and min(alone) > EACH)
