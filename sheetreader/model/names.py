"""When two spellings are one person."""

import unicodedata


def tidy(name: str) -> str:
    """Without control characters and spare spaces, in composed Unicode."""
    spaced = "".join(" " if unicodedata.category(char) in ("Cc", "Cs", "Cn") else char for char in name)
    return " ".join(unicodedata.normalize("NFC", spaced).split())


def key(name: str) -> str:
    return tidy(name).casefold()


def printable(text: str) -> str:
    """Without the control characters that could steer a terminal, and the bytes of a file name that are no text."""
    return "".join("?" if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)
