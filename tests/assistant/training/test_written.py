"""Conversations that were written out, on reports and on a benchmark's pages, as lessons."""

import json

import numpy as np
import pytest

from assistant.moves import first_move
from assistant.training.fitting import Choice, choices_in, fit_choices
from assistant.training.own_data import own_lessons
from assistant.training.sources import sources_in
from index.errors import TieoutError


@pytest.fixture
def written(tmp_path, sample):
    def write(*turns):
        asked = [{"question": question, "working": working} for question, working in turns]
        (tmp_path / "mine.jsonl").write_text(json.dumps({"reports": [sample.name], "turns": asked}))
        return tmp_path / "mine.jsonl"

    return write


@pytest.mark.parametrize(
    ("question", "working", "move", "length"),
    [
        ("and a year before?", 482e6, "lookup", 1),
        ("how fast did it grow?", ["growth", 585e6, 482e6], "growth", 3),
        ("per month?", ["divide", 585e6, 12], "divide", 3),
        ("free cash flow?", ["subtract", 766e6, 243e6], "lookup", 1),
        ("average of the last three years", ["mean", 346e6, 482e6, 585e6], "mean", 2),
        ("and in 2012?", ["missing", 585e6], "lookup", 1),
        ("why?", ["quote"], "quote", 1),
        ("how much of it was from submarines?", 7.654321e12, "nothing", 1),
    ],
)
def test_a_working_becomes_the_most_direct_plan(shelf, written, question, working, move, length):
    (lessons,) = own_lessons(written(("net income in 2025", 585e6), (question, working)), shelf.library)
    assert [(first_move(plan), len(plan)) for _, plan in lessons] == [("lookup", 1), (move, length)]


@pytest.mark.parametrize("working", [[], ["triple", 5], ["add", 5], ["add", 5, "six"], ["add", 5, ["add"]]])
def test_a_malformed_working_is_refused_with_its_line(shelf, written, working):
    with pytest.raises(TieoutError, match=r"Line 1 .*working"):
        list(own_lessons(written(("net income in 2025", working)), shelf.library))


def test_a_written_conversation_is_joined_to_its_page_unless_that_is_scored_on(tmp_path, convfinqa_record):
    record = convfinqa_record | {"filename": "page 1"}
    talk = {"page": "page 1", "questions": ["revenue last year?", "halve it"], "programs": ["400", "divide(400, 2)"]}
    (tmp_path / "train.json").write_text(json.dumps([record]))
    (tmp_path / "more.jsonl").write_text(json.dumps(talk))
    sources = sources_in([tmp_path], lambda _: None)
    assert [(each.table, each.programs[0]) for each in sources.written] == [(sources.records[0].table, "400")]
    assert sources.conversations == []
    (tmp_path / "dev.json").write_text(json.dumps([record | {"id": "another"}]))
    assert sources_in([tmp_path], lambda _: None).written == []


def test_fitting_finds_the_odds_that_a_sign_gives():
    marked = {"sign": np.array([1, 0], np.float32)}
    choices = [Choice(marked, np.array([at < 3, at == 3])) for at in range(4)]
    assert fit_choices(choices, shrinkage=0)["sign"] == pytest.approx(np.log(3), abs=0.01)


@pytest.mark.parametrize("model", ["lines", "answers"])
def test_a_conversation_gives_choices_with_a_right_option_and_wrong_ones(shelf, written, model):
    (choice,) = choices_in(model, shelf.library, [written(("inventories in 2025", 622e6))])
    assert 0 < choice.right.sum() < len(choice.right)
