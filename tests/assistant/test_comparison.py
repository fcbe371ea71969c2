import shutil
import subprocess

import openpyxl
import pytest
from markdown_it import MarkdownIt

from assistant.workspace import Workspace
from index.errors import TieoutError
from tests.index.pages import annual_report


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filings")
    annual_report(folder, "Orchard Tools", 2022, 1150)  # recast to 1,100 in the next report
    annual_report(folder, "Orchard Tools", 2023, 1200)
    annual_report(folder, "Quillon Ferries", 2023, 2000, "June 30", "(In millions of euros)")
    workspace = Workspace(tmp_path_factory.mktemp("home"))
    workspace.add(folder)
    return workspace


@pytest.fixture(scope="module")
def comparison(workspace):
    return workspace.compare(["sales", "Gross Margin"])


def values(comparison):
    return {(row.company, row.metric): [cell and cell.value for cell in row.cells] for row in comparison.rows}


def test_metrics_are_laid_out_by_company_and_period_and_each_cell_is_traced(comparison):
    assert comparison.periods == ("FY2021", "FY2022", "FY2023")
    assert values(comparison) == {
        ("Orchard Tools", "Revenue"): [1050e6, 1100e6, 1200e6],
        ("Orchard Tools", "Gross margin"): pytest.approx([450 / 1050, 500 / 1100, 0.5]),
        ("Quillon Ferries", "Revenue"): [None, 1900e6, 2000e6],
        ("Quillon Ferries", "Gross margin"): [None, pytest.approx(1300 / 1900), 0.7],
    }
    margin = comparison.rows[3].cells[2]
    assert [(each.report, each.printed) for each in margin.sources] == [
        ("Quillon Ferries 2023.pdf", "1,400"),
        ("Quillon Ferries 2023.pdf", "2,000"),
    ]
    assert margin.steps and margin.definitions


def test_year_ends_currencies_and_recasts_are_noticed(workspace, comparison):
    year_ends, currencies, *recasts = comparison.notices
    assert "in December 2023 for Orchard Tools and in June 2023 for Quillon Ferries" in year_ends
    assert "Quillon Ferries reports in EUR" in currencies
    assert any("was recast" in notice and "1,150" in notice for notice in recasts)
    assert workspace.compare("revenue", periods="2023", companies="orchard").notices == ()


@pytest.mark.parametrize(
    ("periods", "names"),
    [
        (["FY23", "2021"], ("FY2021", "FY2023")),
        (["2021-23"], ("FY2021", "FY2022", "FY2023")),
        (["Q4 2022 to Q2 2023"], ("Q4 FY2022", "Q1 FY2023", "Q2 FY2023")),
        (["H1 2023"], ("6 months to Q2 FY2023",)),
    ],
)
def test_periods_are_read_as_analysts_write_them(workspace, periods, names):
    assert workspace.compare("revenue", periods=periods).periods == names


def test_a_year_never_stands_in_for_a_quarter(workspace):
    assert not any(cell for row in workspace.compare("revenue", periods="Q4 2023").rows for cell in row.cells)


def test_a_metric_may_be_defined_on_the_spot(workspace):
    compared = workspace.compare("markup = gross profit / cost of sales", "Orchard Tools 2023", "2023")
    assert list(values(compared).values()) == [[1.0]]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"metrics": []}, "No metric"),
        ({"metrics": "gros margn"}, "'Gross margin'"),
        ({"metrics": "Europe revenue"}, "not one metric"),
        ({"metrics": "revenue, net income"}, "one at a time"),
        ({"metrics": ["revenue"] * 51}, "up to 50 metrics"),
        ({"periods": "soon"}, "not a fiscal period"),
        ({"periods": "June 2023"}, "not a fiscal period"),
        ({"periods": "1980-2050"}, "up to 40 periods"),
        ({"companies": "Nobody"}, "No report is from"),
        ({"reports": []}, "no report to compare"),
    ],
)
def test_what_cannot_be_compared_is_named(workspace, arguments, reason):
    with pytest.raises(TieoutError, match=reason):
        workspace.compare(**{"metrics": "revenue"} | arguments)


def test_a_follow_up_builds_on_a_cell(workspace, comparison):
    conversation = workspace.start(save=False)
    conversation.keep(comparison.rows[2].cells[2])
    assert conversation.ask("And in 2022?").value == 1900e6


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_the_table_in_the_workbook_follows_a_changed_input(comparison, tmp_path):
    book = openpyxl.load_workbook(comparison.export(tmp_path / "table.xlsx"))
    next(cell for cell in book["Inputs"]["B"] if cell.value == 2000e6).value = 2800e6
    book.save(tmp_path / "edited.xlsx")
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    subprocess.run([*office, "--convert-to", "xlsx", "--outdir", "out", "edited.xlsx"], cwd=tmp_path, check=True)
    rows = list(openpyxl.load_workbook(tmp_path / "out/edited.xlsx", data_only=True)["Table"].values)
    assert rows[0] == ("Company", "Metric", "FY2021", "FY2022", "FY2023")
    assert rows[3] == ("Quillon Ferries", "Revenue", "n/a", 1900e6, 2800e6)
    assert rows[4][4] == 0.5 and rows[6][0] == comparison.notices[0]


def test_markdown_and_html_hold_the_table_and_a_name_stays_text(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.add(annual_report(tmp_path, "Orchard Tools", 2023, 1200))
    workspace.correct_profile("Orchard Tools 2023", company="<b>Bold</b> *Tools*")
    compared = workspace.compare("revenue")
    markdown = MarkdownIt("commonmark").enable("table").render(compared.render(".md").decode())
    html = compared.render(".html").decode()
    assert all("<td>&lt;b&gt;Bold&lt;/b&gt; *Tools*</td>" in page and "<b>" not in page for page in (markdown, html))
    assert ">$1,200m</td>" in markdown
    assert '<a href="#question-2">$1,200m</a>' in html and 'id="question-2"' in html
