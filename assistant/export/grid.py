"""Answers laid out as a table, as in a comparison or a batch."""

from dataclasses import dataclass
from typing import NamedTuple

from assistant.turn import Turn

NOT_GIVEN = "n/a"


class GridRow(NamedTuple):
    labels: tuple[str, ...]
    cells: tuple[Turn | None, ...]


@dataclass(frozen=True, slots=True)
class Grid:
    title: str
    label_headings: tuple[str, ...]
    cell_headings: tuple[str, ...]
    rows: tuple[GridRow, ...]
    notices: tuple[str, ...] = ()

    @property
    def turns(self) -> list[Turn]:
        """Row by row. An export shows the working of each under the table, numbered from 1 in this order."""
        return [cell for row in self.rows for cell in row.cells if cell]
