"""The rules may help the ink, but never overrule it, and never blame a player for an unsure reading."""

from dataclasses import replace

import pytest

from sheetreader.model.reading import Ink, Note
from sheetreader.model.sheet import Settings
from sheetreader.output.messages import message
from sheetreader.rules.check import check
from tests.support.helpers import checked, kinds, reading


@pytest.mark.parametrize(("fitting", "status"), [(0.45, "review"), (0.8, "ok")])
def test_the_rules_choose_between_close_readings_and_settle_those_that_the_ink_favours(fitting, status):
    sheet = checked([["70", "", "1", {"31": 1 - fitting, "37": fitting}, "", ""]])
    assert (sheet.deals[0].oczka[1].value, sheet.status) == (37, status)


@pytest.mark.parametrize(("nine", "found"), [(0.008, "unsure_cell"), (0.0003, "pkt_wrong")])
def test_a_mistake_needs_sure_ink_however_odd_the_other_reading(nine, found):
    sheet = checked([["0", "", "", {"5+11+21+20+6": 1 - nine, "9+11+21+20+6": nine}, "", "3"]])
    assert [finding.kind for finding in sheet.findings if finding.severity != "note"] == [found]


def test_a_row_that_is_right_only_under_a_less_likely_reading_is_a_doubt():
    sheet = checked([["70", "", "1", {"31": 0.95, "37": 0.05}, "", ""]])
    cell = sheet.deals[0].oczka[1]
    assert (cell.value, cell.doubtful, sheet.status) == (31, True, "review")
    assert message(sheet, sheet.findings[0], "en") == "Row 1: is this 31 or 37 (oczka, Zosia)?"


@pytest.mark.parametrize("clear", [0.8, 0.9, 0.99, 0.999, 0.99999])
def test_a_mistake_is_never_silently_repaired(clear):
    assert checked([["70", "", {"1": clear, "2": 1 - clear}, "20", "", ""]]).status != "ok"


@pytest.mark.parametrize(
    ("row", "address", "value"),
    [
        (["70", "", {"4": 0.999995, "1": 0.000005}, "40", "", ""], "1.pkt.1", 4),
        (["70", {"30": 0.999995, "20": 0.000005}, "1", "40", "", ""], "1.meld.1", 30),
        ([{"35+22+14": 0.9999, "15+22+14": 0.0001}, "", "1", "40", "", ""], "1.oczka.1", 71),
    ],
)
def test_clear_ink_wins(row, address, value):
    cell = checked([row]).cells[address]
    assert (cell.value, cell.doubtful) == (value, False)


def test_nobody_is_accused_over_a_cell_that_the_reader_has_many_guesses_for():
    muddle = {"20": 0.4, "26": 0.25, "28": 0.2, "29": 0.15}
    assert kinds(checked([["70", "", "1", muddle, "", ""]]), "mistake") == []


def test_a_mistake_stands_if_every_reading_is_one():
    assert kinds(checked([[{"71": 0.5, "77": 0.5}, "", "1", "20", "", ""]]), "mistake") == [("pkt_wrong", 1)]


def test_an_illegible_cell_accuses_nobody():
    sheet = checked([["70", "", "1", {"": 0.02}, "", ""]])
    assert (sheet.status, sheet.cells["1.oczka.2"].doubtful) == ("review", True)


def test_an_unsure_z_is_a_doubt_and_no_grounds_for_a_mistake():
    sheet = checked([["70", "", "3", "40", "", "", Note(closed=0.1)]])
    assert [(f.kind, f.severity) for f in sheet.findings] == [("unsure_closing", "doubt")]


def test_razem_settles_a_pkt_that_its_row_cannot():
    rows = [["70", "", {"3": 0.7, "2": 0.3}, "0", "", ""], "70||1|40||"]
    assert checked(rows).status == "review"
    sheet = checked(rows, ("4", "0"))
    assert (sheet.total, sheet.status) == ((4, 0), "ok")


def test_an_unsure_razem_is_a_doubt():
    sheet = checked(["70||1|40||"], ({"7": 0.95, "1": 0.05}, ""))
    assert kinds(sheet, "doubt") == [("unsure_cell", None)]
    assert sheet.status == "review"


def test_a_hidden_cell_is_not_filled_in_and_suspends_its_row_and_razem():
    sheet = checked([["70", "", Ink((("", 1.0),), hidden=True), "20", "", ""]], ("1", "0"))
    assert (sheet.total, sheet.mistakes, sheet.questions[0].kind) == ((0, 0), (), "hidden")


def test_an_unread_house_rule_accuses_nobody():
    penalty_of_one = reading(["50|||40||1"])
    assert check(penalty_of_one, Settings()).status == "mistakes"
    unread = replace(penalty_of_one, box_unread=("false_call_penalty",))
    assert kinds(check(unread, Settings()), "doubt") == [("unsure_rule", 1)]


@pytest.mark.parametrize("times", [1, 2])
def test_a_reading_of_the_box_that_a_row_speaks_against_accuses_nobody(times):
    no_bonus = {"last_trick_bonus": False}
    seen = reading([*["46|20|2|17||"] * 3, *["91||1|39||"] * times], box=no_bonus)
    sheet = check(seen, Settings())
    assert sheet.mistakes == ()
    assert [question.cell for question in sheet.questions] == ["rule.last_trick_bonus"] * (times == 1)
    assert len(check(seen, Settings(no_bonus)).mistakes) == times


@pytest.mark.parametrize(
    ("deals", "razem", "said", "asks"),
    [(4, "12", {}, True), (4, "9, 3", {}, False), (4, "12", {"game_to": 7}, False), (2, "6", {}, False)],
)
def test_an_unread_game_length_is_asked_about_where_it_decides_a_game(deals, razem, said, asks):
    rows, box = ["70||3|0||"] * deals, {"last_trick_bonus": True}
    sheet = check(reading(rows, (razem, ""), box=box, box_unread=("game_to",)), Settings(said))
    assert ["7 or to 11" in message(sheet, finding, "en") for finding in sheet.findings] == [True] * asks


@pytest.mark.parametrize(
    ("oczka", "status"),
    [({"10+5+13+14=54": 0.5, "10+5+13+14+2=54": 0.45}, "review"), ({"10+5+13+14=54": 0.999}, "mistakes")],
)
def test_a_wrong_sum_needs_a_legible_list(oczka, status):
    assert checked([["70", "", "1", oczka, "", ""]]).status == status


def test_no_mistake_stands_beside_a_question_whose_answer_would_clear_it():
    sheet = checked([["52", "", "", {"5+13+11+15+20": 0.985, "9+13+11+15+20": 0.004}, "", "1"]])
    assert [(f.kind, f.details["texts"][1]) for f in sheet.findings] == [("unsure_cell", "9+13+11+15+20")]


def test_flags_outrank_the_box():
    sheet = check(reading([], box={"game_to": 11, "false_call_penalty": 3}), Settings({"game_to": 7}))
    assert (sheet.house_rules.game_to, sheet.house_rules.false_call_penalty) == (7, 3)
    assert [sheet.rule_sources[rule] for rule in ("game_to", "false_call_penalty", "closing")] == [
        "user",
        "box",
        "default",
    ]


@pytest.mark.parametrize(
    ("row", "initials", "closer", "inferred"),
    [
        ("70||2|20||", {"z": 0.9}, 1, False),
        ("70||2|20||", {"d": 0.9}, 0, False),
        ("70||2|20||", {}, 0, True),
        ("70||3|0||", {}, 0, True),
        ("70||2|40||", {}, 1, True),
        ("50||2|40||", {}, 1, True),
        ("||2|||", {}, None, False),
    ],
)
def test_the_closer(row, initials, closer, inferred):
    deal = checked([[*row.split("|"), Note(closed=1, initials=initials)]]).deals[0]
    assert (deal.closed_by, deal.closer_inferred) == (closer, inferred)


def test_digits_that_are_confused_elsewhere_in_this_hand_accuse_nobody():
    accused = [{"93": 0.999}, "", "", "38", "40", "2"]
    assert kinds(checked([accused, "70||2|22||"]), "mistake") == [("oczka_impossible", 1)]
    sheet = checked([accused, *[["70", "", "2", {"22": 0.8, "29": 0.2}, "", ""]] * 3])
    assert (sheet.status, sheet.cells["1.oczka.1"].alternatives) == ("review", ("23",))


@pytest.mark.parametrize(("stated", "status"), [(15, "review"), (18, "mistakes")])
def test_a_sum_that_is_off_by_an_odd_amount_needs_surer_ink(stated, status):
    assert checked([["70", "", "2", {f"10+6+3={stated}": 0.9996, "10+6+3=19": 0.0004}, "", ""]]).status == status


def test_a_losers_zero_that_this_hand_makes_look_like_a_one_is_shown_as_zero_and_doubted():
    rows = [["30", "", {"1": 1 - zero, "0": zero}, "75", "", "2"] for zero in (0.0024, 0.08, 0.02, 0.09)]
    sheet = checked(rows)
    assert [(deal.pkt[0].value, deal.pkt[0].doubtful) for deal in sheet.deals] == [(0, True)] * 4
    assert kinds(sheet, "mistake") == []
