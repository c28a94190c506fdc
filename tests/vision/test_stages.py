"""Each stage of finding the table, alone, on small generated inputs."""

import itertools
import json
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from sheetreader.form.table.blocks import blocks_of
from sheetreader.form.table.columns import Evidence, columns_under
from sheetreader.form.table.headings import Heading, Word, headings_among
from sheetreader.form.table.numbering import jumps
from sheetreader.form.table.widths import columns_by_width
from sheetreader.model.reading import Column
from sheetreader.recognition.recognisers import shipped
from sheetreader.vision.ink.words import words_in
from sheetreader.vision.quality import softness
from sheetreader.vision.tables import profiles
from sheetreader.vision.tables.grid import find_tables
from sheetreader.vision.tables.perspective import seed_from_corners
from sheetreader.vision.tables.profiles import Line
from sheetreader.vision.tables.spacing import even_runs
from sheetreader.vision.view import View
from sheetreader.vision.warp import Warp, corners
from tests.support.helpers import ROOT, SAMPLES, SCRIPT, run

PITCH = 40


def paper(height=200, width=700):
    return np.clip(np.random.default_rng(0).normal(200, 2, (height, width)), 0, 255).astype(np.uint8)


def mapped(picture):
    return shipped().mapper.mapped(View.of(cv2.GaussianBlur(picture, (0, 0), 0.6)))


def found_lines(picture):
    return [round(line.at) for line in profiles.lines_in(profiles.level_response(mapped(picture).rules), 0)]


@pytest.mark.parametrize(("dash", "gap", "tone"), [(1600, 0, 60), (1600, 0, 165), (2, 4, 110), (9, 4, 150)])
def test_rules_are_found_whether_solid_pale_dotted_or_dashed(dash, gap, tone):
    picture = paper(400, 1600)
    picture[80:321:PITCH, np.arange(1600) % (dash + gap) < dash] = tone
    picture[80:321, 100::200] = min(tone, 150)
    assert found_lines(picture) == pytest.approx(list(range(80, 321, PITCH)), abs=1)


def test_the_edges_of_bands_are_lines_and_small_print_is_none():
    picture = paper(400, 1600)
    for top in (40, 120, 200, 280):
        picture[top : top + PITCH, 50:-50] -= 26
        for row in (top, top + PITCH):
            cv2.putText(picture, str(row // PITCH), (70, row + 26), 0, 0.6, 40, 2)
    cv2.putText(picture, "Meldunki: para w kolorze 20, w atu 40. " * 6, (0, 385), 0, 0.5, 40)
    (rows,) = even_runs(lines(found := found_lines(picture)))
    assert [line.at for line in rows.lines] == pytest.approx(list(range(40, 321, PITCH)), abs=2)
    assert max(found) < 330


def lines(places, strength=0.2):
    return [Line(at, strength) for at in places]


def test_rows_run_on_through_a_faded_rule_and_past_a_drawn_line():
    places = sorted({*range(100, 600, PITCH), 313} - {420})
    (rows,) = even_runs(lines([10, 76, *places]))
    assert [round(line.at) for line in rows.lines] == list(range(100, 600, PITCH))


def test_a_fold_that_hides_one_rule_and_shifts_the_next_does_not_part_the_table():
    places = sorted({*range(100, 900, PITCH), 100 + 9 * PITCH + 6} - {100 + 8 * PITCH, 100 + 9 * PITCH})
    (rows,) = even_runs(lines(places))
    assert rows.span == (places[0], places[-1])


def test_a_few_careless_rules_do_not_part_the_table():
    places = np.cumsum([42] * 6 + [45, 39, 39, 39, 45] + [42] * 8)
    assert even_runs(lines(places))[0].span == (places[0], places[-1])


def test_the_two_sides_of_a_gap_between_boxes_are_one_line():
    (rows,) = even_runs(lines([y + side for y in range(100, 600, 50) for side in (-4, 4)]))
    assert (rows.pitch, rows.lines[3].gap) == (50, 8)


@pytest.mark.parametrize(("every", "pitch"), [(2, 40), (5, 20)], ids=["squared_paper", "heavy_fifth_rule"])
def test_drawn_rules_outrank_the_papers_squares_but_heavy_rules_make_no_rows(every, pitch):
    assert even_runs([Line(20 * i, 0.1 if i % every else 0.4) for i in range(41)])[0].pitch == pitch


def test_words_are_found_on_dark_and_light_and_rules_are_none():
    picture = paper(120, 400)
    picture[:50] = 40
    picture[:, 200:202] = 90
    cv2.putText(picture, "oczka", (30, 32), 0, 0.6, 240, 2)
    cv2.putText(picture, "58", (230, 95), 0, 0.8, 90, 2)
    words = words_in(mapped(picture), Warp(np.eye(3)), (0, 0, 400, 120), PITCH)
    assert sorted(word[0] for word in words) == pytest.approx([30, 230], abs=4)


def spoken(text):
    return [Word(word, (100 * place, 100 * place + 40), 1) for place, word in enumerate(text.split())]


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("nr oczka meld pkt oczka meld pkt uwagi", "oczka meld pkt"),
        ("oczka pkt meld oczka pkt meld", "oczka pkt meld"),
        ("acake mold pkt ocaka meld pkt atu", "oczka meld pkt"),
        ("xxx meld pkt oczka meld pkt atu", "oczka meld pkt"),
        ("oczka meld xx oczka meld xx", "oczka meld pkt"),
        ("w talii 120 oczek meld 20 pkt 1", None),
    ],
)
def test_headings_give_the_roles(text, roles):
    words = spoken(text)
    boxes = [(word.span[0], 0, word.span[1], 12) for word in words]
    found = blocks_of(headings_among(words, PITCH), boxes, PITCH)
    assert [" ".join(heading.role for heading in block) for pair in found for block in pair] == (
        [roles] * 2 if roles else []
    )


EDGES = [40, 200, 280, 340, 500, 580, 640]


def evidence(places):
    return Evidence(lines(places), (0, 740), PITCH, np.zeros(800), 0)


@pytest.mark.parametrize("seen", [EDGES, [280, 340, 580, 640], [0, 740], []], ids=["ruled", "shaded", "frame", "open"])
@pytest.mark.parametrize("centred", [True, False])
def test_columns_lie_where_their_headings_and_any_lines_put_them(seen, centred):
    starts = [(a + b) / 2 - 15 if centred else a + 6 for a, b in itertools.pairwise(EDGES)]
    headings = [Heading(role, (x, x + 30)) for role, x in zip(("oczka", "meld", "pkt") * 2, starts, strict=True)]
    ink = np.where(np.abs(np.arange(800)[:, None] - EDGES).min(1) > 12, 0.2, 0)
    columns = columns_under((tuple(headings[:3]), tuple(headings[3:])), replace(evidence(seen), ink=ink), [])
    assert [left for left, _ in columns.values()] == pytest.approx(EDGES[:-1], abs=4)


def test_widths_alone_tell_only_unequal_columns():
    assert columns_by_width(evidence([0, *EDGES, 740]), [])[Column(1, "pkt")] == (580, 640)
    assert columns_by_width(evidence(range(40, 741, 100)), []) is None


@pytest.mark.parametrize(
    ("numbers", "skipped"),
    [
        ([1, 2, 3, 4, 5, 6, 7], ()),
        ([1, 2, 3, 5, 6, None, 8], (4,)),
        ([1, 2, 8, 4, 5, 6, 7], ()),
        ([3, 4, 5, 6, 7], (1, 2)),
        ([1, 2, 3, 4, 1, 2, 3, 4], ()),
    ],
)
def test_printed_numbers_tell_which_rows_are_missing(numbers, skipped):
    assert jumps(numbers) == skipped


def test_corners_give_a_level_frame():
    quad = np.array([[300, 200], [1200, 260], [1350, 1700], [150, 1640]], float)
    seed = seed_from_corners(quad, (2000, 1500))
    assert seed.warp.to_photo(corners(seed.box)) == pytest.approx(quad, abs=1)


def test_tall_digits_one_under_another_split_no_cell():
    picture = paper(1000, 800)
    picture[100:901:50, 100:701] = picture[100:901, 100:701:120] = 60
    for row in range(3, 8):
        cv2.line(picture, (400, 104 + 50 * row), (401, 143 + 50 * row), 50, 2)
    (table,) = find_tables(mapped(picture).rules)
    assert len(list(table.cells())) == 16 * 5


def test_softness_rises_with_blur():
    picture = paper()
    picture[::20] = picture[:, ::50] = 60
    values = [softness(cv2.GaussianBlur(picture, (0, 0), sigma)) for sigma in (0.4, 1.2, 2.2)]
    assert values == sorted(values) and values[0] < 0.7 < 0.8 < values[-1]


# A first reading in a fresh process, which notes each thread, program, and file that is not a module.
WATCHED_READING = """
import dataclasses, json, sys
import numpy as np
from sheetreader import pipeline
from sheetreader.recognition.recognisers import shipped
from sheetreader.vision.view import View

recognisers, view = dataclasses.replace(shipped(), second_reader=None), View.of(np.load(sys.argv[1]))
recognisers.load()
reached = []

def watch(event, arguments):
    is_file = event == "open" and ".py" not in str(arguments[0])
    if is_file or event in ("_thread.start_new_thread", "_thread.start_joinable_thread", "subprocess.Popen"):
        reached.append(f"{event} {arguments[0]}")

sys.addaudithook(watch)
print(json.dumps([[ink.text for ink in pipeline.read(view, recognisers).rows[0].cells], reached]))
"""


def test_the_pipeline_needs_no_thread_program_or_file(photo, tmp_path):
    np.save(tmp_path / "photo.npy", cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY))
    printed = subprocess.check_output([sys.executable, "-B", "-c", WATCHED_READING, tmp_path / "photo.npy"], cwd=ROOT)
    assert json.loads(printed) == [SCRIPT.rows[0][:6], []]


def test_debug_draws_every_stage_and_those_of_a_refused_photo(tmp_path):
    cv2.imwrite(tmp_path / "cloth.png", paper(900, 700))
    run("read", SAMPLES / "totals.jpg", tmp_path / "cloth.png", "--jobs", 1, "--debug", tmp_path / "stages")
    stages = ["0-map", "1-seeds", "2-rows-1", "3-headings", "4-table", "5-reading", "6-verdict"]
    names = ["cloth.0-map.jpg", "cloth.1-seeds.jpg", *(f"totals.{stage}.jpg" for stage in stages)]
    assert sorted(path.name for path in (tmp_path / "stages").iterdir()) == names
