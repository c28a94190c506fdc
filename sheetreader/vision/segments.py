"""Straight pieces of line in a small copy of the photo, as (N, 2 ends, 2), and how they hang together."""

import cv2
import numpy as np

from sheetreader.vision.warp import Floats, Image

FAINTEST_RULE = 0.025  # darker than the paper by this share
SHORTEST_SEGMENT = 45  # pixels
SHORTEST_CREST = 20  # pixels; a shorter dark ridge is writing
SHORTEST_EDGE = 24  # pixels; writing cuts pale edges into short pieces
MOST_SEGMENTS = 900
EDGE_GAIN = 420  # grey levels for a doubling of brightness, when pale edges are brought out
WIDE_SINE = 0.8  # of the angle at which two segments count as crossing
PARALLEL_SINE = 0.05
REACH = 8  # pixels by which a segment may stop short of one that it meets
STACK_GAP = 85  # pixels between neighbouring rules of a stack, at most


def _longest_first(segments: Floats) -> Floats:
    return segments[np.argsort(-lengths(segments), kind="stable")[:MOST_SEGMENTS]]


def lengths(segments: Floats) -> Floats:
    return np.asarray(np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1))


def rule_segments(gray: Image) -> Floats:
    """Pieces of thin dark lines."""
    smooth = cv2.GaussianBlur(gray.astype(np.float32), (0, 0), 0.8)
    found: list[Floats] = [np.zeros((0, 2, 2))]
    for across, extent in (((3, 1), cv2.CC_STAT_WIDTH), ((1, 3), cv2.CC_STAT_HEIGHT)):
        along = cv2.blur(smooth, across)
        paper = cv2.morphologyEx(along, cv2.MORPH_CLOSE, np.ones([4 * side - 3 for side in across], np.uint8))
        dark = (paper - along) / (paper + 25)
        crest = (dark >= 0.8 * cv2.dilate(dark, np.ones(across, np.uint8))) & (dark > FAINTEST_RULE)
        _, parts, stats, _ = cv2.connectedComponentsWithStats(crest.astype(np.uint8))
        long_enough = stats[:, extent] >= SHORTEST_CREST
        long_enough[0] = False
        mask = long_enough.astype(np.uint8).take(np.asarray(parts, np.int32))
        pieces = cv2.HoughLinesP(mask, 1, np.pi / 240, 40, None, SHORTEST_SEGMENT, maxLineGap=4)
        if pieces is not None:
            found.append(pieces.reshape(-1, 2, 2))
    return _longest_first(np.concatenate(found))


def edge_segments(gray: Image) -> Floats:
    """Pieces of any straight edge: of a band, a box or a very pale rule."""
    level = np.log2(cv2.GaussianBlur(gray.astype(np.float32), (0, 0), 0.7) + 20)
    enhanced = np.clip(128 + EDGE_GAIN * (level - cv2.blur(level, (25, 25))), 0, 255).astype(np.uint8)
    pieces = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE).detect(enhanced)[0]
    segments = np.zeros((0, 2, 2)) if pieces is None else pieces.reshape(-1, 2, 2).astype(float)
    return _longest_first(segments[lengths(segments) >= SHORTEST_EDGE])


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
