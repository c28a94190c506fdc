"""The print recogniser: PP-OCR's, which has also seen real joined handwriting. See training/print_model.py."""

from pathlib import Path

import cv2
import numpy as np

from sheetreader.recognition import ctc
from sheetreader.recognition.networks import Model
from sheetreader.vision.warp import Floats, Image

HEIGHT, STRIDE = 48, 8  # pixels of a line, and of a frame
LOW = 32  # a height that serves for tightly cut print, at less than half the cost
NARROWEST = 2  # heights; it learnt on lines padded with grey, and misreads a lone sign without that
_LETTERS = "_abcdefghijklmnopqrstuvwxyz0123456789"

Aliases = tuple[tuple[str, str], ...]  # a character of the model, and the one of ours that it counts as


class PrintRecogniser(Model):
    def __init__(self, source: Path | bytes) -> None:
        super().__init__(source)
        self._foldings: dict[tuple[str, Aliases], Floats] = {}

    def _folding(self, alphabet: str, aliases: Aliases) -> Floats:
        """(the model's class, ours): 1 where the one stands for the other."""
        if (alphabet, aliases) not in self._foldings:
            characters = ["", *self.session().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
            ours, renamed = {char: index for index, char in enumerate(alphabet) if index} | {"": 0}, dict(aliases)
            folding = np.zeros((len(characters), len(alphabet)), np.float32)
            for index, char in enumerate(characters):
                if (mine := ours.get(renamed.get(char, char.lower()))) is not None:
                    folding[index, mine] = 1
            self._foldings[alphabet, aliases] = folding
        return self._foldings[alphabet, aliases]

    def frames(self, picture: Image, alphabet: str, aliases: Aliases = (), height: int = HEIGHT) -> Floats:
        """Probabilities (time, class) over `alphabet`, case folded, for one line of grey writing, which is scaled to
        `height`. The cost goes with the scaled area."""
        width = max(round(picture.shape[1] * height / picture.shape[0]), 2 * STRIDE)
        smoothing = cv2.INTER_AREA if height < picture.shape[0] else cv2.INTER_LINEAR
        line = cv2.resize(picture, (width, height), interpolation=smoothing).astype(np.float32)
        tones = np.sort(line[:, ::2], None)
        low, high = tones[len(tones) // 200], tones[len(tones) * 4 // 5]
        line = np.clip((line - low) / max(high - low, 20) * 1.4 - 0.7, -1, 1)
        line = np.pad(line, ((0, 0), (0, max(NARROWEST * height - width, STRIDE)))).astype(np.float32)
        output = self.session().run(None, {"x": line[None, None]})[0][0]
        return np.asarray(output[: width // STRIDE + 1] @ self._folding(alphabet, aliases))

    def legibility(self, picture: Image) -> float:
        """About the number of letters and digits that are read surely, up to 3."""
        seen = self.frames(picture, _LETTERS)
        classes, times = ctc.best_path(seen)
        return min(float((seen[times, classes] ** 8).sum()), 3)
