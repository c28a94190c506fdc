"""The back of the page and a rubbed-out evening are left out, and a faint hand is not."""

from itertools import pairwise

import cv2
import numpy as np
import pytest

from sheetreader.form.table.columns import Evidence, columns_under
from sheetreader.form.table.headings import Heading
from sheetreader.model.reading import ROLES, Column
from sheetreader.vision.tables.profiles import Line
from tests.support.helpers import read, truth, values
from training.designs import Design, printed
from training.pages import Script, evening, filled, photographed

FORM, SCRIPT = printed(Design()), evening(1, 12)


def softened(page, darkness):
    """The brightness that a page's marks leave when they are pale and blurred."""
    return 1 - darkness * cv2.GaussianBlur(1 - page / np.float32(255), (0, 0), 1.3)


def test_a_back_that_shows_clearly_raises_no_question(tmp_path):
    back = np.roll(filled(FORM, evening(9, 20, lists=True), seed=5)[:, ::-1], (11, -60), (0, 1))
    sheet = read(photographed(np.uint8(filled(FORM, SCRIPT) * softened(back, 0.36))), tmp_path, rules={"game_to": 7})
    assert (values(sheet), sheet.questions) == (truth(SCRIPT), ())


def pencil_of(rows, seed=0):
    """These rows' writing on white, without the form."""
    blank, written = (filled(FORM, Script(each, ("", ""), ("", "")), seed=seed) for each in ([], rows))
    return 255 * (written + 1.0) / (blank + 1.0)


def with_a_faint_right_hand(darkness):
    left = Script([[*row[:3], "", "", "", row[6]] for row in SCRIPT.rows], SCRIPT.razem, SCRIPT.names)
    right = pencil_of([["", "", "", *row[3:6], ""] for row in SCRIPT.rows])
    return photographed(np.uint8(filled(FORM, left) * softened(right, darkness)))


@pytest.mark.parametrize("darkness", [0.45, 0.16])
def test_a_faint_hand_beside_a_firm_one_is_read(tmp_path, darkness):
    assert values(read(with_a_faint_right_hand(darkness), tmp_path, rules={"game_to": 7})) == truth(SCRIPT)


def test_a_rubbed_out_evening_under_the_writing_is_left_out(tmp_path):
    earlier = np.roll(pencil_of(evening(9, 18, lists=True).rows, seed=5), (3, 25), (0, 1))
    sheet = read(photographed(np.uint8(filled(FORM, SCRIPT) * softened(earlier, 0.23))), tmp_path, rules={"game_to": 7})
    assert (values(sheet), sheet.questions) == (truth(SCRIPT), ())


WALLS = [0, 200, 290, 360, 560, 650, 720]
HEADINGS = [(80, 120), (225, 265), (310, 340), (440, 480), (585, 625), (670, 700)]


@pytest.mark.parametrize(
    ("others", "headings"),
    [
        ([Line(150, 0.4), Line(510, 0.4)], HEADINGS),  # heavy rules of the back, which the lists run across
        ([Line(x, 0.03) for x in (630, 690)], [*HEADINGS[:4], (585, 700), HEADINGS[5]]),  # "meldpkt" on squared paper
    ],
)
def test_other_lines_do_not_part_the_columns(others, headings):
    ink = np.zeros(720)
    ink[10:180] = ink[370:540] = 0.15
    evidence = Evidence([*(Line(x, 0.25) for x in WALLS), *others], (0, 720), 40, ink, 0)
    blocks = tuple(tuple(map(Heading, ROLES, spans)) for spans in (headings[:3], headings[3:]))
    found = columns_under(blocks, evidence, [])
    assert [found[Column(player, role)] for player in (0, 1) for role in ROLES] == list(pairwise(WALLS))
