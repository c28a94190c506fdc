"""The house rules and the names."""

import re
from dataclasses import replace

import pytest

from sheetreader.recognition import tesseract
from tests.forms import form
from tests.helpers import SCRIPT, read
from training.pages import Script, filled, own_form, photographed


@pytest.mark.parametrize("lang", ["pl", "en"])
def test_the_box_of_house_rules(lang, tmp_path, with_tesseract):
    ticks = "last_trick_bonus.1", "nine_exchange.0", "meld_needs_trick.0", "game_to.1"
    written = {"false_call_penalty": "3", "other": "BEZ ZAMYKANIA" if lang == "pl" else "NO CLOSING"}
    sheet = read(photographed(filled(own_form(lang), Script(SCRIPT.rows, ticks=ticks, written=written))), tmp_path)
    rules = sheet.house_rules
    assert (rules.game_to, rules.false_call_penalty) == (11, 3)
    assert (rules.last_trick_bonus, rules.nine_exchange, rules.meld_needs_trick, rules.closing) == (
        False,
        True,
        False,
        False,
    )
    assert set(sheet.rule_sources.values()) == {"box"}


def test_a_mark_behind_an_unread_label_is_not_given_to_the_rule_beside_it(tmp_path, with_tesseract, monkeypatch):
    words, unread = tesseract.words, re.compile("kara|parti|gram|do|pomy|błęd|inne", re.IGNORECASE)
    monkeypatch.setattr(tesseract, "words", lambda image: [w for w in words(image) if not unread.search(w.text)])
    script = Script(SCRIPT.rows, ticks=("game_to.1",), written={"false_call_penalty": "3"})
    sheet = read(photographed(filled(own_form(), script)), tmp_path)
    assert set(sheet.rule_sources.values()) == {"default"}


@pytest.mark.parametrize("box_top", [252, 36], ids=["below", "above"])
def test_house_rules_that_are_written_out(box_top, tmp_path, with_tesseract):
    script = Script(SCRIPT.rows, written={"last_trick_bonus": "NIE", "nine_exchange": "TAK", "game_to": "11"})
    rules = read(photographed(filled(form(box_top=box_top), script)), tmp_path).house_rules
    assert (rules.last_trick_bonus, rules.nine_exchange, rules.game_to) == (False, True, 11)


def test_an_unlisted_name_is_null_until_it_is_offered(tmp_path):
    photo = photographed(filled(own_form(), replace(SCRIPT, names=("HUMBAK", "MICHAŁ"))))
    assert read(photo, tmp_path).players == (None, "Michał")
    assert read(photo, tmp_path, known=["Humbak"]).players == ("Humbak", "Michał")
