"""How each candidate stands to figures that are already in play: same line, a year earlier and so on."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from assistant.candidates.situation import Candidate
from assistant.models.lexicon import Floats

RELATIONS = 26
SAME_LINE, SAME_PERIOD = 1, RELATIONS - 4  # their places among the relations
NEAR, IN_SIGHT = 0.3, 1.5  # in powers of ten
STANDINGS = 6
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
        columns += [np.log10(np.abs(columns[-1]) + 1e-4).tolist(), [c.scale or np.nan for c in candidates]]
        columns += [_numbered(c.wording.neighbours[1:2] for c in candidates)]
        self._columns = np.array(columns, np.float32)

    @property
    def standing(self) -> Floats:
        """For each candidate, the STANDINGS by which it is compared with its rivals. NaN where it has none."""
        return self._columns[[0, 6, 8, 10, 13, 14]].T  # line, column label, row, period, size and scale

    def like(self, candidate: int) -> Marks:
        """The candidates that are the same figure."""
        marks: Marks = self.meanings == self.meanings[candidate]
        return marks

    def to(self, marks: Marks) -> Marks:
        """For each candidate, which RELATIONS it has to any of those marked."""
        placed = marks & ~self.is_result
        at = np.flatnonzero(placed if placed.any() else marks)[:, None]
        gaps = self._columns[:, None] - self._columns[:, at]
        line, table, term, scope, company, row_label, column_label, section, row, column = gaps[:10]
        end, months, value, size, scale, word_before = gaps[10:]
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
        tests += [same_table & (row == -1), same_table & (column == 1), same_table & (column == -1)]
        tests += [abs(size) < NEAR, abs(size) < IN_SIGHT, scale == 0, word_before == 0]
        tests += [end == 0, end < 0, *(same_length & (end == gap) for gap in (0, -4, 4, -1))]
        return np.concatenate([marks[None], np.array(tests).any(1)]).T
