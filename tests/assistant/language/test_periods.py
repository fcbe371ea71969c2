import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.glossary import load_glossary
from assistant.language.names import Names
from assistant.language.question import read_question


def read(text, companies=()):
    return read_question(text, load_glossary(), 2023, Names(companies))


def named(text):
    return [(period.year, period.quarter, period.months) for period in read(text).periods.periods]


@pytest.mark.parametrize("written", ["2022", "FY22", "fy 2022", "fiscal year 2022", "'22", "22", "FY'22", "YE22"])
def test_a_year_is_read_however_it_is_written(written):
    assert named(f"wages in {written}?") == [(2022, None, None)]


@pytest.mark.parametrize(
    "written", ["Q2 2023", "2Q23", "q2 fy23", "FY23 Q2", "Q2'23", "the second quarter of fiscal 2023"]
)
def test_a_quarter_and_its_year_are_one_period(written):
    assert named(f"wages for {written}") == [(2023, 2, 3)]


def test_two_years_stay_two_and_a_range_differs_from_a_list():
    assert named("FY21 and FY23") == named("2021-23") == [(2021, None, None), (2023, None, None)]
    assert read("2021-23").periods.is_range
    assert not read("FY21 and FY23").periods.is_range


def test_a_date_keeps_the_length_that_leads_up_to_it():
    (period,) = read("six months ended July 1, 2023").periods.periods
    assert (period.months, period.month, period.day, period.year) == (6, 7, 1, 2023)


@pytest.mark.parametrize(
    "text",
    [
        "add 20% to it",
        "is it above $2020",
        "multiply by 21",
        "the quarter before",
        "you may round",
        "coupon on the 2030 notes",
        "over 22 million",
    ],
)
def test_amounts_and_ordinary_words_are_not_periods(text):
    assert named(text) == []


def test_the_year_of_the_filing_gives_way_to_the_year_asked_about():
    assert named("per the 2023 10-K, what were wages in 2021?") == [(2021, None, None)]


def test_digits_in_a_company_name_are_not_an_amount():
    question = read("7M wages plus $7m", [("7M", "7M")])
    assert question.companies[:2] == ("7M", "7M")
    assert len(question.numbers) <= 1


def test_stated_amounts_carry_their_scale_and_sign():
    assert [number.value for number in read("add $1.5bn, then 25 bps, then -4%").numbers] == [1.5e9, 0.0025, -0.04]


def test_the_wished_unit_and_rounding_are_read():
    presentation = read("Give it in USD millions, to two decimal places.").presentation
    assert (presentation.scale, presentation.decimals) == (1e6, 2)


PIECES = (
    "fy q h 1 2 4 9 13 31 99 0 2023 may june ended months year quarter first half - / ' , to ytd $ % m . x²".split()
)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12))
def test_whatever_is_typed_periods_lie_in_order_among_the_words(pieces):
    question = read(" ".join(pieces))
    positions = [at for period in question.periods.periods for at in period.positions]
    assert positions == sorted(set(positions))
    assert all(0 <= at < len(question.words) for at in positions)


def test_the_year_to_a_month_is_one_period():
    (period,) = read("wages, year to March 2022").periods.periods
    assert (period.months, period.month, period.year) == (12, 3, 2022)


def test_instructions_are_dropped_but_their_wishes_are_kept():
    question = read("What was EBITDA in 2022? Work it out from operating income, and give it in millions.")
    assert (set(question.terms) - {""}, question.presentation.scale) == ({"ebitda"}, 1e6)


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("wages in the last quarter of 2022", (2022, 4, 3)),
        ("wages in the last three months of 2022", (2022, 4, 3)),
        ("wages in the first three months of 2022", (2022, 1, 3)),
        ("wages in the back half of 2022", (2022, 4, 6)),
        ("wages over the 36 weeks", (None, None, 9)),
        ("wages for the first three quarters", (None, None, 9)),
        ("wages for the half", (None, None, 6)),
        ("wages this q", (None, None, 3)),
        ("the weakest quarter of 2022", (2022, None, None)),
        ("wages in twenty twenty two", (2022, None, None)),
        ("trailing twelve month wages to June 2023", (2023, None, 12)),
        ("wages for the first semester 2023", (2023, 2, 6)),
        ("wages in two thousand and nineteen", (2019, None, None)),
        ("the fourth quarter of twenty two", (2022, 4, 3)),
        ("I have the 2019 and 2023 annual reports. Wages in 2022?", (2022, None, None)),
    ],
)
def test_a_part_of_a_year_is_read_as_it_is_said(text, period):
    assert named(text) == [period]


@pytest.mark.parametrize(
    "text",
    [
        "sales of the Model 15",
        "put 24 times on it",
        "what does that come to over a whole year",
        "the coupon on the bond that comes due in 2028",
        "what falls due in the coming twelve months",
        "and last year?",
    ],
)
def test_labels_and_lengths_of_time_are_not_periods(text):
    assert named(text) == []


def test_one_quarter_over_several_years_is_not_quarter_by_quarter():
    assert not read("second quarter wages over three years").periods.by_quarter
    assert read("wages by quarter over three years").periods.by_quarter
