"""A calculation as a tree whose leaves know where they came from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from index.report import NUMBER, Box, Fact, Period, Report


@dataclass(frozen=True, slots=True)
class Source:
    """A place in a report. It is complete in itself, so a saved answer outlives its report."""

    report: str
    report_id: str
    page: int
    bbox: Box
    printed: str = ""
    row: str = ""
    column: str = ""
    text: str = ""  # the table's title, or the passage
    foots: bool = False
    repeated: bool = False
    ocr: bool = False


@dataclass(frozen=True, slots=True)
class Operand:
    """A fact of a report, or with no source a constant or a number that the user stated."""

    value: float
    unit: str = NUMBER
    label: str = ""
    period: Period | None = None
    line: str = ""  # the key of its line in the catalogue, through which other periods are found
    source: Source | None = None
    constant: bool = False
    scale: float = 1  # of the printed figure, so that it can be shown as precisely as it was printed
    node: Literal["operand"] = "operand"


@dataclass(frozen=True, slots=True)
class Operation:
    """A DSL operator on its arguments; at the root also "series", "largest" or "smallest" on any number of them."""

    operator: str
    arguments: tuple["Expression", ...]
    label: str = ""  # set where the result has a name of its own, such as "Free cash flow"
    period: Period | None = None
    line: str = ""
    unit: str = ""  # set where the name decides it ("days", "times"); else it follows from the arguments
    definition: str = ""  # a glossary formula in words
    node: Literal["operation"] = "operation"


@dataclass(frozen=True, slots=True)
class Earlier:
    """The result of an earlier turn, counted from 0."""

    turn: int
    expression: "Expression"
    node: Literal["earlier"] = "earlier"


Expression = Operand | Operation | Earlier


def operands(expression: Expression) -> Iterator[Operand]:
    """Every leaf from left to right, those behind earlier results included."""
    if isinstance(expression, Operand):
        yield expression
    elif isinstance(expression, Earlier):
        yield from operands(expression.expression)
    else:
        for argument in expression.arguments:
            yield from operands(argument)


def fact_operand(report: Report, fact: Fact, label: str = "", line: str = "") -> Operand:
    text = report.tables[fact.block].title if fact.kind == "cell" else report.passages[fact.block].text
    labels, location = fact.labels, fact.location
    place = (report.name, report.id, location.page, location.bbox)
    source = Source(*place, fact.printed, labels.row, labels.column, text, fact.foots, fact.repeated, fact.ocr)
    return Operand(fact.value, fact.unit, label or labels.row, fact.period, line, source, scale=fact.scale)
