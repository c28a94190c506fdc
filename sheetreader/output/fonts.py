"""The typeface of everything that is drawn: Source Sans, from a font package."""

from importlib.util import find_spec
from pathlib import Path

from PIL import ImageDraw, ImageFont


def font_file(bold: bool = False) -> Path:
    spec = find_spec("font_source_sans_pro")
    assert spec and spec.origin
    return Path(spec.origin).parent / "files" / f"SourceSansPro-{'Semibold' if bold else 'Regular'}.ttf"


def write_fitted(
    draw: ImageDraw.ImageDraw, at: tuple[float, float], text: str, size: float, colour: str, room: float
) -> None:
    """Centred on a point, and in smaller type if it is wider than `room`. Lengths are pixels."""
    font = ImageFont.truetype(font_file(bold=True), max(size, 1))
    shrinking = min(room / max(font.getlength(text), 1), 1)
    draw.text(at, text, colour, font.font_variant(size=max(size * shrinking, 1)), "mm")
