import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect


@pytest.fixture
def table(screen):
    screen.open().button("Compare").click()
    table = screen.page.get_by_role("table", name="Comparison")
    expect(table).to_contain_text("Larkspur Ridge")
    return table


def compare(screen, metrics, periods=""):
    screen.page.get_by_label("Metrics").fill(metrics)
    screen.page.get_by_label("Periods").fill(periods)
    screen.page.keyboard.press("Enter")


def test_chosen_metrics_are_laid_out_traced_and_exported(screen, table, tmp_path):
    compare(screen, "net income, gross margin", "2024,2025")
    expect(table.locator("thead th")).to_have_text(["FY2024", "FY2025"])
    expect(table.get_by_role("row", name="Net income").get_by_role("button")).to_have_text(["$482m", "$585m"])

    table.get_by_role("button", name="43.0%").click()
    screen.page.get_by_label("The working of the figure").get_by_role("button", name="$4,820m").click()
    expect(screen.highlighted).to_contain_text("Total net sales FY2025")

    screen.open()
    with screen.page.expect_download() as download:
        screen.page.get_by_role("link", name="Excel").click()
    download.value.save_as(tmp_path / "table.xlsx")
    assert "Gross margin" in {
        each.value for sheet in load_workbook(tmp_path / "table.xlsx") for row in sheet for each in row
    }


def test_a_conversation_starts_from_a_cell(screen, table):
    table.get_by_role("button", name="$585m").click()
    screen.button("Start a conversation").click()
    screen.page.wait_for_selector(".turn")
    screen.ask("And in 2024?")
    expect(screen.figures).to_have_text(["$585m", "$482m"])


def test_an_unknown_metric_is_explained_as_text_and_left_to_be_corrected(screen, table):
    compare(screen, "revenue, <i>zest</i>")
    expect(screen.page.locator(".comparison .notice")).to_contain_text("<i>zest</i>")
    expect(screen.page.get_by_label("Metrics")).to_have_value("revenue, <i>zest</i>")
