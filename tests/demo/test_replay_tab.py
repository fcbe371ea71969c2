import json

import pytest
from playwright.sync_api import expect

from assistant.benchmarks.convfinqa import load_records
from assistant.benchmarks.convfinqa_replay import marked
from assistant.benchmarks.convfinqa_score import read_predictions
from assistant.dsl import execute, parse
from demo.replay_file import EXAMPLE


@pytest.fixture
def page(screen):
    screen.open().page.get_by_role("tab", name="Replay").click()
    expect(screen.page.get_by_text("Turn 1 of 4")).to_be_visible()
    yield screen.page
    if screen.button("Remove the file").count():
        screen.button("Remove the file").click()
        expect(screen.page.get_by_text("The example file")).to_be_visible()


def load(page, path, content):
    path.write_text(json.dumps(content))
    page.get_by_label("Load a benchmark file").set_input_files(path)


def run_whole_file(page):
    page.get_by_role("button", name="Run the whole file").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download predictions").click()
    return read_predictions(download.value.path())


def test_the_example_files_answers_follow_from_its_programs():
    for record in load_records(EXAMPLE):
        assert [round(execute(parse(program)), 5) for program in record.programs] == list(record.answers)


def test_a_conversation_is_stepped_through_beside_its_page_and_the_gold(page):
    expect(page.get_by_label("Our answer").locator("code")).to_have_text("4820")
    expect(page.locator("#replay mark")).to_have_text(["$ 4820"])
    page.get_by_role("button", name="Next turn").click()
    expect(page.get_by_label("Gold").locator("code")).to_have_text("4342")
    page.locator("#replay-controls").get_by_label("Conversation").click()
    page.get_by_role("option", name="debt").click()
    expect(page.get_by_label("Gold").locator("code")).to_have_text("125")


def test_a_whole_file_shows_the_scores_of_the_predictions_that_it_offers(page):
    scores = marked(load_records(EXAMPLE), run_whole_file(page)).scores
    shown = ["10", f"{scores.execution_accuracy:.2f}%", f"{scores.program_accuracy:.2f}%"]
    assert page.locator(".bench-headline dd").all_inner_texts()[:3] == shown
    selection = f"{scores.groups['number_selection'].execution_accuracy:.2f}"
    expect(page.get_by_role("row", name="Number selection")).to_contain_text(selection)
    expect(page.get_by_label("Execution accuracy by turn").locator("rect")).to_have_count(len(scores.by_turn))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the misses").click()
    assert "Misses in The example file" in download.value.path().read_text("utf-8")


def test_a_file_without_gold_is_replayed_without_scores(page, convfinqa_record, tmp_path):
    questions = {"dialogue_break": convfinqa_record["annotation"]["dialogue_break"]}
    load(page, tmp_path / "test.json", [convfinqa_record | {"annotation": questions, "qa": None}])
    expect(page.get_by_label("Gold")).to_contain_text("no gold")
    assert list(run_whole_file(page)) == [f"{convfinqa_record['id']}_{turn}" for turn in range(3)]
    expect(page.get_by_text("accuracy")).to_have_count(0)


def test_a_file_of_another_kind_is_explained_and_the_last_one_stays(page, tmp_path):
    load(page, tmp_path / "other.json", {"a": 1})
    expect(page.locator(".toast-body")).to_contain_text("other.json has the wrong form")
    page.get_by_role("button", name="Next turn").click()
    expect(page.get_by_text("Turn 2 of 4")).to_be_visible()


def test_a_loaded_file_outlives_a_reload_until_it_is_removed(page, convfinqa_record, tmp_path, server):
    load(page, tmp_path / "own.json", [convfinqa_record])
    expect(page.get_by_text("Turn 1 of 3")).to_be_visible()
    page.reload()
    page.get_by_role("tab", name="Replay").click()
    expect(page.get_by_text("Turn 1 of 3")).to_be_visible()
    assert [path.name for path in (server.home / "replay").iterdir()] == ["own.json"]
    page.get_by_role("button", name="Remove the file").click()
    expect(page.get_by_text("Turn 1 of 4")).to_be_visible()
    assert not (server.home / "replay").exists()


def test_a_finchain_problem_shows_its_steps_aligned_with_the_gold_ones(page, tmp_path):
    question = "What is 600 / 400?"
    solution = "Step 1: <b>Current assets</b> = $600\nStep 2: Current ratio = 600 / 400 = 1.5"
    load(page, tmp_path / "ratios.jsonl", {"question": question, "solution": solution, "level": "Basic"})
    steps = page.get_by_label("The steps, aligned")
    expect(steps).to_contain_text("Step 1 <b>Current assets</b> = $600")
    expect(steps).to_contain_text("FAC 1")
    page.get_by_role("button", name="Run the whole file").click()
    expect(page.get_by_role("row", name="Basic")).to_contain_text("100.00")
