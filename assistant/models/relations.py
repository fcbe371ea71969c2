"""How each candidate stands to figures that are already in play: same line, a year earlier and so on."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from assistant.candidates.situation import Candidate

RELATIONS = 19
Marks = NDArray[np.bool_]


def _numbered(keys: Iterable[Hashable]) -> list[float]:
    """Equal keys get equal numbers. An empty key gets NaN, which equals nothing."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) if key else np.nan for key in keys]


class Relations:
    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.meanings = np.array(_numbered(c.meaning for c in candidates), np.int64)
        self.is_result = np.array([c.turn is not None for c in candidates])
        labels = [(c.line, c.place[0], c.wording.term, c.wording.scope or "-", c.wording.company) for c in candidates]
        columns = [_numbered(column) for column in zip(*labels, strict=True)]
        columns += [_numbered(getattr(c.wording, label) for c in candidates) for label in ("row", "column", "section")]
        columns += [[c.place[axis] if c.place[axis] >= 0 else np.nan for c in candidates] for axis in (1, 2)]  # type: ignore[operator, misc]
        columns += [[c.when.ordinal if c.when else np.nan for c in candidates]]
        columns += [[c.when.months if c.when else np.nan for c in candidates], [c.value for c in candidates]]
        self._columns = np.array(columns, np.float32)

    def like(self, candidate: int) -> Marks:
        """The candidates that are the same figure."""
        marks: Marks = self.meanings == self.meanings[candidate]
        return marks

    def to(self, marks: Marks) -> Marks:
        """For each candidate, which RELATIONS it has to any of those marked."""
        placed = marks & ~self.is_result
        at = np.flatnonzero(placed if placed.any() else marks)[:, None]
        gaps = self._columns[:, None] - self._columns[:, at]
        line, table, term, scope, company, row_label, column_label, section, row, column, end, months, value = gaps
        order = np.arange(len(marks)) - at
        same_length, same_table = months == 0, table == 0
        tests = [line == 0, same_table, term == 0, scope == 0, company == 0, row_label == 0, column_label == 0]
        tests += [
            section == 0,
            same_table & (column == 0),
            same_table & (row == 1),
            (order > 0) & (order <= 2),
            value > 0,
        ]
        tests += [end == 0, end < 0, *(same_length & (end == gap) for gap in (0, -4, 4, -1))]
        return np.concatenate([marks[None], np.array(tests).any(1)]).T
