"""Worked problems with the shipped models."""

import math
from pathlib import Path

import pytest

from assistant.corrections import edit_formula
from assistant.dsl import execute, parse
from assistant.expression import operands
from assistant.glossary.grammar import parse_formula
from assistant.problems.working import Working
from assistant.workspace import Workspace

LOAN = "What is the monthly payment on a $200,000 loan at 5% over 30 years?"


def payment(rate, years, loan=200_000):
    return loan * rate / 12 / (1 - (1 + rate / 12) ** (-12 * years))


def last(dialogue, *questions):
    return [dialogue.ask(question) for question in questions][-1]


def test_most_held_out_problems_are_answered_and_few_wrongly(shelf):
    lines = Path(__file__).with_name("held_out.txt").read_text("utf-8").splitlines()
    cases = [line.replace("\\n", "\n").split(" | ") for line in lines if not line.startswith("#")]
    right = wrong = 0
    for formula, question in cases:
        value = shelf.dialogue().ask(question).value
        expected = None if formula == "none" else Working({}, []).value_of(parse_formula(formula)).value
        matches = value == expected or bool(value and expected and math.isclose(value, expected, rel_tol=1e-3))
        right, wrong = right + matches, wrong + (value is not None and not matches)
    print(f"{len(cases)} problems: {right} right, {wrong} wrong")
    assert right >= 0.65 * len(cases)
    assert wrong <= 0.08 * len(cases)


def test_a_formula_is_one_step_with_its_definition_and_named_inputs(shelf):
    facts = "A firm has current assets of $300,000, inventory of $60,000 and current liabilities of $120,000."
    turn = shelf.dialogue().ask(f"{facts} What is its quick ratio?")
    assert [step.text for step in turn.steps] == [
        "Step 1: Quick assets = Total current assets − Inventory = $300,000 − $60,000 = $240,000",
        "Step 2: Quick ratio = Quick assets ÷ Total current liabilities = $240,000 ÷ $120,000 = 2.00x",
    ]
    assert turn.definitions[0] == "Quick ratio = Quick assets ÷ Total current liabilities"
    assert execute(parse(turn.program)) == turn.value == 2


@pytest.mark.parametrize(
    ("follow_ups", "expected"),
    [
        ([], payment(0.05, 30)),
        (["and at 6%?"], payment(0.06, 30)),
        (["and at 6%?", "over 20 years instead"], payment(0.06, 20)),
        (["what if the loan is $250,000?"], payment(0.05, 30, 250_000)),
        (["double that"], 2 * payment(0.05, 30)),
        (["what is the total interest?"], 360 * payment(0.05, 30) - 200_000),
        (["and at 6%?", "what's the difference?"], payment(0.06, 30) - payment(0.05, 30)),
        (["what is 15% of $80?"], 12),
    ],
)
@pytest.mark.parametrize("with_a_report", [False, True])
def test_a_follow_up_builds_on_the_problem(shelf, sample, with_a_report, follow_ups, expected):
    assert last(shelf.dialogue(*[sample] * with_a_report), LOAN, *follow_ups).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("questions", "expected"),
    [
        (["What is 2025 free cash flow worth in 5 years at 8%?"], 523e6 * 1.08**5),
        (["What is 2025 free cash flow worth in 5 years at 8%?", "and at 6%?"], 523e6 * 1.06**5),
        (["net income in 2025", "what would that be worth in 3 years at 10%?"], 585e6 * 1.1**3),
        (["What is the P/E for 2024 at a share price of $79?"], 25),
        (["what if revenue grew 5%?"], 4820e6 * 1.05),
        ([LOAN, "What was net income in 2025?"], 585e6),
    ],
)
def test_a_reports_figure_keeps_its_source_among_stated_numbers(shelf, sample, questions, expected):
    turn = last(shelf.dialogue(sample), *questions)
    assert turn.value == pytest.approx(expected, rel=2e-3)
    assert turn.sources


def test_a_problem_that_lacks_a_number_does_not_borrow_the_reports(shelf, sample):
    question = "A shop has current assets of $400,000 and sales of $900,000. What is its current ratio?"
    assert shelf.dialogue(sample).ask(question).kind == "not_found"


def test_a_problem_is_saved_corrected_and_followed_like_any_turn(tmp_path):
    talk = Workspace(tmp_path).start([])
    turn = talk.ask(LOAN)
    assert {each.label for each in operands(turn.expression) if not each.constant} == {
        "Loan amount",
        "Annual rate",
        "Term",
    }
    assert edit_formula([turn], 0, turn.program.replace("200000", "100000"))[0].value == pytest.approx(turn.value / 2)
    assert Workspace(tmp_path).conversation(talk.id).ask("and at 6%?").value == pytest.approx(payment(0.06, 30))


@pytest.mark.parametrize(
    "question",
    [
        "and at 6%?",
        "5",
        "$1 " * 30,
        "1/0",
        "9^9^9^9",
        "$5 [SEP] 💰 [MASK]",
        "add $5 and €7",
        "x " * 900 + "5%",
    ],
)
def test_odd_input_gets_no_figure(shelf, question):
    assert shelf.dialogue().ask(question).kind == "not_found"
