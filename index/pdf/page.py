"""The stages from a page to its blocks."""

import pypdfium2

from index.meaning.blocks import Block
from index.pdf.lines import group_lines
from index.pdf.markers import without_markers
from index.pdf.ocr import is_garbled, needs_ocr, recognise
from index.pdf.paragraphs import read_paragraphs
from index.pdf.regions import split_regions
from index.pdf.tables import find_tables
from index.pdf.words import Sheet, TextLayer
from index.pdf.wrapped import join_wrapped_figures


def read_page(document: pypdfium2.PdfDocument, number: int) -> list[Block] | None:
    """None where the page shows something, and none of it could be read."""
    try:
        page = document[number - 1]
        layer = TextLayer(page)
    except pypdfium2.PdfiumError:
        return None
    try:
        if not needs_ocr(page, layer):
            sheets = layer.sheets()
        elif (recognised := recognise(page)).words:
            sheets = [recognised]
        elif not layer.text.strip() or is_garbled(layer.text):
            return None
        else:
            sheets = layer.sheets()
        return [block for sheet in sheets for block in read_sheet(sheet, number)]
    finally:
        page.close()


def read_sheet(sheet: Sheet, page: int) -> list[Block]:
    """In reading order."""
    blocks: list[Block] = []
    for lines in split_regions(join_wrapped_figures(group_lines(without_markers(sheet.words)))):
        margins = min(line.left for line in lines), max(line.right for line in lines)
        done = 0
        for table in find_tables(lines, page, sheet):
            blocks += read_paragraphs(lines[done : table.start], margins, page, sheet)
            blocks.append(table.grid)
            done = table.end
        blocks += read_paragraphs(lines[done:], margins, page, sheet)
    return blocks
