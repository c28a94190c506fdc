"""Any print that fits the description gives the same numbers."""

from itertools import cycle

import cv2
import numpy as np
import pytest

from sheetreader import UnreadableError
from tests.support.helpers import kinds, read, truth, values
from training.designs import Design, printed
from training.pages import evening, filled, photographed

SCRIPT = evening(1, 12)  # two finished games
LANDSCAPE = (297, 210)
DESIGNS = {
    "level_rules_and_shaded_pkt": Design(uprights="none", frame=False, shaded_pkt=0.88),
    "level_rules_alone": Design(uprights="none", frame=False, number=0),
    "zebra": Design(row_style="zebra", uprights="none", frame=False, header_tone=0.15, names_in_table=False),
    "separate_boxes": Design(row_style="boxes", rows=14, row=13),
    "dotted": Design(row_style="dotted", heavy_every=5, font="Times-Roman"),
    "dashed_with_a_gap": Design(row_style="dashed", gap=5, align="left"),
    "very_pale": Design(tone=0.85, weight=0.35, widths=(24, 24, 24)),
    "pkt_before_meld": Design(order=("oczka", "pkt", "meld"), widths=(30, 20, 20)),
    "two_lines_of_headings": Design(headings=4, header=11, rows=19),
    "a_razem_for_each_game": Design(razem=("Razem: partia 1", "Razem: partia 2"), rows=18),
    "three_razem_rows": Design(razem=("Razem",) * 3, razem_height=13, rows=18, row=8),
    "a_header_as_grey_as_the_first_row": Design(row_style="zebra", tone=0.1, header_tone=0.85, header=8),
    "atu_and_z_apart": Design(notes=(18, 14)),
    "landscape": Design(page=LANDSCAPE, rows=12, row=8.5),
    "the_right_one_of_two_copies": Design(page=LANDSCAPE, copies=2, used=1, rows=13, row=8),
    "the_lower_one_of_two_copies": Design(copies=2, used=1, rows=12, row=7, razem_height=8, header=5),
    "squared_paper": Design(squared=True, row=10, rows=18, tone=0.2, weight=0.9, header=10, razem_height=10),
}


def photo_of(design, script=SCRIPT):
    page = filled(printed(design), script)
    return photographed(page, size=(1500, 2000) if page.shape[0] > page.shape[1] else (2200, 1650))


@pytest.mark.parametrize(("name", "turns"), list(zip(DESIGNS, cycle(range(4)))))
def test_designs(name, turns, tmp_path):
    sheet = read(np.rot90(photo_of(DESIGNS[name]), turns), tmp_path, rules={"game_to": 7})
    assert (values(sheet), len(sheet.rows)) == (truth(SCRIPT), DESIGNS[name].rows)
    assert [cell.parts for cell in sheet.razem] == [tuple(map(int, text.split("/"))) for text in SCRIPT.razem]
    assert [deal.closed for deal in sheet.deals] == ["Z" in row[6] for row in SCRIPT.rows]
    assert (kinds(sheet, "mistake"), sheet.complete) == ([], True)


def test_a_jump_in_the_printed_numbers_is_a_question_about_that_row(tmp_path):
    script = evening(1, 12)
    del script.rows[5]
    sheet = read(photo_of(Design(skipped=6), script), tmp_path)
    assert [deal.row for deal in sheet.deals] == [*range(1, 6), *range(7, 13)]
    assert (sheet.status, sheet.complete) == ("review", False)
    assert 6 in [row for _, row in kinds(sheet, "doubt")]


def showing_through(page):
    return cv2.GaussianBlur(255 - (255 - page[:, ::-1]) // 6, (0, 0), 1.2)


def grid_of_squares(page):
    picture = np.full_like(page, 255)
    for row, column in np.ndindex(12, 9):
        x, y = 200 + 160 * column, 300 + 160 * row
        cv2.rectangle(picture, (x, y), (x + 160, y + 160), (0, 0, 0), 4)
        cv2.putText(picture, str((3 * row + column) % 9 + 1), (x + 50, y + 115), 0, 3, (0, 0, 0), 6)
    return picture


REFUSED = {
    "mirrored": lambda page: photographed(page)[:, ::-1],
    "back_of_page": lambda page: photographed(showing_through(page)),
    "blurred": lambda page: cv2.GaussianBlur(photographed(page), (0, 0), 7),
    "other_table": lambda page: photographed(grid_of_squares(page)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_no_readable_sheet_is_refused_with_its_cause(cause, page, tmp_path):
    with pytest.raises(UnreadableError) as refusal:
        read(REFUSED[cause](page), tmp_path)
    assert refusal.value.code == cause
