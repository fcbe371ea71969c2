from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.meaning.figures import parse_figure
from index.meaning.periods import Calendar, read_when
from index.meaning.scales import stated_scale


@pytest.mark.parametrize(
    ("printed", "number"),
    [
        ("$ 1,234.5", 1234.5),
        ("(22,245 )", -22245),
        ("$(5)", -5),
        ("(4.2%)", -4.2),
        ("(4.2) %", -4.2),
        ("–38", -38),
        ("—", 0),
        ("4,63,698.39", 463698.39),
        ("1'234'567", 1234567),
        ("4 246 294,40", 4246294.4),
        ("120 (a)", 120),
        ("52", 52),
    ],
)
def test_a_figure_is_read_with_its_sign(printed, number):
    assert parse_figure(printed).number == number


@pytest.mark.parametrize("text", ["", "n/a", "10-K", "1.2.3", "December 31, 2020", "3.1% - 4.2%", "9" * 400])
def test_other_text_is_no_figure(text):
    assert parse_figure(text) is None


@given(
    st.integers(0, 10**13), st.booleans(), st.sampled_from(["", "$", "€ "]), st.sampled_from([",.", ".,", " ,", "'."])
)
def test_any_amount_is_read_back_in_any_national_style(hundredths, negative, sign, style):
    digits = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", style))
    figure = parse_figure(f"{sign}({digits})" if negative else sign + digits, style[1] == ",")
    assert (figure.number, figure.decimals) == ((-hundredths if negative else hundredths) / 100, 2)


@pytest.mark.parametrize(
    ("note", "money", "shares", "currency"),
    [
        ("(In millions, except per share amounts)", 1e6, None, ""),
        ("(in thousands, except share and per share data)", 1e3, 1, ""),
        ("(In millions, except number of shares, which are reflected in thousands)", 1e6, 1e3, ""),
        ("Dollars and shares in millions", 1e6, 1e6, "$"),
        ("£’000", 1e3, None, "GBP"),
        ("CHF000", 1e3, None, "CHF"),
        ("€m", 1e6, None, "EUR"),
        ("(Rs. in Lakhs)", 1e5, None, "INR"),
        ("(Rs. In '00)", 1e2, None, "INR"),
        ("en milliers de dirhams", 1e3, None, "MAD"),
        ("We serve millions of customers and hold $5 million.", None, None, "$"),
    ],
)
def test_a_note_gives_scale_and_currency(note, money, shares, currency):
    assert stated_scale(note) == (money, shares, currency)


@pytest.mark.parametrize(
    ("header", "calendar", "name", "months"),
    [
        ("Three Months Ended July 29, 2023", Calendar(1, 31, known=True), "Q2 FY2024", 3),
        ("Three Months Ended July 29, 2023", Calendar(1, 31, lag=1, known=True), "Q2 FY2023", 3),
        ("36 Weeks Ended May 7, 2023", Calendar(8, 31, known=True), "9 months to Q3 FY2023", 9),
        ("Year ended January 1, 2022", Calendar(known=True), "FY2021", 12),
        ("31.12.2017", Calendar(3, 31, known=True), "Q3 FY2018", 0),
        ("4Q22", Calendar(), "Q4 FY2022", 3),
        ("Fiscal Year 2020 First Quarter", Calendar(), "Q1 FY2020", 3),
        ("2018-19", Calendar(), "FY2019", None),
        ("December 31, 20181", Calendar(), "FY2018", 0),
    ],
)
def test_a_header_is_named_in_the_fiscal_calendar(header, calendar, name, months):
    period = calendar.period(read_when(header, True))
    assert (period.name, period.months) == (name, months)


def test_a_range_of_years_is_no_period():
    assert Calendar().period(read_when("2024-2028", True)) is None


@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(["%B %d, %Y", "%d %b %Y", "%Y-%m-%d", "%d.%m.%Y"]))
def test_any_date_is_read_back(day, style):
    assert Calendar().period(read_when(day.strftime(style))).end == day
