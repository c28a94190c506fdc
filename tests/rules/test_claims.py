"""What is stated, what is asked, and what an answer settles."""

from dataclasses import replace

import pytest

from sheetreader import to_dict
from sheetreader.model.reading import Ink, Marks, Note
from sheetreader.model.sheet import Settings
from sheetreader.rules.check import check
from sheetreader.rules.inference import steps
from tests.support.habits import WORD, evening
from tests.support.helpers import kinds, reading, sheet_of, told

WON = ["70||3|0||", "20|||70||2", "70||3|0||", "70||1|40||"]  # 7:2
NEXT = ["40|||70||1", "70||2|20||"]  # 2:1
CELLS = [f"{role}.{player}" for player in (1, 2) for role in ("oczka", "meld", "pkt")]


def questions(sheet):
    return [(question.kind, question.cell) for question in sheet.questions]


def typed(rows, razem=()):
    said = {f"razem.pkt.{side}": text for side, text in enumerate(razem, 1)}
    for number, row in enumerate(rows, 1):
        said |= {f"{number}.{cell}": text for cell, text in zip(CELLS, row.split("|"), strict=True)}
    return said


@pytest.mark.parametrize("razem", [("2", "0"), ("4", "0"), ("9", "0"), ("9", ""), ("7", "4")])
@pytest.mark.parametrize("by_hand", [False, True])
def test_a_wrong_razem_is_stated_though_some_start_would_explain_it(razem, by_hand):
    rows = ["70||2|20||", "70||1|40||"]
    sheet = sheet_of(rows, razem, said=typed(rows, razem) if by_hand else {})
    assert (kinds(sheet, "mistake"), sheet.questions) == ([("razem_wrong", None)], ())


def test_the_start_is_offered_as_a_way_out_until_someone_gives_one():
    rows, razem = ["70||2|20||", "70||1|40||"], ("7", "4")
    assert told(sheet_of(rows, razem), "en") == [
        "Total: it says 7:4, but the pkt columns add up to 3:0. Unless the first game began on another sheet, at 4:4."
    ]
    assert sheet_of(rows, razem, said={"start": "4 4"}).verdict == "ok"
    assert to_dict(sheet_of(rows, razem, said={"start": "0 0"}))["findings"][0]["start"] is None


@pytest.mark.parametrize(
    ("rows", "razem"),
    [([*NEXT, "70||1|40||", *WON], ("7, 7", "3, 2")), ([*NEXT, "70||1|40||", "||7|||3", *WON], ("", ""))],
    ids=["later games fit only so", "the paper ends a game that nobody won"],
)
def test_the_start_is_asked_about_where_the_paper_points_to_it(rows, razem):
    sheet = sheet_of(rows, razem)
    assert (questions(sheet)[0], sheet.mistakes) == (("unsure_start", "start"), ())
    assert (sheet.questions[0].details["start"], sheet.start) == ((4, 2), (0, 0))
    assert sheet_of(rows, razem, said={"start": "4 2"}).verdict == "ok"
    assert len(sheet_of(rows, razem, said=typed(rows, razem) | {"start": "0 0"}, numbered=True).mistakes) == 1


def test_totals_that_one_more_deal_explains_are_a_question_about_a_fold():
    rows, razem = [*WON[:3], *WON], ("7, 7", "2, 2")
    assert questions(sheet_of(rows, razem)) == [("missing_row", "seen.missing_row")]
    assert ("missing_row", "seen.missing_row") not in questions(sheet_of(rows, razem, numbered=True))


def test_a_wrong_razem_waits_for_the_row_that_could_explain_it():
    rows = [["70", "", {"3": 0.995, "2": 0.005}, "0", "", ""], *NEXT]
    sheet = sheet_of(rows, ("4", "1"))
    assert (sheet.mistakes, questions(sheet)[0]) == ((), ("unsure_cell", "1.pkt.1"))
    assert sheet_of(rows, ("4", "1"), said={"1.pkt.1": "2"}).verdict == "ok"
    assert kinds(sheet_of(rows, ("4", "1"), said={"1.pkt.1": "3"}), "mistake") == [("razem_wrong", None)]


def test_points_that_the_reader_missed_are_asked_for_and_accuse_nobody():
    sheet = sheet_of([*NEXT, "70|||20||"], ("4", "1"))
    assert (sheet.mistakes, sheet.total, sheet.questions[0].cell) == ((), (2, 1), "3.pkt.1")


def test_of_a_rows_doubts_only_the_one_that_settles_it_is_decisive():
    sheet = sheet_of([[{"71": 0.5, "77": 0.5}, "", "1", {"31": 0.95, "37": 0.05}, "", ""]])
    assert [(doubt.cell, doubt.decides) for doubt in sheet.findings] == [("1.oczka.1", None), ("1.oczka.2", "finding")]


def test_a_doubt_that_decides_nothing_keeps_the_status_but_not_the_green_verdict():
    sheet = sheet_of([[{"71": 0.5, "77": 0.5}, "", "1", "40", "", ""]])
    assert (sheet.status, sheet.verdict, sheet.questions, len(sheet.minor_doubts)) == ("review", "ok", (), 1)


def test_totals_that_are_written_with_no_gap_are_neither_wrong_nor_asked_about():
    rows = [*WON, *WON]
    for left in ("77", {"77": 0.5, "7 7": 0.5}):
        sheet = sheet_of(rows, (left, "2 2"))
        assert (sheet.razem[0].parts, sheet.verdict, sheet.razem[0].alternatives) == ((7, 7), "ok", ())


def test_one_misread_cell_hides_no_running_totals():
    rows = ["27|40|2|21||", "26|40|3|29|20|", "49|||67||1", "12|||67||3", "29|||68||5", "40|||67||6", "56|||74||7"]
    rows += ["14|||72||2", ["33", "", "", "73", "", {"13": 0.5, "43": 0.3, "3": 0.1}], "35|40|2|15||"]
    sheet = sheet_of(rows)
    assert ([game.pkt for game in sheet.games], sheet.mistakes) == ([(3, 7), (2, 3)], ())
    assert questions(sheet) == [("unsure_cell", "9.pkt.2")]
    assert ("habit", None) in kinds(sheet, "doubt")


def test_an_answer_about_one_number_does_not_confirm_its_list():
    rows = [["39", "", "", {"7 12 5 15 21": 0.9, "7 12 15 15 21": 0.1}, "", "1"]]
    sheet = sheet_of(rows, said={"1.oczka.2": "7 12 5 15 21?"})
    assert (sheet.mistakes, questions(sheet)) == ((), [("unsure_cell", "1.oczka.2")])
    assert (sheet.questions[0].details["marked"], sheet.cells["1.oczka.2"].confirmed) == (None, False)
    assert sheet_of(rows, said={"1.oczka.2": "7 12 15 15 21?"}).findings == ()
    assert sheet_of(rows, said={"1.oczka.2": "7 7 12 5 15 21"}).findings == ()
    assert kinds(sheet_of(rows, said=typed(["39|||7 12 5 15 21||1"])), "mistake") == [("pkt_wrong", 1)]


def test_a_blurred_sheet_is_checked_once_its_rows_are_typed():
    rows, razem = ["70||1|20||", *NEXT], ("5", "1")
    blurred = sheet_of(rows, razem, troubles=("blurred",))
    assert (blurred.mistakes, blurred.complete) == ((), False)
    one_row = sheet_of(rows, razem, said=typed(rows[:1]), troubles=("blurred",))
    assert (kinds(one_row, "mistake"), one_row.complete) == ([("pkt_wrong", 1)], False)
    whole = sheet_of(rows, razem, said=typed(rows, razem), troubles=("blurred",))
    assert kinds(whole, "mistake") == [("pkt_wrong", 1), ("razem_wrong", None)]
    assert (whole.questions, whole.complete) == ((), True)


def test_notes_that_all_look_a_little_like_a_z_hide_no_mistake():
    rows = [[*row.split("|"), Note(closed=0.7)] for row in (*NEXT, "70||3|40||", *NEXT)]
    assert questions(sheet_of(rows)) == [("unsure_closing", "3.closed")]
    assert kinds(sheet_of(rows, said={"3.closed": "no"}), "mistake") == [("pkt_wrong", 3)]


def test_a_stroke_through_a_legible_and_legal_deal_is_asked_about():
    assert questions(sheet_of([*NEXT, *NEXT], marks={2: Marks(struck=0.999)})) == [("unsure_kind", "2.kind")]


def test_players_who_deny_a_way_of_their_own_are_told_their_mistakes():
    rows = ["70|||20||2", "20||2|70||", "70|||40||1", "40||1|70||", "70|||0||3"]
    assert sheet_of(rows, said={"seen.unknown_habit": "yes"}).verdict == "partial"
    assert len(sheet_of(rows, said={"seen.unknown_habit": "no"}).mistakes) == 5


def test_a_mistake_that_is_put_right_counts_and_leaves_the_paper_as_it_is():
    rows, razem = ["70||3|0||", "70||3|0||", "70|||40||1"], ("6", "1")
    sheet = sheet_of(rows, razem, said={"3.put_right": "yes"})
    assert ([(game.pkt, game.winner) for game in sheet.games], sheet.verdict) == ([((7, 0), 0)], "ok")
    assert (sheet.cells["3.pkt.2"].value, sheet.total, sheet.deals[2].put_right) == (1, (6, 1), True)
    assert [(note.kind, note.severity, note.put_right) for note in sheet.findings] == [("pkt_wrong", "note", True)]
    assert kinds(sheet_of(rows, razem, said={"3.put_right": "no"}), "mistake") == [("pkt_wrong", 3)]


def test_only_a_mistake_with_a_right_answer_can_be_put_right():
    said = {"1.put_right": "yes", "2.put_right": "yes", "razem.put_right": "yes"}
    sheet = sheet_of(["70|30|2|20||", "50||1|40||"], ("4", "0"), said=said)
    assert kinds(sheet, "mistake") == [("meld_impossible", 1), ("pkt_wrong", 2)]
    assert kinds(sheet, "note") == [("razem_wrong", None)]


def test_many_doubtful_rows_are_each_asked_about_at_a_cost_in_line_with_their_number(monkeypatch):
    taken, step = [], steps.Step
    monkeypatch.setattr(steps, "Step", lambda *fields: taken.append(1) or step(*fields))
    costs = []
    for count in (20, 60):
        taken.clear()
        sheet = sheet_of([["70", "", {"3": 0.6, "2": 0.4}, "0", "", ""]] * count, box={"game_to": 7})
        assert [question.row for question in sheet.questions] == list(range(1, count + 1))
        costs.append(len(taken) / count)
    assert costs[1] < 1.5 * costs[0]


def test_simulated_evenings_are_accused_of_their_own_slips_alone():
    planted = caught = 0
    for seed in range(30):
        truth = evening(seed, ("totals",) * (seed % 2), noise=0.05, slips=0.1, length=14)
        stated = {mistake.row for mistake in check(truth.reading, Settings()).mistakes}
        assert stated <= truth.slips, seed
        planted, caught = planted + len(truth.slips), caught + len(stated)
    assert caught >= 0.85 * planted > 0


def test_a_box_that_was_misread_yields_to_the_table():
    seen = replace(reading(["70||3|0||"] * 4 + ["0|||70||3"] * 4, ("12/0", "0/12")), box={"game_to": 7})
    sheet = check(seen, Settings())
    assert (sheet.house_rules.game_to, sheet.rule_sources["game_to"], sheet.mistakes) == (11, "table", ())


@pytest.mark.parametrize(
    ("row", "razem", "cell"),
    [(["70", "", "2", WORD, "", ""], ("", ""), "1.oczka.2"), ("70||2|20||", (WORD, "0"), "razem.pkt.1")],
)
def test_a_cell_that_nobody_can_read_is_a_question_though_the_rest_fits(row, razem, cell):
    assert questions(sheet_of([row], razem)) == [("illegible", cell)]


def test_a_typed_cell_is_never_asked_about_again():
    sheet = sheet_of(WON, ("7", "2"), said={"razem.pkt.1": "20+10=31"})
    assert "razem.pkt.1" not in [question.cell for question in sheet.questions]


def test_a_faint_subtotal_that_would_give_66_accuses_nobody():
    rows = [["52", "", "", {"5+13+11+15+20": 0.997, "9+13+11+15+20": 0.0022}, "", "1"]]
    assert sheet_of(rows, said={"rule.false_call_penalty": "2"}).mistakes == ()


def test_a_pencil_across_a_row_is_not_taken_for_a_stroke():
    covered = [*[Ink((("", 1.0),), hidden=True)] * 4, "20", "1"]
    sheet = sheet_of([*NEXT, covered], ("2", "2"), marks={3: Marks(struck=0.999)})
    assert (sheet.mistakes, sheet.total, questions(sheet)) == ((), (2, 2), [("row_hidden", "3.kind")])


def test_a_blurred_photo_is_asked_about_before_its_rows():
    sheet = sheet_of([*NEXT, *NEXT], marks={2: Marks(struck=0.9)}, troubles=("blurred",))
    assert questions(sheet)[0] == ("blurred", "seen.blurred") and ("unsure_kind", "2.kind") in questions(sheet)


def test_an_unclear_cell_excuses_only_what_another_number_in_it_could():
    whatever_the_winner_has = sheet_of([[{"70": 0.9}, "", "2", "44", "", ""], "70||1|40||"])
    assert (kinds(whatever_the_winner_has, "mistake"), questions(whatever_the_winner_has)) == ([("pkt_wrong", 1)], [])
    unless_the_loser_has_less = sheet_of([["70", "", "2", {"44": 0.9}, "", ""], "70||1|40||"])
    assert kinds(unless_the_loser_has_less, "mistake") == []
    assert questions(unless_the_loser_has_less) == [("unsure_cell", "1.oczka.2")]


def test_a_small_doubt_about_razem_does_not_hide_the_question_about_its_sum():
    rows = [["70", "", {"1": 0.9999, "2": 0.0001}, "20", "", ""], "70||2|20||"]
    sheet = sheet_of(rows, ({"4": 0.9, "6": 0.1}, "0"))
    assert ("unsure_razem", "razem.pkt.1") in questions(sheet)
