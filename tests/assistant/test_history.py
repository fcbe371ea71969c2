import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from functools import reduce

import pytest

from assistant.dsl.program import MAX_DEPTH
from assistant.explain import answer
from assistant.expression import Earlier
from assistant.history import FORMAT_VERSION, History
from assistant.turn import Presentation, Reading, Turn
from index.errors import TieoutError
from index.report import Period
from tests.assistant.made_up import CHANGE, OLD_SALES, SALES, op

TURNS = [
    answer(
        "What were  sales?", replace(SALES, period=Period(2018, 2018, 12, 4, date(2018, 12, 31))), Presentation(1e9, 1)
    ),
    answer("growth?", op("divide", Earlier(0, CHANGE), OLD_SALES)),
    answer("up?", op("greater", SALES, OLD_SALES)),
    answer("trend?", op("series", OLD_SALES, SALES)),
    answer("best?", op("largest", OLD_SALES, SALES)),
    Turn("which?", "which?", "clarify", "Which?", readings=(Reading("Net sales", SALES),), runners_up=(OLD_SALES,)),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "conversations.sqlite"


def saved(path, turns=TURNS):
    history = History(path)
    conversation = history.create(["a", "b"])
    history.save(conversation, [], turns)
    return conversation


def test_every_kind_of_turn_is_reopened_exactly(path):
    conversation = saved(path)
    reopened = History(path).turns(conversation)
    assert reopened == TURNS
    assert reopened[2].value is True
    summary = History(path).summary(conversation)
    assert (summary.title, summary.report_ids, summary.turn_count) == ("What were sales?", ("a", "b"), 6)


def test_the_deepest_calculation_is_reopened(path):
    turn = answer("?", reduce(lambda total, n: op("add", Earlier(n, total), SALES), range(MAX_DEPTH), SALES))
    assert turn.kind == "number"
    assert History(path).turns(saved(path, [turn])) == [turn]


def test_conversations_are_listed_by_last_use_and_keep_a_given_title(path):
    first, second, history = saved(path), saved(path), History(path)
    history.rename(first, "Sales'; --")
    history.save(first, TURNS, [*TURNS, TURNS[0]])
    assert [(each.id, each.title) for each in history.summaries()] == [
        (first, "Sales'; --"),
        (second, "What were sales?"),
    ]


def test_covering_no_report_differs_from_covering_the_library(path):
    conversation, history = saved(path), History(path)
    for ids, covered in (([], ()), (None, None)):
        history.cover(conversation, ids)
        assert history.summary(conversation).report_ids == covered


def test_a_deleted_conversation_leaves_nothing_and_its_id_is_not_reused(path):
    conversation, history = saved(path), History(path)
    history.delete(conversation)
    assert b"Net sales" not in path.read_bytes()
    assert history.create(None) != conversation
    with pytest.raises(TieoutError, match="no conversation"):
        history.turns(conversation)


def test_a_stale_window_cannot_overwrite_a_turn(path):
    conversation = saved(path)
    with pytest.raises(TieoutError, match="another window"):
        History(path).save(conversation, TURNS[:1], [TURNS[0], TURNS[0]])
    assert History(path).turns(conversation) == TURNS


def test_a_newer_format_is_refused(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(TieoutError, match="newer tieout"):
        History(path)


def test_a_damaged_file_is_named_and_left_alone(path):
    path.write_text("not a database " * 100)
    with pytest.raises(TieoutError, match="conversations.sqlite"):
        History(path)
    assert path.read_text() == "not a database " * 100
