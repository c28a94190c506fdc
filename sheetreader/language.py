"""Polish and English texts, from `texts/`."""

import locale
import os
import sys
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["pl", "en"]
LANGUAGES: tuple[Language, ...] = ("pl", "en")


@cache
def catalogue(lang: Language) -> dict[str, str]:
    sections = tomllib.loads((Path(__file__).parent / "texts" / f"{lang}.toml").read_text(encoding="utf-8"))
    return {f"{section}.{key}": text for section, texts in sections.items() for key, text in texts.items()}


def say(key: str, lang: Language, /, **values: object) -> str:
    return catalogue(lang)[key].format(**values)


def system_language() -> Language:
    """Polish if the system is, else English."""
    name = next((os.environ[v] for v in ("LC_ALL", "LC_MESSAGES", "LANG") if os.environ.get(v)), "")
    if not name and sys.platform == "win32":
        name = locale.getlocale()[0] or ""  # "Polish_Poland"
    return "pl" if name.lower().startswith(("pl", "polish")) else "en"
