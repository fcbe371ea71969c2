import json

import pytest
from playwright.sync_api import expect

from assistant.benchmarks.convfinqa import load_records
from assistant.benchmarks.convfinqa_score import read_predictions, score
from assistant.dsl import execute, parse
from demo.replay import EXAMPLE


@pytest.fixture
def page(screen):
    screen.open().page.get_by_role("tab", name="Replay").click()
    expect(screen.page.get_by_text("Turn 1 of 4")).to_be_visible()
    return screen.page


def load(page, path, content):
    path.write_text(json.dumps(content))
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load a ConvFinQA file").click()
    chooser.value.set_files(path)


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
    scores = score(load_records(EXAMPLE), run_whole_file(page))
    shown = ["10", f"{scores.execution_accuracy:.1f}%", f"{scores.program_accuracy:.1f}%"]
    expect(page.locator(".score b")).to_have_text(shown)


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
