import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tieout

HEAVY = {"torch", "gradio", "sympy", "transformers", "assistant.dialogue"}


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tieout", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-500:]
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_loads_nothing_of_the_product():
    modules = imported_by("--help")
    assert "tieout.cli" in modules
    assert not modules & {*HEAVY, "numpy", "pydantic", "assistant.workspace"}


def test_adding_loads_neither_the_program_model_nor_the_app(sample_pdf):
    assert not imported_by("add", sample_pdf) & HEAVY


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["ask"], "tieout ask --help"),
        (["sing"], "No such command"),
        (["serve", "--port", "99999"], "--port"),
        (["ask", " "], "question is empty"),
        (["ask", "a" * 6000], "shorten it"),
        (["ask", "--report", "absent", "What was revenue?"], "no report or file called 'absent'"),
        (["ask", "--export", "a.doc", "What was revenue?"], ".xlsx"),
        (["add", "absent.pdf"], "absent.pdf"),
        (["batch", "absent.jsonl"], "Cannot read"),
        (["export", "7", "a.md"], "no conversation 7"),
        (["conversations", "--delete"], "ID"),
        (["define", "margin = = 2"], ""),
        (["replay", "convfinqa", "absent.json"], "Cannot read"),
    ],
)
def test_a_failure_is_one_line_that_names_the_cause(cli, arguments, reason):
    outcome = cli(*arguments)
    assert reason in outcome.complaint
    assert "Unexpected" not in outcome.complaint
    assert outcome.out == ""


def test_a_home_that_is_a_file_is_named(cli, home):
    home.write_text("")
    assert "TIEOUT_HOME" in cli("reports").complaint


def test_one_bad_file_does_not_stop_the_others(cli, sample_pdf):
    Path("filings").mkdir()
    Path("filings/notes.pdf").write_text("not a PDF")
    shutil.copy(sample_pdf, "filings")
    outcome = cli("add", "filings")
    assert "notes.pdf" in outcome.complaint
    assert "Added Annual Report.pdf" in outcome.out
    assert [entry["name"] for entry in cli("reports", "--json").records] == ["Annual Report.pdf"]


def test_a_report_is_renamed_and_removed_by_a_loosely_typed_name(cli, sample_pdf):
    cli("add", sample_pdf)
    assert cli("rename", "annual report", "Larkspur.pdf").status == 0
    assert "did you mean 'Larkspur.pdf'" in cli("remove", "larkspur", "larkspr").complaint
    assert len(cli("reports", "--json").records) == 1
    assert cli("remove", "LARKSPUR").out == "Removed Larkspur.pdf\n"
    assert cli("reports", "--json").records == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_bad_line_of_a_batch_is_named(cli, newline):
    Path("talks.jsonl").write_text('\n{"id": "a", "reports": [], "turns": [{"q": "?"}]}\n', newline=newline)
    assert "Line 2 of talks.jsonl" in cli("batch", "talks.jsonl").complaint


def test_any_predictions_are_scored(cli, convfinqa_record):
    Path("dev.json").write_text(json.dumps([convfinqa_record]))
    Path("mine.json").write_text(json.dumps([{"id": f"{convfinqa_record['id']}_2", "predicted": ["80", "EOF"]}]))
    (scores,) = cli("score", "convfinqa", "dev.json", "mine.json", "--json").records
    assert scores.items() >= {"turns": 3, "execution_accuracy": 33.33, "program_accuracy": 0, "unanswered": 2}.items()
    assert "Execution accuracy: 33.33%" in cli("score", "convfinqa", "dev.json", "mine.json").out


def test_predictions_never_overwrite_the_questions(cli, convfinqa_record):
    Path("dev.json").write_text(json.dumps([convfinqa_record]))
    assert "overwrite" in cli("replay", "convfinqa", "dev.json", "--predictions", "./dev.json").complaint


def test_compare_prints_a_table_or_traced_cells_and_exports(cli, sample_pdf):
    shown = cli("compare", "revenue", "FCF", "--report", sample_pdf, "--period", "2024-2025", "--export", "a.md")
    assert shown.out.splitlines()[1].split()[-3:] == ["Revenue", "$4,342m", "$4,820m"]
    assert "| Revenue |" in Path("a.md").read_text("utf-8")
    (row,) = cli("compare", "revenue", "--period", "2025", "--period", "2019", "--json").records
    assert row["periods"]["FY2019"] is None and row["periods"]["FY2025"]["sources"][0]["page"] == 4


def test_a_numeric_answer_does_not_wait_for_the_passage_model(sample_pdf):
    assert "sentence_transformers" not in imported_by("ask", "--report", sample_pdf, "What were net sales in 2025?")


def test_an_open_workspace_such_as_the_apps_follows_what_commands_do_beside_it(sample_pdf):
    def command(*arguments):
        subprocess.run([sys.executable, "-m", "tieout", *arguments], check=True, capture_output=True)

    conversation = tieout.Workspace().start()
    assert conversation.reports == []
    command("add", sample_pdf)
    assert conversation.ask("What were net sales in 2025?").value == 4820e6
    command("reread", "annual report")
    command("rename", "annual report", "Renamed")
    command("conversations", "1", "--rename", "Sales")
    turn = conversation.ask("And in 2024?")
    assert (turn.value, turn.sources[0].report, conversation.title) == (4342e6, "Renamed", "Sales")
    command("remove", "renamed")
    assert conversation.ask("What were net sales in 2023?").kind == "not_found"


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's resource limits")
def test_a_question_beyond_the_limit_is_refused_within_little_memory_and_time():
    Path("long.txt").write_text("What was revenue in 2025 " * 1_000_000)
    capped = ["bash", "-c", 'ulimit -d 500000 -t 5; exec "$@"', "-", sys.executable, "-m", "tieout"]
    done = subprocess.run([*capped, "batch", "long.txt"], capture_output=True, text=True)
    assert done.stderr == "Conversation 1: The question is longer than 5,000 characters; shorten it.\n"
