import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.dsl import OPERATORS, execute, parse, to_tokens
from assistant.explain import answer, describe, to_program
from assistant.expression import Earlier, Operand, Operation
from assistant.formatting import style_for
from assistant.turn import Point, Presentation
from assistant.units import UnitError, unit_of
from index.report import Period
from tests.assistant.made_up import (
    CAPEX,
    CHANGE,
    EPS,
    EUROS,
    MARGIN,
    OLD_MARGIN,
    OLD_SALES,
    SALES,
    SHARES,
    STAFF,
    const,
    fact,
    op,
)


def test_a_share_reads_as_in_the_contract():
    turn = answer("and as a % of sales?", op("divide", op("abs", CAPEX), SALES))
    assert turn.resolved == "Capital expenditure FY2018 as a share of Net sales FY2018"
    assert (turn.kind, turn.unit, turn.text) == ("number", "ratio", "4.8%")
    assert turn.value == pytest.approx(1577 / 32765)
    assert turn.program == "abs(-1577000000), divide(#0, 32765000000)"
    assert [step.text for step in turn.steps] == [
        "Step 1: Capital expenditure ÷ Net sales = $1,577m ÷ $32,765m = 4.81%"
    ]
    assert turn.sources == (CAPEX.source, SALES.source)


@pytest.mark.parametrize(
    ("expression", "unit", "text"),
    [
        (CAPEX, "USD", "-$1,577m"),
        (EPS, "USD/share", "$8.90"),
        (MARGIN, "ratio", "22.05%"),
        (SHARES, "shares", "602.0m shares"),
        (fact("Cash", "1,234,567", unit="CHF", scale=1e3), "CHF", "CHF 1,234,567k"),
        (fact("Backlog", "4.1", scale=1e9), "USD", "$4.1bn"),
        (fact("Dividend", "12.25", unit="USD/share", scale=0.01), "USD/share", "$0.1225"),
        (CHANGE, "USD", "$1,108m"),
        (op("divide", SALES, SHARES), "USD/share", "$54.43"),
        (op("divide", SALES, STAFF), "USD", "$350,367.85"),
        (op("multiply", EPS, SHARES), "USD", "$5.358bn"),
        (op("divide", SALES, EPS), "shares", "3.681bn shares"),
        (op("multiply", MARGIN, SALES), "USD", "$7,224.7m"),
        (op("multiply", MARGIN, STAFF), "number", "20,620.28"),
        (op("multiply", MARGIN, const(2)), "ratio", "44.1%"),
        (op("multiply", MARGIN, const(100)), "number", "22.05"),
        (op("subtract", MARGIN, OLD_MARGIN), "ratio", "1.3 percentage points"),
        (op("subtract", const(1), MARGIN), "ratio", "78.0%"),
        (op("divide", SALES, op("abs", CAPEX)), "ratio", "20.78x"),
        (op("divide", SALES, op("abs", CAPEX), unit="ratio"), "ratio", "2,077.7%"),
        (op("divide", op("subtract", SALES, CAPEX), op("abs", CAPEX)), "ratio", "2,177.7%"),
        (op("divide", SALES, OLD_SALES, unit="times"), "times", "1.04x"),
        (op("multiply", op("divide", CHANGE, SALES), const(365), unit="days"), "days", "12.3 days"),
        (op("divide", fact("Fees", "1"), SALES), "ratio", "0.0031%"),
        (op("divide", op("add", SALES, fact("Other", "2")), const(2)), "USD", "$16,383.5m"),
        (op("greater", SALES, OLD_SALES), "", "Yes"),
    ],
)
def test_units_are_carried_and_figures_written_to_suit(expression, unit, text):
    turn = answer("?", expression)
    assert (turn.unit, turn.text) == (unit, text)


@pytest.mark.parametrize(
    "expression",
    [
        op("add", SALES, SHARES),
        op("add", SALES, EUROS),
        op("divide", SALES, EUROS),
        op("greater", SALES, MARGIN),
        op("multiply", SALES, SALES),
        op("largest", SALES, EPS),
        op("exp", SALES, const(2)),
        op("divide", op("add", SALES, SHARES), SALES, unit="times"),
    ],
)
def test_nonsense_is_never_an_answer(expression):
    with pytest.raises(UnitError) as refusal:
        unit_of(expression)
    turn = answer("?", expression)
    assert (turn.kind, turn.value, turn.text) == ("not_found", None, str(refusal.value))


def test_a_failed_calculation_keeps_its_program_and_says_why():
    expression = op("divide", SALES, fact("Debt", "0"))
    turn = answer("?", expression)
    assert (turn.kind, turn.expression, turn.program) == ("not_found", expression, "divide(32765000000, 0)")
    assert "division by zero" in turn.text


@pytest.mark.parametrize(
    ("expression", "presentation", "text"),
    [
        (SALES, Presentation(1e9), "$32.765bn"),
        (SALES, Presentation(1e9, 1), "$32.8bn"),
        (SALES, Presentation(1), "$32,765,000,000"),
        (EPS, Presentation(1e6), "$8.90"),
        (op("subtract", MARGIN, OLD_MARGIN), Presentation(0.0001), "125 basis points"),
        (op("divide", CHANGE, OLD_SALES), Presentation(decimals=3), "3.500%"),
        (op("divide", SALES, OLD_SALES, unit="times"), Presentation(0.01), "103.5%"),
    ],
)
def test_presentation_changes_the_text_only(expression, presentation, text):
    turn, plain = answer("?", expression, presentation), answer("?", expression)
    assert (turn.text, turn.value, turn.steps) == (text, plain.value, plain.steps)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        (CHANGE, "Change in Net sales from FY2017 to FY2018"),
        (
            op("divide", Earlier(2, CHANGE), op("abs", OLD_SALES)),
            "Percentage change in Net sales from FY2017 to FY2018",
        ),
        (
            op("subtract", op("divide", SALES, OLD_SALES), const(1)),
            "Percentage change in Net sales from FY2017 to FY2018",
        ),
        (
            op("subtract", op("exp", op("divide", SALES, OLD_SALES), op("divide", const(1), const(2))), const(1)),
            "Compound annual growth in Net sales from FY2017 to FY2018",
        ),
        (op("divide", op("add", OLD_SALES, SALES), const(2)), "Average of Net sales in FY2017 and FY2018"),
        (op("greater", SALES, OLD_SALES), "Is Net sales FY2018 greater than Net sales FY2017?"),
        (op("subtract", SALES, op("abs", CAPEX)), "Net sales FY2018 minus Capital expenditure FY2018"),
        (op("multiply", CHANGE, Operand(0.05, "ratio")), "(change in Net sales from FY2017 to FY2018) times 5%"),
        (op("add", SALES, CAPEX, label="Free cash flow", period=Period(2018, 2018)), "Free cash flow FY2018"),
    ],
)
def test_recognisable_shapes_are_said_naturally(expression, words):
    assert describe(expression) == words


def test_a_lookup_has_one_step():
    assert [step.text for step in answer("?", SALES).steps] == ["Step 1: Net sales FY2018 = $32,765m"]


def test_an_earlier_result_is_one_operand_but_keeps_its_program_and_sources():
    turn = answer("?", op("divide", Earlier(1, CHANGE), OLD_SALES))
    assert [step.text for step in turn.steps] == [
        "Step 1: Result of question 2 ÷ Net sales FY2017 = $1,108m ÷ $31,657m = 3.50%"
    ]
    assert turn.program == "subtract(32765000000, 31657000000), divide(#0, 31657000000)"
    assert turn.sources == (SALES.source, OLD_SALES.source)


def test_a_metric_shows_its_name_and_definition():
    metric = op("add", SALES, CAPEX, label="Net inflow", definition="Net inflow = sales less capex")
    turn = answer("?", op("divide", metric, op("multiply", metric, const(2))))
    assert turn.definitions == ("Net inflow = sales less capex",)
    assert [step.text for step in turn.steps] == [
        "Step 1: Net inflow = Net sales + Capital expenditure = $32,765m + (-$1,577m) = $31,188m",
        "Step 2: Net inflow × 2 = $31,188m × 2 = $62,376m",
        "Step 3: Net inflow ÷ result of step 2 = $31,188m ÷ $62,376m = 50.00%",
    ]


def test_a_series_lists_its_figures():
    turn = answer("?", op("series", OLD_SALES, SALES))
    assert (turn.kind, turn.text) == ("series", "FY2017: $31,657m; FY2018: $32,765m")
    assert turn.value == (Point("FY2017", 31657e6), Point("FY2018", 32765e6))


@pytest.mark.parametrize(
    ("other", "label"),
    [
        (OLD_SALES, "FY2018"),
        (CAPEX, "Net sales"),
        (fact("Cash", "5", 2017), "Net sales FY2018"),
        (fact("Net sales", "5", report="rival.pdf"), "FY2018 (annual.pdf)"),
        (fact("Net sales", "32,765", 2017), "FY2017 and FY2018"),
    ],
)
def test_a_choice_is_labelled_by_what_differs(other, label):
    turn = answer("?", op("largest", other, SALES))
    assert (turn.kind, turn.value, turn.text) == ("choice", label, f"{label} ($32,765m)")


def test_replay_operands_are_written_as_printed():
    rate = fact("Rate", "5.3%", unit="number", scale=0.01)
    expression = op("multiply", op("add", rate, const(-1)), STAFF)
    assert " ".join(to_tokens(to_program(expression))) == "add( 5.3% const_m1 ) multiply( #0 93516 ) EOF"
    assert to_tokens(to_program(fact("Rate", "5.3%", unit="number", scale=1))) == ["5.3", "EOF"]


def test_halves_round_up_and_zero_has_no_sign():
    assert style_for(2.675, "USD", Presentation(decimals=2)).write(2.675) == "$2.68"
    assert style_for(-0.001, "USD", Presentation(decimals=0)).write(-0.001) == "$0"


leaves = st.sampled_from([SALES, CAPEX, SHARES, EPS, MARGIN, EUROS, STAFF, const(1), const(0)]) | st.builds(
    Operand, st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["number", "ratio", "USD"])
)
expressions = st.recursive(
    leaves,
    lambda inner: (
        st.builds(Earlier, st.just(0), inner)
        | st.sampled_from([*OPERATORS, "series", "largest"]).flatmap(
            lambda name: st.builds(
                Operation, st.just(name), st.tuples(*[inner] * (OPERATORS[name].arity if name in OPERATORS else 2))
            )
        )
    ),
    max_leaves=6,
)


@given(expressions)
def test_any_expression_is_answered_or_explained(expression):
    turn = answer("?", expression)
    assert turn.text
    if turn.kind in ("number", "boolean"):
        assert turn.value == turn.steps[-1].value == execute(parse(turn.program))
