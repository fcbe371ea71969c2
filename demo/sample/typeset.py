"""Prose and borderless tables, set as filings set them."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportlab.lib import colors
from reportlab.lib.enums import TA_CENTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Paragraph, Table

from demo.sample.figures import Figures, Lines

TEXT_WIDTH = 492
INDENT = 10
CURRENCY_WIDTH, FIGURE_WIDTH = 20, 50
STRIPE = colors.HexColor("#eaf1f7")

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10.5, leading=14, spaceAfter=9)
HEADING = ParagraphStyle("heading", BODY, fontName="Times-Bold", fontSize=12.5, spaceBefore=10)
SUBHEADING = ParagraphStyle("subheading", BODY, fontName="Times-Bold", spaceBefore=8, spaceAfter=4)
CENTRED = ParagraphStyle("centred", BODY, alignment=TA_CENTER, spaceAfter=4)
TITLE = ParagraphStyle("title", CENTRED, fontName="Times-Bold", fontSize=12)
COVER = ParagraphStyle("cover", TITLE, fontSize=24, leading=30, spaceAfter=18)


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    figures: Figures = ()
    indent: int = 0
    is_total: bool = False
    dollars: bool = False
    decimals: int = 0


def rows(lines: Lines, indent: int = 1, dollars: bool = False, decimals: int = 0) -> list[Row]:
    """As in filings, only a block's first line carries the dollar sign, unless it is in dollars and cents."""
    return [
        Row(label, figures, indent, dollars=dollars and (position == 0 or decimals == 2), decimals=decimals)
        for position, (label, figures) in enumerate(lines.items())
    ]


def total_row(label: str, figures: Figures, dollars: bool = False) -> Row:
    return Row(label, figures, is_total=True, dollars=dollars)


def prose(*paragraphs: str, style: ParagraphStyle = BODY) -> list[Flowable]:
    return [Paragraph(text, style) for text in paragraphs]


def _printed(figure: float, decimals: int) -> str:
    if figure == 0:
        return "—"
    digits = f"{abs(figure):,.{decimals}f}"
    return f"({digits})" if figure < 0 else digits


def table(spanner: str, columns: Sequence[str], body: Sequence[Row]) -> Table:
    grid = [["", spanner] + [""] * (2 * len(columns) - 1), ["", *(cell for name in columns for cell in ("", name))]]
    style: list[tuple[object, ...]] = [
        ("FONT", (0, 0), (-1, -1), "Times-Roman", 9.5),
        ("FONT", (0, 0), (-1, 1), "Times-Bold", 9.5),
        ("SPAN", (1, 0), (-1, 0)),
        ("ALIGN", (1, 1), (-1, -1), "RIGHT"),
        ("ALIGN", (1, 0), (-1, 0), "CENTER"),
        ("LINEBELOW", (1, 0), (-1, 1), 0.5, colors.black),
        ("ROWBACKGROUNDS", (0, 2), (-1, -1), [STRIPE, None]),
        ("RIGHTPADDING", (0, 0), (-1, -1), 3),
    ]
    for line, row in enumerate(body, start=len(grid)):
        currency = "$" if row.dollars else ""
        cells = [cell for figure in row.figures for cell in (currency, _printed(figure, row.decimals))]
        grid.append([row.label, *(cells or [""] * 2 * len(columns))])
        style.append(("LEFTPADDING", (0, line), (0, line), 3 + INDENT * row.indent))
        if row.is_total:
            style.append(("LINEABOVE", (1, line), (-1, line), 0.5, colors.black))
            style.append(("FONT", (0, line), (-1, line), "Times-Bold", 9.5))
    widths = [CURRENCY_WIDTH, FIGURE_WIDTH] * len(columns)
    return Table(grid, [TEXT_WIDTH - sum(widths), *widths], rowHeights=16, style=style, spaceBefore=8, spaceAfter=14)
