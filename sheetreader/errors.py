"""The errors that users can meet."""

from sheetreader.texts import Language, say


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


class ArchiveError(SheetReaderError):
    """The archive cannot be opened or changed."""


class InputError(SheetReaderError):
    """Typed text that makes no sense: a cell's address, its content, a date."""
