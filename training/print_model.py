"""Makes models/print.onnx from the PP-OCR recogniser that RapidOCR ships: `python -m training.print_model`.

Nothing is trained. The network keeps its Latin characters only, takes grey lines of any height, and has its heavy
layers quantised to 8 bits.
"""

import string
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

from sheetreader.recognition.recognisers import MODELS

SOURCE = "PP-OCRv6_rec_small.onnx"
POLISH = "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ"
FOREIGN = "áéíúýäöüčěřšžñçÁÉÄÖÜČŠŽ"
SIGNS = "□☐☑☒①②③⑦⑪„”“\N{EN DASH}—·♥♦♣♠\N{FULLWIDTH COLON}\N{FULLWIDTH COMMA}"
KEPT = string.ascii_letters + string.digits + string.punctuation + POLISH + FOREIGN + SIGNS
LEAST_CHANNELS = 96  # a narrower layer gains nothing from 8 bits


def _source() -> Path:
    spec = find_spec("rapidocr")
    assert spec and spec.origin
    return Path(spec.origin).parent / "models" / SOURCE


def _tidied(model: Any, path: Path) -> Any:
    """With biases and batch norms folded into their convolutions."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(model.SerializeToString(), options)
    return onnx.load(path)


def _weights(model: Any, name: str) -> Any:
    return next(tensor for tensor in model.graph.initializer if tensor.name == name)


def _change(model: Any, name: str, change: Any) -> None:
    tensor = _weights(model, name)
    tensor.CopyFrom(numpy_helper.from_array(np.ascontiguousarray(change(numpy_helper.to_array(tensor))), name))


def _keep_latin(model: Any) -> None:
    """The classes are the blank, the characters in the metadata, and the space."""
    listed = next(entry for entry in model.metadata_props if entry.key == "character")
    characters = listed.value.splitlines()
    kept = [index for index, char in enumerate(characters) if char in KEPT]
    classes = [0, *(index + 1 for index in kept), len(characters) + 1]
    _change(model, "linear_8.w_0", lambda weights: weights[:, classes])
    _change(model, "linear_8.b_0", lambda bias: bias[classes])
    listed.value = "\n".join(characters[index] for index in kept)
    model.graph.output[0].type.tensor_type.shape.dim[2].dim_value = len(classes)


def _take_grey_of_any_height(model: Any) -> None:
    nodes = list(model.graph.node)
    first = next(node for node in nodes if node.op_type == "Conv")
    _change(model, first.input[1], lambda weights: weights.sum(1, keepdims=True))
    _, channels, height, _ = model.graph.input[0].type.tensor_type.shape.dim
    channels.dim_value, height.dim_param = 1, "height"
    pool = next(node for node in nodes if node.op_type == "AveragePool")
    at = nodes.index(pool)
    nodes[at : at + 1] = [
        helper.make_node("ReduceMean", [pool.input[0]], ["one_row"], axes=[2]),
        helper.make_node("AveragePool", ["one_row"], [pool.output[0]], kernel_shape=[1, 2], strides=[1, 2]),
    ]
    _set_nodes(model, nodes)


def _set_nodes(model: Any, nodes: list[Any]) -> None:
    del model.graph.node[:], model.graph.value_info[:]
    model.graph.node.extend(nodes)


def _pointwise_as_products(model: Any) -> list[str]:
    """ONNX Runtime has fast 8-bit products that need no calibration, but no such convolutions. Gives their names."""
    nodes, names = [], []
    for node in model.graph.node:
        shape = list(_weights(model, node.input[1]).dims) if node.op_type == "Conv" else []
        if shape[2:] != [1, 1] or min(shape[:2]) < LEAST_CHANNELS or len(node.input) < 3:
            nodes.append(node)
            continue
        (source, weights, bias), name = node.input, node.output[0]
        _change(model, weights, lambda kernel: kernel[:, :, 0, 0].T)
        names.append(f"{name}.product")
        nodes += [
            helper.make_node("Transpose", [source], [f"{name}.in"], perm=[0, 2, 3, 1]),
            helper.make_node("MatMul", [f"{name}.in", weights], [f"{name}.raw"], names[-1]),
            helper.make_node("Add", [f"{name}.raw", bias], [f"{name}.out"]),
            helper.make_node("Transpose", [f"{name}.out"], [name], perm=[0, 3, 1, 2]),
        ]
    _set_nodes(model, nodes)
    return names


def main() -> None:
    model = onnx.load(_source())
    _keep_latin(model)
    _take_grey_of_any_height(model)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder) / "print.onnx"
        model = _tidied(model, work)
        products = _pointwise_as_products(model)
        onnx.save(_tidied(model, work), work)
        # Weights of 7 bits, since processors without VNNI saturate on 8.
        quantize_dynamic(
            work, MODELS / "print.onnx", ["MatMul"], True, True, QuantType.QInt8, nodes_to_quantize=products
        )


if __name__ == "__main__":
    main()
