"""The arithmetic that training does in its own way."""

import numpy as np
import pytest

from training.cells import Sample
from training.strings import Number

torch = pytest.importorskip("torch")
batches = pytest.importorskip("training.batches")
loss = pytest.importorskip("training.loss")
winograd = pytest.importorskip("training.winograd")


@pytest.mark.parametrize(("rows", "width"), [(6, 8), (12, 14)])
def test_winograd_is_a_convolution_and_has_its_gradient(rows, width):
    torch.manual_seed(0)
    given = [torch.randn(shape, requires_grad=True) for shape in ((2, 5, rows, width), (7, 5, 3, 3), (7,))]
    results = winograd.convolve(*given), torch.conv2d(*given, padding=1)
    ours, theirs = ([result, *torch.autograd.grad(result.sin().sum(), given)] for result in results)
    torch.testing.assert_close(ours, theirs, atol=5e-3, rtol=0)


@pytest.mark.parametrize(
    ("label", "real", "frames", "fits"),
    [
        ("?", None, "?_??_", True),
        ("?", None, "_____", False),
        ("?", None, "?_1__", False),
        ("27", "2,7", "2,7__", True),
        ("27", "2,7", "2_7__", True),
        ("27", "27", "2,7__", False),
    ],
)
def test_which_spellings_fit_a_label(label, real, frames, fits):
    task, nothing = batches.TASKS["numbers"], np.zeros((48, 20), np.uint8)
    classes = torch.tensor([[[task.alphabet.index(char) for char in line] for line in (frames, "_____")]])
    logits = 15.0 * torch.nn.functional.one_hot(classes, len(task.alphabet))
    number = real and Number(nothing, real)
    sample = Sample(nothing, [[(char, 0, 0) for char in label]], real=number)
    assert (float(loss.cell_losses(logits, [sample], task).sum()) < 0.01) == fits
