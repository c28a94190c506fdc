"""The project's own stroke shapes: a hand that needs no outside data, for samples, tests and variety."""

import numpy as np

from training.glyphs import Glyph, Points, Writer, glyph_from, trace

# A stroke is a run of "xy" digit pairs on a 0-9 grid, y downwards. "~" rounds it; "|" lifts the pen.
_RING = "~30 11 04 17 39 58 64 51 30 21"
_SHAPES: dict[str, list[str]] = {
    "0": [_RING, "~40 11 05 18 39 57 53 40 21", "~30 02 06 29 58 63 41 20", "~41 20 03 07 29 58 63 40 21",
          "~30 12 06 29 58 63 51", "~20 03 07 29 57 52"],
    "1": ["04 40 49", "05 40 39", "03 30 29", "10 09", "07 30 49", "02 20 29|09 49"],
    "2": ["~02 10 40 52 35 09|09 69", "~12 30 51 45 19 08 17 49 68", "~01 30 42 26 09|~09 28 49 68",
          "~23 12 30 51 45 19 08 17 49 68", "~33 12 20 41 35 09|~09 18 39 58", "~13 21 40 52 26 08 29 58"],
    "3": ["~01 30 52 24|~24 55 58 29 08", "00 50 24|~24 55 58 29 08", "~11 40 42 24|~24 56 48 19"],
    "4": ["30 06 66|43 49", "10 05 55|50 49", "49 40 06 66", "~40 13 06 27 56|55 59", "~10 04 25 54|52 49"],
    "5": ["50 10 04|~04 33 56 48 19 08", "10 04|~04 34 56 39 08|10 60", "~60 20 13 45 48 19 08"],
    "6": ["~40 12 06 19 49 56 35 07", "~50 21 05 18 39 57 45 26 19"],
    "7": ["00 50 29|15 65", "02 00 50 19|05 55", "00 60 29", "~01 10 31 60|60 29|15 65"],
    "8": ["~41 20 02 34 57 39 07 24 52 41", "~30 11 13 34 53 51 30|~34 16 08 39 58 56 34"],
    "9": ["~51 30 02 14 44 51|~51 56 39 08", "~51 30 02 14 44 51|50 49", "~40 11 03 24 52 40|~51 57 29 17"],
    "+": ["04 84|40 48"], "-": ["00 90"], "=": ["00 80|04 84"], ",": ["~30 34 09"], "/": ["40 09"],
    "A": ["09 30 69|16 56"], "B": ["00 09|~00 40 52 14|~14 55 58 09"], "C": ["~51 30 03 07 39 68"],
    "D": ["00 09|~00 41 64 48 09"], "E": ["50 00 09 59|04 44"], "F": ["50 00 09|04 44"],
    "G": ["~51 30 03 07 39 68 65|35 65"], "H": ["00 09|50 59|05 55"], "I": ["00 09"], "J": ["~40 47 29 07|10 40"],
    "K": ["00 09|50 05 59"], "L": ["00 09 59"], "M": ["09 10 46 70 89"], "N": ["09 00 59 50"],
    "O": ["~40 11 05 18 49 77 73 40"], "P": ["00 09|~00 40 53 35 05"], "R": ["00 09|~00 40 52 34 04|14 59"],
    "S": ["~51 20 02 34 57 39 08"], "T": ["00 60|30 39"], "U": ["~00 07 39 67 60"], "W": ["00 29 43 69 80"],
    "Y": ["00 35|60 35 39"], "Z": ["00 60 09 69", "00 60 09 69|14 55"],
    "♥": ["~43 20 02 15 49|~43 60 82 75 49"], "♦": ["30 05 39 65 30"],
    "♣": ["~44 22 40 62 44|~44 13 05 27 44|~44 73 85 67 44|44 39 59 44"],
    "♠": ["~40 13 06 27 45|~40 73 86 67 45|45 39 59 45"],
}  # fmt: skip


def rounded(points: Points) -> Points:
    """A Catmull-Rom curve through the points."""
    p = np.concatenate([points[:1], points, points[-1:]])
    t = np.linspace(0, 1, 7)[None, :, None]
    a, b, c, d = p[:-3, None], p[1:-2, None], p[2:-1, None], p[3:, None]
    curve = b + t * (c - a) / 2 + t**2 * (2 * a - 5 * b + 4 * c - d) / 2 + t**3 * (3 * b - a - 3 * c + d) / 2
    return np.asarray(curve.reshape(-1, 2), np.float32)


def _draw(shape: str, rng: np.random.Generator, tremor: float) -> Glyph:
    moved = rng.normal(0, tremor, (10, 10, 2))  # per grid point, so that strokes still meet
    strokes = []
    for stroke in shape.split("|"):
        grid = np.array([[int(pair[0]), int(pair[1])] for pair in stroke.lstrip("~").split()])
        points = (grid + moved[grid[:, 0], grid[:, 1]]).astype(np.float32)
        strokes.append(trace(rounded(points) if stroke[0] == "~" else points, 0.11))
    return glyph_from(np.concatenate(strokes))


def own_writer(rng: np.random.Generator, tremor: float = 0.3, tidy: bool = False) -> Writer:
    """An invented hand: one form of each character, drawn a few times. `tidy` takes the school forms."""
    forms = {label: shapes[0 if tidy else rng.integers(len(shapes))] for label, shapes in _SHAPES.items()}
    return {label: [_draw(form, rng, tremor) for _ in range(5)] for label, form in forms.items()}
