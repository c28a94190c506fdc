"""The map of the page, and what is taken from it, on generated photos."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from sheetreader.form.rows.printed_suits import ringed_suits
from sheetreader.form.rows.razem_cells import razem_cell
from sheetreader.form.table.assembly import _notes
from sheetreader.form.table.columns import Evidence
from sheetreader.form.table.deal_table import DealTable
from sheetreader.model.reading import COLUMNS
from sheetreader.recognition import voice
from sheetreader.recognition.calibration import calibrated
from sheetreader.recognition.cutting import MARKED, Patch, cut_plane, framed, marked, spills
from sheetreader.recognition.guesses import ink_of
from sheetreader.recognition.looks import read_numbers
from sheetreader.recognition.recognisers import shipped
from sheetreader.vision.page_map import PageMap, Plane
from sheetreader.vision.tables.profiles import Line
from sheetreader.vision.view import View
from sheetreader.vision.warp import Warp, corners
from training import camera
from training.glyphs import Bank
from training.hand import Hand
from training.shapes import own_writer

PITCH, ROWS = 48, 8
EDGES = [24, 144, 216, 264, 384, 456, 504, 744]
TABLE = DealTable(
    Warp(np.eye(3)),
    dict(zip(COLUMNS, itertools.pairwise(EDGES), strict=False)),
    ((504, 744),),
    24,
    None,
    tuple((PITCH * row, PITCH * (row + 1)) for row in range(1, ROWS + 1)),
    ((PITCH * (ROWS + 1), PITCH * (ROWS + 2)),),
)
SHAPE = PITCH * (ROWS + 3), 768
CELL = Patch(corners((144, 96, 216, 144)), 1.5)


def ruled():
    paper = np.ones(SHAPE, np.float32)
    paper[PITCH : PITCH * (ROWS + 2) + 1 : PITCH, EDGES[0] : EDGES[-1]] = 0.35
    paper[PITCH : PITCH * (ROWS + 2), EDGES] = 0.35
    return paper


def pencil(text, x, y, size=26):
    rng = np.random.default_rng(0)
    line = Hand(Bank([(1, [own_writer(rng, 0.18, tidy=True)])]), rng, neat=True).write(text)
    return camera.ink(line.points * size + (x, y), SHAPE, 1.1, rng, pencil=True)


def photographed(paper, grain=2):
    noise = np.random.default_rng(0).normal(0, grain, SHAPE)
    return shipped().mapper.mapped(
        View.of(np.uint8(np.clip(200 * cv2.GaussianBlur(paper, (0, 0), 0.6) + noise, 0, 255)))
    )


@pytest.mark.parametrize(
    ("text", "x", "darkness"), [("38", 160, 0.7), ("38", 160, 0.25), ("1", 147, 0.5), ("-", 170, 0.6)]
)
def test_writing_is_found_also_when_pale_or_against_a_rule(text, x, darkness):
    view = photographed(ruled() * (1 - darkness * pencil(text, x, 106)))
    assert marked(view.map.signs, CELL) > MARKED


@pytest.mark.parametrize("grain", [0, 2, 6])
def test_grain_and_rules_are_no_writing(grain):
    view = photographed(ruled(), grain)
    assert read_numbers(shipped(), view.front, [CELL], view.map.signs) == [{"": 1.0}]
    assert view.rules[95:98, 150:210].max(0).min() > 60


def filled():
    strokes = [pencil(str(31 + 7 * row), x, PITCH * row + 10) for row in range(1, 5) for x in (50, 290)]
    return ruled() * (1 - 0.7 * np.max(strokes, axis=0))


def test_a_fold_is_neither_pencil_nor_a_rule():
    below = np.arange(SHAPE[0])[:, None] - 2.5 * PITCH
    view = photographed(filled() * (1 - 0.25 * np.exp(-((below / 2) ** 2))) * np.where(below > 0, 0.85, 1))
    along = [each.flatten(TABLE.warp, (520, 114, 730, 126)) for each in (view.map.pencil, view.map.rule)]
    assert [(each > 127).any(0).mean() < 0.1 for each in along] == [True, True]


def test_the_back_of_the_page_is_bare_paper():
    back = np.roll(cv2.GaussianBlur(1 - filled(), (0, 0), 1.4)[:, ::-1], (20, -230), (0, 1))
    view = photographed(filled() * (1 - 0.12 * back / back.max()))
    cells = [TABLE.patch(span, row) for span in TABLE.columns.values() for row in TABLE.rows[:4]]
    assert [marked(view.map.signs, cell) > MARKED for cell in cells] == 2 * ([True] * 4 + [False] * 8)


def test_writing_at_which_nothing_is_read_makes_a_cell_doubtful():
    cell, seen, faded = TABLE.patch((504, 744), TABLE.rows[1]), pencil("12 5", 580, 106), pencil("7", 520, 106)
    gray = photographed(ruled() * (1 - 0.7 * seen)).gray
    whole, lacking = (read_numbers(shipped(), gray, [cell], plane(each))[0] for each in (seen, seen + faded))
    assert ink_of(whole).unexplained < 0.01 < 0.05 < ink_of(lacking).unexplained


def test_writing_over_a_rule_is_noticed():
    views = [photographed(ruled() * (1 - 0.7 * pencil("38", *at))) for at in ((160, 106), (190, 106), (160, 126))]
    assert [spills(cut_plane(view.map.signs, CELL)) for view in views] == [False, True, True]


def test_tiny_cramped_totals_are_read_enlarged():
    strokes = np.roll(pencil("7/2/8/5", 0, 0, size=13), (113, 148), (0, 1))
    [texts] = read_numbers(shipped(), photographed(ruled() * (1 - 0.8 * strokes)).gray, [CELL], plane(strokes))
    assert max(texts, key=texts.get) == "7/2/8/5"


def test_the_tip_of_a_neighbours_writing_is_not_enlarged():
    quad = framed(plane(pencil("2020", 150, 82)), CELL).quad
    assert (quad[0][1], quad[3][1]) == pytest.approx((96, 144))


def test_confidence_is_moved_from_stray_signs_to_other_digits():
    texts = calibrated({"7": 0.97, "17": 0.01, "1": 0.01})
    assert texts["17"] < 0.005 and texts["1"] > 0.015 and 0.995 < sum(texts.values()) < 1
    assert calibrated({"": 0.9, "1": 0.1}) == {"": 0.9, "1": 0.1}


def test_notes_go_on_with_their_writing_where_the_rules_fade():
    lines = [Line(x, 1.0) for x in EDGES[:-1]]
    ink = np.zeros(900)
    ink[520:600] = ink[620:650] = ink[800:850] = 0.1  # a suit, a "Z", and a sum in the margin
    [(start, end)], closed = _notes(TABLE.columns, Evidence(lines, (24, 545), PITCH, ink, 0), (), np.inf)
    assert (start, end, closed) == (504, 650, False)


def test_a_stroke_that_the_map_hardly_sees_is_neither_sure_nor_lost():
    strokes = pencil("38", 160, 106)
    [texts] = read_numbers(shipped(), photographed(ruled() * (1 - 0.7 * strokes)).gray, [CELL], plane(strokes, 90))
    assert texts["38"] > 0.2 and texts[""] > 0.2


def plane(where, strength=255):
    return Plane(np.uint8((where > 0.3) * strength), 1.0)


def test_only_the_claimed_strokes_stay_in_a_picture():
    kept, lifted = pencil("38", 160, 106), pencil("70", 400, 300)
    picture = photographed((1 - 0.7 * kept) * (1 - 0.7 * lifted), grain=0).with_only(plane(kept))
    assert picture[kept > 0.7].mean() < 130 and picture[lifted > 0.7].mean() > 180


@pytest.mark.parametrize(
    ("walls", "written", "expected"),
    [
        ([24, 264], [100], "wide"),  # one wide cell
        ([24, 264], [40, 228], "pkt"),  # with a sum of oczka in it too
        ([24, 144, 216, 264], [100], "pkt"),  # a sum of oczka in a cell of its own
        ([24, 264], [], "pkt"),
    ],
)
def test_razem_is_sought_in_the_whole_of_its_cell(walls, written, expected):
    rules, nothing = np.zeros(SHAPE), np.zeros(SHAPE)
    rules[:, walls] = 1
    strokes = sum((pencil("7", x, TABLE.razem[0][0] + 10) for x in written), nothing)
    left, right = razem_cell(PageMap(plane(strokes), plane(rules), plane(nothing), plane(nothing)), TABLE, 0)
    assert (left < 100 < 115 < right < 216) if expected == "wide" else (left, right) == (216, 264)


def test_a_printed_label_is_no_part_of_razem_and_a_number_that_looks_printed_is():
    label, nothing = np.zeros(SHAPE, np.float32), np.zeros(SHAPE)
    camera.paste(label, camera.typeset("Razem:", 14, 60, np.random.default_rng(0)), 160, TABLE.razem[0][0] + 17)
    under_pkt, apart = (pencil("7", x, TABLE.razem[0][0] + 10) for x in (230, 60))
    beside_a_label = PageMap(plane(under_pkt), plane(nothing), plane(label), plane(nothing))
    assert razem_cell(beside_a_label, TABLE, 0) == (216, 264)
    left, right = razem_cell(PageMap(plane(nothing), plane(nothing), plane(apart), plane(nothing)), TABLE, 0)
    assert left < 60 < 75 < right < 216


def test_a_handwritten_label_is_no_part_of_razem():
    nothing, word = np.zeros(SHAPE), pencil("000", 60, TABLE.razem[0][0] + 10)
    page = PageMap(plane(word), plane(nothing), plane(nothing), plane(nothing))
    label_end = np.flatnonzero(word.any(0))[-1]
    assert razem_cell(page, replace(TABLE, label_end=label_end), 0) == (216, 264) != razem_cell(page, TABLE, 0)


@pytest.mark.parametrize("order", ["♠♥♦♣", "♥♦♣♠"])
def test_a_ringed_suit_is_the_trump_and_no_writing(order):
    printed, rings, rng = np.zeros(SHAPE, np.float32), np.zeros(SHAPE, np.float32), np.random.default_rng(0)
    for row, (top, _) in enumerate(TABLE.rows):
        for place, suit in enumerate(order):
            sign = camera.typeset(suit, 15, 15, rng)
            camera.paste(printed, sign, 526 + 30 * place - sign.shape[1] // 2, top + 17)
        if row < 4:
            cv2.ellipse(rings, (526 + 30 * row, top + 24), (14, 16), 10, 0, 350, 1, 2)
    view = photographed(ruled() * (1 - 0.6 * printed) * (1 - 0.7 * np.maximum(rings, pencil("Z", 660, 58))))
    found = ringed_suits(shipped(), view, TABLE, TABLE.notes[0])
    names = {"♠": "spades", "♥": "hearts", "♦": "diamonds", "♣": "clubs"}
    assert found.trumps == [*map(names.get, order), None, None, None, None]
    written = [marked(found.other_signs, TABLE.patch(TABLE.notes[0], row)) > MARKED for row in TABLE.rows]
    assert written == [True] + [False] * (ROWS - 1)
    assert ringed_suits(shipped(), view, TABLE, (384, 456)) is None


def test_the_print_recogniser_weighs_numbers_and_leaves_the_rest_alone():
    frames = np.eye(len(voice.DIGITS))[[voice.DIGITS.index(char) for char in "_7_0_"]]
    texts = voice.weighed({"10": 0.5, "70": 0.3, "#": 0.2}, frames)
    assert texts["70"] > 0.7 and texts["#"] == 0.2 and sum(texts.values()) == pytest.approx(1)


def test_the_print_recogniser_cannot_rule_out_what_the_own_network_thinks_possible():
    frames = np.eye(len(voice.DIGITS))[[voice.DIGITS.index(char) for char in "_6_"]]
    assert voice.weighed({"6": 0.98, "8": 0.02}, frames)["8"] > 0.003


@pytest.mark.parametrize(("heard", "likeliest"), [("_7_0_", "70"), ("__0__", "?")])
def test_ink_that_only_the_print_recogniser_reads_is_a_doubtful_number_unless_it_may_be_a_doodle(heard, likeliest):
    texts = voice.weighed({"?": 0.9, "1": 0.1}, np.eye(len(voice.DIGITS))[[voice.DIGITS.index(char) for char in heard]])
    assert max(texts, key=texts.get) == likeliest and texts["?"] > 0.15
