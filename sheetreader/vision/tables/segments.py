"""Straight pieces of line in a small copy of the photo, as (N, 2 ends, 2), and how they hang together."""

import cv2
import numpy as np

from sheetreader.vision.warp import Floats, Image

FAINTEST_RULE = 8  # of 255
SHORTEST_SEGMENT = 45  # pixels
CREST = 0.8  # of the strength in the very middle of a rule
MOST_SEGMENTS = 900
WIDE_SINE = 0.8  # of the angle at which two segments count as crossing
PARALLEL_SINE = 0.05
REACH = 8  # pixels by which a segment may stop short of one that it meets
STACK_GAP = 85  # pixels between neighbouring rules of a stack, at most


def lengths(segments: Floats) -> Floats:
    return np.asarray(np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1))


def rule_segments(rules: Image) -> Floats:
    """The longest first."""
    smooth = cv2.GaussianBlur(rules.astype(np.float32), (0, 0), 0.8)
    found: list[Floats] = [np.zeros((0, 2, 2))]
    for across in ((3, 1), (1, 3)):
        along = cv2.blur(smooth, across)
        ridge = cv2.morphologyEx(along, cv2.MORPH_TOPHAT, np.ones([4 * side - 3 for side in across], np.uint8))
        crest = (ridge >= CREST * cv2.dilate(ridge, np.ones(across, np.uint8))) & (ridge > FAINTEST_RULE)
        pieces = cv2.HoughLinesP(crest.astype(np.uint8), 1, np.pi / 240, 30, None, SHORTEST_SEGMENT, maxLineGap=5)
        if pieces is not None:
            found.append(pieces.reshape(-1, 2, 2))
    pieces = np.concatenate(found)
    return pieces[np.argsort(-lengths(pieces), kind="stable")[:MOST_SEGMENTS]]


def crossings(segments: Floats) -> Floats:
    """(N, N): which segments cross or meet at a wide angle. Wood grain has many segments but no crossings."""
    start, length = segments[:, 0], lengths(segments)
    x, y = ((segments[:, 1] - start) / length[:, None]).T
    sine = np.outer(x, y) - np.outer(y, x)
    wide = np.abs(sine) > WIDE_SINE
    offset = start[None] - start[:, None]
    along = (offset[..., 0] * y - offset[..., 1] * x) / np.where(wide, sine, 1)
    reaches = (along > -REACH) & (along < length[:, None] + REACH)
    return np.asarray(wide & reaches & reaches.T)


def stacked(segments: Floats) -> Floats:
    """(N, N): which segments lie side by side, as the rules of neighbouring rows do."""
    middle, length = segments.mean(1), lengths(segments)
    x, y = ((segments[:, 1] - segments[:, 0]) / length[:, None]).T
    offset = middle[None] - middle[:, None]
    along = np.abs(offset[..., 0] * x[:, None] + offset[..., 1] * y[:, None])
    across = np.abs(offset[..., 0] * y[:, None] - offset[..., 1] * x[:, None])
    parallel = np.abs(np.outer(x, y) - np.outer(y, x)) < PARALLEL_SINE
    beside = parallel & (across < STACK_GAP) & (along < (length + length[:, None]) / 2)
    np.fill_diagonal(beside, False)
    return np.asarray(beside & beside.T)


def connected(links: Floats) -> list[Floats]:
    """The groups of indices that a symmetric boolean matrix joins, leaving out those with no link."""
    left, groups = links.any(1), []
    while left.any():
        group = np.arange(len(links)) == left.argmax()
        while ((wider := group | links[group].any(0)) != group).any():
            group = wider
        groups.append(np.flatnonzero(group))
        left &= ~group
    return groups
