"""Pillow for wasm, with JPEG, PNG and TrueType. zlib itself is in Pyodide."""

import shutil
from pathlib import Path

from phone import compiling, opencv, parts

FREETYPE = "2.12.1+dfsg"
IMAGING = "_imaging decode encode map display outline path".split()  # beside all of libImaging, as in its setup.py
FREETYPE_WITHOUT = {f"FT_DISABLE_{name}": "ON" for name in ("ZLIB", "BZIP2", "PNG", "HARFBUZZ", "BROTLI")}


def freetype_sources() -> Path:
    return parts.debian_source("freetype", FREETYPE)


def package() -> Path:
    def make(folder: Path) -> None:
        source, built = parts.source_package(parts.PILLOW) / "src", opencv.libraries()
        bundled, freetype = opencv.sources() / "3rdparty", folder / "freetype"
        compiling.cmake(freetype_sources(), freetype, {**FREETYPE_WITHOUT}, ["freetype"])
        includes = [source / "libImaging", freetype / "include", freetype_sources() / "include"]
        includes += [bundled / "libjpeg-turbo" / "src", built / "3rdparty" / "libjpeg-turbo"]
        includes += [bundled / "zlib", built / "3rdparty" / "zlib"]
        version = parts.PILLOW.partition("==")[2]
        flags = ["-DHAVE_LIBJPEG", "-DHAVE_LIBZ", f'-DPILLOW_VERSION="{version}"', *(f"-I{path}" for path in includes)]
        compiling.extension(
            folder / "_imaging.so",
            *flags,
            *(source / f"{name}.c" for name in IMAGING),
            *sorted(source.glob("libImaging/*.c")),
            built / "3rdparty" / "lib" / "liblibjpeg-turbo.a",
        )
        fonts = (source / "_imagingft.c", source / "libImaging" / "Mode.c", freetype / "libfreetype.a")
        compiling.extension(folder / "_imagingft.so", *flags, *fonts)
        shutil.copytree(source / "PIL", folder / "PIL", dirs_exist_ok=True)
        for module in folder.glob("*.so"):
            shutil.copy(module, folder / "PIL")

    return parts.cached("pillow", make, opencv.RECIPE, parts.PILLOW, FREETYPE) / "PIL"
