"""The print recogniser: RapidOCR's (PP-OCR), which has also seen real joined handwriting."""

from pathlib import Path

import cv2
import numpy as np

from sheetreader.recognition.networks import Model
from sheetreader.vision.warp import Floats, Image

HEIGHT, STRIDE = 48, 8  # pixels of a line, and of a frame
NARROWEST = 216  # pixels; it learnt on lines padded with grey, and misreads short ones without that
_LETTERS = "_abcdefghijklmnopqrstuvwxyz0123456789"

Aliases = tuple[tuple[str, str], ...]  # a character of the model, and the one of ours that it counts as


class PrintRecogniser(Model):
    def __init__(self, source: Path | bytes) -> None:
        super().__init__(source)
        self._foldings: dict[tuple[str, Aliases], tuple[Floats, Floats]] = {}

    def _folding(self, alphabet: str, aliases: Aliases) -> tuple[Floats, Floats]:
        """Which of the model's classes stand for which of ours."""
        if (alphabet, aliases) not in self._foldings:
            characters = ["", *self.session().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
            ours, renamed = {char: index for index, char in enumerate(alphabet) if index} | {"": 0}, dict(aliases)
            pairs = [(i, ours.get(renamed.get(char, char.lower()))) for i, char in enumerate(characters)]
            theirs, mine = np.array([pair for pair in pairs if pair[1] is not None]).T
            self._foldings[alphabet, aliases] = theirs, np.eye(len(alphabet), dtype=np.float32)[mine]
        return self._foldings[alphabet, aliases]

    def frames(self, picture: Image, alphabet: str, aliases: Aliases = ()) -> Floats:
        """Probabilities (time, class) over `alphabet`, case folded, for one line of grey writing."""
        width = max(round(picture.shape[1] * HEIGHT / picture.shape[0]), 16)
        line = cv2.resize(picture, (width, HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)
        low, high = np.quantile(line, (0.005, 0.8))
        line = np.clip((line - low) / max(high - low, 20) * 1.4 - 0.7, -1, 1)
        line = np.pad(line, ((0, 0), (0, max(NARROWEST - width, 8))))
        model = self.session()
        theirs, folding = self._folding(alphabet, aliases)
        output = model.run(None, {model.get_inputs()[0].name: np.tile(line, (1, 3, 1, 1)).astype(np.float32)})[0][0]
        return np.asarray(output[: width // STRIDE + 1, theirs] @ folding)

    def text(self, picture: Image) -> str:
        """The likeliest plain letters and digits."""
        path = self.frames(picture, _LETTERS).argmax(1) if picture.shape[1] > 4 else np.zeros(1, int)
        return "".join(_LETTERS[c] for c in path[(path != 0) & (np.diff(path, prepend=0) != 0)])

    def legibility(self, picture: Image) -> float:
        """About the number of letters and digits that are read surely, up to 3."""
        seen = self.frames(picture, _LETTERS)
        return min(float((seen[:, 1:].max(1) ** 8)[np.diff(seen.argmax(1), prepend=0) != 0].sum()), 3)
