"""3 x 3 convolutions by Winograd's method: the same sums from under a quarter of the products.

PyTorch has none for the CPU, where these convolutions are most of a training step. The output is made in tiles of
6 rows by 4 columns. Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks" (2016), explain the method.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

TILE_ROWS, TILE_COLUMNS = 6, 4
_POINTS = (0, 1, -1, 2, -2, 0.5, -0.5)  # at which the polynomials are evaluated, besides infinity


def _evaluation(points: int, coefficients: int) -> NDArray[np.float64]:
    finite = np.vander(np.array(_POINTS[: points - 1], float), coefficients, increasing=True)
    return np.vstack([finite, np.eye(coefficients)[-1]])


@cache
def _transforms(rows: int) -> tuple[Tensor, Tensor, Tensor]:
    """Of a column of tiles `rows` high with the column beside it on either side, of the kernel, and of the output."""
    points = TILE_ROWS + 2, TILE_COLUMNS + 2
    down, across = (np.linalg.inv(_evaluation(count, count)).T for count in points)
    padded = np.eye(rows + 2)[:, 1:-1]
    tiles = np.stack([down @ padded[top : top + points[0]] for top in range(0, rows, TILE_ROWS)], 1)
    kernel = np.kron(_evaluation(points[0], 3), _evaluation(points[1], 3))
    output = np.kron(_evaluation(points[0], TILE_ROWS), _evaluation(points[1], TILE_COLUMNS)).T
    inputs = np.einsum("pth,qw->pqtwh", tiles, across).reshape(-1, points[1] * rows)
    return torch.tensor(inputs).float(), torch.tensor(kernel).float(), torch.tensor(output).float()


def convolve(features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """As `conv2d` with a padding of 1, for a height that is a multiple of TILE_ROWS."""
    count, channels, rows, width = features.shape
    inputs, kernel, output = _transforms(rows)
    tiles = -(-width // TILE_COLUMNS)
    columns = features.permute(0, 2, 3, 1)
    if width % TILE_COLUMNS:
        columns = functional.pad(columns, (0, 0, 0, -width % TILE_COLUMNS))
    tiled = _Tiling.apply(columns.reshape(count, rows, tiles, TILE_COLUMNS, channels))  # type: ignore[no-untyped-call]
    spectrum = _product(inputs, tiled.view(inputs.shape[1], -1)).view(len(kernel), -1, channels)
    weights = _product(kernel, weight.permute(2, 3, 1, 0).reshape(9, -1)).view(len(kernel), channels, -1)
    products = _product(spectrum, weights)
    sums = _product(output, products.flatten(1)).view(TILE_ROWS, TILE_COLUMNS, rows // TILE_ROWS, count, tiles, -1)
    result = sums.permute(3, 2, 0, 4, 1, 5).reshape(count, rows, tiles * TILE_COLUMNS, -1)
    return ((result if width == result.shape[2] else result[:, :, :width]) + bias).permute(0, 3, 1, 2)


class _Tiling(torch.autograd.Function):
    """From (cell, row, tile, column, channel) to (column, row, cell, tile, channel), with a column more on either
    side. Autograd would fill a whole tensor of zeros for each slice."""

    @staticmethod
    def forward(_: object, columns: Tensor) -> Tensor:
        columns = columns.permute(3, 1, 0, 2, 4)
        tiled = columns.new_empty(TILE_COLUMNS + 2, *columns.shape[1:])
        tiled[1:-1] = columns
        tiled[0, :, :, 0] = tiled[-1, :, :, -1] = 0
        tiled[0, :, :, 1:], tiled[-1, :, :, :-1] = columns[-1, :, :, :-1], columns[0, :, :, 1:]
        return tiled

    @staticmethod
    def backward(_: object, tiled: Tensor) -> Tensor:
        columns = tiled[1:-1].permute(2, 1, 3, 0, 4).contiguous()
        columns[:, :, :-1, -1] += tiled[0, :, :, 1:].transpose(0, 1)
        columns[:, :, 1:, 0] += tiled[-1, :, :, :-1].transpose(0, 1)
        return columns


class _Product(torch.autograd.Function):
    """A matrix product by NumPy, which is nearly twice as quick as PyTorch at these shapes on AMD processors."""

    @staticmethod
    def forward(context: Any, left: Tensor, right: Tensor) -> Tensor:
        context.save_for_backward(left, right)
        return torch.from_numpy(left.numpy(force=True) @ right.numpy(force=True))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor]:
        left, right = (factor.numpy(force=True).swapaxes(-1, -2) for factor in context.saved_tensors)
        by_left = torch.from_numpy(gradient.numpy() @ right) if context.needs_input_grad[0] else None
        return by_left, torch.from_numpy(left @ gradient.numpy())


_product: Callable[[Tensor, Tensor], Tensor] = _Product.apply
