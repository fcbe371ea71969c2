"""How far above its first figures a table starts: over its sub-headings, then its header, up to its title."""

import re
from dataclasses import dataclass

from index.meaning.periods import read_when
from index.meaning.scales import stated_scale
from index.meaning.sections import names_period
from index.pdf.bodies import MOST_LINES_BETWEEN_ROWS, is_sentence
from index.pdf.columns import Column
from index.pdf.lines import Line, amounts_of

# Distances are in multiples of the font size.
BLANK_UNDER_HEADER = 9.5  # a ruled form may leave empty rows there
HEADER_GAP = 2.3  # a wider blank above a header line ends the header
PERIOD_GAP = 4.5  # a period, or headers over a note of the scale, may stand further off
CLOSE_LINES = 1.7
TITLE_SIZE = 1.2  # times the size of the rows: larger text is a title, not a header
MOST_HEADER_LINES = 12
HEADER_WORDS = 9  # more in a row are a sentence
_TITLE = re.compile(
    r"\b(?:statements? of|balance sheets?|statements?$|subsidiaries|inc\.?$|corporation$|limited$|plc$)", re.I
)


@dataclass(frozen=True, slots=True)
class Frame:
    """A table's measures across the page."""

    left: float
    columns: list[Column]
    size: float

    @property
    def label_edge(self) -> float:
        """Text that ends left of here stands over the labels."""
        first = self.columns[0]
        pitch = self.columns[1].right - first.right if len(self.columns) > 1 else 7 * self.size
        return min(first.outer, max(first.right - 0.75 * min(pitch, 9 * self.size), self.left + self.size))


def find_top(lines: list[Line], frame: Frame) -> tuple[int, int]:
    """Where the header starts and where the body does, in `lines` that end with the table's first row of figures."""
    row = len(lines) - 1
    body = row
    while body > max(0, row - MOST_LINES_BETWEEN_ROWS) and _is_label_line(lines[body - 1], lines[body], frame):
        body -= 1
    body -= _long_subheadings(lines[max(0, body - 4) : body], frame)
    header = body
    while header > max(0, body - MOST_HEADER_LINES) and _extends_header(lines, header, body, frame):
        header -= 1
    if header == body:  # with no header, only the lines close above the first row belong to the table
        body = row
        while body > max(header, row - 2) and _is_close_above(lines[body - 1], lines[body]):
            body -= 1
        return body, body
    while body < row and _is_note(lines[body]):
        body += 1
    return header, body


def _is_close_above(line: Line, below: Line) -> bool:
    close = below.baseline - line.baseline < CLOSE_LINES * below.size
    return close and not is_sentence(line) and not _TITLE.search(line.text)


def _is_note(line: Line) -> bool:
    text = line.text.lower()
    states_scale = text.startswith(("(", "in ", "dollars in", "amounts in")) and stated_scale(text).money
    return bool(states_scale) or text.strip("()") == "unaudited"


def _is_label_line(line: Line, below: Line, frame: Frame) -> bool:
    edge, text = frame.label_edge, line.text
    if below.baseline - line.baseline > BLANK_UNDER_HEADER * line.size:
        return False
    if line.right < edge:
        return True
    if len(line.phrases) > 1 or text.endswith("."):
        return False
    short = line.right < frame.columns[0].right
    if short and text.isupper() and line.left < edge and not names_period(text):
        return True  # centred, as "ASSETS" often is
    at_margin = line.left < frame.left + 2 * line.size and frame.left < edge - 4 * line.size
    return at_margin and not is_sentence(line) and (short or text.endswith(":"))


def _long_subheadings(above: list[Line], frame: Frame) -> int:
    """How many of the last lines are sub-headings, so long that they run under the headers just above them."""
    for count, line in enumerate(reversed(above)):
        heading = [p for p in line.phrases if any(abs(p.right - c.right) < 1.5 * line.size for c in frame.columns)]
        if len(heading) > 1 and not amounts_of(line):
            return count
        if len(line.phrases) > 1 or line.left > frame.left + 2 * line.size or line.text.endswith("."):
            break
    return 0


def _extends_header(lines: list[Line], header: int, body: int, frame: Frame) -> bool:
    """Whether the line above the header found so far is part of it."""
    line, below = lines[header - 1], lines[header]
    dated = names_period(line.phrases[-1].text)
    if header == body:
        widest_gap = BLANK_UNDER_HEADER
    else:
        widest_gap = PERIOD_GAP if dated or all(map(_is_note, lines[header:body])) else HEADER_GAP
    if below.baseline - line.baseline > widest_gap * max(min(line.size, below.size), frame.size):
        return False
    if line.size > TITLE_SIZE * max(frame.size, below.size) and not dated and (header < body or len(line.phrases) == 1):
        return False
    if _is_header_line(line, frame):
        return True
    # The labels' own header may have a line to itself, between two lines of the columns' headers.
    if header == body or header < 2 or line.right >= frame.label_edge:
        return False
    higher = lines[header - 2]
    return below.baseline - higher.baseline < (HEADER_GAP + 0.8) * line.size and _is_header_line(higher, frame)


def _is_header_line(line: Line, frame: Frame) -> bool:
    last, size, edge, right = line.phrases[-1], line.size, frame.label_edge, frame.columns[-1].right
    count = len(last.words)
    if last.right < edge:
        return False
    if len(line.phrases) > 1:
        return count <= HEADER_WORDS + 3 and (count <= 5 or last.left >= edge - 4 * size)
    at_margin = last.left < frame.left + size and frame.left < edge - size
    if at_margin or last.left > right + 12 * size or _TITLE.search(last.text):
        return False
    when = read_when(last.text, True)
    about_figures = bool(when.flow or when.month or stated_scale(last.text).money)
    if (count > HEADER_WORDS and not about_figures) or (count > 6 and last.text.endswith((":", "."))):
        return False
    if last.left > edge - 3 * size:
        return True
    centred_on_page = abs(last.centre - (frame.left + right) / 2) <= 2 * size
    return last.centre > edge and not centred_on_page and (about_figures or last.left > (frame.left + edge) / 2)
