"""Reads the short answers that are written into the house rules by hand."""

from collections.abc import Mapping, Sequence

import numpy as np

from sheetreader.form.margins.area import Area
from sheetreader.form.margins.house_rules import wording
from sheetreader.form.margins.house_rules.wording import Value
from sheetreader.model.names import plain
from sheetreader.recognition import lexicon
from sheetreader.vision.ink.writing import Rect
from sheetreader.vision.warp import Floats

SURE = 0.95  # of an answer, among those that the rule has
NUMBER_FIT = 0.03  # a number that fits the ink worse than this is something else
LETTER_FIT = 0.27  # the same for each letter of a word, and for its two ends


def written_word(area: Area, blots: Sequence[Rect], meanings: Mapping[str, Value], glanced: str = "") -> Value | None:
    """What the blots mean. `glanced` is their text at the first reading, which settles it if it is a known word."""
    for word, value in meanings.items():
        if plain(word) == plain(glanced):
            return value
    transcripts: list[Floats] = []
    for look in (area.alone, area.in_photo):
        transcripts += lexicon.transcribe(area.recognisers, *look(blots))
        fits = lexicon.fits(transcripts, list(meanings))
        word, value = list(meanings.items())[fits.argmax()]
        share = sum(fit for fit, meant in zip(fits, meanings.values(), strict=True) if meant == value) / fits.sum()
        if fits.max() > LETTER_FIT ** (len(word) + 2) and share > SURE:
            return value
    return None


def written_number(area: Area, blots: Sequence[Rect], numbers: Sequence[int]) -> int | None:
    looks = []
    for look in (area.alone, area.in_photo):
        looks.append(lexicon.number_fits(area.recognisers, *look(blots), [str(number) for number in numbers]))
        fits = np.mean(looks, 0)
        if fits.max() > max(NUMBER_FIT, SURE * fits.sum()):
            return numbers[int(fits.argmax())]
    return None


def bans_closing(area: Area, remark: Sequence[Rect]) -> bool:
    """For a remark in which the print recogniser could spell no label."""
    return written_word(area, remark, dict.fromkeys(wording.WRITTEN_BANS, True)) is not None
