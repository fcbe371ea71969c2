"""The tables among a region's lines."""

import re
from dataclasses import dataclass

from index.meaning.blocks import Grid, enclose
from index.pdf.bodies import find_bodies
from index.pdf.columns import find_columns, free_crowded_figure, text_columns, without_label_columns
from index.pdf.headers import read_headers
from index.pdf.lines import Line
from index.pdf.rows import OFF_BASELINE, WRAP_PITCH, read_rows
from index.pdf.table_top import Frame, find_top
from index.pdf.words import Sheet

MOSTLY = 0.7
LONGEST_LONE_HEADER = 60  # characters: over a stray number or two, more is a paragraph
_REFERENCES = re.compile(
    r"(?:^| )(?:notes?|pages?|ref|schedule|s[lr]?\.? ?no)\.?(?: no\.?| number| ref\w*\.?| \d{4})?$|\bnote\b.* no\.$",
    re.I,
)
_REFERENCE = re.compile(r"\(?\d{1,3}(?:[.,] ?\d{1,2})*[a-z]?\)?(?: ?\(\w\))?|[-–—]")
_EXHIBITS = re.compile(r"\bexhibit\b|incorporated by reference|trading symbol", re.IGNORECASE)
_EXHIBIT_NUMBER = re.compile(r"\*?\d{1,3}\.\d{1,2}(?:\W* [A-Z\d]|$)")


@dataclass(slots=True)
class Found:
    start: int  # its lines in the region
    end: int
    grid: Grid


def find_tables(lines: list[Line], page: int, sheet: Sheet) -> list[Found]:
    tables: list[Found] = []
    for body in find_bodies(lines):
        floor = tables[-1].end if tables else 0
        if found := _table(lines, [at for at in body if at >= floor], floor, page, sheet):
            tables.append(found)
    return tables


def _table(lines: list[Line], body: list[int], floor: int, page: int, sheet: Sheet) -> Found | None:
    """`floor` is the first line that no earlier table has taken."""
    rows = [lines[at] for at in body]
    columns = find_columns(rows)
    if not columns:
        return None
    first, end = body[0], body[-1] + 1
    for line in lines[first:end]:
        free_crowded_figure(line, columns)
    while first > floor and free_crowded_figure(lines[first - 1], columns):
        first -= 1
    while end < len(lines) and free_crowded_figure(lines[end], columns):
        end += 1
    columns = without_label_columns(columns, rows)
    frame = Frame(min(row.left for row in rows), columns, rows[0].size)
    start, first = (floor + at for at in find_top(lines[floor : first + 1], frame))
    if end < len(lines) and _ends_last_label(lines[end - 1], lines[end], frame):
        end += 1
    headers, stub = read_headers(
        lines[start:first], columns, frame.label_edge, text_columns(rows, columns), sheet.rules
    )
    bbox = sheet.displayed(enclose([line.box for line in lines[start:end]]))
    edges = [column.right for column in columns]
    grid = Grid(page, headers, read_rows(lines[first:end], columns, sheet), stub, bbox, sheet.ocr, edges)
    _drop_references(grid)
    return Found(start, end, grid) if _holds_amounts(grid) and not _lists_exhibits(grid) else None


def _ends_last_label(row: Line, line: Line, frame: Frame) -> bool:
    gap = (line.baseline - row.baseline) / line.size
    return line.right < frame.label_edge and gap < (WRAP_PITCH if line.text[0].islower() else OFF_BASELINE)


def _drop_references(grid: Grid) -> None:
    """Columns that point to notes or pages hold no amounts."""
    for at, header in enumerate(grid.columns):
        if _REFERENCES.search(header):
            texts = [cell.text for row in grid.rows for cell in row.cells if cell.column == at]
            if sum(bool(_REFERENCE.fullmatch(text)) for text in texts) > MOSTLY * len(texts):
                for row in grid.rows:
                    row.cells = [cell for cell in row.cells if cell.column != at]


def _holds_amounts(grid: Grid) -> bool:
    """Not a table of contents, a column of dashes or a stray number."""
    texts = [cell.text for row in grid.rows for cell in row.cells]
    if all(len(text) == 1 and not text.isdecimal() for text in texts):
        return False
    if any(grid.columns):
        under_prose = len(texts) <= 3 and max(map(len, grid.columns)) > LONGEST_LONE_HEADER
        return not (texts[0].isdecimal() and (len(texts) == 1 or under_prose))
    if len(texts) == 1 or not any(row.label for row in grid.rows):
        return False
    several_columns = len(texts) >= 1.8 * sum(bool(row.cells) for row in grid.rows)
    return several_columns or any(not re.fullmatch(r"\d{1,3}|\d{1,2}\.\d{1,2}|[-–—]|\(\d\)", text) for text in texts)


def _lists_exhibits(grid: Grid) -> bool:
    if _EXHIBITS.search(" ".join(grid.columns)):
        return True
    numbered = sum(bool(_EXHIBIT_NUMBER.match(row.label)) for row in grid.rows)
    rows = [row for row in grid.rows if row.cells]
    return 2 * numbered > len(rows) and all(_EXHIBIT_NUMBER.match(cell.text) for row in rows for cell in row.cells)
