"""The product uses nothing that the app lacks."""

import ast
import re
import sys

import numpy as np
import onnxruntime

from phone import bridge, library, opencv
from sheetreader.recognition.recognisers import MODELS
from sheetreader.web.program_routes import GUIDE

# Imported inside functions that the app never calls
FOR_A_COMPUTER = {"onnxruntime", "pillow_heif", "pypdfium2", "pytesseract", "segno"}
NOT_IN_A_BROWSER = {"concurrent", "ctypes", "socket", "ssl", "subprocess", "webbrowser"}
PILLOW = {"ExifTags", "Image", "ImageChops", "ImageDraw", "ImageFile", "ImageFilter", "ImageFont", "ImageOps"}


def carried():
    paths = [*library.ROOT.glob("sheetreader/**/*.py"), library.ROOT / "phone" / "bridge.py"]
    named = {".".join(path.relative_to(library.ROOT).with_suffix("").parts): path for path in paths}
    return [path.read_text("utf-8") for name, path in named.items() if not library.is_left_out(name)]


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def is_carried(name):
    top, _, rest = name.partition(".")
    known = top in {*library.CARRIED, "pyodide", *sys.stdlib_module_names} - NOT_IN_A_BROWSER
    return known and not library.is_left_out(name) and (top != "PIL" or rest.partition(".")[0] in PILLOW)


def test_every_import_is_in_the_app():
    trees = list(map(ast.parse, carried()))
    at_once = {name for tree in trees for name in imported(tree.body)}
    later = {name for tree in trees for name in imported(ast.walk(tree)) if name.split(".")[0] not in FOR_A_COMPUTER}
    assert [name for name in at_once | later if not is_carried(name)] == []


def test_every_function_of_opencv_and_part_of_numpy_is_in_the_app():
    code = "".join(carried())
    functions = set(re.findall(r"\bcv2\.([a-z]\w*|\w+(?=\())", code))
    assert functions and functions <= set(opencv.FUNCTIONS), "add it to FUNCTIONS in phone/opencv.py"
    assert [name for name in set(re.findall(r"\bnp\.(\w+)", code)) if library.is_left_out(f"numpy.{name}")] == []


def test_the_app_can_pass_every_model_s_tensors():
    names = {f"tensor({'float' if kind == np.float32 else kind})" for kind in map(np.dtype, bridge.ONNX_NUMBERS)}
    for session in map(onnxruntime.InferenceSession, MODELS.glob("*.onnx")):
        assert {each.type for each in (*session.get_inputs(), *session.get_outputs())} <= names


def test_the_guides_say_where_the_app_s_part_ends():
    assert {guide.read_text("utf-8").count(library.GUIDE_ENDS) for guide in GUIDE.glob("*.md")} == {1}
