import json
from collections import Counter
from copy import deepcopy

import pytest

import tieout
from assistant.benchmarks.convfinqa import load_records
from assistant.benchmarks.convfinqa_pages import page_report
from assistant.dsl import execute, parse
from assistant.models.network import Network
from assistant.models.pointer import load_weights, log_likelihoods
from assistant.moves import first_move
from assistant.replay import replay
from assistant.training.examples import example_of
from assistant.training.filing_data import simulated_lessons
from assistant.training.loop import Run
from assistant.training.own_data import own_lessons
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


def test_the_checker_learns_and_leaves_the_rest_alone(shelf, sample):
    lessons, network = simulated_lessons(shelf.library.folder, [sample.id], 12, False, 0), Network()
    before, run = deepcopy(network.state_dict()), Run(network, 4, checking=True)
    losses = [run.epoch(lessons) for _ in range(4)]
    changed = {name.partition(".")[0] for name, each in network.state_dict().items() if not each.equal(before[name])}
    assert (changed, losses[-1] < losses[0]) == ({"checker"}, True)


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


def test_an_interrupted_run_goes_on_from_its_checkpoint(tmp_path, convfinqa_record):
    (tmp_path / "train.json").write_text(json.dumps([convfinqa_record]))
    asked, said = ([tmp_path / "train.json"], tmp_path / "weights.safetensors"), []

    def interrupt(line):
        if line.startswith("Epoch 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tieout.train(*asked, epochs=3, say=interrupt)
    with pytest.raises(tieout.TieoutError, match="other options"):
        tieout.train(*asked, epochs=4, resume=True)
    tieout.train(*asked, epochs=3, say=said.append, resume=True)
    assert [line[:12] for line in said] == ["Epoch 3 of 3"]
    assert not list(tmp_path.glob("*.checkpoint"))


def test_a_users_own_conversation_is_given_the_plans_that_answer_it(tmp_path, shelf, sample):
    turns = [
        {"question": "Laboratory sales in 2025", "value": 2265e6},
        {"question": "and its weight in revenue?", "answer": 0.4699},
        {"question": "and the moon?", "value": 123.456},
    ]
    (tmp_path / "mine.jsonl").write_text(json.dumps({"reports": [sample.name], "turns": turns}))
    (lessons,) = own_lessons(tmp_path / "mine.jsonl", shelf.library)
    assert [first_move(plan) for _, plan in lessons] == ["lookup", "divide"]
    (tmp_path / "mine.jsonl").write_text(json.dumps({"reports": ["another.pdf"], "turns": turns}))
    with pytest.raises(tieout.TieoutError, match="name that report"):
        list(own_lessons(tmp_path / "mine.jsonl", shelf.library))


def test_the_network_keeps_to_the_device_that_it_is_put_on(tmp_path, convfinqa_record):
    """Torch's "meta" device refuses a tensor left on the processor, as a graphics card does."""
    (tmp_path / "train.json").write_text(json.dumps([convfinqa_record]))
    rows, network = example_of(load_records(tmp_path / "train.json")[0]), Network().to("meta")
    likelihoods, _ = log_likelihoods(network, rows, network.encode([features.frames for features, _ in rows]))
    assert (likelihoods.device.type, likelihoods.shape) == ("meta", (3,))
