"""The errors that users can meet."""

from sheetreader.texts import Language, say

_ADVICE = {
    "unpack": ("zip", "rar", "7z", "tar"),
    "convert": ("raw", "gif", "jxl", "jp2", "psd", "djvu", "svg", "office"),
    "original": ("shortcut", "html"),
}


def _advice(kind: str, lang: Language) -> str:
    """What to do with a file of a kind that cannot be read."""
    return say(f"advice.{next((key for key, kinds in _ADVICE.items() if kind in kinds), 'photograph')}", lang)


class SheetReaderError(Exception):
    """A problem with what the user gave us. `code` names its cause and its text in `texts/`."""

    def __init__(self, code: str, details: dict[str, object] | None = None) -> None:
        super().__init__(code, details)
        self.code, self.details = code, details or {}

    def message(self, lang: Language = "en") -> str:
        """The cause and what to do, in one line."""
        return say(f"error.{self.code}", lang, **self.details)

    def __str__(self) -> str:
        return self.message()


class UnreadableError(SheetReaderError):
    """A file or page that holds no sheet that can be read."""

    def message(self, lang: Language = "en") -> str:
        if self.code == "not_an_image" and (kind := self.details.get("kind")):
            return f"{say('error.another_kind', lang, kind=say(f'kind.{kind}', lang))} {_advice(str(kind), lang)}"
        return super().message(lang)


class ArchiveError(SheetReaderError):
    """The archive cannot be opened or changed."""


class InputError(SheetReaderError):
    """Typed text that makes no sense: a cell's address, its content, a date."""


class ArgumentError(InputError, ValueError):
    """An argument of the Python API that makes no sense, such as a negative start or a game to 9."""

    def message(self, lang: Language = "en") -> str:
        wanted = say(f"wanted.{self.details['wanted']}", lang, **self.details)
        return say(f"error.{self.code}", lang, **self.details | {"wanted": wanted})
