"""Not every row is a deal, and a total is called wrong only when nothing that is still open explains it."""

import random

import pytest

from sheetreader import to_dict
from sheetreader.model.reading import Ink, Marks, Name
from sheetreader.model.sheet import ROW_KINDS, Settings
from sheetreader.output import messages
from sheetreader.rules.check import check
from tests.support.habits import CROSSED_OUT, HABITS, WORD, evening
from tests.support.helpers import kinds, sheet_of, told

WON = ["70||3|0||", "20|||70||2", "70||3|0||", "70||1|40||"]  # 7:2
NEXT = ["40|||70||1", "70||2|20||"]  # 2:1
HIDDEN = Ink((("", 1.0),), hidden=True)


def scores(sheet):
    return [game.pkt for game in sheet.games]


def asked(sheet):
    return [(finding.kind, finding.cell) for finding in sheet.findings if finding.severity == "doubt"]


@pytest.mark.parametrize(
    "habits", [*((habit,) for habit in HABITS), ("totals", "lines"), ("totals", "tallies", "pkt_only")], ids="+".join
)
def test_a_legible_evening_gives_its_games_and_its_slips(habits):
    for seed in range(8):
        truth = evening(seed, habits, slips=0.08)
        sheet = check(truth.reading, Settings())
        assert (scores(sheet), [deal.row for deal in sheet.deals]) == (truth.games, truth.deals), seed
        assert {row for _, row in kinds(sheet, "mistake")} == truth.slips, seed
        assert all(kind == "unsure_kind" for kind, _ in asked(sheet)), seed


def test_a_misread_evening_accuses_nobody_falsely_and_is_not_called_certain():
    for seed in range(40):
        truth = evening(seed, ("totals", "struck", "overflow", "lines"), noise=0.08, slips=0.06)
        sheet = check(truth.reading, Settings())
        assert {row for _, row in kinds(sheet, "mistake")} <= truth.slips, seed
        assert scores(sheet) == truth.games or not sheet.certain, seed


@pytest.mark.parametrize("total", ["||7|||2", "||7|||", [WORD, "", "7", "", "", "2"]])
def test_a_total_is_no_deal(total):
    sheet = sheet_of([*WON, total, *NEXT], ("9", "3"))
    assert (sheet.rows[4].kind, scores(sheet), sheet.verdict) == ("total", [(7, 2), (2, 1)], "ok")


def test_a_total_may_be_that_of_all_games_so_far():
    assert sheet_of([*WON, "||7|||2", *WON, "||14|||4"]).findings == ()


def test_a_wrong_total_is_one_mistake_though_razem_copies_it():
    sheet = sheet_of([*WON, "||7|||1", *NEXT], ("7, 2", "1, 1"))
    assert told(sheet) == ["Wiersz 5: jako wynik partii zapisano 7:1, a z kolumn pkt wychodzi 7:2."]
    assert kinds(sheet, "mistake") == [("total_wrong", 5)]


def test_an_unclear_row_is_one_question_that_its_answer_settles():
    rows = [*WON, [{"75": 0.4, "15": 0.3}, {"-": 0.6, "": 0.4}, {"1": 0.6, "-": 0.3}, {"35": 0.5}, "", ""], *NEXT]
    marks = {5: Marks(struck=0.5)}
    assert told(sheet_of(rows, marks=marks)) == ["Wiersz 5: czy ten wiersz jest przekreślony?"]
    assert sheet_of(rows, marks=marks, said={"5.kind": "ignore"}).findings == ()
    assert sheet_of(rows, marks=marks, said={"5.kind": "deal"}).total == (10, 3)


def test_razem_tells_whether_a_row_is_struck_out():
    rows, marks = [*WON, "70||1|40||", *NEXT], {5: Marks(struck=0.9)}
    assert [scores(sheet_of(rows, (left, "3"), marks))[1] for left in ("9", "10")] == [(2, 1), (3, 1)]


def test_a_row_whose_numbers_are_each_crossed_out_is_no_deal():
    sheet = sheet_of([*WON, [CROSSED_OUT, "", CROSSED_OUT, CROSSED_OUT, "", ""]])
    assert (scores(sheet), kinds(sheet, "note"), sheet.status) == ([(7, 2)], [("struck_row", 5)], "ok")


def test_a_deal_that_nobody_can_read_is_never_dropped_in_silence():
    sheet = sheet_of([*NEXT, [WORD, "", WORD, WORD, "", ""], *NEXT], ("6", "2"))
    assert (kinds(sheet, "mistake"), sheet.certain) == ([], False)
    assert ("unsure_kind", "3.kind") in asked(sheet)


@pytest.mark.parametrize(
    "rows",
    [
        ["14+6|20||21+13+4+3||1", "|||15+14||"],
        ["14+6|||21+13+4+3||", "|20||15+14||1"],
        ["14+6|20||21+13+4+3||", "|||15+14=70||1"],
    ],
)
def test_a_list_that_goes_on_is_one_deal_on_its_first_row(rows):
    sheet = sheet_of([*rows, *NEXT])
    deal = to_dict(sheet)["deals"][0]
    assert (deal["row"], deal["oczka"][1]["parts"], deal["meld"][0]["value"]) == (1, [21, 13, 4, 3, 15, 14], 20)
    assert ([deal.row for deal in sheet.deals], scores(sheet), sheet.findings) == ([1, 3, 4], [(2, 2)], ())


def test_a_doubt_in_a_continuation_belongs_to_the_deal_and_points_at_its_own_cell():
    sheet = sheet_of(["14+6|20||21+13+4+3||1", ["", "", "", {"15+14": 0.6, "15+11": 0.4}, "", ""]])
    assert [(finding.row, finding.cell) for finding in sheet.findings] == [(1, "2.oczka.2")]
    assert told(sheet) == ["Wiersz 2: czy liczba w nawiasie to 14, czy 11? 15 + [14] (oczka, Zosia)."]


@pytest.mark.parametrize("kind", ["deal", "total", "continued", "ignore", "players"])
@pytest.mark.parametrize("row", [1, 3, 5, 7])
def test_a_person_can_give_any_row_any_kind(row, kind):
    sheet = sheet_of([*WON, "||7|||2", NEXT[0], "|||||"], ("8", "3"), said={f"{row}.kind": kind})
    assert sheet.rows[row - 1].kind == ("deal" if (row, kind) == (1, "continued") else kind)
    assert [deal.row for deal in sheet.deals] == [number for game in sheet.games for number in game.rows]
    assert all(told(sheet) + told(sheet, "en"))


def test_a_drawn_line_ends_a_game_unless_a_person_says_otherwise():
    rows, marks = [*NEXT, *WON], {3: Marks(line_above=0.999)}
    sheet = sheet_of(rows, ("9", "3"), marks)
    assert ([(game.pkt, game.winner) for game in sheet.games], sheet.status) == ([((2, 1), None), ((7, 2), 0)], "ok")
    assert scores(sheet_of(rows, marks=marks, said={"3.new_game": "no"})) == [(8, 3), (1, 0)]


def test_an_unsure_line_is_asked_about_only_where_it_cuts_a_game_short():
    marks = {3: Marks(line_above=0.6), 5: Marks(line_above=0.6)}
    assert asked(sheet_of([*WON, *NEXT], marks=marks)) == [("unsure_new_game", "3.new_game")]
    assert asked(sheet_of([*WON, *NEXT], marks={5: marks[5]})) == []


def test_games_after_new_names_belong_to_those_players():
    rows, marks = [*NEXT, [WORD, "", "", WORD, "", ""], "70||1|20||"], {3: Marks(names=(Name("Tata"), Name("Kuba")))}
    assert told(sheet_of(rows, marks=marks))[0] == "Wiersz 3: czy od tego miejsca grają Tata i Kuba?"
    sheet = sheet_of(rows, marks=marks, said={"3.kind": "players", "3.name.2": "Kubuś"})
    assert [sheet.players_of(game) for game in sheet.games] == [("Dziadek", "Zosia"), ("Tata", "Kubuś")]
    assert "Tata ma 70 oczek i wygrywa. Kubuś ma 20 oczek." in told(sheet)[0]


def test_strokes_in_pkt_are_tallies_but_a_typed_eleven_is_eleven():
    rows = ["70||11|20||", "0|||70||111", "70||1|40||"]
    assert (sheet_of(rows).total, sheet_of(rows).findings) == ((3, 3), ())
    assert kinds(sheet_of(rows, said={"1.pkt.1": "11"}), "mistake") == [("pkt_wrong", 1)]


def test_a_row_that_cannot_be_seen_is_one_question_and_no_accusation():
    rows = [*WON[:2], [HIDDEN] * 6, WON[3]]
    sheet = sheet_of(rows, ("7", "2"))
    assert (asked(sheet), sheet.status, sheet.complete) == ([("row_hidden", "3.kind")], "review", False)
    assert len(asked(sheet_of(rows, ("7", "2"), said={"3.kind": "deal"}))) == 6


def test_someone_at_66_without_points_is_a_question_until_it_is_answered():
    sheet = sheet_of(["59|20|0|40||"])
    assert told(sheet) == [
        "Wiersz 1: Dziadek ma 59 + 20 z meldunku = 79 oczek, ale nie widzę punktów. "
        "Według zasad powinno być 1:0. Co jest w pkt?"
    ]
    assert (sheet.cells["1.pkt.1"].doubtful, sheet.certain) == (True, False)
    assert kinds(sheet_of(["59|20|0|40||"], said={"1.pkt.1": ""}), "note") == [("points_unwritten", 1)]


def test_ink_that_is_no_number_is_asked_about_with_the_points_that_the_row_gives():
    sheet = sheet_of([["70", "", WORD, "20", "", ""], *NEXT])
    assert told(sheet) == ["Wiersz 1: pkt, Dziadek. Nie umiem tego odczytać. Co tu jest?"]
    assert (sheet.total, sheet.certain) == ((4, 1), False)


def test_no_mistake_is_explained_by_a_number_that_is_in_question():
    sheet = sheet_of([["19", "", "", {"40": 0.6, "70": 0.4}, "", "1"]])
    assert told(sheet) == ["Wiersz 1: czy to 70, czy 40 (oczka, Zosia)?"]


def test_nothing_and_zero_are_never_offered_against_each_other():
    sheet = sheet_of([["70", "", "3", {"": 0.5, "0": 0.45, "6": 0.05}, "", {"": 0.5, "0": 0.5}], "70||1|40||"])
    assert all("0" not in cell.alternatives and "" not in cell.alternatives for cell in sheet.cells.values())
    assert asked(sheet) == []


@pytest.mark.parametrize("trouble", ["top_unseen", "bottom_unseen", "notes_unseen", "blurred"])
def test_accepting_a_bad_photo_earns_no_green_verdict(trouble):
    sheet = sheet_of(WON, (), said={f"seen.{trouble}": "yes"}, troubles=(trouble,))
    assert (sheet.questions, sheet.verdict, to_dict(sheet)["complete"]) == ((), "partial", False)
    assert messages.say(f"gap.{trouble}", "pl", rows="") in messages.verdict_lines(sheet, "pl")


def test_typing_in_the_rest_earns_it():
    said = {"razem.pkt.1": "7", "razem.pkt.2": "2"}
    assert sheet_of(WON, (), said=said, troubles=("bottom_unseen",)).verdict == "ok"


def test_a_note_for_many_rows_is_said_once():
    sheet = sheet_of(["||1|||", "|||||2", "||2|||", "70||1|40||", "||1|||"])
    assert told(sheet) == ["Wiersze 1-3, 5: nie ma oczek, więc punktów nie da się sprawdzić. I tak się liczą."]
    assert messages.verdict_lines(sheet, "en")[0] == "Rows checked: 4. They hold no mistakes."


def test_the_verdict_says_whether_the_result_is_certain():
    harmless = sheet_of([[{"71": 0.6, "77": 0.4}, "", "1", "40", "", ""]])
    decisive = sheet_of([["70", "", {"3": 0.6, "2": 0.4}, "0", "", ""]])
    assert [(s.certain, s.findings[0].decides) for s in (harmless, decisive)] == [(True, None), (False, "score")]
    assert messages.verdict_lines(harmless, "pl") == ["Wynik jest już pewny. Odpowiedzi na pytania go nie zmienią."]


def test_seven_is_never_assumed_against_a_box_that_was_not_read():
    more = {"box_unread": ("game_to",)}
    assert asked(sheet_of([*WON, *NEXT], **more)) == [("unsure_game_to", "rule.game_to")]
    assert asked(sheet_of(NEXT, **more)) == []


def test_a_crossed_out_cell_is_asked_about_unless_the_row_shows_that_it_is_empty():
    assert sheet_of([["70", "", "1", "40", "", CROSSED_OUT]]).findings == ()
    assert asked(sheet_of([["70", CROSSED_OUT, "1", "40", "", ""]])) == [("crossed_out", "1.meld.1")]
    assert [cell for _, cell in asked(sheet_of([["70", "", CROSSED_OUT, "40", "", ""]]))] == ["1.pkt.1"]


def test_a_date_under_the_last_game_begins_no_other_in_silence():
    sheet = sheet_of([*WON, "14, 12|||||"])
    assert (scores(sheet), asked(sheet)) == ([(7, 2)], [("unsure_kind", "5.kind")])


TEXTS = ["", "", "-", "0", "1", "2", "3", "7", "11", "20", "40", "70", "14+21+5+13", "20+10=31", "7, 3", "999"]


def any_ink(rng):
    if rng.random() < 0.25:
        return rng.choice([WORD, CROSSED_OUT, HIDDEN, Ink(((rng.choice(TEXTS), 1.0),), confirmed=True)])
    odds = rng.choice([(1.0,), (0.99, 0.01), (0.5, 0.3, 0.1), (1e-4, 1e-9)])
    return Ink(tuple(zip(rng.sample(TEXTS[1:], len(odds)), odds, strict=True)), open_end=rng.choice((0, 0, 1)))


@pytest.mark.parametrize("seed", range(30))
def test_any_ink_gives_a_consistent_sheet(seed):
    rng = random.Random(seed)
    count, filled = rng.choice((0, 1, 3, 8, 8, 40)), rng.random()
    rows = [[any_ink(rng) if rng.random() < filled else "" for _ in range(6)] for _ in range(count)]
    marks = {
        row: Marks(*rng.choices((0, 0, 0.6, 0.999), k=4), rng.choice([(), (Name("A"), Name())])) for row in (2, 3, 7)
    }
    said = {f"{rng.randint(1, 8)}.kind": rng.choice(ROW_KINDS) for _ in range(rng.randrange(5))}
    said |= {f"{rng.randint(1, 8)}.new_game": rng.choice(("yes", "no")), "start": rng.choice(("0 0", "4 2", "10 0"))}
    sheet = sheet_of(rows, rng.choice([(), (any_ink(rng), any_ink(rng))]), marks, said)
    assert [row.row for row in sheet.rows] == list(range(1, count + 1))
    for games in (sheet.games, sheet.games_by_rules):
        assert [row for game in games for row in game.rows] == [deal.row for deal in sheet.deals]
    in_doubt = {finding.row for finding in sheet.findings if finding.severity == "doubt"}
    assert {deal.row for deal in sheet.deals if any(cell.doubtful for cell in deal.cells)} <= in_doubt
    assert all(finding["message"] for lang in ("pl", "en") for finding in to_dict(sheet, lang)["findings"])
    assert all(messages.verdict_lines(sheet, "pl"))
