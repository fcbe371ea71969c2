"""Finding the tables among a region's lines."""

import re
from dataclasses import dataclass

from index.meaning.blocks import Grid, enclose
from index.meaning.periods import read_when
from index.meaning.scales import stated_scale
from index.meaning.sections import names_period
from index.pdf.columns import Column, digits_left, find_columns, free_crowded_figure, text_columns
from index.pdf.headers import read_headers
from index.pdf.lines import Line, Phrase, amounts_of
from index.pdf.rows import read_rows
from index.pdf.words import Sheet

# Distances are in multiples of the font size.
ROW_GAP = 5.0  # a wider blank ends a table
BLANK_UNDER_HEADER = 9.5  # a ruled form may leave empty rows there
TITLE_SIZE = 1.2  # times the size of the rows: larger text is a title, not a header
HEADER_GAP = 2.3  # a wider blank above a header line ends the header
MOST_LINES_BETWEEN_ROWS = 12  # sub-headings and wrapped labels
MOST_HEADER_LINES = 12
LONGEST_LONE_HEADER = 60  # characters: over a stray number or two, more is a paragraph
SENTENCE_WORDS = 9  # a header has fewer words in a row
_REFERENCES = re.compile(r"(?:^| )(?:notes?|pages?|ref|schedule|s[lr]?\.? ?no)\.?(?: no\.?| number| ref\w*\.?| \d{4})?$", re.I)
_EXHIBITS = re.compile(r"\bexhibit\b|incorporated by reference|trading symbol", re.IGNORECASE)
_EXHIBIT_NUMBER = re.compile(r"\*?\d{1,3}\.\d{1,2}\W* [A-Z\d]")
_TITLE = re.compile(r"\b(?:statements? of|balance sheets?|statements?$|subsidiaries|inc\.?$|corporation$|limited$|plc$)", re.I)


@dataclass(slots=True)
class Found:
    start: int  # its lines in the region
    end: int
    grid: Grid


def find_tables(lines: list[Line], page: int, sheet: Sheet) -> list[Found]:
    tables: list[Found] = []
    for rows in _bodies(lines):
        floor = tables[-1].end if tables else 0
        if found := _table(lines, rows, floor, page, sheet):
            tables.append(found)
    return tables


def _bodies(lines: list[Line]) -> list[list[int]]:
    """Runs of lines with figures that have nothing but labels between them."""
    bodies: list[list[int]] = []
    spans: list[tuple[float, float]] = []
    for at, line in enumerate(lines):
        amounts = amounts_of(line)
        if not amounts or _is_prose(line, amounts) or _is_header_row(line, amounts):
            continue
        own = [(digits_left(figure), figure.right) for figure in amounts]
        if bodies and _carries_on(lines[bodies[-1][-1] : at + 1], spans, own):
            bodies[-1].append(at)
            spans = own if len(own) >= len(spans) else spans
        elif len(line.phrases) > 1:
            bodies.append([at])
            spans = own
    return bodies


def _is_prose(line: Line, amounts: list[Phrase]) -> bool:
    """Justified text has wide spaces, which can set a number apart."""
    last = line.phrases[-1]
    return not last.figure and len(amounts) == 1 and len(last.words) > 6


def _is_header_row(line: Line, amounts: list[Phrase]) -> bool:
    """Years among the headers, column numbers, or days of the month split from their dates."""
    texts = [figure.text for figure in amounts]
    if len(texts) > 2 and [text.strip("()") for text in texts] == [str(n + 1) for n in range(len(texts))]:
        return True
    wordy = sum(not phrase.figure and not _is_placeholder(phrase.text) and len(phrase.text) > 2 for phrase in line.phrases[1:])
    if wordy > len(texts) and wordy >= 3 and all(re.fullmatch(r"\(?\d\)?", text) for text in texts):
        return True
    years = sum(bool(re.fullmatch(r"(?:19|20)\d\d", text)) for text in texts)
    return years >= 2 and years >= len(texts) - 1 and line.phrases[-1].text[-1] != "%" or (
        all(re.fullmatch(r"(?:19|20)\d\d|\(\d\)|\d+ (?:years?|months?|days)|[-–]", text, re.I) for text in texts)
        and any(text[0] not in "(-–" for text in texts)
        and sum(not phrase.figure for phrase in line.phrases) > 1
    )


def _carries_on(lines: list[Line], spans: list[tuple[float, float]], own: list[tuple[float, float]]) -> bool:
    """`lines` runs from the last row of a table to the next line with figures."""
    if len(lines) - 2 > MOST_LINES_BETWEEN_ROWS:
        return False
    size = lines[0].size
    if any(below.baseline - above.baseline > ROW_GAP * size for above, below in zip(lines, lines[1:], strict=False)):
        return False
    wide = [span for span in spans + own if span[1] - span[0] > 1.3 * size] or spans + own
    first_right = min(right for _, right in wide)
    for line in lines[1:-1]:
        for at, phrase in enumerate(line.phrases):
            if phrase.right < first_right - 3 * size or len(phrase.text) < 3 and not phrase.text.isupper():
                continue
            if at == 0 and phrase.left < min(lines[0].left, lines[-1].left) + 5 * size < first_right - 6 * size:
                if phrase.right > first_right and _is_sentence(line, len(lines) - 2):
                    return False
            elif not _is_placeholder(phrase.text) and (any(phrase.left < right and left - size < phrase.right for left, right in wide) or (phrase.left > first_right - 8 * size and names_period(phrase.text))):
                if len(line.phrases) > 1 or names_period(phrase.text) or not phrase.text.isupper() or phrase.left > first_right - 8 * size:
                    return False
    return True


def _is_placeholder(text: str) -> bool:
    return text.lower().strip("$ %") in ("n/a", "na", "nm", "n/m", "n.m.", "n.a.", "*", "**", "")


def _is_sentence(line: Line, between: int) -> bool:
    text = line.text
    return text.endswith(".") or between > 2 or bool(re.search(r"\b(?:follow(?:s|ing)|table|below|were|was)\b", text))


def _table(lines: list[Line], rows: list[int], floor: int, page: int, sheet: Sheet) -> Found | None:
    rows = [at for at in rows if at >= floor]
    while len(rows) > 1 and _is_page_number(lines[rows[-1]], lines[rows[-1] - 1], lines[rows[-2]]):
        rows.pop()
    columns = find_columns([lines[at] for at in rows])
    if not columns:
        return None
    while rows[0] > floor and free_crowded_figure(lines[rows[0] - 1], columns):
        rows.insert(0, rows[0] - 1)
    while rows[-1] + 1 < len(lines) and free_crowded_figure(lines[rows[-1] + 1], columns):
        rows.append(rows[-1] + 1)
    for line in lines[rows[0] : rows[-1]+1]:
        free_crowded_figure(line, columns)
    columns = _without_label_columns(columns, [lines[at] for at in rows])
    left = min(lines[at].left for at in rows)
    label_edge = _label_edge(columns, left, lines[rows[0]].size)
    start, first = _header_extent(lines, rows[0], floor, columns, label_edge, left)
    end = rows[-1] + 1
    if end < len(lines) and _ends_last_label(lines[end - 1], lines[end], label_edge):
        end += 1
    wordy = text_columns([lines[at] for at in rows], columns)
    headers, stub = read_headers(lines[start:first], columns, label_edge, wordy, sheet.rules)
    body = read_rows(lines[first:end], columns, sheet)
    grid = Grid(page, headers, body, stub, sheet.displayed(enclose([line.box for line in lines[start:end]])), sheet.ocr, [column.right for column in columns])
    _drop_references(grid)
    return Found(start, end, grid) if _holds_amounts(grid) else None


def _is_page_number(line: Line, above: Line, row: Line) -> bool:
    amounts = amounts_of(line)
    if len(amounts) > 1 or not amounts[0].text.isdecimal() or len(amounts[0].text) > 3:
        return False
    aligned = any(abs(figure.right - amounts[0].right) < line.size for figure in amounts_of(row))
    gap = (line.baseline - above.baseline) / line.size
    return gap > 3 or (len(line.phrases) == 1 and (gap > 2.2 or not aligned))


def _without_label_columns(columns: list[Column], rows: list[Line]) -> list[Column]:
    """Numbers among the labels (a coupon, a line number) are no column of amounts."""
    labels = [phrase for row in rows for phrase in row.phrases[:2] if not phrase.figure and len(phrase.text) > 5]
    while len(columns) > 1:
        covering = sum(label.right > columns[0].right and label.left < columns[1].left and (label.left < columns[0].right or columns[0].left < min(row.left for row in rows) + 10) for label in labels)
        if covering < max(1, len(columns[0].rows) * 0.6):
            break
        columns = columns[1:]
    return columns


def _label_edge(columns: list[Column], left: float, size: float) -> float:
    """Text that ends left of here stands over the labels."""
    first = columns[0]
    pitch = columns[1].right - first.right if len(columns) > 1 else 7 * size
    return min(first.outer, max(first.right - 0.75 * min(pitch, 9 * size), left + size))


def _header_extent(lines: list[Line], row: int, floor: int, columns: list[Column], edge: float, left: float) -> tuple[int, int]:
    """Where the header starts, and where the body does, with any sub-headings over its first row."""
    first = row
    while first > floor and row - first < MOST_LINES_BETWEEN_ROWS and _is_label_line(lines[first - 1], lines[first], columns, edge, left):
        first -= 1
    first -= _long_subheadings(lines[max(floor, first - 4) : first], columns, left)
    start = first
    while start > floor and first - start < MOST_HEADER_LINES:
        line, below = lines[start - 1], lines[start]
        gap = (below.baseline - line.baseline) / max(min(line.size, below.size), lines[row].size)
        dated = names_period(line.phrases[-1].text)
        only_notes = all(_is_stub(other) for other in lines[start:first])
        if gap > (BLANK_UNDER_HEADER if start == first else HEADER_GAP + 2.2 * (dated or only_notes)):
            break
        if line.size > TITLE_SIZE * max(lines[row].size, below.size) and not dated and (start < first or len(line.phrases) == 1):
            break
        if not _is_header_line(line, columns, edge, left):
            # The labels' own header may have a line to itself, between two lines of the columns' headers.
            higher = lines[start - 2] if start - 1 > floor and start < first else None
            if not (higher and line.right < edge and below.baseline - higher.baseline < (HEADER_GAP + 0.8) * line.size and _is_header_line(higher, columns, edge, left)):
                break
        start -= 1
    if start == first:  # no header: only the lines close above the first row belong to the table
        first = row
        while first > start and row - first < 2 and lines[first].baseline - lines[first - 1].baseline < 1.7 * lines[first].size and not _is_sentence(lines[first - 1], 0) and not _TITLE.search(lines[first - 1].text):
            first -= 1
        return first, first
    while first < row and _is_stub(lines[first]):
        first += 1
    return start, first


def _long_subheadings(above: list[Line], columns: list[Column], left: float) -> int:
    """How many of the last lines are sub-headings, so long that they run under the headers just above them."""
    for count, line in enumerate(reversed(above)):
        ends = sum(any(abs(phrase.right - column.right) < 1.5 * line.size for column in columns) for phrase in line.phrases)
        if ends > 1 and not amounts_of(line):
            return count
        if len(line.phrases) > 1 or line.left > left + 2 * line.size or line.text.endswith("."):
            break
    return 0


def _is_stub(line: Line) -> bool:
    text = line.text
    return text.lower().strip("()") == "unaudited" or (bool(stated_scale(text).money) and (text[0] == "(" or text.lower().startswith(("in ", "dollars in", "amounts in"))))


def _is_label_line(line: Line, below: Line, columns: list[Column], edge: float, left: float) -> bool:
    if below.baseline - line.baseline > BLANK_UNDER_HEADER * line.size:
        return False
    if line.right < edge:
        return True
    if len(line.phrases) > 1 or line.text.endswith("."):
        return False
    centred = line.text.isupper() and line.left < edge and line.right < columns[0].right and not names_period(line.text)
    return centred or (line.left < left + 2 * line.size and left < edge - 4 * line.size and not _is_sentence(line, 0) and (line.right < columns[0].right or line.text.endswith(":")))


def _is_header_line(line: Line, columns: list[Column], edge: float, left: float) -> bool:
    last = line.phrases[-1]
    if last.right < edge or last.left > columns[-1].right + 12 * line.size and len(line.phrases) == 1:
        return False
    if len(line.phrases) > 1:
        return len(last.words) <= SENTENCE_WORDS + 3 and last.left > min(edge, left + 6 * line.size) - 6 * line.size and not (len(last.words) > 5 and last.left < edge - 4 * line.size)
    when = read_when(last.text, True)
    about_figures = when.flow or when.month or stated_scale(last.text).money
    if _TITLE.search(last.text) or (last.left < left + line.size and left < edge - line.size):
        return False
    if len(last.words) > SENTENCE_WORDS and not about_figures or last.text.endswith((":", ".")) and len(last.words) > 6:
        return False
    return last.left > edge - 3 * line.size or (last.centre > edge and bool(about_figures or last.left > (left + edge) / 2) and abs(last.centre - (left + columns[-1].right) / 2) > 2 * line.size)


def _ends_last_label(row: Line, line: Line, edge: float) -> bool:
    close = line.baseline - row.baseline < 1.4 * line.size
    return close and line.right < edge and (line.text[0].islower() or line.baseline - row.baseline < 0.85 * line.size)


def _drop_references(grid: Grid) -> None:
    """Columns that point to notes or pages hold no amounts."""
    dropped = set()
    for at, header in enumerate(grid.columns):
        if _REFERENCES.search(header):
            texts = [cell.text for row in grid.rows for cell in row.cells if cell.column == at]
            if all(re.fullmatch(r"\(?\d{1,3}(?:[.,] ?\d{1,2})*[a-z]?\)?(?: ?\(\w\))?|[-–—]", text) for text in texts):
                dropped.add(at)
    if dropped:
        for row in grid.rows:
            row.cells = [cell for cell in row.cells if cell.column not in dropped]


def _holds_amounts(grid: Grid) -> bool:
    """Not a table of contents, a list of exhibits or a stray number."""
    cells = [cell for row in grid.rows for cell in row.cells]
    if all(len(cell.text) == 1 and not cell.text.isdecimal() for cell in cells) or _EXHIBITS.search(" ".join(grid.columns)):
        return False
    if 2 * sum(bool(_EXHIBIT_NUMBER.match(row.label)) for row in grid.rows) > sum(bool(row.cells) for row in grid.rows) and all(_EXHIBIT_NUMBER.match(f"{cell.text} A") for cell in cells):
        return False
    if len(cells) <= 3 and any(len(header) > LONGEST_LONE_HEADER for header in grid.columns) and cells[0].text.isdecimal():
        return False
    if not any(row.label for row in grid.rows) and not any(grid.columns):
        return False
    if any(grid.columns):
        return len(cells) > 1 or not cells[0].text.isdecimal()
    marked = any(not re.fullmatch(r"\d{1,3}|\d{1,2}\.\d{1,2}|[-–—]|\(\d\)", cell.text) for cell in cells)
    return len(cells) > 1 and (marked or len(cells) >= 1.8 * sum(bool(row.cells) for row in grid.rows))
