from dataclasses import replace

import pytest
from playwright.sync_api import expect

from assistant.explain import answer
from assistant.expression import Earlier, Operation


@pytest.fixture
def margin(screen, save, cell):
    """Net income, then that as a share of sales, with the first answer's source on the page."""
    income = cell("Net income", 2025)
    first = replace(answer("Profit?", income), runners_up=(cell("Operating income", 2025),))
    save(first, Operation("divide", (Earlier(0, income), cell("Total net sales", 2025))))
    screen.reopen_latest()
    expect(screen.figures).to_have_text(["$585m", "12.1%"])
    screen.turns.first.get_by_role("button", name="$585m").click()
    expect(screen.highlighted).to_contain_text("question 1")
    return screen


def test_a_runner_up_replaces_an_operand_and_later_turns_follow(margin):
    margin.page.get_by_text("see others").click()
    margin.page.get_by_label("Other likely figures").get_by_role("button", name="Operating income").click()
    expect(margin.figures).to_have_text(["$795m", "16.5%"])
    expect(margin.turns.last).to_contain_text("The answer was 12.1%")


def test_a_cell_on_another_page_replaces_an_operand_only_once_confirmed(margin):
    margin.page.get_by_label("Page", exact=True).fill("6")
    margin.page.keyboard.press("Enter")
    margin.page.locator(".cell[title$='$766m']").click()
    expect(margin.highlighted).to_contain_text("operating activities")
    expect(margin.figures).to_have_text(["$585m", "12.1%"])
    margin.button("Use this in place of $585m").click()
    expect(margin.figures).to_have_text(["$766m", "15.9%"])


def edit_formula(screen, formula):
    turn = screen.turns.first
    turn.get_by_text("Program").click()
    expect(turn.get_by_label("Formula")).to_have_value("585000000")
    turn.get_by_label("Formula").fill(formula)
    turn.get_by_role("button", name="Recompute").click()


def test_an_edited_formula_is_recomputed(margin):
    edit_formula(margin, "multiply(585000000, 2)")
    expect(margin.figures).to_have_text(["$1,170m", "24.3%"])


def test_a_formula_with_no_result_is_explained_and_changes_nothing(margin):
    edit_formula(margin, "divide(585000000, 0)")
    expect(margin.page.locator(".toast-body")).to_contain_text("zero")
    expect(margin.figures).to_have_text(["$585m", "12.1%"])
    expect(margin.turns.first.get_by_label("Formula")).to_have_value("divide(585000000, 0)")


def test_a_figure_is_found_by_its_row_and_put_in_with_the_keyboard(margin):
    keyboard = margin.page.keyboard
    keyboard.press("f")
    keyboard.type("operating activities")
    margin.page.get_by_label("Found").get_by_role("button", name="766").first.press("Enter")
    expect(margin.highlighted).to_contain_text("$766m")
    for key in ("p", "ArrowRight", "Enter"):
        keyboard.press(key)
    expect(margin.highlighted).to_contain_text("operating activities FY2024")
    keyboard.press("ArrowLeft")
    keyboard.press("Enter")
    expect(margin.highlighted).to_contain_text("$766m")
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(margin.figures).to_have_text(["$766m", "15.9%"])
    expect(margin.turns.first).to_be_focused()


def test_a_figure_found_on_the_page_becomes_an_answer(screen):
    expect(screen.open().page.get_by_label("Key figures", exact=True)).to_be_visible()
    screen.reports.locator(".item").click()
    screen.page.get_by_label("Find in this report").fill("4820")
    screen.page.get_by_label("Found").get_by_role("button").first.click()
    screen.button("Add as an answer").click()
    expect(screen.figures).to_have_text(["$4,820m"])
    screen.ask("And in 2024?")
    expect(screen.figures.last).to_have_text("$4,342m")
