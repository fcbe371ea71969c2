import gzip
import json

import pytest

from assistant.benchmarks.convfinqa import Record, load_records
from assistant.benchmarks.convfinqa_score import Scores, mark, read_predictions, score, write_predictions
from index.errors import TieoutError


@pytest.fixture
def load(tmp_path):
    def written(records):
        (tmp_path / "dev.json").write_text(json.dumps(records))
        return load_records(tmp_path / "dev.json")

    return written


def turn_level(record, turns):
    gold = record["annotation"]
    return [
        record
        | {
            "id": f"{record['id']}_{turn}",
            "annotation": {
                "cur_dial": gold["dialogue_break"][: turn + 1],
                "cur_program": gold["turn_program"][turn],
                "exe_ans": gold["exe_ans_list"][turn],
                "turn_ind": turn,
            },
        }
        for turn in turns
    ]


def test_a_record_has_its_page_questions_and_gold(load, convfinqa_record):
    (record,) = load([convfinqa_record])
    assert record.table[1] == ("net revenue", "$ 480", "$ 400")
    assert (record.questions[1], record.programs[1], record.answers[1]) == ("and in 2020?", "400", 400)
    assert record.source_programs == ("subtract(480, 400)",)


def test_compressed_and_turn_level_files_give_the_same_records(load, convfinqa_record, tmp_path):
    packed = tmp_path / "dev.json.gz"
    packed.write_bytes(gzip.compress(json.dumps([convfinqa_record]).encode("utf-8-sig")))
    assert load_records(packed) == load(turn_level(convfinqa_record, [2, 0, 1])) == load([convfinqa_record])


def test_part_of_a_turn_level_file_is_scored_on_its_own_turns(load, convfinqa_record):
    (record,) = load(turn_level(convfinqa_record, [1]))
    assert len(record.questions) == 2
    assert score([record], {record.turn_id(1): ["400", "EOF"]}) == Scores(1, 100, 100, 0)


def test_a_finqa_record_is_a_conversation_of_one_question(load, convfinqa_record):
    del convfinqa_record["annotation"]
    (record,) = load([convfinqa_record])
    assert (record.questions, record.answers) == (("by how much did net revenue grow?",), (80,))


def test_a_file_without_answers_loads_but_cannot_be_the_gold(load, convfinqa_record):
    records = load([convfinqa_record | {"annotation": {"dialogue_break": ["what was it?"]}}])
    assert (records[0].programs, records[0].answers) == ((), ())
    with pytest.raises(TieoutError, match="no answers"):
        score(records, {})


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.json", b"[]", "no records"),
        ("a.json", b'[{"id": ', "not valid JSON"),
        ("a.json", b'[{"id": "a"}]', "item 1, pre_text: field required"),
        ("a.json", b'[{"id": "a", "pre_text": [], "table": [], "post_text": []}]', "no questions"),
        ("a.json", "[]".encode("utf-16"), "not UTF-8"),
        ("a.json.gz", gzip.compress(b"[]")[:-9], "cut off"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TieoutError, match=reason):
        load_records(tmp_path / name)


def test_a_repeated_record_is_refused(load, convfinqa_record):
    with pytest.raises(TieoutError, match="twice"):
        load([convfinqa_record] * 2)


@pytest.mark.parametrize(
    ("gold", "answer", "tokens", "verdicts"),
    [
        ("divide(1, 3)", 0.33333, "divide( 1.0 3 ) EOF", (True, True)),
        ("divide(1, 3)", 0.33333, "0.333334 EOF", (True, False)),
        ("divide(1, 3)", 0.33333, "0.3333 EOF", (False, False)),
        ("add(1200, 5%)", 1200.05, "add( 0.05 1,200 ) EOF", (True, True)),
        ("greater(2, 1)", "yes", "greater( 2 1 ) EOF", (True, True)),
        ("1", 1.0, "greater( 2 1 ) EOF", (False, False)),
        ("add(1, 2)", 3.0, "divide( 1 0 ) add( 1 2 ) EOF", (False, False)),
        ("3", 3.0, "max( 3 2 ) EOF", (False, False)),
        ("add(1, 2), add(#0, 3)", 6.0, "add( add( 1 2 ) 3 ) EOF", (False, False)),
        ("table_sum(sales, none)", 3.0, "add( 1 2 ) EOF", (True, False)),
        ("add(1, 2)", 3.0, "add( 1 2 ) eof", (True, True)),
        ("add(1, 2)", 3.0, "add( 1 2 )", (True, True)),
        ("3", 3.0, "EOF", (False, False)),
    ],
)
def test_a_prediction_is_marked_as_the_benchmark_does(gold, answer, tokens, verdicts):
    found = mark(Record("a", "", (), (), (), ("?",), (gold,), (answer,)), 0, tokens.split())
    assert (found.execution_right, found.program_right) == verdicts


def test_a_missing_prediction_counts_as_wrong(load, convfinqa_record, tmp_path):
    (record,) = load([convfinqa_record])
    path = write_predictions({record.turn_id(0): ["480", "EOF"], record.turn_id(2): ["80", "EOF"]}, tmp_path / "p.json")
    assert score([record], read_predictions(path)) == Scores(3, 66.67, 33.33, 1)


def test_predictions_for_another_file_are_refused(load, convfinqa_record):
    with pytest.raises(TieoutError, match="No prediction"):
        score(load([convfinqa_record]), {"other_0": ["1", "EOF"]})
