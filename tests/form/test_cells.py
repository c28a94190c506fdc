"""What is read in generated cells."""

import cv2
import numpy as np
import pytest

from sheetreader.recognition.strip import HEIGHT, MARGIN_X, MARGIN_Y
from training import pencil_marks, unfamiliar
from training.glyphs import Bank
from training.hand import Hand
from training.scene import Canvas, photographed
from training.shapes import own_writer
from training.writing import TALL, Writing


def cell(text="", ink=60, rule=1, blur=0.6, grain=2):
    strip = np.full((HEIGHT, 48), 200, np.uint8)
    for x in (MARGIN_X, 48 - MARGIN_X):
        cv2.line(strip, (x, 0), (x, HEIGHT), 60, rule)
    for y in (MARGIN_Y, HEIGHT - MARGIN_Y):
        cv2.line(strip, (0, y), (48, y), 60, rule)
    cv2.putText(strip, text, (9, 35), cv2.FONT_HERSHEY_SIMPLEX, 0.9, ink, 1, cv2.LINE_AA)
    noise = np.random.default_rng(0).normal(0, grain, strip.shape)
    return np.clip(cv2.GaussianBlur(strip, (0, 0), blur) + noise, 0, 255).astype(np.uint8)


@pytest.mark.parametrize(("struck", "spelt"), [(False, "3"), (True, "#")])
def test_a_line_of_squared_paper_strikes_nothing_out(struck, spelt):
    strip = cell("3", ink=90, grain=1).astype(float)
    strip[24] *= 0.85
    strip[:, 33] *= 0.85
    if struck:
        strip[26:28] = 90
    [texts] = unfamiliar.read_strips([strip.astype(np.uint8)])
    assert max(texts, key=texts.get) == spelt


def readings(text, drawn=None, width=88, tall=0.5):
    """The likeliest spelling of `text` in ten tidy hands, with what `drawn` adds to it."""
    rng, canvas, strips = np.random.default_rng(1), Canvas(width), []
    for _ in range(10):
        hand = Hand(Bank([(1, [own_writer(rng, 0.18, tidy=True)])]), rng, neat=True)
        line = hand.write(text)
        points = (line.points - (line.width / 2, 0.5)) * tall * TALL + (canvas.cell_width / 2, TALL / 2)
        if drawn:
            points = np.concatenate([points, drawn(pencil_marks.bounds_of(points), rng)])
        strips.append(photographed(hand, Writing(points, [], tall * TALL, is_tangled=True), canvas, rng))
    return [max(texts, key=texts.get) for texts in unfamiliar.read_strips(strips)]


@pytest.mark.parametrize("drawn", [pencil_marks.ring, pencil_marks.box, pencil_marks.underline])
@pytest.mark.parametrize("number", ["1", "2", "15"])
def test_a_stressed_number_is_that_number(number, drawn):
    read = readings(number, drawn)
    assert read.count(number) >= 9
    assert "0" not in read


def test_a_number_in_a_struck_row_is_crossed_out():
    read = readings("58", lambda around, rng: pencil_marks.lines_through(around, 144, rng))
    assert read.count("#") >= 9


def test_digits_taller_than_the_row_are_read():
    assert readings("40", width=104, tall=1.15).count("40") >= 9


@pytest.mark.parametrize(
    ("written", "spelt"), [("14.03.2026", "14,03,2026"), ("5/3/26", "5/3/26"), ("14+21+", "14+21+")]
)
def test_dates_and_unfinished_lists_keep_their_signs(written, spelt):
    assert readings(written, width=200).count(spelt) >= 8


def test_kinds_of_ink_that_were_never_trained_on_are_not_sure_numbers():
    rng = np.random.default_rng(2)
    strips = [strip for kind in pencil_marks.HELD_OUT.values() for strip in unfamiliar.doodles(kind, 8, rng)]
    assert sum(map(unfamiliar.is_sure_reading, unfamiliar.read_strips(strips))) <= 1
