import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_evidence import Page
from assistant.dsl import CONVFINQA_OPERATORS, Call, ProgramError, parse, to_text
from assistant.systems.few_shot import from_infix, to_infix
from assistant.systems.replies import conclusion

PAGE = Page(Record("a", "", (), (("", "2021", "2020"), ("sales", "1480", "-400"), ("rate", "5%", "3.1")), (), ()))
NUMBERS = st.sampled_from(["1480", "-400", "5%", "3.1", "const_100", "const_m1"]).map(parse)
PROGRAMS = st.recursive(
    NUMBERS, lambda inner: st.builds(Call, st.sampled_from(CONVFINQA_OPERATORS), st.tuples(inner, inner)), max_leaves=8
)


@pytest.mark.parametrize(
    "reply",
    [
        "4 - 1",
        "First 4, then 1.\nProgram: 4 - 1.\nAnswer: 3",
        "**Program:** `4 - 1`\nI hope that helps!",
        "Program:\n```python\n4 - 1\n```",
    ],
)
def test_the_program_is_found_among_other_words(reply):
    assert conclusion(reply) == "4 - 1"


@pytest.mark.parametrize(
    ("text", "program"),
    [
        ("$1,480 − 400 × 5% = 1,460", "multiply(400, 5%), subtract(1480, #0)"),
        ("-(1480 / 2)", "divide(1480, const_2), multiply(#0, const_m1)"),
        ("3.1 < 1480", "greater(1480, 3.1)"),
        ("add(1480,400), #0 ^ 2", "add(1480, 400), exp(#0, const_2)"),
    ],
)
def test_ordinary_arithmetic_becomes_a_program(text, program):
    assert to_text(from_infix(text, PAGE)) == program


@given(PROGRAMS)
def test_a_program_written_as_arithmetic_reads_back_the_same(program):
    assert from_infix(to_infix(program), PAGE) == program


@pytest.mark.parametrize(
    "text",
    ["", "()", "#0", "sales - 4", "open('x')", "1 +", "(" * 400, "1+1" + "".join(f",#{n}+#{n}" for n in range(40))],
)
def test_what_is_no_formula_is_refused(text):
    with pytest.raises(ProgramError):
        from_infix(text, PAGE)


@given(st.text("0123456789.,%#()+-*/^<>= ax_\0é", max_size=12))
def test_any_reply_is_a_program_or_a_refusal(text):
    try:
        program = from_infix(text, PAGE)
    except ProgramError:
        return
    assert to_text(parse(to_text(program))) == to_text(program)
