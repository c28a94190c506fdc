"""What the extension modules that are compiled here share: the flags, and Python's headers for wasm."""

import runpy
import shutil
import zipfile
from pathlib import Path

from phone import parts

FLAGS = "-fPIC -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -msimd128 -fvisibility=hidden -fno-math-errno -w".split()
OPTIMISED = ["-O2", "-DNDEBUG"]
RECIPE = (parts.CONDA, parts.PYODIDE, FLAGS, OPTIMISED)


def python_headers() -> Path:
    """CPython's headers, with a pyconfig.h made from what Pyodide recorded of its own build."""

    def make(folder: Path) -> None:
        (native,) = (parts.TOOLS / "include").glob("python3.*")
        shutil.copytree(native, folder, dirs_exist_ok=True)
        with zipfile.ZipFile(parts.npm_package(parts.PYODIDE) / "python_stdlib.zip") as library:
            (name,) = (name for name in library.namelist() if name.startswith("_sysconfigdata"))
            settings = runpy.run_path(library.extract(name, folder))["build_time_vars"]
        lines = [f"#define {key} {value}\n" for key, value in settings.items() if isinstance(value, int) and value]
        (folder / "pyconfig.h").write_text("".join(lines), encoding="utf-8")

    return parts.cached("headers", make, RECIPE)


def cmake(source: Path, build: Path, settings: dict[str, object], targets: list[str], flags: str = "") -> None:
    common = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",  # linking a program would first compile all of libc
        **{f"CMAKE_{language}_FLAGS": " ".join([*FLAGS, flags]) for language in ("C", "CXX")},
        **{f"CMAKE_{language}_FLAGS_RELEASE": " ".join(OPTIMISED) for language in ("C", "CXX")},
    }
    defines = [f"-D{key}={value}" for key, value in (common | settings).items()]
    parts.run("emcmake", "cmake", "-GNinja", "--log-level=WARNING", "-Wno-dev", "-S", source, "-B", build, *defines)
    parts.run("ninja", "-C", build, *targets)


def extension(target: Path, *inputs: str | Path) -> None:
    """Compiles and links a module. The link is not optimised: conda-forge's Binaryen is too old for that."""
    objects = target.parent / f"{target.stem}.objects"
    objects.mkdir(parents=True, exist_ok=True)
    libraries = [name for name in inputs if str(name).endswith(".a")]
    sources = [name for name in inputs if name not in libraries]
    parts.run("emcc", "-c", *FLAGS, *OPTIMISED, f"-I{python_headers()}", *sources, cwd=objects)
    side = ("-sSIDE_MODULE=2", f"-sEXPORTED_FUNCTIONS=_PyInit_{target.stem}", "-Wl,--strip-all,--compress-relocations")
    parts.run("emcc", "-O0", *FLAGS, *side, *sorted(objects.glob("*.o")), *libraries, "-o", target)
