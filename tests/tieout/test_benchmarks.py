import json
from pathlib import Path

import pytest

import tieout

PROBLEMS = [
    {
        "question": "What is 600 + 400?",
        "solution": "Step 1: 600 + 400 = 1000",
        "level": "Basic",
    },
    {"question": "Is optimism catching?", "solution": "Step 1: No, it is not.", "level": "Advanced"},
]


@pytest.fixture(autouse=True)
def files(home, convfinqa_record):
    blind = {"annotation": {"dialogue_break": convfinqa_record["annotation"]["dialogue_break"]}, "qa": None}
    Path("dev.json").write_text(json.dumps([convfinqa_record]))
    Path("test.json").write_text(json.dumps([convfinqa_record | blind]))
    Path("set/ratios").mkdir(parents=True)
    Path("set/ratios/liquidity.jsonl").write_text("\n".join(map(json.dumps, PROBLEMS)))


def test_replay_scores_the_file_and_writes_the_same_submission_without_the_gold(cli):
    (scores,) = cli("replay", "convfinqa", "dev.json", "--predictions", "dev-out.json", "--json").records
    assert [scores[name] for name in ("turns", "execution_accuracy", "program_accuracy")] == [3, 100, 100]
    assert (scores["recall_at_3"], scores["steps"]["chaineval"], scores["groups"]["calculation"]["turns"]) == (
        100,
        100,
        1,
    )
    assert cli("score", "convfinqa", "dev.json", "dev-out.json", "--json").records == [scores | {"recall_at_3": None}]
    assert tieout.replay_convfinqa("test.json", "test-out.json").scores is None
    assert Path("test-out.json").read_text() == Path("dev-out.json").read_text()


def test_the_terminal_shows_the_breakdown_and_plots_it_by_turn(cli):
    lines = cli("replay", "convfinqa", "dev.json", "--gold-facts", "--report", "misses.html").out.splitlines()
    assert "Number selection 2 100.00 100.00" in [" ".join(line.split()) for line in lines]
    assert [line.count("█") for line in lines[-3:]] == [25] * 3
    assert "Misses in dev.json" in Path("misses.html").read_text("utf-8")


def test_finchain_is_answered_in_steps_or_declined_and_its_predictions_score_the_same(cli, home):
    options = ("--no-bertscore", "--json")
    (scores,) = cli("replay", "finchain", "set", "--predictions", "out.jsonl", "--report", "m.html", *options).records
    solved, declined = (json.loads(line)["output"] for line in Path("out.jsonl").read_text().splitlines())
    assert solved.startswith("Step 1: ")
    assert solved.endswith("\nFinal answer: 1,000")
    assert declined.endswith("Final answer: none")
    assert (scores["by_domain"]["ratios"]["fac"], scores["by_level"]["Basic"]["fac"], scores["unanswered"]) == (
        50,
        100,
        1,
    )
    assert cli("score", "finchain", "set", "out.jsonl", *options).records == [scores]
    assert Path("m.html").read_text("utf-8").count("<details") == 1
    assert not home.exists()


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("replay convfinqa test.json --gold-facts", "has neither"),
        ("replay convfinqa test.json --report misses.html", "no misses"),
        ("replay convfinqa dev.json --predictions out --report out", "overwrite"),
        ("replay convfinqa dev.json --model localhost:8000", "no folder"),
        ("replay convfinqa dev.json --style cot", "for an endpoint"),
        ("replay finchain dev.json", "wrong form"),
        ("replay finchain set --predictions set/out.jsonl", "write it elsewhere"),
        ("replay finchain set --tolerance 5", "5% as 0.05"),
        ("score finchain set set/ratios/liquidity.jsonl", "output: field required"),
    ],
)
def test_a_mistake_is_named_before_any_work(cli, command, reason):
    assert reason in cli(*command.split()).complaint
