"""The recogniser: convolutions, then attention over the height that picks out up to two lines, then CTC."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from sheetreader.recognition.strip import HEIGHT
from training import winograd

ROWS = HEIGHT // 8  # of the feature map


class _Layer(nn.Sequential):
    """A convolution, a batch norm and a ReLU. Once the norm is frozen, training takes a quicker way to the same."""

    def __init__(self, conv: nn.Conv2d) -> None:
        super().__init__(conv, nn.BatchNorm2d(conv.out_channels), nn.ReLU(True))

    def forward(self, features: Tensor) -> Tensor:
        conv, norm, _ = self
        if norm.training or not torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"):
            return cast(Tensor, super().forward(features))  # type: ignore[no-untyped-call]
        assert isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        assert norm.running_mean is not None and norm.running_var is not None
        scale = norm.weight / (norm.running_var + norm.eps).sqrt()
        weight, bias = conv.weight * scale[:, None, None, None], norm.bias - norm.running_mean * scale
        if conv.kernel_size == (3, 3):
            return winograd.convolve(features, weight, bias).relu()
        return functional.conv2d(features, weight, bias, conv.stride, conv.padding, conv.dilation).relu_()


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return _Layer(nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False))


def _along(channels: int, dilation: int) -> nn.Sequential:
    conv = nn.Conv2d(channels, channels, (1, 3), padding=(0, dilation), dilation=(1, dilation), bias=False)
    return _Layer(conv)


class Recogniser(nn.Module):
    def __init__(self, classes: int, lines: int, wide: int = 96) -> None:
        super().__init__()
        middle = wide // 2
        self.stem = nn.Sequential(
            _conv(1, 24, 6, 2),
            _conv(24, middle, 4, 2),
            _conv(middle, middle),
            nn.MaxPool2d((2, 1)),
            _conv(middle, wide),
        )
        self.blocks = nn.ModuleList([_conv(wide, wide), _conv(wide, wide)])
        self.row = nn.Parameter(torch.zeros(1, wide, ROWS, 1))
        self.whole_row = nn.Conv2d(wide, wide, (3, 1), padding=(1, 0))
        self.attention = nn.Sequential(_conv(wide, 32, 1), nn.Conv2d(32, lines, 3, padding=1))
        self.widen = _conv(wide, 128, 1)
        self.context = nn.ModuleList([_along(128, dilation) for dilation in (1, 2, 4)])
        self.frames = nn.Conv2d(128, classes, 1)  # with more frames a column, one digit is often read twice
        self.centres = nn.Conv2d(wide, classes, 1)
        self.upright = nn.Linear(wide, 1)

    def forward(self, strips: Tensor) -> tuple[Tensor, ...]:
        """From (N, 1, HEIGHT, W): logits (N, lines, W / 4, classes), the logit of being upright (N,), and what
        each column of each line looks like (N, lines, W / 4, channels).

        The class map and the attention logits that follow only serve training: the generator knows where each
        character stands, and saying so saves most of CTC's slow start.
        """
        features = self.stem(strips)
        for block in self.blocks:
            features = features + block(features)
        placed = features + self.row + self.whole_row(features.amax(3, keepdim=True))
        attention = self.attention(placed)
        attention = torch.cat([attention, torch.zeros_like(attention[:, :, :1])], 2)  # the last row: no line here
        weights = attention.softmax(2)[:, :, :ROWS]
        lines = (weights.permute(0, 3, 1, 2) @ features.permute(0, 3, 2, 1)).permute(0, 3, 2, 1)
        lines = shapes = self.widen(lines)
        for block in self.context:
            lines = lines + block(lines)
        logits = self.frames(lines).permute(0, 2, 3, 1)
        upright = self.upright(features.amax((2, 3)))[:, 0]
        return logits, upright, shapes.permute(0, 2, 3, 1), self.centres(features), attention
