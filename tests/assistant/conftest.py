import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from assistant.dialogue import Dialogue
from assistant.glossary import load_glossary
from index.search import Search
from index.store import Library


class Shelf:
    """A real library, filled with small filings made to order."""

    def __init__(self, folder):
        self.folder, self.library = folder, Library(folder / "library")
        self.search = Search(self.library)

    def add(self, path):
        return self.library.report(self.library.add([path])[0].id)

    def filing(self, company, cover, header, statements, scale="(In millions of dollars)"):
        """`statements` maps each title to its rows of cells."""
        styles = getSampleStyleSheet()
        story = [Paragraph(company, styles["Title"]), *(Paragraph(line, styles["Title"]) for line in cover)]
        for title, rows in statements.items():
            table = Table(
                [*header, *rows], style=[("ALIGN", (1, 0), (-1, -1), "RIGHT"), ("LEFTPADDING", (1, 0), (-1, -1), 14)]
            )
            story += [PageBreak(), Paragraph(title, styles["Heading2"]), Paragraph(scale, styles["Normal"]), table]
        path = self.folder / f"filing {len(self.library.entries())}.pdf"
        SimpleDocTemplate(str(path)).build(story)
        return self.add(path)

    def annual(self, company, year, rows, month="December 31"):
        return self.annual_with(company, {"Consolidated Statements of Income": rows}, year, month)

    def annual_with(self, company, statements, year=2025, month="December 31"):
        cover = ["ANNUAL REPORT", f"For the fiscal year ended {month}, {year}"]
        return self.filing(company, cover, [["", str(year), str(year - 1)]], statements)

    def dialogue(self, *reports):
        return Dialogue(reports, self.search, load_glossary())


@pytest.fixture(scope="session")
def shelf(tmp_path_factory):
    return Shelf(tmp_path_factory.mktemp("shelf"))


@pytest.fixture(scope="session")
def sample(shelf, sample_pdf):
    return shelf.add(sample_pdf)


def income_rows(sales, old_sales):
    return [
        ["Revenue", f"{sales:,}", f"{old_sales:,}"],
        ["Cost of sales", "(700)", "(650)"],
        ["Operating income", f"{sales - 700:,}", f"{old_sales - 650:,}"],
        ["Interest expense", "(20)", "(30)"],
        ["Income before income taxes", f"{sales - 720:,}", f"{old_sales - 680:,}"],
        ["Income tax expense", "(120)", "(100)"],
        ["Net income", f"{sales - 840:,}", f"{old_sales - 780:,}"],
    ]


@pytest.fixture(scope="session")
def ferry(shelf):
    """Its costs and tax are printed as deductions, and its year ends in June."""
    return shelf.annual("Quillon Ferries, Inc.", 2025, income_rows(1320, 1150), "June 30")


@pytest.fixture(scope="session")
def earlier_ferry(shelf):
    """It gives 2024 before the later filing recast it."""
    return shelf.annual("Quillon Ferries, Inc.", 2024, income_rows(1175, 1040), "June 30")


@pytest.fixture(scope="session")
def quarterly(shelf):
    header = [
        ["", "Three Months Ended", "Three Months Ended", "Six Months Ended", "Six Months Ended"],
        ["", "June 30, 2025", "June 30, 2024", "June 30, 2025", "June 30, 2024"],
    ]
    rows = [
        ["Revenue", "540", "500", "1,010", "960"],
        ["Cost of sales", "310", "300", "600", "585"],
        ["Operating income", "230", "200", "410", "375"],
        ["Income tax expense", "46", "42", "83", "78"],
        ["Net income", "184", "158", "327", "297"],
    ]
    cover = ["FORM 10-Q", "For the quarterly period ended June 30, 2025"]
    return shelf.filing("Tarn Orchards, Inc.", cover, header, {"Consolidated Statements of Income": rows})
