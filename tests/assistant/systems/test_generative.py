import pytest
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, set_seed

from assistant.benchmarks.convfinqa import Record
from assistant.benchmarks.convfinqa_replay import replay_records
from assistant.systems import generative
from assistant.systems.generative import BASES, Writer, fine_tune
from index.base_model import model_folder
from index.errors import TieoutError

TABLE = (("", "2021", "2020"), ("sales", "48", "40"))
RECORDS = [
    Record("a", "", (), TABLE, (), ("sales in 2021?", "the change?"), ("48", "subtract(48, 40)"), (48, 8)),
    Record("b", "", (), TABLE, (), ("what did they come to the year before that?",), ("40",), (40,)),
]
SHRUNK = {
    "t5-small": (
        AutoModelForSeq2SeqLM,
        {"d_model": 32, "d_ff": 64, "d_kv": 4, "num_layers": 1, "num_decoder_layers": 1},
    ),
    "distilgpt2": (AutoModelForCausalLM, {"n_embd": 48, "n_layer": 1, "initializer_range": 0.1}),
}


@pytest.mark.parametrize("name", BASES)
def test_either_kind_of_model_learns_to_write_the_programs_that_it_is_taught(name, tmp_path, monkeypatch):
    """The real architecture and tokenizer, shrunk so that it learns three turns in seconds."""
    set_seed(0)
    folder, (kind, sizes) = model_folder(BASES[name]), SHRUNK[name]
    kind.from_config(AutoConfig.from_pretrained(folder, **sizes)).save_pretrained(tmp_path / "base")
    AutoTokenizer.from_pretrained(folder).save_pretrained(tmp_path / "base")
    monkeypatch.setattr(generative, "MOST_EPOCHS", 150)
    monkeypatch.setattr(generative, "RATES", {True: 0.02, False: 0.02})
    done = fine_tune(RECORDS, str(tmp_path / "base"), tmp_path / "out", 60, print, clock=lambda: 0)
    assert (done.turns, done.epochs) == (3, 150)
    run = replay_records(RECORDS, system=Writer(done.folder))
    assert [result.turn.program for result in run.results] == ["48", "subtract(48, 40)", "40"]


def test_training_does_not_write_into_a_folder_in_use(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(TieoutError, match="new or empty folder"):
        fine_tune(RECORDS, "t5-small", tmp_path, 1, print)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(TieoutError, match="holds no language model"):
        Writer(tmp_path)
