"""The annual report of a fictional company, for trying the app and for tests."""

from pathlib import Path

from reportlab.lib.pagesizes import LETTER
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, SimpleDocTemplate

from demo.sample import narrative, statements
from demo.sample.figures import COMPANY

SAMPLE_NAME = "Larkspur Ridge 2025 annual report.pdf"
MARGIN = 54
PAGES = (
    narrative.cover,
    narrative.business,
    narrative.discussion,
    statements.income_statement,
    statements.balance_sheet,
    statements.cash_flow_statement,
    statements.segment_note,
    statements.debt_and_quarterly_notes,
)


def write_sample(path: Path) -> Path:
    """The bytes are the same every time, so a library recognises a sample that it already holds."""
    document = SimpleDocTemplate(
        str(path), pagesize=LETTER, leftMargin=MARGIN, rightMargin=MARGIN, title=COMPANY, invariant=True
    )
    story = [flowable for page in PAGES for flowable in (*page(), PageBreak())]
    document.build(story[:-1], onLaterPages=_number_page)
    return path


def _number_page(canvas: Canvas, document: SimpleDocTemplate) -> None:
    canvas.setFont("Times-Roman", 9)
    canvas.drawCentredString(LETTER[0] / 2, MARGIN / 1.5, str(document.page))
