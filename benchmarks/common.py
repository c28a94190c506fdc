"""What the benchmarks share."""

import io
import statistics
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageOps

COMMAND = [sys.executable, "-m", "sheetreader"]
SAMPLES = Path(__file__).parents[1] / "samples"
TWELVE_MP = 4032  # pixels along the longer side


def phone_photos(sources: list[Path] | None, count: int, folder: Path, side: int = TWELVE_MP) -> list[Path]:
    """`count` files with different bytes, from the JPEGs in `sources` brought to one size."""
    originals = [path for source in sources or [SAMPLES] for path in sorted(source.glob("*.jpg"))]
    contents = []
    for path in originals[:: max(len(originals) // count, 1)][:count]:
        with Image.open(path) as image:
            sized = ImageOps.contain(ImageOps.exif_transpose(image), (side, side))
        sized.save(buffer := io.BytesIO(), "JPEG", quality=90)
        contents.append(buffer.getvalue())
    folder.mkdir()
    paths = [folder / f"{number}.jpg" for number in range(count)]
    for number, path in enumerate(paths):
        path.write_bytes(contents[number % len(contents)] + str(number).encode())
    return paths


def measure(*arguments: object) -> tuple[float, float]:
    """The seconds that a command takes, and the peak megabytes of its largest process."""
    # A fresh, small parent: a child's peak starts at the size of the process that it was forked from.
    runner = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    seconds, peak = subprocess.check_output([sys.executable, "-c", runner, *COMMAND, *map(str, arguments)]).split()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def median_seconds(*arguments: object) -> float:
    return statistics.median(measure(*arguments)[0] for _ in range(5))


def report(what: str, value: float, unit: str = "s") -> None:
    print(f"{what:58} {value:8.2f} {unit}", flush=True)
