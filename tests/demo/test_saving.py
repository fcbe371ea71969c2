import sqlite3
from contextlib import closing

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from reportlab.platypus import SimpleDocTemplate

from assistant.explain import answer
from assistant.expression import Operation
from demo.sample.typeset import Row, prose, table

LABELS = ("<img src=x onerror=alert(1)>", "![a](b) **c** ${d} {{e}}", "=SUM(A1:A9) costs")


def export(screen, kind):
    screen.page.get_by_text("Export", exact=True).click()
    with screen.page.expect_download() as download:
        screen.page.get_by_role("link", name=kind).click()
    return download.value


def test_a_conversation_can_be_left_reopened_renamed_and_deleted(screen, workspace, save, cell):
    save(cell("Net income", 2025))
    screen.reopen_latest()
    screen.button("New conversation").click()
    expect(screen.turns).to_have_count(0)
    screen.reopen_latest()
    screen.conversations.locator("summary").click()
    screen.conversations.get_by_label("Title").fill("Profit check")
    screen.page.keyboard.press("Enter")
    expect(screen.page.locator("#heading h2")).to_have_text("Profit check")
    screen.conversations.locator("summary").click()
    screen.button("Delete").click()
    expect(screen.turns).to_have_count(0)
    assert workspace.conversations() == []


@pytest.mark.parametrize(("kind", "ending"), [("Markdown", "md"), ("HTML", "html")])
def test_a_conversation_downloads_as_a_document(screen, save, cell, kind, ending):
    save(cell("Net income", 2025))
    screen.reopen_latest()
    download = export(screen, kind)
    assert download.suggested_filename == f"A saved question.{ending}"
    assert "585m" in download.path().read_text(encoding="utf-8")


def test_markup_and_formulas_in_a_report_stay_text(screen, workspace, save, cell, tmp_path):
    path = tmp_path / "=1+1 <b>*x*&amp;'\".pdf"
    rows = [Row(label, (10 * count + 1, 10 * count), dollars=True) for count, label in enumerate(LABELS, 1)]
    SimpleDocTemplate(str(path)).build([*prose("Costs (in millions):"), table("Year", ("2025", "2024"), rows)])
    workspace.add(path)
    figures = tuple(cell(label, 2025, path.name) for label in LABELS)
    save(answer(LABELS[0], Operation("series", figures)))
    screen.reopen_latest()
    expect(screen.reports.locator(".item b").last).to_have_text(path.name)
    expect(screen.turns.locator(".sources .what")).to_have_text(LABELS)
    expect(screen.highlighted).to_contain_text(LABELS[0])
    expect(screen.page.locator(".drawn img")).to_have_count(1)  # the page

    export(screen, "Excel").save_as(tmp_path / "answers.xlsx")
    cells = [each for sheet in load_workbook(tmp_path / "answers.xlsx") for row in sheet for each in row]
    assert {each.data_type for each in cells if "SUM(A1" in str(each.value) or "1+1" in str(each.value)} == {"s"}
    assert "<img" not in export(screen, "HTML").path().read_text(encoding="utf-8")


def test_markup_in_a_message_stays_text(screen, workspace, tmp_path):
    SimpleDocTemplate(str(tmp_path / "memo.pdf")).build(prose("Revenue was $12 million."))
    workspace.rename_report(workspace.add(tmp_path / "memo.pdf")[0], LABELS[0])
    screen.open().reports.locator("summary").first.click()
    screen.reports.get_by_label("Name", exact=True).first.fill(LABELS[0])
    screen.page.keyboard.press("Enter")
    expect(screen.page.locator(".toast-body")).to_contain_text(f"already called {LABELS[0]}")


def test_a_tab_whose_conversation_was_deleted_elsewhere_starts_afresh(screen, workspace, save, cell):
    save(cell("Net income", 2025))
    screen.reopen_latest()
    workspace.conversation(workspace.conversations()[0].id).delete()
    expect(screen.open().page.locator("#heading h2")).to_have_text("New conversation")


def test_a_damaged_conversation_does_not_blank_the_app(screen, workspace, save, cell):
    save(cell("Net income", 2025))
    screen.reopen_latest()
    with closing(sqlite3.connect(workspace.home / "conversations.sqlite")) as database, database:
        database.execute("UPDATE turns SET body = '{'")
    screen.open().conversations.locator(".item").click()
    expect(screen.page.locator(".toast-body")).to_contain_text("is damaged")


def test_the_conversation_and_its_page_survive_a_reload_and_a_restart(screen, server, save, cell):
    save(cell("Net income", 2025))
    screen.reopen_latest()
    expect(screen.open().figures).to_have_text(["$585m"])
    screen.page.goto("about:blank")
    server.stop()
    assert list(server.temporary.glob("tieout-uploads-*")) == []
    server.start()
    expect(screen.open().figures).to_have_text(["$585m"])
    expect(screen.highlighted).to_contain_text("Net income FY2025")


def test_after_a_reload_the_headers_above_the_highlight_are_in_sight(screen, save, cell):
    save(cell("Total net sales", 2025))
    screen.reopen_latest()
    expect(screen.open().page.locator(".highlight")).to_be_in_viewport()
    expect(screen.page.locator("#page .frame")).to_have_js_property("scrollTop", 0)
