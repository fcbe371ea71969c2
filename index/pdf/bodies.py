"""The body of a table: a run of lines with figures that have nothing but labels between them."""

import re

from index.meaning.figures import is_year
from index.meaning.sections import names_period
from index.pdf.columns import digits_left
from index.pdf.lines import Line, Phrase, amounts_of

Extents = list[tuple[float, float]]

# Distances are in multiples of the font size.
ROW_GAP = 5.0  # a wider blank ends a table
COLUMN_WIDTH = 8.0  # a header may start this far left of where its figures end
MOST_LINES_BETWEEN_ROWS = 12  # sub-headings, and labels that wrap in a narrow column
PROSE_WORDS = 6
_PLACEHOLDERS = frozenset(("n/a", "na", "nm", "n/m", "n.m.", "n.a.", "*", "**", ""))
_INTRODUCES = re.compile(r"\b(?:follow(?:s|ing)|table|below|were|was)\b")
_HEADER_PART = re.compile(r"(?:19|20)\d\d|\(\d\)|\d+ (?:years?|months?|days)|[-–]", re.IGNORECASE)


def find_bodies(lines: list[Line]) -> list[list[int]]:
    """For each table, the positions of its lines with figures."""
    bodies: list[list[int]] = []
    fullest: Extents = []
    for at, line in enumerate(lines):
        amounts = amounts_of(line)
        if not amounts or _is_prose(line, amounts) or _is_header_row(line, amounts):
            continue
        own = [(digits_left(figure), figure.right) for figure in amounts]
        if bodies and _carries_on(lines[bodies[-1][-1] : at + 1], fullest + own):
            bodies[-1].append(at)
            fullest = max(own, fullest, key=len)
        elif len(line.phrases) > 1:
            bodies.append([at])
            fullest = own
    for body in bodies:
        while len(body) > 1 and _is_page_number(lines[body[-1]], lines[body[-1] - 1], lines[body[-2]]):
            body.pop()
    return bodies


def is_sentence(line: Line) -> bool:
    return line.text.endswith(".") or bool(_INTRODUCES.search(line.text))


def _is_placeholder(phrase: Phrase) -> bool:
    """It fills a cell that has no figure, or is a speck on a scan."""
    return phrase.text.lower().strip("$ %") in _PLACEHOLDERS or (len(phrase.text) < 3 and not phrase.text.isupper())


def _is_prose(line: Line, amounts: list[Phrase]) -> bool:
    """Justified text has wide spaces, which can set a number apart."""
    last = line.phrases[-1]
    return not last.figure and len(amounts) == 1 and len(last.words) > PROSE_WORDS


def _is_header_row(line: Line, amounts: list[Phrase]) -> bool:
    """Its numbers are years, the columns' own numbers, or bits of headers such as the 3 of "Level 3"."""
    texts = [figure.text for figure in amounts]
    if len(texts) > 2 and [text.strip("()") for text in texts] == [str(n + 1) for n in range(len(texts))]:
        return True
    if sum(map(is_year, texts)) >= max(2, len(texts) - 1) and not line.text.endswith("%"):
        return True
    headers = sum(not phrase.figure and not _is_placeholder(phrase) for phrase in line.phrases[1:])
    if headers > max(2, len(texts)) and all(re.fullmatch(r"\(?\d\)?", text) for text in texts):
        return True
    return headers > 0 and all(map(_HEADER_PART.fullmatch, texts)) and any(text[0].isdigit() for text in texts)


def _carries_on(lines: list[Line], figures: Extents) -> bool:
    """`lines` runs from the last row of a table to the next line with figures."""
    between, size = lines[1:-1], lines[0].size
    if len(between) > MOST_LINES_BETWEEN_ROWS:
        return False
    if any(below.baseline - above.baseline > ROW_GAP * size for above, below in zip(lines, lines[1:], strict=False)):
        return False
    if not between:
        return True
    columns = [(left, right) for left, right in figures if right - left > 1.3 * size] or figures  # not note numbers
    first_end = min(right for _, right in columns)
    label_start = min(lines[0].left, lines[-1].left) + 5 * size
    for line in between:
        for phrase in line.phrases:
            if phrase.right < first_end - 3 * size or _is_placeholder(phrase):
                continue
            if phrase is line.phrases[0] and phrase.left < label_start < first_end - 6 * size:
                if phrase.right > first_end and (is_sentence(line) or len(between) > 2):
                    return False
            elif _is_new_header(phrase, line, columns, first_end):
                return False
    return True


def _is_new_header(phrase: Phrase, line: Line, columns: Extents, first_end: float) -> bool:
    among_figures = phrase.left > first_end - COLUMN_WIDTH * line.size
    if names_period(phrase.text) and among_figures:
        return True
    centred_subheading = len(line.phrases) == 1 and phrase.text.isupper() and not among_figures
    over_figures = any(phrase.left < right and left - line.size < phrase.right for left, right in columns)
    return over_figures and not centred_subheading


def _is_page_number(line: Line, above: Line, row: Line) -> bool:
    amounts = amounts_of(line)
    if len(amounts) > 1 or not amounts[0].text.isdecimal() or len(amounts[0].text) > 3:
        return False
    aligned = any(abs(figure.right - amounts[0].right) < line.size for figure in amounts_of(row))
    gap = (line.baseline - above.baseline) / line.size
    return gap > 3 or (len(line.phrases) == 1 and (gap > 2.2 or not aligned))
