"""Print, fill in, photograph, read."""

import json
from itertools import cycle

import cv2
import numpy as np
import pytest

from benchmarks.accuracy import judge
from sheetreader import UnreadableError, read_sheet, to_dict
from sheetreader.model.reading import SUITS
from sheetreader.photo.pages import Page
from sheetreader.reader import read_tables
from tests.support.forms import form
from tests.support.helpers import SAMPLES, SCRIPT, kinds, read, save, truth, values
from training.evaluation_set import make
from training.pages import PER_MM, Script, evening, filled, own_form, photographed
from training.samples import scripts


def painted(page, left, top, right, bottom, colour):
    """With a rectangle, in millimetres, lying on it."""
    return cv2.rectangle(
        page.copy(), *(np.array([[left, top], [right, bottom]]) * PER_MM).astype(int).tolist(), colour, -1
    )


@pytest.mark.parametrize(("name", "script"), scripts().items())
def test_samples(name, script):
    sheet = read_sheet(SAMPLES / f"{name}.jpg")
    assert values(sheet) == truth(script)
    assert [name.upper() for name in sheet.players] == list(script.names)
    assert [SUITS[deal.trump] + " Z" * deal.closed for deal in sheet.deals] == [row[6][:3] for row in script.rows]
    assert all(
        script.names[d.closed_by][0] == row[6][-1] for d, row in zip(sheet.deals, script.rows, strict=True) if d.closed
    )
    assert kinds(sheet, "mistake") == [("pkt_wrong", 3)] * (name == "mistake")


def test_an_unused_sheet_under_a_shadow_holds_nothing(tmp_path):
    page = filled(own_form(), Script([], names=("", ""), ticks=(), written={}))
    shadow = cv2.GaussianBlur(painted(np.ones(page.shape, np.float32), 60, 120, 130, 297, (0.45,) * 3), (0, 0), 20)
    sheet = read(photographed((page * shadow).astype(np.uint8)), tmp_path)
    assert (sheet.deals, sheet.players, sheet.findings) == ((), (None, None), ())
    assert set(sheet.rule_sources.values()) == {"default"}


LAYOUTS = {
    "no_numbers_dark_header": {"number": 0, "dark": True},
    "low_header_tall_razem": {"header": 4.5, "razem": 18},
    "all_rows_alike": {"header": 9, "razem": 9, "merged": False},
    "open_sides": {"sides": False},
    "pale_rules": {"grey": 0.85, "rows": 24, "row": 8},
    "notes_like_oczka": {"number": 0, "widths": (32, 19, 19), "notes": 32, "rows": 14, "row": 12},
}


@pytest.mark.parametrize(("layout", "turns"), list(zip(LAYOUTS, cycle(range(4)))))
def test_other_layouts(layout, turns, tmp_path):
    sheet = read(np.rot90(photographed(filled(form(**LAYOUTS[layout]), SCRIPT)), turns), tmp_path)
    assert values(sheet) == truth(SCRIPT)
    assert len(sheet.rows) == LAYOUTS[layout].get("rows", 20)
    assert ([cell.text for cell in sheet.razem], sheet.status) == (list(SCRIPT.razem), "ok")


def test_headings_settle_equal_columns(tmp_path):
    assert values(read(photographed(filled(form(widths=(24, 24, 24)), SCRIPT)), tmp_path)) == truth(SCRIPT)
    with pytest.raises(UnreadableError, match="does not have the columns"):
        read(photographed(filled(form(widths=(24, 24, 24), headings=("rano", "noc", "suma")), SCRIPT)), tmp_path)


def bowed(page):
    y, x = np.indices(page.shape[:2], np.float32)
    return cv2.remap(page, x + 22 * np.sin(y / 700), y + 30 * np.sin(x / 600), cv2.INTER_LINEAR, borderValue=(255,) * 3)


def folded(page):
    y, x = np.indices(page.shape[:2], np.float32)
    page = cv2.line(page.copy(), (300, 0), (300, len(page)), (200,) * 3, 2) * np.where(y > 960, 0.8, 1)[..., None]
    return cv2.remap(
        page.astype(np.uint8), x + 0.03 * np.abs(y - 960) - 20, y, cv2.INTER_LINEAR, borderValue=(255,) * 3
    )


def on_cloth(page, light, dark):
    y, x = np.indices((3200, 2400))
    cloth = np.where(((x // 70 + y // 70) % 2 | (x % 70 < 3) | (y % 70 < 3))[..., None], dark, light).astype(np.uint8)
    cloth[260 : 260 + page.shape[0], 250 : 250 + page.shape[1]] = page
    return cloth


def with_a_filled_back(page):
    back = np.roll(filled(own_form(), evening(9, 20, lists=True), seed=5)[:, ::-1], (37, -20), (0, 1))
    return (page * (1 - 0.3 * cv2.GaussianBlur(1 - back / np.float32(255), (0, 0), 2.5))).astype(np.uint8)


TROUBLES = {
    "show_through": lambda page: photographed(with_a_filled_back(page)),
    "turned_90": lambda page: np.rot90(photographed(page)),
    "turned_180": lambda page: np.rot90(photographed(page), 2),
    "turned_270": lambda page: np.rot90(photographed(page), 3),
    "slanted": lambda page: cv2.warpAffine(
        photographed(page),
        cv2.getRotationMatrix2D((750, 1000), 33, 0.85) + np.array([[0, 0, 350], [0, 0, 100]]),
        (2200, 2200),
    ),
    "steep": lambda page: cv2.warpPerspective(
        photographed(page), np.array([[0.7, -0.19, 290], [0, 0.55, 60], [0, -0.00021, 1]]), (1700, 2100)
    ),
    "bowed": lambda page: photographed(bowed(page)),
    "folded": lambda page: photographed(folded(page)),
    "checked_cloth": lambda page: photographed(on_cloth(page, (250, 250, 250), (170, 40, 40)), size=(1800, 2400)),
    "pale_cloth": lambda page: photographed(on_cloth(page, (252, 252, 250), (250, 250, 248)), size=(1800, 2400)),
    "faded_over_two_rows": lambda page: photographed(painted(page, 64.5, 75.5, 65.5, 92.5, (255,) * 3)),
    "a_rule_missing": lambda page: photographed(painted(page, 12.5, 155.5, 197.5, 156.5, (255,) * 3)),
    "smudged_header_and_name": lambda page: photographed(painted(page, 35, 53, 70, 65, (150,) * 3)),
    "finger_on_the_margin": lambda page: photographed(painted(page, 0, 140, 11, 158, (200, 140, 115))),
    "messenger": lambda page: photographed(page, size=(900, 1200)),
    "lamp": lambda page: (photographed(page) * np.array([0.5, 0.38, 0.22])).astype(np.uint8),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_hard_photos_give_the_clean_result(trouble, page, tmp_path):
    sheet = read(TROUBLES[trouble](page), tmp_path)
    assert (values(sheet), len(sheet.rows), sheet.status) == (truth(SCRIPT), 20, "ok")


SPOILT = {
    "bottom_cut": (lambda page: photographed(page)[:1250], "bottom_unseen"),
    "top_cut": (lambda page: photographed(page)[640:], "top_unseen"),
    "notes_cut": (lambda page: photographed(page, skew=0)[:, :1215], "notes_unseen"),
    "lower_half_covered": (lambda page: photographed(painted(page, 0, 124, 210, 297, (250,) * 3)), "bottom_unseen"),
    "a_card_on_it": (lambda page: photographed(painted(page, 100, 90, 160, 170, (250,) * 3)), "hidden"),
    "a_finger_on_it": (lambda page: photographed(painted(page, 0, 90, 50, 106, (200, 140, 115))), "hidden"),
    "a_pencil_on_it": (lambda page: photographed(painted(page, 25, 85, 140, 92, (30, 70, 40))), "row_hidden"),
    "a_pencil_on_row_1": (lambda page: photographed(painted(page, 5, 67, 205, 74, (30, 70, 40))), "row_hidden"),
    "glare": (lambda page: cv2.circle(photographed(page), (430, 700), 110, (255,) * 3, -1), "hidden"),
    "blurred": (lambda page: cv2.GaussianBlur(photographed(page), (0, 0), 4.8), "blurred"),
}


@pytest.mark.parametrize("trouble", SPOILT)
def test_what_cannot_be_seen_is_named_and_blames_nobody(trouble, page, tmp_path):
    spoil, kind = SPOILT[trouble]
    sheet = read(spoil(page), tmp_path)
    assert sheet.status == "review"
    assert kind in dict(kinds(sheet, "doubt"))


def test_a_blurred_photo_that_is_still_legible_is_read_right_and_left_for_review(page, tmp_path):
    sheet = read(cv2.GaussianBlur(photographed(page), (0, 0), 4.4), tmp_path)
    assert (values(sheet), sheet.status, kinds(sheet, "mistake")) == (truth(SCRIPT), "review", [])


def test_a_small_sheet_is_found_on_a_finer_map(page, tmp_path):
    y, x = np.indices((3000, 4000))
    cloth = np.where(((x % 80 < 9) | (y % 80 < 9))[..., None], (40, 40, 40), (225, 225, 225)).astype(np.uint8)
    cloth[900:2100, 1500:2400] = photographed(page, size=(900, 1200))
    assert values(read(cloth, tmp_path)) == truth(SCRIPT)


RANDOM_DESIGNS = {
    "rules_too_pale_for_the_map": 3045,
    "deal_numbers_beside_an_unruled_column": 4024,
    "unruled_rows_of_razem": 4081,
    "written_headings_in_another_order": 5015,
    "digits_in_line_where_no_rule_is": 5107,
    "an_unheaded_column_for_z": 5110,
}


@pytest.mark.parametrize("design", RANDOM_DESIGNS)
def test_random_designs(design, tmp_path):
    make(RANDOM_DESIGNS[design], tmp_path / "a.jpg")
    counts = judge(json.loads((tmp_path / "a.json").read_bytes()), to_dict(read_sheet(tmp_path / "a.jpg")))
    assert (counts["right"], counts["misleading"]) == (1, 0)


def test_a_table_that_lacks_columns_is_refused_with_the_side(photo, tmp_path):
    with pytest.raises(UnreadableError, match="cut off at the left"):
        read(photo[:, 560:], tmp_path)


def test_two_sheets_are_refused_by_name(photo, tmp_path):
    other = photographed(filled(own_form(), evening(7)), 3)
    with pytest.raises(UnreadableError, match="two sheets"):
        read(np.hstack([photo, other]), tmp_path)


def test_a_receipt_is_refused(tmp_path):
    receipt = np.full((2600, 1900, 3), 255, np.uint8)
    for line in range(25):
        cv2.putText(receipt, f"MLEKO 2% {line} x 3,49      {line * 3},49", (200, 150 + 90 * line), 0, 2, (0, 0, 0), 4)
    with pytest.raises(UnreadableError, match="no score table"):
        read(photographed(receipt), tmp_path)


def test_thin_ones_are_read_even_against_a_rule(tmp_path):
    page = filled(own_form(), Script([["70", "", "", "40", "", "", ""]] * 6))
    for row, x in enumerate((90, 89, 90.5, 84, 90, 88)):
        start, end = np.array([[x + 0.4, 68 + 9 * row], [x - (0.9 if x == 84 else 0.2), 73.3 + 9 * row]]) * PER_MM
        cv2.line(page, start.astype(int).tolist(), end.astype(int).tolist(), (100,) * 3, 2, cv2.LINE_AA)
    assert [deal.pkt[0].value for deal in read(photographed(page), tmp_path).deals] == [1] * 6


def test_a_number_traced_twice_is_read_or_doubted(tmp_path):
    script = Script([["30", "40", "2", "20", "", "", ""]])
    once = filled(own_form(), script)
    once[600:670, 595:740] = np.minimum(once[600:670, 595:740], once[603:673, 591:736])
    cell = read(photographed(once), tmp_path).cells["1.meld.1"]
    assert cell.value == 40 or cell.doubtful


@pytest.mark.parametrize("turns", [0, 1, 2])
def test_cells_reads_any_table_either_way_up(turns, tmp_path):
    photo = np.rot90(photographed(filled(form(widths=(22, 22, 22), number=0, notes=22, merged=False), SCRIPT)), turns)
    found = {
        (cell.row, cell.column): cell.text
        for cell in read_tables(Page(save(photo, tmp_path / "a.jpg")))
        if cell.table == 0
    }
    assert [[found[row + 1, column] for column in range(6)] for row in range(8)] == [row[:6] for row in SCRIPT.rows]
