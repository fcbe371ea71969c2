import contextlib
import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.dsl import (
    OPERATORS,
    Call,
    ExecutionError,
    Number,
    ProgramError,
    constant,
    equivalent,
    execute,
    parse,
    steps_from_tokens,
    to_text,
    to_tokens,
)

RATIONAL = [name for name, operator in OPERATORS.items() if operator.rational]


def programs(numbers, names):
    def calls(inner):
        return st.sampled_from(names).flatmap(
            lambda name: st.tuples(*[inner] * OPERATORS[name].arity).map(lambda arguments: Call(name, arguments))
        )

    return st.recursive(numbers.map(Number), calls, max_leaves=8)


any_program = programs(st.floats(allow_nan=False, allow_infinity=False), list(OPERATORS))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("376", 376),
        ("1,200.5", 1200.5),
        ("5%", 0.05),
        ("const_m1", -1),
        ("subtract(376, 363), divide(#0, 26)", 0.5),
        ("divide(subtract(376,363), 26)", 0.5),
        (" Multiply ( −.5 , const_100 ) ", -50),
        ("exp(2, 10)", 1024),
        ("abs(-7), max(#0, 3, 5), min(#1, 9)", 7),
        ("add(1, 2), add(3, 4)", 7),
    ],
)
def test_programs_give_their_value(text, value):
    assert execute(parse(text)) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("ln(exp(2.718281828459045, 3))", 3),
        ("irr(-100, 10, 110)", 0.1),
        ("irr(-100, 0, 81)", -0.1),
        ("irr(-100, 50, 50)", 0),
        ("annuity_rate(10, 60, 1000, 1000)", 0.06),
        ("annuity_rate(360, 1073.6432460242797, 200000, 0)", 0.05 / 12),
        ("annuity_rate(2, 0, 100, 81)", -0.1),
        ("normal(quantile(95%))", 0.95),
        ("quantile(0.975)", 1.959964),
    ],
)
def test_financial_functions_give_their_value(text, value):
    assert execute(parse(text)) == pytest.approx(value)


@given(st.floats(-0.5, 3), st.lists(st.floats(1, 1e6), min_size=1, max_size=30))
def test_the_irr_is_the_rate_at_which_the_flows_were_priced(rate, flows):
    price = sum(flow / (1 + rate) ** year for year, flow in enumerate(flows, 1))
    assert execute(Call("irr", tuple(map(Number, (-price, *flows))))) == pytest.approx(rate, abs=1e-7)


def test_a_comparison_is_yes_or_no():
    assert execute(parse("greater(2, 1)")) is True
    assert execute(parse("greater(1, 1)")) is False


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("divide(5, 0)", "division by zero"),
        ("exp(0, -1)", "division by zero"),
        ("exp(9, exp(9, 9))", "too large"),
        ("multiply(1e300, 1e300)", "too large"),
        ("exp(-8, 0.5)", "root of a negative"),
        ("greater(2, 1), add(#0, 1)", "yes/no"),
        ("ln(0)", "above zero"),
        ("quantile(1.5)", "between 0 and 100%"),
        ("irr(100, 50)", "no single result"),
        ("irr(-100, 230, -132)", "no single result"),
        ("irr(-1e-300, 1e300)", "no rate"),
        ("annuity_rate(1e300, -5, 100, 0)", "no rate|too large"),
    ],
)
def test_a_program_without_a_result_is_explained(text, reason):
    with pytest.raises(ExecutionError, match=reason):
        execute(parse(text))


def test_a_power_of_integers_cannot_hang():
    with pytest.raises(ExecutionError, match="too large"):
        execute(Call("exp", (Number(9), Number(9**20))))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "ends too early"),
        ("add(1, 2", "ends too early"),
        ("add(1 2)", "Expected a comma"),
        ("add(1,200, 3)", "thousands separators"),
        ("sum(1, 2)", "no operator"),
        ("add(#0, 1)", "not an earlier step"),
        ("add(nan, 1)", "not a number"),
        ("1e999", "too large"),
        ("1, 2", "bare number"),
        ("abs(" * 500 + "1" + ")" * 500, "nests more than"),
        ("add(1, 1)" + "".join(f", add(#{n}, #{n})" for n in range(50)), "parts"),
        ("1" * 20_000, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_program_is_refused_with_the_cause(text, reason):
    with pytest.raises(ProgramError, match=reason):
        parse(text)


def test_a_repeated_subtree_is_one_step():
    assert to_text(parse("divide(add(1, 2), add(add(1, 2), 3))")) == "add(1, 2), add(#0, 3), divide(#0, #1)"


def test_tokens_follow_the_submission_format():
    assert to_tokens(parse("subtract(376, 5%)")) == ["subtract(", "376", "5%", ")", "EOF"]
    assert to_tokens(constant(-1)) == ["const_m1", "EOF"]
    assert execute(steps_from_tokens(["1,376", "EOF"])[-1]) == 1376


def test_numbers_are_never_written_with_an_exponent():
    assert to_text(Call("add", (Number(1e22), Number(1e-7)))) == "add(10000000000000000000000, 0.0000001)"
    assert to_text(parse("1.5e3")) == "1500"


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("add(1, 2)", "add(2, 1)", True),
        ("subtract(5, 3), divide(#0, 7)", "divide(5, 7), divide(3, 7), subtract(#0, #1)", True),
        ("greater(add(1, 2), 3)", "greater(add(2, 1), 3)", True),
        ("max(1, 2)", "max(2, 1)", True),
        ("5.3%", "0.053", True),
        ("divide(1, subtract(2, 2))", "divide(3, subtract(2, 2))", False),
        ("subtract(5, 3)", "subtract(3, 5)", False),
        ("add(2, 2)", "multiply(2, 2)", False),
        ("irr(-5, 2, 4)", "irr(-5, 4, 2)", False),
        ("exp(2, 4)", "exp(4, 2)", False),
        ("const_100", "100", False),
    ],
)
def test_equivalence_is_of_formulas_not_of_values(a, b, same):
    assert equivalent(parse(a), parse(b)) is same


@given(any_program)
def test_printing_then_parsing_keeps_the_program(program):
    assert to_text(parse(to_text(program))) == to_text(program)
    assert steps_from_tokens(to_tokens(program))[-1] == parse(to_text(program))
    assert equivalent(parse(to_text(program)), program) or "divide" in to_text(program)


@given(any_program)
def test_a_result_is_finite_or_explained(program):
    with contextlib.suppress(ExecutionError):
        assert math.isfinite(execute(program))


@given(programs(st.integers(-9, 9).map(float), RATIONAL))
def test_results_agree_with_exact_arithmetic(program):
    def exact(node):
        if isinstance(node, Number):
            return Fraction(node.value)
        a, b = map(exact, node.arguments)
        return (
            a / b if node.operator == "divide" else {"add": a + b, "subtract": a - b, "multiply": a * b}[node.operator]
        )

    with contextlib.suppress(ZeroDivisionError):
        expected = float(exact(program))
        assert execute(program) == pytest.approx(expected, abs=1e-9)


@given(
    st.lists(st.sampled_from(["add(", "abs(", "(", ")", ",", " ", "#0", "#", "1", "-", ".", "%", "e", "const_", "٣"]))
)
def test_any_text_parses_or_is_refused_in_one_line(pieces):
    try:
        assert isinstance(parse("".join(pieces)), Number | Call)
    except ProgramError as error:
        assert "\n" not in str(error)
