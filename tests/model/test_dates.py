import datetime
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetreader.errors import InputError
from sheetreader.model.dates import parse_date

TODAY = datetime.date(2026, 3, 20)
TYPED = {
    "2026-03-05": [
        "5.3.26",
        "05.03.2026",
        "5/3/26",
        "5.3",
        "5.03.",
        "5 3 2026",
        "2026.3.5",
        "20260305",
        "5\u20133\u201326",
    ],
    "2025-12-24": ["24.12", "24 XII", "December 24, 2025", "Dec. 24th", "24th of December 2025", "24-Dec-25"],
    "2026-03-14": ["14 III 2026 r.", "14.III.2026r", "sobota, 14 marca 2026 roku", "dn. 14-go marca", "14marca2026"],
    "2025-10-04": ["4 października 2025", "4 pazdziernika '25", "4 X 2025", " 4 Paź 2025 r.", "Sat 4 October 2025"],
    "2026-03-20": ["dziś", "Dzisiaj", "today", "20.03"],
    "2026-03-19": ["wczoraj", "Yesterday"],
    "2026-03-18": ["przedwczoraj"],
    "2025-03-21": ["21.03"],
    "2024-02-29": ["29.02", "29 lutego"],
    "1987-05-01": ["1.5.87", "1 maja 1987"],
}


@pytest.mark.parametrize(("text", "day"), [(text, day) for day, texts in TYPED.items() for text in texts])
def test_days_as_people_type_them(text, day):
    assert parse_date(text, TODAY).isoformat() == day


@pytest.mark.parametrize("text", ["24.12.0025", "24.12.2205", "1.1.1899", "9999-12-31", "5 marca 2062"])
def test_impossible_years_are_refused(text):
    with pytest.raises(InputError, match="from 1900 to 2027"):
        parse_date(text, TODAY)


@pytest.mark.parametrize(
    "text", ["", "2025", "30.02", "29.02.2025", "12/24/2025", "24.12.225", "3 marchewki 2025", "grudzień 2025", "5 ma"]
)
def test_other_text_is_no_day(text):
    with pytest.raises(InputError, match="do not understand"):
        parse_date(text, TODAY)


@given(
    st.dates(datetime.date(1930, 1, 1), TODAY),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%y", "%d-%m-%Y r.", "%A, %B %d, %Y", "%d %b %Y"]),
)
def test_every_day_comes_back(day, form):
    assert parse_date(day.strftime(form), TODAY) == day


@given(st.text("0123456789 .-/,rxivmaj٣²", max_size=12))
def test_a_date_is_understood_or_refused(text):
    with suppress(InputError):
        assert 1900 <= parse_date(text, TODAY).year <= 2027
