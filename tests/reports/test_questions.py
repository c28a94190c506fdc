"""What a person is asked, in which order, and that each answer settles its question."""

from dataclasses import replace

import pytest

from sheetreader import to_dict
from sheetreader.model.reading import Day, Marks, Name
from sheetreader.model.sheet import CHOICES
from sheetreader.reports import questions
from tests.support.habits import WORD, evening
from tests.support.helpers import put, reading


def stored(archive, seen):
    put(archive, seen)
    return archive.get(1)


def ask(archive):
    return questions.open_questions(archive.get(1), "pl")


def test_what_can_change_the_score_is_asked_first(archive):
    rows = [
        [{"71": 0.6, "77": 0.4}, "", "1", "40", "", ""],
        ["70", "", "1", {"31": 0.95, "37": 0.05}, "", ""],
        ["70", "", {"3": 0.6, "2": 0.4}, "0", "", ""],
    ]
    stored(archive, reading(rows, names=("Dziadek", None)))
    order = [(question.address, question.decisive) for question in ask(archive)]
    assert order == [("3.pkt.1", True), ("2.oczka.2", True), ("1.oczka.1", False), ("name.2", False)]


def test_in_a_list_only_the_number_that_differs_is_offered(archive):
    stored(archive, reading([[{"21+13+22+14": 0.6, "21+15+22+14": 0.4}, "", "1", "40", "", ""]]))
    (question,) = ask(archive)
    assert question.answers == (("21+13+22+14?", "13"), ("21+15+22+14?", "15"))


def test_a_number_that_a_list_may_lack_is_a_yes_or_no(archive):
    stored(archive, reading([[{"21+13+22+14": 0.6, "21+13+13+22+14": 0.4}, "", "1", "33", "", ""]]))
    (question,) = ask(archive)
    assert question.text.startswith("Wiersz 1: czy liczba w nawiasie jest na kartce? 21 + [13] + 13 + 22 + 14")
    assert question.answers == (("21+13+22+14?", "nie"), ("21+13+13+22+14?", "tak"))


def test_a_spelling_and_a_day_are_offered_and_are_no_doubts(archive):
    seen = replace(
        reading(["70||1|40||"]), names=(Name(spelling="Kowalski"), Name("Zosia")), day=Day(None, ("2026-03-14",))
    )
    assert stored(archive, seen).sheet.status == "ok"
    assert [(q.address, q.answers) for q in ask(archive)] == [
        ("name.1", (("Kowalski", "Kowalski"),)),
        ("date", (("2026-03-14", "14.03.2026"),)),
    ]


def test_a_sure_day_is_in_the_json(archive):
    sheet = stored(archive, replace(reading(["70||1|40||"]), day=Day("2026-03-14"))).sheet
    assert (to_dict(sheet)["date"], ask(archive)) == ("2026-03-14", [])


def test_one_name_on_both_sides_is_queried(archive):
    stored(archive, reading(["70||1|40||"], names=("Marek", "marek")))
    assert [question.address for question in ask(archive)] == ["name.2"]
    archive.correct([1], {"name.2": "Marek W"})
    assert ask(archive) == []


def test_new_players_are_confirmed_and_then_spelt(archive):
    seen = reading(["70||1|40||", [WORD, "", "", WORD, "", ""], "70||1|40||"])
    names = replace(seen.rows[1], marks=Marks(names=(Name("Tata"), Name(spelling="Nowak"))))
    stored(archive, replace(seen, rows=(seen.rows[0], names, seen.rows[2])))
    assert [(q.address, q.answers[0][0]) for q in ask(archive)] == [("2.kind", "players")]
    archive.correct([1], {"2.kind": "players"})
    assert [(q.address, q.answers[0][0]) for q in ask(archive)] == [("2.name.2", "Nowak")]


@pytest.mark.parametrize("choice", [0, -1])
@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_tapped_the_questions_come_to_an_end(archive, seed, choice):
    seen = evening(seed, ("totals", "remarks", "overflow", "lines"), noise=0.1, slips=0.1, length=12).reading
    stored(archive, replace(seen, box={}, box_unread=("game_to",), troubles=("notes_unseen",)))
    answered = []
    while open_ones := ask(archive):
        question = open_ones[0]
        assert question.address not in answered
        answered.append(question.address)
        archive.correct([1], {question.address: question.answers[choice][0] if question.answers else question.address})
    assert answered and archive.get(1).sheet.status != "review"


def test_every_address_has_a_label_a_value_and_answers_that_are_taken(archive):
    sheet = stored(archive, reading(["70||1|40||", "|||||"]))
    addresses = ["1.pkt.1", "razem.pkt.2", "2.trump", "1.closed", "2.new_game", "2.kind", "name.1", "date", "start"]
    for address in (*addresses, *(f"rule.{rule}" for rule in CHOICES)):
        assert questions.label(sheet.sheet, address, "pl") != address
        for text, _ in questions.answers(sheet, address, "pl"):
            archive.correct([1], {address: text})
            assert questions.current(archive.get(1), address) == text, address
