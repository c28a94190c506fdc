import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetreader.model.notation import parse
from sheetreader.model.sheet import HouseRules
from sheetreader.rules.game.deal import TRICK_VALUES, Written, judge
from tests.support.helpers import checked, kinds
from training import simulator

house_rules = st.builds(
    HouseRules,
    false_call_penalty=st.integers(1, 3),
    last_trick_bonus=st.booleans(),
    nine_exchange=st.booleans(),
    meld_needs_trick=st.booleans(),
    closing=st.booleans(),
)


def mistakes(cells, closed, rules):
    e = [parse(text) for text in cells]
    deal = Written((e[0], e[3]), (e[1], e[4]), (e[2].value or 0, e[5].value or 0), closed)
    return [finding.kind for finding in judge(deal, rules) if finding.severity == "mistake"]


def deals(seed, rules, count=25):
    rng = random.Random(seed)
    return [simulator.play(rng, rules) for _ in range(count)]


def test_the_simulator_reaches_every_ending_and_trick():
    played = deals(0, HouseRules(), 3000)
    assert {deal.ending for deal in played} == {"won", "tie", "failed_closing", "false_call"}
    assert {trick for deal in played for trick in deal.tricks[0]} == TRICK_VALUES


@given(st.integers(), house_rules, st.booleans(), st.booleans())
def test_no_legal_deal_is_a_mistake(seed, rules, lists, with_bonus):
    for deal in deals(seed, rules):
        assert mistakes(simulator.written(deal, lists, with_bonus), deal.closer is not None, rules) == [], deal


@given(st.integers(), house_rules)
def test_every_other_score_of_a_plain_win_is_a_mistake(seed, rules):
    for deal in deals(seed, rules):
        cells, winner = simulator.written(deal), int(deal.points[1] > 0)
        oczka, meld = (parse(text).value or 0 for text in cells[3 - 3 * winner : 5 - 3 * winner])
        if deal.ending == "won" and deal.closer is None and oczka > 0 and oczka + meld < 66:
            for points in {(a, b) for a in range(5) for b in range(5)} - {deal.points, (0, 0)}:
                cells[2], cells[5] = map(str, points)
                assert mistakes(cells, False, rules) == ["pkt_wrong"], (deal, points)


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("70||1|28||", "pkt_wrong"),
        ("70||2|33||", "pkt_wrong"),
        ("70||3|2||", "pkt_wrong"),
        ("70||1|0||", "pkt_wrong"),
        ("70|||40||1", "pkt_wrong"),
        ("70|||40||2", "pkt_wrong"),
        ("70||1|40||1", "pkt_wrong"),
        ("50||1|40||", "pkt_wrong"),
        ("70||1|28|||Z", "pkt_wrong"),
        ("50||1|40|||Z", "pkt_wrong"),
        ("||4|||", "pkt_wrong"),
        ("80||1|45||", "oczka_impossible"),
        ("80||1|51||", "oczka_impossible"),
        ("22+22+22=68||2|20||", "sum_wrong"),
        ("70|30|2|20||", "meld_impossible"),
        ("70|80|1|20|40|", "meld_impossible"),
        ("70|20+20|1|20|20+20|", "meld_impossible"),
    ],
)
def test_mistakes(row, kind):
    assert kinds(checked([row]), "mistake") == [(kind, 1)]


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ("70||2|0||", None),
        ("70||3|0|40|", None),
        ("70||1|0|40|", None),
        ("60||1|60||", None),
        ("60|||60||1", None),
        ("80||1|50||", None),
        ("70|||30|40|1", None),
        ("70||3|40|||Z", None),
        ("50|||40||3|Z", None),
        ("30|40|1|20|40|", None),
        ("50|||40||2", "false_call"),
        ("35+22+14||2|20||", "subtotal"),
        ("50|||40||", "no_points"),
        ("65|||65||", "tie"),
        ("||2|||", "unchecked"),
    ],
)
def test_legal_rows(row, note):
    assert [finding.kind for finding in checked([row]).findings] == [note] * bool(note)


def test_house_rules_change_what_is_legal():
    assert kinds(checked(["80||1|50||"], last_trick_bonus=False), "mistake") == [("oczka_impossible", 1)]
    assert checked(["50|||40||1"], false_call_penalty=1).status == "ok"


def test_an_extra_point_is_legal_only_after_a_tie():
    assert kinds(checked(["65|||65||", "70||2|40||", "70||2|40||"]), "mistake") == [("pkt_wrong", 3)]


SHEET = ["70||3|0||", "70||3|0||", "20|||70||2", "70||1|40||", "0|||70||3", "0|||70||3", "40|||70||1", "70||2|20||"]


def test_games():
    games = [(game.rows, game.pkt, game.winner) for game in checked(SHEET).games]
    assert games == [((1, 2, 3, 4), (7, 2), 0), ((5, 6, 7), (0, 7), 1), ((8,), (2, 0), None)]
    assert checked(SHEET, start=(4, 6)).games[0].rows == (1,)
    assert len(checked(SHEET, game_to=11).games) == 1


@pytest.mark.parametrize(
    "razem",
    [("7/0", "2/7"), ("7, 0, 2", "2, 7, 0"), ("7", "9"), ("9", "9"), ("0", "7"), ("2", "0"), ("", ""), ("9", "")],
)
def test_every_habit_of_razem_is_right(razem):
    assert checked(SHEET, razem).findings == ()


@pytest.mark.parametrize("razem", [("6", "9"), ("7/0", "2/6"), ("9", "7")])
def test_razem_must_follow_one_habit_for_both(razem):
    assert kinds(checked(SHEET, razem), "mistake") == [("razem_wrong", None)]


def test_a_slip_is_reported_once_with_the_result_by_the_rules():
    sheet = checked(["70||3|0||", "70||3|0||", "70||1|20||"], ("7", "0"))
    assert kinds(sheet, "mistake") == [("pkt_wrong", 3)]
    assert (sheet.games[0].pkt, sheet.games_by_rules[0].pkt) == ((7, 0), (8, 0))


def test_razem_shows_a_game_to_eleven():
    sheet = checked(["70||3|0||"] * 4 + ["0|||70||3"] * 4, ("12/0", "0/12"))
    assert (sheet.house_rules.game_to, sheet.rule_sources["game_to"], sheet.status) == (11, "table", "ok")


HABITS = {
    "running_pkt": ["70||2|20||", "70||3|40||", "20||3|70||2", "70||6|0||", "70||7|40||", "40|||70||1", "20|||70||3"],
    "running_lists": ["21, 42, 56, 70||2|14, 25||", "14, 25, 40|||13, 33, 54, 68||1", "22, 44, 66||2|7, 20||"],
    "melds_in_oczka": ["70|40|2|25|20|", "86|20|1|62|40|", "28|20||70||2"],
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_is_one_doubt_and_its_flag_settles_it(habit):
    sheet = checked(HABITS[habit])
    assert [(f.kind, f.details["habit"]) for f in sheet.findings] == [("habit", habit)]
    assert checked(HABITS[habit], **{habit: True}).findings == ()


def test_two_slips_are_no_running_total_under_which_nobody_wins():
    sheet = checked(["20|||70||2", "70|||25||2", "70||2|20||", "70|||30||2", "30|||70||2"])
    assert (sheet.total, kinds(sheet, "mistake")) == ((2, 8), [("pkt_wrong", 2), ("pkt_wrong", 4)])


def test_running_totals_count_as_the_points_won():
    assert checked(HABITS["running_pkt"]).total == (7, 5)


def test_an_unknown_habit_accuses_nobody():
    sheet = checked(["70|||20||2", "20||2|70||", "70|||40||1", "40||1|70||", "70|||0||3"])
    assert [(f.kind, f.severity) for f in sheet.findings] == [("unknown_habit", "doubt")]
