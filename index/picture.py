"""What was read from a page, drawn over it."""

from io import BytesIO
from pathlib import Path

import pdfplumber

from index.report import Box, Fact, Report

DOTS_PER_INCH = 144
TABLE, PASSAGE = (40, 90, 200), (170, 170, 170)
TIED, UNTIED, UNDATED = (0, 160, 70), (240, 170, 0), (220, 40, 40)
FILL_OPACITY = 60


def draw_reading(report: Report, path: Path, page: int, password: str | None = None) -> bytes:
    """A PNG."""
    with pdfplumber.open(path, password=password, pages=[page]) as pdf:
        image = pdf.pages[0].to_image(DOTS_PER_INCH, antialias=True)

    def on_page(box: Box) -> Box:
        """pdfplumber measures from the media box, and facts from the part of it that is displayed."""
        x, y = image.bbox[:2]
        return box[0] + x, box[1] + y, box[2] + x, box[3] + y

    for blocks, colour in ((report.passages, PASSAGE), (report.tables, TABLE)):
        boxes = [on_page(block.location.bbox) for block in blocks if block.location.page == page]
        image.draw_rects(boxes, fill=(0, 0, 0, 0), stroke=colour)
    for fact in report.facts:
        if fact.location.page == page:
            image.draw_rect(on_page(fact.location.bbox), fill=(*_colour(fact), FILL_OPACITY), stroke=_colour(fact))
    file = BytesIO()
    image.save(file, quantize=False)
    return file.getvalue()


def _colour(fact: Fact) -> tuple[int, int, int]:
    return TIED if fact.foots or fact.repeated else UNTIED if fact.period else UNDATED
