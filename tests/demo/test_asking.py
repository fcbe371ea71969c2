from dataclasses import replace

import pytest
from playwright.sync_api import expect

from assistant.explain import answer
from assistant.expression import Earlier, Operand, Operation
from assistant.turn import Reading, Turn
from demo.sample import SAMPLE_NAME

THREE_TURNS = ("What was net income in 2025?", "And in 2024?", "What was the percentage change?")


def highlighted_box(screen):
    """In points of the sample's page, which is 612 wide."""
    image, mark = (screen.page.locator(part).bounding_box() for part in ("#page img", ".highlight"))
    left, top, scale = mark["x"] - image["x"], mark["y"] - image["y"], 612 / image["width"]
    return [scale * edge for edge in (left, top, left + mark["width"], top + mark["height"])]


def test_upload_three_turns_and_a_highlighted_source(screen, workspace, sample_pdf, cell):
    workspace.remove_report(SAMPLE_NAME)
    screen.open().upload(sample_pdf)
    expect(screen.reports).to_contain_text("Larkspur Ridge Instruments")
    screen.ask(*THREE_TURNS)
    expect(screen.figures).to_have_text(["$585m", "$482m", "21.4%"])
    expect(screen.turns.last.locator(".understood")).to_contain_text("from FY2024 to FY2025")

    screen.turns.last.locator(".steps").get_by_role("button", name="$482m").first.click()
    expect(screen.highlighted).to_contain_text("Net income FY2024")
    expect(screen.page.locator(".highlight")).to_be_in_viewport()
    assert highlighted_box(screen) == pytest.approx(cell("Net income", 2024).source.bbox, abs=5)


def test_the_empty_app_offers_the_sample_and_opens_it_on_traceable_key_figures(screen, workspace):
    workspace.remove_report(SAMPLE_NAME)
    screen.open().button("Try the sample report").click()
    margin = screen.page.locator(".overview details", has=screen.page.locator("summary", has_text="43.0%"))
    margin.locator("summary").click()
    margin.locator(".steps").get_by_role("button", name="$4,820m").click()
    expect(screen.highlighted).to_contain_text("Total net sales FY2025")
    margin.get_by_role("button", name="Start a conversation").click()
    expect(screen.figures).to_have_text(["43.0%"])


def test_a_suggested_follow_up_gets_an_answer(screen):
    screen.open().ask(THREE_TURNS[0])
    screen.page.get_by_label("Suggested questions").get_by_role("button").first.click()
    expect(screen.turns).to_have_count(2)
    expect(screen.turns.last.locator(".steps")).to_be_visible()


def test_a_clarification_is_answered_with_a_button(screen, save, cell):
    readings = (Reading("Basic earnings", cell("Basic", 2025)), Reading("Diluted earnings", cell("Diluted", 2025)))
    save(Turn("Earnings?", "Earnings?", "clarify", "Which do you mean?", readings=readings))
    screen.reopen_latest()
    screen.button("Diluted earnings").click()
    expect(screen.figures).to_have_text(["$3.90"])
    expect(screen.turns.first.get_by_role("button", name="Basic earnings")).to_be_disabled()


def test_an_earlier_result_leads_to_its_turn(screen, save, cell):
    sales = cell("Total net sales", 2025)
    others = [cell("Goodwill", year) for year in (2025, 2024, 2025, 2024)]
    save(sales, *others, Operation("divide", (cell("Net income", 2025), Earlier(0, sales))))
    screen.reopen_latest()
    expect(screen.turns.first).not_to_be_in_viewport()
    screen.button("result of question 1").click()
    expect(screen.turns.first).to_be_focused()
    expect(screen.turns.first).to_be_in_viewport()


def test_a_series_is_charted_and_its_bars_lead_to_their_cells(screen, save, cell):
    save(Operation("series", tuple(cell("Other income", year) for year in (2023, 2024, 2025))))
    screen.reopen_latest()
    bars = screen.page.get_by_label("Chart").get_by_role("button")
    expect(bars.locator("b")).to_have_text(["-$7m", "$9m", "$13m"])
    loss, _, gain = (bar.bounding_box() for bar in bars.locator("i").all())
    assert loss["width"] / gain["width"] == pytest.approx(7 / 13, abs=0.01)
    assert loss["x"] + loss["width"] == pytest.approx(gain["x"], abs=1)
    bars.last.click()
    expect(screen.highlighted).to_contain_text("$13m")


def test_operands_show_whether_they_tie_out_and_whether_they_came_from_ocr(screen, save, cell):
    scanned = cell("Goodwill", 2025)
    scanned = replace(scanned, source=replace(scanned.source, foots=False, repeated=False, ocr=True))
    save(Operation("divide", (scanned, cell("Total assets", 2025))))
    screen.reopen_latest()
    expect(screen.turns.locator(".badge")).to_have_text(["OCR", "unconfirmed", "✓ ties out"])


def test_a_question_with_no_answer_leaves_no_figure_highlighted(screen):
    screen.open().ask(THREE_TURNS[0], "What was net income in 1995?")
    expect(screen.figures).to_have_text(["$585m"])
    expect(screen.page.locator(".highlight")).to_have_count(0)


def test_an_overlong_question_is_refused_and_left_in_the_box(screen):
    screen.open().question.fill("why " * 2000)
    screen.question.press("Enter")
    expect(screen.page.get_by_text("shorten it")).to_be_visible()
    expect(screen.question).to_have_value("why " * 2000)


def test_a_question_that_fails_returns_to_the_box_and_saves_nothing(screen, workspace, request):
    expect(screen.open().page.get_by_label("Suggested questions")).to_be_visible()
    workspace.glossary_file.write_text("not = [toml")
    request.addfinalizer(workspace.glossary_file.unlink)
    screen.question.fill(THREE_TURNS[0])
    screen.question.press("Enter")
    expect(screen.page.locator(".toast-body").first).to_contain_text("glossary.toml")
    expect(screen.question).to_have_value(THREE_TURNS[0])
    assert workspace.conversations() == []


def test_the_keyboard_reaches_operands_pages_and_the_question(screen, save, cell):
    save(Operation("divide", (cell("Net income", 2025), cell("Total assets", 2025))))
    screen.reopen_latest()
    keyboard = screen.page.keyboard
    screen.turns.first.focus()
    for key in ("Tab", "Tab", "Enter"):
        keyboard.press(key)
    expect(screen.highlighted).to_contain_text("Total assets FY2025")
    keyboard.press("]")
    expect(screen.page.get_by_alt_text("Page 6 of")).to_be_visible()
    keyboard.press("/")
    expect(screen.question).to_be_focused()


def test_the_theme_follows_the_system_until_it_is_switched(screen):
    screen.page.emulate_media(color_scheme="dark")
    area = screen.open().page.locator("#library-area")
    expect(area).to_have_css("background-color", "rgb(13, 21, 38)")
    screen.button("light and dark").click()
    screen.open()
    expect(area).to_have_css("background-color", "rgb(246, 248, 250)")


def test_all_three_areas_fit_a_laptop_screen(screen, save, cell):
    save(*[cell("Net income", 2025)] * 8)
    screen.reopen_latest()
    for part in (screen.reports, screen.question, screen.highlighted):
        expect(part).to_be_in_viewport(ratio=0.99)
    size = screen.page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert size == [1280, 720]


def test_a_half_typed_question_survives_a_reload_and_the_last_one_can_be_recalled(screen, save, cell):
    save(cell("Net income", 2025))
    screen.reopen_latest()
    screen.question.press("ArrowUp")
    expect(screen.question).to_have_value("A saved question")
    screen.question.fill("And in 2024?")
    screen.page.reload()
    expect(screen.figures).to_have_text(["$585m"])
    screen.question.press("Enter")
    expect(screen.turns.last).to_contain_text("And in 2024?")


def test_a_failed_calculation_lists_its_operands_apart_from_the_nearest_places(screen, save, cell):
    failed = answer("Per nothing?", Operation("divide", (cell("Net income", 2025), Operand(0))))
    save(replace(failed, sources=(*failed.sources, cell("Goodwill", 2025).source)))
    screen.reopen_latest()
    expect(screen.turns.locator(".sources .what:visible")).to_have_text(["Net income"])


def test_a_series_over_lines_is_labelled_by_them(screen, save, cell):
    save(Operation("series", (cell("Goodwill", 2025), cell("Total assets", 2025))))
    screen.reopen_latest()
    expect(screen.page.get_by_label("Chart").get_by_role("button")).to_contain_text(["Goodwill", "Total assets"])


def test_hiding_the_library_makes_the_page_larger(screen, save, cell):
    save(cell("Net income", 2025))
    screen.reopen_latest()
    before = screen.page.locator("#page img").bounding_box()["width"]
    screen.button("Hide or show the library").click()
    expect(screen.reports).to_be_hidden()
    assert screen.page.locator("#page img").bounding_box()["width"] > 1.3 * before


def test_stated_numbers_are_listed_as_such_with_an_empty_library(screen, workspace, save):
    workspace.remove_report(SAMPLE_NAME)
    save(Operation("multiply", (Operand(2000, "USD", "Principal"), Operand(0.05, "ratio", "Rate")), "Interest"))
    screen.reopen_latest()
    expect(screen.figures).to_have_text(["$100"])
    stated = screen.page.get_by_label("Stated numbers").get_by_role("listitem")
    expect(stated).to_have_text(["Principal$2,000as stated", "Rate5%as stated"])
    expect(screen.turns.locator(".operand")).to_have_count(0)


def test_a_worked_problem_is_answered_with_an_empty_library(screen, workspace):
    workspace.remove_report(SAMPLE_NAME)
    screen.open().ask("I invest $2,000 at 5% a year, compounded annually. What is it worth after 2 years?")
    expect(screen.figures).to_contain_text(["$2,205"])
    expect(screen.page.get_by_label("Stated numbers")).to_contain_text("$2,000")
