"""Polish and English texts, from the files in `pl/` and `en/`: one for each part of the product."""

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
    texts: dict[str, str] = {}
    for path in sorted((Path(__file__).parent / lang).glob("*.toml")):
        for section, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            texts |= {f"{section}.{key}": text for key, text in entries.items()}
    return texts


def say(key: str, lang: Language, /, **values: object) -> str:
    return catalogue(lang)[key].format(**values)


def system_language() -> Language:
    """Polish if the system is, else English. The variables count in gettext's order."""
    for wanted in os.environ.get("LANGUAGE", "").lower().split(":"):
        for lang in LANGUAGES:
            if wanted.startswith(lang):
                return lang
    name = next((os.environ[v] for v in ("LC_ALL", "LC_MESSAGES", "LANG") if os.environ.get(v)), "")
    if not name and sys.platform == "win32":
        name = locale.getlocale()[0] or ""  # "Polish_Poland"
    return "pl" if name.lower().startswith(("pl", "polish")) else "en"
