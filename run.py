"""Sets up .venv beside this file when needed, then runs sheetreader in it; `python run.py test` runs the tests."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST, NEWEST = (3, 11), (3, 14)  # ONNX Runtime has no build for a newer Python yet


def _is_usable() -> bool:
    """Whether .venv has pip, and a Python that will do."""
    probe = f"import pip, sys; sys.exit(not {OLDEST} <= sys.version_info[:2] <= {NEWEST})"
    return PYTHON.exists() and subprocess.run([str(PYTHON), "-c", probe], capture_output=True).returncode == 0


def set_up(extras: str) -> None:
    stamp = ENVIRONMENT / f"installed{extras}-{hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()[:12]}"
    if stamp.exists() and PYTHON.exists():
        return
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(
            "sheetreader needs Python {}.{} to {}.{}, and this is {}.".format(*OLDEST, *NEWEST, sys.version.split()[0])
        )
    print("Installing what sheetreader needs. This happens once and takes a minute or two.", file=sys.stderr)
    try:
        if not _is_usable():  # venv would keep the interpreter that it finds there
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt", clear=True)
        install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".{extras}"]
        subprocess.run(install, cwd=ROOT, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation failed: {error}")
    stamp.touch()


def main() -> int:
    testing = sys.argv[1:2] == ["test"]
    set_up("[test]" if testing else "")
    command = [str(PYTHON), "-m", "pytest" if testing else "sheetreader", *sys.argv[1 + testing :]]
    try:
        return subprocess.call(command, cwd=ROOT if testing else None)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
