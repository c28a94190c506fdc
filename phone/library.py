"""The Python that the app carries: which packages, what is left out of them, and their bytecode."""

import fnmatch
import json
import shutil
from pathlib import Path

from phone import opencv, parts, pillow
from sheetreader.archive.derive import sources_checksum

ROOT = parts.HERE.parent
PURE = {  # by the name that is imported
    "attrs": "attrs==26.1.0",
    "blinker": "blinker==1.9.0",
    "cattrs": "cattrs==26.2.1",
    "click": "click==8.5.1",
    "flask": "flask==3.1.3",
    "font_source_sans_pro": "font-source-sans-pro==0.0.1",
    "itsdangerous": "itsdangerous==2.2.0",
    "jinja2": "jinja2==3.1.6",
    "markdown_it": "markdown-it-py==4.4.0",
    "mdurl": "mdurl==0.1.2",
    "reportlab": "reportlab==5.2.0",
    "typing_extensions": "typing-extensions==4.16.0",
    "werkzeug": "werkzeug==3.1.9",
    "xlsxwriter": "xlsxwriter==3.3.7",
}
MARKUPSAFE = "markupsafe==3.0.4"  # all its wheels are for a platform; it works without the compiled part
CARRIED = {*PURE, "markupsafe", "numpy", "cv2", "PIL", "sheetreader"}
FONTS = ("SourceSansPro-Regular.ttf", "SourceSansPro-Semibold.ttf")
GUIDE_ENDS = "<!-- The app on the phone shows the guide down to here. -->"

# Modules that are left out, with all beneath them. tests/phone fails if the product comes to need one.
LEFT_OUT = """
    sheetreader.__main__ sheetreader.cli sheetreader.output.terminal sheetreader.system.desktop
    sheetreader.system.instance sheetreader.system.windowless sheetreader.web.network sheetreader.web.server
    sheetreader.web.shortcut
    numpy.*tests numpy._core._simd numpy._pyinstaller numpy.f2py numpy.fft numpy.linalg.lapack_lite numpy.polynomial
    numpy.random._examples numpy.testing
    PIL.[!BJMPT]*Plugin PIL.B[lu]*Plugin PIL.M[cis]*Plugin PIL.P[acdis]*Plugin PIL.ImageCms PIL.PdfParser
    reportlab.graphics reportlab.platypus reportlab.lib.codecharts reportlab.lib.normalDate reportlab.lib.testutils
    reportlab.pdfbase.*cid* reportlab.pdfbase.acroform reportlab.pdfbase.pdfform werkzeug.debug
    encodings.cp[!14]* encodings.cp1[!2]* encodings.iso* encodings.koi* encodings.mac_[!r]*
    cProfile configparser logging.config logging.handlers plistlib poplib profile pstats
    sched symtable tabnanny timeit trace wave wsgiref zoneinfo
    _pydatetime _pydecimal _pyio _pyrepl doctest ftplib imaplib mailbox multiprocessing optparse pdb pickletools pydoc
    pydoc_data smtplib tarfile unittest xml.dom xmlrpc
""".split()
NOT_NEEDED = "__pycache__ *.dist-info bin *.pyi *.h *.a *.c *.pxd *.typed *-linux-*.so fonts".split()


def is_left_out(module: str) -> bool:
    return any(fnmatch.fnmatchcase(module, name) or fnmatch.fnmatchcase(module, f"{name}.*") for name in LEFT_OUT)


def installed() -> list[Path]:
    """The folders of the wheels, each with its .dist-info."""
    return [
        parts.wheels("pure", list(PURE.values())),
        parts.wheels("markupsafe", [MARKUPSAFE], "manylinux2014_x86_64"),
        parts.wheels("numpy", [parts.NUMPY]),
    ]


def _copy(source: Path, target: Path) -> None:
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(*NOT_NEEDED), dirs_exist_ok=True)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _compile(folder: Path, optimisation: int = 2) -> None:
    """Into bytecode alone."""
    for path in files_in(folder):
        if is_left_out(".".join(name.partition(".")[0] for name in path.relative_to(folder).parts)):
            path.unlink()
    options = ("-q", "-b", "-s", folder, "-o", str(optimisation), "--invalidation-mode", "unchecked-hash")
    parts.run(parts.PYTHON, "-W", "ignore", "-m", "compileall", *options, folder)
    for path in list(folder.rglob("*.py")):
        path.unlink()


def _recipe() -> str:
    return Path(__file__).read_text(encoding="utf-8")


def standard_library() -> Path:
    def make(folder: Path) -> None:
        shutil.unpack_archive(parts.npm_package(parts.PYODIDE) / "python_stdlib.zip", folder / "files")
        _compile(folder / "files")

    return parts.cached("stdlib", make, parts.PYODIDE, _recipe()) / "files"


def third_party() -> Path:
    cv2, imaging = opencv.module(), pillow.package()

    def make(folder: Path) -> None:
        for wheels in installed():
            _copy(wheels, folder)
        _copy(imaging, folder / "PIL")
        shutil.copy(cv2, folder)
        for path in files_in(folder / "font_source_sans_pro" / "files"):
            if path.name not in FONTS:
                path.unlink()
        _compile(folder)

    return parts.cached("library", make, cv2, imaging, installed(), _recipe())


def _describe(model: Path, target: Path) -> None:
    """What bridge.Network needs to know of a model."""
    import onnxruntime

    session = onnxruntime.InferenceSession(model)
    outputs = [output.name for output in session.get_outputs()]
    about = {"outputs": outputs, "metadata": session.get_modelmeta().custom_metadata_map}
    target.write_text(json.dumps(about, sort_keys=True), encoding="utf-8")


def _shorten_guides(folder: Path) -> None:
    """Their last part is about a computer."""
    shown = ""
    for guide in folder.glob("*.md"):
        text, _ = guide.read_text(encoding="utf-8").split(GUIDE_ENDS)
        guide.write_text(text, encoding="utf-8")
        shown += text
    for picture in list(folder.glob("*.png")):
        if picture.name not in shown:
            picture.unlink()


def product(folder: Path) -> Path:
    package = folder / "sheetreader"
    _copy(ROOT / "sheetreader", package)
    shutil.copy(parts.HERE / "bridge.py", folder)
    for path in parts.HERE.glob("texts/*.toml"):
        shutil.copy(path, package / "texts" / path.stem / "zz-phone.toml")  # of two texts, the last file's counts
    _shorten_guides(package / "guide")
    # By the checksum of the sources, the archive tells that a new version must check its sheets again.
    (package / "sources.toml").write_text(f"checksum = {sources_checksum(package)}\n", encoding="utf-8")
    _compile(folder, optimisation=0)  # with its assertions
    return folder


def models(folder: Path) -> Path:
    (target := folder / "sheetreader" / "models").mkdir(parents=True)
    for model in ROOT.glob("models/*.onnx"):
        shutil.copy(model, target)
        _describe(model, target / f"{model.stem}.json")
    return folder
