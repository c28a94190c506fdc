"""Builds the app as a static site in dist/phone: `python -m phone.build`. For Debian; see docs/phone.md."""

import argparse
import hashlib
import json
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from phone import library, licences, parts
from sheetreader.output.html import STATIC
from sheetreader.texts import LANGUAGES, Language, say

SITE = library.ROOT / "dist" / "phone"
MOST_BYTES = 25_000_000  # of the whole download
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
SHELL_TEXTS = ("web.name", "web.take_photo")  # of the product's own
SHARED_MEMORY_PAGES = 8192  # of 64 KiB, that ONNX Runtime may grow to. Its own 4 GiB is more than iPhones grant
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".wasm": "application/wasm",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


def own_texts(lang: Language) -> dict[str, str]:
    sections = tomllib.loads((parts.HERE / "texts" / f"{lang}.toml").read_text(encoding="utf-8"))
    return {f"{section}.{key}": text for section, entries in sections.items() for key, text in entries.items()}


def _manifest(lang: Language) -> bytes:
    icons = [{"src": f"static/icon-{side}.png", "sizes": f"{side}x{side}", "type": "image/png"} for side in (192, 512)]
    name = say("web.name", lang)
    described = {"name": name, "short_name": name, "lang": lang, "start_url": ".", "scope": ".", "icons": icons}
    looks = {"display": "standalone", "theme_color": "#17553b", "background_color": "#f7f4ec"}
    return json.dumps(described | looks).encode()


def shell() -> dict[str, bytes]:
    """The files that a browser may ask the host for, before the service worker is there."""
    texts = {lang: own_texts(lang) | {key: say(key, lang) for key in SHELL_TEXTS} for lang in LANGUAGES}
    return {
        **{path.name: path.read_bytes() for path in library.files_in(parts.HERE / "site") if path.name != "sw.js"},
        **{f"static/{path.name}": path.read_bytes() for path in library.files_in(STATIC)},
        **{f"manifest-{lang}.json": _manifest(lang) for lang in LANGUAGES},
        "texts.js": f"export default {json.dumps(texts)};\n".encode(),
    }


def _pack(folder: Path) -> bytes:
    """As packs.js reads it."""
    contents = {path.relative_to(folder).as_posix(): path.read_bytes() for path in library.files_in(folder)}
    listing = json.dumps([(name, len(content)) for name, content in contents.items()]).encode()
    return b"".join([len(listing).to_bytes(4, "little"), listing, *contents.values()])


def _onnx_runtime() -> dict[str, bytes]:
    module = parts.npm_package(parts.ONNX_RUNTIME) / "dist" / "ort-wasm-simd-threaded.mjs"
    before, after = module.read_bytes().split(b"maximum:65536,shared")
    return {
        "onnxruntime.mjs": b"%smaximum:%d,shared%s" % (before, SHARED_MEMORY_PAGES, after),
        "onnxruntime.wasm": module.with_suffix(".wasm").read_bytes(),
    }


def _runtime() -> dict[str, bytes]:
    """The packs change apart, and a new version fetches only those that did."""
    files = {name: (parts.npm_package(parts.PYODIDE) / name).read_bytes() for name in PYODIDE_FILES}
    with tempfile.TemporaryDirectory() as product, tempfile.TemporaryDirectory() as models:
        folders = {
            "stdlib.bin": library.standard_library(),
            "library.bin": library.third_party(),
            "product.bin": library.product(Path(product)),
            "models.bin": library.models(Path(models)),
        }
        files |= {name: _pack(folder) for name, folder in folders.items()}
    return files | _onnx_runtime() | {"licences.txt": licences.text().encode()}


def _gzipped(content: bytes, digest: str) -> bytes:
    """libdeflate's gzip is a megabyte smaller in all than zlib's."""

    def make(folder: Path) -> None:
        (folder / "file").write_bytes(content)
        parts.run("libdeflate-gzip", "-12", "-f", folder / "file")

    return (parts.cached("packed", make, digest) / "file.gz").read_bytes()


def write_site(folder: Path, plain: dict[str, bytes], packed: dict[str, bytes]) -> None:
    """The `packed` files are gzipped here and unpacked by the service worker, so the host need do nothing."""
    listed = {}
    for name, content in (plain | packed).items():
        digest, source = hashlib.sha256(content).hexdigest(), name
        if name in packed:
            source, content = f"{name}.packed", _gzipped(content, digest)  # some hosts unpack a ".gz" on the way
        (folder / source).parent.mkdir(parents=True, exist_ok=True)
        (folder / source).write_bytes(content)
        kind = TYPES.get(Path(name).suffix, "application/octet-stream")
        listed[name] = {"hash": digest, "size": len(content), "type": kind, "source": source}
    worker = (parts.HERE / "site" / "sw.js").read_text(encoding="utf-8")
    (folder / "sw.js").write_text(f"const FILES = {json.dumps(listed)};\n{worker}", encoding="utf-8")


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in library.files_in(folder))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    parts.install_tools()
    plain, packed = shell(), _runtime()
    shutil.rmtree(SITE, ignore_errors=True)
    write_site(SITE, plain, packed)
    print(f"{SITE.relative_to(library.ROOT)}: {size_of(SITE) / 1e6:.1f} MB")
    if size_of(SITE) > MOST_BYTES:
        sys.exit(f"That is over the limit of {MOST_BYTES // 10**6} MB.")


if __name__ == "__main__":
    main()
