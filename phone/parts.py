"""The pinned parts and tools. Each is fetched by its registry's own client, once, into a cache."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("SHEETREADER_PHONE_CACHE", Path.home() / ".cache" / "sheetreader-phone"))
TOOLS = CACHE / "tools"
PYTHON = TOOLS / "bin" / "python"  # of Pyodide's version: it lends its headers, and compiles the bytecode

# Pyodide's own Emscripten is 5.0.3, which conda-forge lacks. Try .ci/phone after changing either version.
CONDA = ["emscripten=4.0.9", "python=3.14.2", "pip"]
PYODIDE, PLATFORM = "pyodide@314.0.8", "pyemscripten_2026_0_wasm32"
ONNX_RUNTIME = "onnxruntime-web@1.31.1"
OPENCV, PILLOW, NUMPY = "opencv-python-headless==5.1.0.95", "pillow==13.0.0", "numpy==2.6.0rc1"
PROGRAMS = ("micromamba", "cmake", "ninja", "dpkg-source", "libdeflate-gzip")
DEBIAN_SOURCES = Path("/etc/apt/sources.list.d/debian.sources")


def run(*command: str | Path, cwd: Path | None = None) -> None:
    path = f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(command, check=True, cwd=cwd, env={**os.environ, "PATH": path})


def cached(name: str, make: Callable[[Path], None], *recipe: object) -> Path:
    """A folder that `make` has filled. It is made again only when the recipe changes."""
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]
    folder = CACHE / f"{name}-{digest}"
    if not (folder / ".whole").exists():
        print(f"Making {name} in {folder}", flush=True)
        folder.mkdir(parents=True, exist_ok=True)
        make(folder)
        (folder / ".whole").touch()
    return folder


def install_tools() -> None:
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"Install {' and '.join(missing)} first: see docs/phone.md.")
    create = ("micromamba", "create", "--quiet", "--yes", "--prefix", TOOLS, "--channel", "conda-forge")
    cached("conda", lambda _: run(*create, *CONDA), CONDA)


def _unpacked(name: str, fetch: Callable[[Path], None], pin: str) -> Path:
    """The top folder of the one archive that `fetch` brings."""

    def make(folder: Path) -> None:
        fetch(folder)
        (archive,) = folder.glob("*gz")
        shutil.unpack_archive(archive, folder, filter="data")
        archive.unlink()

    (top,) = (path for path in cached(name, make, pin).iterdir() if path.is_dir())
    return top


def npm_package(pin: str) -> Path:
    return _unpacked(pin.partition("@")[0], lambda folder: run("npm", "pack", "--silent", pin, cwd=folder), pin)


def source_package(pin: str) -> Path:
    name = pin.partition("=")[0]
    download = (sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", name, pin)
    return _unpacked(f"{name}-source", lambda folder: run(*download, cwd=folder), pin)


def wheels(name: str, pins: list[str], platform: str = PLATFORM) -> Path:
    target = ("--platform", platform, "--only-binary", ":all:", "--no-deps", "--no-compile", "--target")
    return cached(name, lambda folder: run(PYTHON, "-m", "pip", "install", "-qq", *target, folder, *pins), pins)


def debian_source(name: str, version: str) -> Path:
    """With Debian's patches, whose latest revision is taken: Debian keeps no earlier one."""

    def make(folder: Path) -> None:
        lists = folder / "apt"
        (lists / "partial").mkdir(parents=True, exist_ok=True)
        sources = re.sub(r"(?m)^Types:.*", "Types: deb-src", DEBIAN_SOURCES.read_text(encoding="utf-8"))
        (folder / "own.sources").write_text(sources, encoding="utf-8")
        places = {"Etc::SourceList": "/dev/null", "Etc::SourceParts": folder, "State::Lists": lists, "Cache": lists}
        apt = ("apt-get", "-qq", *(f"-oDir::{key}={place}" for key, place in places.items()))
        run(*apt, "update")
        run(*apt, "source", name, cwd=folder)

    return cached(f"{name}-source", make, version) / f"{name}-{version}"
