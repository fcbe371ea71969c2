"""The columns of a table, from how its figures line up."""

from dataclasses import dataclass, field

from index.meaning.figures import is_year
from index.pdf.lines import Line, Phrase, amounts_of, phrase_of

FULL_GAP = 0.5  # font sizes between two well-filled columns, at least
STRAY_GAP = 1.6  # font sizes: a dash centred in a column lies this close to figures that are set to its right


@dataclass(slots=True)
class Column:
    left: float  # of the digits
    right: float
    outer: float  # the left edge with currency signs included
    rows: set[int] = field(default_factory=set)

    def absorb(self, other: "Column") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.outer = min(self.outer, other.outer)
        self.rows |= other.rows


def digits_left(figure: Phrase) -> float:
    """A currency sign is often set far to the left, at the edge of the column."""
    words = figure.words
    return (
        words[1].left if len(words) > 1 and not words[0].text[-1].isdigit() and len(words[0].text) < 4 else figure.left
    )


def find_columns(rows: list[Line]) -> list[Column]:
    figures = [(digits_left(figure), figure, at) for at, row in enumerate(rows) for figure in amounts_of(row)]
    columns: list[Column] = []
    # Narrow figures first: one that is too wide then joins a column and cannot fuse two.
    for left, figure, at in sorted(figures, key=lambda entry: entry[1].right - entry[0]):
        own = Column(left, figure.right, figure.left, {at})
        touched = [column for column in columns if left < column.right and column.left < figure.right]
        if not touched:
            columns.append(own)
            continue
        column = max(touched, key=lambda column: column.right)
        column.rows.add(at)
        if not any(other.rows & column.rows for other in touched if other is not column):
            column.absorb(own)
    merged: list[Column] = []
    for column in sorted(columns, key=lambda column: column.right):
        if merged and _are_one(merged[-1], column, rows[0].size):
            merged[-1].absorb(column)
        else:
            merged.append(column)
    for before, column in zip(merged, merged[1:], strict=False):
        column.outer = min(column.left, max(column.outer, before.right))
    return merged


def _are_one(left: Column, right: Column, size: float) -> bool:
    """Two runs of figures that never share a row, and lie close, are one column with mixed alignment."""
    both_full = min(len(left.rows), len(right.rows)) > 3
    close = right.left - left.right < size * (FULL_GAP if both_full else STRAY_GAP)
    return not left.rows & right.rows and (close or right.outer < left.left)


def column_of(figure: Phrase, columns: list[Column]) -> int:
    inside = (max(digits_left(figure), figure.right - 20) + figure.right) / 2
    return min(range(len(columns)), key=lambda at: max(columns[at].left - inside, inside - columns[at].right))


def free_crowded_figure(line: Line, columns: list[Column]) -> bool:
    """A long label may run up to its first figure. The figure shows itself by ending where a column does."""
    label = line.phrases[0]
    if label.figure or len(label.words) < 2 or not (last := phrase_of(label.words[-1:])).figure or is_year(last.text):
        return False
    signed = len(label.words) > 2 and label.words[-2].text in "$£€"
    apart = last.left - label.words[-2].right > 0.4 * line.size
    if not (signed or apart or amounts_of(line)):
        return False
    if not any(abs(last.right - column.right) < 0.6 * line.size and len(column.rows) > 1 for column in columns):
        return False
    cut = -2 if signed else -1
    line.phrases[:1] = [phrase_of(label.words[:cut]), phrase_of(label.words[cut:])]
    return True


def text_columns(rows: list[Line], columns: list[Column]) -> list[tuple[float, float]]:
    """Where cells hold words, such as a date of maturity, and no column of figures stands."""
    cells = [
        (phrase.left, phrase.right)
        for row in rows
        for phrase in row.phrases[1:]
        if not phrase.figure
        and len(phrase.text) > 1
        and phrase.left > row.left + 8 * row.size
        and not any(phrase.left < column.right and column.outer < phrase.right for column in columns)
    ]
    return cells if len(cells) > 0.4 * len(rows) else []


def without_label_columns(columns: list[Column], rows: list[Line]) -> list[Column]:
    """Numbers among the labels, such as a coupon or a line number, are no column of amounts."""
    labels = [phrase for row in rows for phrase in row.phrases[:2] if not phrase.figure and len(phrase.text) > 5]
    margin = min(row.left for row in rows) + rows[0].size
    while len(columns) > 1:
        first = columns[0]
        reach = columns[1].left if first.left < margin else first.right
        if sum(label.left < reach and label.right > first.right for label in labels) < max(1, 0.6 * len(first.rows)):
            break
        columns = columns[1:]
    return columns
