import gzip
import json
import re

import pytest

from assistant.benchmarks.convfinqa import Record, load_records
from assistant.benchmarks.convfinqa_evidence import Page, gold_evidence, recall
from assistant.benchmarks.convfinqa_replay import marked, replay_records
from assistant.benchmarks.convfinqa_score import mark, read_predictions, write_predictions
from assistant.benchmarks.misses import report_of_misses
from index.errors import TieoutError


@pytest.fixture
def load(tmp_path):
    def written(records):
        (tmp_path / "dev.json").write_text(json.dumps(records))
        return load_records(tmp_path / "dev.json")

    return written


def score(records, predictions):
    return figures(marked(records, predictions).scores)


def figures(scores):
    return scores.turns, scores.execution_accuracy, scores.program_accuracy, scores.unanswered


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
    assert score([record], {record.turn_id(1): ["400", "EOF"]}) == (1, 100, 100, 0)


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
    assert score([record], read_predictions(path)) == (3, 66.67, 33.33, 1)


def test_predictions_for_another_file_are_refused(load, convfinqa_record):
    with pytest.raises(TieoutError, match="No prediction"):
        score(load([convfinqa_record]), {"other_0": ["1", "EOF"]})


def test_own_conversations_may_leave_out_the_answers_or_type_them_as_printed(load, convfinqa_record):
    convfinqa_record["table"] = [[None, 2021, 2020], ["net revenue", 480, 400]]
    convfinqa_record["annotation"] |= {
        "turn_program": [480, "greater(400, 480)", "divide(80, 480)"],
        "exe_ans_list": [],
    }
    (record,) = load([convfinqa_record])
    assert (record.table[0], record.answers) == (("", "2021", "2020"), (480, "no", 0.16667))
    convfinqa_record["annotation"]["exe_ans_list"] = ["$(1,480)", False, "25%"]
    assert load([convfinqa_record])[0].answers == (-1480, "no", 0.25)


@pytest.mark.parametrize("answer", ["n/a", "about 5 million", float("nan"), float("inf")])
def test_a_gold_answer_that_nothing_could_match_is_refused(load, convfinqa_record, answer):
    convfinqa_record["annotation"]["exe_ans_list"][1] = answer
    with pytest.raises(TieoutError, match=f"gold answer '{answer}'"):
        load([convfinqa_record])


def test_an_own_program_that_cannot_be_run_names_its_record(load, convfinqa_record):
    convfinqa_record["annotation"] |= {"turn_program": ["480", "400", "minus(480, 400)"], "exe_ans_list": []}
    with pytest.raises(TieoutError, match="ORCH.*no operator called 'minus'"):
        load([convfinqa_record])


def test_accuracy_is_broken_down_by_kind_of_question_conversation_and_turn(load, convfinqa_record):
    split = convfinqa_record["annotation"] | {"qa_split": [0, 1, 1]}
    simple, hybrid = records = load([convfinqa_record, convfinqa_record | {"id": "b", "annotation": split}])
    written = {simple: ["480", "400", "80"], hybrid: ["480", "295", "subtract( 480 295 )"]}
    tokens = {r.turn_id(at): [*text.split(), "EOF"] for r in records for at, text in enumerate(written[r])}
    scores = marked(records, tokens).scores
    assert {name: figures(group)[:3] for name, group in scores.groups.items()} == {
        "number_selection": (4, 75, 75),
        "calculation": (2, 50, 0),
        "simple": (3, 100, 66.67),
        "hybrid": (3, 33.33, 33.33),
        "hybrid_first_part": (1, 100, 100),
        "hybrid_second_part": (2, 0, 0),
    }
    assert {turn: part.execution_accuracy for turn, part in scores.by_turn.items()} == {0: 100, 1: 50, 2: 50}
    assert scores.steps.fac == 66.67
    assert 50 < scores.steps.chaineval < 66.67  # the bare 80 is the right answer without the step that gives it


def test_gold_evidence_is_where_the_operands_are_printed_unless_the_file_says(load, convfinqa_record):
    convfinqa_record["post_text"] += ["margins rose 5% ( 5 % ) on costs of 310 ."]
    convfinqa_record["annotation"]["turn_program"][2] = "multiply(310, 5%), divide(#0, const_12)"
    (record,) = load([convfinqa_record])
    evidence = gold_evidence(record, 2, Page(record))
    assert evidence == ({"table_2", "text_2"}, {"text_2"})
    assert [recall(evidence, found) for found in (["text_2"], ["table_2"], ["table_1"])] == [1, 0.5, 0]

    items = turn_level(convfinqa_record, [2])
    items[0]["annotation"]["gold_ind"] = {"text_1": "we opened 12 depots during the year ."}
    (record,) = load(items)
    assert gold_evidence(record, 2, Page(record)) == ({"text_1"},)


def test_the_search_finds_rows_and_sentences_by_the_questions_so_far(load, convfinqa_record):
    page = Page(*load([convfinqa_record]))
    assert page.search(["what were operating costs?", "and the year before?"], 1) == ["table_2"]
    assert page.search(["how many depots were opened?"], 1) == ["text_1"]


def test_gold_facts_hide_the_rest_of_the_page_from_the_model(load, convfinqa_record):
    convfinqa_record["annotation"] = {"dialogue_break": ["what was net revenue in 2021?"], "turn_program": ["310"]}
    records = load([convfinqa_record])
    whole, hidden = (replay_records(records, gold_facts=gold).results[0].turn for gold in (False, True))
    assert (whole.value, {source.row for source in hidden.sources}) == (480, {"operating costs"})


def test_steps_name_the_row_that_was_pointed_at_when_another_has_the_same_figure(load, convfinqa_record):
    convfinqa_record["table"][1][1] = "310"
    convfinqa_record["annotation"] = {"dialogue_break": ["what were operating costs in 2021?"], "turn_program": ["310"]}
    (result,) = replay_records(load([convfinqa_record])).results
    assert result.alignment.ours[0].text.startswith("Operating costs")
    assert result.alignment.chaineval == 1


def test_the_report_of_misses_gives_each_a_cause_and_keeps_the_page_as_text(load, convfinqa_record):
    convfinqa_record["table"][1][0] = "<script>net revenue"
    (record,) = load([convfinqa_record])
    tokens = [["480", "EOF"], ["295", "EOF"], ["subtract(", "480", "295", ")", "EOF"]]
    html = report_of_misses("dev.json", marked([record], {record.turn_id(at): t for at, t in enumerate(tokens)}))
    assert re.findall(r"<small>Turn (.*?)</small>", html) == ["2 · Wrong figures", "3 · After an earlier miss"]
    assert re.findall(r'<mark class="(ours|gold)".*?>(.*?)<', html)[:2] == [("gold", "$ 400"), ("ours", "295")]
    assert "<script" not in html
    assert not re.search(r"\b(?:src|href)=", html)
