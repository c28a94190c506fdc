"""Strokes across the table, on generated photos."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from sheetreader import pipeline
from sheetreader.form.rows.cells import joined
from sheetreader.form.rows.marks import drawn_lines
from sheetreader.form.rows.reading import with_missing
from sheetreader.model.sheet import Settings
from sheetreader.recognition.guesses import ink_of
from sheetreader.recognition.recognisers import shipped
from sheetreader.rules.check import check
from sheetreader.vision.view import View
from tests.support.helpers import ink, kinds, reading
from training import camera, marks
from training.designs import Design, printed
from training.pages import PER_MM, Script, evening, filled, own_form, photographed

FORM = own_form()
PITCH = FORM.rows[1][0] - FORM.rows[0][0]
WIDTH = (FORM.columns[5][1] - FORM.columns[0][0]) / PITCH


def read(page, drawn=(), seed=0):
    """`drawn` are strokes with the place of their origin, in rows from the first cell's top left corner."""
    rng, origin = np.random.default_rng(seed), (FORM.columns[0][0], FORM.rows[0][0])
    for strokes, place in drawn:
        dense = [np.linspace(stroke[:-1], stroke[1:], 2 + 1500 // len(stroke)).reshape(-1, 2) for stroke in strokes]
        points = ((np.concatenate(dense) + place) * PITCH + origin) * PER_MM
        graphite = camera.ink(points.astype(np.float32), page.shape[:2], 1.7, rng, pencil=False)
        page = np.asarray(page * (1 - 0.6 * graphite[..., None]), np.uint8)
    return pipeline.read(View.of(cv2.cvtColor(photographed(page, seed), cv2.COLOR_RGB2GRAY)), shipped())


def marked(seen, mark):
    return [row.number for row in seen.rows if getattr(row.marks, mark) > 0.5]


def test_rows_struck_through_in_any_way_are_no_deals():
    rng, rows = np.random.default_rng(1), [2, 4, 6, 9, 11, 14, 16]
    drawn = [(marks.strike(rng, way, WIDTH), (0, row - 0.5)) for way, row in zip(marks.STRIKES, rows, strict=True)]
    seen = read(filled(FORM, evening(3, 18)), drawn)
    assert (marked(seen, "struck"), marked(seen, "line_above")) == (rows, [])
    assert [deal.row for deal in check(seen, Settings()).deals] == [row for row in range(1, 19) if row not in rows]


def test_lines_drawn_in_any_way_are_found_and_strike_nothing():
    rng, rows = np.random.default_rng(2), [3, 7, 10, 14, 17]
    drawn = [(marks.line(rng, way, WIDTH), (0, row - 1)) for way, row in zip(marks.LINES, rows, strict=True)]
    seen = read(filled(FORM, evening(4, 18, lists=True)), drawn)
    assert (marked(seen, "line_above"), marked(seen, "struck")) == (rows, [])


def test_doodles_and_crossed_out_unused_rows_make_no_game():
    rng, script = np.random.default_rng(3), evening(5, 8)
    cross = [np.array([[0, 0], [WIDTH, 5]]), np.array([[0, 5], [WIDTH, 0]])]
    drawn = [*((marks.doodle(rng), (share * WIDTH, 11.5)) for share in (0.12, 0.45, 0.7)), (cross, (0, 14.5))]
    sheet = check(read(filled(FORM, script), drawn), Settings())
    assert [deal.row for deal in sheet.deals] == list(range(1, 9))
    assert (kinds(sheet, "mistake"), sheet.certain) == ([], True)


def test_names_and_a_total_among_the_deals():
    won = [["70", "", "3", "0", "", "", ""], ["68", "", "2", "25", "", "", ""], ["72", "", "2", "18", "", "", ""]]
    rows = [*won, ["RAZEM", "", "7", "", "", "0", ""], ["TATA", "", "", "KUBA", "", "", ""], *won]
    sheet = check(read(filled(FORM, Script(rows))), Settings())
    assert [row.kind for row in sheet.rows[3:5]] == ["total", "players"]
    assert [game.players for game in sheet.games] == [None, ("Tata", "Kuba")]


def test_heavy_printed_rules_are_no_drawn_lines():
    page = filled(printed(Design(heavy_every=5, tone=0.55)), evening(4, 18))
    toner = 1 + 0.25 * camera.noise(np.random.default_rng(0), page.shape[:2], 1.5)[..., None]
    assert marked(read(np.uint8(np.clip(255 - (255 - page) * toner, 0, 255))), "line_above") == []


@pytest.mark.parametrize("seed", [0, 1])
def test_rules_that_stray_among_the_squares_of_their_paper_are_no_drawn_lines(seed):
    page = filled(printed(Design(squared=True, by_hand=0.5, tone=0.3)), evening(seed, 14), seed)
    assert marked(read(page, seed=seed), "line_above") == []


def test_in_a_table_ruled_by_hand_no_rule_is_a_drawn_line():
    assert not any(drawn_lines([0.9, 1.0, 0.8, 1.0, 0.95, 0.7]))
    assert [round(p) for p in drawn_lines([0.0, 0.1, 0.9, 0.0, 0.0, 0.2])] == [0, 0, 1, 0, 0, 0]


@pytest.mark.parametrize("place", [3.0, 5.5], ids=["along_a_rule", "through_a_row"])
def test_a_fold_is_no_line_and_strikes_nothing(place):
    page = filled(FORM, evening(6, 9))
    across = np.arange(len(page))[:, None, None] - (FORM.rows[0][0] + place * PITCH) * PER_MM
    light = (1 - 0.25 * np.exp(-((across / 2.5) ** 2))) * np.where(across > 0, 0.85, 1)
    seen = read((page * light).astype(np.uint8))
    assert (marked(seen, "struck"), marked(seen, "line_above")) == ([], [])


def test_rows_of_razem_become_one_list():
    left, right = [ink("7"), ink(""), ink("")], [ink({"3": 0.9, "8": 0.1}), ink("7"), ink("")]
    assert (joined(left, right).guesses, joined(right, left).text) == ((("7, 0", 1.0),), "3, 7")
    assert joined([ink(""), ink("")], [ink(""), ink("")]).text == ""


def test_a_skipped_deal_number_is_a_missing_row():
    seen = reading(["70||1|40||"] * 3, ("5", "0"))
    rows = with_missing(seen.rows, [2])
    assert [(row.number, row.missing) for row in rows] == [(1, False), (2, True), (3, False), (4, False)]
    sheet = check(replace(seen, rows=rows), Settings())
    assert [(finding.kind, finding.cell) for finding in sheet.findings] == [("row_missing", "2.kind")]


@pytest.mark.parametrize(
    ("spelt", "sign"), [("14+21+", "open_end"), ("+5+10", "open_start"), ("#", "crossed_out"), ("?", "no_number")]
)
def test_what_a_spelling_tells_beyond_its_numbers(spelt, sign):
    found = ink_of({spelt: 1.0})
    assert getattr(found, sign) > 0.95
