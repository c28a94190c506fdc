"""The typeface of everything that is drawn: Source Sans, from a font package."""

from importlib.util import find_spec
from pathlib import Path


def font_file(bold: bool = False) -> Path:
    spec = find_spec("font_source_sans_pro")
    assert spec and spec.origin
    return Path(spec.origin).parent / "files" / f"SourceSansPro-{'Semibold' if bold else 'Regular'}.ttf"
