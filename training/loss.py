"""What training minimises, and how many cells a network has right."""

import copy
import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sheetreader.recognition.strip import STRIDE
from training.batches import Task, inputs_of
from training.cells import Sample
from training.network import ROWS, Recogniser

IGNORED = -100
ILLEGIBLE = 4.0  # the loss of a line beyond which it counts less and less: nobody could read some generated cells
FAST_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def _places(batch: list[Sample], task: Task) -> tuple[Tensor, Tensor]:
    """Targets for the class map and the attention: what stands where."""
    columns = batch[0].strip.shape[1] // STRIDE
    classes = np.zeros((len(batch), ROWS, columns), np.int64)
    rows = np.full((len(batch), task.lines, columns), IGNORED, np.int64)
    for i, sample in enumerate(batch):
        if not (sample.upright and sample.placed) or sample.texts in (["?"], ["#"]):
            classes[i] = IGNORED
            continue
        rows[i, len(sample.lines) :] = ROWS
        centres = [
            (line, char, min(max(int(x / STRIDE), 0), columns - 1), min(max(int(y / 8), 0), ROWS - 1))
            for line, marks in enumerate(sample.lines)
            for char, x, y in marks
        ]
        for _, _, x, y in centres:
            classes[i, max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2] = IGNORED
        for line, char, x, y in centres:
            classes[i, y, x] = task.alphabet.index(char)
            rows[i, line, x] = y
    return torch.from_numpy(classes), torch.from_numpy(rows)


def cell_losses(logits: Tensor, batch: list[Sample], task: Task) -> Tensor:
    """Each label's negative log-likelihood, (cell, line). A line of "?" or "#" alone may be spelt with any number of
    them, and the decimal mark of a real number, which is not always written, may be read or not."""
    frames = logits.log_softmax(3)
    optional = [i for i, sample in enumerate(batch) if sample.real and "," in sample.real.text]
    if optional:
        frames = frames.clone()
        frames[optional, :, :, 0] = frames[optional][..., [0, task.alphabet.index(",")]].logsumexp(3)
    frames = frames.flatten(0, 1)
    labels = [text for sample in batch for text in [*sample.texts, "", ""][: task.lines]]
    losses = _ctc(frames, [[task.alphabet.index(char) for char in label] for label in labels])
    for sign in "?#":
        if lines := [i for i, label in enumerate(labels) if label == sign]:
            allowed = frames[lines][..., [0, task.alphabet.index(sign)]].double()
            nothing_else = allowed.logsumexp(2).sum(1)
            silence = (allowed[..., 0].sum(1) - nothing_else).clamp(max=-1e-12)
            losses = losses.index_put(
                (torch.tensor(lines),), -(nothing_else + torch.log(-torch.expm1(silence))).float()
            )
    return losses.view(len(batch), task.lines).clamp(min=0)


def _ctc(frames: Tensor, labels: list[list[int]]) -> Tensor:
    """PyTorch's gradient of the CTC loss is right only for frames straight from a softmax, so these get one more,
    and what it takes away is added back."""
    losses = functional.ctc_loss(
        frames.log_softmax(2).transpose(0, 1),
        torch.tensor([index for label in labels for index in label], dtype=torch.long),
        torch.full((len(labels),), frames.shape[1]),
        torch.tensor([len(label) for label in labels]),
        reduction="none",
        zero_infinity=True,
    )
    return losses - frames.logsumexp(2).sum(1)


def _guides(class_map: Tensor, attention: Tensor, batch: list[Sample], task: Task) -> Tensor:
    classes, rows = _places(batch, task)
    weight = torch.ones(len(task.alphabet))
    weight[0] = 0.1
    of_classes = functional.cross_entropy(class_map, classes, weight, reduction="sum")
    return of_classes + 0.2 * functional.cross_entropy(attention.transpose(1, 2), rows, reduction="sum")


def forgiving(losses: Tensor) -> Tensor:
    """Their sum, in which illegible cells count for less."""
    return ILLEGIBLE * torch.log1p(losses / ILLEGIBLE).sum()


def loss_of(network: Recogniser, batch: list[Sample], task: Task, guidance: float) -> tuple[Tensor, Tensor, Tensor]:
    """What to minimise, each cell's own loss, and the logits."""
    with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT16):
        outputs = network(inputs_of(batch))
    logits, upright, _, class_map, attention = (output.float() for output in outputs)
    is_upright = torch.tensor([sample.upright for sample in batch])
    losses = cell_losses(logits, batch, task) * is_upright[:, None]
    ctc = forgiving(losses)
    guides = _guides(class_map, attention, batch, task) if guidance else 0
    turn = functional.binary_cross_entropy_with_logits(upright, is_upright.float(), reduction="sum")
    return (ctc + guidance * guides + 0.3 * turn) / 100, losses.detach().sum(1), logits


@torch.no_grad()
def lines_right(network: Recogniser, held_out: list[list[Sample]], task: Task) -> float:
    """The share of cells whose label gets more than half of the probability."""
    network = copy.deepcopy(network).eval()
    losses = torch.cat([cell_losses(network(inputs_of(batch))[0], batch, task).sum(1) for batch in held_out])
    return float((losses < math.log(2)).float().mean())
