import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetreader.errors import InputError
from sheetreader.form.rows.notes import note_of
from sheetreader.model.notation import Entry, parse
from sheetreader.recognition import ctc
from sheetreader.recognition.guesses import guesses, in_one_style
from sheetreader.recognition.hand import Hands
from sheetreader.recognition.networks import Output
from sheetreader.recognition.strip import NUMBER_ALPHABET, WORD_ALPHABET
from sheetreader.rules import corrections
from sheetreader.rules.check import check
from tests.support.helpers import reading

numbers = st.integers(0, 999)
junk = st.text() | st.text("0123456789+,=/ -.٣²")


@given(
    st.lists(numbers, min_size=1, max_size=12), st.sampled_from(["+", " + ", ",", ", ", " ", "/"]), st.none() | numbers
)
def test_lists_parse(parts, sign, stated):
    assert parse(sign.join(map(str, parts)) + ("" if stated is None else f"={stated}")) == Entry(tuple(parts), stated)


@pytest.mark.parametrize("text", ["=1+1", "1++2", "-3", "1234", "dwa", "1=2=3", "٣", "1+" * 100 + "1"])
def test_other_text_is_no_entry(text):
    assert parse(text) is None


addresses = st.from_regex(
    r"(1|2|razem|name|rule|seen)\.(oczka|meld|pkt|closed|trump|new_game|game_to|closing|blurred|1)(\.[0-3])?",
    fullmatch=True,
)


@given(
    addresses | st.sampled_from(["date", "start", "season"]) | junk,
    junk | st.sampled_from(["tak", "7", "1", "3 4", "♥"]),
)
def test_a_correction_is_refused_or_can_be_applied(address, text):
    try:
        address, text = corrections.normalised(address, text)
    except InputError:
        return
    assert corrections.normalised(address, text) == (address, text)
    sheet = check(
        corrections.corrected(reading(["70||1|40||"]), {address: text}), corrections.settings_of({address: text})
    )
    assert address not in sheet.cells or sheet.cells[address].text == text


@given(st.dictionaries(st.text(NUMBER_ALPHABET[1:] + "\n", max_size=12), st.floats(1e-6, 0.2), max_size=5))
def test_whatever_the_network_spells_becomes_guesses(texts):
    found = guesses(texts)
    assert all(parse(text) is not None for text, _ in found)
    assert 0 < sum(p for _, p in found) < 1.001


@pytest.mark.parametrize(
    ("spelt", "parts"),
    [
        ("14+21\n+5", (14, 21, 5)),
        ("14,21,\n5", (14, 21, 5)),
        ("14 21\n5", (14, 21, 5)),
        ("#58", (58,)),
        ("14+#+5", (14, 5)),
        ("3+4+#", (3, 4)),
        ("-", ()),
    ],
)
def test_lines_join_and_cross_outs_go(spelt, parts):
    (text, p), *_ = guesses({spelt: 1.0})
    assert (parse(text).parts, p) == (parts, pytest.approx(1))


def test_a_wide_gap_splits_a_number_only_where_the_sheet_lists_with_gaps():
    unsure = {"2 5": 0.8, "25": 0.2}
    assert guesses(in_one_style([unsure, *[{"58": 1.0}] * 20])[0])[0] == ("25", pytest.approx(1, abs=0.08))
    assert guesses(in_one_style([unsure, *[{"14 21": 1.0}] * 20])[0])[0] == ("2 5", pytest.approx(0.8))


def test_a_lone_scribble_is_never_surely_empty():
    assert guesses({"#": 1.0})[0][1] < 0.1


@pytest.mark.parametrize(
    ("text", "trump", "closed", "initial"),
    [
        ("♥ z m", "hearts", True, "m"),
        ("trefl\nz z", "clubs", True, "z"),
        ("ka", "diamonds", False, None),
        ("z", None, True, None),
        ("zosia", None, False, None),
        ("pik bez", "spades", False, None),
        ("m", None, False, None),
    ],
)
def test_notes(text, trump, closed, initial):
    note = note_of({text: 1.0}, (), False)
    assert (note.trump, note.closed > 0.5, next(iter(note.initials), None)) == (trump, closed, initial)


@given(st.text(WORD_ALPHABET[1:], max_size=12))
def test_any_note_gives_a_probability(text):
    assert 0 <= note_of({text: 0.7}, (), False).closed <= 1


def test_an_unclear_digit_follows_the_clear_ones_of_its_shape():
    def digit(odds, shape):
        frames = np.zeros((2, 1, len(NUMBER_ALPHABET)))
        frames[1, 0, 0] = 1
        frames[0, 0, [NUMBER_ALPHABET.index(char) for char in odds]] = list(odds.values())
        return Output(frames, 0, np.tile(shape, (2, 1, 1)))

    cells = [digit({"1": 0.4, "7": 0.6}, [1, 0.1]), digit({"1": 1}, [1, 0]), digit({"7": 1}, [0, 1])]
    assert Hands(dict(enumerate(cells)), [0, 0, 0]).frames(cells[0], 0)[0, 0, NUMBER_ALPHABET.index("1")] > 0.8
    assert Hands({0: cells[0]}, [0]).frames(cells[0], 0) == pytest.approx(cells[0].frames)


def test_ctc_agrees_with_summing_every_path():
    frames, totals = np.random.default_rng(0).dirichlet(np.ones(3), 5), {}
    for path in itertools.product(range(3), repeat=5):
        text = "".join("_ab"[c] for c, _ in itertools.groupby(path) if c)
        totals[text] = totals.get(text, 0) + frames[range(5), path].prod()
    assert dict.fromkeys(totals, 0) | ctc.search(frames, "_ab", 100) == pytest.approx(totals, abs=ctc.NEGLIGIBLE / 5)
    assert ctc.likelihoods(frames, [["_ab".index(c) for c in text] for text in totals]) == pytest.approx(
        list(totals.values())
    )
