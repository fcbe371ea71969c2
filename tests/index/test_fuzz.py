"""Whatever a page holds, the parsers of figures, scales and periods answer, and with something sensible."""

import math
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from index.meaning.assemble import assemble
from index.meaning.blocks import Cell, Grid, Row, Text
from index.meaning.figures import parse_figure
from index.meaning.periods import Calendar, read_when
from index.meaning.scales import stated_scale

FIGURE_PARTS = [*"0 1 7 12 000 345 , . ( ) - – — + $ € £ US$ Rs. % m bn bps x p nil (a) * ' ٣ ² ſ K İ".split(), " "]
DATE_PARTS = (
    "0 00 1 2 3 12 13 29 30 31 52 53 99 1950 2000 2023 2024 2099 2100 ٣ ²  - / . , ' q1 q4 4q h2 fy feb february june "
    "déc three six twelve first fourth half quarter month months weeks year ended ending as of at and to date ytd"
).split()


def jumbles(parts):
    pieces = st.tuples(st.sampled_from(parts) | st.text(max_size=2), st.sampled_from(["", " ", " "]))
    return st.lists(pieces.map("".join), max_size=9).map("".join)


figures = st.lists(st.sampled_from(FIGURE_PARTS), max_size=7).map("".join) | jumbles(FIGURE_PARTS)
headers = jumbles(DATE_PARTS)
calendars = st.builds(
    Calendar, st.integers(1, 12), st.integers(1, 31), st.integers(0, 1), st.booleans(), known=st.booleans()
)


@settings(max_examples=1000)
@given(figures, st.booleans())
def test_a_figure_is_finite_and_has_the_digits_and_sign_that_are_printed(text, decimal_comma):
    if (figure := parse_figure(text, decimal_comma)) and not figure.nil:
        assert math.isfinite(figure.number)
        printed = "".join(str(int(digit)) for digit in re.findall(r"\d", text))
        assert f"{abs(figure.number):.{figure.decimals}f}".replace(".", "").strip("0")[:12] in printed
        assert figure.number >= 0 or re.search(r"[-‐‑‒–—―−(]", text)


@settings(max_examples=1000)
@given(headers, st.booleans(), calendars)
def test_a_period_is_one_that_a_calendar_could_hold(text, first, calendar):
    if period := calendar.period(read_when(text, first)):
        assert 1950 <= period.year <= 2100 and abs(period.fiscal_year - period.year) <= 2
        assert period.quarter in (None, 1, 2, 3, 4) and 0 <= (period.months or 0) <= 18
        assert period.name and (period.end is None or period.end.year == period.year)


@given(jumbles("in millions thousands except per share shares dollars £ € '000 000 lakhs ( ) , and".split()))
def test_a_scale_is_a_power_of_ten(text):
    assert all(scale is None or math.log10(scale).is_integer() for scale in stated_scale(text)[:2])


@settings(max_examples=200)
@given(
    st.lists(headers, min_size=2, max_size=2),
    st.lists(st.tuples(headers, figures, figures), min_size=1, max_size=3),
    figures,
)
def test_any_table_and_sentence_become_facts_that_quote_what_is_printed(columns, rows, amount):
    grid = Grid(1, columns, [Row(label, [Cell(0, left), Cell(1, right)]) for label, left, right in rows])
    sentence = f"For the year ended {columns[0]}, sales were {amount} against {columns[1]}."
    for fact in assemble("id", "a.pdf", 1, [Text(1, sentence), grid]).facts:
        assert math.isfinite(fact.value)
        assert fact.printed in (sentence if fact.kind == "prose" else rows[fact.place[0]][1:])


def test_long_runs_of_signs_and_digits_are_no_figure_and_no_period():
    for piece in ("(", "- ", "1,", "1 ", "(a)", "q", "31/"):
        assert parse_figure(piece * 300 + "z") is None
        assert read_when(piece * 300 + "z").months is None
