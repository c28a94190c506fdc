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


def set_up(extras: str) -> None:
    stamp = ENVIRONMENT / f"installed{extras}-{hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()[:12]}"
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing what sheetreader needs. This happens once and takes a minute or two.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt", clear=not PYTHON.exists())
        install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".{extras}"]
        subprocess.run(install, cwd=ROOT, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation failed: {error}")
    stamp.touch()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sheetreader needs Python 3.11 or newer.")
    testing = sys.argv[1:2] == ["test"]
    set_up("[test]" if testing else "")
    command = [str(PYTHON), "-m", "pytest" if testing else "sheetreader", *sys.argv[1 + testing :]]
    try:
        return subprocess.call(command, cwd=ROOT if testing else None)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
