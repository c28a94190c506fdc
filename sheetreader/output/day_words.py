"""Days as a reader expects to see them."""

import datetime

from sheetreader.texts import Language, say


def day_in_figures(iso: str | None, lang: Language) -> str:
    if iso and lang == "pl":
        return datetime.date.fromisoformat(iso).strftime("%d.%m.%Y")
    return iso or ""


def day_in_words(iso: str, lang: Language) -> str:
    """Such as "sobota, 14 marca 2026"."""
    day = datetime.date.fromisoformat(iso)
    weekday, month = say("days.weekdays", lang).split()[day.weekday()], say("days.months", lang).split()[day.month - 1]
    return f"{weekday}, {day.day} {month} {day.year}"
