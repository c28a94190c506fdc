"""Builds dist/sheetreader-setup.exe on Debian. Needs pip, micromamba and NSIS."""

import argparse
import email
import json
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "build" / "windows"
CONDA, STAGE = WORK / "conda", WORK / "stage"
RUNTIME, LICENCES = STAGE / "runtime", STAGE / "licences"
PACKAGES = RUNTIME / "Lib" / "site-packages"
SETUP = ROOT / "dist" / "sheetreader-setup.exe"

PYTHON = "3.11"
MOST_BYTES = 120_000_000
WINDOWS_ONLY = ["colorama"]  # pip judges markers by the machine that it runs on
LICENCE_TEXTS = Path("/usr/share/common-licenses")  # Debian's
NAMED_ONLY = ["Apache-2.0", "GPL-2", "GPL-3", "LGPL-3"]  # the print model and pillow-heif do not bring their texts

# From the conda environment. The libraries go beside python.exe, where Windows looks first.
PROGRAMS = "python.exe pythonw.exe python3*.dll vcruntime140*.dll msvcp140*.dll concrt140.dll zlib.dll".split()
LIBRARIES = "ffi-*.dll libbz2.dll libcrypto-*.dll libssl-*.dll libexpat.dll liblzma.dll sqlite3.dll".split()
BUNDLED = "python vc14_runtime bzip2 libexpat libffi liblzma libsqlite libzlib openssl".split()
UNUSED_IN_PYTHON = (
    "site-packages test idlelib tkinter turtledemo ensurepip lib2to3 venv __pycache__ _test* _tk*".split()
)
UNUSED_IN_PACKAGES = [
    "bin",
    "cv2/opencv_videoio_ffmpeg*.dll",
    "cv2/data/*.xml",
    "numpy/**/tests",
    "onnxruntime/capi/onnxruntime.dll",  # the Python module has its own copy
    "onnxruntime/quantization",
    "onnxruntime/tools",
    "onnxruntime/transformers",
    "sheetreader-*/direct_url.json",  # a path of the machine that built it
    "**/*.pyi",
    "**/*.lib",
]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def stage_python() -> None:
    if not (CONDA / f"python{PYTHON.replace('.', '')}.dll").exists():
        platform = ("--platform", "win-64", "--channel", "conda-forge")
        run("micromamba", "create", "--quiet", "--yes", "--prefix", CONDA, *platform, f"python={PYTHON}")
    for folder in ("Lib", "DLLs"):
        shutil.copytree(CONDA / folder, RUNTIME / folder, ignore=shutil.ignore_patterns(*UNUSED_IN_PYTHON))
    for pattern in [*PROGRAMS, *(f"Library/bin/{name}" for name in LIBRARIES)]:
        if not (files := list(CONDA.glob(pattern))):
            sys.exit(f"Python for Windows has no {pattern}.")
        for file in files:
            shutil.copy(file, RUNTIME)
    # With this file Python ignores the registry, PYTHONPATH and the packages of any other Python.
    (RUNTIME / f"python{PYTHON.replace('.', '')}._pth").write_text("DLLs\nLib\nLib\\site-packages\n")


def stage_packages() -> str:
    """Returns sheetreader's version."""
    pip = (sys.executable, "-m", "pip", "--quiet")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", WORK / "wheel", ROOT)
    (wheel,) = (WORK / "wheel").iterdir()
    platform = ("--platform", "win_amd64", "--python-version", PYTHON, "--only-binary", ":all:")
    run(*pip, "install", *platform, "--no-compile", "--target", PACKAGES, wheel, *WINDOWS_ONLY)
    for pattern in UNUSED_IN_PACKAGES:
        for path in list(PACKAGES.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    return wheel.name.split("-")[1]


def python_licences() -> list[str]:
    lines = []
    for path in sorted((CONDA / "conda-meta").glob("*.json")):
        record = json.loads(path.read_text(encoding="utf-8"))
        if record["name"] in BUNDLED:
            lines.append(f"{record['name']} {record['version']}: {record['license']}")
            if record["name"] != "libsqlite":  # in the public domain, and without a file
                shutil.copytree(Path(record["extracted_package_dir"], "info", "licenses"), LICENCES / record["name"])
    return lines


def package_licences() -> list[str]:
    lines = []
    for info in sorted(PACKAGES.glob("*.dist-info")):
        about = email.message_from_string((info / "METADATA").read_text(encoding="utf-8"))
        name, version = about["Name"], about["Version"]
        files = [line.rsplit(",", 2)[0] for line in (info / "RECORD").read_text(encoding="utf-8").splitlines()]
        notices = [
            file for file in files if any(word in file.lower() for word in ("licen", "copying", "notice", "ofl"))
        ]
        for file in [f"{info.name}/METADATA", *notices]:  # METADATA names the licence, the authors and the source
            if (PACKAGES / file).is_file():
                target = LICENCES / name / file.split("/", 1)[-1].removeprefix("licenses/")
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(PACKAGES / file, target)
        declared = about["License-Expression"] or (about["License"] or "").partition("\n")[0][:80]
        lines.append(f"{name} {version}: {declared or 'see its folder'}")
    return lines


def stage_licences() -> None:
    shutil.copytree(ROOT / "models", LICENCES / "models", ignore=shutil.ignore_patterns("*.onnx"))
    for name in NAMED_ONLY:
        shutil.copy(LICENCE_TEXTS / name, LICENCES / f"{name}.txt")
    lines = [(HERE / "notices.txt").read_text(encoding="utf-8"), *python_licences(), *package_licences()]
    (LICENCES / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8-sig", newline="\r\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="compress lightly, for trying out; the size is not checked"
    )
    quick = parser.parse_args().quick
    if missing := [program for program in ("micromamba", "makensis") if not shutil.which(program)]:
        sys.exit(f"Install {' and '.join(missing)} first: see docs/windows.md.")
    for folder in (STAGE, WORK / "wheel"):
        shutil.rmtree(folder, ignore_errors=True)
    stage_python()
    version = stage_packages()
    stage_licences()
    for name in ("start.pyw", "icon.ico"):
        shutil.copy(HERE / name, RUNTIME)
    (STAGE / "sheetreader.cmd").write_bytes(b'@"%~dp0runtime\\python.exe" -m sheetreader %*\r\n')

    SETUP.parent.mkdir(exist_ok=True)
    values = {"STAGE": STAGE, "SETUP": SETUP, "VERSION": version, "COMPRESSOR": "zlib" if quick else "/SOLID lzma"}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "setup.nsi")
    size = SETUP.stat().st_size
    print(f"{SETUP.relative_to(ROOT)}: {size / 10**6:.0f} MB")
    if size > MOST_BYTES and not quick:
        sys.exit(f"That is over the limit of {MOST_BYTES // 10**6} MB.")


if __name__ == "__main__":
    main()
