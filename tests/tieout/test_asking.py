"""From a PDF to answers, through the command line and Python, with the shipped model."""

import io
import json
from pathlib import Path

import pytest

import tieout

QUESTIONS = ["What were net sales in 2025?", "And in 2024?", "What was the percentage change?"]
ANSWERS = pytest.approx([4820e6, 4342e6, 478 / 4342])


def test_ask_prints_a_traced_turn_per_question(cli, sample_pdf):
    turns = cli("ask", "--report", sample_pdf, "--json", *QUESTIONS).records
    assert [turn["value"] for turn in turns] == ANSWERS
    assert (turns[2]["kind"], turns[2]["unit"], turns[2]["text"]) == ("number", "ratio", "11.0%")
    assert turns[2]["steps"][-1]["value"] == turns[2]["value"]
    assert [(each["report"], each["printed"].lstrip("$ ")) for each in turns[2]["sources"]] == [
        (sample_pdf.name, "4,820"),
        (sample_pdf.name, "4,342"),
    ]
    assert cli("conversations", "--json").records == []


def test_ask_covers_the_library_and_can_save_and_export(cli, sample_pdf):
    cli("add", sample_pdf)
    assert "Step 1:" in cli("ask", "--save", "--export", "now.md", *QUESTIONS).out
    assert [turn["value"] for turn in cli("conversations", 1, "--json").records] == ANSWERS
    cli("export", 1, "later.md")
    assert Path("later.md").read_bytes() == Path("now.md").read_bytes()


def test_a_batch_goes_on_after_a_conversation_that_fails(cli, sample_pdf):
    cli("add", sample_pdf)
    turns = [{"question": question} for question in QUESTIONS]
    talks = {"lost": ["absent.pdf"], "found": [sample_pdf.name], "bare": []}
    lines = [json.dumps({"id": name, "reports": reports, "turns": turns}) for name, reports in talks.items()]
    Path("talks.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    outcome = cli("batch", "talks.jsonl", "--reports", sample_pdf.parent, "--json")
    lost, found, bare = map(json.loads, outcome.out.splitlines())
    assert "absent.pdf" in outcome.complaint
    assert (lost["id"], lost["turns"]) == ("lost", [])
    assert [turn["value"] for turn in found["turns"]] == ANSWERS
    assert bare["turns"][0]["kind"] == "not_found"


def test_a_chat_survives_a_mistake_and_can_be_resumed(cli, sample_pdf, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{QUESTIONS[0]}\n/formula add(\n\n{QUESTIONS[1]}\n/quit\n"))
    first = cli("chat", "--report", sample_pdf)
    assert "$4,342m" in first.out
    assert "ends too early" in first.err
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{QUESTIONS[2]}\n/export talk.html\n"))
    assert cli("chat", "--resume", 1).status == 0
    assert "11.0%" in Path("talk.html").read_text("utf-8")


def test_a_saved_definition_is_used_and_shown(cli, sample_pdf):
    assert cli("define", "research intensity = research and development / gross profit").status == 0
    (turn,) = cli("ask", "--report", sample_pdf, "--json", "What was research intensity in 2025?").records
    assert turn["value"] == pytest.approx(386 / 2073)
    assert turn["definitions"]


def test_an_overview_is_traced(cli, sample_pdf):
    turns = cli("overview", sample_pdf, "--json").records
    assert 4820e6 in [turn["value"] for turn in turns]
    assert all(turn["sources"] and turn["steps"] for turn in turns)


def test_python_gives_the_same_answers(sample_pdf):
    assert [turn.value for turn in tieout.ask(QUESTIONS, sample_pdf)] == ANSWERS


def test_a_correction_by_a_click_is_saved_and_outlives_the_report(sample_pdf):
    workspace = tieout.Workspace()
    conversation = workspace.start(sample_pdf)
    turns = [conversation.ask(question) for question in QUESTIONS]
    place = next(fact.location for fact in workspace.report(sample_pdf).facts if fact.value == 4010e6)
    conversation.swap_operand(1, turns[1].sources[0], workspace.operand_at(sample_pdf, place.page, *place.bbox[:2]))
    workspace.remove_report(sample_pdf)

    reopened = tieout.Workspace().conversation(conversation.id)
    assert reopened.turns[2].value == pytest.approx(810 / 4010)
    assert reopened.turns[2].notices
    assert reopened.ask(QUESTIONS[0]).kind == "not_found"


def test_suggested_questions_can_be_answered(sample_pdf):
    suggestions = tieout.Workspace().suggestions([sample_pdf])
    assert suggestions
    assert all(tieout.ask(question, sample_pdf)[0].kind != "not_found" for question in suggestions)
