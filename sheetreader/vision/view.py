"""The pixels that the stages look at."""

from collections.abc import Callable
from dataclasses import dataclass

from sheetreader.model.reading import Quad
from sheetreader.vision.warp import Floats, Image


@dataclass(frozen=True)
class View:
    """An upright photo, perhaps reduced."""

    gray: Image  # uint8 (rows, columns)
    size: tuple[int, int]  # width and height of the whole photo
    closer: Callable[[], Image] | None = None  # gives more of the photo's pixels, if there are more

    @classmethod
    def of(cls, gray: Image) -> "View":
        return cls(gray, (gray.shape[1], gray.shape[0]))

    @property
    def scale(self) -> float:
        return float(self.gray.shape[1] / self.size[0])

    def quad(self, points: Floats) -> Quad:
        """Corners in `gray` as corners in the whole photo."""
        return tuple((round(x, 1), round(y, 1)) for x, y in ((points + 0.5) / self.scale).tolist())
