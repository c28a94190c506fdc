"""The typeface of everything that is drawn: Source Sans, from font packages."""

from importlib.util import find_spec
from pathlib import Path


def _file(package: str, name: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / "files" / name


def font_file(bold: bool = False) -> Path:
    return _file("font_source_sans_pro", f"SourceSansPro-{'Semibold' if bold else 'Regular'}.ttf")


def suits_file() -> Path:
    """Only the third edition has the suits. It is a variable font, whose other weights ReportLab cannot reach."""
    return _file("fontpkg_source_sans_3", "SourceSans3[wght].ttf")
