"""One text with the licences of all that the site carries."""

from importlib.metadata import distribution
from pathlib import Path

from phone import library, opencv, parts, pillow

COMMON = Path("/usr/share/common-licenses")  # Debian's
_WORDS = ("licen", "copying", "notice", "ofl")


def _of_wheels() -> dict[str, list[Path]]:
    found = {}
    for info in sorted(info for folder in library.installed() for info in folder.glob("*.dist-info")):
        texts = [path for path in library.files_in(info) if any(word in path.name.lower() for word in _WORDS)]
        found[info.stem] = texts or [info.parent / info.name.partition("-")[0] / "files" / "LICENSE.txt"]  # the font
    return found


def text() -> str:
    bundled, freetype = opencv.sources() / "3rdparty", pillow.freetype_sources()
    (emscripten,), (python,) = parts.TOOLS.glob("lib/emscripten-*"), parts.TOOLS.glob("lib/python3.14/LICENSE.txt")
    native = Path(str(distribution("onnxruntime").locate_file("onnxruntime")))
    files = {
        "The models": [library.ROOT / "models" / "README.md"],
        "Apache License 2.0": [COMMON / "Apache-2.0"],
        "Mozilla Public License 2.0": [COMMON / "MPL-2.0"],
        "CPython": [python],
        "Emscripten, with musl and libc++": [
            emscripten / name for name in ("LICENSE", "system/lib/libc/musl/COPYRIGHT", "system/lib/libcxx/LICENSE.TXT")
        ],
        "ONNX Runtime": [native / "LICENSE", native / "ThirdPartyNotices.txt"],  # its npm package brings neither
        "OpenCV": [opencv.sources() / "COPYRIGHT", bundled / "dlpack" / "LICENSE", bundled / "zlib" / "LICENSE"],
        "libjpeg-turbo": [bundled / "libjpeg-turbo" / name for name in ("LICENSE.md", "README.ijg")],
        "FreeType": [freetype / "LICENSE.TXT", freetype / "docs" / "FTL.TXT"],
        "Pillow": [parts.source_package(parts.PILLOW) / "LICENSE"],
        **_of_wheels(),
    }
    sections = [(parts.HERE / "notices.txt").read_text(encoding="utf-8")]
    for name, paths in files.items():
        sections += [f"======== {name} ========", *(path.read_text("utf-8", errors="replace") for path in paths)]
    return "\n\n".join(sections)
