import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.benchmarks.finchain import Problem, load_problems, read_outputs, write_outputs
from assistant.benchmarks.finchain_replay import ChainReplay, Solved
from assistant.benchmarks.solutions import read_solution, split_steps
from assistant.benchmarks.step_scores import Tolerances
from index.errors import TieoutError

QUESTION = "A kiosk sells 40 maps at $30 each and pays $700 for them. Tax is 20%. What does it keep?"
STEPS = ["Sales = 40 × $30 = $1,200", "Profit = $1,200 - $700 = $500", "Kept after tax = $500 × 0.8 = $400"]


def numbered(steps, ending=""):
    return "\n".join(f"Step {number}: {step}" for number, step in enumerate(steps, 1)) + ending


def aligned(output, gold=None, question=QUESTION, **tolerances):
    return Solved(Problem(question, gold or numbered(STEPS)), output, Tolerances(**tolerances)).alignment


@pytest.mark.parametrize(
    "text",
    [
        "Step 1: add 2.5\nStep 2: halve",
        "Here we go.\n\n  STEP 1 add 2.5\r\n  STEP 2 halve",
        "step1 add 2.5 step2 halve",
        "Step-1: add 2.5\nStep\xa02. halve",
        "### **Step 1:** add 2.5\n\n### **Step 2**: halve",
        "1. add 2.5\n2) halve",
    ],
)
def test_steps_are_split_however_they_are_marked(text):
    assert split_steps(text) == ["add 2.5", "halve"]


def test_a_step_that_mentions_another_or_holds_a_list_stays_whole():
    steps = ["we need these in step 2:\n1. cost\n2. price", "result of step 1 × 2 = 8"]
    assert split_steps(numbered(steps)) == steps


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Loss = 5 - 175 = $-170.00.", -170),
        ("Loss = −€1,170", -1170),
        ("Loss = (1,170)", -1170),
        ("Value = USD2,465.5 million", 2.4655e9),
        ("Value = $37.8m", 37.8e6),
        ("Term = 18 months", 18),
        ("Rate ≈ 9.55%", 0.0955),
        ("Price = $14 / share", 14),
        ("Value = 12 * 3 = 36\nwhere value = 12 * units", 36),
        (r"\[ V \approx \boxed{\$1{,}338.23} \]", 1338.23),
        ("V = 9\n**Final answer:** **$1,338**", 1338),
        ("V = 9\nTherefore, at 20% the 40 maps are worth $1,338 in all.", 1338),
        ("Step 1: V = 1338\nStep 2: Reflect on it.", 1338),
    ],
)
def test_the_final_figure_is_read_with_its_sign_and_scale(text, value):
    assert read_solution(text, QUESTION).amount.value == pytest.approx(value)


@pytest.mark.parametrize(
    ("gold", "answer", "right"),
    [
        ("= $400", "419", True),
        ("= $400", "421", False),
        ("= $400", "-400", False),
        ("= $4 million", "$4,000k", True),
        ("= $4 million", "$4", False),
        ("= $4 million", "$4 billion", False),
        ("= 12.5%", "0.125", True),
        ("= 12.5%", "12.5", False),
        ("= 0.02", "0.0234", True),
        ("= 0.02", "0.026", False),
        ("= 1,000.25", "1,000.29", True),
        ("Ratio = 9% → Yes", "yes, it passes", True),
        ("Ratio = 9% → Yes", "No", False),
        ("Ratio = 9% → Yes", "9%", False),
        ("Answer: high grade", "It is of High Grade.", True),
        ("Answer: high grade", "low grade", False),
        ("Answer: high grade", "not high grade", False),
        ("Answer: high grade", "Yes", False),
        ("No, it is too dear.", "none", False),
    ],
)
def test_a_final_answer_must_match_in_size_sign_scale_or_category(gold, answer, right):
    assert aligned(f"Step 1: Think.\nFinal answer: {answer}", f"Step 1: {gold}").answer_right is right


def test_the_question_settles_a_bare_gold_figure_and_a_bare_no():
    assert aligned("= $6.2m", "= 6.2", "Sales are $31 million. What is a fifth?").answer_right
    assert not aligned("= $6.2m", "= 6.2", "Sales are $31. What is a fifth?").answer_right
    assert aligned("Answer: No", "The loan does not qualify.", "The loan is small. Does it qualify?").answer_right


def test_the_tolerances_can_be_changed():
    near = numbered([*STEPS[:2], "Kept after tax = $500 × 0.8 = $440"])
    assert (aligned(near).chaineval, aligned(near, answer=0.1).answer_right) == (0, True)
    assert aligned(near, step=0.05).dtw_norm_gate == pytest.approx(2 / 3)
    assert aligned(near).dtw_norm_gate > 0.9


@pytest.mark.parametrize(
    ("steps", "score"),
    [
        (STEPS, 1),
        (STEPS[1:], 2 / 3),
        ([STEPS[0], "Rent = $90", *STEPS[1:]], 3 / 4),
        ([STEPS[0], *STEPS[:1] * 3, *STEPS[1:]], 3 / 6),
        ([STEPS[1], STEPS[0], STEPS[2]], 1 / 3),
        ([step.replace("$", "$9") for step in STEPS], 0),
    ],
    ids=["same", "dropped", "extra", "repeated", "reordered", "other numbers"],
)
def test_only_the_gold_steps_in_their_order_score_in_full(steps, score):
    assert aligned(numbered(steps)).chaineval == pytest.approx(score)


def test_a_verdict_earns_nothing_when_every_figure_behind_it_is_wrong():
    gold = numbered(["Margin = 42%", "Yes, that is enough."])
    assert [aligned(gold.replace("42", figure), gold).chaineval for figure in ("42", "90")] == [1, 0]
    assert aligned("Step 1: Yes, it is.", "Step 1: Yes, it is.").chaineval == 1


def test_the_right_results_in_other_words_score_by_their_closeness_in_meaning():
    close = numbered(["Revenue is 40 × $30 = $1,200", "Profit is revenue less cost = $500", "After tax it keeps $400"])
    unrelated = numbered(["Herons seen = 1200", "Length of the river = 500", "Pages in the atlas = 400"])
    assert 1 > aligned(close).chaineval > aligned(unrelated).chaineval + 0.3


PIECES = [
    "Step 1:",
    "step2",
    "1.",
    "\n",
    " ",
    "=",
    "-",
    "(",
    ")",
    "$",
    "1,200",
    "9e999",
    "%",
    "Answer:",
    "No",
    "→",
    "m",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join))
def test_any_text_scores_between_nothing_and_everything(text):
    assert 0 <= aligned(text).chaineval <= aligned(text).dtw_norm_gate <= 1


def test_scores_are_given_by_domain_and_level_and_a_missing_output_is_wrong(tmp_path):
    for domain, levels in {"retail": ["Basic", "Advanced"], "travel": ["ｂasic."]}.items():
        rows = [{"question": f"{domain} {level}?", "solution": numbered(STEPS), "level": level} for level in levels]
        (tmp_path / "set" / domain).mkdir(parents=True)
        (tmp_path / "set" / domain / "topic.jsonl").write_text("\n".join(map(json.dumps, rows)))
    problems = load_problems(tmp_path / "set")
    outputs = read_outputs(write_outputs(problems[:1], [numbered(STEPS)], tmp_path / "out.jsonl"), problems)
    scores = ChainReplay(tuple(map(Solved, problems, outputs)), with_bertscore=False).scores
    assert (scores.problems, scores.chaineval, scores.rougeL, scores.unanswered) == (3, 33.33, 33.33, 2)
    assert {name: part.fac for name, part in scores.by_domain.items()} == {"retail": 50, "travel": 0}
    assert {name: part.rouge2 for name, part in scores.by_level.items()} == {"Advanced": 0, "Basic": 50}


def test_a_repeated_question_takes_its_outputs_in_order(tmp_path):
    problems = [Problem("How  much?"), Problem("Why?"), Problem("How much?")]
    assert read_outputs(write_outputs(problems, ["a", "b", "c"], tmp_path / "out.jsonl"), problems) == ["a", "b", "c"]
    with pytest.raises(TieoutError, match="No prediction"):
        read_outputs(tmp_path / "out.jsonl", [Problem("When?")])


def test_bertscore_ranks_the_gold_over_other_text_over_nothing():
    outputs = {"same": numbered(STEPS), "other": "Herons nest by the river.", "empty": ""}
    results = [Solved(Problem(QUESTION, numbered(STEPS), name), output) for name, output in outputs.items()]
    scores = {name: part.bertscore for name, part in ChainReplay(tuple(results)).scores.by_domain.items()}
    assert scores["same"] == 1 > scores["other"] > scores["empty"] == 0
