"""Skipping empty cells saves time, and must never skip a written one."""

import cv2
import numpy as np
import pytest

from sheetreader.recognition.cutting import BLANK, strength
from sheetreader.recognition.strip import HEIGHT, MARGIN_X, MARGIN_Y


def cell(text="", ink=60, rule=1, blur=0.6, grain=2):
    strip = np.full((HEIGHT, 48), 200, np.uint8)
    for x in (MARGIN_X, 48 - MARGIN_X):
        cv2.line(strip, (x, 0), (x, HEIGHT), 60, rule)
    for y in (MARGIN_Y, HEIGHT - MARGIN_Y):
        cv2.line(strip, (0, y), (48, y), 60, rule)
    cv2.putText(strip, text, (9, 35), cv2.FONT_HERSHEY_SIMPLEX, 0.9, ink, 1, cv2.LINE_AA)
    noise = np.random.default_rng(0).normal(0, grain, strip.shape)
    return np.clip(cv2.GaussianBlur(strip, (0, 0), blur) + noise, 0, 255).astype(np.uint8)


@pytest.mark.parametrize("looks", [{}, {"ink": 150}, {"ink": 120, "rule": 3, "blur": 1.2}])
def test_a_crowded_or_pale_cell_is_written(looks):
    assert strength(cell("38", **looks)) > BLANK


@pytest.mark.parametrize("grain", [0, 2, 8])
def test_grain_is_no_writing(grain):
    assert strength(cell(grain=grain)) < BLANK
