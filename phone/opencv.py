"""OpenCV's own Python bindings for wasm, with SIMD, and with only the modules in use."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from phone import compiling, parts

MODULES = ["imgproc", "geometry", "flann", "core"]  # in the order of linking
# All of the functions would add a megabyte or more. tests/phone fails if the product calls one that is not here.
FUNCTIONS = """
    absdiff adaptiveThreshold add addWeighted approxPolyDP arcLength bitwise_and bitwise_not bitwise_or bitwise_xor
    blur boundingRect boxFilter boxPoints Canny circle compare connectedComponents connectedComponentsWithStats
    contourArea convertScaleAbs convexHull copyMakeBorder copyTo countNonZero createCLAHE
    dilate distanceTransform divide drawContours equalizeHist erode fillConvexPoly fillPoly filter2D findContours
    fitLine flip floodFill GaussianBlur getAffineTransform getGaussianKernel getPerspectiveTransform getRectSubPix
    getRotationMatrix2D getStructuringElement HoughLines HoughLinesP inRange integral intersectConvexConvex
    invertAffineTransform isContourConvex Laplacian line LUT magnitude max mean meanStdDev medianBlur merge min
    minAreaRect minMaxLoc moments morphologyEx multiply normalize perspectiveTransform pointPolygonTest polylines
    pyrDown pyrUp rectangle remap resize rotate Scharr sepFilter2D setNumThreads Sobel split subtract threshold
    transpose warpAffine warpPerspective
""".split()
NOT_BOUND = re.compile(r"flann|/(3d|segment|optimizer)\.hpp")  # headers whose classes would be linked in
UNUSED = """ADE EIGEN FLATBUFFERS HARFBUZZ IPP ITT KLEIDICV LAPACK OPENCL PROTOBUF PTHREADS_PF UNIFONT
    AVIF JASPER OPENEXR OPENJPEG PNG TIFF WEBP FFMPEG GSTREAMER GTK V4L VTK 1394""".split()
SETTINGS: dict[str, object] = {
    "BUILD_LIST": ",".join([*MODULES, "python_bindings_generator"]),
    "PYTHON_DEFAULT_EXECUTABLE": parts.PYTHON,
    **dict.fromkeys(["CPU_BASELINE", "CPU_DISPATCH"], ""),
    **dict.fromkeys(["CV_ENABLE_INTRINSICS", "BUILD_ZLIB", "BUILD_JPEG", "OPENCV_DISABLE_FILESYSTEM_SUPPORT"], "ON"),
    **dict.fromkeys(["BUILD_SHARED_LIBS", "BUILD_TESTS", "BUILD_PERF_TESTS", "BUILD_opencv_apps", "CV_TRACE"], "OFF"),
    **{f"WITH_{name}": "OFF" for name in UNUSED},
}

# OpenCV's wasm intrinsics predate the final instruction set, and spell these single instructions out in many.
INTRINSICS = "modules/core/include/opencv2/core/hal/intrin_wasm.hpp"
BODIES = {
    "v_pack(const v_int32x4& a, const v_int32x4& b)": "v_int16x8(wasm_i16x8_narrow_i32x4(a.val, b.val))",
    "v_pack_u(const v_int32x4& a, const v_int32x4& b)": "v_uint16x8(wasm_u16x8_narrow_i32x4(a.val, b.val))",
    "v_pack_u(const v_int16x8& a, const v_int16x8& b)": "v_uint8x16(wasm_u8x16_narrow_i16x8(a.val, b.val))",
    "v_pack(const v_uint16x8& a, const v_uint16x8& b)": (
        "v_uint8x16(wasm_u8x16_narrow_i16x8("
        "wasm_u16x8_min(a.val, wasm_i16x8_splat(255)), wasm_u16x8_min(b.val, wasm_i16x8_splat(255))))"
    ),
    "v_dotprod(const v_int16x8& a, const v_int16x8& b)": "v_int32x4(wasm_i32x4_dot_i16x8(a.val, b.val))",
    "wasm_clamp_to_s32_f32x4(v128_t a)": (
        "wasm_f32x4_pmax(wasm_f32x4_pmin(a, wasm_f32x4_splat(CV__FLT2INT_MAX_F)), wasm_f32x4_splat(CV__FLT2INT_MIN_F))"
    ),
}
ROUNDING = """
#define CV_INLINE_ROUND_DBL(value) return (int)__builtin_wasm_trunc_saturate_s_i32_f64(__builtin_rint(value))
#define CV_INLINE_ROUND_FLT(value) return (int)__builtin_wasm_trunc_saturate_s_i32_f32(__builtin_rintf(value))
"""  # in place of a call of lrint, in another wasm module, for each pixel
RECIPE = (compiling.RECIPE, parts.OPENCV, SETTINGS, BODIES, ROUNDING)


def sources() -> Path:
    return parts.source_package(parts.OPENCV) / "opencv"


def _quicken(header: Path) -> None:
    text = header.read_text(encoding="utf-8")
    for signature, value in BODIES.items():
        text, count = re.subn(rf"(?s)( {re.escape(signature)}\n{{).*?\n}}", rf"\1\n    return {value};\n}}", text)
        assert count == 1, signature
    text = re.sub(r"(v_float32x4, v_m.., wasm_f32x4_)(min|max)", r"\1p\2", text)  # as on x86: no search for NaN
    header.write_text(text, encoding="utf-8")


def libraries() -> Path:
    """Also libjpeg-turbo, which comes with OpenCV's sources and serves Pillow."""

    def make(folder: Path) -> None:
        _quicken(sources() / INTRINSICS)
        (folder / "rounding.h").write_text(ROUNDING, encoding="utf-8")
        targets = [*(f"opencv_{name}" for name in MODULES), "libjpeg-turbo", "gen_opencv_python_source"]
        compiling.cmake(sources(), folder, SETTINGS, targets, f"-include {folder / 'rounding.h'}")

    return parts.cached("opencv", make, RECIPE)


def _generate_bindings(folder: Path) -> None:
    """With OpenCV's generator. A function that the module's table does not name is left out by the linker."""
    configured = libraries() / "modules" / "python_bindings_generator"
    config = json.loads((configured / "gen_python_config.json").read_bytes())
    config["headers"] = [header for header in config["headers"] if not NOT_BOUND.search(header)]
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    generator = sources() / "modules" / "python" / "src2" / "gen2.py"
    parts.run(parts.PYTHON, "-W", "ignore", generator, "--config", folder / "config.json", "--output_dir", folder)

    def keep_lines(source: Path, is_wanted: Callable[[str], bool]) -> None:
        lines = source.read_text(encoding="utf-8").splitlines(keepends=True)
        (folder / source.name).write_text("".join(filter(is_wanted, lines)), encoding="utf-8")

    keep_lines(configured / "pyopencv_custom_headers.h", lambda line: not NOT_BOUND.search(line))
    table = folder / "pyopencv_generated_modules_content.h"
    keep_lines(table, lambda line: "CV_PY_FN" not in line or line.split('"')[1] in FUNCTIONS)


def module() -> Path:
    def make(folder: Path) -> None:
        _generate_bindings(folder)
        built, bindings = libraries(), sources() / "modules" / "python" / "src2"
        includes = [
            built,
            folder,
            bindings,
            sources() / "3rdparty" / "dlpack" / "include",
            parts.wheels("numpy", [parts.NUMPY]) / "numpy" / "_core" / "include",
            *(sources() / "modules" / name / "include" for name in MODULES),
        ]
        compiling.extension(
            folder / "cv2.so",
            *("-std=c++17", "-Os", *(f"-I{path}" for path in includes)),
            *sorted(bindings.glob("*.cpp")),
            *(built / "lib" / f"libopencv_{name}.a" for name in MODULES),
        )

    return parts.cached("cv2", make, RECIPE, parts.NUMPY, FUNCTIONS, NOT_BOUND) / "cv2.so"
