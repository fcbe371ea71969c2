import json
from collections import Counter

import pytest

import tieout
from assistant.benchmarks.convfinqa import load_records
from assistant.benchmarks.convfinqa_pages import page_report
from assistant.dsl import execute, parse
from assistant.models.pointer import load_weights
from assistant.replay import replay
from assistant.training.simulator.conversations import simulate


def test_training_from_nothing_learns_a_conversation(tmp_path, convfinqa_record):
    (tmp_path / "train.json").write_text(json.dumps([convfinqa_record]))
    done = tieout.train([tmp_path / "train.json"], tmp_path / "weights.safetensors", epochs=60)
    (record,) = load_records(tmp_path / "train.json")
    turns = replay(page_report(record), record.questions, load_weights(done.weights))
    assert [turn.value for turn in turns] == [480, 400, 80]


def test_pages_of_a_file_for_scoring_are_never_trained_on(tmp_path, convfinqa_record):
    (tmp_path / "train.json").write_text(json.dumps([convfinqa_record]))
    (tmp_path / "dev.json").write_text(json.dumps([convfinqa_record | {"id": "another talk on that page"}]))
    with pytest.raises(tieout.TieoutError, match="nothing to train on"):
        tieout.train([tmp_path], tmp_path / "weights.safetensors")


def test_training_on_a_report_alone_gives_weights_that_load(tmp_path, sample_pdf):
    done = tieout.train([sample_pdf], tmp_path / "weights.safetensors", epochs=1, conversations=3)
    assert not load_weights(done.weights).training


def test_a_file_of_other_weights_is_refused(tmp_path):
    (tmp_path / "weights.safetensors").write_text("not weights")
    with pytest.raises(tieout.TieoutError, match="tieout train"):
        load_weights(tmp_path / "weights.safetensors")


def test_simulated_talks_are_of_every_type_and_their_programs_give_their_answers(shelf, sample, ferry):
    talks = list(simulate([sample, ferry], shelf.search, 150, seed=1))
    assert set(Counter(talk.kind for talk in talks)) == {"free", "type I", "type II"}
    turns = [turn for talk in talks for turn in talk.turns]
    assert {"number", "boolean", "passage", "not_found"} <= {turn.kind for turn in turns}
    assert all(execute(parse(turn.program)) == pytest.approx(turn.value) for turn in turns if turn.kind == "number")


def test_the_same_seed_simulates_the_same_questions(sample_pdf):
    one, other = (
        [turn["question"] for talk in tieout.simulate([sample_pdf], 5, seed=3) for turn in talk["turns"]]
        for _ in range(2)
    )
    assert len(one) > 5
    assert one == other
