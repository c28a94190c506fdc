"""The print recogniser's voice on a doubtful number. It has seen far more real hands than the own network, but
knows nothing of rules, rings and crossed-out numbers, so it never speaks against an empty or struck cell."""

import re

from sheetreader.recognition import ctc
from sheetreader.recognition.printed import PrintRecogniser
from sheetreader.vision.warp import Floats, Image

DIGITS = "_0123456789"
DIGIT_ALIASES = (*zip("OoIl|ZzSs", "001112255", strict=True), *((char, "") for char in " .,_"))
SAY = 0.7  # the power to which its probabilities are raised
DOUBT = 0.002  # the probability that it is wrong, however sure it is
OVERLOOKED = 0.2  # the probability of a number that only it has seen, where the own network has no idea
KEPT = 0.004  # it cannot push a reading below this probability, as the two often err alike
TRUSTED = 0.8  # the probability that ink is a number, if it alone reads several digits; one may be a doodle
MOST_DIGITS = 5  # it loses its way in lists
WORTH_HEARING = 0.3  # the probability of ink that it can speak of
_ONE_LINE = re.compile(r"[\d,+ -]+")  # it takes a slash for a 1


def _digits(text: str) -> str:
    """Those of a short text of numbers and signs; otherwise none."""
    digits = re.sub(r"\D", "", text)
    return digits if _ONE_LINE.fullmatch(text) and len(digits) <= MOST_DIGITS else ""


def can_help(texts: dict[str, float]) -> bool:
    beyond_it = sum(p for text, p in texts.items() if text != "?" and not _digits(text))
    return 1 - beyond_it > WORTH_HEARING


def heard(printed: PrintRecogniser, picture: Image) -> Floats:
    """Its frames for a picture that is cut close round a number."""
    return printed.frames(picture, DIGITS, DIGIT_ALIASES)


def weighed(texts: dict[str, float], frames: Floats) -> dict[str, float]:
    """The texts, with the numbers' share of the probability divided anew. Ink that the own network could not read
    joins that share as far as it reads a number there."""
    its_own = list(filter(_digits, ctc.search(frames, DIGITS, width=2)))
    numbers = dict.fromkeys(its_own, 0.0) | {text: p for text, p in texts.items() if _digits(text)}
    if not numbers:
        return texts
    labels = [[DIGITS.index(digit) for digit in _digits(text)] for text in numbers]
    fits = dict(zip(numbers, ctc.likelihoods(frames, labels).tolist(), strict=True))
    overlooked = OVERLOOKED * (1 - max(numbers.values())) ** 2
    weights = {text: (p + overlooked * (text in its_own)) * (fits[text] + DOUBT) ** SAY for text, p in numbers.items()}
    made_out = TRUSTED * max((fits[text] for text in its_own if len(text) > 1), default=0)
    no_number, unexplained = texts.get("?", 0), max(1 - sum(texts.values()), 0)
    share = sum(numbers.values()) + made_out * (no_number + unexplained)
    shares = {text: max(p, min(numbers[text], KEPT)) for text, p in _summing_to(share, weights).items()}
    return texts | {"?": no_number * (1 - made_out)} | _summing_to(share, shares)


def _summing_to(total: float, weights: dict[str, float]) -> dict[str, float]:
    scale = total / (sum(weights.values()) or 1)
    return {text: weight * scale for text, weight in weights.items()}
