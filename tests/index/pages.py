"""Real PDFs, laid out by the point, and the means to look into what is read from them."""

from reportlab.pdfgen.canvas import Canvas

from index.meaning.assemble import assemble
from index.pdf.document import open_pdf
from index.pdf.page import read_page

WIDTH, HEIGHT, PITCH, SIZE = 612, 792, 13, 9
EDGES = (400, 480, 560)

INCOME = [
    ("Net sales", "$ 1,200", "$ 1,000"),
    ("Cost of sales", "700", "640"),
    ("Gross profit", "500", "360"),
    ("Other expense", "(120)", "(60)"),
    ("Net income", "$ 380", "$ 300"),
]


class Pages:
    """Writes from the top down."""

    def __init__(self, path, width=WIDTH, **options):
        self.path, self.y = path, 60
        self.canvas = Canvas(str(path), (width, HEIGHT), invariant=True, **options)

    def put(self, x, text, align="left", bold=False, size=SIZE, raised=0):
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        draw = {"left": "drawString", "right": "drawRightString", "centre": "drawCentredString"}[align]
        getattr(self.canvas, draw)(x, HEIGHT - self.y + raised, text)
        return self

    def underline(self, left, right):
        self.canvas.line(left, HEIGHT - self.y - 3, right, HEIGHT - self.y - 3)
        return self

    def down(self, lines=1):
        self.y += PITCH * lines
        return self

    def text(self, *lines, x=50):
        for line in lines:
            self.put(x, line).down()
        return self.down()

    def heading(self, text, size=11, x=50):
        return self.put(x, text, bold=True, size=size).down(2)

    def row(self, label, *cells, x=50, edges=EDGES):
        self.put(x + 4 * (len(label) - len(label.lstrip())), label.strip())
        for edge, cell in zip(edges, cells, strict=False):
            self.put(edge, cell, "right")
        return self.down()

    def table(self, *rows, **place):
        for row in rows:
            self.row(*row, **place)
        return self.down()

    def income_statement(self, title="Consolidated Statements of Income"):
        return self.heading(title).table(("(In millions)", "2023", "2022"), *INCOME)

    def cover(self, form, period):
        self.text("SECURITIES AND EXCHANGE COMMISSION", "Washington, D.C. 20549").heading(f"FORM {form}").text(period)
        return self.heading("Orchard Tools, Inc.", 18).text("(Exact name of registrant as specified)").turn()

    def turn(self):
        self.canvas.showPage()
        self.y = 60
        return self

    def save(self):
        self.canvas.save()
        return self.path

    def read(self):
        return read_here(self.save())


def read_here(path):
    """In this process, which is quicker than starting workers for a page or two."""
    with open_pdf(path) as document:
        pages = [read_page(document, number + 1) for number in range(len(document))]
    return assemble("id", path.name, len(pages), [block for page in pages for block in page or ()])


def cells(report, row):
    return [fact for fact in report.facts if fact.kind == "cell" and fact.labels.row == row]


def values(report, row):
    return [fact.value for fact in cells(report, row)]


def periods(report, row):
    return [fact.period and fact.period.name for fact in cells(report, row)]


def columns(report, row):
    return [fact.labels.column for fact in cells(report, row)]


def annual_report(folder, company, year, sales, month="December 31", note="(In millions of dollars)", more=()):
    """Sales grew by 100 in the year, and all costs come to 800. `more` are the rows of a second table."""
    page = Pages(folder / f"{company} {year}.pdf").text("SECURITIES AND EXCHANGE COMMISSION").heading("FORM 10-K")
    page.text(f"For the fiscal year ended {month}, {year}").heading(f"{company}, Inc.", 18)
    page.text("(Exact name of registrant as specified)").turn().heading("Consolidated Statements of Income")
    amounts = {"Net sales": sales, "Cost of sales": 0, "Gross profit": sales - 600, "Net income": sales - 800}
    rows = [(row, f"{now:,}", f"{now - 100:,}") if now else (row, "600", "600") for row, now in amounts.items()]
    header = (note, str(year), str(year - 1))
    page.table(header, *rows)
    if more:
        page.heading("Running costs").table(header, *more)
    page.heading("Litigation").text(f"A former supplier sued us in {year} for breach of contract.")
    return page.save()


def endless_page(page):
    """Each form shows the one before it ten times, so a reader has a billion squares to place."""
    canvas = page.canvas
    for depth in range(10):
        canvas.beginForm(f"level{depth}")
        for _ in range(10):
            canvas.doForm(f"level{depth - 1}") if depth else canvas.rect(0, 0, 1, 1)
        canvas.endForm()
    canvas.doForm("level9")
    return page.turn()
