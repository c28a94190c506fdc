"""What to write in a generated cell.

Numbers are drawn more evenly than a real sheet holds them: the network must report the ink, and
what is likely in a game of 66 is weighed later.
"""

import numpy as np

from sheetreader.model import names

Rng = np.random.Generator
_TRICKS = [0, 2, 3, 4, 5, 6, 7, 8, 10, 11, 11, 12, 13, 13, 14, 14, 15, 20, 21, 22]
_SUIT_WORDS = ["kier", "karo", "trefl", "pik"] * 4 + ["ki", "ka", "tr", "pi", "kr", "tref", "kar"]
_REMARKS = ["remis", "dość", "kara", "brawo", "bez", "atu", "zamk", "błąd", "nowa", "ok", "tak", "nie", "zamykania"]
_LETTERS = "aaabcdeeefghiijkklmnooprsstuwyzzvxąćęłłńóśźż"
NAMES = list(names.COMMON)


def pick(rng: Rng, options: list[str] | str) -> str:
    return options[rng.integers(len(options))]


def _number(rng: Rng) -> str:
    if rng.random() < 0.1:  # a last zero is often small, and a first one thin
        return str(10 * rng.integers(1, 20))
    return str(rng.integers(0, (10, 10, 30, 100, 100, 100, 140, 1000)[rng.integers(8)]))


def trick_list(rng: Rng, most: int) -> str:
    values = [
        _TRICKS[rng.integers(len(_TRICKS))] if rng.random() < 0.7 else rng.integers(0, (10, 100)[rng.integers(2)])
        for _ in range(rng.integers(2, most + 1))
    ]
    items = ["#" if rng.random() < 0.02 else str(value) for value in values]
    separator = pick(rng, ["+", "+", "+", " + ", ", ", ", ", ",", " ", " ", " "])
    result = f"={rng.integers(2, 131)}" if rng.random() < (0.45 if "+" in separator else 0.06) else ""
    text = separator.join(items) + result
    if "+" in separator and rng.random() < 0.16:  # the list goes on in the next row, or comes from the row above
        return f"+{text}" if result or rng.random() < 0.35 else f"{text}+"
    return text


def date(rng: Rng) -> str:
    day, month, year = rng.integers(1, 32), rng.integers(1, 13), rng.integers(2000, 2060)
    parts = [f"{day:02}" if rng.random() < 0.5 else str(day), f"{month:02}" if rng.random() < 0.75 else str(month)]
    if rng.random() < 0.85:
        parts.append(str(year) if rng.random() < 0.6 else str(year)[2:])
    return pick(rng, "....../-").join(parts)


def number_cell(rng: Rng, aspect: float) -> str:
    """The text of a number cell `aspect` times as wide as high."""
    kind = rng.random()
    if aspect > 2.9 and kind < 0.8:
        return trick_list(rng, min(int(aspect * 2), 11))
    kind = rng.random()
    if kind < 0.07:
        return ""
    if kind < 0.10:
        return "-"
    if aspect < 1.3 and (kind < 0.85 or aspect < 1):
        return str(rng.integers(0, 10 if rng.random() < 0.6 else 100 if aspect < 1.1 or kind < 0.7 else 1000))
    if aspect > 2 and kind > 0.86:
        return str(rng.integers(100, 10 ** rng.integers(3, 6)))
    if kind < 0.19:
        return pick(rng, ["# {}", "# {}", "# {}", "#{}", "{} #", "#"]).format(rng.integers(0, rng.choice([4, 100])))
    if kind < 0.25 and aspect > 1.7:
        return "+".join(pick(rng, ["20", "20", "40", _number(rng)]) for _ in range(2 + (rng.random() < 0.15)))
    if kind < 0.38 or aspect < 1.3:
        totals = [str(rng.integers(0, 14)) for _ in range(rng.integers(2, 4 + (aspect > 2.3)))]
        return pick(rng, ["/", "/", "/", ", ", ", ", ", ", ",", " "]).join(totals)
    return pick(rng, ["20", "40", "60", "80", "1", "2", "3", "0"]) if kind < 0.48 else _number(rng)


def word(rng: Rng) -> str:
    """A name, a remark or random letters, so that the network spells rather than recalls."""
    kind = rng.random()
    if kind < 0.45:
        text = pick(rng, NAMES)
    elif kind < 0.55:
        text = pick(rng, _REMARKS)
    else:
        text = "".join(pick(rng, _LETTERS) for _ in range(rng.integers(3, 8)))
    return (text.upper(), text.capitalize(), text.capitalize(), text.upper(), text.lower())[rng.integers(5)]


def no_number(rng: Rng, aspect: float) -> str:
    """Letters or suits that nobody would take for digits."""
    if aspect > 1.3 and rng.random() < 0.75:
        return word(rng)[: int(3 * aspect) + 1]
    return "".join(pick(rng, "AEFHKMNPRUWXYaefhkmnprtuwxy♥♦♣♠") for _ in range(rng.integers(1, 3)))


def note_cell(rng: Rng) -> str:
    suit = pick(rng, _SUIT_WORDS)
    suit = pick(rng, [suit, suit, suit, suit.capitalize(), suit.upper()])
    parts = [pick(rng, ["", suit, suit, pick(rng, "♥♦♣♠♣♠"), pick(rng, "♥♦♣♠")])]
    initial = pick(rng, "ABCDEFGHIJKLŁMNOPRSTUWZŻ")
    parts.append(pick(rng, ["", "", "Z", "Z", "z", f"Z {initial}", f"Z {initial}", f"Z {initial}", initial]))
    if rng.random() < 0.05:
        parts.append(word(rng) if rng.random() < 0.6 else str(rng.integers(100)))
    return " ".join(part for part in (parts[::-1] if rng.random() < 0.1 else parts) if part)
