import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.explain import evaluate
from assistant.problems.problem import read_problem
from assistant.problems.stated import find_numbers
from assistant.problems.sums import typed_sum


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$2.5M, then $1,200.50.", [(2.5e6, "USD"), (1200.5, "USD")]),
        ("USD 3 billion or 40k euros or £7", [(3e9, "USD"), (40e3, "EUR"), (7, "GBP")]),
        ("₹12,50,000 and 30 cents", [(1_250_000, "INR"), (0.3, "USD")]),
        ("6.5% or 25 bps or 2 percentage points", [(0.065, "ratio"), (0.0025, "ratio"), (0.02, "ratio")]),
        ("a 30-year loan, 18 months, five years", [(30, "years"), (18, "months"), (5, "years")]),
        ("8x EBITDA, paid semi-annually", [(8, "times"), (2, "frequency")]),
        ("flows of -500, $-20 and 3-4", [(-500, "number"), (-20, "USD"), (3, "number"), (4, "number")]),
        ("costs:\n-$40\n- $50", [(40, "USD"), (50, "USD")]),
        ("100,200,300 then 100, 200", [(100_200_300, "number"), (100, "number"), (200, "number")]),
        ("Tier 1 capital, CO2, Q3, FY2024, a 401(k), the 21st, a one-time fee", []),
        ("5 machines and 3 more", [(5, "number"), (3, "number")]),
    ],
)
def test_numbers_are_found_with_their_units(text, expected):
    assert [(number.value, number.unit) for number in find_numbers(text)] == expected


@given(st.lists(st.sampled_from([*"$€-.,% \n1٣x(ſ", "000", "1e9", "million", "half", "years", "monthly", "[SEP]"])))
def test_any_text_is_read_with_a_word_for_each_number(pieces):
    problem = read_problem("".join(pieces))
    assert all(math.isfinite(number.value) for number in problem.numbers)
    assert sorted(set(problem.places)) == list(problem.places)
    assert len(problem.places) == len(problem.numbers)
    assert all(0 <= place < len(problem.words) for place in problem.places)


@pytest.mark.parametrize(
    ("text", "value"),
    [("What is 1,200 × 1.05^2?", 1323), ("(80-20)/4 =", 15), ("$2k x (1 + 5%)", 2100), ("2**3 - -1", 9)],
)
def test_a_sum_in_symbols_is_worked_out_as_typed(text, value):
    assert evaluate(typed_sum(text)) == pytest.approx(value)


@pytest.mark.parametrize("text", ["200 + 10%", "2021-2023", "(1 + 2", "revenue / 2", "42"])
def test_what_is_no_plain_sum_is_left_alone(text):
    assert typed_sum(text) is None
