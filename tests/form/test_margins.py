"""What stands around the deal table: the house rules, the names and the day."""

import datetime
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from sheetreader.form.margins.area import Area
from sheetreader.form.margins.day import find_day
from sheetreader.form.margins.house_rules import wording
from sheetreader.form.margins.house_rules.reading import read_box
from sheetreader.form.margins.names import read_names
from sheetreader.form.margins.reading import read_margins
from sheetreader.recognition import tesseract
from sheetreader.recognition.recognisers import shipped
from sheetreader.vision.view import View
from tests.support.helpers import SCRIPT, read
from training.boxes import Plan, example
from training.pages import Script, filled, own_form, photographed

RULES = {
    "last_trick_bonus": False,
    "nine_exchange": True,
    "meld_needs_trick": False,
    "false_call_penalty": 3,
    "game_to": 11,
}
LAST_YEAR = datetime.date.today().year - 1


def mapped(gray):
    return shipped().mapper.mapped(View.of(gray))


def box_of(made, recognisers=None):
    return read_box(recognisers or shipped(), made.view, made.table)


def names_of(written, known=(), **plan):
    made = example(1, Plan("boxes", "below", {}, written, **plan))
    return read_names(shipped(), made.view, made.table, known)


def day_of(written, taken=None):
    made = example(1, Plan("boxes", "below", {}, day=written))
    return find_day(shipped(), made.view, made.table, taken)


@pytest.mark.parametrize("lang", ["pl", "en"])
def test_the_box_of_the_blank_sheet(lang, tmp_path):
    ticks = "last_trick_bonus.1", "nine_exchange.0", "meld_needs_trick.0", "game_to.1"
    written = {"false_call_penalty": "3", "other": "BEZ ZAMYKANIA" if lang == "pl" else "NO CLOSING"}
    sheet = read(photographed(filled(own_form(lang), Script(SCRIPT.rows, ticks=ticks, written=written))), tmp_path)
    assert {rule: getattr(sheet.house_rules, rule) for rule in (*RULES, "closing")} == RULES | {"closing": False}
    assert set(sheet.rule_sources.values()) == {"box"}


@pytest.mark.parametrize(
    ("style", "place"),
    [
        ("boxes", "right"),
        ("boxes_after", "below"),
        ("rings", "above"),
        ("underlines", "below"),
        ("strikes", "below"),
        ("lines", "left"),
        ("checklist", "below"),
        ("by_hand", "below"),
    ],
)
def test_rules_are_read_however_they_are_marked_and_wherever_they_stand(style, place):
    found = box_of(example(1, Plan(style, place, RULES)))
    assert (found.marked, found.unread) == (RULES, ())


def test_a_rule_is_right_or_asked_about_and_most_are_right():
    read = marked = 0
    for seed in range(6):
        made = example(seed)
        found = box_of(made)
        for rule in set(wording.PRINTED_RULES) - set(found.unread):
            assert found.marked.get(rule) == made.rules.get(rule), (seed, rule)
        read, marked = read + len(found.marked), marked + len(made.rules)
    assert read > marked / 2


@pytest.mark.parametrize("style", ["rings", "lines", "checklist", "by_hand"])
def test_an_empty_box_takes_nothing_from_the_cheat_sheet_beside_it(style):
    found = box_of(example(2, Plan(style, "above", {})))
    assert (found.marked, found.unread) == ({}, ())


def test_the_quad_shows_the_box():
    made = example(1, Plan("rings", "below", RULES))
    quad = np.array(box_of(made).quad, np.int32)
    covered = cv2.fillConvexPoly(made.view.gray.copy(), quad, int(np.median(made.view.gray[tuple(quad[0, ::-1])])))
    assert cv2.contourArea(quad) < 0.3 * covered.size
    assert box_of(replace(made, view=mapped(covered))).marked == {}


@pytest.mark.parametrize("share", [0.05, 0.3, 0.6])
def test_rules_that_the_photo_cuts_off_are_unread(share):
    made = example(1, Plan("boxes", "below", RULES))
    ys = np.array(box_of(made).quad)[:, 1]
    found = box_of(replace(made, view=mapped(made.view.gray[: round(ys.min() + share * np.ptp(ys))])))
    assert found.unread
    assert found.marked == {rule: value for rule, value in RULES.items() if rule not in found.unread}


@pytest.mark.parametrize("style", ["boxes", "lines"])
@pytest.mark.parametrize("x", [137, 152])
def test_a_pencil_that_lies_on_the_box_makes_no_rule_wrong(style, x):
    made = example(1, Plan(style, "below", RULES))
    ends = made.table.warp.to_photo([[x, made.table.bottom + 12], [x + 2, made.table.bottom + 70]]).astype(int).tolist()
    found = box_of(replace(made, view=mapped(cv2.line(made.view.gray.copy(), *ends, 70, 60))))
    assert found.marked == {rule: value for rule, value in RULES.items() if rule not in found.unread}
    assert found.quad and (found.marked or style == "boxes")  # there the pencil lies on the ticks themselves


def test_a_photo_that_shows_nothing_around_the_table_leaves_all_unread():
    made = example(1, Plan("boxes", "below", RULES))
    found = read_margins(shipped(), mapped(made.view.gray[:30, :30]), made.table, ())
    assert (found.rules, found.unread_rules, found.day.text) == ({}, wording.PRINTED_RULES, None)


@pytest.mark.parametrize(
    ("rule", "label", "value"),
    [
        ("last_trick_bonus", "10 oczek premii za ostatnia lewe", True),
        ("last_trick_bonus", "premia za ostatnia lewe (gdy nikt nie zamknal)", True),
        ("last_trick_bonus", "gramy bez premii", False),
        ("nine_exchange", "nie wolno wymieniac dziewiatki", False),
        ("nine_exchange", "the nine may be exchanged", True),
        ("nine_exchange", "exchange of the trump nie:", True),
        ("meld_needs_trick", "meldunek wazny takze bez lewy", False),
        ("meld_needs_trick", "meldunek bez lewy sie nie liczy", True),
        ("meld_needs_trick", "meldunek liczy sie, gdy masz lewe", True),
        ("meld_needs_trick", "meldunek liczy sie", None),
        ("game_to", "gramy do 11 zamiast 7", 11),
        ("closing", "ber zamykania", False),
        ("closing", "wolno zamykac talie", True),
        ("closing", "inne: 6e2 zamykania talii", False),
        ("closing", "mie zamykamy", False),
        ("closing", "zamykanie zabronione", False),
        ("closing", "zamykanie talii jest zakazane", False),
        ("closing", "zamykanie niedozwolone", False),
        ("closing", "closing is forbidden", False),
        ("closing", "zamykanie nie jest zabronione", True),
        ("closing", "zamykanie dozwolone / zabronione", True),
        ("closing", "mozliwosc zamykania talii", True),
        ("closing", "prawo do zamykania", True),
        ("closing", "brak mozliwosci zamykania", False),
        ("closing", "wolno zamykac bez ograniczen", True),
        ("nine_exchange", "wymiana dziewiatki zabroniona", False),
    ],
)
def test_what_a_line_of_a_checklist_asserts(rule, label, value):
    assert wording.stated(rule, label) == value


def blind_to(rule, monkeypatch):
    """The first reader misses the label and the choices of one rule."""
    first = Area._read

    def blind(*arguments):
        text = first(*arguments)
        return text.between(0, 0) if wording.implied_by(text.string) == rule else text

    monkeypatch.setattr(Area, "_read", blind)
    return example(1, Plan("boxes", "below", RULES))


def test_a_rule_whose_label_is_not_read_is_unread_and_disturbs_no_other(monkeypatch):
    found = box_of(blind_to("game_to", monkeypatch))
    assert (found.marked | {"game_to": 11}, found.unread) == (RULES, ("game_to",))


def test_tesseract_reads_what_the_first_reader_leaves(monkeypatch, with_tesseract):
    made = blind_to("meld_needs_trick", monkeypatch)
    assert box_of(made, replace(shipped(), second_reader=None)).unread == ("meld_needs_trick",)
    assert box_of(made).marked == RULES


def test_tesseract_has_no_say_in_a_rule_that_a_verdict_depends_on(monkeypatch, with_tesseract):
    assert box_of(blind_to("game_to", monkeypatch)).unread == ("game_to",)


def test_tesseract_is_not_started_for_a_box_that_is_read():
    recognisers = replace(shipped(), second_reader=lambda _: pytest.fail("it was started"))
    assert box_of(example(1, Plan("boxes", "below", RULES)), recognisers).marked == RULES


def fake_tesseract(script, tmp_path, monkeypatch):
    (program := tmp_path / "tesseract").write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("SHEETREADER_TESSERACT", str(program))
    monkeypatch.setattr(tesseract, "TIMEOUT", 1)
    return tesseract.words(np.full((40, 40), 255, np.uint8))


@pytest.mark.skipif(sys.platform == "win32", reason="the fake programs are shell scripts")
@pytest.mark.parametrize(
    "script",
    [
        "exit 1",
        "exit 0",
        r"printf '\377' >&2; exit 1",
        r"""printf 'head\n\377' > "$2.tsv" """,
        r"""printf 'head\nno table' > "$2.tsv" """,
        "kill -9 $$",
        "exec sleep 20",
    ],
    ids=["fails", "writes nothing", "bad bytes in its error", "bad bytes", "no table", "killed", "hangs"],
)
def test_a_broken_tesseract_gives_no_words(script, tmp_path, monkeypatch):
    assert fake_tesseract(script, tmp_path, monkeypatch) is None


@pytest.mark.skipif(sys.platform == "win32", reason="the fake program is a shell script")
def test_tesseract_without_polish_reads_with_english(tmp_path, monkeypatch):
    script = (
        r"""[ "$4" = eng ] || { printf '\377' >&2; exit 1; }; printf 'head\n5\t1\t2\t3\t4\t90\ttak\n' > "$2.tsv" """
    )
    assert fake_tesseract(script, tmp_path, monkeypatch) == [tesseract.Word("tak", (1, 2, 4, 6))]


@pytest.mark.parametrize("on_lines", [False, True], ids=["in cells", "on lines"])
def test_names_are_read(on_lines):
    assert [name.text for name in names_of(("ZOSIA", "ASIA"), names_on_lines=on_lines)] == ["Zosia", "Asia"]


def test_a_label_without_a_name_is_nobody():
    nobody, somebody = names_of(("", "TOMEK"), names_on_lines=True)
    assert (nobody.text, nobody.spelling, somebody.text) == (None, None, "Tomek")


def test_an_unlisted_name_is_a_spelling_until_it_is_on_the_roster():
    written = "KOWALSKI", "NOWAK"
    assert [(name.text, name.spelling) for name in names_of(written)] == [(None, "Kowalski"), (None, "Nowak")]
    assert [name.text for name in names_of(written, ["Nowak", "Kowalski", "Nowacki"])] == ["Kowalski", "Nowak"]


@pytest.mark.parametrize("known", [(), ("Marek",)])
def test_an_initial_is_not_dropped(known):
    found = names_of(("MAREK K", "MAREK W"), known)
    assert [(name.text, name.spelling) for name in found] == [(None, "Marek K"), (None, "Marek W")]


def test_a_first_name_that_two_on_the_roster_share_is_asked_about():
    left, right = names_of(("MAREK", "MAREK W"), ["Marek K", "Marek W"])
    assert (left.text, left.spelling, right.text) == (None, "Marek", "Marek W")


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%d,%m,%y", "%Y-%m-%d"])
def test_the_day(spelling):
    day = datetime.date(LAST_YEAR, 3, 24)
    found = day_of(day.strftime(spelling))
    assert (found.text or found.guesses[0]) == day.isoformat() and found.quad


def test_a_day_without_a_year_takes_the_photos():
    assert day_of("24/03", taken=datetime.date(2019, 4, 1)).guesses[0] == "2019-03-24"


def test_a_plain_day_is_sure():
    assert day_of(f"24/03/{LAST_YEAR}").text == f"{LAST_YEAR}-03-24"


@pytest.mark.parametrize("written", [f"30/02/{LAST_YEAR}", f"24/13/{LAST_YEAR}", "24/03/2098", "24/03"])
def test_an_impossible_far_or_partial_day_is_never_sure(written):
    assert day_of(written).text is None


@pytest.mark.parametrize("written", ["", "SOBOTA"])
def test_no_day_is_made_up(written):
    found = day_of(written)
    assert (found.text, found.guesses) == (None, ())
