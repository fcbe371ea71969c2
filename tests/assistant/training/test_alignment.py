"""Programs for turns that a file leaves without one."""

import json

import pytest

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_pages import page_report
from assistant.dsl import parse, to_text
from assistant.training.alignment import giving, next_options
from assistant.training.sources import sources_in

GROWTH = parse("subtract(480, 400), divide(#0, 400)")


def aligned(turns):
    chosen = []
    for left in range(turns, 0, -1):
        options = next_options([GROWTH], chosen, left)
        chosen.append(max(options, key=options.get))
    return [to_text(program) for program in chosen]


def test_a_turn_for_each_step_leaves_none_for_lookups():
    assert aligned(2) == ["subtract(480, 400)", "subtract(480, 400), divide(#0, 400)"]


def test_spare_turns_look_up_the_operands_in_order():
    assert aligned(4) == ["480", "400", *aligned(2)]


@pytest.mark.parametrize(
    ("answer", "program"),
    [
        (0.64583, "divide(310, 480)"),
        (64.58333, "divide(310, 480), multiply(#0, const_100)"),
        (-170, "subtract(310, 480)"),
    ],
)
def test_a_program_is_found_from_its_answer(answer, program):
    assert [to_text(each) for each in giving(answer, [480, 310, 17.5])] == [program]


def test_tatqa_questions_are_kept_where_a_program_gives_the_answer(tmp_path):
    asked = [
        {"uid": "a", "question": "Growth?", "answer": 20, "derivation": "(1,200 - 1,000) / 1,000"},
        {"uid": "b", "question": "Sales?", "answer": ["$1,200"], "derivation": ""},
        {"uid": "c", "question": "Why?", "answer": ["higher prices"], "derivation": ""},
        {"uid": "d", "question": "Change?", "answer": 5, "derivation": "1,200 - 1,000"},
    ]
    page = {"table": {"uid": "t", "table": [["Sales", "1,200", "1,000"]]}, "paragraphs": [], "questions": asked}
    (tmp_path / "dev.json").write_text(json.dumps([page]))
    programs = [record.programs for record in sources_in([tmp_path], print).records]
    assert programs == [("subtract(1200, 1000), divide(#0, 1000)",), ("1200",)]


def test_the_marks_of_extraction_are_undone():
    table = (("", "12/14", "number ofshares"), ("depots", "7", "9"))
    text = ("our holders 2019 equity was $ 5 million ; 2022 rent was $ 2 million .",)
    facts = page_report(Record("page", "page", text, table, (), ())).facts
    assert [fact.labels.column for fact in facts[:2]] == ["December 2014", "number of shares"]
    assert [(fact.value, fact.period) for fact in facts[2:]] == [(5e6, None), (2e6, None)]
