"""A page's content as text with positions, before any number in it is understood."""

from dataclasses import dataclass, field
from typing import NamedTuple

from index.report import Box

NO_BOX: Box = (0.0, 0.0, 0.0, 0.0)


class Cell(NamedTuple):
    column: int  # index into Grid.columns
    text: str
    bbox: Box = NO_BOX


@dataclass(slots=True)
class Row:
    """Without cells, a sub-heading."""

    label: str
    cells: list[Cell] = field(default_factory=list)
    indent: float = 0.0
    marker: str = ""  # raised footnote markers, which are kept out of the label


@dataclass(slots=True)
class Grid:
    page: int
    columns: list[str]  # each column's stacked headers, joined from the top down
    rows: list[Row]
    stub: str = ""  # header text over the labels, or over the whole table
    bbox: Box = NO_BOX
    ocr: bool = False
    edges: list[float] = field(default_factory=list)  # where each column ends, across the page


@dataclass(slots=True)
class Text:
    """A paragraph or a heading."""

    page: int
    text: str
    bbox: Box = NO_BOX
    prominence: float = 0.0  # 0 for body text; a heading covers those after it that are less prominent
    boxes: dict[int, Box] = field(default_factory=dict)  # of each word with a digit, by its offset in the text
    ocr: bool = False


Block = Grid | Text


def enclose(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
